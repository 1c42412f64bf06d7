//! The pairs model: an object for each key.

use concepta_core::{AttributeId, Context, FuzzySet, Graded};
use indexmap::IndexMap;

/// Objects by name, each with the union of the attributes that came with it.
#[derive(Default)]
pub(super) struct Keyed {
    rows: IndexMap<Box<str>, Vec<AttributeId>, foldhash::fast::RandomState>,
    /// Each object's degrees, if rows come with them.
    degrees: Vec<FuzzySet>,
}

impl Keyed {
    pub fn add(&mut self, name: &str, attributes: &[AttributeId]) {
        self.unite(name, attributes);
    }

    pub fn add_graded(&mut self, name: &str, attributes: &[AttributeId], partial: &[Graded]) {
        let index = self.unite(name, attributes);
        self.degrees.resize_with(self.rows.len(), FuzzySet::default);
        self.degrees[index].unite(attributes, partial);
    }

    /// Returns the object's number.
    fn unite(&mut self, name: &str, attributes: &[AttributeId]) -> usize {
        let index = self.rows.get_index_of(name);
        let index = index.unwrap_or_else(|| self.rows.insert_full(name.into(), Vec::new()).0);
        let held = &mut self.rows[index];
        // Repeats are cleared out only when the list is full, so that adding takes constant time.
        if held.len() + attributes.len() > held.capacity() {
            held.sort_unstable();
            held.dedup();
            held.reserve(held.len());
        }
        held.extend(attributes);
        index
    }

    /// Each object's name and attributes.
    pub fn rows(self) -> impl Iterator<Item = (Box<str>, Vec<AttributeId>)> {
        self.rows.into_iter().map(|(name, mut row)| {
            row.sort_unstable();
            row.dedup();
            (name, row)
        })
    }

    pub fn add_to(self, context: &mut Context) {
        let mut degrees = self.degrees.iter();
        for (name, attributes) in &self.rows {
            let object = context.add_object(name, attributes);
            degrees.next().inspect(|degrees| context.set_degrees(object, degrees.partial()));
        }
    }
}
