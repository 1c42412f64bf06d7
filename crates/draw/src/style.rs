//! The choices that a picture leaves open.

use crate::Layout;

/// Which names stand at a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Labels {
    /// An attribute stands at the highest shown nodes that have it, and an object at the lowest.
    #[default]
    Reduced,
    /// Each node has its whole intent and extent.
    Full,
    /// No names.
    None,
}

/// How a lattice is drawn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Style {
    /// How the nodes are placed.
    pub layout: Layout,
    /// Which names stand at a node.
    pub labels: Labels,
    /// Whether each node has its number of objects below it, in place of their names.
    pub counts: bool,
    /// The most names in one label, up to [`Style::MOST_NAMES`]. A longer list ends in "+N more".
    pub names: usize,
    /// Whether a line says how to read the picture.
    pub legend: bool,
    /// The most nodes where the library chooses them, up to [`Style::MOST_NODES`]. By default, a
    /// lattice is whole up to [`Style::WHOLE_NODES`], and a larger one gets [`Style::PART_NODES`].
    pub nodes: Option<usize>,
    /// The most changes where the library chooses them, up to [`Style::MOST_ARROWS`]. The stays at
    /// their ends come on top.
    pub arrows: usize,
    /// Whether to gather all of each node's names, which only HTML shows. It is on by default.
    pub roster: bool,
}

impl Style {
    /// By default, a lattice of at most this many concepts is drawn whole.
    pub const WHOLE_NODES: usize = 80;
    /// By default, this many of a larger one are drawn.
    pub const PART_NODES: usize = 50;
    /// The limit on [`Style::nodes`].
    pub const MOST_NODES: usize = 2000;
    /// The limit on [`Style::arrows`].
    pub const MOST_ARROWS: usize = 200;
    /// The limit on [`Style::names`].
    pub const MOST_NAMES: usize = 100;

    pub(crate) fn most_names(&self) -> usize {
        self.names.min(Self::MOST_NAMES)
    }

    pub(crate) fn most_whole(&self) -> usize {
        self.nodes.map_or(Self::WHOLE_NODES, |nodes| nodes.clamp(1, Self::MOST_NODES))
    }

    /// How many of so many concepts are drawn.
    pub(crate) fn shown_of(&self, total: u64) -> usize {
        match self.most_whole() {
            most if total <= most as u64 => total as usize,
            most => self.nodes.map_or(Self::PART_NODES, |_| most),
        }
    }
}

impl Default for Style {
    fn default() -> Self {
        let (layout, labels) = Default::default();
        Self {
            layout,
            labels,
            counts: false,
            names: 6,
            legend: true,
            nodes: None,
            arrows: 12,
            roster: true,
        }
    }
}
