//! Rules in order.

use std::cmp::Ordering;

use rayon::prelude::*;

use crate::job::Job;
use crate::threshold::Threshold;
use crate::{Lattice, Miner, Result, Rule, Rules};

/// So many rules are gathered between one look at the budget and the next.
const STRETCH: Threshold<usize> = Threshold { shipped: 1 << 16, small: 4 };

/// So many fruitless steps of the search for exact rules pass between two looks at whether to stop.
const STEPS: usize = 1 << 10;

/// About the heap memory of an exact rule's premise.
const PREMISE_BYTES: usize = 80;

/// The figure whose highest values come first. Ties go by support, and then by the places of the
/// premise's concept and the conclusion's in [`Lattice::listing`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RuleOrder {
    /// [`Rule::leverage`]
    #[default]
    Leverage,
    /// [`Rule::confidence`]
    Confidence,
    /// [`Rule::lift`]
    Lift,
    /// [`Rule::support`]
    Support,
}

/// Some rules in order.
#[derive(Clone, Debug, PartialEq)]
pub struct RankedRules {
    /// The rules.
    pub rules: Vec<Rule>,
    /// The number of wanted rules that they were chosen from.
    pub passed: usize,
}

struct Ranked {
    figure: f64,
    places: [u32; 2],
    rule: Rule,
}

impl Ranked {
    fn order(&self, other: &Self) -> Ordering {
        let ties = || (other.rule.support, self.places).cmp(&(self.rule.support, other.places));
        let premises = || self.rule.generator.cmp(&other.rule.generator);
        other.figure.total_cmp(&self.figure).then_with(ties).then_with(premises)
    }
}

impl Miner<'_> {
    /// The first `count` of the wanted rules, within this miner's memory. They are sorted on
    /// rayon's current pool. Each exact rule counts as a concept against the limit.
    pub fn ranked_rules(
        &self,
        lattice: &Lattice,
        wanted: &Rules,
        order: RuleOrder,
        count: usize,
    ) -> Result<RankedRules> {
        let job = Job::new(self.lattice_resources());
        job.found(lattice.len() as u64, lattice.bytes() as u64);
        let mut places = vec![0; lattice.slots()];
        (0..).zip(lattice.listing()).for_each(|(place, id)| places[id.index()] = place);
        let (mut best, mut passed, mut cutoff) = (Vec::new(), 0usize, f64::NEG_INFINITY);
        let exact = (1usize..).zip(lattice.exact_steps(wanted)).take_while(|(step, rule)| {
            rule.is_none() && !step.is_multiple_of(STEPS) || job.found(rule.is_some().into(), 0)
        });
        for rule in lattice.edge_rules(wanted).chain(exact.filter_map(|(_, rule)| rule)) {
            let bytes = size_of::<Ranked>() + rule.generator.as_ref().map_or(0, |_| PREMISE_BYTES);
            let figure = match order {
                RuleOrder::Leverage => rule.leverage(),
                RuleOrder::Confidence => rule.confidence(),
                RuleOrder::Lift => rule.lift(),
                RuleOrder::Support => rule.support.into(),
            };
            passed += 1;
            if figure >= cutoff {
                let places = [rule.upper, rule.lower].map(|id| places[id.index()]);
                best.push(Ranked { figure, places, rule });
            }
            if passed.is_multiple_of(STRETCH.get()) {
                if best.len() / 2 > count {
                    cutoff = best.select_nth_unstable_by(count, Ranked::order).1.figure;
                    best.truncate(count);
                }
                let grown = if passed / 2 <= count { STRETCH.get() * bytes } else { 0 };
                if !job.found(0, grown as u64) {
                    break;
                }
            }
        }
        job.outcome()?;
        best.par_sort_unstable_by(Ranked::order);
        let rules = best.into_iter().take(count).map(|ranked| ranked.rule).collect();
        Ok(RankedRules { rules, passed })
    }
}
