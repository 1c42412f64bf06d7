//! Taking in numbered batches, each exactly once, from a query that may send its last one again.
//!
//! A commit holds a batch's events together with its query and number. A query replays only the
//! batch that it had not seen end, so the store is always at the query's last batch or the one
//! before. Anything else means that one of the two has lost its memory, and is refused.

use std::path::Path;

use concepta_io::printable;
use concepta_io::scale::{Scale, Scales};
use concepta_io::table::{Options, Recipe};
use serde::{Deserialize, Serialize};

use super::Plan;
use super::error::{IngestError, Result};
use super::gate::Gate;
use super::plan::Given;
use crate::history::parcel::{Parcel, Tally};
use crate::{Recorder, Settings};

/// Which batch one is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BatchId {
    /// The id of the query that sends it, which lasts as long as that query's checkpoint.
    pub query: String,
    /// Its number in that query, from 0.
    pub number: u64,
}

/// What a column's type says of its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    /// Text, truth values or dates. By default each gives an attribute.
    Values,
    /// Lists. By default each item gives an attribute.
    Lists,
    /// Numbers, which need a scale.
    Numbers,
    /// Times of day or lengths of time, which need a scale.
    Times,
}

/// Why a batch does not go on from what a store has. The messages follow the store's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BatchError {
    /// The store was not written in batches.
    #[error("it is fed by another program")]
    OtherProgram,
    /// The store was written by another query.
    #[error(
        "it has batches up to {} of the query {}, but this is the query {}: either another \
         one, or the same with its checkpoint lost",
        stored.number, printable(&stored.query), printable(given)
    )]
    OtherQuery {
        /// The store's last batch.
        stored: BatchId,
        /// The query that sent this one.
        given: String,
    },
    /// The store has later batches.
    #[error(
        "it has batches up to {stored}, but the query is back at batch {given}: its checkpoint \
         is an old copy, or has lost files, so events could be doubled or dropped"
    )]
    Behind {
        /// The number of the store's last batch.
        stored: u64,
        /// That of this one.
        given: u64,
    },
    /// A batch that the store has was sent again, but not as it was.
    #[error(
        "it has batch {number} with {stored} rows, but the query now gives {} for it: its \
         checkpoint is an old copy, or its rows differ from run to run",
        if stored == given { "other rows".into() } else { given.to_string() }
    )]
    Changed {
        /// The batch's number.
        number: u64,
        /// Its good and bad events in the store.
        stored: u64,
        /// Its rows now.
        given: u64,
    },
    /// The store lacks earlier batches.
    #[error(
        "it needs batch {needed} next, but the query is at batch {given}: the store is new or an \
         old copy, or batches were not given to it, so their events would be missing"
    )]
    Gap {
        /// The number of the batch that is next.
        needed: u64,
        /// That of this one.
        given: u64,
    },
}

/// What each commit stores beside the events, as JSON.
#[derive(Serialize, Deserialize)]
pub(super) struct State {
    pub batch: BatchId,
    /// Its good and bad events.
    pub rows: u64,
    /// Their [`Tally::digest`], if the store's writer made one.
    pub digest: Option<u64>,
    /// The options that the store was made with.
    pub options: Given,
    /// How many of the last events are held back and may yet confirm a jump.
    run: usize,
}

/// A batch on its way into a store, whose one writer it is until it is committed or dropped.
///
/// Nothing of it is in the store before [`Batch::commit`]. Memory follows the attributes and one
/// parcel, however many are appended.
pub struct Batch {
    recorder: Recorder,
    gate: Gate,
    state: State,
    tally: Tally,
    recipe: Recipe,
    /// The numbers of good and bad events before it.
    before: [u64; 2],
}

impl Batch {
    /// Opens a store, or makes it, for a batch with these columns. `None` means that it has this
    /// batch already, which a [`Replay`](super::Replay) confirms. A store that the query `after` was
    /// the last to write passes to this one.
    ///
    /// Of the plan, the tables' options, the bucket, the snapshots and the jump limit count.
    ///
    /// # Errors
    /// If the batch is not the store's next, a column lacks a scale that it needs, or the store has
    /// another writer, model or scales.
    pub fn begin(
        store: impl AsRef<Path>,
        id: BatchId,
        after: Option<&str>,
        columns: &[(String, Holds)],
        plan: &Plan,
    ) -> Result<Option<Self>> {
        let (options, store) = (&plan.tables, store.as_ref());
        let asked = Settings::from_scales(&options.scales, plan.bucket, |_| true)?;
        let mut recorder = Recorder::adopt(store, &asked)?;
        let last = (!recorder.is_blank()).then(|| serde_json::from_slice(recorder.source_state()));
        let last: Option<State> = last.transpose().map_err(|_| BatchError::OtherProgram)?;
        let is_new = is_new(&id, last.as_ref().map(|last| &last.batch), after)?;

        let mut options = options.clone();
        if let Some(last) = &last {
            let stored = recorder.settings();
            stored.check(&Settings { scales: stored.scales.clone(), ..asked.clone() })?;
            let scales = stored.scales.parse()?;
            last.options.check(&scales, &options)?;
            (options.scales, options.columns) = (scales, last.options.columns.clone());
        }
        if !is_new {
            return Ok(None);
        }
        let (scales, recipe) = complete(&options, columns, last.is_none())?;
        recorder.settle(&Settings { scales: scales.to_string(), ..asked })?;

        let (options, run) =
            last.map_or_else(|| (Given::of(&plan.tables), 0), |it| (it.options, it.run));
        Ok(Some(Self {
            gate: Gate::after(recorder.history(), run, plan.jump_limit())?,
            before: [recorder.next_position(), recorder.bad_count()],
            recorder: recorder.snapshot_every(plan.snapshot_every)?,
            state: State { batch: id, rows: 0, digest: None, options, run },
            tally: Tally::default(),
            recipe,
        }))
    }

    /// How a [`Packer`](super::Packer) is to scale its records.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// Takes the next parcel. A failure ends the batch, so that no part of it can be committed.
    pub fn append(mut self, parcel: &[u8]) -> Result<Self> {
        let Self { recorder, gate, tally, .. } = &mut self;
        let settings = recorder.settings().clone();
        let parcel = Parcel::open(parcel, &settings, recorder.vocabulary_mut())?;
        tally.add(parcel.tally);
        let (mut bad, mut partial) = (parcel.bad.iter().peekable(), Vec::new());
        for index in 0..=parcel.events() {
            while let Some(bad) = bad.next_if(|bad| bad.before <= index as u64) {
                recorder.reject(&bad.place, &bad.cause, &bad.text)?;
            }
            if index < parcel.events() {
                let mut event = parcel.event(index, &mut partial);
                event.position = recorder.next_position();
                gate.record(event, recorder, &mut ())?;
            }
        }
        Ok(self)
    }

    /// Puts the whole batch on the disk in one transaction, and gives its numbers of good and of
    /// bad events.
    pub fn commit(mut self) -> Result<[u64; 2]> {
        let good = self.recorder.next_position() - self.before[0];
        let bad = self.recorder.bad_count() - self.before[1];
        (self.state.rows, self.state.run) = (good + bad, self.gate.run_length());
        self.state.digest = Some(self.tally.digest);
        self.recorder.commit(&serde_json::to_vec(&self.state).expect("it has no maps"))?;
        Ok([good, bad])
    }
}

/// Whether a batch is the next after the store's last, or else that very one.
fn is_new(id: &BatchId, last: Option<&BatchId>, after: Option<&str>) -> Result<bool, BatchError> {
    let (given, mut needed) = (id.number, 0);
    match last {
        Some(last) if last.query == id.query => needed = last.number.saturating_add(1),
        Some(last) if Some(&*last.query) != after => {
            return Err(BatchError::OtherQuery { stored: last.clone(), given: id.query.clone() });
        }
        _ => {}
    }
    match needed.checked_sub(given) {
        None => Err(BatchError::Gap { needed, given }),
        Some(back @ (0 | 1)) => Ok(back == 0),
        Some(_) => Err(BatchError::Behind { stored: needed - 1, given }),
    }
}

/// The scales of the options with one for each column, and the recipe for these columns. Types
/// alone decide, since no batch tells what values the later ones will bring.
pub(super) fn complete(
    options: &Options,
    columns: &[(String, Holds)],
    is_first: bool,
) -> Result<(Scales, Recipe)> {
    let header: Vec<_> = columns.iter().map(|(name, _)| name.clone()).collect();
    let (mut scales, mut applied, mut unscaled) = (options.scales.clone(), Vec::new(), Vec::new());
    for (name, holds) in columns {
        let name = options.spelling(name, &header);
        let is_listed = options.columns.as_ref().is_none_or(|all| all.iter().any(|it| it == name));
        let scale = match (options.scales.get(name), holds) {
            (Some(scale), _) if scale.is_role() => scale.clone(),
            _ if !is_listed => Scale::Skip,
            (Some(Scale::Nominal), Holds::Numbers) if is_first => Scale::Numbers,
            (Some(scale), _) => scale.clone(),
            (None, Holds::Values) => Scale::Nominal,
            (None, Holds::Lists) => Scale::List(None),
            (None, Holds::Numbers | Holds::Times) => {
                unscaled.push((name.into(), None));
                continue;
            }
        };
        scales.set(name, scale.clone());
        applied.push((name.to_owned(), scale, options.notation));
    }
    if !unscaled.is_empty() {
        return Err(IngestError::Unscaled(unscaled));
    }
    let is_needed = |scale: &Scale| scale.is_role() && *scale != Scale::Names;
    let is_absent = |name: &str| applied.iter().all(|(column, ..)| column != name);
    if let Some((name, _)) = scales.iter().find(|(name, scale)| is_needed(scale) && is_absent(name))
    {
        return Err(IngestError::NoColumn { name: name.into(), columns: header });
    }
    let recipe = Recipe::new(applied, &scales)?;
    Ok((scales, recipe))
}
