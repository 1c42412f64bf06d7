//! Confirming that a batch which is sent again is the one that the store has.
//!
//! A checkpoint that has lost just its last batch plans that afresh, perhaps with other events. To
//! pass over such a batch would drop them.

use std::path::Path;

use concepta_io::table::Recipe;

use super::Plan;
use super::batch::{BatchError, Holds, State, complete};
use super::error::Result;
use crate::History;
use crate::history::parcel::Tally;

/// A store's last batch, on its way in again. It writes nothing.
///
/// Events are compared as they are stored, in any order: by key, time, attributes and degrees.
pub struct Replay {
    stored: State,
    given: Tally,
    recipe: Recipe,
}

impl Replay {
    /// Takes the arguments for which [`Batch::begin`](super::Batch::begin) gave `None`.
    pub fn begin(
        store: impl AsRef<Path>,
        columns: &[(String, Holds)],
        plan: &Plan,
    ) -> Result<Self> {
        let history = History::open(store)?;
        let stored: State =
            serde_json::from_slice(history.source_state()).map_err(|_| BatchError::OtherProgram)?;
        let mut options = plan.tables.clone();
        options.scales = history.settings().scales.parse()?;
        options.columns.clone_from(&stored.options.columns);
        let (_, recipe) = complete(&options, columns, false)?;
        Ok(Self { stored, given: Tally::default(), recipe })
    }

    /// How a [`Packer`](super::Packer) is to scale its records.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// Takes the next parcel.
    pub fn append(&mut self, parcel: &[u8]) -> Result<()> {
        self.given.add(Tally::of(parcel)?);
        Ok(())
    }

    /// Fails unless the parcels had the events of the stored batch.
    pub fn confirm(&self) -> Result<()> {
        let (State { batch, rows: stored, digest, .. }, given) = (&self.stored, self.given);
        if *stored != given.rows || digest.is_some_and(|digest| digest != given.digest) {
            let (number, stored, given) = (batch.number, *stored, given.rows);
            return Err(BatchError::Changed { number, stored, given }.into());
        }
        Ok(())
    }
}
