//! A timeline over the concepts that a compressed lattice holds.

use std::cmp::Reverse;

use concepta_core::{AttributeId, Concept, Context, Lattice};

use super::Timeline;
use super::build::{by_names, renumbered};
use crate::history::dictionary::Dictionary;

impl Timeline {
    /// The context of the objects, without their names, to build a lattice from.
    pub fn context(&self) -> Context {
        let mut context = self.vocabulary.clone();
        self.states.iter().for_each(|&state| _ = context.add_object("", self.intent(state)));
        context.without_unused_attributes()
    }

    /// The same steps among the concepts that a lattice of these objects holds, and the number of
    /// objects whose own concepts it does not hold. `None` if it holds no concept at all.
    ///
    /// Such an object moves up one of its virtual arcs: to the concept with the least support, of
    /// those to the one with the most attributes, and then to the first by their sorted names. So
    /// each step is still counted once.
    pub fn held_in(mut self, lattice: &Lattice) -> Option<(Self, u64)> {
        lattice.top()?;
        let (mut rows, mut homes) = (Dictionary::default(), Vec::new());
        for intent in self.intents.iter() {
            let home = home(lattice, &renumbered(intent, &self.vocabulary, lattice.context()))?;
            let held = renumbered(&home.intent(), lattice.context(), &self.vocabulary);
            homes.push((rows.add(&held), held != intent));
        }
        let (intents, state_of) = by_names(&rows.sequences, &self.vocabulary);
        let mut moved = 0;
        for state in &mut self.states {
            let (row, has_moved) = homes[state.index()];
            *state = state_of[row as usize];
            moved += u64::from(has_moved);
        }
        Some((Self { intents, ..self }, moved))
    }
}

fn home<'a>(lattice: &'a Lattice, row: &[AttributeId]) -> Option<Concept<'a>> {
    lattice.find(row).or_else(|| {
        let arcs = lattice.eir(row, None).into_iter().map(|id| lattice.concept(id));
        arcs.min_by_key(|concept| {
            let mut names: Vec<_> = concept.attribute_names().collect();
            names.sort_unstable();
            (concept.support(), Reverse(names.len()), names)
        })
    })
}
