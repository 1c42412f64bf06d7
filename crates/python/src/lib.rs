//! The native module of the Python package. It converts and calls, and holds no algorithms.
//!
//! A call reads its keywords with [`options::parse`] and its data as an [`input::Data`], and runs
//! under [`work::Call::work_apart`], under [`work::Call::work`] if it changes a lattice or a file,
//! or under [`errors::quick`] if it cannot take long.

mod build;
mod context;
mod edit;
mod errors;
mod events;
mod export;
mod feed;
mod frames;
mod held;
mod history;
mod input;
mod knowledge;
mod lattice;
mod mining;
mod mining_runner;
mod mining_tables;
mod options;
mod pickle;
mod poset;
mod query;
mod serve;
mod sink;
mod summary;
mod summary_scales;
mod tables;
mod transitions;
mod work;

use std::ffi::OsString;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs the `concepta` command, and gives its exit status.
#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>) -> PyResult<u8> {
    py.detach(|| errors::quick(|| Ok(concepta::cli::run(arguments))))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    errors::silence_panics();
    concepta::kernel_name().map_err(|error| PyValueError::new_err(error.to_string()))?;
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_class::<input::Input>()?;
    module.add_class::<context::PyContext>()?;
    module.add_class::<lattice::PyLattice>()?;
    module.add_class::<poset::Poset>()?;
    module.add_class::<serve::Server>()?;
    work::register(module)?;
    pickle::register(module)?;
    build::register(module)?;
    mining::register(module)?;
    edit::register(module)?;
    export::register(module)?;
    knowledge::register(module)?;
    query::register(module)?;
    history::register(module)?;
    feed::register(module)?;
    transitions::register(module)?;
    summary::register(module)?;
    sink::register(module)?;
    frames::register(module)?;
    tables::register(module)?;
    Ok(())
}
