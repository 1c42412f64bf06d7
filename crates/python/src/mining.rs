//! A search in shares: planned on Spark's driver, and run on its executors.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::{Result, bail};
use arrow_array::RecordBatch;
use concepta::cli::failure::Usage;
use concepta::cli::options::Size;
use concepta::{Context, Error, Product, Share};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyType};
use pyo3_arrow::PyRecordBatch;

use crate::errors::{exception, quick};
use crate::mining_tables::{Table, count_table};
use crate::options::parse;
use crate::summary::Summary;
use crate::work::work;

const PATIENCE: Duration = Duration::from_millis(50);

/// `min_support=` and `top=`, which can be checked before any data is read.
#[pyclass(frozen, module = "concepta._native")]
struct Criterion(Size);

#[pymethods]
impl Criterion {
    #[new]
    fn new(options: &Bound<PyDict>) -> PyResult<Self> {
        Ok(Self(parse(options)?.0))
    }

    /// The least support that passes.
    fn threshold(&self, py: Python, search: &Search) -> PyResult<u32> {
        let size = self.0.criterion().unwrap_or_default();
        work(py, |task| Ok(task.miner(&self.0).size(size).threshold(&search.context)?))
    }
}

/// A summary, ready to be searched.
#[pyclass(frozen, module = "concepta._native")]
struct Search {
    summary: Py<Summary>,
    context: Arc<Context>,
}

#[pymethods]
impl Search {
    #[classattr]
    const MOST_SHARES: usize = Share::MOST;

    #[new]
    fn new(py: Python, summary: Py<Summary>) -> PyResult<Self> {
        let context = work(py, |_| Ok(summary.get().inner.to_context().into()))?;
        Ok(Self { summary, context })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (Py<Summary>,)) {
        (py.get_type::<Self>(), (self.summary.clone_ref(py),))
    }

    /// So many shares of the search for the `count`, the `concepts` or the `edges`.
    fn plan(
        &self,
        py: Python,
        product: &str,
        min_support: u64,
        shares: usize,
    ) -> PyResult<Vec<Vec<u8>>> {
        work(py, |task| {
            let product = match product {
                "count" => Product::Count,
                "concepts" => Product::Concepts,
                "edges" => Product::Edges,
                _ => bail!(Usage(format!("expected count, concepts or edges, not {product:?}"))),
            };
            let miner = task.miner(&Size::default()).min_support(min_support);
            Ok(miner.shares(&self.context, product, shares)?.iter().map(Share::to_bytes).collect())
        })
    }

    /// Starts on a share, and gives its table as record batches.
    fn run(&self, share: &[u8]) -> PyResult<ShareBatches> {
        let (share, context) = (quick(|| Ok(Share::from_bytes(share)?))?, self.context.clone());
        // With no room in the channel, the search is never more than one batch ahead.
        let (sender, receiver) = mpsc::sync_channel(0);
        let dropped = Arc::<AtomicBool>::default();
        let batches = ShareBatches { receiver: receiver.into(), dropped: dropped.clone() };
        let search = move || {
            let send = |batch| _ = sender.send(Ok(batch));
            let outcome = quick(|| run(&share, &context, &dropped, send));
            _ = outcome.map_err(|error| sender.send(Err(error)));
        };
        let started = thread::Builder::new().spawn(search);
        started.map_err(|cause| exception(Error::Threads(cause.to_string())))?;
        Ok(batches)
    }
}

fn run(
    share: &Share,
    context: &Context,
    dropped: &AtomicBool,
    mut send: impl FnMut(RecordBatch),
) -> Result<()> {
    let mut table = Table::new(context);
    let found = share.run(context, |batch| {
        table.add(batch, &mut send);
        if dropped.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    match found {
        // Nobody waits for an exception, and Python may be shutting down.
        Err(Error::Cancelled) => {}
        found if share.product() == Product::Count => send(count_table(found?)),
        found => found.map(|_| table.flush(&mut send))?,
    }
    Ok(())
}

/// The record batches of a running share, which stops when this is dropped.
#[pyclass(frozen, module = "concepta._native")]
struct ShareBatches {
    receiver: Mutex<Receiver<PyResult<RecordBatch>>>,
    dropped: Arc<AtomicBool>,
}

#[pymethods]
impl ShareBatches {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let receiver = || self.receiver.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            py.check_signals()?;
            match py.detach(|| receiver().recv_timeout(PATIENCE)) {
                Ok(batch) => return PyRecordBatch::new(batch?).into_pyarrow(py).map(Some),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }
}

impl Drop for ShareBatches {
    fn drop(&mut self) {
        self.dropped.store(true, Relaxed);
    }
}

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Criterion>()?;
    module.add_class::<Search>()?;
    module.add_class::<ShareBatches>()
}
