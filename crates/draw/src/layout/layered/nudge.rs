//! Slides the nodes of a small picture along their rows until every edge can be straight.

use super::coordinates::distance;
use crate::Point;
use crate::geometry::Segment;
use crate::layout::crossings::cross;
use crate::layout::{Graph, Poset};

/// The most edges for which this is tried, and the rounds over all nodes.
const EDGES: usize = 200;
const ROUNDS: usize = 8;
/// The room that an edge should leave a circle.
const ROOM: f64 = 10.0;
/// What a pixel less than that costs, and a pixel of an edge's length, in crossings.
const GRAZE: f64 = 0.7;
const LENGTH: f64 = 0.012;

/// Gives nothing for a large graph.
pub fn centres(graph: &Graph, poset: &Poset, centres: &[Point]) -> Option<Vec<Point>> {
    if graph.edges.len() > EDGES {
        return None;
    }
    let mut centres = centres.to_vec();
    for _ in 0..ROUNDS {
        let mut moved = false;
        for node in 0..centres.len() {
            let best = best_place(graph, poset, &centres, node);
            moved |= std::mem::replace(&mut centres[node], best) != best;
        }
        if !moved {
            break;
        }
    }
    Some(centres)
}

fn best_place(graph: &Graph, poset: &Poset, centres: &[Point], node: usize) -> Point {
    let here = centres[node];
    let others = || centres.iter().zip(&graph.nodes).enumerate().filter(|&(v, _)| v != node);
    let graze = |line: Segment, centre: Point, radius: f64| {
        GRAZE * (radius + ROOM - line.distance(centre)).max(0.0)
    };
    // A node stays at its height, so the same lines and nodes lie beside its edges wherever it goes.
    let lines = |top: f64, bottom: f64| -> Vec<Segment> {
        let foreign = graph.edges.iter().filter(|edge| !edge.contains(&(node as u32)));
        let lines = foreign.map(|&[a, b]| Segment(centres[a as usize], centres[b as usize]));
        lines.filter(|line| line.0.y > top && line.1.y < bottom).collect()
    };
    let passing = lines(here.y, here.y);
    let beside = |&end: &usize| {
        let (top, bottom) = (here.y.min(centres[end].y), here.y.max(centres[end].y));
        let between = others().filter(|(_, (at, _))| top < at.y && at.y < bottom);
        let circles: Vec<_> = between.map(|(_, (&at, other))| (at, other.radius)).collect();
        (centres[end], lines(top, bottom), circles)
    };
    let edges: Vec<_> = poset.uppers[node].iter().chain(&poset.lowers[node]).map(beside).collect();
    let cost = |at: Point| {
        let mut cost = passing.iter().map(|&line| graze(line, at, graph.nodes[node].radius)).sum();
        for (end, lines, circles) in &edges {
            let line = Segment(at, *end);
            cost += LENGTH * line.length()
                + lines.iter().filter(|&&other| cross(line, other)).count() as f64
                + circles.iter().map(|&(centre, radius)| graze(line, centre, radius)).sum::<f64>();
        }
        cost
    };
    let is_free = |at: &Point| {
        let mut row = others().filter(|(_, (other, _))| other.y == at.y);
        row.all(|(_, (other, theirs))| {
            (other.x - at.x).abs() >= 0.999 * distance(Some(theirs), graph.nodes.get(node))
        })
    };
    // A move has to gain something worth seeing, or tidy rows would fray.
    let mut best: (f64, Point) = (cost(here) - 0.1, here);
    for step in [6.0, 12.0, 20.0, 30.0, 45.0, 60.0, 90.0, 130.0] {
        for at in [here.moved(step, 0.0), here.moved(-step, 0.0)].into_iter().filter(is_free) {
            let cost = cost(at);
            if cost < best.0 {
                best = (cost, at);
            }
        }
    }
    best.1
}
