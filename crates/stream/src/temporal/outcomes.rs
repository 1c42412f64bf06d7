//! What follows or precedes some attributes: how often, how soon, and against chance.
//!
//! An object that has an outcome is the nearest one for a run of the objects before it: those
//! since the outcome last occurred, as far back as the reach goes. Prefix sums count a run at
//! once, so the time is linear in the crosses, whatever the reach.

use concepta_core::AttributeId;

use super::{Reach, State, Timeline};

/// Which way to look from an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// At its entity's later objects.
    After,
    /// At the earlier ones.
    Before,
}

/// How often some objects have an outcome within reach.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outcome {
    /// The objects asked about that have any object within reach.
    pub cases: u64,
    /// Those that have one with the outcome.
    pub hits: u64,
    /// The mean number of buckets from those to the nearest such one, or 0 if there are no hits.
    pub wait: f64,
    /// What [`Outcome::share`] is if all objects are asked about.
    pub chance: f64,
}

impl Outcome {
    /// The share of the cases that are hits, or 0 if there are none.
    pub fn share(&self) -> f64 {
        self.hits as f64 / self.cases.max(1) as f64
    }

    /// How many times more often than by chance, unless there is nothing to compare.
    pub fn lift(&self) -> Option<f64> {
        (self.cases > 0 && self.chance > 0.0).then(|| self.share() / self.chance)
    }
}

#[derive(Clone, Copy, Default)]
struct Count {
    hits: u64,
    wait: u128,
    /// The hits among all objects.
    anyone: u64,
    /// The object that last had the outcome, numbered through all tracks.
    last: usize,
}

impl Timeline {
    /// How often the objects that have the `given` attributes are followed, or preceded, by one
    /// that has all of the `wanted`.
    pub fn outcome(
        &self,
        given: &[AttributeId],
        wanted: &[AttributeId],
        direction: Direction,
        reach: Reach,
    ) -> Outcome {
        let is_wanted = self.having(wanted);
        let outcomes = |state: State| is_wanted[state.index()].then_some(0).into_iter();
        self.count_outcomes(given, (1, outcomes), direction, reach)[0]
    }

    /// The same for each attribute of the vocabulary by itself, in one pass.
    pub fn outcomes(
        &self,
        given: &[AttributeId],
        direction: Direction,
        reach: Reach,
    ) -> Vec<Outcome> {
        let outcomes = |state| self.intent(state).iter().map(|attribute| attribute.index());
        self.count_outcomes(given, (self.vocabulary.attribute_count(), outcomes), direction, reach)
    }

    /// The [outcomes](Self::outcomes) that occur, the most telling first: by share × ln(lift), so
    /// that one has to be both frequent and unusual to lead. Those rarer than by chance
    /// follow, by falling lift.
    pub fn telling_outcomes(
        &self,
        given: &[AttributeId],
        direction: Direction,
        reach: Reach,
    ) -> Vec<(AttributeId, Outcome)> {
        let all = self.vocabulary.attributes().zip(self.outcomes(given, direction, reach));
        let mut occurring: Vec<_> = all.filter(|(_, outcome)| outcome.hits > 0).collect();
        let score = |outcome: &Outcome| match outcome.lift().unwrap_or_default() {
            lift @ 1.0.. => outcome.share() * lift.ln(),
            lift => lift - 1.0,
        };
        let name = |id: &AttributeId| self.vocabulary.attribute_name(*id);
        occurring
            .sort_by(|a, b| score(&b.1).total_cmp(&score(&a.1)).then(name(&a.0).cmp(name(&b.0))));
        occurring
    }

    /// The number of objects that have these attributes.
    pub fn support(&self, attributes: &[AttributeId]) -> u64 {
        let has = self.having(attributes);
        self.states.iter().filter(|state| has[state.index()]).count() as u64
    }

    /// For so many outcomes, of which a function gives those that a state has.
    fn count_outcomes<I: Iterator<Item = usize>>(
        &self,
        given: &[AttributeId],
        (number, outcomes): (usize, impl Fn(State) -> I),
        direction: Direction,
        reach: Reach,
    ) -> Vec<Outcome> {
        let (is_given, mut counts) = (self.having(given), vec![Count::default(); number]);
        let (mut cases, mut all_cases, mut start) = (0, 0_u64, 0);
        let (mut buckets, mut states, mut before) = (Vec::new(), Vec::new(), Vec::new());
        for track in self.tracks() {
            track.buckets.clone_into(&mut buckets);
            track.states.clone_into(&mut states);
            if direction == Direction::Before {
                buckets.reverse();
                states.reverse();
            }
            // The given objects before each place, and the sum of their distances from the start.
            let mut sums = (0_u64, 0_u128);
            before.clear();
            for (place, first) in reach.firsts(&buckets).enumerate() {
                let now = u128::from(buckets[place].abs_diff(buckets[0]));
                before.push(sums);
                if first < place {
                    all_cases += 1;
                    cases += sums.0 - before[place - 1].0;
                }
                for outcome in outcomes(states[place]) {
                    let count = &mut counts[outcome];
                    let from = first.max(count.last.saturating_sub(start));
                    let hits = sums.0 - before[from].0;
                    count.hits += hits;
                    count.wait += u128::from(hits) * now - (sums.1 - before[from].1);
                    count.anyone += (place - from) as u64;
                    count.last = start + place;
                }
                if is_given[states[place].index()] {
                    sums = (sums.0 + 1, sums.1 + now);
                }
            }
            start += buckets.len();
        }
        let outcome = |Count { hits, wait, anyone, .. }| {
            let chance = anyone as f64 / all_cases.max(1) as f64;
            Outcome { cases, hits, wait: wait as f64 / hits.max(1) as f64, chance }
        };
        counts.into_iter().map(outcome).collect()
    }
}
