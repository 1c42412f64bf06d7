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
    /// The most names in one label. A longer list ends in "+N more".
    pub names: usize,
    /// Whether a line says how to read the picture.
    pub legend: bool,
}

impl Default for Style {
    fn default() -> Self {
        let (layout, labels) = Default::default();
        Self { layout, labels, counts: false, names: 6, legend: true }
    }
}
