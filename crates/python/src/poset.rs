//! The native side of `concepta.Poset`: an EA-lattice or an AOC-poset.

use std::sync::Arc;

use anyhow::Result;
use concepta::cli::failure::too_large;
use concepta::cli::options::Size;
use concepta::cli::summary::View;
use concepta::store::Saved;
use concepta::{AttributeId, Context, Diagram, ObjectId};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::context::{attribute_names, object_names};
use crate::errors::quick;
use crate::events::Events;
use crate::held::{About, Held};
use crate::input::Data;
use crate::lattice::PyLattice;
use crate::options::{Mining, parse};
use crate::work::{Task, work_apart};

/// What a view is made from. Views borrow, so it is made again for each file or picture.
#[derive(Clone)]
pub(crate) enum Subject {
    Lattice(Arc<Held>),
    Ea(Arc<Held>),
    Aoc(Arc<(Saved, Size, About)>),
}

impl Subject {
    /// That of a lattice or a poset.
    pub fn of(of: &Bound<PyAny>) -> PyResult<Self> {
        Ok(match of.cast::<Poset>() {
            Ok(poset) => poset.get().subject.clone(),
            Err(_) => Self::Lattice(of.cast::<PyLattice>()?.get().held(of.py())?),
        })
    }

    pub fn about(&self) -> &About {
        match self {
            Self::Lattice(held) | Self::Ea(held) => &held.about,
            Self::Aoc(parts) => &parts.2,
        }
    }

    pub fn events(&self) -> Option<&Events> {
        match self {
            Self::Lattice(held) | Self::Ea(held) => held.events(),
            Self::Aoc(parts) => parts.2.events.as_ref(),
        }
    }

    /// Its criterion.
    pub fn size(&self) -> concepta::Size {
        match self {
            Self::Lattice(held) | Self::Ea(held) => held.lattice.size(),
            Self::Aoc(parts) => parts.0.size(),
        }
    }

    pub fn view(&self, task: &Task) -> Result<View<'_>> {
        Ok(match self {
            Self::Lattice(held) => View::of(&held.lattice),
            Self::Ea(held) => View::Ea(task.running.pool()?.install(|| held.lattice.ea())),
            Self::Aoc(parts) => {
                let (saved, size, _) = &**parts;
                let poset = task.builder(size).size(saved.size()).aoc_poset(saved.context());
                let advice = concepta::cli::commands::build::WAYS_TO_SHRINK_POSET;
                View::Aoc(poset.map_err(|it| too_large(it, "the AOC-poset", advice))?, saved.size())
            }
        })
    }
}

/// A node's intent, support, and upper and lower covers.
type Described = (Vec<String>, u32, Vec<u32>, Vec<u32>);

struct Node {
    intent: Vec<AttributeId>,
    support: u32,
    /// Only in a node of fewer than two objects may the intent not tell the extent.
    lone: Option<ObjectId>,
    upper: Vec<u32>,
    lower: Vec<u32>,
}

#[pyclass(frozen, module = "concepta._native")]
pub(crate) struct Poset {
    pub subject: Subject,
    context: Arc<Context>,
    nodes: Vec<Node>,
}

fn nodes(diagram: &dyn Diagram) -> Vec<Node> {
    let node = |place| {
        let (mut intent, mut upper, support) = (Vec::new(), Vec::new(), diagram.support_at(place));
        diagram.intent_at(place, &mut intent);
        diagram.upper_covers_at(place, &mut upper);
        upper.sort_unstable();
        let lone = (support == 1).then(|| diagram.extent_at(place)[0]);
        Node { intent, support, lone, upper, lower: Vec::new() }
    };
    let mut nodes: Vec<_> = (0..diagram.node_count()).map(node).collect();
    for place in 0..nodes.len() {
        for cover in nodes[place].upper.clone() {
            nodes[cover as usize].lower.push(place as u32);
        }
    }
    nodes
}

impl Poset {
    pub fn new(subject: Subject, task: &Task) -> Result<Self> {
        let context = match &subject {
            Subject::Lattice(held) | Subject::Ea(held) => held.lattice.shared_context(),
            Subject::Aoc(parts) => parts.0.shared_context(),
        };
        let nodes = subject.view(task)?.with_diagram(None, nodes);
        Ok(Self { subject, context, nodes })
    }
}

#[pymethods]
impl Poset {
    #[staticmethod]
    fn ea(py: Python, lattice: &PyLattice) -> PyResult<Self> {
        let held = lattice.held(py)?;
        work_apart(py, move |task| Self::new(Subject::Ea(held), task))
    }

    #[staticmethod]
    fn aoc(py: Python, data: Data, options: &Bound<PyDict>) -> PyResult<Self> {
        let (mining, call) = parse::<Mining>(options)?;
        call.work_apart(py, move |task| {
            let (saved, about) = data.keep(&mining, task)?;
            Self::new(Subject::Aoc((saved, mining.size, about).into()), task)
        })
    }

    fn is_ea(&self) -> bool {
        matches!(self.subject, Subject::Ea(_))
    }

    /// The numbers of nodes and edges.
    fn sizes(&self) -> (usize, usize) {
        (self.nodes.len(), self.nodes.iter().map(|node| node.upper.len()).sum())
    }

    fn node(&self, place: usize) -> PyResult<Described> {
        quick(|| {
            let Node { intent, support, upper, lower, .. } = &self.nodes[place];
            Ok((attribute_names(&self.context, intent), *support, upper.clone(), lower.clone()))
        })
    }

    fn extent(&self, py: Python, place: usize) -> PyResult<Vec<String>> {
        let extent = || match &self.nodes[place] {
            Node { support: 0 | 1, lone, .. } => Vec::from_iter(*lone),
            Node { intent, .. } => self.context.extent(intent),
        };
        py.detach(|| quick(|| Ok(object_names(&self.context, &extent()))))
    }
}
