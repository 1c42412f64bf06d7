//! Finds each loose node a free place at its height, near its neighbours and off the edges.

use crate::geometry::Segment;
use crate::layout::crossings::cross;
use crate::layout::index::Index;
use crate::layout::labels::extent;
use crate::layout::routes::{CLEARANCE, NODE_GAP};
use crate::layout::{Graph, Poset};
use crate::{Point, Rect};

/// Looks at a box or a line. When they are spent, nodes go to the right of all others.
const BUDGET: usize = 40_000_000;
/// The free places that are weighed on each side, and how far apart they are at least.
const PLACES: usize = 8;
const STRIDE: f64 = 20.0;
/// Between a new node's box and those beside it.
const MARGIN: f64 = 22.0;
/// What a bent edge and a crossing are worth, in distance from the neighbours.
const BEND: f64 = 300.0;
const CROSSING: f64 = 25.0;

struct Room<'a> {
    graph: &'a Graph,
    poset: &'a Poset,
    centres: Vec<Option<Point>>,
    boxes: Index,
    /// The edges whose ends both have their places.
    lines: Vec<Segment>,
    right: f64,
    work: usize,
}

pub fn find(
    graph: &Graph,
    poset: &Poset,
    pins: &[Option<Point>],
    ys: &[f64],
    kept: &[bool],
) -> Vec<Point> {
    let (centres, boxes) = (vec![None; poset.len()], Index::default());
    let mut room = Room { graph, poset, centres, boxes, lines: vec![], right: f64::MIN, work: 0 };
    for node in (0..poset.len()).filter(|&node| kept[node]) {
        pins[node].into_iter().for_each(|pin| room.put(node, pin));
    }
    // In a row, those that were there before choose first, and then those with most to hold them.
    let mut loose: Vec<usize> = (0..poset.len()).filter(|&node| !kept[node]).collect();
    let claim = |node: usize| (pins[node].is_some(), poset.uppers[node].len());
    loose.sort_by(|&a, &b| ys[a].total_cmp(&ys[b]).then(claim(b).cmp(&claim(a))));
    let anywhere = pins.iter().flatten().next().map_or(0.0, |pin| pin.x);
    for node in loose {
        let (count, sum) = room.neighbours(node).fold((0.0, 0.0), |a, p| (a.0 + 1.0, a.1 + p.x));
        let near = if count > 0.0 { sum / count } else { anywhere };
        let wish = Point { x: pins[node].map_or(near, |pin| pin.x), y: ys[node] };
        let centre = room.choose(node, wish);
        room.put(node, centre);
    }
    room.centres.into_iter().flatten().collect()
}

impl Room<'_> {
    fn neighbours(&self, node: usize) -> impl Iterator<Item = Point> {
        let others = self.poset.uppers[node].iter().chain(&self.poset.lowers[node]);
        others.filter_map(|&other| self.centres[other])
    }

    fn put(&mut self, node: usize, centre: Point) {
        let rect = extent(&self.graph.nodes[node]).moved(centre.x, centre.y);
        self.boxes.insert(node, rect);
        self.right = self.right.max(rect.right());
        let lines: Vec<_> = self.neighbours(node).map(|other| Segment(centre, other)).collect();
        self.lines.extend(lines);
        self.centres[node] = Some(centre);
    }

    fn choose(&mut self, node: usize, wish: Point) -> Point {
        let own = extent(&self.graph.nodes[node]).grown(NODE_GAP + 1.0);
        let half = own.width / 2.0 + MARGIN - NODE_GAP;
        let at = |x: f64| Rect { x: x - half, width: 2.0 * half, ..own.moved(0.0, wish.y) };
        let mut best = (f64::INFINITY, Point { x: self.right + half, ..wish });
        for side in [1.0, -1.0] {
            let (mut x, mut weighed) = (wish.x, 0);
            while weighed < PLACES && (x - wish.x).abs() < best.0 && self.work < BUDGET {
                self.work += 16;
                if let Some((taken, _)) = self.boxes.within(at(x)).next() {
                    x = if side > 0.0 { taken.right() } else { taken.x } + side * (half + 0.5);
                    continue;
                }
                let centre = Point { x, ..wish };
                let cost = (x - wish.x).abs() + self.tangle(node, centre);
                if cost < best.0 {
                    best = (cost, centre);
                }
                weighed += 1;
                x += side * STRIDE;
            }
        }
        best.1
    }

    /// The cost of the bends and crossings that a node would bring about at a place.
    fn tangle(&mut self, node: usize, centre: Point) -> f64 {
        let grazes = |line: Segment, node: usize, centre: Point| {
            line.distance(centre) < self.graph.nodes[node].radius + 2.0 * CLEARANCE
        };
        let mut bends = self.lines.iter().filter(|&&line| grazes(line, node, centre)).count();
        let (mut crossings, mut work) = (0, self.lines.len());
        for end in self.neighbours(node) {
            let line = Segment(centre, end);
            let mut passed = self.boxes.along(line).inspect(|_| work += 1);
            bends += usize::from(passed.any(|other| {
                self.centres[other].is_some_and(|at| at != end && grazes(line, other, at))
            }));
            crossings += self.lines.iter().filter(|&&other| cross(line, other)).count();
            work += self.lines.len();
        }
        self.work += work;
        BEND * bends as f64 + CROSSING * crossings as f64
    }
}
