//! Beginning a run: meeting the store, going on from its bookmark, or surveying a new source.

use std::collections::VecDeque;
use std::path::Path;
use std::time::{Duration, Instant};

use concepta_io::Format;
use concepta_io::printable;
use concepta_io::scale::Scales;
use serde::{Deserialize, Serialize};

use super::decode::Decoder;
use super::error::{IngestError, Result, mismatch};
use super::gate::Gate;
use super::growth::Growth;
use super::layout::{Cursor, Header, Layout, Syntax};
use super::observer::{Notice, Observer};
use super::plan::Given;
use super::split::{BYTE_ORDER_MARK, EVENT_BYTES, as_lines};
use super::survey::{self, Survey};
use super::watch::Watch;
use super::{Ingest, POLL, Plan};
use crate::source::{Poll, Sample, Source, SourceError, whole_lines};
use crate::{HistoryError, Recorder, Settings};

/// How much of a source is waited for, and for how long after its first line, to see how to read it.
const START_BYTES: usize = 1 << 20;
const START_WAIT: Duration = Duration::from_millis(200);

/// What each commit stores beside the events, as JSON.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct State {
    given: Given,
    /// Where to go on in the source that replays. A pipe in between leaves it alone.
    pub place: Option<Place>,
    /// The layout of the last pipe.
    pub piped: Option<Layout>,
    /// How many of the last events are held back and may yet confirm a jump.
    pub run: usize,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Place {
    pub bookmark: String,
    pub layout: Layout,
    pub cursor: Cursor,
}

impl Ingest {
    /// Opens a store, or makes it, and finds the place in the source from which it goes on.
    ///
    /// # Errors
    /// If the store has another writer, was made with another model or other scales, or has read a
    /// different source.
    pub fn open(mut source: Box<dyn Source>, store: impl AsRef<Path>, plan: Plan) -> Result<Self> {
        let asked = Settings::from_scales(&plan.tables.scales, plan.bucket, |_| true)?;
        if plan.longest_time().is_some() && !asked.has_times {
            return Err(HistoryError::NoTimes.into());
        }
        let recorder = Recorder::adopt(&store, &asked)?;
        let stored = recorder.settings();
        check_model(stored, asked)?;
        let mut state = match recorder.source_state() {
            [] => State::default(),
            state => serde_json::from_slice(state).map_err(|_| {
                SourceError::Different("the store is fed by another program".into())
            })?,
        };
        if !recorder.is_blank() {
            state.given.check(&extended(stored, &plan)?, &plan.tables)?;
        }

        let replays = source.bookmark().is_some();
        match state.place.as_ref().filter(|_| replays) {
            Some(place) if !plan.is_new_source => source.resume(&place.bookmark)?,
            Some(place) if !source.succeed(&place.bookmark)? => state.place = None,
            _ => {}
        }
        let history = recorder.history();
        Ok(Self {
            source,
            replays,
            store: store.as_ref().into(),
            decoder: None,
            gate: Gate::after(history, state.run, plan.jump_limit())?,
            watch: plan.changes.then(|| Watch::after(history, &plan)).transpose()?,
            growth: Growth::after(history.vocabulary()),
            recorder: recorder.snapshot_every(plan.snapshot_every)?,
            plan,
            state,
            ahead: VecDeque::new(),
            text: Vec::new(),
            dirty_since: None,
            stuck_since: None,
            logged_since: None,
        })
    }

    /// Whether the source has shown how to read it.
    pub fn is_prepared(&self) -> bool {
        self.decoder.is_some()
    }

    /// The source's format, once it has shown that. Any delimited text is CSV.
    pub fn format(&self) -> Option<Format> {
        self.decoder.as_ref().map(|decoder| match decoder.layout.syntax {
            Syntax::Delimited(_) => Format::Csv,
            Syntax::Json => Format::JsonLines,
            Syntax::Fimi => Format::Fimi,
        })
    }

    /// Waits until the source shows how to read it, or has ended, or the observer is done. For a
    /// new store it learns the scales, and fixes them unless `review` fails.
    ///
    /// [`Ingest::run`] does this too, without a review.
    pub fn prepare<E: From<IngestError>>(
        &mut self,
        observer: &mut impl Observer,
        review: impl FnOnce(&Survey) -> Result<(), E>,
    ) -> Result<(), E> {
        if self.is_prepared() {
            return Ok(());
        }
        let Some((layout, cursor, survey)) = self.meet_source(observer)? else { return Ok(()) };
        survey.as_ref().map_or(Ok(()), review)?;
        Ok(self.begin(layout, cursor, survey.map(|survey| survey.learned.scales), observer)?)
    }

    fn begin(
        &mut self,
        layout: Layout,
        cursor: Cursor,
        learned: Option<Scales>,
        observer: &mut impl Observer,
    ) -> Result<()> {
        let (mut options, settings) = (self.plan.tables.clone(), self.recorder.settings().clone());
        if learned.is_some() {
            self.state.given = Given::of(&options);
        }
        let stored: Scales = settings.scales.parse()?;
        let mut late = self.plan.tables.scales.iter().filter(|it| stored.get(it.0).is_none());
        options.scales = learned.map_or_else(|| extended(&settings, &self.plan), Ok)?;
        options.columns.clone_from(&self.state.given.columns);
        let scales = options.scales.to_string();
        let decoder = Decoder::new(layout, cursor, options, self.source.has_sets())?;
        self.growth.spare(self.state.given.scales.parse()?);
        if self.recorder.is_blank() {
            self.recorder.settle(&Settings { scales, ..settings })?;
        } else if let Some(first) = late.next() {
            self.recorder.add_scales(scales)?;
            for (column, scale) in [first].into_iter().chain(late) {
                let before = match self.growth.has_met(column) {
                    true => "the events before keep its values",
                    false => "no event has had such a column yet",
                };
                let (column, position) = (printable(column), self.recorder.next_position());
                let words = format!("`{column}` is scaled as {scale} from event {position} on");
                observer.notice(Notice::Source(&format!("{words}; {before}")));
            }
        }
        if cursor.known > 0 {
            let words = format!("the store has its first {} bytes already", cursor.known);
            observer.notice(Notice::Source(&words));
        }
        self.decoder = Some(decoder);
        Ok(())
    }

    fn meet_source(
        &mut self,
        observer: &mut impl Observer,
    ) -> Result<Option<(Layout, Cursor, Option<Survey>)>> {
        if let Some(Place { layout, cursor, .. }) =
            self.state.place.as_ref().filter(|_| self.replays)
        {
            return match self
                .plan
                .format
                .map(|_| survey::syntax("", &[], &self.plan))
                .transpose()?
            {
                Some(asked) if !is_akin(asked, layout.syntax, &self.plan) => {
                    Err(mismatch(layout.syntax.to_string(), asked.to_string()))
                }
                _ => Ok(Some((layout.clone(), *cursor, None))),
            };
        }
        let earlier = self.state.piped.as_ref().or(self.state.place.as_ref().map(|it| &it.layout));
        let earlier = earlier.filter(|_| !self.plan.is_new_source).cloned();
        let Some((start, syntax)) = self.read_start(earlier.as_ref(), observer)? else {
            return Ok(None);
        };
        if let Some(layout) = earlier.filter(|layout| layout.syntax == syntax) {
            return Ok(Some((layout, Cursor::start(Header::Perhaps, self.source.known()), None)));
        }

        let seen = self.source.sample()?;
        let is_file = seen.is_some();
        let sample = seen.filter(|sample| !sample.text.is_empty());
        let sample = sample.unwrap_or(Sample { text: start, is_all: false });
        let (name, options) = (self.source.name(), &self.plan.tables);
        let (layout, header, table) =
            survey::layout(name, syntax, unmarked(&sample.text), &self.plan)?;
        let survey = match table {
            Some(table) if self.recorder.is_blank() => {
                Some(survey::scales(table, syntax, &sample, is_file, options)?)
            }
            None if self.recorder.is_blank() => survey::check_fimi(options).map(|()| None)?,
            Some(_) if syntax == Syntax::Json => None,
            table => survey::check_roles(table.as_ref(), options).map(|()| None)?,
        };
        Ok(Some((layout, Cursor::start(header, self.source.known()), survey)))
    }

    /// Polls ahead until there is an event to look at, and a little longer. Returns the whole lines.
    fn read_start(
        &mut self,
        earlier: Option<&Layout>,
        observer: &mut impl Observer,
    ) -> Result<Option<(Vec<u8>, Syntax)>> {
        let (mut text, mut first_line) = (Vec::new(), None);
        self.ahead.iter().for_each(|poll| append(&mut text, poll));
        loop {
            let is_over = matches!(self.ahead.back(), Some(Poll::End | Poll::Restart(_)))
                || observer.is_done()
                || text.len() > EVENT_BYTES;
            let lines = unmarked(&text[..if is_over { text.len() } else { whole_lines(&text) }]);
            let has_waited = !lines.is_empty()
                && first_line.get_or_insert_with(Instant::now).elapsed() >= START_WAIT;
            if !lines.is_empty() && (is_over || has_waited || lines.len() >= START_BYTES) {
                let syntax = match (survey::syntax(self.source.name(), lines, &self.plan), earlier)
                {
                    (Ok(found), Some(known)) if !is_akin(found, known.syntax, &self.plan) => found,
                    (_, Some(known)) => known.syntax,
                    (found, None) => found?,
                };
                let wants_header = matches!(syntax, Syntax::Delimited(_))
                    && earlier.is_none()
                    && self.plan.fields.is_none()
                    && self.plan.tables.header != Some(false);
                let has_event = match self.plan.format {
                    Some(_) if syntax == Syntax::Fimi => true,
                    _ => survey::filled_lines(lines).nth(wants_header.into()).is_some(),
                };
                if has_event || text.len() > EVENT_BYTES {
                    return Ok(Some((lines.into(), syntax)));
                }
            }
            if let Some(Poll::Restart(_)) = self.ahead.back() {
                // A text without events has nothing to teach.
                self.source.acknowledge(&std::mem::take(&mut text));
                self.ahead.clear();
            } else if is_over {
                observer.notice(Notice::Source("it has no events"));
                return Ok(None);
            }
            match self.source.poll(POLL)? {
                Poll::Notice(notice) => observer.notice(Notice::Source(&notice)),
                Poll::Quiet => {}
                poll => {
                    append(&mut text, &poll);
                    self.ahead.push_back(poll);
                }
            }
        }
    }
}

/// Refuses another model, and names the options that the store was made with.
fn check_model(made: &Settings, asked: Settings) -> Result<(), HistoryError> {
    made.check(&Settings { scales: made.scales.clone(), ..asked }).map_err(|error| match error {
        HistoryError::Mismatch { stored, given } if !stored.contains(&made.columns) => {
            let stored = format!("{stored} ({})", printable(&made.columns));
            HistoryError::Mismatch { stored, given }
        }
        error => error,
    })
}

/// A store's scales, and those that the plan gives to other columns.
fn extended(stored: &Settings, plan: &Plan) -> Result<Scales> {
    let mut scales: Scales = stored.scales.parse()?;
    for (column, scale) in plan.tables.scales.iter() {
        if scales.get(column).is_none() {
            scales.set(column, scale.clone());
        }
    }
    Ok(scales)
}

/// Whether a syntax that was asked for, or guessed from a few lines, can be the known one.
fn is_akin(found: Syntax, known: Syntax, plan: &Plan) -> bool {
    match (found, known) {
        (Syntax::Delimited(_), Syntax::Delimited(byte)) => {
            plan.tables.delimiter.is_none_or(|given| given == byte)
        }
        _ => found == known,
    }
}

fn append(text: &mut Vec<u8>, poll: &Poll) {
    match poll {
        Poll::Text(more) => text.extend(more),
        Poll::Message(message) => text.extend(as_lines(message.clone())),
        _ => {}
    }
}

fn unmarked(text: &[u8]) -> &[u8] {
    text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text)
}
