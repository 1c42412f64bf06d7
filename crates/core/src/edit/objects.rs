//! The edits of objects and cells.

use std::sync::Arc;

use super::Changes;
use super::compress::Gain;
use crate::context::Arrival;
use crate::{AttributeId, Context, Lattice, ObjectId};

impl Lattice {
    /// Inserts an object by AddAtom. An empty name means that it has none, and attributes that
    /// were never seen before are added.
    pub fn insert(
        &mut self,
        name: &str,
        attributes: impl IntoIterator<Item: AsRef<str>>,
    ) -> (ObjectId, Changes) {
        let known = self.context.attribute_count();
        let mut changes = Changes::default();
        let row =
            self.with_new_attributes(&mut changes, |context| context.add_attributes(attributes));
        let object = self.context_mut().add_object(name, &row);
        self.replace_row(None, Some(object), &mut changes);
        (object, changes.finish_widening(&mut self.nodes, known))
    }

    /// Removes an object. Its attributes stay, even if no other object has them.
    ///
    /// # Panics
    /// If the object is not in the context.
    pub fn remove(&mut self, object: ObjectId) -> Changes {
        let old = self.context.object_intent(object).to_vec();
        let mut changes = Changes::default();
        self.context_mut().remove_object(object);
        self.replace_row(Some(&old), None, &mut changes);
        changes.finish(&mut self.nodes)
    }

    /// Gives an object an attribute, or takes it away.
    ///
    /// # Panics
    /// If either is not in the context.
    pub fn set_cell(&mut self, object: ObjectId, attribute: AttributeId, cross: bool) -> Changes {
        let mut changes = Changes::default();
        self.write_cell(object, attribute, cross, &mut changes);
        changes.finish(&mut self.nodes)
    }

    pub(super) fn write_cell(
        &mut self,
        object: ObjectId,
        attribute: AttributeId,
        cross: bool,
        changes: &mut Changes,
    ) {
        let old = self.context.object_intent(object).to_vec();
        if old.contains(&attribute) != cross {
            let others = old.iter().copied().filter(|&other| other != attribute);
            let new: Vec<_> = others.chain(cross.then_some(attribute)).collect();
            self.context_mut().set_object_intent(object, &new);
            self.replace_row(Some(&old), Some(object), changes);
        }
    }

    /// Takes in one object of another context, whose attributes have these ids here.
    pub(crate) fn receive(
        &mut self,
        other: &Context,
        (object, arrival): (ObjectId, Arrival),
        attributes: &[AttributeId],
    ) -> Changes {
        let old = match arrival {
            Arrival::Known(known) => Some(self.context.object_intent(known).to_vec()),
            Arrival::New | Arrival::Again => None,
        };
        let object =
            self.context_mut().receive(other, object, arrival, attributes, &mut Vec::new());
        let mut changes = Changes::default();
        if old.as_deref() != Some(self.context.object_intent(object)) {
            self.replace_row(old.as_deref(), Some(object), &mut changes);
        }
        changes
    }

    pub(crate) fn context_mut(&mut self) -> &mut Context {
        Arc::make_mut(&mut self.context)
    }

    /// Follows a context in which an old row has gone, an object has come, or both.
    fn replace_row(
        &mut self,
        old: Option<&[AttributeId]>,
        new: Option<ObjectId>,
        changes: &mut Changes,
    ) {
        let context = Arc::clone(&self.context);
        let new = new.map(|object| context.object_intent(object));
        // The new row first, so that concepts that both rows need are never missing.
        let (mut added, mut removed) = (Changes::default(), Changes::default());
        new.inspect(|row| self.add_row(row, &mut added));
        old.inspect(|row| self.remove_row(row, &mut removed));
        if let (Some(old), Some(new)) = (old, new) {
            // A concept above both rows has lost the object and got it back.
            let common: Vec<_> = old
                .iter()
                .copied()
                .filter(|attribute| new.binary_search(attribute).is_ok())
                .collect();
            let intents = &self.nodes.intents;
            intents.encoded(&common, |common| {
                added.changed.retain(|&concept| !intents.get(concept).is_subset(common));
                removed.changed.retain(|&concept| !intents.get(concept).is_subset(common));
            });
        }
        changes.absorb(added);
        if old.is_some() {
            changes.absorb(removed);
        }
        self.settle(new.map_or(Gain::Nothing, Gain::Above), old.is_some(), changes);
    }
}
