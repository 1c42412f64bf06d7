//! Long work: off the GIL, stopped by Ctrl-C, with progress, notes and errors in Python's forms.
//!
//! Only Python's main thread can run signal handlers, and a search blocks the thread that starts
//! it. So the work gets a thread of its own, while the caller's waits and looks for signals.

use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{io, mem, process};

use anyhow::Result;
use concepta::cli::memory;
use concepta::cli::options::{Running, Size};
use concepta::store::Saved;
use concepta::{Error, Lattice, Miner, Progress};
use pyo3::prelude::*;

use crate::errors::{exception, quick};

pub(crate) const PATIENCE: Duration = Duration::from_millis(50);
/// As much as a main thread has.
pub(crate) const STACK_BYTES: usize = 8 << 20;

/// How a call is to run: its `threads=` and `progress=`. [`crate::options::parse`] gives one.
#[derive(Default)]
pub(crate) struct Call {
    pub threads: Option<u16>,
    /// A `concepta._progress.Reporter`.
    pub reporter: Option<Py<PyAny>>,
}

/// What the work has to hand.
pub(crate) struct Task {
    /// For the command's code. Its notes become warnings when the work ends.
    pub running: Running,
    status: Arc<Status>,
    hook: Box<dyn Fn(Progress) -> ControlFlow<()> + Send + Sync>,
}

#[derive(Default)]
struct Status {
    stop: Arc<AtomicBool>,
    /// What is being counted, or nothing while the input is read.
    unit: Mutex<&'static str>,
    count: AtomicU64,
}

/// [`Call::work`] for a call without `threads=` and `progress=`.
pub(crate) fn work<T: Send>(
    py: Python,
    run: impl FnOnce(&Task) -> Result<T> + Send,
) -> PyResult<T> {
    Call::default().work(py, run)
}

/// [`Call::work_apart`] likewise.
pub(crate) fn work_apart<T: Send + 'static>(
    py: Python,
    run: impl FnOnce(&Task) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    Call::default().work_apart(py, run)
}

/// How a thread's work ended. The caller makes any exception, since the thread may outlive it.
type Outcome<T> = thread::Result<Result<T>>;

/// The result of another thread's work, or its error or panic as an exception.
pub(crate) fn resumed<T>(outcome: Outcome<T>) -> PyResult<T> {
    quick(|| outcome.unwrap_or_else(|panic| panic::resume_unwind(panic)))
}

fn caught<T>(task: &Task, run: impl FnOnce(&Task) -> Result<T>) -> Outcome<T> {
    panic::catch_unwind(AssertUnwindSafe(|| run(task)))
}

fn worker() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_BYTES)
}

fn unstarted(cause: io::Error) -> PyErr {
    exception(Error::Threads(cause.to_string()))
}

/// The threads whose calls were interrupted, each with its process, since a fork copies only the list.
static LEFT: Mutex<Vec<(u32, JoinHandle<()>)>> = Mutex::new(Vec::new());

/// Those that are still at work. Holding the GIL keeps a fork from finding the lock taken.
fn left(_: Python) -> MutexGuard<'static, Vec<(u32, JoinHandle<()>)>> {
    let mut left = LEFT.lock().unwrap_or_else(PoisonError::into_inner);
    left.extract_if(.., |(owner, _)| *owner != process::id()).for_each(mem::forget);
    left.retain(|(_, thread)| !thread.is_finished());
    left
}

/// Such a thread may still have to give a frame's memory back to the interpreter.
#[pyfunction]
fn outwait(py: Python) -> PyResult<()> {
    while !left(py).is_empty() {
        py.detach(|| thread::sleep(PATIENCE));
        py.check_signals()?;
    }
    Ok(())
}

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    let at_exit = module.py().import("atexit")?;
    at_exit.call_method1("register", (wrap_pyfunction!(outwait, module)?,)).map(drop)
}

impl Call {
    /// Runs `run` on another thread, without the GIL. If a signal handler or the progress function
    /// raises, the task is stopped, and that exception is raised once `run` has returned.
    pub fn work<T: Send>(
        &self,
        py: Python,
        run: impl FnOnce(&Task) -> Result<T> + Send,
    ) -> PyResult<T> {
        let (task, start) = (&Task::new(self.threads), Instant::now());
        let outcome = py.detach(|| {
            thread::scope(|scope| {
                let (sender, receiver) = mpsc::sync_channel(1);
                let run = move || _ = sender.send(caught(task, run));
                worker().spawn_scoped(scope, run).map_err(unstarted)?;
                self.wait(receiver, task, start)
            })
        });
        self.conclude(py, outcome.and_then(resumed), task, start)
    }

    /// The same, but that exception is raised at once, and the thread is left to end the step that
    /// it is in. So `run` must change nothing that the caller can see, and hold no lock.
    pub fn work_apart<T: Send + 'static>(
        &self,
        py: Python,
        run: impl FnOnce(&Task) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (task, start) = (Arc::new(Task::new(self.threads)), Instant::now());
        let ((sender, receiver), shared) = (mpsc::sync_channel(1), task.clone());
        let run = move || _ = sender.send(caught(&shared, run));
        let thread = worker().spawn(run).map_err(unstarted)?;
        let outcome = py.detach(|| self.wait(receiver, &task, start));
        if outcome.is_err() {
            left(py).push((process::id(), thread));
        }
        self.conclude(py, outcome.and_then(resumed), &task, start)
    }

    fn wait<T>(&self, outcome: Receiver<T>, task: &Task, start: Instant) -> PyResult<T> {
        loop {
            match outcome.recv_timeout(PATIENCE) {
                Ok(outcome) => return Ok(outcome),
                Err(RecvTimeoutError::Disconnected) => return Err(exception(Error::Cancelled)),
                Err(RecvTimeoutError::Timeout) => Python::attach(|py| {
                    py.check_signals().and_then(|()| self.tell(py, "update", task, start))
                })
                .inspect_err(|_| task.status.stop.store(true, Relaxed))?,
            }
        }
    }

    fn conclude<T>(
        &self,
        py: Python,
        outcome: PyResult<T>,
        task: &Task,
        start: Instant,
    ) -> PyResult<T> {
        let closed = self.tell(py, if outcome.is_ok() { "finish" } else { "abandon" }, task, start);
        let result = outcome?;
        closed?;
        for doubt in task.running.notes().doubts {
            py.import("concepta._errors")?.call_method1("warn", (doubt,))?;
        }
        Ok(result)
    }

    fn tell(&self, py: Python, method: &str, task: &Task, start: Instant) -> PyResult<()> {
        let Some(reporter) = &self.reporter else { return Ok(()) };
        let unit = *task.status.unit.lock().unwrap_or_else(PoisonError::into_inner);
        let state = (unit, task.status.count.load(Relaxed), start.elapsed().as_secs_f64());
        reporter.call_method1(py, method, state).map(drop)
    }
}

impl Task {
    fn new(threads: Option<u16>) -> Self {
        let status = Arc::<Status>::default();
        let shared = status.clone();
        let hook = Box::new(move |progress: Progress| {
            shared.count.store(progress.concepts, Relaxed);
            if shared.stop.load(Relaxed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        Self { running: Running::hosted(threads, status.stop.clone()), status, hook }
    }

    /// Fails if the work is to stop: for loops of one's own.
    pub fn go_on(&self) -> Result<(), Error> {
        if self.status.stop.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Says how far the work has come, in some unit such as `events`.
    pub fn report(&self, unit: &'static str, count: u64) {
        *self.status.unit.lock().unwrap_or_else(PoisonError::into_inner) = unit;
        self.status.count.store(count, Relaxed);
    }

    /// A miner that reports and stops, with the threads and the limit, but not the criterion.
    pub fn miner(&self, size: &Size) -> Miner<'_> {
        self.report("concepts", 0);
        size.miner(&self.running).on_progress(&self.hook)
    }

    /// The same for concepts that are held in memory.
    pub fn builder(&self, size: &Size) -> Miner<'_> {
        self.miner(size).memory(budget())
    }

    /// The input's lattice under the criterion given, or else under its own.
    pub fn lattice(&self, size: &Size, input: Saved, miner: &Miner) -> Result<Lattice> {
        let lattice = size.applied_to(input).into_lattice(miner)?;
        size.check(&lattice)?;
        self.report("concepts", lattice.len() as u64);
        Ok(lattice)
    }
}

/// Asking the system takes longer than a small build, so an answer is kept for a moment.
fn budget() -> u64 {
    static KNOWN: Mutex<Option<(Instant, u64)>> = Mutex::new(None);
    // Never waits: a forked child could inherit the lock taken.
    let known = KNOWN.try_lock().ok().and_then(|known| *known);
    if let Some((_, bytes)) = known.filter(|(asked, _)| asked.elapsed() < PATIENCE) {
        return bytes;
    }
    let bytes = memory::budget();
    if let Ok(mut known) = KNOWN.try_lock() {
        *known = Some((Instant::now(), bytes));
    }
    bytes
}
