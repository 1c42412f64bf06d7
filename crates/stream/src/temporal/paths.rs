//! Temporal paths: one entity's track, and the chains of steps that entities often take.

use std::cmp::Reverse;

use super::{State, Timeline, Track};
use crate::history::dictionary::Dictionary;

/// One object of an entity or, where stays are folded, consecutive ones in one concept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stay {
    /// The concept.
    pub state: State,
    /// The bucket of the first object.
    pub first: i64,
    /// That of the last.
    pub last: i64,
    /// The number of objects.
    pub objects: u64,
}

/// A chain of steps, with how often it was taken.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    /// The concepts that it passes through: one more than its steps.
    pub states: Vec<State>,
    /// How often it occurs. Occurrences may overlap.
    pub count: u64,
    /// How many entities take it.
    pub entities: u64,
    /// The mean number of buckets from leaving its first concept to reaching its last.
    pub duration: f64,
}

impl Track<'_> {
    fn stays(self, folded: bool) -> impl Iterator<Item = Stay> {
        let mut end = 0;
        self.states.chunk_by(move |a, b| folded && a == b).map(move |run| {
            end += run.len();
            let (first, last) = (self.buckets[end - run.len()], self.buckets[end - 1]);
            Stay { state: run[0], first, last, objects: run.len() as u64 }
        })
    }
}

#[derive(Clone, Copy, Default)]
struct Count {
    count: u64,
    entities: u64,
    duration: u128,
    last_entity: Option<usize>,
}

impl Timeline {
    /// An entity's objects in order of time, if it has any. If `folded`, those of one stay in a
    /// concept are given as one.
    pub fn track(&self, entity: &str, folded: bool) -> Option<Vec<Stay>> {
        let (_, track) = self.entities().zip(self.tracks()).find(|(name, _)| *name == entity)?;
        Some(track.stays(folded).collect())
    }

    /// All paths of so many steps, by falling count and then by their states. If `folded`, a stay
    /// in one concept is one stop, so that every step is a change.
    ///
    /// # Panics
    /// If the number of steps is 0.
    pub fn paths(&self, steps: usize, folded: bool) -> Vec<Path> {
        assert!(steps > 0, "a path has a step");
        let (mut paths, mut counts) = (Dictionary::default(), Vec::<Count>::new());
        let (mut stays, mut states) = (Vec::new(), Vec::new());
        for (entity, track) in self.tracks().enumerate() {
            stays.clear();
            stays.extend(track.stays(folded));
            states.clear();
            states.extend(stays.iter().map(|stay| stay.state));
            for (start, path) in states.windows(steps.saturating_add(1)).enumerate() {
                let number = paths.add(path) as usize;
                counts.resize(paths.sequences.len(), Count::default());
                let count = &mut counts[number];
                count.count += 1;
                count.entities += u64::from(count.last_entity.replace(entity) != Some(entity));
                count.duration +=
                    u128::from(stays[start + steps].first.abs_diff(stays[start].last));
            }
        }
        let path = |(states, Count { count, entities, duration, .. }): (&[State], _)| {
            let duration = duration as f64 / count as f64;
            Path { states: states.into(), count, entities, duration }
        };
        let mut paths: Vec<_> = paths.sequences.iter().zip(counts).map(path).collect();
        paths.sort_unstable_by(|a, b| {
            (Reverse(a.count), &a.states).cmp(&(Reverse(b.count), &b.states))
        });
        paths
    }
}
