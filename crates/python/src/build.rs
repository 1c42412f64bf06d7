//! The functions that start from data.

use anyhow::Result;
use concepta::cli::commands::build::Algorithm;
use concepta::cli::input::Reading;
use concepta::cli::timings::Timings;
use concepta::cli::union::{United, unite};
use concepta::store::Saved;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::context::PyContext;
use crate::held::{About, Held};
use crate::input::Data;
use crate::lattice::PyLattice;
use crate::options::{Mining, parse};
use crate::work::Task;

#[derive(clap::Args)]
struct Building {
    #[arg(long, value_enum, default_value_t = Algorithm::Auto)]
    algorithm: Algorithm,
    #[command(flatten)]
    mining: Mining,
}

impl Building {
    fn lattice(&self, input: Saved, about: About, task: &Task) -> Result<PyLattice> {
        let size = &self.mining.size;
        let miner = task.builder(size).algorithm(self.algorithm.into());
        Ok(Held::new(task.lattice(size, input, &miner)?, about, size.limit()).into())
    }
}

#[pyfunction]
fn build(py: Python, data: Data, options: &Bound<PyDict>) -> PyResult<PyLattice> {
    let (building, call) = parse::<Building>(options)?;
    call.work_apart(py, move |task| {
        let (saved, about) = data.keep(&building.mining, task)?;
        building.lattice(saved, about, task)
    })
}

#[pyfunction]
fn merge(py: Python, inputs: Vec<Data>, options: &Bound<PyDict>) -> PyResult<PyLattice> {
    let (building, call) = parse::<Building>(options)?;
    let sources: Vec<_> = inputs.into_iter().map(|data| data.0).collect();
    call.work_apart(py, move |task| {
        let (reading, timings) = (&building.mining.reading, &mut Timings::default());
        let United { name, saved, events } = unite(&sources, reading, &task.running, timings)?;
        let saved = building.mining.size.applied_to(saved);
        let about = About::new(name, &saved, task).keeping(events, saved.size(), None)?;
        building.lattice(saved, about, task)
    })
}

#[pyfunction]
fn read(py: Python, data: Data, options: &Bound<PyDict>) -> PyResult<PyContext> {
    let (reading, call) = parse::<Reading>(options)?;
    let (saved, about) = call.work_apart(py, move |task| data.read(&reading, task))?;
    Ok(PyContext { context: saved.shared_context(), about })
}

#[pyfunction]
fn count(py: Python, data: Data, options: &Bound<PyDict>) -> PyResult<u64> {
    let (Mining { reading, size }, call) = parse(options)?;
    call.work_apart(py, move |task| {
        let saved = size.applied_to(data.select(&reading, task)?.into_saved()?);
        Ok(match saved.shaped() {
            Some(lattice) => size.check(lattice).map(|()| lattice.len() as u64)?,
            None => task.miner(&size).size(saved.size()).count(saved.context())?,
        })
    })
}

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(build, module)?)?;
    module.add_function(wrap_pyfunction!(merge, module)?)?;
    module.add_function(wrap_pyfunction!(read, module)?)?;
    module.add_function(wrap_pyfunction!(count, module)?)
}
