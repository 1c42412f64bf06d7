//! Intent and extent representatives: AIR, EIR, AER and EER.

use foldhash::HashSet;

use super::add_atom::{Lens, Maximal};
use super::extent_lens::Extents;
use super::lenses::Projected;
use crate::lattice::covers::Way;
use crate::{AttributeId, ConceptId, Lattice, ObjectId, bits};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Approximate,
    Exact,
}

impl Lattice {
    /// The approximate intent representatives: the lowest of the meets of subsets of `attributes`
    /// that lie strictly above a concept, by default the zero. In a compressed lattice the zero is
    /// below all that is held, and only held concepts count.
    pub fn air(&self, attributes: &[AttributeId], above: Option<ConceptId>) -> Vec<ConceptId> {
        self.intent_representatives(attributes, above, Kind::Approximate)
    }

    /// The exact intent representatives: as [`Lattice::air`], but the lowest of those whose intent
    /// is a subset of `attributes`.
    pub fn eir(&self, attributes: &[AttributeId], above: Option<ConceptId>) -> Vec<ConceptId> {
        self.intent_representatives(attributes, above, Kind::Exact)
    }

    /// The approximate extent representatives: the highest of the held joins of subsets of
    /// `objects` that lie strictly below a concept, by default the top.
    pub fn aer(&self, objects: &[ObjectId], below: Option<ConceptId>) -> Vec<ConceptId> {
        self.extent_representatives(objects, below, Kind::Approximate)
    }

    /// The exact extent representatives: as [`Lattice::aer`], but the highest of those whose extent
    /// is a subset of `objects`.
    pub fn eer(&self, objects: &[ObjectId], below: Option<ConceptId>) -> Vec<ConceptId> {
        self.extent_representatives(objects, below, Kind::Exact)
    }

    /// The lowest held concepts that have an object, from which it hangs by *virtual arcs*. If its
    /// own concept is held, that is the only one.
    pub fn virtual_arcs(&self, object: ObjectId) -> Vec<ConceptId> {
        match self.object_concept(object) {
            Some(own) => vec![own.id()],
            None => self.eir(self.context.object_intent(object), None),
        }
    }

    fn intent_representatives(
        &self,
        attributes: &[AttributeId],
        above: Option<ConceptId>,
        kind: Kind,
    ) -> Vec<ConceptId> {
        let attributes = self.context.normalised(attributes);
        let mut places = vec![0; self.context.attribute_count()];
        let lens = Projected::<Vec<u64>>::new(&attributes, &mut places);
        let first = match above {
            Some(concept) => self.maximal_among(&lens, self.concept(concept).upper_covers()),
            None => self.floor().nearest(&lens, &attributes, &mut Vec::new()),
        };
        self.representatives(&lens, first, Way::Up, kind)
    }

    fn extent_representatives(
        &self,
        objects: &[ObjectId],
        below: Option<ConceptId>,
        kind: Kind,
    ) -> Vec<ConceptId> {
        let mut objects = objects.to_vec();
        objects.sort_unstable();
        objects.dedup();
        let lens = Extents::new(&self.context, &objects);
        let covers =
            below.or(self.top).map_or(&[][..], |concept| self.concept(concept).lower_covers());
        let mut found =
            self.representatives(&lens, self.maximal_among(&lens, covers), Way::Down, kind);
        // The way down can end above a join that is not held.
        found.retain(|&concept| {
            let members = bits::ones(&lens.cut(&self.nodes, concept))
                .map(|place| objects[place])
                .collect::<Vec<_>>();
            self.is_whole()
                || self.context.common_attributes(members).len()
                    == self.nodes.intents.get(concept).len()
        });
        found
    }

    fn maximal_among<L: Lens>(&self, lens: &L, concepts: &[ConceptId]) -> Maximal<L> {
        let mut maximal = Maximal(Vec::new());
        concepts.iter().for_each(|&concept| maximal.offer(concept, lens.cut(&self.nodes, concept)));
        maximal
    }

    /// Goes from each maximal cut to its meet and, for exact ones, on past the meets that are not.
    fn representatives<L: Lens>(
        &self,
        lens: &L,
        first: Maximal<L>,
        way: Way,
        kind: Kind,
    ) -> Vec<ConceptId> {
        let (mut pending, mut seen) = (first.0, HashSet::default());
        let mut found = Maximal::<L>(Vec::new());
        while let Some((mut meet, cut)) = pending.pop() {
            let same_cut = |cover: &&ConceptId| lens.cut(&self.nodes, **cover) == cut;
            while let Some(&cover) = self.covers.of(meet, way).iter().find(same_cut) {
                meet = cover;
            }
            if kind == Kind::Approximate || lens.is_exact(&self.nodes, meet, &cut) {
                found.offer(meet, cut);
            } else if seen.insert(meet) && !found.includes(&cut) {
                pending.extend(self.maximal_among(lens, self.covers.of(meet, way)).0);
            }
        }
        self.in_listing_order(found.0.into_iter().map(|(meet, _)| meet))
    }
}
