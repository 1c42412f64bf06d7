//! Edits of a lattice. Each is made whole or not at all.

use std::collections::{BTreeSet, HashSet};
use std::slice;
use std::sync::Arc;

use anyhow::{Result, ensure};
use concepta::cli::failure::Usage;
use concepta::cli::input::Reading;
use concepta::cli::names;
use concepta::cli::options::Size;
use concepta::{Changes, ConceptId, Context, Error, Lattice};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::context::attribute_names;
use crate::errors::quick;
use crate::held::{Derived, Handle, Held};
use crate::input::Data;
use crate::lattice::PyLattice;
use crate::options::parse;
use crate::work::{Call, Task};

/// The concepts born and changed, the generators, and the intents of those gone.
type Report = (Vec<Handle>, Vec<Handle>, Vec<Handle>, Vec<Vec<String>>);

/// The steps of one edit, and what they come to.
struct Steps<'a> {
    held: &'a mut Held,
    born: BTreeSet<ConceptId>,
    changed: BTreeSet<ConceptId>,
    generators: BTreeSet<ConceptId>,
    gone: Vec<Vec<String>>,
}

impl Steps<'_> {
    fn run(held: &mut Held, edit: impl FnOnce(&mut Steps) -> Result<()>) -> Result<Report> {
        held.derived = Derived::default();
        let [born, changed, generators] = Default::default();
        let mut steps = Steps { held, born, changed, generators, gone: Vec::new() };
        edit(&mut steps)?;
        let Steps { held, born, changed, generators, gone } = steps;
        let handles = |ids: BTreeSet<_>| ids.into_iter().map(|id| held.handle(id)).collect();
        Ok((handles(born), handles(changed), handles(generators), gone))
    }

    /// A step that changes the rows.
    fn make(&mut self, step: impl FnOnce(&mut Lattice) -> Changes) -> Result<()> {
        self.held.about.events = None;
        let changes = step(&mut self.held.lattice);
        self.record(&changes, None)
    }

    /// `before` is needed after a step that renumbers attributes.
    fn record(&mut self, changes: &Changes, before: Option<&Context>) -> Result<()> {
        for (id, intent) in changes.gone.iter().zip(changes.gone_intents()) {
            self.held.retire(*id);
            self.changed.remove(id);
            self.generators.remove(id);
            if !self.born.remove(id) {
                self.gone.push(attribute_names(before.unwrap_or(self.held.context()), intent));
            }
        }
        let is_old = |id: &&ConceptId| !self.born.contains(id);
        self.changed.extend(changes.changed.iter().filter(is_old));
        self.generators.extend(changes.generators.iter().filter(is_old));
        self.born.extend(&changes.born);
        let limit = self.held.limit;
        ensure!(self.held.lattice.len() as u64 <= limit, Error::TooManyConcepts { limit });
        Ok(())
    }
}

/// Edits a copy, which takes the lattice's place only if all went well.
fn on_copy(slot: &mut Arc<Held>, edit: impl FnOnce(&mut Steps) -> Result<()>) -> Result<Report> {
    let mut copy = Held::clone(slot);
    let report = Steps::run(&mut copy, edit)?;
    *slot = copy.into();
    Ok(report)
}

/// Makes one of the library's unfailing edits for each of the items that `plan` lists. A single
/// one at most doubles the concepts, and needs no copy if that is within the limit.
fn each<T: Send>(
    py: Python,
    lattice: &PyLattice,
    plan: impl Fn(&Held) -> Result<Vec<T>> + Sync,
    step: impl Fn(&mut Steps, T) -> Result<()> + Sync,
) -> PyResult<Report> {
    let in_place = || {
        let mut slot = lattice.lock()?;
        let mut items = plan(&slot)?;
        let is_safe = items.len() <= 1 && 2 * (slot.lattice.len() as u64 + 1) <= slot.limit;
        // A lower threshold can bring back any number of concepts.
        let may_deepen =
            matches!(slot.lattice.size().min_support, concepta::MinSupport::Percent(_));
        let edit = |steps: &mut Steps| items.pop().map_or(Ok(()), |item| step(steps, item));
        (is_safe && !may_deepen).then(|| Steps::run(Arc::make_mut(&mut slot), edit)).transpose()
    };
    if let Some(report) = py.detach(|| quick(in_place))? {
        return Ok(report);
    }
    long(py, lattice, Call::default(), |steps, task| {
        plan(steps.held)?.into_iter().try_for_each(|item| {
            task.go_on()?;
            step(steps, item)
        })
    })
}

fn long(
    py: Python,
    lattice: &PyLattice,
    call: Call,
    edit: impl FnOnce(&mut Steps, &Task) -> Result<()> + Send,
) -> PyResult<Report> {
    call.work(py, |task| {
        on_copy(&mut *lattice.lock()?, |steps| edit(steps, task).and_then(|()| Ok(task.go_on()?)))
    })
}

#[pyfunction]
fn add(py: Python, lattice: &PyLattice, name: String, attributes: Vec<String>) -> PyResult<Report> {
    // A known object gains the attributes one by one, and a new one comes with all.
    let plan = |held: &Held| {
        if name.is_empty() || held.context().objects_named(&name).is_empty() {
            return Ok(vec![None]);
        }
        let known = names::objects(held.context(), slice::from_ref(&name))?;
        Ok(attributes.iter().map(|attribute| Some((attribute, known.clone()))).collect())
    };
    each(py, lattice, plan, |steps, cell| {
        steps.make(|it| match cell {
            Some((attribute, known)) => it.add_attribute(attribute, &known).1,
            None => it.insert(&name, &attributes).1,
        })
    })
}

#[pyfunction]
fn remove(py: Python, lattice: &PyLattice, objects: Vec<String>) -> PyResult<Report> {
    let plan = |held: &Held| names::objects(held.context(), &objects);
    each(py, lattice, plan, |steps, object| steps.make(|it| it.remove(object)))
}

#[pyfunction]
fn add_attribute(
    py: Python,
    lattice: &PyLattice,
    name: &str,
    objects: Vec<String>,
) -> PyResult<Report> {
    let plan = |held: &Held| {
        ensure!(!name.is_empty(), Usage("an attribute needs a name".into()));
        let objects = names::objects(held.context(), &objects)?;
        Ok(match held.context().attribute(name) {
            Some(_) => objects.into_iter().map(|object| vec![object]).collect(),
            None => vec![objects],
        })
    };
    each(py, lattice, plan, |steps, objects| steps.make(|it| it.add_attribute(name, &objects).1))
}

#[pyfunction]
fn remove_attributes(py: Python, lattice: &PyLattice, attributes: Vec<String>) -> PyResult<Report> {
    // The last first, since removing an attribute renumbers the later ones.
    let plan = |held: &Held| {
        Ok(names::attributes(held.context(), &attributes)?.into_iter().rev().collect())
    };
    each(py, lattice, plan, |steps, attribute| {
        let before = steps.held.lattice.shared_context();
        steps.held.about.events = None;
        let changes = steps.held.lattice.remove_attribute(attribute);
        steps.record(&changes, Some(&before))
    })
}

#[pyfunction]
fn clear(py: Python, lattice: &PyLattice, object: String, attribute: &str) -> PyResult<Report> {
    let plan = |held: &Held| {
        let attribute = names::attribute(held.context(), attribute)?;
        let objects = names::objects(held.context(), slice::from_ref(&object))?;
        Ok(objects.into_iter().map(|object| (object, attribute)).collect())
    };
    each(py, lattice, plan, |steps, (object, attribute)| {
        steps.make(|it| it.set_cell(object, attribute, false))
    })
}

#[pyfunction]
fn extend(
    py: Python,
    lattice: &PyLattice,
    data: Data,
    options: &Bound<PyDict>,
) -> PyResult<Report> {
    let (reading, call) = parse::<Reading>(options)?;
    // Reading can run Python code, so it must be over before the lattice is locked.
    let about = lattice.held(py)?.about.clone();
    call.work(py, |task| {
        let joined = Some((&*about.name, &*about.scales));
        let (mut inputs, scales) = reading.select_all(&[data.0], joined, &task.running)?;
        let input = inputs.remove(0);
        input.check(&input.ranges, &task.running)?;
        let more = input.into_saved()?;
        let mut slot = lattice.lock()?;
        let is_same = slot.about.scales == about.scales || slot.about.scales == scales;
        ensure!(is_same, "another thread has changed the lattice's scales meanwhile");
        on_copy(&mut slot, |steps| {
            let miner = task.builder(&Size::default().or_limit(steps.held.limit));
            let taken = std::mem::replace(&mut steps.held.lattice, Lattice::build(Context::new())?);
            let changes;
            (steps.held.lattice, changes) = miner.extend(taken, more.context())?;
            (steps.held.about.scales, steps.held.about.events) = (scales, None);
            steps.record(&changes, None).and_then(|()| Ok(task.go_on()?))
        })
    })
}

#[pyfunction]
fn compress(py: Python, lattice: &PyLattice, options: &Bound<PyDict>) -> PyResult<Report> {
    let (size, call) = parse::<Size>(options)?;
    long(py, lattice, call, |steps, task| {
        let size = size.or_limit(steps.held.limit);
        steps.held.limit = size.limit();
        let miner = task.builder(&size).size(size.criterion().unwrap_or_default());
        let changes = miner.compress(&mut steps.held.lattice)?;
        steps.record(&changes, None)
    })
}

#[pyfunction]
fn retain(py: Python, lattice: &PyLattice, concepts: Vec<Handle>) -> PyResult<Report> {
    let plan = |held: &Held| {
        Ok(vec![concepts.iter().map(|&it| held.id(it)).collect::<Result<HashSet<_>, _>>()?])
    };
    each(py, lattice, plan, |steps, kept| {
        let changes = steps.held.lattice.retain(|it| kept.contains(&it.id()));
        steps.record(&changes, None)
    })
}

#[pyfunction]
fn expand(py: Python, lattice: &PyLattice, concept: Handle) -> PyResult<Report> {
    long(py, lattice, Call::default(), |steps, task| {
        let (miner, id) =
            (task.builder(&Size::default().or_limit(steps.held.limit)), steps.held.id(concept)?);
        let changes = miner.expand(&mut steps.held.lattice, id)?;
        steps.record(&changes, None)
    })
}

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(add, module)?)?;
    module.add_function(wrap_pyfunction!(remove, module)?)?;
    module.add_function(wrap_pyfunction!(add_attribute, module)?)?;
    module.add_function(wrap_pyfunction!(remove_attributes, module)?)?;
    module.add_function(wrap_pyfunction!(clear, module)?)?;
    module.add_function(wrap_pyfunction!(extend, module)?)?;
    module.add_function(wrap_pyfunction!(compress, module)?)?;
    module.add_function(wrap_pyfunction!(retain, module)?)?;
    module.add_function(wrap_pyfunction!(expand, module)?)
}
