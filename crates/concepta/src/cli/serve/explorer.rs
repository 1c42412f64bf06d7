//! The input, and the contexts that were last made from it.

use std::path::{PathBuf, absolute};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::Miner;
use crate::draw::Format;
use crate::io::scale::Clock;
use crate::stream::{History, Model, Span, rfc_3339};
use indicatif::HumanCount;
use serde_json::{Value, json};

use super::refusal::{Refusal, Result};
use super::scope::{Scope, Side};
use super::subject::Subject;
use super::view::{MOST_NODES, choices};
use super::work::Stop;
use crate::cli::failure::Usage;
use crate::cli::input::{Purpose, Reading, Source};
use crate::cli::options::{Running, Size};
use crate::cli::selection::{Content, Selection};

/// With no range given, a history is shown by at most so many of its latest events.
const LATEST: u64 = 250_000;

/// The most events in one scope, and in all those that are kept.
const MOST_EVENTS: u64 = 20_000_000;
const MOST_KEPT: usize = 4;

/// A context that took longer than this to make is not made again at once when events arrive.
const SLOW: Duration = Duration::from_secs(1);

/// It then serves for so many times as long as it took.
const REST: u32 = 4;

enum Input {
    Table(Arc<Subject>),
    /// Events that cannot change, and what is said of them.
    Events(Box<Mutex<History>>, Value),
    /// It is open only during a request, since a reader makes a stream's write-ahead log grow.
    Store(PathBuf),
}

struct Kept {
    scope: Scope,
    /// Those of its sides. Events are never changed, so the same spans mean the same events.
    spans: [Span; 2],
    serves_until: Instant,
    subject: Arc<Subject>,
}

impl Kept {
    fn events(&self) -> u64 {
        self.spans[0].events + self.spans[1].events
    }
}

pub struct Explorer {
    name: String,
    input: Input,
    pub clock: Clock,
    pub miner: Miner<'static>,
    /// The criterion of the first view.
    pub size: Option<crate::Size>,
    ranges: Side,
    /// The most recently used comes first.
    kept: Mutex<Vec<Kept>>,
    /// Requests that come together mostly want one context, so one is made at a time.
    making: Mutex<()>,
}

/// One request.
pub struct Call<'a> {
    pub explorer: &'a Explorer,
    pub scope: Scope,
    pub stop: &'a Stop,
}

/// No lock here guards anything that a panic could leave half changed.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Explorer {
    /// Refuses the size options that no first view can follow.
    pub fn check(size: &Size) -> Result<(), Usage> {
        if size.has_limit() {
            let reason = "serve builds no lattice; --top K sets the size of the first view";
            return Err(Usage(format!("--limit does not apply, since {reason}")));
        }
        if size.criterion().and_then(|size| size.top) > Some(MOST_NODES as u64) {
            return Err(Usage(format!("--top: a view has at most {MOST_NODES} concepts")));
        }
        Ok(())
    }

    pub fn new(
        source: &Source,
        reading: &Reading,
        size: &Size,
        running: &Running,
    ) -> anyhow::Result<Self> {
        let file = source.path().filter(|path| path.is_file());
        let selection = reading.select_one(Purpose::Exploring, source, running)?;
        let saved_size = Some(selection.content.size()).filter(|size| !size.is_whole());
        let input = match selection {
            Selection { content: Content::Events(history), .. } => match file {
                // A host may change its folder later.
                Some(path) if history.is_store() => Input::Store(absolute(path)?),
                _ => {
                    let info = described(&history, "events");
                    Input::Events(Mutex::new(history).into(), info)
                }
            },
            table => Input::Table(Subject::of_table(table.into_saved()?.into_context()).into()),
        };
        let name = source.path().and_then(|path| path.file_name());
        Ok(Self {
            name: name.map_or(source.to_string(), |name| name.to_string_lossy().into()),
            input,
            clock: reading.clock()?,
            miner: size.builder(running),
            size: size.criterion().or(saved_size),
            ranges: Side::from(&reading.ranges),
            kept: Mutex::default(),
            making: Mutex::default(),
        })
    }

    pub fn info(&self) -> Result<Value> {
        let mut info = match &self.input {
            Input::Table(table) => json!({
                "kind": "table", "version": table.version, "model": null, "span": null,
                "objects": table.context.object_count(),
                "attributes": table.context.attribute_count(), "transitions": false,
            }),
            Input::Events(_, info) => info.clone(),
            Input::Store(path) => described(&History::open(path)?, "store"),
        };
        info["name"] = self.name.clone().into();
        info["live"] = matches!(self.input, Input::Store(_)).into();
        info["recording"] =
            matches!(&self.input, Input::Store(path) if crate::store::has_writer(path)).into();
        info["formats"] =
            Format::EXTENSIONS.iter().map(|it| it.0).filter(|&it| it != "gv").collect();
        info["layouts"] = choices("layout").into();
        Ok(info)
    }
}

fn version(history: &History) -> String {
    format!("{}.{}", history.next_position(), history.span().events)
}

fn described(history: &History, kind: &str) -> Value {
    let Span { events, start, end, earliest, newest } = history.span();
    let time = |time| (history.settings().has_times && events > 0).then(|| rfc_3339(time));
    let model = match history.settings().model {
        Model::Rows => "rows",
        Model::Pairs => "pairs",
        Model::Temporal { .. } => "temporal",
    };
    json!({
        "kind": kind, "version": version(history), "model": model, "objects": null,
        "attributes": history.vocabulary().attribute_count(), "transitions": model == "temporal",
        "span": {
            "events": events, "start": start, "end": end,
            "earliest": time(earliest), "newest": time(newest),
        },
    })
}

impl Call<'_> {
    /// Asks something of the events as they are now.
    pub fn with_history<T>(&self, ask: impl FnOnce(&History) -> Result<T>) -> Result<T> {
        let ask = |history: &mut History| {
            history.stop_on(self.stop.0.clone());
            ask(history)
        };
        match &self.explorer.input {
            Input::Table(_) => Err(Refusal::bad("a table has no events, so no ranges or timeline")),
            Input::Events(history, _) => ask(&mut locked(history)),
            Input::Store(path) => ask(&mut History::open(path)?),
        }
    }

    /// The objects in the scope, and the version of the input that they are true of.
    pub fn versioned_subject(&self) -> Result<(Arc<Subject>, String)> {
        match &self.explorer.input {
            Input::Table(table) if self.scope == Scope::default() => {
                Ok((table.clone(), table.version.clone()))
            }
            _ => self.with_history(|history| self.subject_in(history)),
        }
    }

    pub fn subject(&self) -> Result<Arc<Subject>> {
        Ok(self.versioned_subject()?.0)
    }

    fn subject_in(&self, history: &History) -> Result<(Arc<Subject>, String)> {
        let Explorer { clock, kept, making, .. } = self.explorer;
        let (side, note) = self.side(history);
        let ranges = side.ranges(clock)?;
        let before = self.scope.before.as_ref().map(|side| side.ranges(clock)).transpose()?;
        let earlier = before.as_ref().map(|ranges| history.span_of(ranges)).transpose()?;
        let (spans, now) =
            ([earlier.unwrap_or_default(), history.span_of(&ranges)?], version(history));
        if let Some(found) = self.find(spans, &now) {
            return Ok(found);
        }
        if spans[0].events + spans[1].events > MOST_EVENTS {
            let most = HumanCount(MOST_EVENTS);
            return Err(Refusal::bad(format!(
                "the ranges have over {most} events; choose shorter ones"
            )));
        }
        let _making = locked(making);
        if let Some(found) = self.find(spans, &now) {
            return Ok(found);
        }
        let start = Instant::now();
        let mut subject = Subject::of_events(history, &ranges, before.as_ref(), self.stop)?;
        subject.notes.extend(note);
        (subject.side, subject.version) = (side, now.clone());
        let (subject, took) = (Arc::new(subject), start.elapsed());
        let serves_until = if took > SLOW { Instant::now() + REST * took } else { start };

        let mut kept = locked(kept);
        kept.retain(|kept| kept.scope != self.scope);
        kept.insert(
            0,
            Kept { scope: self.scope.clone(), spans, serves_until, subject: subject.clone() },
        );
        while kept.len() > MOST_KEPT || kept.iter().map(Kept::events).sum::<u64>() > MOST_EVENTS {
            kept.pop();
        }
        Ok((subject, now))
    }

    fn find(&self, spans: [Span; 2], now: &str) -> Option<(Arc<Subject>, String)> {
        let mut kept = locked(&self.explorer.kept);
        let place = kept.iter().position(|kept| kept.scope == self.scope)?;
        kept[..=place].rotate_right(1);
        let Kept { subject, serves_until, .. } = &kept[0];
        if kept[0].spans == spans {
            return Some((subject.clone(), now.into()));
        }
        (Instant::now() < *serves_until).then(|| (subject.clone(), subject.version.clone()))
    }

    /// The ranges that apply, with a note if nobody chose them.
    fn side(&self, history: &History) -> (Side, Option<String>) {
        let given = [&self.scope.side, &self.explorer.ranges].into_iter().find(|it| !it.is_blank());
        let span = history.span();
        if given.is_some() || span.events <= LATEST {
            return (given.cloned().unwrap_or_default(), None);
        }
        let events = vec![format!("{}..", span.end.saturating_sub(LATEST))];
        let note = format!(
            "Only the latest {} of {} events count.",
            HumanCount(LATEST),
            HumanCount(span.events)
        );
        (Side { events, during: Vec::new() }, Some(note))
    }
}
