//! Fits new nodes in among those that keep their places from an earlier picture.

mod heights;
mod room;

use super::routes::Router;
use super::{Graph, Layout, Placement, Poset};
use crate::Point;

/// A pin farther out than this is ignored, since sums there are too coarse to keep things apart.
const FARTHEST: f64 = 1e7;

/// `afresh` is the layout that heeds no pins.
pub fn place(graph: &Graph, poset: &Poset, afresh: impl FnOnce() -> Placement) -> Placement {
    let sane = |pin: &Point| pin.x.abs() <= FARTHEST && pin.y.abs() <= FARTHEST;
    let pins: Vec<Option<Point>> =
        graph.nodes.iter().map(|node| node.pinned.filter(sane)).collect();
    let mut pinned = pins.iter().enumerate().filter_map(|(node, &pin)| Some((node, pin?)));
    match (pinned.next(), pinned.next()) {
        (None, _) => afresh(),
        (Some((node, pin)), None) => anchored(graph, afresh(), node, pin),
        _ => {
            let (ys, kept) = heights::assign(graph, poset, &pins);
            let centres = room::find(graph, poset, &pins, &ys, &kept);
            if Router::new(graph, &centres).is_feasible() {
                Placement::of_centres(graph, centres, Layout::Auto)
            } else {
                afresh()
            }
        }
    }
}

/// Moves a whole picture so that one node is at its pin.
fn anchored(graph: &Graph, placement: Placement, node: usize, pin: Point) -> Placement {
    let Placement { mut centres, mut routes, layout, .. } = placement;
    let from = centres[node];
    for point in centres.iter_mut().chain(routes.iter_mut().flatten()) {
        *point = pin.moved(point.x - from.x, point.y - from.y);
    }
    Placement::new(graph, centres, routes, layout)
}
