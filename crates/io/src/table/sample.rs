//! A bounded sample of a column's numbers, for its quantiles.

/// The most numbers that quantiles are taken from. With half as many, a quartile is off by a
/// third of a percent of the rows, as a standard deviation.
pub(super) const SAMPLE: usize = 1 << 15;

/// One in `2^level` of some numbers, chosen by a hash of their place, so the same on every run.
#[derive(Default)]
pub(super) struct Sample {
    /// Each number with its hash.
    kept: Vec<(f64, u32)>,
    level: u32,
    pub count: u64,
}

impl Sample {
    pub fn add(&mut self, numbers: &[f64]) {
        for &number in numbers.iter().filter(|number| !number.is_nan()) {
            self.count += 1;
            // Steps of the golden ratio are spread evenly, also over every k-th place.
            let hash = (self.count.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
            if hash.leading_zeros() >= self.level {
                self.kept.push((number, hash));
            }
        }
        while self.kept.len() > SAMPLE {
            self.level += 1;
            self.kept.retain(|(_, hash)| hash.leading_zeros() >= self.level);
        }
    }

    pub fn weighted(self) -> impl Iterator<Item = (f64, u64)> {
        self.kept.into_iter().map(move |(number, _)| (number, 1 << self.level))
    }
}
