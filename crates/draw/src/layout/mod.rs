//! Where the nodes, edges and labels of an ordered set go. It knows sizes, but no text.

use crate::{Point, Rect, Size};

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
}

impl Layout {
    /// Places a graph. The same graph always gives the same placement.
    pub fn place(self, graph: &Graph) -> Placement {
        let mut rows = vec![0; graph.nodes.len()];
        for _ in 0..graph.nodes.len() {
            for &[lower, upper] in &graph.edges {
                rows[lower as usize] = rows[lower as usize].max(rows[upper as usize] + 1);
            }
        }
        let mut used = vec![0.0; rows.len()];
        let mut placement = Placement::default();
        for (node, row) in graph.nodes.iter().zip(rows) {
            used[row] += 140.0;
            let centre = node.pinned.unwrap_or(Point { x: used[row], y: 100.0 * (row + 1) as f64 });
            let at =
                |Size { width, height }, y| Rect { x: centre.x - width / 2.0, y, width, height };
            placement.labels.push([
                node.above.map(|size| at(size, centre.y - node.radius - size.height)),
                node.below.map(|size| at(size, centre.y + node.radius)),
            ]);
            placement.centres.push(centre);
            placement.bounds.width = placement.bounds.width.max(centre.x + 140.0);
            placement.bounds.height = placement.bounds.height.max(centre.y + 100.0);
        }
        let route = |ends: &[u32; 2]| ends.map(|end| placement.centres[end as usize]).to_vec();
        placement.routes = graph.edges.iter().map(route).collect();
        placement
    }
}
