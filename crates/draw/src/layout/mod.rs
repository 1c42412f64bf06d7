//! Where the nodes, edges and labels of an ordered set go. It knows sizes, but no text.

mod additive;
mod crossings;
mod index;
mod labels;
mod layered;
mod pinned;
mod poset;
mod random;
mod routes;

use crate::{Point, Rect, Size};
use poset::Poset;

/// An ordered set to be drawn. It need not have a top or a bottom.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    /// The nodes, in any order.
    pub nodes: Vec<Node>,
    /// Pairs of a lower and an upper node, with no cycle.
    pub edges: Vec<[u32; 2]>,
}

/// What a layout has to know of a node.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// That of its circle.
    pub radius: f64,
    /// The label of its attributes, which belongs above it.
    pub above: Option<Size>,
    /// The label of its objects, which belongs below it.
    pub below: Option<Size>,
    /// Its centre in an earlier picture, which it keeps unless the order forbids that.
    pub pinned: Option<Point>,
}

/// A way to place the nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// Additive for a small lattice, and layered otherwise.
    #[default]
    Auto,
    /// In rows, ordered so that few edges cross.
    Layered,
    /// Each node at the sum of its attributes' vectors, so that cubes and chains look like such.
    Additive,
}

/// A finished layout. No edge passes through a node that it does not join, and no label overlaps
/// a node or another label.
#[derive(Clone, Debug, Default)]
pub struct Placement {
    /// For each node, its centre.
    pub centres: Vec<Point>,
    /// For each node, the boxes of the labels that it has: that above, and that below.
    pub labels: Vec<[Option<Rect>; 2]>,
    /// For each edge, the corners of its line from the lower centre to the upper one, both included.
    pub routes: Vec<Vec<Point>>,
    /// What holds all of that. It need not begin at the origin.
    pub bounds: Rect,
    /// The layout that placed the nodes. It is `Auto` where pins did.
    pub layout: Layout,
}

impl Layout {
    /// Places a graph. The same graph always gives the same placement.
    pub fn place(self, graph: &Graph) -> Placement {
        let poset = Poset::new(graph);
        let afresh = || match self {
            Layout::Layered => layered::place(graph, &poset),
            Layout::Additive => {
                additive::place(graph, &poset).unwrap_or_else(|| layered::place(graph, &poset))
            }
            Layout::Auto => additive::unless_worse(graph, &poset, layered::place(graph, &poset)),
        };
        pinned::place(graph, &poset, afresh)
    }
}

impl Placement {
    /// The number of edges that are not straight.
    fn bends(&self) -> usize {
        self.routes.iter().filter(|route| route.len() > 2).count()
    }

    /// Joins nodes that have their places by lines that are straight wherever they are clear.
    fn of_centres(graph: &Graph, centres: Vec<Point>, layout: Layout) -> Self {
        let router = routes::Router::new(graph, &centres);
        let routes = graph.edges.iter().map(|&edge| router.route(edge)).collect();
        Placement::new(graph, centres, routes, layout)
    }

    /// Adds the labels and the bounds to nodes and edges that have their places.
    fn new(graph: &Graph, centres: Vec<Point>, routes: Vec<Vec<Point>>, layout: Layout) -> Self {
        let labels = labels::place(graph, &centres, &routes);
        let circles = graph.nodes.iter().zip(&centres);
        let bounds = circles
            .map(|(node, &centre)| Rect::around(centre, node.radius))
            .chain(labels.iter().flatten().flatten().copied())
            .chain(routes.iter().flatten().map(|&corner| Rect::around(corner, 0.0)))
            .reduce(Rect::union)
            .unwrap_or_default();
        Placement { centres, labels, routes, bounds, layout }
    }
}
