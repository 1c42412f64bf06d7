//! Turns ordered rows into places, with room for the labels above and below each node.

use super::rows::{DOWN, Rows};
use crate::layout::labels::LABEL_GAP;
use crate::layout::{Graph, Node};
use crate::{Point, Size};

/// The least room between two circles, between two labels, and between two waypoints.
const CIRCLES: f64 = 40.0;
const LABELS: f64 = 16.0;
const WAYPOINTS: f64 = 10.0;
/// The least distance between rows.
const ROW: f64 = 64.0;
/// How many times as wide as high a picture may be, and an edge.
const ASPECT: f64 = 1.7;
const SLOPE: f64 = 4.0;

/// Gives each vertex its place.
pub fn assign(graph: &Graph, rows: &Rows) -> Vec<Point> {
    let xs = across(graph, rows);
    let ys = down(graph, rows, &xs);
    xs.iter().zip(&rows.ranks).map(|(&x, &rank)| Point { x, y: ys[rank] }).collect()
}

/// The least distance between neighbours in a row, of which a waypoint is `None`.
fn distance(left: Option<&Node>, right: Option<&Node>) -> f64 {
    let half = |label: Option<Size>| label.map_or(0.0, |size| size.width / 2.0);
    let reach = |node: &Node| half(node.above).max(half(node.below)).max(node.radius);
    match (left, right) {
        (None, None) => WAYPOINTS,
        (Some(node), None) | (None, Some(node)) => (reach(node) + 6.0).max(node.radius + 20.0),
        (Some(a), Some(b)) => {
            let labels = (half(a.above) + half(b.above)).max(half(a.below) + half(b.below));
            let mixed = (reach(a) + b.radius).max(a.radius + reach(b));
            (labels.max(mixed) + LABELS).max(a.radius + b.radius + CIRCLES)
        }
    }
}

/// Minimises the squares of the links' widths, a row at a time. The optimum is unique, and so as
/// symmetric as the order is.
fn across(graph: &Graph, rows: &Rows) -> Vec<f64> {
    let mut packed = vec![0.0; rows.ranks.len()];
    let mut xs = packed.clone();
    for row in &rows.rows {
        for pair in row.windows(2) {
            let [left, right] = [pair[0], pair[1]].map(|vertex| graph.nodes.get(vertex));
            packed[pair[1]] = packed[pair[0]] + distance(left, right);
        }
        let middle = row.last().map_or(0.0, |&last| packed[last] / 2.0);
        row.iter().for_each(|&vertex| xs[vertex] = packed[vertex] - middle);
    }
    // Runs of vertices that press on each other: their number, weight and weighted shift.
    let mut runs: Vec<(usize, f64, f64)> = Vec::new();
    for _ in 0..(200_000 / xs.len().max(1)).clamp(4, 30) {
        for row in rows.rows.iter().chain(rows.rows.iter().rev()) {
            for &vertex in row {
                let others = rows.links[vertex].iter().flatten();
                let (weight, sum) = others.fold((1e-6, 0.0), |(n, sum), &v| (n + 1.0, sum + xs[v]));
                let mut run = (1, weight, sum - weight * packed[vertex]);
                while let Some(last) = runs.pop_if(|last| last.2 * run.1 > run.2 * last.1) {
                    run = (run.0 + last.0, run.1 + last.1, run.2 + last.2);
                }
                runs.push(run);
            }
            let shifts = runs.drain(..).flat_map(|run| std::iter::repeat_n(run.2 / run.1, run.0));
            row.iter().zip(shifts).for_each(|(&vertex, shift)| xs[vertex] = packed[vertex] + shift);
        }
    }
    xs
}

/// The height of each row.
fn down(graph: &Graph, rows: &Rows, xs: &[f64]) -> Vec<f64> {
    let width = xs.iter().fold(0.0, |a, &x| x.max(a)) - xs.iter().fold(0.0, |a, &x| x.min(a));
    let even = ROW.max(width / ASPECT / (rows.rows.len().max(3) - 1) as f64);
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
