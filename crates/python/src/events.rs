//! The events that a lattice was built from.

use std::sync::Arc;

use anyhow::Result;
use concepta::Size;
use concepta::store::{self, Contents};
use concepta::stream::{History, Ranges};

/// The bytes of a snapshot's file. A copy outlasts the pruning of its store, and a fork, and takes
/// no file handle. An open store would also make its writer's log grow.
#[derive(Clone)]
pub(crate) struct Events(pub Arc<Vec<u8>>);

impl Events {
    pub fn of(history: &History, ranges: &Ranges, size: Size) -> Result<Self> {
        let mut bytes = Vec::new();
        history.save(ranges, size, &mut bytes)?;
        bytes.shrink_to_fit();
        Ok(Self(bytes.into()))
    }

    pub fn history(&self) -> Result<History> {
        match Contents::read(&self.0[..])? {
            Contents::Events(log) => Ok(History::new(log)?),
            Contents::Table(_) => Err(store::Error::NotEvents.into()),
        }
    }

    /// As if they had been saved with this criterion.
    pub fn history_under(&self, size: Size) -> Result<History> {
        let history = self.history()?;
        if history.size() == size {
            return Ok(history);
        }
        Self::of(&history, &Ranges::all(), size)?.history()
    }
}
