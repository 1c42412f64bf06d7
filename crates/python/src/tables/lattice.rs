//! A lattice's concepts and edges as tables.

use concepta::Criteria;
use concepta::cli::measuring::Measuring;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3_arrow::PyTable;

use super::concepts::{edges, nodes};
use crate::held::sorting;
use crate::lattice::PyLattice;
use crate::options::parse;
use crate::work::work_apart;

/// An id is a place in the whole lattice's order, whatever is selected and however it is sorted.
#[pyfunction]
pub fn lattice_table(
    py: Python,
    lattice: &PyLattice,
    extents: bool,
    options: &Bound<PyDict>,
) -> PyResult<PyTable> {
    let ((measuring, call), held) = (parse::<Measuring>(options)?, lattice.held(py)?);
    call.work_apart(py, move |task| {
        let listing = measuring.select(&held.lattice, None, &task.running)?;
        let is_whole = !measuring.sorts() && !measuring.selects();
        let ids: Vec<_> = match is_whole {
            true => (0..listing.concepts().len() as u32).collect(),
            false => {
                listing.concepts().iter().map(|&id| held.place(id)).collect::<Result<_, _>>()?
            }
        };
        nodes(&listing, Some(&ids), extents, task)
    })
}

#[pyfunction]
pub fn edge_table(py: Python, lattice: &PyLattice) -> PyResult<PyTable> {
    let held = lattice.held(py)?;
    work_apart(py, move |task| {
        let all = || held.lattice.select(&Criteria::default());
        edges(&sorting(held.lattice.len(), all)?, task)
    })
}
