//! The native side of `concepta.Lattice`, and the questions that it answers.

use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::Result;
use concepta::cli::failure::Usage;
use concepta::cli::input::Source;
use concepta::cli::measuring::Measuring;
use concepta::cli::names;
use concepta::cli::summary::{SHOWN_CONCEPTS, View};
use concepta::{Bounds, Concept, Context, Measure, ObjectId};
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::{PyDict, PyTuple};

use crate::context::{PyContext, attribute_names, object_names};
use crate::errors::{exception, named, quick};
use crate::held::{About, Handle, Held, sorting};
use crate::input::Input;
use crate::options::parse;
use crate::work::{work, work_apart};

/// A reader takes the lattice as it is, and keeps no lock. An edit keeps the lock throughout, and
/// copies the lattice if a reader still has it.
#[pyclass(frozen, name = "Lattice", module = "concepta._native")]
pub(crate) struct PyLattice(Mutex<Arc<Held>>);

impl From<Held> for PyLattice {
    fn from(held: Held) -> Self {
        Self(Mutex::new(held.into()))
    }
}

fn broken<T>(_: T) -> PyErr {
    named("InternalError", "a bug in concepta has left this lattice half edited; build it again")
}

impl PyLattice {
    /// The lattice as it is now. Later edits do not show in it.
    pub fn held(&self, py: Python) -> PyResult<Arc<Held>> {
        let held = self.0.lock_py_attached(py).map(|held| held.clone()).map_err(drop);
        held.map_err(broken)
    }

    /// For an edit, which must not have the GIL.
    pub fn lock(&self) -> PyResult<MutexGuard<'_, Arc<Held>>> {
        self.0.lock().map_err(drop).map_err(broken)
    }

    /// Answers without the GIL, since a first question of its kind can build an index.
    fn ask<T: Send>(&self, py: Python, ask: impl FnOnce(&Held) -> Result<T> + Send) -> PyResult<T> {
        let held = self.held(py)?;
        py.detach(|| quick(|| ask(&held)))
    }

    /// Puts many concepts in order ahead of a question, so that Ctrl-C need not wait for that.
    fn sort(&self, py: Python) -> PyResult<()> {
        let held = self.held(py)?;
        if held.is_slow_to_list() {
            work_apart(py, move |_| held.listing().map(drop))
        } else {
            Ok(())
        }
    }

    fn pick(
        &self,
        py: Python,
        pick: impl FnOnce(&Held) -> Result<Option<Concept>> + Send,
    ) -> PyResult<Option<Handle>> {
        self.ask(py, |held| Ok(pick(held)?.map(|concept| held.handle(concept.id()))))
    }
}

fn one_object(context: &Context, name: String) -> Result<ObjectId> {
    match names::objects(context, &[name])?[..] {
        [only] => Ok(only),
        _ => Err(Usage("the name stands for several objects, and one is needed".into()).into()),
    }
}

#[pymethods]
impl PyLattice {
    fn source(&self, py: Python) -> PyResult<Input> {
        let held = self.held(py)?;
        let name = held.about.name.clone();
        Ok(Input(Source::saved(&name, move || held.content())))
    }

    fn copy(&self, py: Python) -> PyResult<Self> {
        self.held(py).map(|held| Self(held.into()))
    }

    fn context(&self, py: Python) -> PyResult<PyContext> {
        let held = self.held(py)?;
        let about = About { events: None, ..held.about.clone() };
        Ok(PyContext { context: held.lattice.shared_context(), about })
    }

    fn count(&self, py: Python) -> PyResult<usize> {
        Ok(self.held(py)?.lattice.len())
    }

    /// The edges, the least support, and whether it is whole.
    fn state(&self, py: Python) -> PyResult<(usize, u32, bool)> {
        let lattice = &self.held(py)?.lattice;
        Ok((lattice.edge_count(), lattice.min_support(), lattice.is_whole()))
    }

    fn summary(&self, py: Python) -> PyResult<String> {
        let held = self.held(py)?;
        work_apart(py, move |task| {
            let view = View::of(&held.lattice);
            let table = task.running.pool()?.install(|| view.first(SHOWN_CONCEPTS));
            Ok(view.headline(&held.about.name) + &table)
        })
    }

    fn equals(&self, py: Python, other: &Self) -> PyResult<bool> {
        let other = other.held(py)?;
        self.ask(py, |held| Ok(held.equals(&other)))
    }

    /// The concepts at so many places from `start` on, as far as there are any.
    fn at(&self, py: Python, start: usize, count: usize) -> PyResult<Vec<Handle>> {
        self.sort(py)?;
        self.ask(py, |held| {
            let rest = held.listing()?.get(start..).unwrap_or_default();
            Ok(held.handles(&rest[..count.min(rest.len())]))
        })
    }

    fn place(&self, py: Python, concept: Handle) -> PyResult<u32> {
        self.sort(py)?;
        self.ask(py, |held| held.place(held.id(concept)?))
    }

    fn holds(&self, py: Python, concept: Handle) -> PyResult<bool> {
        Ok(self.held(py)?.concept(concept).is_ok())
    }

    fn support(&self, py: Python, concept: Handle) -> PyResult<u32> {
        self.held(py)?.concept(concept).map(Concept::support).map_err(exception)
    }

    fn intent<'py>(&self, py: Python<'py>, concept: Handle) -> PyResult<Bound<'py, PyTuple>> {
        let held = self.held(py)?;
        PyTuple::new(
            py,
            Vec::from_iter(held.concept(concept).map_err(exception)?.attribute_names()),
        )
    }

    fn extent(&self, py: Python, concept: Handle) -> PyResult<Vec<String>> {
        self.ask(py, |held| Ok(object_names(held.context(), &held.concept(concept)?.extent())))
    }

    fn minimal_generator(&self, py: Python, concept: Handle) -> PyResult<Vec<String>> {
        self.ask(py, |held| {
            Ok(attribute_names(held.context(), &held.concept(concept)?.minimal_generator()))
        })
    }

    fn covers(&self, py: Python, concept: Handle, upper: bool) -> PyResult<Vec<Handle>> {
        self.ask(py, |held| {
            let concept = held.concept(concept)?;
            held.in_order(if upper { concept.upper_covers() } else { concept.lower_covers() })
        })
    }

    fn beyond(&self, py: Python, concept: Handle, upper: bool) -> PyResult<Vec<Handle>> {
        self.ask(py, |held| {
            let (lattice, id) = (&held.lattice, held.id(concept)?);
            let walk = || if upper { lattice.filter(id) } else { lattice.ideal(id) };
            Ok(held.handles(&sorting(lattice.len(), walk)?))
        })
    }

    fn end(&self, py: Python, upper: bool) -> PyResult<Option<Handle>> {
        self.pick(py, |held| Ok(if upper { held.lattice.top() } else { held.lattice.bottom() }))
    }

    fn find(&self, py: Python, attributes: Vec<String>) -> PyResult<Option<Handle>> {
        self.pick(py, |held| {
            Ok(held.lattice.find(&names::attributes(held.context(), &attributes)?))
        })
    }

    fn object_concept(&self, py: Python, name: String) -> PyResult<Option<Handle>> {
        self.pick(py, |held| Ok(held.lattice.object_concept(one_object(held.context(), name)?)))
    }

    fn virtual_arcs(&self, py: Python, name: String) -> PyResult<Vec<Handle>> {
        self.ask(py, |held| {
            held.in_order(&held.lattice.virtual_arcs(one_object(held.context(), name)?))
        })
    }

    fn meet(&self, py: Python, a: Handle, b: Handle) -> PyResult<Option<Handle>> {
        self.pick(py, |held| Ok(held.lattice.meet(held.id(a)?, held.id(b)?)))
    }

    fn join(&self, py: Python, a: Handle, b: Handle) -> PyResult<Handle> {
        self.ask(py, |held| Ok(held.handle(held.lattice.join(held.id(a)?, held.id(b)?).id())))
    }

    fn is_below(&self, py: Python, lower: Handle, upper: Handle) -> PyResult<bool> {
        let held = self.held(py)?;
        quick(|| Ok(held.lattice.is_below(held.id(lower)?, held.id(upper)?)))
    }

    fn representatives(
        &self,
        py: Python,
        of_objects: bool,
        exact: bool,
        given: Vec<String>,
        bound: Option<Handle>,
    ) -> PyResult<Vec<Handle>> {
        self.ask(py, |held| {
            let (lattice, bound) = (&held.lattice, bound.map(|it| held.id(it)).transpose()?);
            held.in_order(&match (of_objects, exact) {
                (false, false) => lattice.air(&names::attributes(held.context(), &given)?, bound),
                (false, true) => lattice.eir(&names::attributes(held.context(), &given)?, bound),
                (true, false) => lattice.aer(&names::objects(held.context(), &given)?, bound),
                (true, true) => lattice.eer(&names::objects(held.context(), &given)?, bound),
            })
        })
    }

    fn measure(&self, py: Python, concept: Handle, name: &str) -> PyResult<f64> {
        let measure = Measure::ALL.into_iter().find(|measure| measure.name() == name);
        self.ask(py, |held| {
            let measure = measure.ok_or_else(|| Usage(format!("`{name}` is no measure")))?;
            Ok(held.lattice.measures().of(measure, held.id(concept)?).lower)
        })
    }

    fn stability(&self, py: Python, concept: Handle) -> PyResult<(f64, f64)> {
        let held = self.held(py)?;
        let (id, known) = (held.id(concept).map_err(exception)?, &held.derived.stabilities);
        let all = match known.get() {
            Some(all) => all,
            None => work(py, |task| {
                let measures = held.lattice.measures();
                let mut all = vec![Bounds { lower: 0.0, upper: 1.0 }; held.lattice.slots()];
                for concept in held.lattice.concepts() {
                    task.go_on()?;
                    all[concept.id().index()] = measures.stability(concept.id());
                }
                Ok(known.get_or_init(|| all))
            })?,
        };
        Ok((all[id.index()].lower, all[id.index()].upper))
    }

    fn select(&self, py: Python, options: &Bound<PyDict>) -> PyResult<Vec<Handle>> {
        let ((measuring, call), held) = (parse::<Measuring>(options)?, self.held(py)?);
        call.work_apart(py, move |task| {
            Ok(held.handles(measuring.select(&held.lattice, None, &task.running)?.concepts()))
        })
    }
}
