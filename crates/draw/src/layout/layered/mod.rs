//! The layered layout: nodes in rows, ordered so that few edges cross.

mod coordinates;
mod ordering;
mod ranks;
mod rows;
mod sifting;
mod straighten;
mod stretch;

use super::{Graph, Layout, Placement, Poset};
use rows::Rows;

pub fn place(graph: &Graph, poset: &Poset) -> Placement {
    let mut rows = Rows::new(graph, &ranks::assign(poset));
    ordering::untangle(&mut rows);
    let mut points = coordinates::assign(graph, &rows);
    let routes = straighten::routes(graph, &rows, &mut points);
    points.truncate(graph.nodes.len());
    Placement::new(graph, points, routes, Layout::Layered)
}
