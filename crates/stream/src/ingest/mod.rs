//! Taking a stream in: read, scale, record, commit, and feed the live lattice.
//!
//! A commit holds events together with the source's bookmark after them, so whatever stops the
//! process, the store has each event of a file or a topic exactly once.

mod decode;
mod error;
mod gate;
mod layout;
mod observer;
mod plan;
mod split;
mod start;
mod survey;
mod watch;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::source::{Poll, Source};
use crate::{BadEvent, History, LiveLattice, Recorder, Time};
use decode::{Decoded, Decoder};
pub use error::IngestError;
use error::Result;
use gate::Gate;
pub use gate::JUMP_RUN;
use layout::{Cursor, Header, Syntax};
pub use observer::{Notice, Observer};
pub use plan::Plan;
use split::{Ending, as_lines, is_line_break};
use start::{Place, State};
pub use survey::Survey;
use watch::Watch;

/// How long a source is waited for at a time.
const POLL: Duration = Duration::from_millis(50);
/// How long an event can stay uncommitted while the source is never quiet for a poll.
const COMMIT: Duration = Duration::from_millis(400);
/// How long a quote can stay open across lines: where the rows after it would be lost in a crash,
/// and where they would not.
const OPEN_QUOTE: [Duration; 2] = [Duration::from_millis(400), Duration::from_secs(5)];
/// How long changes are still told after the observer is done.
const GRACE: Duration = Duration::from_secs(1);
/// How much of a bad event is kept.
const KEPT_BYTES: usize = 64 << 10;

/// A source on its way into a store.
///
/// ```
/// use concepta_stream::ingest::{Ingest, Plan};
/// use concepta_stream::source::PipeSource;
///
/// # let folder = tempfile::tempdir()?;
/// # let store = folder.path().join("baskets.concepta");
/// let source = PipeSource::new("baskets", "1 2\n2 3\n".as_bytes())?;
/// let mut ingest = Ingest::open(Box::new(source), &store, Plan::default())?;
/// ingest.run(&mut (), None)?;
/// assert_eq!(ingest.report()?.live.lattice.len(), 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Ingest {
    source: Box<dyn Source>,
    /// Whether the source can give again what a crash has lost.
    replays: bool,
    store: PathBuf,
    plan: Plan,
    recorder: Recorder,
    state: State,
    /// Absent until the source has shown how to read it.
    decoder: Option<Decoder>,
    gate: Gate,
    watch: Option<Watch>,
    /// What was polled for a sample, and the text that is not yet recorded.
    ahead: VecDeque<Poll>,
    text: Vec<u8>,
    /// Since when there has been something to commit, and a quote has been open.
    dirty_since: Option<Instant>,
    stuck_since: Option<Instant>,
    many_attributes: usize,
}

/// A stream at one moment.
#[derive(Clone, Debug)]
pub struct Report {
    /// The live lattice.
    pub live: LiveLattice,
    /// The events in the window.
    pub window_events: usize,
    /// The events that the store has.
    pub events: u64,
    /// Those of them that are held back from the live lattice.
    pub held_back: usize,
    /// The events that could not be read.
    pub bad: u64,
    /// The newest time of an event that is not held back.
    pub now: Option<Time>,
}

impl Ingest {
    /// The store's writer, for its settings and counts.
    pub fn recorder(&self) -> &Recorder {
        &self.recorder
    }

    /// Takes in events until the source ends, the observer is done, or a deadline passes, and
    /// commits. Returns whether the source has ended. If not, it can be called again.
    ///
    /// # Errors
    /// Unless it is the store that failed, the events so far are committed all the same.
    pub fn run(&mut self, observer: &mut impl Observer, until: Option<Instant>) -> Result<bool> {
        self.prepare(observer, |_| Ok::<_, IngestError>(()))?;
        if self.decoder.is_none() {
            return Ok(!observer.is_done());
        }
        let has_ended = self.take_all(observer, until);
        let committed = self.commit(observer);
        let has_ended = has_ended?;
        committed.map(|()| has_ended)
    }

    /// The live lattice and the counts, as of the last commit. It is built from the store's window.
    pub fn report(&self) -> Result<Report> {
        let history = History::open(&self.store)?;
        let (live, model) = (watch::restore(&history, &self.plan)?, history.settings().model);
        Ok(Report {
            live: live
                .lattice(history.vocabulary(), |key, bucket| model.object_name(key, bucket))?,
            window_events: live.events(),
            events: history.span().events,
            held_back: history.held_back()?.len(),
            bad: history.bad_count(),
            now: self.gate.now,
        })
    }

    /// Leaves the store as small as it can be. Dropping instead loses nothing.
    pub fn close(self) -> Result<()> {
        let state = self.recorder.source_state().to_vec();
        Ok(self.recorder.close(&state)?)
    }

    fn take_all(&mut self, observer: &mut impl Observer, until: Option<Instant>) -> Result<bool> {
        loop {
            // What was read from a pipe is nowhere else, so it is taken even now.
            if observer.is_done() && (self.replays || self.ahead.is_empty()) {
                return self.end_pipe(observer).map(|()| false);
            }
            let poll = self.ahead.pop_front().map_or_else(|| self.source.poll(POLL), Ok);
            match poll.or_else(|error| self.end_pipe(observer).and(Err(error.into())))? {
                Poll::Text(text) => {
                    self.text.extend(text);
                    self.take_running_text(false, observer)?;
                }
                Poll::Quiet => {
                    self.take_running_text(true, observer)?;
                    self.commit(observer)?;
                }
                Poll::Message(message) => self.take_message(message, observer)?,
                Poll::Notice(notice) => observer.notice(Notice::Source(&notice)),
                Poll::Restart(reason) => {
                    self.take_text(Ending::Closed, observer)?;
                    self.decoder().cursor = Cursor::start(Header::Perhaps);
                    self.dirty_since.get_or_insert_with(Instant::now);
                    observer.notice(Notice::Source(&reason));
                }
                Poll::End => return self.take_end(observer).map(|()| true),
            }
            let has_backlog = self.watch.as_ref().is_some_and(|watch| !watch.backlog.is_empty());
            if self.is_commit_due() || has_backlog && !self.replays && self.ahead.is_empty() {
                self.commit(observer)?;
            }
            if until.is_some_and(|until| Instant::now() >= until) && self.ahead.is_empty() {
                return Ok(false);
            }
        }
    }

    fn decoder(&mut self) -> &mut Decoder {
        self.decoder.as_mut().expect("the source is prepared")
    }

    fn take_running_text(&mut self, is_quiet: bool, observer: &mut impl Observer) -> Result<()> {
        let patience = OPEN_QUOTE[usize::from(self.replays)];
        let is_overdue = self.stuck_since.is_some_and(|since| since.elapsed() >= patience);
        let before = self.text.len();
        let ending =
            if is_overdue && (is_quiet || !self.replays) { Ending::Overdue } else { Ending::Open };
        self.take_text(ending, observer)?;
        let is_stuck =
            self.text.trim_ascii_end().iter().any(is_line_break) || self.text.ends_with(b"\n");
        let since = self.stuck_since.filter(|_| self.text.len() == before);
        self.stuck_since = is_stuck.then(|| since.unwrap_or_else(Instant::now));
        Ok(())
    }

    fn take_end(&mut self, observer: &mut impl Observer) -> Result<()> {
        self.take_text(if self.replays { Ending::Paused } else { Ending::Closed }, observer)?;
        if !self.text.is_empty() {
            let line = self.decoder().cursor.line;
            let notice = format!("line {line} is half written, and is left for the next run");
            observer.notice(Notice::Source(&notice));
        }
        Ok(())
    }

    /// Keeps what a pipe has given of an event, since the rest will not be read.
    fn end_pipe(&mut self, observer: &mut impl Observer) -> Result<()> {
        if self.replays {
            return Ok(());
        }
        self.take_text(Ending::Overdue, observer)?;
        let (text, line) = (std::mem::take(&mut self.text), self.decoder().cursor.line);
        match text.trim_ascii() {
            [] => Ok(()),
            _ => self.reject(
                line,
                "the stream was stopped in the middle of it".into(),
                &text,
                observer,
            ),
        }
    }

    /// Records the whole events in the text, and leaves the rest.
    fn take_text(&mut self, ending: Ending, observer: &mut impl Observer) -> Result<()> {
        let (mut text, mut acknowledged, mut taken) = (std::mem::take(&mut self.text), 0, 0);
        let tells_at_once = self.replays && self.watch.is_some();
        let mut take = || {
            while let Some(length) = self.take_event(&text[taken..], ending, observer)? {
                taken += length;
                if tells_at_once {
                    // An event can be slow now, so the clock and the observer are minded after each.
                    self.tell(observer)?;
                    if ending == Ending::Open && observer.is_done() {
                        break;
                    }
                    if self.is_commit_due() {
                        self.source.acknowledge(&text[acknowledged..taken]);
                        acknowledged = taken;
                        self.commit(observer)?;
                    }
                }
            }
            Ok(())
        };
        let outcome = take();
        // For a source of messages an acknowledgement would mean one of those.
        if taken > acknowledged || ending == Ending::Closed {
            self.source.acknowledge(&text[acknowledged..taken]);
        }
        text.drain(..taken);
        self.text = text;
        outcome
    }

    fn take_message(&mut self, message: Vec<u8>, observer: &mut impl Observer) -> Result<()> {
        let (text, mut taken) = (as_lines(message), 0);
        if text.trim_ascii().is_empty() && self.decoder().layout.syntax != Syntax::Fimi {
            self.reject(1, "the message is empty".into(), &[], observer)?;
        }
        while let Some(length) = self.take_event(&text[taken..], Ending::Closed, observer)? {
            taken += length;
        }
        self.source.acknowledge(&text);
        if self.replays { self.tell(observer) } else { Ok(()) }
    }

    /// Records the event at the start of a text, and returns its length, unless it is unfinished.
    #[inline]
    fn take_event(
        &mut self,
        text: &[u8],
        ending: Ending,
        observer: &mut impl Observer,
    ) -> Result<Option<usize>> {
        let Self { decoder: Some(decoder), recorder, .. } = self else { return Ok(None) };
        let line = decoder.cursor.line;
        let Some((length, decoded)) = decoder.next(text, ending, recorder.vocabulary_mut()) else {
            return Ok(None);
        };
        self.dirty_since.get_or_insert_with(Instant::now);
        if let Some(notice) = decoder.notice.take() {
            observer.notice(Notice::Source(notice));
        }
        match decoded {
            Decoded::Event(time) => {
                let event = decoder.event(recorder.next_position(), time);
                let verdict = self.gate.record(event, recorder, observer)?;
                if let Some(watch) = &mut self.watch {
                    watch.backlog.push_back((event.into(), verdict));
                }
            }
            Decoded::Bad(cause) => self.reject(line, cause, &text[..length], observer)?,
            Decoded::Nothing => {}
        }
        Ok(Some(length))
    }

    #[cold]
    fn reject(
        &mut self,
        line: u64,
        cause: String,
        text: &[u8],
        observer: &mut impl Observer,
    ) -> Result<()> {
        let end = text.iter().rposition(|byte| !is_line_break(byte)).map_or(0, |last| last + 1);
        let (before, place) = (self.recorder.next_position(), self.source.place(line));
        let bad = BadEvent { before, place, cause, text: text[..end.min(KEPT_BYTES)].into() };
        self.recorder.reject(&bad.place, &bad.cause, &bad.text)?;
        self.dirty_since.get_or_insert_with(Instant::now);
        observer.notice(Notice::Bad(&bad));
        Ok(())
    }

    /// Tells the changes of the events that are recorded. Where the source replays this comes before
    /// their commit, so that a crash repeats changes rather than loses them. From a pipe it comes
    /// after, so that a slow observer cannot keep events off the disk.
    fn tell(&mut self, observer: &mut impl Observer) -> Result<()> {
        let Some(watch) = &mut self.watch else { return Ok(()) };
        let (vocabulary, mut done_since) = (self.recorder.vocabulary(), None);
        while watch.tell_next(vocabulary, observer).inspect_err(|_| watch.backlog.clear())? {
            if observer.is_done() && done_since.get_or_insert_with(Instant::now).elapsed() > GRACE {
                watch.backlog.clear();
            }
        }
        Ok(())
    }

    fn is_commit_due(&self) -> bool {
        self.dirty_since.is_some_and(|since| since.elapsed() >= COMMIT)
    }

    fn commit(&mut self, observer: &mut impl Observer) -> Result<()> {
        let (Some(decoder), Some(_)) = (&self.decoder, self.dirty_since.take()) else {
            return Ok(());
        };
        if self.replays {
            observer.flush();
        }
        let (layout, cursor) = (decoder.layout.clone(), decoder.cursor);
        match self.source.bookmark() {
            Some(bookmark) => self.state.place = Some(Place { bookmark, layout, cursor }),
            None => self.state.piped = Some(layout),
        }
        self.state.run = self.gate.run_length();
        self.recorder.commit(&serde_json::to_vec(&self.state).expect("its keys are text"))?;
        observer.notice(Notice::Committed(self.recorder.next_position()));

        let vocabulary = self.recorder.vocabulary();
        let count = vocabulary.attribute_count();
        if let Some(last) =
            (count >= self.many_attributes).then(|| vocabulary.attributes().last()).flatten()
        {
            observer.notice(Notice::Attributes { count, newest: vocabulary.attribute_name(last) });
            self.many_attributes = 10_usize.pow(count.ilog10() + 1);
        }
        if !self.replays {
            self.tell(observer)?;
            observer.flush();
        }
        Ok(())
    }
}
