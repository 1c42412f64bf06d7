//! Looks for small whole vectors that give a clear drawing, by threshold accepting.

use super::UNIT;
use super::sums::Sums;
use crate::geometry::Segment;
use crate::layout::Graph;
use crate::layout::crossings::cross;
use crate::layout::labels::extent;
use crate::layout::random::Random;
use crate::{Point, Rect};

/// A vector goes at least so far down.
const DROP: i32 = 2;
/// How near a node may be to an edge, in steps of the grid.
const OFF_EDGE: f64 = 0.6;
/// What faults cost, in crossings.
const ON_EDGE: f64 = 12.0;
const ON_NODE: f64 = 1000.0;
const LENGTH: f64 = 0.12;
const RESTARTS: usize = 4;

struct Search<'a> {
    sums: &'a Sums,
    edges: &'a [[u32; 2]],
    /// For each node, its box with its labels, in steps of the grid at its usual scale.
    boxes: Vec<Rect>,
    /// For each vector, what it costs not to continue its chain.
    kinks: Vec<f64>,
    steps: usize,
}

/// The best drawing found and its cost, unless two of its nodes are in one place. `down` is -1
/// for sums that grow upwards.
pub fn run(sums: &Sums, graph: &Graph, down: f64, budget: usize) -> Option<(f64, Vec<Point>)> {
    let count = sums.chains.len();
    let reach = (count + 2).min(40);
    let mut random = Random::default();
    let on_grid = |node| {
        let rect = extent(node).grown(5.0).union(Rect::around(Point::default(), 0.9 * UNIT));
        let y = if down > 0.0 { rect.y } else { -rect.bottom() };
        let [x, y, width, height] = [rect.x, y, rect.width, rect.height].map(|px| px / UNIT);
        Rect { x, y, width, height }
    };
    let boxes = graph.nodes.iter().map(on_grid).collect();
    let kinks =
        (0..count).map(|vector| if sums.is_sole_heir(vector) { 1.5 } else { 0.2 }).collect();
    let mut search = Search { sums, edges: &graph.edges, boxes, kinks, steps: 0 };
    let mut best = (f64::INFINITY, vec![[0, DROP]; count]);
    let span = (budget / RESTARTS).max(20_000);
    for _ in 0..RESTARTS.min(count) {
        let any = |random: &mut Random| random.below(2 * reach + 1) as i32 - reach as i32;
        let mut vectors: Vec<_> = (0..count).map(|_| [any(&mut random), DROP]).collect();
        for vector in (0..count).filter(|&vector| sums.is_sole_heir(vector)) {
            vectors[vector] = vectors[sums.chains[vector].unwrap_or(vector)];
        }
        search.steps = 0;
        let mut cost = f64::INFINITY;
        while search.steps < span {
            let next = vary(sums, &vectors, any(&mut random), &mut random);
            let heat = 1.0 - search.steps as f64 / span as f64;
            let limit = cost + heat * heat * random.below(100) as f64 / 100.0 * (2.0 + cost / 8.0);
            if let Some(found) = search.cost(&next, if cost.is_finite() { limit } else { cost }) {
                (cost, vectors) = (found, next);
                if cost < best.0 {
                    best = (cost, vectors.clone());
                }
            }
        }
    }
    let points = sums.points(&best.1);
    let parted = (0..points.len()).all(|node| !points[..node].contains(&points[node]));
    parted.then_some((best.0, points))
}

/// Changes one or two vectors. Mostly, those that continued a chain go on doing so.
fn vary(sums: &Sums, vectors: &[[i32; 2]], anywhere: i32, random: &mut Random) -> Vec<[i32; 2]> {
    let mut next = vectors.to_vec();
    let (one, other) = (random.below(next.len()), random.below(next.len()));
    let step = [-2, -1, 1, 2][random.below(4)];
    match random.below(10) {
        0 | 1 => next[one][0] = anywhere,
        2 | 3 => next[one][0] += step,
        4 => next[one][1] = DROP + random.below(3) as i32,
        5 => next[one] = [next[one][0] + step, DROP + random.below(3) as i32],
        6 => next.swap(one, other),
        7 => next[one] = sums.chains[one].map_or([0, DROP], |above| next[above]),
        8 => next[one] = [-next[other][0], next[other][1]],
        _ => (next[one][0], next[other][0]) = (next[one][0] + step, next[other][0] - step),
    }
    // Two that mirrored each other go on doing so, half of the time.
    let mirror = |[x, y]: [i32; 2]| [-x, y];
    let twin = vectors.iter().position(|&twin| twin[0] != 0 && twin == mirror(vectors[one]));
    if let Some(twin) = twin.filter(|&twin| twin != other && random.below(2) == 0) {
        next[twin] = mirror(next[one]);
    }
    if random.below(4) > 0 {
        for (vector, above) in sums.chains.iter().enumerate().filter(|&(vector, _)| vector != one) {
            if let Some(above) = above.filter(|&above| vectors[above] == vectors[vector]) {
                next[vector] = next[above];
            }
        }
    }
    next
}

impl Search<'_> {
    /// Gives nothing as soon as the cost passes a limit. The cheap terms come first.
    fn cost(&mut self, vectors: &[[i32; 2]], limit: f64) -> Option<f64> {
        let points = self.sums.points(vectors);
        let line = |&[a, b]: &[u32; 2]| Segment(points[a as usize], points[b as usize]);
        let lines: Vec<Segment> = self.edges.iter().map(line).collect();
        self.steps += 40 + 4 * (points.len() + lines.len());
        let mut cost = self.untidiness(vectors, &points);
        // How much the grid must grow for all labels to have room.
        let mut growth = 1.0_f64;
        for (node, (&point, own)) in points.iter().zip(&self.boxes).enumerate() {
            self.steps += node;
            for (other, theirs) in points[..node].iter().zip(&self.boxes) {
                let (dx, dy) = ((other.x - point.x).abs(), other.y - point.y);
                let wide = (own.width + theirs.width) / 2.0;
                let high = if dy > 0.0 { own.bottom() - theirs.y } else { theirs.bottom() - own.y };
                if dx == 0.0 && dy == 0.0 {
                    cost += ON_NODE;
                } else if dx * growth < wide && dy.abs() * growth < high {
                    growth = (wide / dx).min(high / dy.abs());
                }
            }
        }
        cost += LENGTH * growth * lines.iter().map(|line| line.length()).sum::<f64>();
        for (at, &line) in lines.iter().enumerate() {
            self.steps += at + points.len();
            let near = OFF_EDGE * line.length();
            for &point in points.iter().filter(|&&point| line.side(point).abs() < near) {
                let distance = line.distance(point);
                if distance < OFF_EDGE && point != line.0 && point != line.1 {
                    cost += if distance < OFF_EDGE * 0.7 { ON_EDGE } else { 1.0 };
                }
            }
            cost += lines[..at].iter().filter(|&&other| cross(line, other)).count() as f64;
            if cost > limit {
                return None;
            }
        }
        Some(cost)
    }

    /// Level rows, straight chains, mirrored slopes and balance about the top all look tidy.
    fn untidiness(&self, vectors: &[[i32; 2]], points: &[Point]) -> f64 {
        let of_vector = |(at, &[x, y]): (usize, &[i32; 2])| {
            let is_kink = self.sums.chains[at].is_some_and(|above| vectors[above] != [x, y]);
            self.kinks[at] * f64::from(is_kink)
                + 0.5 * f64::from(y != DROP)
                + 0.3 * f64::from(x.abs() == 1)
                + 0.7 * f64::from(!vectors.contains(&[-x, y]))
        };
        let (left, right) = points.iter().fold((0.0, 0.0), |(a, b), p| (p.x.min(a), p.x.max(b)));
        vectors.iter().enumerate().map(of_vector).sum::<f64>() + 0.3 * (left + right).abs()
    }
}
