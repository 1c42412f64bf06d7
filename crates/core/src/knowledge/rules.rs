//! Association rules: the Luxenburger basis, one rule for each edge.

use std::sync::Arc;

use foldhash::HashMap;

use crate::lattice::intents::Intent;
use crate::{AttributeId, Concept, ConceptId, Context, Lattice, bits};

/// Of the objects of one concept, so many are in one of its lower covers.
///
/// An [exact](Rules::exact) rule stays within one concept, which is both `upper` and `lower`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// The concept that the premise generates.
    pub upper: ConceptId,
    /// The concept whose intent is the premise and the conclusion.
    pub lower: ConceptId,
    /// The number of objects that have both.
    pub support: u32,
    /// The number that have the premise.
    pub premise_support: u32,
    /// The number that have the conclusion.
    pub conclusion_support: u32,
    objects: u32,
    /// The premise of an exact rule. The pointer is thin, since millions of rules have none.
    pub(super) generator: Option<Arc<Vec<AttributeId>>>,
}

// Each figure is one division of whole numbers, so that equal ratios compare as equal.
impl Rule {
    pub(super) fn exact(concept: Concept, generator: Vec<AttributeId>) -> Self {
        let (id, support, context) = (concept.id(), concept.support(), &concept.lattice.context);
        let conclusion: Vec<_> = concept.attributes().filter(|a| !generator.contains(a)).collect();
        Self {
            upper: id,
            lower: id,
            support,
            premise_support: support,
            conclusion_support: concept.support_of(&conclusion),
            objects: context.object_count() as u32,
            generator: Some(generator.into()),
        }
    }

    /// The share of the objects with the premise that have the conclusion.
    pub fn confidence(&self) -> f64 {
        f64::from(self.support) / f64::from(self.premise_support)
    }

    /// The share of all objects that have the conclusion.
    pub fn base_rate(&self) -> f64 {
        f64::from(self.conclusion_support) / f64::from(self.objects)
    }

    /// The confidence over the base rate.
    pub fn lift(&self) -> f64 {
        let [found, by_chance] = self.products();
        found / by_chance
    }

    /// The share of all objects that have both sides, less what it would be if the sides were
    /// independent.
    pub fn leverage(&self) -> f64 {
        let [found, by_chance] = self.products();
        (found - by_chance) / (f64::from(self.objects) * f64::from(self.objects))
    }

    fn products(&self) -> [f64; 2] {
        [(self.support, self.objects), (self.premise_support, self.conclusion_support)]
            .map(|(a, b)| f64::from(a) * f64::from(b))
    }

    /// The attributes of the premise, rising.
    pub fn premise(&self, lattice: &Lattice) -> Vec<AttributeId> {
        self.generator.as_deref().cloned().unwrap_or_else(|| lattice.concept(self.upper).intent())
    }

    /// The premise as a [minimal generator](Concept::minimal_generator).
    pub fn short_premise(&self, lattice: &Lattice) -> Vec<AttributeId> {
        let shortened = || lattice.concept(self.upper).minimal_generator();
        self.generator.as_deref().cloned().unwrap_or_else(shortened)
    }

    /// The attributes of the conclusion, rising, without those of the premise.
    pub fn conclusion(&self, lattice: &Lattice) -> Vec<AttributeId> {
        let upper = lattice.nodes.intents.get(self.upper);
        let is_given =
            |id| self.generator.as_ref().map_or(upper.contains(id), |it| it.contains(&id));
        lattice.concept(self.lower).attributes().filter(|&id| !is_given(id)).collect()
    }
}

/// Which rules are wanted. The default is those of all edges.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules {
    /// The least confidence, from 0 to 1.
    pub min_confidence: f64,
    /// The least lift.
    pub min_lift: f64,
    /// Attributes that the conclusion must have.
    pub concluding: Vec<AttributeId>,
    /// Groups of attributes, such as the values of a column. The conclusion must have one of each.
    pub concluding_any: Vec<Vec<AttributeId>>,
    /// Adds the rules that always hold: from each minimal generator to the rest of its intent.
    /// They can far outnumber the concepts. A least confidence of 1 gives these alone.
    pub exact: bool,
}

impl Rules {
    /// Whether the exact rules are among those wanted.
    pub fn has_exact(&self) -> bool {
        self.exact || self.min_confidence == 1.0
    }

    /// Whether a conclusion that `has` these attributes will do.
    #[inline]
    pub(super) fn is_concluded(&self, has: impl Fn(AttributeId) -> bool) -> bool {
        self.concluding.iter().all(|&id| has(id))
            && self.concluding_any.iter().all(|group| group.iter().any(|&id| has(id)))
    }
}

impl Lattice {
    /// The wanted rules that some object supports, in no order. Those of the edges and the exact
    /// ones together give the support and confidence of every rule among the concepts held.
    pub fn rules<'a>(&'a self, wanted: &'a Rules) -> impl Iterator<Item = Rule> {
        self.edge_rules(wanted).chain(self.exact_steps(wanted).flatten())
    }

    pub(super) fn edge_rules(&self, wanted: &Rules) -> impl Iterator<Item = Rule> {
        let mut supports = Supports::new(&self.context);
        let (intents, objects) = (&self.nodes.intents, self.context.object_count() as u32);
        let edges = self
            .concepts()
            .flat_map(|upper| upper.lower_covers().iter().map(move |&lower| (upper.id(), lower)));
        edges.filter_map(move |(upper, lower)| {
            let [support, premise_support] = [lower, upper].map(|id| self.nodes.support(id));
            let mut rule = Rule {
                upper,
                lower,
                support,
                premise_support,
                conclusion_support: 0,
                objects,
                generator: None,
            };
            if support == 0 || rule.confidence() < wanted.min_confidence {
                return None;
            }
            let (premise, both) = (intents.get(upper), intents.get(lower));
            if !wanted.is_concluded(|id| both.contains(id) && !premise.contains(id)) {
                return None;
            }
            rule.conclusion_support = supports.of_difference(both, premise);
            (rule.lift() >= wanted.min_lift).then_some(rule)
        })
    }
}

impl Concept<'_> {
    /// The support of a part of the intent: that of the highest concept above that has it all. No
    /// object is looked at.
    pub(super) fn support_of(self, part: &[AttributeId]) -> u32 {
        let (lattice, mut highest) = (self.lattice, self);
        match part {
            [] => return lattice.context.object_count() as u32,
            [only] => return lattice.context.attribute_supports()[only.index()],
            _ => {}
        }
        let intents = &lattice.nodes.intents;
        let has_part = |&&cover: &&_| part.iter().rev().all(|&id| intents.get(cover).contains(id));
        while let Some(&cover) = highest.upper_covers().iter().find(has_part) {
            highest = lattice.concept(cover);
        }
        highest.support()
    }
}

/// How the objects that have some attributes bear out some others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Association {
    /// The number of objects that have both.
    pub support: u32,
    /// As [`Rule::confidence`].
    pub confidence: f64,
    /// As [`Rule::lift`].
    pub lift: f64,
}

impl Context {
    /// The figures of the rule from a premise to a conclusion, if any object has both.
    pub fn association(
        &self,
        premise: &[AttributeId],
        conclusion: &[AttributeId],
    ) -> Option<Association> {
        let rule = Rule {
            upper: ConceptId::default(),
            lower: ConceptId::default(),
            support: self.support(&[premise, conclusion].concat()),
            premise_support: self.support(premise),
            conclusion_support: self.support(conclusion),
            objects: self.object_count() as u32,
            generator: None,
        };
        let Rule { support, .. } = rule;
        (support > 0).then(|| Association {
            support,
            confidence: rule.confidence(),
            lift: rule.lift(),
        })
    }
}

/// The supports of conclusions. Few distinct ones occur, so each is counted once.
struct Supports<'a> {
    context: &'a Context,
    single: &'a [u32],
    known: HashMap<Box<[u32]>, u32>,
    key: Vec<u32>,
}

impl<'a> Supports<'a> {
    fn new(context: &'a Context) -> Self {
        Self {
            context,
            single: context.attribute_supports(),
            known: HashMap::default(),
            key: Vec::new(),
        }
    }

    #[inline]
    fn of_difference(&mut self, whole: Intent, part: Intent) -> u32 {
        self.key.clear();
        match (whole, part) {
            (Intent::Bits(whole), Intent::Bits(part)) => {
                for (index, (whole, part)) in (0..).zip(whole.iter().zip(part)) {
                    bits::ones_of(whole & !part)
                        .for_each(|bit| self.key.push(64 * index + bit as u32));
                }
            }
            _ => whole.iter().filter(|&id| !part.contains(id)).for_each(|id| self.key.push(id.0)),
        }
        match self.key[..] {
            [only] => self.single[only as usize],
            _ => self.known.get(&self.key[..]).copied().unwrap_or_else(|| {
                let attributes: Vec<_> = self.key.iter().map(|&id| AttributeId(id)).collect();
                let support = self.context.support(&attributes);
                self.known.insert(self.key[..].into(), support);
                support
            }),
        }
    }
}
