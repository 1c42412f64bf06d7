//! The explorer's server, on a thread of its own.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use anyhow::Context as _;
use concepta::cli::serve::{self, Address, Explorer};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::quick;
use crate::input::Data;
use crate::options::{Mining, parse};
use crate::work::resumed;

#[derive(clap::Args)]
struct Serving {
    #[command(flatten)]
    address: Address,
    #[command(flatten)]
    mining: Mining,
}

/// Dropping it leaves the server running, since a browser may still be using its address.
#[pyclass(frozen, module = "concepta._native")]
pub(crate) struct Server {
    #[pyo3(get)]
    url: String,
    stop: Arc<AtomicBool>,
    thread: Mutex<Option<JoinHandle<io::Result<()>>>>,
}

#[pymethods]
impl Server {
    #[new]
    fn new(py: Python, data: Data, options: &Bound<PyDict>) -> PyResult<Self> {
        let (Serving { address, mining: Mining { reading, size } }, call) = parse(options)?;
        let listener = quick(|| Explorer::check(&size).map(|()| address.listen())?)?;
        let address = quick(|| Ok(listener.local_addr()?))?;
        let explorer = call.work_apart(py, move |task| {
            serve::risk(address).inspect(|risk| task.running.note(risk));
            Explorer::new(&data.0, &reading, &size, &task.running)
        })?;
        let stop = Arc::<AtomicBool>::default();
        let flag = stop.clone();
        let run = move || serve::run(listener, explorer, &flag);
        let thread = quick(|| thread::Builder::new().spawn(run).context("the server failed"))?;
        Ok(Self { url: serve::url(address), stop, thread: Some(thread).into() })
    }

    fn is_running(&self) -> bool {
        let is_busy = |thread: &JoinHandle<_>| !thread.is_finished();
        self.thread.try_lock().is_ok_and(|thread| thread.as_ref().is_some_and(is_busy))
            && !self.stop.load(Relaxed)
    }

    /// Returns once the port is free.
    fn close(&self, py: Python) -> PyResult<()> {
        self.stop.store(true, Relaxed);
        py.detach(|| {
            let mut thread = self.thread.lock().unwrap_or_else(PoisonError::into_inner);
            let outcome = thread.take().map_or(Ok(Ok(())), JoinHandle::join);
            drop(thread);
            resumed(outcome.map(|served| served.context("the server failed")))
        })
    }
}
