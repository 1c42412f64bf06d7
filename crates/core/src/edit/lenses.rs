//! Intents as seen from one object's attributes, in as few words as will hold them.

use std::cell::RefCell;

use super::add_atom::{Lens, Maximal};
use crate::lattice::intents::{Intent, Intents};
use crate::lattice::nodes::Nodes;
use crate::sorted::signature;
use crate::{AttributeId, ConceptId, bits};

/// A lens for a new object.
pub(super) trait RowLens: Lens {
    /// The cut that consists of these attributes of the object.
    fn cut_of(&self, attributes: impl Iterator<Item = AttributeId>) -> Self::Cut;
}

/// For intents of `N` words.
pub(super) struct Words<const N: usize>([u64; N]);

impl<const N: usize> Words<N> {
    pub fn new(row: &[AttributeId]) -> Self {
        Self(Self([0; N]).cut_of(row.iter().copied()))
    }

    #[inline(always)]
    fn intent(nodes: &Nodes, concept: ConceptId) -> &[u64; N] {
        match &nodes.intents {
            Intents::Bits { words, .. } => &words.as_chunks().0[concept.index()],
            Intents::Lists { .. } => unreachable!("this lens is chosen for bits"),
        }
    }
}

impl<const N: usize> Lens for Words<N> {
    type Cut = [u64; N];

    #[inline(always)]
    fn cut(&self, nodes: &Nodes, concept: ConceptId) -> [u64; N] {
        let intent = Self::intent(nodes, concept);
        std::array::from_fn(|word| intent[word] & self.0[word])
    }

    #[inline(always)]
    fn is_exact(&self, nodes: &Nodes, concept: ConceptId, cut: &[u64; N]) -> bool {
        Self::intent(nodes, concept) == cut
    }

    #[inline(always)]
    fn includes(whole: &[u64; N], part: &[u64; N]) -> bool {
        bits::is_subset(part, whole)
    }

    #[inline(always)]
    fn create(&self, nodes: &mut Nodes, generator: ConceptId, cut: &[u64; N]) -> ConceptId {
        create_from_words(nodes, generator, cut)
    }
}

impl<const N: usize> RowLens for Words<N> {
    fn cut_of(&self, attributes: impl Iterator<Item = AttributeId>) -> [u64; N] {
        let mut cut = [0; N];
        attributes.for_each(|attribute| bits::insert(&mut cut, attribute.index()));
        cut
    }
}

#[inline(always)]
fn create_from_words(nodes: &mut Nodes, generator: ConceptId, cut: &[u64]) -> ConceptId {
    let concept = nodes.add(nodes.support(generator) + 1);
    if let Intents::Bits { words, .. } = &mut nodes.intents {
        Intents::words_mut(words, cut.len(), concept).copy_from_slice(cut);
    }
    concept
}

/// For intents of any number of words.
pub(super) struct ManyWords(Vec<u64>);

impl ManyWords {
    pub fn new(row: &[AttributeId], stride: usize) -> Self {
        Self(bits::of(stride, row.iter().map(|id| id.index())))
    }
}

impl Lens for ManyWords {
    type Cut = Vec<u64>;

    fn cut(&self, nodes: &Nodes, concept: ConceptId) -> Vec<u64> {
        match nodes.intents.get(concept) {
            Intent::Bits(intent) => intent.iter().zip(&self.0).map(|(a, b)| a & b).collect(),
            Intent::List(_) => unreachable!("this lens is chosen for bits"),
        }
    }

    fn is_exact(&self, nodes: &Nodes, concept: ConceptId, cut: &Vec<u64>) -> bool {
        nodes.intents.get(concept) == Intent::Bits(cut)
    }

    fn includes(whole: &Vec<u64>, part: &Vec<u64>) -> bool {
        bits::is_subset(part, whole)
    }

    fn create(&self, nodes: &mut Nodes, generator: ConceptId, cut: &Vec<u64>) -> ConceptId {
        create_from_words(nodes, generator, cut)
    }
}

impl RowLens for ManyWords {
    fn cut_of(&self, attributes: impl Iterator<Item = AttributeId>) -> Vec<u64> {
        bits::of(self.0.len(), attributes.map(AttributeId::index))
    }
}

/// A set of places in a row.
pub(super) trait Places: Clone + PartialEq + AsRef<[u64]> + AsMut<[u64]> {
    /// The set of these places in a row of this length. Places are counted from 1, and 0 is ignored.
    fn of(len: usize, places: impl Iterator<Item = u32>) -> Self;
}

/// For rows of fewer than 64 attributes.
impl Places for [u64; 1] {
    #[inline(always)]
    fn of(_: usize, places: impl Iterator<Item = u32>) -> Self {
        [places.fold(0, |set, place| set | 1 << place) & !1]
    }
}

impl Places for Vec<u64> {
    fn of(len: usize, places: impl Iterator<Item = u32>) -> Self {
        let mut set = bits::of(len / 64 + 1, places.map(|place| place as usize));
        set[0] &= !1;
        set
    }
}

/// For intents of any form, and the quickest for lists: a cut is a set of places in the object's row.
pub(super) struct Projected<'a, P> {
    row: &'a [AttributeId],
    /// Each attribute's place in the row, from 1. All zero again once the lens is dropped.
    places: &'a mut [u32],
    /// Space for [`Lens::offer_all`]: each guess, and how many places it lacks.
    guesses: RefCell<Vec<(P, u32)>>,
}

impl<'a, P> Projected<'a, P> {
    pub fn new(row: &'a [AttributeId], places: &'a mut [u32]) -> Self {
        (1..).zip(row).for_each(|(place, attribute)| places[attribute.index()] = place);
        Self { row, places, guesses: RefCell::default() }
    }
}

impl<P: Places> Projected<'_, P> {
    #[inline(always)]
    fn attributes(&self, cut: &P) -> impl Iterator<Item = AttributeId> {
        bits::ones(cut.as_ref()).map(|place| self.row[place - 1])
    }
}

impl<P> Drop for Projected<'_, P> {
    fn drop(&mut self) {
        self.row.iter().for_each(|attribute| self.places[attribute.index()] = 0);
    }
}

impl<P: Places> Lens for Projected<'_, P> {
    type Cut = P;

    #[inline(always)]
    fn cut(&self, nodes: &Nodes, concept: ConceptId) -> P {
        match nodes.intents.get(concept) {
            Intent::List(intent) => self.cut_of(intent.iter().copied()),
            intent => self.cut_of(intent.iter()),
        }
    }

    #[inline(always)]
    fn having(&self, nodes: &Nodes, cut: &P) -> impl Fn(ConceptId) -> bool {
        let signature = signature(self.attributes(cut));
        move |concept| {
            nodes.intents.may_have(concept, signature) && self.cut(nodes, concept) == *cut
        }
    }

    /// A list is two fetches away, and its signature only one. So each cut is first guessed from the
    /// signature. A guess is never too small, and few are large enough to be worth checking.
    #[inline(always)]
    fn offer_all(&self, nodes: &Nodes, cut: &P, concepts: &[ConceptId], to: &mut Maximal<Self>) {
        let mut guesses = self.guesses.borrow_mut();
        guesses.clear();
        guesses.resize(concepts.len(), (cut.clone(), 0));
        let size = bits::count(cut.as_ref()) as u32;
        for place in bits::ones(cut.as_ref()) {
            let own = signature([self.row[place - 1]].into_iter());
            for (&concept, (guess, lacking)) in concepts.iter().zip(&mut *guesses) {
                let lacks = !nodes.intents.may_have(concept, own);
                guess.as_mut()[place / 64] ^= u64::from(lacks) << (place % 64);
                *lacking += u32::from(lacks);
            }
        }
        // The largest guesses go first, which settles most of the others.
        for is_first in [true, false] {
            for (&concept, (guess, lacking)) in concepts.iter().zip(&*guesses) {
                if (*lacking <= 1) == is_first
                    && (*lacking < size || to.0.is_empty())
                    && !to.includes(guess)
                {
                    to.offer(concept, self.cut(nodes, concept));
                }
            }
        }
    }

    #[inline(always)]
    fn is_exact(&self, nodes: &Nodes, concept: ConceptId, cut: &P) -> bool {
        nodes.intents.get(concept).len() == bits::count(cut.as_ref())
    }

    #[inline(always)]
    fn includes(whole: &P, part: &P) -> bool {
        bits::is_subset(part.as_ref(), whole.as_ref())
    }

    fn create(&self, nodes: &mut Nodes, generator: ConceptId, cut: &P) -> ConceptId {
        let concept = nodes.add(nodes.support(generator) + 1);
        nodes.intents.set(concept, self.attributes(cut));
        concept
    }
}

impl<P: Places> RowLens for Projected<'_, P> {
    #[inline(always)]
    fn cut_of(&self, attributes: impl Iterator<Item = AttributeId>) -> P {
        P::of(self.row.len(), attributes.map(|attribute| self.places[attribute.index()]))
    }
}
