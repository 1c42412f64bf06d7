//! The few rules that tell the most.

use rayon::prelude::*;

use crate::{AttributeId, Lattice, Miner, RankedRules, Result, Rule, RuleOrder, Rules};

/// Highlights are sought among so many rules of the highest leverage.
const CANDIDATES: usize = 50_000;

/// A highlight has at least this many times the confidence of any shorter premise.
const NOTABLE: f64 = 1.05;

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

impl Miner<'_> {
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
            let both =
                lattice.concept(rule.lower).support_of(&[&shorter[..], &conclusion].concat());
            let given = lattice.concept(rule.upper).support_of(&shorter);
            expected = expected.max(f64::from(both) / f64::from(given));
            if expected * NOTABLE > rule.confidence() {
                return None;
            }
        }
        let surprise = f64::from(rule.support) * (rule.confidence() / expected).ln();
        let names = [premise, conclusion].concat();
        Some(Self { worth: surprise * rule.confidence() / names.len() as f64, rule, names })
    }
}
