//! The additive layout: each node at the sum of the vectors of the irreducibles above it, so that
//! edges which add the same attributes are parallel.

mod search;
mod sums;

use super::labels::footprint;
use super::routes::Router;
use super::{Graph, Layout, Placement, Poset};
use crate::Point;
use sums::Sums;

/// The most nodes for which it is tried unasked, and at all.
const SMALL: usize = 40;
const LARGEST: usize = 600;
/// The steps of a search for each pair of edges, and at most where it is unasked and asked for.
const STEPS_EACH: usize = 16_000;
const UNASKED: usize = 8_000_000;
const ASKED: usize = 60_000_000;
/// The least length of a step of the grid.
const UNIT: f64 = 30.0;

/// The additive drawing if that is clear and not plainly worse than the layered one.
pub fn unless_worse(graph: &Graph, poset: &Poset, layered: Placement) -> Placement {
    if poset.len() > SMALL {
        return layered;
    }
    let area = |placement: &Placement| placement.bounds.width * placement.bounds.height;
    let good = |additive: &Placement| {
        additive.bends() == 0
            && additive.crossings() <= layered.crossings() * 3 / 2 + 1
            && area(additive) <= 3.0 * area(&layered)
            // On a page, a flat picture is shrunk to fit.
            && additive.bounds.width <= (2.0 * additive.bounds.height).max(1.25 * layered.bounds.width)
    };
    within(graph, poset, UNASKED).filter(good).unwrap_or(layered)
}

/// Gives nothing for a graph that is too large, or whose nodes no vectors were found to part.
pub fn place(graph: &Graph, poset: &Poset) -> Option<Placement> {
    (poset.len() <= LARGEST).then(|| within(graph, poset, ASKED))?
}

fn within(graph: &Graph, poset: &Poset, steps: usize) -> Option<Placement> {
    let steps = (graph.edges.len().pow(2).saturating_mul(STEPS_EACH)).min(steps);
    let found = [(poset, 1.0), (&poset.dual(), -1.0)].map(|(poset, down)| {
        let (cost, mut points) = search::run(&Sums::new(poset)?, graph, down, steps)?;
        points.iter_mut().for_each(|point| point.y *= down);
        Some((cost, points))
    });
    let (_, points) = found.into_iter().flatten().min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(Placement::of_centres(graph, scaled(graph, &points)?, Layout::Additive))
}

/// Stretches the grid until the labels have room and, if that helps, until the edges are clear.
fn scaled(graph: &Graph, points: &[Point]) -> Option<Vec<Point>> {
    let units = std::iter::successors(Some(UNIT), |unit| Some((unit * 1.1_f64).round())).take(48);
    let scales = units.flat_map(|unit| [1.0, 1.15, 1.3].map(|wide| (unit * wide, unit)));
    let scale = |(x, y): (f64, f64)| -> Vec<Point> {
        points.iter().map(|point| Point { x: point.x * x, y: point.y * y }).collect()
    };
    let mut roomy = scales.map(scale).filter(|centres| has_room(graph, centres)).peekable();
    let tightest = roomy.peek()?.clone();
    let straight = roomy.take(16).find(|centres| {
        let router = Router::new(graph, centres);
        graph.edges.iter().all(|&edge| router.is_clear(edge, &edge.map(|v| centres[v as usize])))
    });
    Some(straight.unwrap_or(tightest))
}

fn has_room(graph: &Graph, centres: &[Point]) -> bool {
    let boxes = |node: usize| footprint(&graph.nodes[node], centres[node]);
    let meet = |a, b| boxes(a).any(|own| boxes(b).any(|other| own.grown(10.0).overlaps(other)));
    (0..centres.len()).all(|a| (0..a).all(|b| !meet(a, b)))
}
