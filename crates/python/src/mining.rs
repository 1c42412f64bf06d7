//! A search in shares: planned on Spark's driver, and run on its executors.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::bail;
use arrow_array::RecordBatch;
use concepta::cli::failure::Usage;
use concepta::cli::options::Size;
use concepta::{Context, Product, Share};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyType};
use pyo3_arrow::PyRecordBatch;

use crate::errors::quick;
use crate::mining_runner::{Order, Runners};
use crate::options::parse;
use crate::summary::Summary;
use crate::work::{PATIENCE, work};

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
    runners: Runners,
}

#[pymethods]
impl Search {
    #[classattr]
    const MOST_SHARES: usize = Share::MOST;

    #[new]
    fn new(py: Python, summary: Py<Summary>) -> PyResult<Self> {
        let context = work(py, |_| Ok(summary.get().inner.to_context().into()))?;
        Ok(Self { summary, context, runners: Runners::default() })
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
        let share = quick(|| Ok(Share::from_bytes(share)?))?;
        // With no room in the channel, the search is never more than one batch ahead.
        let (sender, receiver) = mpsc::sync_channel(0);
        let dropped = Arc::<AtomicBool>::default();
        self.runners.start(&self.context, Order { share, sender, dropped: dropped.clone() })?;
        Ok(ShareBatches { receiver: receiver.into(), dropped })
    }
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
