//! The layered layout: nodes in rows, ordered so that few edges cross.

mod coordinates;
mod nudge;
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
    let bent = Placement::new(graph, points, routes, Layout::Layered);
    straighter(graph, poset, &bent).unwrap_or(bent)
}

/// Straight edges are worth a few more crossings.
fn straighter(graph: &Graph, poset: &Poset, bent: &Placement) -> Option<Placement> {
    if bent.bends() == 0 {
        return None;
    }
    let centres = nudge::centres(graph, poset, &bent.centres)?;
    let nudged = Placement::of_centres(graph, centres, Layout::Layered);
    let saved = bent.bends().saturating_sub(nudged.bends());
    (saved > 0 && nudged.crossings() <= bent.crossings() + 2 * saved).then_some(nudged)
}
