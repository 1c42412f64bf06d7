//! Rules in order, and the few that tell the most.

use std::cmp::Ordering;

use rayon::prelude::*;

use crate::job::Job;
use crate::{AttributeId, Context, Lattice, Miner, Result, Rule, Rules};

/// Highlights are sought among so many rules of the highest leverage.
const CANDIDATES: usize = 50_000;

/// A highlight has at least this many times the confidence of any shorter premise.
const NOTABLE: f64 = 1.05;

/// So many rules are gathered between one look at the budget and the next.
const STRETCH: usize = if cfg!(test) { 4 } else { 1 << 16 };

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

/// What a quick look shows of the exact rules that pass some filters.
#[derive(Clone, Debug, PartialEq)]
pub struct Glimpse {
    /// The most telling, chosen as [`Miner::highlights`] are.
    pub rules: Vec<Rule>,
    /// The number found.
    pub found: usize,
    /// Whether there are no more than were found.
    pub is_all: bool,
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
            if passed.is_multiple_of(STRETCH) {
                if best.len() / 2 > count {
                    cutoff = best.select_nth_unstable_by(count, Ranked::order).1.figure;
                    best.truncate(count);
                }
                let grown = if passed / 2 <= count { STRETCH * bytes } else { 0 };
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

    /// At most `count` of the wanted rules for a first look: short ones that hold for many more
    /// objects than any shorter premise would suggest, and that do not repeat each other.
    ///
    /// Which these are is a matter of judgement, and may change between versions.
    pub fn highlights(
        &self,
        lattice: &Lattice,
        wanted: &Rules,
        count: usize,
    ) -> Result<RankedRules> {
        let RankedRules { rules, passed } =
            self.ranked_rules(lattice, wanted, RuleOrder::Leverage, CANDIDATES)?;
        Ok(RankedRules { rules: most_telling(lattice, wanted, rules, count), passed })
    }
}

impl Lattice {
    /// Looks at the exact rules of the best-supported concepts, and keeps at most `count`. Its time
    /// follows the size of the lattice, however many such rules there are.
    pub fn glimpse_exact(&self, wanted: &Rules, count: usize) -> Glimpse {
        let (mut rules, is_all) = self.exact_sample(wanted);
        let found = rules.len();
        rules.sort_by(|a, b| b.leverage().total_cmp(&a.leverage()));
        rules.truncate(CANDIDATES);
        Glimpse { rules: most_telling(self, wanted, rules, count), found, is_all }
    }
}

fn most_telling(lattice: &Lattice, wanted: &Rules, rules: Vec<Rule>, count: usize) -> Vec<Rule> {
    let context = lattice.context();
    let mut candidates: Vec<_> =
        rules.into_par_iter().filter_map(|rule| Candidate::new(lattice, rule)).collect();
    let mut mentions = vec![0u32; context.attribute_count()];
    let asked = [wanted.concluding.clone(), wanted.concluding_any.concat()].concat();
    let mut rules = Vec::new();
    while rules.len() < count {
        // What has been said of an attribute makes the next rule about it less of a surprise.
        let score = |candidate: &Candidate| {
            let names = candidate.names.iter().filter(|id| !asked.contains(id));
            let repeats: u32 = names.map(|id| mentions[id.index()]).sum();
            candidate.worth / f64::from(1 + repeats)
        };
        let Some(best) = candidates.iter().min_by(|a, b| score(b).total_cmp(&score(a))) else {
            break;
        };
        let rule = best.rule.clone();
        best.names.iter().for_each(|id| mentions[id.index()] += 1);
        // Rules into one concept are the same fact, read in other directions.
        candidates.retain(|other| other.rule.lower != rule.lower);
        rules.push(rule);
    }
    rules
}

struct Candidate {
    rule: Rule,
    /// The shortened premise, and the conclusion.
    names: Vec<AttributeId>,
    worth: f64,
}

impl Candidate {
    fn new(lattice: &Lattice, rule: Rule) -> Option<Self> {
        if rule.lift() < NOTABLE {
            return None;
        }
        let premise = rule.short_premise(lattice);
        let conclusion = rule.conclusion(lattice);
        let mut expected = rule.base_rate();
        for left_out in 0..premise.len() {
            let shorter = [&premise[..left_out], &premise[left_out + 1..]].concat();
            expected = expected.max(confidence(lattice.context(), &shorter, &conclusion));
            if expected * NOTABLE > rule.confidence() {
                return None;
            }
        }
        let surprise = f64::from(rule.support) * (rule.confidence() / expected).ln();
        let names = [premise, conclusion].concat();
        Some(Self { worth: surprise * rule.confidence() / names.len() as f64, rule, names })
    }
}

fn confidence(context: &Context, premise: &[AttributeId], conclusion: &[AttributeId]) -> f64 {
    let both = context.support(&[premise, conclusion].concat());
    f64::from(both) / f64::from(context.support(premise))
}
