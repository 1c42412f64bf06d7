//! Turns ordered rows into places, with room for the labels above and below each node.

use super::rows::{DOWN, Rows};
use super::stretch;
use crate::layout::labels::LABEL_GAP;
use crate::layout::{Graph, Node};
use crate::{Point, Size};

/// The least distance between two nodes. It is the same for all radii, so that rows line up.
const CENTRES: f64 = 60.0;
/// The least room between two labels or circles, and between two waypoints.
const LABELS: f64 = 16.0;
const WAYPOINTS: f64 = 8.0;
/// The least distance between rows.
const ROW: f64 = 64.0;
/// How many times as wide as high a picture may be, and an edge.
const ASPECT: f64 = 1.5;
const SLOPE: f64 = 4.0;

/// Gives each vertex its place.
pub fn assign(graph: &Graph, rows: &Rows) -> Vec<Point> {
    let packed = packed(graph, rows);
    let mut xs = across(rows, &packed);
    let mut ys = down(graph, rows, &xs);
    let narrow = width(&xs);
    let wishes = stretch::wishes(graph, rows, &xs, &ys);
    for row in &rows.rows {
        settle(row, &packed, &mut xs, |vertex, _| (1.0, wishes[vertex]));
    }
    // Stretching all rows alike keeps straight edges straight.
    let growth = (width(&xs) / narrow.max(1.0)).clamp(1.0, 1.25);
    ys.iter_mut().for_each(|y| *y = (*y * growth).round());
    xs.iter().zip(&rows.ranks).map(|(&x, &rank)| Point { x, y: ys[rank] }).collect()
}

/// The least distance between neighbours in a row, of which a waypoint is `None`.
pub fn distance(left: Option<&Node>, right: Option<&Node>) -> f64 {
    let half = |label: Option<Size>| label.map_or(0.0, |size| size.width / 2.0);
    let reach = |node: &Node| half(node.above).max(half(node.below)).max(node.radius);
    match (left, right) {
        (None, None) => WAYPOINTS,
        (Some(node), None) | (None, Some(node)) => (reach(node) + 6.0).max(node.radius + 20.0),
        (Some(a), Some(b)) => {
            let labels = (half(a.above) + half(b.above)).max(half(a.below) + half(b.below));
            let mixed = (reach(a) + b.radius).max(a.radius + reach(b));
            (labels.max(mixed) + LABELS).max(a.radius + b.radius + LABELS).max(CENTRES)
        }
    }
}

/// For each vertex, its x when its row is as tight as it may be, and centred.
fn packed(graph: &Graph, rows: &Rows) -> Vec<f64> {
    let mut xs = vec![0.0; rows.ranks.len()];
    for row in &rows.rows {
        for pair in row.windows(2) {
            xs[pair[1]] =
                xs[pair[0]] + distance(graph.nodes.get(pair[0]), graph.nodes.get(pair[1]));
        }
        let middle = row.last().map_or(0.0, |&last| xs[last] / 2.0);
        row.iter().for_each(|&vertex| xs[vertex] -= middle);
    }
    xs
}

/// Minimises the squares of the links' widths, a row at a time. The optimum is unique, and so as
/// symmetric as the order is.
fn across(rows: &Rows, packed: &[f64]) -> Vec<f64> {
    let mut xs = packed.to_vec();
    for _ in 0..(30_000 / xs.len().max(1)).clamp(4, 30) {
        for row in rows.rows.iter().chain(rows.rows.iter().rev()) {
            settle(row, packed, &mut xs, |vertex, xs| {
                let others = rows.links[vertex].iter().flatten();
                others.fold((1e-6, 0.0), |(count, sum), &other| (count + 1.0, sum + xs[other]))
            });
        }
    }
    xs
}

/// Puts a row as near to where it is pulled as its distances allow. A pull is a weight, and that
/// times an x.
fn settle(
    row: &[usize],
    packed: &[f64],
    xs: &mut [f64],
    pull: impl Fn(usize, &[f64]) -> (f64, f64),
) {
    // Runs of vertices that press on each other: their number, weight and weighted shift.
    let mut runs: Vec<(usize, f64, f64)> = Vec::new();
    for &vertex in row {
        let (weight, sum) = pull(vertex, xs);
        let mut run = (1, weight, sum - weight * packed[vertex]);
        while let Some(last) = runs.pop_if(|last| last.2 * run.1 > run.2 * last.1) {
            run = (run.0 + last.0, run.1 + last.1, run.2 + last.2);
        }
        runs.push(run);
    }
    let shifts = runs.into_iter().flat_map(|run| std::iter::repeat_n(run.2 / run.1, run.0));
    row.iter().zip(shifts).for_each(|(&vertex, shift)| xs[vertex] = packed[vertex] + shift);
}

fn width(xs: &[f64]) -> f64 {
    xs.iter().fold(0.0, |a, &x| x.max(a)) - xs.iter().fold(0.0, |a, &x| x.min(a))
}

/// The height of each row.
fn down(graph: &Graph, rows: &Rows, xs: &[f64]) -> Vec<f64> {
    let even = ROW.max(width(xs) / ASPECT / (rows.rows.len().max(3) - 1) as f64);
    let reach = |row: &[usize], label: fn(&Node) -> Option<Size>| {
        let nodes = row.iter().filter_map(|&vertex| graph.nodes.get(vertex));
        let height = |node| label(node).map_or(0.0, |size| size.height + LABEL_GAP);
        nodes.map(|node| node.radius + height(node)).fold(0.0, f64::max)
    };
    let mut ys = vec![0.0];
    for pair in rows.rows.windows(2) {
        let labels = reach(&pair[0], |node| node.below) + reach(&pair[1], |node| node.above);
        let spans = pair[0].iter().flat_map(|&upper| {
            rows.links[upper][DOWN].iter().map(move |&lower| (xs[upper] - xs[lower]).abs())
        });
        let flattest = spans.fold(0.0, f64::max);
        ys.push(ys[ys.len() - 1] + even.max(labels + LABELS).max(flattest / SLOPE).round());
    }
    ys
}
