//! Gives each new node its height, and decides which pins hold.

use crate::layout::index::Index;
use crate::layout::labels::extent;
use crate::layout::routes::NODE_GAP;
use crate::layout::{Graph, Poset};
use crate::{Point, Rect};

/// The usual drop from a node to a new one below it, and the least before pins give way.
const DROP: f64 = 72.0;
const SQUEEZE: f64 = 16.0;

/// The pin that leaves a node the least room beneath it.
#[derive(Clone, Copy)]
struct Floor {
    y: f64,
    /// The edges down to it.
    steps: f64,
}

/// For each node, its height and whether it stays at its pin.
pub fn assign(graph: &Graph, poset: &Poset, pins: &[Option<Point>]) -> (Vec<f64>, Vec<bool>) {
    let floors = floors(poset, pins);
    let mut rows: Vec<f64> = pins.iter().flatten().map(|pin| pin.y).collect();
    rows.sort_by(f64::total_cmp);
    // Many new nodes under one need a longer drop, or their edges would graze each other's circles.
    let fan = |lowers: &Vec<usize>| -> f64 {
        let new = lowers.iter().filter(|&&lower| pins[lower].is_none());
        new.map(|&lower| extent(&graph.nodes[lower]).width + 24.0).sum()
    };
    let fans: Vec<f64> = poset.lowers.iter().map(fan).collect();
    // So do the edges of a wide picture.
    let xs = || pins.iter().flatten().map(|pin| pin.x);
    let width = xs().fold(f64::MIN, f64::max) - xs().fold(f64::MAX, f64::min);
    let usual = (width / 8.0).clamp(DROP, 3.0 * DROP);
    let (mut ys, mut kept) = (vec![0.0_f64; poset.len()], vec![false; poset.len()]);
    let mut circles = Index::default();
    for &node in &poset.downwards {
        let (uppers, radius) = (&poset.uppers[node], graph.nodes[node].radius);
        let is_below = |y: f64| {
            uppers.iter().all(|&up| y > ys[up] + if kept[up] { 0.0 } else { SQUEEZE / 2.0 })
        };
        if let Some(pin) = pins[node].filter(|pin| is_below(pin.y)) {
            let crowds = |(square, other): (Rect, usize)| {
                let room = radius + square.width / 2.0 + NODE_GAP;
                pins[other].is_some_and(|other| other.distance(pin) < room)
            };
            ys[node] = pin.y;
            kept[node] = !circles.within(Rect::around(pin, radius + NODE_GAP)).any(crowds);
            if kept[node] {
                circles.insert(node, Rect::around(pin, radius));
            }
            continue;
        }
        let Some(&upper) = uppers.iter().max_by(|&&a, &&b| ys[a].total_cmp(&ys[b])) else {
            ys[node] = floors[node].map_or(rows[0], |floor| floor.y - floor.steps * DROP);
            continue;
        };
        let labels = extent(&graph.nodes[upper]).bottom() - extent(&graph.nodes[node]).y;
        let drop = usual.max(labels + 20.0).max(fans[upper] / 6.0).ceil();
        let next_row = rows.get(rows.partition_point(|&y| y < ys[upper] + 0.7 * drop));
        let y = next_row.copied().filter(|&y| y < ys[upper] + 4.0 * drop);
        let y = y.unwrap_or(ys[upper] + drop);
        let share = floors[node].map(|floor| (floor.y - ys[upper]) / (floor.steps + 1.0));
        ys[node] = match share {
            Some(share) if share >= SQUEEZE && y > ys[upper] + 1.3 * share => ys[upper] + share,
            _ => y,
        };
        let at = rows.partition_point(|&y| y < ys[node]);
        if rows.get(at) != Some(&ys[node]) {
            rows.insert(at, ys[node]);
        }
    }
    (ys, kept)
}

fn floors(poset: &Poset, pins: &[Option<Point>]) -> Vec<Option<Floor>> {
    let mut floors: Vec<Option<Floor>> = vec![None; poset.len()];
    for &node in poset.downwards.iter().rev() {
        let through = |&lower: &usize| match pins[lower] {
            Some(pin) => Some(Floor { y: pin.y, steps: 1.0 }),
            None => floors[lower].map(|floor| Floor { steps: floor.steps + 1.0, ..floor }),
        };
        let highest = |floor: &Floor| floor.y - floor.steps * SQUEEZE;
        let below = poset.lowers[node].iter().filter_map(through);
        floors[node] = below.min_by(|a, b| highest(a).total_cmp(&highest(b)));
    }
    floors
}
