//! What a file holds, in memory.

use std::sync::Arc;

use concepta_core::{Context, Lattice, Miner, Size};

/// What a file holds: a context, and which of its concepts are wanted.
#[derive(Clone, Debug)]
pub struct Saved {
    pub(crate) context: Arc<Context>,
    pub(crate) size: Size,
    pub(crate) scales: String,
    pub(crate) shaped: Option<Lattice>,
}

impl Saved {
    /// All the rows, however few of their concepts the lattice held.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The context, without a copy.
    pub fn shared_context(&self) -> Arc<Context> {
        Arc::clone(&self.context)
    }

    /// The lattice's criterion.
    pub fn size(&self) -> Size {
        self.size
    }

    /// How a table's columns became attributes, or nothing. The store does not interpret it.
    pub fn scales(&self) -> &str {
        &self.scales
    }

    /// The lattice, if it [was shaped](Lattice::is_shaped) and so saved concept by concept.
    pub fn shaped(&self) -> Option<&Lattice> {
        self.shaped.as_ref()
    }

    /// The same rows under another criterion, with any shape forgotten.
    #[must_use]
    pub fn resized(self, size: Size) -> Self {
        Self { size, shaped: None, ..self }
    }

    /// The same, with these [scales](Self::scales).
    #[must_use]
    pub fn with_scales(self, scales: String) -> Self {
        Self { scales, ..self }
    }

    /// The context alone.
    pub fn into_context(self) -> Context {
        drop(self.shaped);
        Arc::unwrap_or_clone(self.context)
    }

    /// The lattice as it was saved, though with other ids. The miner gives the algorithm, threads
    /// and limits for building it, but not the [size](Self::size).
    pub fn into_lattice(self, miner: &Miner) -> concepta_core::Result<Lattice> {
        self.shaped.map_or_else(|| miner.size(self.size).lattice(self.context), Ok)
    }
}

/// What a file of the context's whole lattice would hold.
impl From<Context> for Saved {
    fn from(context: Context) -> Self {
        Arc::new(context).into()
    }
}

/// The same, without a copy.
impl From<Arc<Context>> for Saved {
    fn from(context: Arc<Context>) -> Self {
        Self { context, size: Size::default(), scales: String::new(), shaped: None }
    }
}

/// What the lattice's file would hold.
impl From<&Lattice> for Saved {
    fn from(lattice: &Lattice) -> Self {
        let shaped = lattice.is_shaped().then(|| lattice.clone());
        Self { size: lattice.size(), shaped, ..lattice.shared_context().into() }
    }
}
