//! A status line on standard error, for work that takes long enough to wonder about.
//!
//! The work only stores numbers, and a thread of its own draws them. It does not use indicatif's
//! bars: they pad the line to the terminal's width, so an echoed `^C` wraps and strands the line.

use std::fmt::Display;
use std::io::{Write, stderr};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::{Context, Progress};
use console::{Term, truncate_str};
use indicatif::{DecimalBytes, FormattedDuration, HumanCount};

const FIRST_DRAW: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(100);

static CONCEPTS: AtomicU64 = AtomicU64::new(0);
static INSERTED: AtomicU64 = AtomicU64::new(0);
static WRITTEN: AtomicU64 = AtomicU64::new(0);
static LINE: Mutex<Line> = Mutex::new(Line { phase: Phase::Starting, drawn: false, ended: false });

struct Line {
    phase: Phase,
    drawn: bool,
    ended: bool,
}

enum Phase {
    Starting,
    Reading,
    Streaming { events: u64, bad: u64 },
    Searching { objects: u64 },
}

fn line() -> MutexGuard<'static, Line> {
    LINE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Draws the line from half a second on, until [`hide`].
pub fn show() {
    let start = Instant::now();
    // The work can go on without it.
    let _ = thread::Builder::new().spawn(move || {
        thread::sleep(FIRST_DRAW);
        while line().draw(start.elapsed()).is_continue() {
            thread::sleep(REDRAW);
        }
    });
}

/// Erases the line for good.
pub fn hide() {
    let mut line = line();
    line.ended = true;
    line.erase();
}

/// Prints a message in place of the line. A failure here has nowhere to be reported.
pub fn tell(message: impl Display) {
    let _ = above(|| writeln!(stderr(), "{message}"));
}

/// Prints anything in place of the line.
pub fn above<T>(print: impl FnOnce() -> T) -> T {
    let mut line = line();
    line.erase();
    print()
}

pub fn reading() {
    line().phase = Phase::Reading;
}

pub fn streaming(events: u64, bad: u64) {
    line().phase = Phase::Streaming { events, bad };
}

pub fn searching(context: &Context) {
    line().phase = Phase::Searching { objects: context.object_count() as u64 };
}

/// The miner's hook.
pub fn found(progress: Progress) -> ControlFlow<()> {
    CONCEPTS.store(progress.concepts, Relaxed);
    if let Some(objects) = progress.objects {
        INSERTED.store(objects, Relaxed);
    }
    ControlFlow::Continue(())
}

pub fn wrote(bytes: usize) {
    WRITTEN.fetch_add(bytes as u64, Relaxed);
}

impl Line {
    fn erase(&mut self) {
        if std::mem::take(&mut self.drawn) {
            let _ = Term::stderr().clear_line();
        }
    }

    fn draw(&mut self, elapsed: Duration) -> ControlFlow<()> {
        if self.ended {
            return ControlFlow::Break(());
        }
        if let Some(status) = self.phase.status() {
            let terminal = Term::buffered_stderr();
            let width = usize::from(terminal.size().1).saturating_sub("^C ".len());
            let text = format!("[{}] {status}", FormattedDuration(elapsed));
            let _ = terminal
                .clear_line()
                .and_then(|()| terminal.write_str(&truncate_str(&text, width, "")))
                .and_then(|()| terminal.flush());
            self.drawn = true;
        }
        ControlFlow::Continue(())
    }
}

impl Phase {
    fn status(&self) -> Option<String> {
        let objects = match *self {
            Self::Starting => return None,
            Self::Reading => return Some("reading".into()),
            Self::Streaming { events, bad } => {
                return Some(format!(
                    "{} events stored, {} bad",
                    HumanCount(events),
                    HumanCount(bad)
                ));
            }
            Self::Searching { objects } => HumanCount(objects),
        };
        let concepts = HumanCount(CONCEPTS.load(Relaxed));
        Some(match (INSERTED.load(Relaxed), WRITTEN.load(Relaxed)) {
            (0, 0) => format!("{concepts} concepts"),
            (done, 0) => format!("{concepts} concepts, {} of {objects} objects", HumanCount(done)),
            (_, bytes) => format!("{concepts} concepts, {} written", DecimalBytes(bytes)),
        })
    }
}
