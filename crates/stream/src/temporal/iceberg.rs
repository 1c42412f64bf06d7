//! A timeline over the concepts that a compressed lattice holds.

use std::cmp::Reverse;

use concepta_core::{AttributeId, Concept, Context, Lattice};

use super::Timeline;
use super::build::{by_names, renumbering};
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
        let there = renumbering(&self.vocabulary, lattice.context());
        let back = renumbering(lattice.context(), &self.vocabulary);
        let found = homes(lattice, self.intents.iter().map(there));
        let (mut rows, mut homes) = (Dictionary::default(), Vec::new());
        for (intent, home) in self.intents.iter().zip(found) {
            let held = back(&home?.intent());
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

/// For each row, its own concept, or else the first that has it, in the order of preference.
fn homes(
    lattice: &Lattice,
    rows: impl Iterator<Item = Vec<AttributeId>>,
) -> Vec<Option<Concept<'_>>> {
    let (mut homes, mut strays, mut places) = (Vec::new(), Context::new(), Vec::new());
    strays.receive_attributes(lattice.context());
    for (place, row) in rows.enumerate() {
        homes.push(lattice.find(&row));
        if homes[place].is_none() {
            strays.add_object("", &row);
            places.push(place);
        }
    }
    let mut left = places.len();
    let ranked = |it: Concept| ((it.support(), Reverse(it.attributes().count())), it.id());
    let mut order: Vec<_> = lattice.concepts().take_while(|_| left > 0).map(ranked).collect();
    order.sort_unstable();
    for equals in order.chunk_by_mut(|a, b| a.0 == b.0) {
        if left == 0 {
            break;
        }
        equals.sort_by_cached_key(|&(_, id)| {
            let mut names: Vec<_> = lattice.concept(id).attribute_names().collect();
            names.sort_unstable();
            names
        });
        for concept in equals.iter().map(|&(_, id)| lattice.concept(id)) {
            for stray in strays.extent(&concept.intent()) {
                let home = &mut homes[places[stray.index()]];
                left -= usize::from(home.is_none());
                home.get_or_insert(concept);
            }
        }
    }
    homes
}
