//! The edges of a lattice.
//!
//! The batch search gives lower covers and AddAtom needs upper covers. Either is derived from the
//! other when first asked for. The first edit drops the direction that it does not need, and if that
//! is asked for again, edits keep both up to date from then on.

use std::sync::OnceLock;

use crate::ConceptId;
use crate::lists::Lists;

/// A direction in the lattice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    Up,
    Down,
}

impl Way {
    #[inline]
    pub fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
        }
    }
}

/// At least one direction is present, and has a list for every slot.
#[derive(Clone, Debug)]
pub(crate) struct Covers {
    lists: [OnceLock<Lists<ConceptId>>; 2],
    pub edges: usize,
    is_edited: bool,
}

impl Covers {
    pub fn new(way: Way, lists: Lists<ConceptId>, edges: usize) -> Self {
        let covers = Self { lists: Default::default(), edges, is_edited: false };
        covers.lists[way as usize].get_or_init(|| lists);
        covers
    }

    #[inline]
    pub fn toward(&self, way: Way) -> &Lists<ConceptId> {
        self.lists[way as usize].get_or_init(|| {
            let other = self.lists[way.opposite() as usize].get().expect("one way is present");
            other.transposed(other.len())
        })
    }

    #[inline]
    pub fn of(&self, concept: ConceptId, way: Way) -> &[ConceptId] {
        self.toward(way).get(concept.index())
    }

    /// The edges of the lattice turned upside down.
    pub fn reversed(mut self) -> Self {
        self.lists.reverse();
        self
    }

    pub fn bytes(&self) -> usize {
        self.lists.iter().filter_map(OnceLock::get).map(Lists::bytes).sum()
    }

    /// Removes all edges of a downward-closed set of concepts, in one pass over each list that
    /// loses any.
    pub fn detach(&mut self, concepts: &[ConceptId], is_among: impl Fn(ConceptId) -> bool) {
        let Edges { ahead, behind, count } = self.edit(Way::Up);
        if let Some(behind) = behind {
            let mut is_bereft = vec![false; behind.len()];
            for cover in concepts.iter().flat_map(|concept| ahead.get(concept.index())) {
                if !std::mem::replace(&mut is_bereft[cover.index()], true) {
                    behind.retain(cover.index(), |lower| !is_among(*lower));
                }
            }
            concepts.iter().for_each(|concept| behind.clear(concept.index()));
        }
        for concept in concepts {
            *count -= ahead.get(concept.index()).len();
            ahead.clear(concept.index());
        }
    }

    /// The edges, for an edit that travels this way.
    pub fn edit(&mut self, way: Way) -> Edges<'_> {
        self.toward(way);
        if !std::mem::replace(&mut self.is_edited, true) {
            self.lists[way.opposite() as usize].take();
        }
        let [up, down] = self.lists.each_mut().map(OnceLock::get_mut);
        let (ahead, behind) = if way == Way::Up { (up, down) } else { (down, up) };
        Edges { ahead: ahead.expect("it was just derived"), behind, count: &mut self.edges }
    }
}

/// The edges as an edit sees them: each leads from a concept to a cover *ahead* of it.
pub(crate) struct Edges<'a> {
    ahead: &'a mut Lists<ConceptId>,
    behind: Option<&'a mut Lists<ConceptId>>,
    count: &'a mut usize,
}

impl Edges<'_> {
    #[inline]
    pub fn ahead(&self, concept: ConceptId) -> &[ConceptId] {
        self.ahead.get(concept.index())
    }

    /// Makes room for a new concept's edges.
    #[inline]
    pub fn admit(&mut self, concept: ConceptId) {
        self.ahead.grow(concept.index() + 1);
        if let Some(behind) = &mut self.behind {
            behind.grow(concept.index() + 1);
        }
    }

    #[inline]
    pub fn link(&mut self, from: ConceptId, to: ConceptId) {
        self.ahead.push(from.index(), to);
        if let Some(behind) = &mut self.behind {
            behind.push(to.index(), from);
        }
        *self.count += 1;
    }

    /// Links a concept that has no covers ahead yet.
    #[inline]
    pub fn link_all(&mut self, from: ConceptId, to: &[ConceptId]) {
        self.ahead.set(from.index(), to.iter().copied());
        if let Some(behind) = &mut self.behind {
            to.iter().for_each(|to| behind.push(to.index(), from));
        }
        *self.count += to.len();
    }

    #[inline]
    pub fn unlink(&mut self, from: ConceptId, to: ConceptId) {
        let place = self.ahead(from).iter().position(|&cover| cover == to);
        self.unlink_at(from, place.expect("the edge exists"));
    }

    /// Removes all edges ahead of a concept.
    #[inline]
    pub fn unlink_all(&mut self, from: ConceptId) {
        let covers = self.ahead.get(from.index());
        if let Some(behind) = &mut self.behind {
            covers.iter().for_each(|to| behind.remove(to.index(), from));
        }
        *self.count -= covers.len();
        self.ahead.clear(from.index());
    }

    /// Removes the edge at this place among those ahead. The last of them takes its place.
    #[inline]
    pub fn unlink_at(&mut self, from: ConceptId, place: usize) {
        if let Some(behind) = &mut self.behind {
            behind.remove(self.ahead.get(from.index())[place].index(), from);
        }
        self.ahead.swap_remove(from.index(), place);
        *self.count -= 1;
    }
}
