//! Rules without exceptions: from each minimal generator to the rest of its intent.
//!
//! A part of an intent generates it unless an upper cover has all of that part. So the minimal
//! generators are the minimal sets that take an attribute from what each cover lacks.

use std::cmp::Reverse;

use crate::lattice::intents::Intent;
use crate::threshold::Threshold;
use crate::{AttributeId, Concept, Lattice, Rule, Rules};

/// A sample comes from so many concepts, with so many steps of the search in each.
const SAMPLED: Threshold<usize> = Threshold { shipped: 2_000, small: 8 };
const SAMPLE_STEPS: Threshold<usize> = Threshold { shipped: 200, small: 12 };

impl Lattice {
    /// The wanted exact rules, with `None` for each step of the search that finds none.
    pub(super) fn exact_steps<'a>(
        &'a self,
        wanted: &'a Rules,
    ) -> impl Iterator<Item = Option<Rule>> {
        let concepts = wanted.has_exact().then(|| self.concluding(wanted));
        concepts.into_iter().flatten().flat_map(move |concept| Search::new(concept, wanted))
    }

    /// Some well-supported exact rules that pass the filters, found in a bounded number of steps,
    /// and whether they are all.
    pub(super) fn exact_sample(&self, wanted: &Rules) -> (Vec<Rule>, bool) {
        let mut concepts: Vec<_> = self.concluding(wanted).map(Concept::id).collect();
        let mut is_all = concepts.len() <= SAMPLED.get();
        let order = |&a: &_, &b: &_| {
            let (nodes, intents) = (&self.nodes, &self.nodes.intents);
            let by_support = nodes.support(b).cmp(&nodes.support(a));
            by_support.then_with(|| intents.get(a).order(intents.get(b)))
        };
        if !is_all {
            concepts.select_nth_unstable_by(SAMPLED.get(), order);
            concepts.truncate(SAMPLED.get());
        }
        concepts.sort_unstable_by(order);
        let mut rules = Vec::new();
        for id in concepts {
            let mut search = Search::new(self.concept(id), wanted);
            rules.extend(search.by_ref().take(SAMPLE_STEPS.get()).flatten());
            is_all &= search.next().is_none();
        }
        (rules, is_all)
    }

    /// The concepts that have objects, the wanted conclusion, and a generator short of the intent.
    fn concluding<'a>(&'a self, wanted: &'a Rules) -> impl Iterator<Item = Concept<'a>> {
        let intents = &self.nodes.intents;
        self.concepts().filter(move |concept| {
            let (intent, covers) = (intents.get(concept.id()), concept.upper_covers());
            let length = intent.len();
            let needs_each = || {
                covers.len() == length && covers.iter().all(|&c| intents.get(c).len() + 1 == length)
            };
            concept.support() > 0 && wanted.is_concluded(|id| intent.contains(id)) && !needs_each()
        })
    }
}

/// A depth-first search for the minimal generators of one concept.
///
/// Each level tries the attributes that one cover lacks. Those that it has tried are barred from
/// the levels below, so no set is met twice.
struct Search<'a> {
    concept: Concept<'a>,
    wanted: &'a Rules,
    /// The intents of the upper covers. The longest come first, since they leave the least choice.
    covers: Vec<Intent<'a>>,
    /// Rising attributes, and the number tried. The last one tried is the level's choice.
    levels: Vec<(Vec<AttributeId>, usize)>,
    is_started: bool,
}

impl<'a> Search<'a> {
    fn new(concept: Concept<'a>, wanted: &'a Rules) -> Self {
        let intents = &concept.lattice.nodes.intents;
        let mut covers: Vec<_> = concept.upper_covers().iter().map(|&id| intents.get(id)).collect();
        covers.sort_by(|a, b| Reverse(a.len()).cmp(&Reverse(b.len())).then_with(|| a.order(*b)));
        Self { concept, wanted, covers, levels: Vec::new(), is_started: false }
    }

    /// Gives the choices if they are a minimal generator, and goes deeper if they may become one.
    fn examine(&mut self) -> Option<Vec<AttributeId>> {
        let mut chosen: Vec<_> = self.levels.iter().map(|(ids, tried)| ids[tried - 1]).collect();
        // The subsets of n needed attributes generate 2^n concepts, so one word holds the choices.
        let (mut needed, mut open) = (0u64, None);
        for &cover in &self.covers {
            let mut lacked = (0..chosen.len()).filter(|&place| !cover.contains(chosen[place]));
            match (lacked.next(), lacked.next()) {
                (None, _) => open = open.or(Some(cover)),
                (Some(only), None) => needed |= 1 << only,
                _ => {}
            }
        }
        if (needed.count_ones() as usize) < chosen.len() {
            return None;
        }
        let Some(cover) = open else {
            chosen.sort_unstable();
            return Some(chosen);
        };
        let is_barred = |id: &AttributeId| {
            self.wanted.concluding.contains(id)
                || self.levels.iter().any(|(ids, tried)| ids[..*tried].binary_search(id).is_ok())
        };
        let choices = self.concept.attributes().filter(|id| !cover.contains(*id) && !is_barred(id));
        self.levels.push((choices.collect(), 0));
        None
    }

    fn rule(&self, generator: Vec<AttributeId>) -> Option<Rule> {
        let rule = Rule::exact(self.concept, generator);
        let conclusion = rule.conclusion(self.concept.lattice);
        let is_wanted = self.wanted.is_concluded(|id| conclusion.contains(&id));
        (is_wanted && rule.lift() >= self.wanted.min_lift).then_some(rule)
    }
}

impl Iterator for Search<'_> {
    type Item = Option<Rule>;

    fn next(&mut self) -> Option<Option<Rule>> {
        if std::mem::replace(&mut self.is_started, true) {
            while self.levels.pop_if(|(ids, tried)| *tried == ids.len()).is_some() {}
            self.levels.last_mut()?.1 += 1;
        }
        Some(self.examine().and_then(|generator| self.rule(generator)))
    }
}
