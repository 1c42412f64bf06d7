//! Files and pictures, by the command's own code, and the bytes of pickles.

use std::borrow::Cow;

use concepta::cli::drawing::{self, Drawing};
use concepta::cli::options::Size;
use concepta::cli::output::{self, Force, Target};
use concepta::cli::publish::Destination;
use concepta::cli::timings::Timings;
use concepta::draw::{self, Scene};
use concepta::io::ContextFormat;
use concepta::store;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::context::PyContext;
use crate::errors::quick;
use crate::held::{About, Held};
use crate::lattice::PyLattice;
use crate::options::parse;
use crate::poset::{Poset, Subject};
use crate::work::work;

fn subject(of: &Bound<PyAny>) -> PyResult<Subject> {
    Ok(match of.cast::<Poset>() {
        Ok(poset) => poset.get().subject.clone(),
        Err(_) => Subject::Lattice(of.cast::<PyLattice>()?.get().held(of.py())?),
    })
}

/// Writes a lattice or a poset as `-o` does.
#[pyfunction]
fn save(py: Python, of: &Bound<PyAny>, options: &Bound<PyDict>) -> PyResult<()> {
    let ((destination, call), subject) = (parse::<Destination>(options)?, subject(of)?);
    call.work(py, |task| {
        let (size, About { name, scales, .. }) = (Size::of(subject.size()), subject.about());
        let Subject::Lattice(held) = &subject else {
            destination.refuse_measures("a poset")?;
            let publisher = destination.open(&[], &size, &task.running)?;
            return publisher.show(name, &subject.view(task)?, scales, Timings::default());
        };
        task.report("concepts", held.lattice.len() as u64);
        let publisher = destination.open(&[], &size, &task.running)?;
        let mut lattice = Cow::Borrowed(&held.lattice);
        publisher.show(name, &publisher.view(&mut lattice)?, scales, Timings::default())
    })
}

#[derive(clap::Args)]
struct ContextFile {
    #[arg(long, value_parser = output::parser(ContextFormat::EXTENSIONS.into()))]
    output: Target<ContextFormat>,
}

#[pyfunction]
fn save_context(py: Python, context: &PyContext, options: &Bound<PyDict>) -> PyResult<()> {
    let (ContextFile { output }, call) = parse(options)?;
    call.work(py, |task| {
        let (context, running) = (&context.context, &task.running);
        let (file, format) = output.create(&[], Force::default(), running)?;
        file.write(|out| Ok(running.writer().context(context, format, out)?))?;
        format.losses(context).iter().for_each(|loss| running.note(loss));
        Ok(())
    })
}

/// A diagram that has been laid out.
#[pyclass(frozen, module = "concepta._native")]
pub(crate) struct Picture(pub Scene);

#[derive(clap::Args)]
struct PictureFile {
    #[arg(long, value_parser = output::parser(draw::Format::EXTENSIONS.into()))]
    output: Target<draw::Format>,
}

#[pymethods]
impl Picture {
    #[staticmethod]
    fn of(py: Python, of: &Bound<PyAny>, options: &Bound<PyDict>) -> PyResult<Self> {
        let ((options, call), subject) = (parse::<Drawing>(options)?, subject(of)?);
        call.work(py, |task| {
            options.check(true)?;
            let (view, style) = (subject.view(task)?, options.style(subject.size().top));
            let figure = task.running.pool()?.install(|| drawing::figure(&view, &style));
            task.go_on()?;
            Ok(Self(figure.scene()))
        })
    }

    fn svg(&self, py: Python) -> PyResult<String> {
        py.detach(|| quick(|| Ok(self.0.svg())))
    }

    /// The numbers of nodes and edges, and the lines that say what is left out.
    fn contents(&self) -> (usize, usize, Vec<String>) {
        (self.0.nodes.len(), self.0.edges.len(), self.0.notes.clone())
    }

    fn save(&self, py: Python, options: &Bound<PyDict>) -> PyResult<()> {
        let (PictureFile { output }, call) = parse(options)?;
        call.work(py, |task| {
            let (file, format) = output.create(&[], Force::default(), &task.running)?;
            file.write(|out| Ok(self.0.write(format, out)?))
        })
    }
}

/// The bytes of a `.concepta` file, and what they leave out: the name, the scaling and the limit.
type Pickle<B> = (B, String, Option<String>, u64);

#[pyfunction]
fn pickled<'py>(py: Python<'py>, of: &Bound<PyAny>) -> PyResult<Pickle<Bound<'py, PyBytes>>> {
    let mut bytes = Vec::new();
    let (about, limit) = if let Ok(context) = of.cast::<PyContext>() {
        let (PyContext { context, about }, whole) = (context.get(), Default::default());
        work(py, |_| Ok(store::write_unbuilt(&mut bytes, context, whole, &about.scales)?))?;
        (about.clone(), 0)
    } else {
        let held = of.cast::<PyLattice>()?.get().held(py)?;
        let write = || store::write(&mut bytes, &held.lattice, &held.about.scales);
        work(py, |task| Ok(task.running.pool()?.install(write)?))?;
        (held.about.clone(), held.limit)
    };
    Ok((PyBytes::new(py, &bytes), about.name, about.scaling, limit))
}

#[pyfunction]
fn unpickled_context(py: Python, pickle: Pickle<Bound<PyBytes>>) -> PyResult<PyContext> {
    let (bytes, name, scaling) = (pickle.0.as_bytes(), pickle.1, pickle.2);
    let saved = work(py, |_| Ok(store::read(bytes)?))?;
    let about = About { name, scales: saved.scales().into(), scaling };
    Ok(PyContext { context: saved.shared_context(), about })
}

#[pyfunction]
fn unpickled_lattice(py: Python, pickle: Pickle<Bound<PyBytes>>) -> PyResult<PyLattice> {
    let (bytes, name, scaling, limit) = (pickle.0.as_bytes(), pickle.1, pickle.2, pickle.3);
    work(py, |task| {
        let (saved, size) = (store::read(bytes)?, Size::default().or_limit(limit));
        let about = About { name, scales: saved.scales().into(), scaling };
        Ok(Held::new(task.lattice(&size, saved, &task.builder(&size))?, about, limit).into())
    })
}

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Picture>()?;
    module.add_function(wrap_pyfunction!(save, module)?)?;
    module.add_function(wrap_pyfunction!(save_context, module)?)?;
    module.add_function(wrap_pyfunction!(pickled, module)?)?;
    module.add_function(wrap_pyfunction!(unpickled_context, module)?)?;
    module.add_function(wrap_pyfunction!(unpickled_lattice, module)?)
}
