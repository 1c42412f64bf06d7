//! What is asked of a stream, and whether an existing store agrees with it.

use concepta_core::Miner;
use concepta_io::Format;
use concepta_io::scale::{Scale, Scales};
use concepta_io::table::Options;
use serde::{Deserialize, Serialize};

use super::error::{Result, mismatch};
use crate::{Bounds, DEFAULT_SNAPSHOT, Length, Time};

const DAY: Time = 86_400_000_000;

/// How a stream is to be read, and what its live lattice holds.
#[derive(Clone)]
pub struct Plan {
    /// CSV, TSV, JSON Lines or FIMI. By default it is told from the source's name and start.
    pub format: Option<Format>,
    /// How to read and scale the events. The scales `object`, `entity` and `time` choose the model.
    pub tables: Options,
    /// The names of the columns, for delimited text that has no header.
    pub fields: Option<Vec<String>>,
    /// The length of a bucket, in the temporal model.
    pub bucket: Option<Time>,
    /// The length of a snapshot.
    pub snapshot_every: Length,
    /// What the live lattice holds.
    pub bounds: Bounds,
    /// The threads and limits for the live lattice.
    pub miner: Miner<'static>,
    /// How far ahead of now an event may be before it is held back; see [`Plan::jump_limit`].
    pub max_jump: Option<Time>,
    /// Whether to update the live lattice after each event, and tell its changes and novel events.
    pub changes: bool,
    /// Whether to take a source that does not continue the store's. It is read from its start, but
    /// for text of a file that the store has already.
    pub is_new_source: bool,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            format: None,
            tables: Options::default(),
            fields: None,
            bucket: None,
            snapshot_every: DEFAULT_SNAPSHOT,
            bounds: Bounds::default(),
            miner: Miner::new(),
            max_jump: None,
            changes: false,
            is_new_source: false,
        }
    }
}

impl Plan {
    /// `max_jump` or, by default, ten times the longer of the window and the half-life, and at
    /// least 180 days. If neither is a time, a jump costs the live lattice nothing, and the default
    /// is 3,650 days.
    pub fn jump_limit(&self) -> Time {
        let default = |length: Time| length.saturating_mul(10).max(180 * DAY);
        self.max_jump.unwrap_or_else(|| self.longest_time().map_or(3650 * DAY, default))
    }

    /// Whether a column is scaled as the events' time.
    pub fn has_times(&self) -> bool {
        self.tables.scales.iter().any(|(_, scale)| *scale == Scale::Clock)
    }

    pub(super) fn longest_time(&self) -> Option<Time> {
        let lengths = [self.bounds.window, self.bounds.half_life].into_iter().flatten();
        lengths.filter(|length| matches!(length, Length::Time(_))).map(Length::amount).max()
    }
}

/// The options that a store's scales were learned under.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Given {
    pub scales: String,
    pub columns: Option<Vec<String>>,
}

impl Given {
    pub fn of(options: &Options) -> Self {
        Self { scales: options.scales.to_string(), columns: options.columns.clone() }
    }

    /// Refuses options that ask for other scales than the store has. They may leave any out.
    pub fn check(&self, stored: &Scales, options: &Options) -> Result<()> {
        let (first, asked): (Scales, _) = (self.scales.parse()?, &options.scales);
        for (column, scale) in asked.iter() {
            let had = stored.get(column).unwrap_or(&Scale::Nominal);
            // Learning would have made the one into the other.
            let is_refined = (scale, had) == (&Scale::Nominal, &Scale::Numbers);
            if !is_refined && [stored, &first].iter().all(|it| it.get(column) != Some(scale)) {
                return Err(mismatch(format!("`{column}` scaled as {had}"), scale.to_string()));
            }
        }
        if let Some(word) = asked.missing().iter().find(|word| !stored.missing().contains(word)) {
            return Err(mismatch(format!("`{word}` as a value"), "as an empty cell".into()));
        }
        let zone = stored.timezone().unwrap_or("UTC");
        if let Some(other) = asked.timezone().filter(|&other| other != zone) {
            return Err(mismatch(format!("the time zone {zone}"), other.into()));
        }
        if asked.has_confidence() && asked.confidence() != stored.confidence() {
            let [stored, asked] = [stored, asked].map(|scales| scales.confidence().get());
            return Err(mismatch(format!("the confidence {stored}"), asked.to_string()));
        }
        let Some(listed) = &options.columns else { return Ok(()) };
        let gives = |scale: &Scale| *scale != Scale::Skip && !scale.is_role();
        let differs = |(column, scale): &(&str, &Scale)| {
            !scale.is_role() && gives(scale) != listed.iter().any(|name| name == column)
        };
        match stored.iter().find(differs) {
            Some((column, scale)) if gives(scale) => {
                Err(mismatch(format!("the column `{column}`"), "without it".into()))
            }
            Some((column, _)) => Err(mismatch(format!("`{column}` left out"), "with it".into())),
            None => Ok(()),
        }
    }
}
