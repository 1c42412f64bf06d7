//! Moves nodes aside, as little as it can, so that long edges can run straight between them.

use super::coordinates::distance;
use super::rows::Rows;
use crate::layout::Graph;

/// Corrections of one gap.
const BUDGET: usize = 100_000;
/// How far one gap may push, so that an edge which would cost too much room stays bent.
const FORCE: f64 = 350.0;

/// A sum of four nodes' x, each times a factor, which should be at least `least`.
struct Gap {
    terms: [(usize, f64); 4],
    least: f64,
    stiffness: f64,
    push: f64,
}

/// Gives each vertex the x that it should have. Neighbours may still be too close.
///
/// With every waypoint on its edge's straight line, each gap in a row is linear in the nodes' x.
/// Hildreth's method finds the nearest places that leave all gaps wide enough.
pub fn wishes(graph: &Graph, rows: &Rows, xs: &[f64], ys: &[f64]) -> Vec<f64> {
    let mut mixes: Vec<_> = (0..xs.len()).map(|vertex| [(vertex, 1.0), (vertex, 0.0)]).collect();
    let y = |vertex: usize| ys[rows.ranks[vertex]];
    for path in &rows.paths {
        if let &[lower, ref waypoints @ .., upper] = &path[..] {
            for &waypoint in waypoints {
                let share = (y(waypoint) - y(upper)) / (y(lower) - y(upper));
                mixes[waypoint] = [(lower, share), (upper, 1.0 - share)];
            }
        }
    }
    // A node with many edges is hard to move, which keeps the top and the bottom in the middle.
    let ease =
        |vertex: usize| 4.0 / (rows.links[vertex].iter().flatten().count().max(2) as f64).powi(2);
    let eases: Vec<f64> = (0..graph.nodes.len()).map(ease).collect();
    let gap = |pair: &[usize]| {
        let ([a, b], [c, d]) = (mixes[pair[0]], mixes[pair[1]]);
        let least = distance(graph.nodes.get(pair[0]), graph.nodes.get(pair[1]));
        let terms = [(a.0, -a.1), (b.0, -b.1), c, d];
        let give: f64 = terms.iter().map(|&(node, factor)| factor * factor * eases[node]).sum();
        Gap { terms, least, stiffness: 1.0 / give, push: 0.0 }
    };
    let mut gaps: Vec<Gap> = rows.rows.iter().flat_map(|row| row.windows(2)).map(gap).collect();
    let mut xs = xs.to_vec();
    let sum =
        |terms: &[(usize, f64)], xs: &[f64]| terms.iter().map(|&(v, k)| k * xs[v]).sum::<f64>();
    for _ in 0..(BUDGET / gaps.len().max(1)).min(600) {
        for gap in &mut gaps {
            let push =
                (gap.push + (gap.least - sum(&gap.terms, &xs)) * gap.stiffness).clamp(0.0, FORCE);
            gap.terms
                .iter()
                .for_each(|&(node, factor)| xs[node] += eases[node] * factor * (push - gap.push));
            gap.push = push;
        }
    }
    mixes.iter().map(|mix| sum(mix, &xs)).collect()
}
