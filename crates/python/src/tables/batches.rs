//! Concepts as a stream of batches. A thread searches, and waits whenever it is a batch ahead.

use std::mem::take;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use arrow_array::RecordBatch;
use concepta::cli::options::{Running, Size};
use concepta::store::Saved;
use concepta::{AttributeId, ConceptList, Error};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3_arrow::PyTable;

use super::chunked;
use super::concepts::Columns;
use crate::errors::{exception, named, quick};
use crate::input::Data;
use crate::options::{Mining, parse};
use crate::work::{PATIENCE, STACK_BYTES};

/// A batch ends early at this many names, so that long extents do not make it huge.
const MOST_NAMES: usize = 1 << 22;

/// An iterator of tables. Dropping it ends the search.
#[pyclass(frozen, module = "concepta._native")]
pub struct ConceptBatches {
    batches: Mutex<Receiver<Result<RecordBatch>>>,
    /// The columns, with no rows.
    empty: RecordBatch,
    stop: Arc<AtomicBool>,
}

#[pymethods]
impl ConceptBatches {
    #[new]
    fn new(
        py: Python,
        data: Data,
        rows: usize,
        extents: bool,
        options: &Bound<PyDict>,
    ) -> PyResult<Self> {
        let (Mining { reading, size }, call) = parse(options)?;
        let (saved, size, empty) = call.work_apart(py, move |task| {
            let saved = size.applied_to(data.select(&reading, task)?.into_saved()?);
            let columns = Columns::new(saved.context(), extents);
            let empty = columns.batch(ConceptList::default(), || Ok(()))?;
            Ok((saved, size, empty))
        })?;
        let ((sender, receiver), stop) = (sync_channel(1), Arc::<AtomicBool>::default());
        let search =
            Search { saved, size, threads: call.threads, rows, extents, stop: stop.clone() };
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let run = std::panic::AssertUnwindSafe(|| search.run(&sender));
            // An exception is made by the reader: this thread must not wait for the interpreter.
            let outcome = std::panic::catch_unwind(run).unwrap_or_else(|_| Err(Panic.into()));
            _ = outcome.map_err(|error| sender.send(Err(error)));
        });
        worker.map_err(|cause| exception(Error::Threads(cause.to_string())))?;
        Ok(Self { batches: Mutex::new(receiver), empty, stop })
    }

    fn empty(&self) -> PyResult<PyTable> {
        chunked(vec![self.empty.clone()])
    }

    /// The next batch, if there is one.
    fn read(&self, py: Python) -> PyResult<Option<PyTable>> {
        loop {
            match py.detach(|| self.wait(PATIENCE)) {
                Ok(Err(error)) if error.is::<Panic>() => {
                    return Err(named("InternalError", &error.to_string()));
                }
                Ok(batch) => return chunked(vec![quick(|| batch)?]).map(Some),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            }
        }
    }
}

impl ConceptBatches {
    fn wait(&self, patience: Duration) -> Result<Result<RecordBatch>, RecvTimeoutError> {
        self.batches.lock().map_err(|_| RecvTimeoutError::Disconnected)?.recv_timeout(patience)
    }
}

impl Drop for ConceptBatches {
    fn drop(&mut self) {
        self.stop.store(true, Relaxed);
    }
}

#[derive(Debug)]
struct Panic;

impl std::error::Error for Panic {}

impl std::fmt::Display for Panic {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a bug in concepta: the search for batches of concepts panicked")
    }
}

struct Search {
    saved: Saved,
    size: Size,
    threads: Option<u16>,
    rows: usize,
    extents: bool,
    stop: Arc<AtomicBool>,
}

impl Search {
    fn run(&self, sender: &SyncSender<Result<RecordBatch>>) -> Result<()> {
        let Self { saved, size, .. } = self;
        let go_on = || if self.stop.load(Relaxed) { Err(Error::Cancelled.into()) } else { Ok(()) };
        let flow = |is_ok| if is_ok { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        let columns = Columns::new(saved.context(), self.extents);
        let send = |list| flow(sender.send(columns.batch(list, go_on)).is_ok());

        let (mut list, mut names) = (ConceptList::default(), 0);
        let mut visit = |intent: &[AttributeId], support: u32| {
            list.push(intent, support);
            names += intent.len() + if self.extents { support as usize } else { 0 };
            if list.supports.len() < self.rows && names < MOST_NAMES {
                return ControlFlow::Continue(());
            }
            names = 0;
            send(take(&mut list))
        };
        if let Some(lattice) = saved.shaped() {
            size.check(lattice)?;
            let mut concepts = lattice.listing().into_iter().map(|id| lattice.concept(id));
            _ = concepts.try_for_each(|concept| visit(&concept.intent(), concept.support()));
        } else {
            let hook = |_| flow(go_on().is_ok());
            let miner = size.miner(&Running::hosted(self.threads, self.stop.clone()));
            miner.size(saved.size()).on_progress(&hook).for_each(saved.context(), visit)?;
        }
        if !list.supports.is_empty() {
            _ = send(list);
        }
        Ok(())
    }
}
