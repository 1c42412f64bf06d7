//! Implications in a trie of their premises, to find those that apply to a set.
//!
//! A leaf holds a few implications, which are simply scanned, and bursts when it has too many.
//! The first level is an array of shards, so that threads can fill different ones at once.

use super::set::Set;
use crate::bits;
use crate::threshold::Threshold;

const LEAF: Threshold<usize> = Threshold { shipped: 12, small: 2 };

struct Node<S> {
    /// What all premises below have in common, and all that their conclusions have.
    common: S,
    reach: S,
    /// The attributes that have a child, in the order of `children`.
    branches: S,
    children: Vec<Node<S>>,
    /// Premises and closures: all of a leaf's, or those that end at an inner node.
    own: Vec<(S, S)>,
}

/// The implications whose premises start with one attribute.
pub(super) struct Shard<S>(Option<Node<S>>);

impl<S: Set> Shard<S> {
    pub fn insert(&mut self, attributes: usize, premise: S, closure: S) {
        let root = self.0.get_or_insert_with(|| Node::new(attributes, &premise));
        root.insert(attributes, 1, premise, closure);
    }
}

/// It never applies an empty premise: every other premise has that one's closure from the start.
pub(super) struct Index<S> {
    shards: Vec<Shard<S>>,
}

impl<S: Set> Index<S> {
    pub fn new(attributes: usize) -> Self {
        Self { shards: (0..=attributes).map(|_| Shard(None)).collect() }
    }

    /// The place among the shards where this premise belongs.
    #[inline]
    pub fn shard_of(premise: &S) -> usize {
        premise.members().next().map_or(0, |first| first + 1)
    }

    pub fn shards(&mut self) -> impl Iterator<Item = &mut Shard<S>> {
        self.shards.iter_mut()
    }

    /// Applies the implications until they add nothing, or `set` has become `most`.
    pub fn saturate(&self, set: &mut S, most: &S) {
        loop {
            let before = set.clone();
            let mut roots = before.members().filter_map(|first| self.shards[first + 1].0.as_ref());
            if roots.any(|root| root.may_add_to(set) && root.apply(set, most)) || *set == before {
                return;
            }
        }
    }
}

/// Below this depth leaves do not burst, which bounds the recursion.
const DEEPEST: usize = 200;

impl<S: Set> Node<S> {
    fn new(attributes: usize, common: &S) -> Self {
        let none = S::empty(attributes);
        Self {
            common: common.clone(),
            reach: none.clone(),
            branches: none,
            children: Vec::new(),
            own: Vec::new(),
        }
    }

    fn insert(&mut self, attributes: usize, depth: usize, premise: S, closure: S) {
        self.common.intersect(&premise);
        self.reach.unite(&closure.without(&premise));
        if self.children.is_empty() && (self.own.len() < LEAF.get() || depth == DEEPEST) {
            self.own.push((premise, closure));
            return;
        }
        let settled =
            if self.children.is_empty() { std::mem::take(&mut self.own) } else { Vec::new() };
        for (premise, closure) in settled.into_iter().chain([(premise, closure)]) {
            let Some(next) = premise.members().nth(depth) else {
                self.own.push((premise, closure));
                continue;
            };
            let place = self.branches.rank(next);
            if !bits::contains(self.branches.as_ref(), next) {
                self.branches.insert(next);
                self.children.insert(place, Self::new(attributes, &premise));
            }
            self.children[place].insert(attributes, depth + 1, premise, closure);
        }
    }

    #[inline(always)]
    fn may_add_to(&self, set: &S) -> bool {
        self.common.is_subset(set) && !self.reach.is_subset(set)
    }

    /// Applies once each implication below whose premise the set has. Tells whether it is `most`.
    fn apply(&self, set: &mut S, most: &S) -> bool {
        for (premise, closure) in &self.own {
            let applies = u64::from(premise.is_subset(set)).wrapping_neg();
            set.update(closure, |own, more| own | more & applies);
        }
        if set == most {
            return true;
        }
        let mut before = 0;
        for (index, &branches) in
            self.branches.as_ref().iter().enumerate().filter(|_| !self.children.is_empty())
        {
            for bit in bits::ones_of(branches & set.as_ref()[index]) {
                let child =
                    &self.children[before + (branches & bits::lowest(bit)).count_ones() as usize];
                if child.may_add_to(set) && child.apply(set, most) {
                    return true;
                }
            }
            before += branches.count_ones() as usize;
        }
        false
    }
}
