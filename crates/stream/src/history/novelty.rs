//! Whether an object has attributes that no earlier one had together.

use concepta_core::AttributeId;
use concepta_store::Spill;
use foldhash::HashMap;

use super::error::Result;
use super::rows::unite;
use super::supersets::{Supersets, from_bytes, to_bytes};
use super::{History, Ranges};
use crate::{Event, Model, Time};

/// Tells the events that give an object attributes that no object has ever had together.
///
/// It is exact over the whole history. An object counts with all that it has had at any moment,
/// so in the temporal model an event that was later replaced counts, and one that came too late
/// to be its object's latest does not. What does not fit in about 40 MB is kept in the temporary
/// folder. The store holds none of it, so it costs nothing unless it is used.
pub struct Novelty {
    model: Model,
    rows: Supersets,
    objects: States,
    name: Vec<u8>,
    row: Vec<AttributeId>,
}

impl Novelty {
    /// Catches up with a history. The events to [see](Self::see) are those that follow it.
    pub fn after(history: &History) -> Result<Self> {
        Self::with_budget(history, 1 << 20)
    }

    /// The same, with a limit on the crosses held in memory, of about 40 bytes each.
    pub fn with_budget(history: &History, crosses: usize) -> Result<Self> {
        let objects = States { budget: 8 * crosses, ..States::default() };
        let (model, rows) = (history.settings().model, Supersets::new(crosses));
        let mut novelty = Self { model, rows, objects, name: Vec::new(), row: Vec::new() };
        if model == Model::Rows {
            for part in history.parts(&Ranges::all(), |label| label.has_summary)? {
                let (summary, _) = history.summary_of(&Ranges::all(), &part)?;
                summary.iter().try_for_each(|(row, _)| novelty.rows.insert(row).map(drop))?;
            }
        } else {
            history.events(&Ranges::all(), |event| novelty.see(event).map(drop))?;
        }
        Ok(novelty)
    }

    /// Takes in the next event. If it is novel, returns all the attributes of its object: in the
    /// pairs model, those of the key's events in the whole history.
    pub fn see(&mut self, event: Event) -> Result<Option<&[AttributeId]>> {
        let Self { model, rows, objects, name, row } = self;
        event.attributes.clone_into(row);
        event.key.as_bytes().clone_into(name);
        let has_changed = match model {
            Model::Rows => true,
            Model::Pairs => objects.update(name, |state| {
                let Some(state) = state else { return Some(to_bytes(row)) };
                let known = from_bytes(state);
                unite(row, &known);
                (row.len() > known.len()).then(|| to_bytes(row))
            })?,
            Model::Temporal { .. } => {
                let time = event.time.unwrap_or_default();
                // The bucket goes first, so that the keys on disk mostly rise.
                name.splice(..0, model.bucket_of(time).to_be_bytes());
                objects.update(name, |state| {
                    let latest =
                        state.and_then(<[u8]>::first_chunk).copied().map(Time::from_ne_bytes);
                    (latest <= Some(time)).then(|| time.to_ne_bytes().into())
                })?
            }
        };
        Ok((has_changed && rows.insert(row)?).then_some(row))
    }
}

/// A few bytes for every object, the recently used ones in memory.
#[derive(Default)]
struct States {
    /// The most bytes to hold in memory, and about how many are held.
    budget: usize,
    used: usize,
    recent: HashMap<Vec<u8>, Vec<u8>>,
    disk: Option<Spill>,
}

impl States {
    const ENTRY_BYTES: usize = 64;

    /// Replaces an object's state if `change` gives another, and returns whether it did.
    fn update(
        &mut self,
        name: &[u8],
        change: impl FnOnce(Option<&[u8]>) -> Option<Vec<u8>>,
    ) -> Result<bool> {
        if self.used > self.budget {
            self.spill()?;
        }
        if let Some(state) = self.recent.get_mut(name) {
            let Some(new) = change(Some(state)) else { return Ok(false) };
            self.used += new.len().saturating_sub(state.len());
            *state = new;
            return Ok(true);
        }
        let old = self.disk.as_ref().map_or(Ok(None), |disk| disk.get(name))?;
        let new = change(old.as_deref());
        let has_changed = new.is_some();
        let state = new.or(old).unwrap_or_default();
        self.used += Self::ENTRY_BYTES + name.len() + state.len();
        self.recent.insert(name.into(), state);
        Ok(has_changed)
    }

    fn spill(&mut self) -> Result<()> {
        let disk = self.disk.take().map_or_else(Spill::new, Ok)?;
        let disk = self.disk.insert(disk);
        let mut entries: Vec<_> = self.recent.drain().collect();
        entries.sort_unstable();
        self.used = 0;
        Ok(entries.iter().try_for_each(|(name, state)| disk.put(name, state))?)
    }
}
