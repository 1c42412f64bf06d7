//! A stream on its way into a store.
//!
//! A thread of its own takes it in, so that it commits while Python is busy, and can wait in the
//! middle of a source while Python looks at a change. Python sends requests and reads replies.

mod listener;
mod pushed;
mod worker;

use std::ffi::OsString;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use clap::Args;
use concepta::Error;
use concepta::cli::options::Running;
use concepta::cli::streaming::origin::Origin;
use concepta::cli::streaming::setup::Setup;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3_arrow::PyRecordBatch;

use crate::errors::{exception, named, quick};
use crate::held::Held;
use crate::lattice::PyLattice;
use crate::options::parse;
use crate::work::{PATIENCE, STACK_BYTES, work};
use listener::{Listener, Told};
use worker::Worker;

/// How many pushes can wait for the thread before the program has to.
const WAITING: usize = 1024;

enum Request {
    /// JSON Lines. It has no reply.
    Push(Vec<u8>),
    /// Take events in until the end, or for so long, and commit.
    Take(Option<Duration>),
    Report,
}

enum Reply {
    /// The names of new attributes, and one event's changes.
    Changes(Vec<String>, Vec<Told>),
    Note(String),
    Done(Outcome),
}

enum Outcome {
    /// Whether the source has ended.
    Taken(bool),
    /// The figures as JSON, and the live lattice.
    Report(Box<anyhow::Result<(String, Held)>>),
}

#[derive(Args)]
struct Reading {
    #[command(flatten)]
    origin: Origin,
    #[command(flatten)]
    setup: Setup,
}

#[pyclass(frozen, module = "concepta._native")]
struct Feed {
    /// The requests, and the permits to go on after changes. Closing drops both.
    senders: Mutex<Option<(SyncSender<Request>, Sender<()>)>>,
    replies: Mutex<Receiver<Reply>>,
    worker: Mutex<Option<JoinHandle<PyResult<()>>>>,
    /// The requests that are not done. Ctrl-C can leave some that nobody waits for.
    open: AtomicUsize,
    stop: Arc<AtomicBool>,
    committed: Arc<AtomicU64>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Feed {
    fn send(&self, py: Python, request: Request) -> PyResult<()> {
        let requests = locked(&self.senders).as_ref().map(|(requests, _)| requests.clone());
        if py.detach(|| requests.is_some_and(|requests| requests.send(request).is_ok())) {
            return Ok(());
        }
        self.join(py)?;
        Err(named("UsageError", "the stream is closed"))
    }

    fn ask(&self, py: Python, request: Request) -> PyResult<()> {
        self.send(py, request)?;
        self.open.fetch_add(1, Relaxed);
        Ok(())
    }

    /// Raises, once, what ended the thread.
    fn join(&self, py: Python) -> PyResult<()> {
        let Some(worker) = locked(&self.worker).take() else { return Ok(()) };
        py.detach(|| worker.join()).unwrap_or(Ok(()))
    }
}

#[pymethods]
impl Feed {
    /// Starts the thread, whose first reply says that the store is open. With no source, events
    /// are pushed.
    #[new]
    fn new(
        source: Option<OsString>,
        timeout: Option<Duration>,
        options: &Bound<PyDict>,
    ) -> PyResult<Self> {
        let (origin, setup, call) = match source {
            Some(source) => {
                let (Reading { origin, setup }, call) = parse(options)?;
                (Some((source.into(), origin)), setup, call)
            }
            None => parse(options).map(|(setup, call)| (None, setup, call))?,
        };
        let (requests, requested) = mpsc::sync_channel(WAITING);
        let ((replier, replies), (permits, permitted)) = (mpsc::channel(), mpsc::channel());
        let stop = Arc::<AtomicBool>::default();
        let (flag, running) = (stop.clone(), Running::hosted(call.threads, Arc::default()));
        let committed = Arc::<AtomicU64>::default();
        let count = committed.clone();
        let serve = move || {
            let mut listener = Listener::new(replier, origin.is_some().then_some(permitted), flag);
            listener.deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
            listener.committed = count;
            quick(|| Worker { origin, setup, running, listener }.serve(&requested))
        };
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(serve);
        let worker = worker.map_err(|cause| exception(Error::Threads(cause.to_string())))?;
        Ok(Self {
            senders: Mutex::new(Some((requests, permits))),
            replies: Mutex::new(replies),
            worker: Mutex::new(Some(worker)),
            open: AtomicUsize::new(1),
            stop,
            committed,
        })
    }

    fn push(&self, py: Python, lines: &[u8]) -> PyResult<()> {
        self.send(py, Request::Push(lines.into()))
    }

    fn take(&self, py: Python, pause: Option<Duration>) -> PyResult<()> {
        self.ask(py, Request::Take(pause))
    }

    fn report(&self, py: Python) -> PyResult<()> {
        self.ask(py, Request::Report)
    }

    fn committed(&self) -> u64 {
        self.committed.load(Relaxed)
    }

    /// Lets the stream go on after an event's changes.
    fn permit(&self) {
        locked(&self.senders).iter().for_each(|(_, permits)| _ = permits.send(()));
    }

    /// Has the thread commit and end. The replies that remain say when it has.
    fn close(&self) {
        self.stop.store(true, Relaxed);
        locked(&self.senders).take();
    }

    /// The next reply, as its kind and its content. The kind is `closed` after the last, and
    /// `none` if there is none yet after a moment's wait or without one.
    fn reply(&self, py: Python, waits: bool) -> PyResult<(&'static str, Py<PyAny>)> {
        loop {
            let reply = match waits {
                true => py.detach(|| locked(&self.replies).recv_timeout(PATIENCE)),
                false => match self.replies.try_lock() {
                    Ok(replies) => replies.recv_timeout(Duration::ZERO),
                    Err(_) => Err(RecvTimeoutError::Timeout),
                },
            };
            return Ok(match reply {
                Err(RecvTimeoutError::Timeout) => ("none", py.None()),
                Err(RecvTimeoutError::Disconnected) => {
                    self.join(py).map(|()| ("closed", py.None()))?
                }
                Ok(Reply::Changes(names, changes)) => {
                    ("changes", (names, changes).into_py_any(py)?)
                }
                Ok(Reply::Note(note)) => ("note", note.into_py_any(py)?),
                Ok(Reply::Done(_)) if self.open.fetch_sub(1, Relaxed) > 1 => continue,
                Ok(Reply::Done(Outcome::Taken(has_ended))) => ("done", has_ended.into_py_any(py)?),
                Ok(Reply::Done(Outcome::Report(report))) => {
                    let (figures, held) = report.map_err(exception)?;
                    ("done", (figures, PyLattice::from(held)).into_py_any(py)?)
                }
            });
        }
    }
}

/// A frame's rows as the lines that [`Feed::push`] takes.
#[pyfunction]
fn event_lines(py: Python, batch: PyRecordBatch) -> PyResult<Vec<u8>> {
    let batch = batch.into_inner();
    work(py, |_| Ok(pushed::lines(&batch)?))
}

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("HAS_KAFKA", cfg!(feature = "kafka"))?;
    module.add_class::<Feed>()?;
    module.add_function(wrap_pyfunction!(event_lines, module)?)
}
