//! Where a list of concepts comes from: a search as it finds them, or a lattice as it lists them.

use std::ops::ControlFlow;

use concepta_core::{AttributeId, Bounds, Context, Diagram, Measure, Miner, ObjectId, Result};

pub(super) trait Source: Sync {
    /// Whether going through the concepts keeps a thread busy.
    const IS_BUSY: bool;

    fn context(&self) -> &Context;
    /// Visits each intent with its support, in a fixed order.
    fn for_each(&self, visit: impl FnMut(&[AttributeId], u32) -> ControlFlow<()>) -> Result<()>;
    /// The extent of the concept at this place in that order.
    fn extent(&self, place: usize, intent: &[AttributeId]) -> Vec<ObjectId>;
    /// The measures that come with each concept.
    fn measures(&self) -> &[Measure] {
        &[]
    }
    /// Their values for the concept at this place.
    fn values(&self, _place: usize) -> Vec<Bounds> {
        Vec::new()
    }
}

pub(super) struct Search<'a> {
    pub miner: &'a Miner<'a>,
    pub context: &'a Context,
}

impl Source for Search<'_> {
    const IS_BUSY: bool = true;

    fn context(&self) -> &Context {
        self.context
    }

    fn for_each(&self, visit: impl FnMut(&[AttributeId], u32) -> ControlFlow<()>) -> Result<()> {
        self.miner.for_each(self.context, visit)
    }

    fn extent(&self, _place: usize, intent: &[AttributeId]) -> Vec<ObjectId> {
        self.context.extent(intent)
    }
}

pub(super) struct Held<'a>(pub &'a dyn Diagram);

impl Source for Held<'_> {
    const IS_BUSY: bool = false;

    fn context(&self) -> &Context {
        self.0.context()
    }

    fn for_each(
        &self,
        mut visit: impl FnMut(&[AttributeId], u32) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut intent = Vec::new();
        let _ = (0..self.0.node_count()).try_for_each(|place| {
            self.0.intent_at(place, &mut intent);
            visit(&intent, self.0.support_at(place))
        });
        Ok(())
    }

    fn extent(&self, place: usize, _intent: &[AttributeId]) -> Vec<ObjectId> {
        self.0.extent_at(place)
    }

    fn measures(&self) -> &[Measure] {
        self.0.measures()
    }

    fn values(&self, place: usize) -> Vec<Bounds> {
        self.0.values_at(place)
    }
}
