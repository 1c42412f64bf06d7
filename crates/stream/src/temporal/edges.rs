//! Temporal edges: between all object concepts, or between any two concepts.

use std::cmp::Reverse;

use concepta_core::AttributeId;
use foldhash::HashMap;

use super::pairs::{SWEEP_COST, Sum, Sweep};
use super::{Reach, State, Timeline, Track};

/// The steps, or the pairs of objects within a [`Reach`], from one concept to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge<C = State> {
    /// The concept of the earlier objects.
    pub from: C,
    /// That of the later ones. It may be the same.
    pub to: C,
    /// How many there are.
    pub count: u64,
    /// The mean of 1/(buckets apart), or 0 if there are none.
    pub weight: f64,
    /// Its temporal edge support (TES). By default, its share of all steps or pairs.
    pub support: f64,
}

/// What the support of an edge can be computed from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tally {
    /// The edge's count.
    pub count: u64,
    /// Its mean weight.
    pub weight: f64,
    /// The count of all edges from its first concept.
    pub leaving: u64,
    /// That of all edges to its second.
    pub arriving: u64,
    /// That of all edges.
    pub total: u64,
}

/// The temporal edges between object concepts.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Transitions {
    /// The number of steps or pairs, those of edges that were filtered out too.
    pub total: u64,
    /// By falling count, then by their states.
    pub edges: Vec<Edge>,
    leaving: Vec<u64>,
    arriving: Vec<u64>,
}

impl Transitions {
    /// An edge's figures, among all edges.
    pub fn tally(&self, &Edge { from, to, count, weight, .. }: &Edge) -> Tally {
        let (leaving, arriving) = (self.leaving[from.index()], self.arriving[to.index()]);
        Tally { count, weight, leaving, arriving, total: self.total }
    }

    /// With each edge's support given by a function, such as `count / leaving`.
    #[must_use]
    pub fn with_support(mut self, support: impl Fn(Tally) -> f64) -> Self {
        for place in 0..self.edges.len() {
            self.edges[place].support = support(self.tally(&self.edges[place]));
        }
        self
    }

    /// With only the edges of at least this support.
    #[must_use]
    pub fn at_least(mut self, support: f64) -> Self {
        self.edges.retain(|edge| edge.support >= support);
        self
    }
}

fn edge<C>(from: C, to: C, sum: Sum, total: u64) -> Edge<C> {
    let support = sum.count as f64 / total.max(1) as f64;
    Edge { from, to, count: sum.count, weight: sum.mean(), support }
}

impl Timeline {
    /// The edges between object concepts. Steps take time linear in the objects. Pairs take at most
    /// that, times the number of states that an entity visits.
    pub fn transitions(&self, reach: Reach) -> Transitions {
        let (mut sums, mut sweep) = (HashMap::<(State, State), Sum>::default(), None);
        for track @ Track { buckets, states } in self.tracks() {
            let Some(sources) = states_to_sweep(track, reach) else {
                for (later, first) in reach.firsts(buckets).enumerate() {
                    for earlier in first..later {
                        let sum = sums.entry((states[earlier], states[later])).or_default();
                        *sum += Sum::of(buckets[earlier], buckets[later]);
                    }
                }
                continue;
            };
            let sweep = sweep.get_or_insert_with(|| Sweep::new(&self.buckets));
            for from in sources {
                let add = |to: usize, sum| *sums.entry((from, states[to])).or_default() += sum;
                sweep.run(buckets, reach, |place| states[place] == from, add);
            }
        }
        let total = sums.values().map(|sum| sum.count).sum();
        let [mut leaving, mut arriving] = [(); 2].map(|()| vec![0; self.intents.len()]);
        let mut edges = Vec::with_capacity(sums.len());
        for ((from, to), sum) in sums {
            leaving[from.index()] += sum.count;
            arriving[to.index()] += sum.count;
            edges.push(edge(from, to, sum, total));
        }
        edges.sort_unstable_by_key(|edge| (Reverse(edge.count), edge.from, edge.to));
        Transitions { total, edges, leaving, arriving }
    }

    /// The edge between any two concepts, each given by some attributes that its objects have, in
    /// time linear in the objects. With [`Reach::All`], it has a count just if some entity is in
    /// the first at any time before it is in the second.
    pub fn edge<'a>(
        &self,
        from: &'a [AttributeId],
        to: &'a [AttributeId],
        reach: Reach,
    ) -> Edge<&'a [AttributeId]> {
        let (is_from, is_to) = (self.having(from), self.having(to));
        let (mut sum, mut total, mut sweep) = (Sum::default(), 0, None);
        for Track { buckets, states } in self.tracks() {
            let is_source = |place: usize| is_from[states[place].index()];
            let is_target = |place: usize| is_to[states[place].index()];
            let pairs = reach.pairs(buckets);
            total += pairs;
            if pairs > SWEEP_COST * buckets.len() as u64 {
                let sweep = sweep.get_or_insert_with(|| Sweep::new(&self.buckets));
                sweep.run(buckets, reach, is_source, |place, more| {
                    sum += if is_target(place) { more } else { Sum::default() };
                });
                continue;
            }
            for (later, first) in reach.firsts(buckets).enumerate().filter(|it| is_target(it.0)) {
                for earlier in (first..later).filter(|&place| is_source(place)) {
                    sum += Sum::of(buckets[earlier], buckets[later]);
                }
            }
        }
        edge(from, to, sum, total)
    }
}

/// A track's distinct states, if a sweep for each is quicker than a visit to each pair.
fn states_to_sweep(track: Track, reach: Reach) -> Option<Vec<State>> {
    let pairs = (reach != Reach::Step).then(|| reach.pairs(track.buckets))?;
    let sweeps = pairs / (SWEEP_COST * track.states.len() as u64);
    let mut states = (sweeps > 0).then(|| track.states.to_vec())?;
    states.sort_unstable();
    states.dedup();
    (states.len() as u64 <= sweeps).then_some(states)
}
