//! Files and pictures, by the command's own code.

use std::borrow::Cow;

use concepta::cli::drawing::{self, Drawing};
use concepta::cli::options::Size;
use concepta::cli::output::{self, Force, Target};
use concepta::cli::publish::Destination;
use concepta::cli::timings::Timings;
use concepta::draw::{self, Roster, Scene};
use concepta::io::ContextFormat;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::context::PyContext;
use crate::errors::quick;
use crate::events::Events;
use crate::held::About;
use crate::options::parse;
use crate::poset::Subject;

/// Writes a lattice or a poset as `-o` does.
#[pyfunction]
fn save(py: Python, of: &Bound<PyAny>, options: &Bound<PyDict>) -> PyResult<()> {
    let ((destination, call), subject) = (parse::<Destination>(options)?, Subject::of(of)?);
    call.work(py, |task| {
        let (size, About { name, scales, .. }) = (Size::of(subject.size()), subject.about());
        let events = subject.events().map(Events::parts).transpose()?;
        let Subject::Lattice(held) = &subject else {
            destination.refuse_measures("a poset")?;
            let publisher = destination.open(&[], &size, &task.running)?.events(events);
            return publisher.show(name, &subject.view(task)?, scales, Timings::default());
        };
        task.report("concepts", held.lattice.len() as u64);
        let publisher = destination.open(&[], &size, &task.running)?.events(events);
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
        let ((options, call), subject) = (parse::<Drawing>(options)?, Subject::of(of)?);
        call.work_apart(py, move |task| {
            options.check(true)?;
            let (view, style) = (subject.view(task)?, options.style(subject.size().top));
            let figure = task.running.pool()?.install(|| drawing::figure(&view, &style));
            task.go_on()?;
            Ok(Self(figure.scene()))
        })
    }

    /// What [`Self::pickled`] gave.
    #[new]
    fn new(py: Python, pickle: &str) -> PyResult<Self> {
        let (scene, roster): (Scene, Roster) =
            py.detach(|| quick(|| Ok(serde_json::from_str(pickle)?)))?;
        Ok(Self(Scene { roster: roster.into(), ..scene }))
    }

    fn pickled(&self, py: Python) -> PyResult<String> {
        py.detach(|| quick(|| Ok(serde_json::to_string(&(&self.0, &*self.0.roster))?)))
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

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Picture>()?;
    module.add_function(wrap_pyfunction!(save, module)?)?;
    module.add_function(wrap_pyfunction!(save_context, module)?)
}
