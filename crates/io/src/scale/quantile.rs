//! Round limits that split numbers into bins of about equal weight.

/// How far a limit may move to be rounder, as a share of a bin's weight.
const SLACK: f64 = 0.04;

/// At most `bins - 1` rising limits for these distinct, rising values with their weights.
///
/// Equal values cannot be parted, so there can be fewer. Every bin holds a value.
pub(super) fn limits(values: &[(f64, u64)], bins: u32) -> Vec<f64> {
    let sums = values.iter().scan(0, |sum, &(_, weight)| {
        *sum += weight;
        Some(*sum as f64)
    });
    // A cut `i` lies between the values `i` and `i + 1`, and has `below[i]` below it.
    let mut below: Vec<_> = sums.collect();
    let bin = below.pop().unwrap_or_default() / f64::from(bins);
    let mut limits: Vec<f64> = Vec::new();
    for wanted in (1..bins).map(|count| f64::from(count) * bin) {
        let after = below.partition_point(|&weight| weight < wanted);
        let near = after.saturating_sub(1)..below.len().min(after + 1);
        let off = |cut: usize| (below[cut] - wanted).abs();
        let Some(cut) = near.min_by(|&a, &b| off(a).total_cmp(&off(b))) else { break };
        let first = below.partition_point(|&weight| weight < wanted - SLACK * bin).min(cut);
        let end = below.partition_point(|&weight| weight <= wanted + SLACK * bin).max(cut + 1);
        let limit = roundest(values[first].0, values[end].0, values[cut + 1].0);
        let place = |limit: f64| values.partition_point(|&(value, _)| value < limit);
        if limits.last().is_none_or(|&last| place(last) < place(limit)) {
            limits.push(limit);
        }
    }
    limits
}

/// The number with the fewest digits above `low` and up to `high`, and of those the nearest to `aim`.
fn roundest(low: f64, high: f64, aim: f64) -> f64 {
    let fits = |limit: &f64| low < *limit && *limit <= high;
    if fits(&0.0) {
        return 0.0;
    }
    let size = [low, high].into_iter().filter(|end| end.is_finite()).map(f64::abs);
    let magnitude = size.fold(f64::MIN_POSITIVE, f64::max).log10().floor() as i32;
    let candidates = (magnitude - 15..=magnitude + 1).rev().flat_map(|exponent| {
        let steps = (aim / 10_f64.powi(exponent)).round();
        // By way of text, since 3 × 0.1 is not the number that 0.3 reads as.
        [0.0, -1.0, 1.0].map(|more| format!("{}e{exponent}", steps + more).parse().ok())
    });
    candidates.flatten().find(fits).unwrap_or(aim)
}

#[cfg(test)]
mod tests {
    use proptest::collection::btree_map;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn limits_are_round() {
        let even = |step: f64| (0..1000).map(|n| (f64::from(n) * step, 1)).collect::<Vec<_>>();
        assert_eq!(limits(&even(0.1003), 4), [25.0, 50.0, 75.0]);
        assert_eq!(limits(&even(0.001_201), 4), [0.3, 0.6, 0.9]);
        assert_eq!(limits(&[(0.0, 900), (0.013, 60), (0.5, 40)], 4), [0.01]);
        assert_eq!(
            limits(&[(f64::NEG_INFINITY, 1), (-1.0, 1), (f64::INFINITY, 1)], 3),
            [-10.0, 0.0]
        );
        assert!(limits(&[(7.0, 5)], 4).is_empty() && limits(&[], 4).is_empty());
    }

    proptest! {
        #[test]
        fn bins_are_even_and_none_is_empty(
            weights in btree_map(-5000..5000, 1..4_u64, 2..300),
            bins in 2..8_u32,
            unit in prop_oneof![Just(1.0), Just(0.0137), Just(1e200), Just(1e-200)],
        ) {
            let values: Vec<_> = weights.iter().map(|(&n, &w)| (f64::from(n) * unit, w)).collect();
            let limits = limits(&values, bins);
            let mut held = vec![0.0; limits.len() + 1];
            for &(value, weight) in &values {
                held[limits.partition_point(|&limit| limit <= value)] += weight as f64;
            }
            let even = held.iter().sum::<f64>() / f64::from(bins);
            prop_assert!(!limits.is_empty() && limits.len() < bins as usize);
            for weight in held {
                prop_assert!(weight > 0.0 && (weight - even).abs() <= 2.0 * SLACK * even + 6.0);
            }
        }
    }
}
