//! AddAtom: inserts one object, making the new concepts and their edges in one step.
//!
//! Cut each concept's intent down to the new object's attributes. A concept that loses nothing is
//! *exact*, and gains the object. Otherwise the highest concept with the same cut is a *generator*:
//! it gets a new concept directly above it, whose intent is that cut, and whose upper covers stand
//! for the maximal cuts of the generator's upper covers.
//!
//! AddCoatom is the same procedure with extents for intents and down for up, so it is written for
//! any [`Lens`], and says *ahead* for the direction of travel. A list of pending generators takes
//! the place of recursion, since a lattice can be deeper than any stack.

use super::Changes;
use super::marks::Marks;
use crate::ConceptId;
use crate::lattice::covers::Edges;
use crate::lattice::nodes::Nodes;

/// Sees concepts as cut down to the object or attribute that is being added.
pub(super) trait Lens: Sized {
    type Cut: Clone + PartialEq;

    fn cut(&self, nodes: &Nodes, concept: ConceptId) -> Self::Cut;
    /// A test for the concepts that have this cut.
    #[inline(always)]
    fn having(&self, nodes: &Nodes, cut: &Self::Cut) -> impl Fn(ConceptId) -> bool {
        move |concept| self.cut(nodes, concept) == *cut
    }
    /// Offers some concepts, whose cuts all lie in the given one.
    #[inline(always)]
    fn offer_all(
        &self,
        nodes: &Nodes,
        _: &Self::Cut,
        concepts: &[ConceptId],
        to: &mut Maximal<Self>,
    ) {
        concepts.iter().for_each(|&concept| to.offer(concept, self.cut(nodes, concept)));
    }
    /// Whether a concept loses nothing to its cut.
    fn is_exact(&self, nodes: &Nodes, concept: ConceptId, cut: &Self::Cut) -> bool;
    fn includes(whole: &Self::Cut, part: &Self::Cut) -> bool;
    /// Adds the concept that a generator with this cut gives rise to.
    fn create(&self, nodes: &mut Nodes, generator: ConceptId, cut: &Self::Cut) -> ConceptId;
}

/// Concepts whose cuts are maximal among those offered, one for each such cut.
pub(super) struct Maximal<L: Lens>(pub Vec<(ConceptId, L::Cut)>);

impl<L: Lens> Maximal<L> {
    #[inline]
    pub fn includes(&self, cut: &L::Cut) -> bool {
        self.0.iter().any(|(_, held)| L::includes(held, cut))
    }

    #[inline]
    pub fn offer(&mut self, concept: ConceptId, cut: L::Cut) {
        if !self.includes(&cut) {
            self.0.retain(|(_, held)| !L::includes(&cut, held));
            self.0.push((concept, cut));
        }
    }
}

pub(super) struct AddAtom<'a, L> {
    pub lens: L,
    pub nodes: &'a mut Nodes,
    pub edges: Edges<'a>,
    /// The exact meet of each concept's cut, where it is known.
    pub meets: &'a mut Marks,
    /// Its born concepts and their generators are also the work list.
    pub changes: &'a mut Changes,
}

impl<L: Lens> AddAtom<'_, L> {
    /// The concept whose intent is `cut`, the cut of `start`. If it is new, it has no edges yet.
    #[inline]
    pub fn exact_meet(&mut self, start: ConceptId, cut: &L::Cut) -> ConceptId {
        let mut concept = start;
        let meet = loop {
            if let Some(meet) = self.meets.get(concept) {
                break meet;
            }
            if self.lens.is_exact(self.nodes, concept, cut) {
                self.changes.changed.push(concept);
                break concept;
            }
            let mut covers = self.edges.ahead(concept).iter();
            let has_cut = self.lens.having(self.nodes, cut);
            let next = covers.find(move |&&cover| has_cut(cover));
            match next {
                Some(&cover) => concept = cover,
                None => break self.generate(concept, cut),
            }
        };
        self.meets.set(concept, meet);
        self.meets.set(start, meet);
        meet
    }

    #[inline]
    pub fn generate(&mut self, generator: ConceptId, cut: &L::Cut) -> ConceptId {
        let concept = self.lens.create(self.nodes, generator, cut);
        self.edges.admit(concept);
        self.changes.born.push(concept);
        self.changes.generators.push(generator);
        concept
    }

    /// Connects the born concepts from the `first` on, which may give birth to more. Returns the
    /// one, if any, that has nothing ahead of it: the new top.
    pub fn connect(&mut self, first: usize) -> Option<ConceptId> {
        let (mut candidates, mut covers) =
            (Maximal::<L>(Vec::with_capacity(32)), Vec::with_capacity(32));
        let (mut next, mut end) = (first, None);
        while let Some(&concept) = self.changes.born.get(next) {
            let generator = self.changes.generators[next];
            next += 1;
            let cut = self.lens.cut(self.nodes, concept);
            self.lens.offer_all(self.nodes, &cut, self.edges.ahead(generator), &mut candidates);
            covers.clear();
            for (candidate, cut) in candidates.0.drain(..) {
                let meet = self.exact_meet(candidate, &cut);
                if meet == candidate {
                    self.edges.unlink(generator, candidate);
                }
                covers.push(meet);
            }
            self.edges.link_all(concept, &covers);
            self.edges.link(generator, concept);
            if covers.is_empty() {
                end = Some(concept);
            }
        }
        // Everything ahead of an exact concept is exact.
        self.meets.spread(&self.edges, &mut self.changes.changed);
        end
    }
}
