//! Association rules: the Luxenburger basis, one rule for each edge.

use foldhash::HashMap;

use crate::lattice::intents::Intent;
use crate::{AttributeId, Concept, ConceptId, Context, Lattice, bits};

/// Of the objects of one concept, so many are in one of its lower covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    /// The concept whose intent is the premise.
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
}

// Each figure is one division of whole numbers, so that equal ratios compare as equal.
impl Rule {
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
        lattice.concept(self.upper).intent()
    }

    /// The attributes of the conclusion, rising, without those of the premise.
    pub fn conclusion(&self, lattice: &Lattice) -> Vec<AttributeId> {
        let premise = lattice.nodes.intents.get(self.upper);
        lattice.concept(self.lower).attributes().filter(|&id| !premise.contains(id)).collect()
    }
}

/// Which rules are wanted. The default is all.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules {
    /// The least confidence, from 0 to 1.
    pub min_confidence: f64,
    /// The least lift.
    pub min_lift: f64,
    /// Attributes that the conclusion must have.
    pub concluding: Vec<AttributeId>,
}

impl Lattice {
    /// The rules of the edges that some object supports, in no order. With the implications, they
    /// give the support and confidence of every rule among the concepts held.
    pub fn rules(&self, wanted: &Rules) -> impl Iterator<Item = Rule> {
        let mut supports = Supports::new(&self.context);
        let (intents, objects) = (&self.nodes.intents, self.context.object_count() as u32);
        let edges = self
            .concepts()
            .flat_map(|upper| upper.lower_covers().iter().map(move |&lower| (upper.id(), lower)));
        edges.filter_map(move |(upper, lower)| {
            let [support, premise_support] = [lower, upper].map(|id| self.nodes.support(id));
            let mut rule =
                Rule { upper, lower, support, premise_support, conclusion_support: 0, objects };
            if support == 0 || rule.confidence() < wanted.min_confidence {
                return None;
            }
            let (premise, both) = (intents.get(upper), intents.get(lower));
            if !wanted.concluding.iter().all(|&id| both.contains(id) && !premise.contains(id)) {
                return None;
            }
            rule.conclusion_support = supports.of_difference(both, premise);
            (rule.lift() >= wanted.min_lift).then_some(rule)
        })
    }
}

impl Concept<'_> {
    /// A set of the concept's attributes that the same objects have, and from which none can be
    /// left out. The commonest attributes are left out first, which tends to leave the fewest.
    pub fn minimal_generator(self) -> Vec<AttributeId> {
        let (lattice, mut generator) = (self.lattice, self.intent());
        let supports = lattice.context.attribute_supports();
        let mut by_support = generator.clone();
        by_support.sort_by_key(|id| std::cmp::Reverse(supports[id.index()]));
        for attribute in by_support {
            // A set generates this concept unless an upper cover has all of it.
            let mut rest = generator.iter().copied().filter(|&other| other != attribute);
            let has_rest = |&cover: &ConceptId| {
                rest.clone().all(|id| lattice.nodes.intents.get(cover).contains(id))
            };
            if !self.upper_covers().iter().any(has_rest) {
                generator = rest.by_ref().collect();
            }
        }
        generator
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
