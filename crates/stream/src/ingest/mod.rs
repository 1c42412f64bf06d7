//! Taking a stream in: read, scale, record, commit, and feed the live lattice.
//!
//! A commit holds events together with the source's bookmark after them, so whatever stops the
//! process, the store has each event of a file or a topic exactly once.

mod batch;
mod decode;
mod error;
mod gate;
mod growth;
mod layout;
mod observer;
mod packer;
mod plan;
mod replay;
mod split;
mod start;
mod survey;
mod take;
mod watch;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::source::{Poll, Source};
use crate::{History, LiveLattice, Recorder, Time, Timeline};
pub use batch::{Batch, BatchError, BatchId, Holds};
use decode::Decoder;
pub use error::IngestError;
use error::Result;
use gate::Gate;
pub use gate::JUMP_RUN;
use growth::Growth;
use layout::{Cursor, Header};
pub use observer::{Notice, Observer};
pub use packer::Packer;
pub use plan::Plan;
pub use replay::Replay;
use split::Ending;
use start::{Place, State};
pub use survey::Survey;
use watch::Watch;

/// How long a source is waited for at a time.
const POLL: Duration = Duration::from_millis(50);
/// How long an event can stay uncommitted while the source is never quiet for a poll.
const COMMIT: Duration = Duration::from_millis(400);
/// How long commits can be in the write-ahead log alone: while the source is quiet, and otherwise.
const CHECKPOINT: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(5)];
/// How long changes are still told after the observer is done.
const GRACE: Duration = Duration::from_secs(1);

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
    /// Since when the store's own file has lacked a commit.
    logged_since: Option<Instant>,
    growth: Growth,
}

/// A stream at one moment.
#[derive(Clone, Debug)]
pub struct Report {
    /// The live lattice.
    pub live: LiveLattice,
    /// In the temporal model, the window's timeline among the live lattice's concepts, unless there
    /// are none, and the number of objects that are not in their own.
    pub timeline: Option<(Timeline, u64)>,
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
        let held = live.lattice(history.vocabulary(), |key, at| model.object_name(key, at))?;
        Ok(Report {
            timeline: live.timeline(history.vocabulary()).and_then(|it| it.held_in(&held.lattice)),
            live: held,
            window_events: live.events(),
            events: history.span().events,
            held_back: history.held_back()?.len(),
            bad: history.bad_count(),
            now: self.gate.now,
        })
    }

    /// Brings the store's own file up to its last commit, as far as readers allow, so that a plain
    /// copy of it is whole. [`Ingest::run`] does this too; call it while idle between runs.
    pub fn checkpoint(&mut self) -> Result<()> {
        if self.logged_since.is_some() {
            self.logged_since = (!self.recorder.checkpoint()?).then(Instant::now);
        }
        Ok(())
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
            let patience = CHECKPOINT[usize::from(!matches!(poll, Ok(Poll::Quiet)))];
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
                    self.decoder().cursor = Cursor::start(Header::Perhaps, self.source.known());
                    self.dirty_since.get_or_insert_with(Instant::now);
                    observer.notice(Notice::Source(&reason));
                }
                Poll::End => return self.take_end(observer).map(|()| true),
            }
            let has_backlog = self.watch.as_ref().is_some_and(|watch| !watch.backlog.is_empty());
            if self.is_commit_due() || has_backlog && !self.replays && self.ahead.is_empty() {
                self.commit(observer)?;
            }
            let is_due = self.logged_since.is_some_and(|since| since.elapsed() >= patience);
            if is_due && self.dirty_since.is_none() {
                self.checkpoint()?;
            }
            if until.is_some_and(|until| Instant::now() >= until) && self.ahead.is_empty() {
                return Ok(false);
            }
        }
    }

    fn decoder(&mut self) -> &mut Decoder {
        self.decoder.as_mut().expect("the source is prepared")
    }

    /// Tells the changes of the events that are recorded. Where the source replays this comes before
    /// their commit, so that a crash repeats changes rather than loses them. From a pipe it comes
    /// after, so that a slow observer cannot keep events off the disk.
    fn tell(&mut self, observer: &mut impl Observer) -> Result<()> {
        let Some(watch) = &mut self.watch else { return Ok(()) };
        let (vocabulary, mut done_since) = (self.recorder.vocabulary(), None);
        while watch.tell_next(vocabulary, observer).inspect_err(|_| watch.backlog.clear())? {
            observer.told();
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
        self.logged_since.get_or_insert_with(Instant::now);
        self.growth.tell(self.recorder.vocabulary(), decoder, observer);
        if !self.replays {
            self.tell(observer)?;
            observer.flush();
        }
        Ok(())
    }
}
