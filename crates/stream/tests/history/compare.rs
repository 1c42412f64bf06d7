//! Comparisons against counting every set of attributes.

use std::collections::BTreeSet;

use concepta_core::{Context, Miner};
use concepta_stream::{Comparison, Trend};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const WIDTH: u32 = 8;

fn context(rows: &[u32]) -> Context {
    let names =
        |row: u32| (0..WIDTH).filter(move |bit| row >> bit & 1 == 1).map(|it| it.to_string());
    Context::from_rows(rows.iter().map(|&row| ("", names(row))))
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_change_of_share_is_told_once(sides in [0, 1].map(|_| vec(0..1_u32 << WIDTH, 0..300))) {
        let found = Comparison::new(&context(&sides[0]), &context(&sides[1]), &Miner::new()).unwrap();
        let mut expected = BTreeSet::new();
        for set in 0..1 << WIDTH {
            let having = |side: usize| sides[side].iter().copied().filter(move |row| row & set == set);
            let Some(closure) = having(0).chain(having(1)).reduce(|a, b| a & b) else { continue };
            let [before, after] = [0, 1].map(|side| having(side).count());
            let trend = match (after * sides[0].len()).cmp(&(before * sides[1].len())) {
                _ if before == 0 => Trend::Appeared,
                _ if after == 0 => Trend::Vanished,
                order if order.is_eq() => continue,
                order => if order.is_gt() { Trend::Grew } else { Trend::Shrank },
            };
            expected.insert((closure, [before as u32, after as u32], trend));
        }
        let bit = |&id| 1 << found.attributes.attribute_name(id).parse::<u32>().unwrap();
        let told = found.shifts.iter().map(|it| (it.intent.iter().map(bit).sum(), it.supports, it.trend));
        prop_assert_eq!(found.shifts.len(), expected.len());
        prop_assert_eq!(told.collect::<BTreeSet<_>>(), expected);
        prop_assert!(found.shifts.is_sorted_by(|a, b| a.score >= b.score));
    }
}

#[test]
fn the_score_is_the_g_statistic() {
    let side = |with: usize, without: usize| context(&[vec![1; with], vec![0; without]].concat());
    let found = Comparison::new(&side(10, 90), &side(30, 70), &Miner::new()).unwrap();
    let cells = [(10.0, 20.0), (90.0, 80.0), (30.0, 20.0), (70.0, 80.0)];
    let g: f64 =
        cells.iter().map(|&(seen, expected): &(f64, f64)| seen * (seen / expected).ln()).sum();
    assert_eq!((found.shifts.len(), found.steady), (1, 1));
    assert!((found.shifts[0].score - 2.0 * g).abs() < 1e-9);
}
