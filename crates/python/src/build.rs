//! The functions that start from data.

use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::input::Data;
use crate::options::{Mining, parse};

#[pyfunction]
fn count(py: Python, data: Data, options: &Bound<PyDict>) -> PyResult<u64> {
    let (Mining { reading, size }, call) = parse(options)?;
    call.work(py, |task| {
        let saved = size.applied_to(data.select(&reading, task)?.into_saved()?);
        Ok(match saved.shaped() {
            Some(lattice) => size.check(lattice).map(|()| lattice.len() as u64)?,
            None => task.miner(&size).size(saved.size()).count(saved.context())?,
        })
    })
}

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(count, module)?)
}
