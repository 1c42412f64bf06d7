//! A stream's notices in words, thinned out where they are a flood.

use std::time::{Duration, Instant};

use crate::io::printable;
use crate::stream::ingest::{JUMP_RUN, Notice};
use crate::stream::rfc_3339;
use indicatif::HumanCount;

/// Of a flood of warnings so many are shown, and then one in each pause.
const SHOWN: u64 = 10;
const PAUSE: Duration = Duration::from_secs(10);

#[derive(Default)]
struct Flood {
    count: u64,
    last_shown: Option<Instant>,
}

impl Flood {
    /// Counts a warning and, if it is to be shown, gives the words to end it with.
    fn admit(&mut self) -> Option<String> {
        self.count += 1;
        if self.count > SHOWN && self.last_shown.is_some_and(|shown| shown.elapsed() < PAUSE) {
            return None;
        }
        self.last_shown = Some(Instant::now());
        let more = || format!(" ({} so far; not all are shown)", HumanCount(self.count));
        Some((self.count >= SHOWN).then(more).unwrap_or_default())
    }
}

#[derive(Default)]
pub struct Warnings {
    bad: Flood,
    held: Flood,
    columns: Flood,
}

impl Warnings {
    pub fn bad_count(&self) -> u64 {
        self.bad.count
    }

    /// What to say of a notice from the source of this name, if anything.
    pub fn words(&mut self, source: &str, notice: Notice) -> Option<String> {
        match notice {
            Notice::Source(words) => Some(format!("note: {}: {words}", source)),
            Notice::Bad(bad) => self
                .bad
                .admit()
                .map(|more| format!("bad event: {}: {}{more}", bad.place, bad.cause)),
            Notice::HeldBack { position, time, now } => self.held.admit().map(|more| {
                let [time, now] = [time, now].map(rfc_3339);
                format!(
                    "warning: event {position} is at {time}, more than --max-jump ahead of {now}; \
                     it is stored, but held back from the live lattice{more}"
                )
            }),
            Notice::Jumped { from, to } => self.held.admit().map(|more| {
                let [from, to] = [from, to].map(rfc_3339);
                format!(
                    "note: {JUMP_RUN} events in a row confirm the jump from {from} to {to}{more}"
                )
            }),
            Notice::NewColumn(column) => self.columns.admit().map(|more| {
                let column = printable(column);
                format!(
                    "note: {source}: the column `{column}` is new, and is scaled by value{more}"
                )
            }),
            Notice::Values { column, count, is_fixed } => {
                let (column, count) = (printable(column), HumanCount(count as u64));
                let advice = match is_fixed {
                    true => format!(
                        "its scale is fixed, so --scale '{column}=bins:…' needs a new store"
                    ),
                    false => format!(
                        "run again with --scale '{column}=skip' or --scale '{column}=bins:…', which \
                         keeps the history"
                    ),
                };
                Some(format!(
                    "warning: the column `{column}` has {count} values, each an attribute; {advice}"
                ))
            }
            Notice::Attributes { count, newest } => Some(format!(
                "warning: the store has {} attributes, such as `{}`, and memory follows them; a \
                 column of ids or measurements needs --scale",
                HumanCount(count as u64),
                printable(newest)
            )),
            _ => None,
        }
    }
}
