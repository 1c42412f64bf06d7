//! Transitions: as arrows in a view, and as lists for one concept.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::stream::{Reach, Timeline};
use crate::{AttributeId, Excerpt};
use serde_json::{Value, json};

use super::details::About;
use super::explorer::Call;
use super::refusal::{Refusal, Result};
use super::subject::{Subject, page};
use super::work::Stop;

const SHOWN: usize = 12;

/// The steps between a subject's object concepts.
pub struct Steps {
    intents: Vec<Vec<AttributeId>>,
    /// From one of those intents to another, so many times.
    edges: Vec<([usize; 2], u64)>,
}

impl Subject {
    pub fn steps(&self) -> Result<&Steps> {
        let need = "transitions need events with --entity, --time and --bucket";
        self.steps.as_ref().ok_or_else(|| Refusal::bad(need))
    }
}

/// The sum of each item's counts, the greatest first.
fn summed<T: Ord>(counts: impl Iterator<Item = (T, u64)>) -> Vec<(T, u64)> {
    let mut sums = BTreeMap::new();
    counts.for_each(|(item, count)| *sums.entry(item).or_default() += count);
    let mut sums = Vec::from_iter(sums);
    sums.sort_by_key(|&(_, sum)| Reverse(sum));
    sums
}

impl Steps {
    pub fn new(timeline: &Timeline, subject: &Subject) -> Self {
        let states: Vec<_> = timeline.states().collect();
        let intent = |&state: &_| subject.adopted(timeline.vocabulary(), timeline.intent(state));
        let place = |state| states.partition_point(|&other| other < state);
        let edges = timeline.transitions(Reach::Step).edges.into_iter();
        Self {
            intents: states.iter().map(intent).collect(),
            edges: edges.map(|edge| ([edge.from, edge.to].map(place), edge.count)).collect(),
        }
    }

    /// The steps from one of a view's nodes to another, the most frequent first.
    pub fn among(&self, excerpt: &Excerpt, stop: &Stop) -> Result<Vec<([usize; 2], u64)>> {
        let home = |intent: &Vec<_>| stop.check().map(|()| excerpt.lowest_within(intent));
        let homes = self.intents.iter().map(home).collect::<Result<Vec<_>>>()?;
        let arrows = self
            .edges
            .iter()
            .filter_map(|&([from, to], count)| Some(([homes[from]?, homes[to]?], count)));
        Ok(summed(arrows.filter(|([from, to], _)| from != to)))
    }
}

pub fn transitions(call: &Call, About { key }: About) -> Result<Value> {
    let subject = call.subject()?;
    let (Steps { intents, edges }, concept) = (subject.steps()?, subject.concept(&key)?);
    let has = |intent: &Vec<_>| concept.intent.iter().all(|id| intent.binary_search(id).is_ok());
    let is_in: Vec<_> = intents.iter().map(has).collect();
    let way = |near: usize| {
        let own = edges.iter().filter(|(ends, _)| is_in[ends[near]]);
        let own = own.map(|&(ends, count)| (ends[1 - near], count));
        let steps: u64 = own.clone().map(|(_, count)| count).sum();
        let others = summed(own.filter(|&(far, _)| !is_in[far]));
        let item = |&(far, count): &(usize, u64)| {
            let mut item = subject.brief(&subject.context.concept(&intents[far]), &intents[far]);
            item["count"] = count.into();
            item
        };
        let mut way = page(others.len(), others.iter().take(SHOWN).map(item));
        way["stays"] = (steps - others.iter().map(|(_, count)| count).sum::<u64>()).into();
        way["steps"] = steps.into();
        way
    };
    Ok(json!({"next": way(0), "previous": way(1)}))
}
