//! The bytes of pickles.

use anyhow::Result;
use concepta::cli::options::Size;
use concepta::store::{self, Saved};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

use crate::context::PyContext;
use crate::events::Events;
use crate::held::{About, Held};
use crate::lattice::PyLattice;
use crate::poset::{Poset, Subject};
use crate::work::{Task, work};

/// The bytes of a table's `.concepta` file, and what they leave out: the name, the scaling and the
/// limit. Those of any events' snapshot go beside it.
type Pickle<B> = (B, String, Option<String>, u64);
type Bytes<'py> = Bound<'py, PyBytes>;

/// Of a context, a lattice or a poset.
#[pyfunction]
fn pickled<'py>(of: &Bound<'py, PyAny>) -> PyResult<(Pickle<Bytes<'py>>, Option<Bytes<'py>>)> {
    let (py, mut bytes) = (of.py(), Vec::new());
    let (about, limit) = if let Ok(context) = of.cast::<PyContext>() {
        let (PyContext { context, about }, whole) = (context.get(), Default::default());
        work(py, |_| Ok(store::write_unbuilt(&mut bytes, context, whole, &about.scales)?))?;
        (about.clone(), 0)
    } else {
        let subject = Subject::of(of)?;
        let (out, scales) = (&mut bytes, &subject.about().scales);
        let limit = work(py, |task| match &subject {
            Subject::Lattice(held) | Subject::Ea(held) => {
                task.running.pool()?.install(|| store::write(out, &held.lattice, scales))?;
                Ok(held.limit)
            }
            Subject::Aoc(parts) => {
                store::write_unbuilt(out, parts.0.context(), parts.0.size(), scales)?;
                Ok(parts.1.limit())
            }
        })?;
        (subject.about().clone(), limit)
    };
    let events = about.events.as_ref().map(|events| work(py, |_| events.snapshot())).transpose()?;
    let events = events.map(|snapshot| PyBytes::new(py, snapshot));
    Ok(((PyBytes::new(py, &bytes), about.name, about.scaling, limit), events))
}

fn opened(pickle: &Pickle<PyBackedBytes>, events: Option<&[u8]>) -> Result<(Saved, Size, About)> {
    let (bytes, name, scaling, limit) = pickle;
    let (saved, events) = (store::read(&bytes[..])?, events.map(|it| Events::from(it.to_vec())));
    let (name, scales, scaling) = (name.clone(), saved.scales().into(), scaling.clone());
    Ok((saved, Size::default().or_limit(*limit), About { name, scales, scaling, events }))
}

fn built((saved, size, about): (Saved, Size, About), task: &Task) -> Result<Held> {
    Ok(Held::new(task.lattice(&size, saved, &task.builder(&size))?, about, size.limit()))
}

#[pyfunction]
fn unpickled_context(py: Python, pickle: Pickle<PyBackedBytes>) -> PyResult<PyContext> {
    let (saved, _, about) = work(py, |_| opened(&pickle, None))?;
    Ok(PyContext { context: saved.shared_context(), about })
}

#[pyfunction]
fn unpickled_lattice(
    py: Python,
    pickle: Pickle<PyBackedBytes>,
    events: Option<&[u8]>,
) -> PyResult<PyLattice> {
    work(py, |task| Ok(built(opened(&pickle, events)?, task)?.into()))
}

#[pyfunction]
fn unpickled_poset(
    py: Python,
    pickle: Pickle<PyBackedBytes>,
    events: Option<&[u8]>,
    is_ea: bool,
) -> PyResult<Poset> {
    work(py, |task| {
        let parts = opened(&pickle, events)?;
        match is_ea {
            true => Poset::new(Subject::Ea(built(parts, task)?.into()), task),
            false => Poset::new(Subject::Aoc(parts.into()), task),
        }
    })
}

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(pickled, module)?)?;
    module.add_function(wrap_pyfunction!(unpickled_context, module)?)?;
    module.add_function(wrap_pyfunction!(unpickled_lattice, module)?)?;
    module.add_function(wrap_pyfunction!(unpickled_poset, module)?)
}
