//! The pairs of one entity's objects that an edge counts, and their weights.
//!
//! A long track has too many pairs to visit. Their number follows from a sliding window. The sum
//! of their weights does too, since 1/x = ∫ exp(u − x·eᵘ) du: the trapezoid rule turns that into
//! about a hundred exponentials, each of which only has to decay as time passes.

use std::collections::VecDeque;
use std::iter::zip;
use std::ops::AddAssign;
use std::str::FromStr;

use foldhash::HashMap;

/// Which pairs of one entity's objects count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reach {
    /// Consecutive ones, however far apart.
    #[default]
    Step,
    /// All that are at most so many buckets apart.
    Within(u64),
    /// All.
    All,
}

impl FromStr for Reach {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse() {
            Ok(buckets @ 1..) => Ok(Self::Within(buckets)),
            _ if text == "all" => Ok(Self::All),
            _ => Err("expected a number of buckets above 0, or `all`"),
        }
    }
}

impl Reach {
    /// For each object of a track, the first that reaches it, or itself if none does.
    #[inline]
    pub(super) fn firsts(self, buckets: &[i64]) -> impl Iterator<Item = usize> {
        let mut first = 0;
        (0..buckets.len()).map(move |place| match self {
            Self::Step => place.saturating_sub(1),
            Self::All => 0,
            Self::Within(most) => {
                while buckets[place].abs_diff(buckets[first]) > most {
                    first += 1;
                }
                first
            }
        })
    }

    /// The number of pairs in a track.
    pub(super) fn pairs(self, buckets: &[i64]) -> u64 {
        self.firsts(buckets).enumerate().map(|(place, first)| (place - first) as u64).sum()
    }
}

/// Some pairs. Weights add up in fixed point, so that their order changes nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct Sum {
    pub count: u64,
    weight: u128,
}

const UNIT: u64 = 1 << 63;

impl Sum {
    /// One pair, in these buckets.
    #[inline]
    pub fn of(earlier: i64, later: i64) -> Self {
        let apart = later.abs_diff(earlier);
        Self { count: 1, weight: if apart == 1 { UNIT } else { UNIT / apart }.into() }
    }

    /// The mean weight, or 0 if there is no pair.
    pub fn mean(self) -> f64 {
        (self.weight / u128::from(self.count.max(1))) as f64 / UNIT as f64
    }
}

impl AddAssign for Sum {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.count += other.count;
        self.weight += other.weight;
    }
}

/// About how many pairs can be visited in the time that a [`Sweep`] takes for one object.
pub(super) const SWEEP_COST: u64 = 32;

/// Sums pairs without visiting them. Weights are right to about ten digits.
pub(super) struct Sweep {
    rates: Vec<f64>,
    /// By a number of buckets, what is left of each exponential after them.
    decays: HashMap<u64, Vec<f64>>,
}

impl Sweep {
    /// The step of the trapezoid rule, the part of the integral that may be left out, and a rate
    /// past which that holds even of neighbouring buckets.
    const STEP: f64 = 1.0 / 3.0;
    const ERROR: f64 = 1e-12;
    const FASTEST: f64 = 32.0;
    const MOST_DECAYS: usize = 4096;

    /// For tracks among these buckets.
    pub fn new(buckets: &[i64]) -> Self {
        let ends = buckets.iter().min().zip(buckets.iter().max());
        let span = ends.map_or(1, |(least, most)| most.abs_diff(*least).max(1));
        let rates = (0..).map(|term| Self::FASTEST * (-Self::STEP * f64::from(term)).exp());
        let rates = rates.take_while(|rate| rate * span as f64 > Self::ERROR).collect();
        Self { rates, decays: HashMap::default() }
    }

    /// What one pair so far apart has of each term is that term's rate times this.
    fn decay(&mut self, apart: u64) -> (&[f64], &[f64]) {
        if self.decays.len() > Self::MOST_DECAYS {
            self.decays.clear();
        }
        let left = || self.rates.iter().map(|rate| flushed((-rate * apart as f64).exp())).collect();
        (&self.rates, self.decays.entry(apart).or_insert_with(left))
    }

    /// Visits each object of a track with the pairs that end in it and start in a source.
    pub fn run(
        &mut self,
        buckets: &[i64],
        reach: Reach,
        is_source: impl Fn(usize) -> bool,
        mut visit: impl FnMut(usize, Sum),
    ) {
        let (mut terms, mut sources) = (vec![0.0; self.rates.len()], VecDeque::new());
        for (place, first) in reach.firsts(buckets).enumerate() {
            let since = |earlier: usize| buckets[place].abs_diff(buckets[earlier]);
            if sources.back().is_some_and(|&latest| latest < first) {
                sources.clear();
                terms.fill(0.0);
            }
            if !sources.is_empty() {
                let (_, decay) = self.decay(since(place - 1));
                zip(&mut terms, decay).for_each(|(term, left)| *term = flushed(*term * left));
                while let Some(gone) = sources.pop_front_if(|source| *source < first) {
                    let (rates, decay) = self.decay(since(gone));
                    let parts = zip(rates, decay).map(|(rate, left)| rate * left);
                    zip(&mut terms, parts).for_each(|(term, part)| *term -= part);
                }
                let weight = terms.iter().sum::<f64>() * Self::STEP * UNIT as f64;
                visit(place, Sum { count: sources.len() as u64, weight: weight as u128 });
            }
            if is_source(place) {
                sources.push_back(place);
                zip(&mut terms, &self.rates).for_each(|(term, rate)| *term += rate);
            }
        }
    }
}

/// Arithmetic on subnormal floats is very slow.
#[inline]
fn flushed(value: f64) -> f64 {
    if value.abs() < 1e-100 { 0.0 } else { value }
}
