//! Scores in a form that passing time leaves alone.
//!
//! A score is support × 2^(−(now − newest) / H). All scores share the factor 2^(−now / H), so they
//! are kept without it, as a binary exponent and a fraction. Whole half-lives only move the
//! exponent, which is why scores whose times differ by them compare exactly.

const FRACTION_BITS: u32 = 52;

/// A score times 2^(now / H). Its bits are those of a float with an exponent that cannot overflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score(i128);

impl Score {
    pub const ZERO: Self = Self(i128::MIN);

    /// The least score above this one.
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// The factor 2^(time / H).
#[derive(Clone, Copy, Debug)]
pub(super) struct Freshness {
    half_lives: i64,
    /// What the rest of a half-life gives, from 1 to 2.
    rest: f64,
}

impl Freshness {
    pub const CONSTANT: Self = Self { half_lives: 0, rest: 1.0 };

    pub fn at(time: i64, half_life: Option<i64>) -> Self {
        half_life.map_or(Self::CONSTANT, |half_life| Self {
            half_lives: time.div_euclid(half_life),
            rest: (time.rem_euclid(half_life) as f64 / half_life as f64).exp2(),
        })
    }

    /// The score of this support, where the newest event is this fresh.
    #[inline]
    pub fn score(self, support: f64) -> Score {
        if support <= 0.0 {
            return Score::ZERO;
        }
        Score(
            i128::from((support * self.rest).to_bits())
                + (i128::from(self.half_lives) << FRACTION_BITS),
        )
    }

    /// The support that a concept this fresh would need for a score, roughly.
    pub fn support(self, score: Score) -> f64 {
        let bits = score.0.saturating_sub(i128::from(self.half_lives) << FRACTION_BITS);
        f64::from_bits(bits.clamp(0, f64::MAX.to_bits().into()) as u64) / self.rest
    }

    /// The least whole support, from 1, with which a concept this fresh reaches a score.
    pub fn least_support(self, score: Score) -> u32 {
        let near = (self.support(score) as u32).clamp(2, u32::MAX - 2);
        (near - 1..=near + 1)
            .find(|&support| self.score(support.into()) >= score)
            .unwrap_or(u32::MAX)
    }
}
