//! Puts each label beside its node, off the nodes and other labels, and off edges where it can.

use super::index::Index;
use super::{Graph, Node};
use crate::geometry::Segment;
use crate::{Point, Rect, Size};

/// Between a label and its circle.
pub const LABEL_GAP: f64 = 3.0;
/// A label this near another node could be taken for that one's, and this near, it would be.
const DOUBT: f64 = 26.0;
const MISTAKE: f64 = 7.0;
/// Of the lines near a node, only so many are weighed: no place among more is clear.
const LINES: usize = 48;

/// A label is numbered twice its node, plus one if it belongs below.
struct Labeller<'a> {
    nodes: &'a [Node],
    centres: &'a [Point],
    circles: Index,
    taken: Index,
    lines: Vec<Vec<Segment>>,
}

pub fn place(graph: &Graph, centres: &[Point], routes: &[Vec<Point>]) -> Vec<[Option<Rect>; 2]> {
    let nodes = &graph.nodes[..];
    let circle = |node: usize| (node, Rect::around(centres[node], nodes[node].radius));
    let circles = Index::new((0..nodes.len()).map(circle));
    let lines = lines_near(nodes, centres, routes);
    let mut labeller = Labeller { nodes, centres, circles, taken: Index::default(), lines };
    let sizes = nodes.iter().flat_map(|node| [node.above, node.below]).enumerate();
    let sizes: Vec<(usize, Size)> =
        sizes.filter_map(|(label, size)| Some((label, size?))).collect();
    let mut boxes = vec![None; 2 * nodes.len()];

    // Layouts leave room straight above and below a node. All claim it before any looks elsewhere.
    for &(label, size) in &sizes {
        let (home, _) = labeller.spots(label, size, 0.0)[0];
        if labeller.cost(label, home).is_some() {
            labeller.taken.insert(label, home);
            boxes[label] = Some(home);
        }
    }
    for last in [false, false, true] {
        for &(label, size) in &sizes {
            let old = boxes[label];
            let found = labeller.best(label, size, 0.0).or(old);
            boxes[label] = found.or_else(|| last.then(|| labeller.stray(label, size)));
            if let Some(new) = boxes[label].filter(|&new| Some(new) != old) {
                old.into_iter().for_each(|old| labeller.taken.remove(label, old));
                labeller.taken.insert(label, new);
            }
        }
    }
    boxes.as_chunks().0.to_vec()
}

/// The box of a node's circle, and those of its labels when they are straight above and below it.
pub fn footprint(node: &Node, centre: Point) -> impl Iterator<Item = Rect> + Clone + use<> {
    let reach = node.radius + LABEL_GAP;
    let at = |Size { width, height }, y| Rect { x: centre.x - width / 2.0, y, width, height };
    let above = node.above.map(|size| at(size, centre.y - reach - size.height));
    let below = node.below.map(|size| at(size, centre.y + reach));
    [Some(Rect::around(centre, node.radius)), above, below].into_iter().flatten()
}

/// The box of a node with its labels, about the origin.
pub fn extent(node: &Node) -> Rect {
    footprint(node, Point::default()).fold(Rect::default(), Rect::union)
}

/// For each node, the pieces of edges that its labels could cover.
fn lines_near(nodes: &[Node], centres: &[Point], routes: &[Vec<Point>]) -> Vec<Vec<Segment>> {
    let reach = |node: usize| {
        let sizes = [nodes[node].above, nodes[node].below].into_iter().flatten();
        let boxes = sizes.map(|Size { width, height }| {
            let Point { x, y } = centres[node].moved(-width, -height);
            Rect { x, y, width: 2.0 * width, height: 2.0 * height }
        });
        Some(boxes.reduce(Rect::union)?.grown(nodes[node].radius + 2.0 * LABEL_GAP))
    };
    let reaches: Vec<Option<Rect>> = (0..nodes.len()).map(reach).collect();
    let index = Index::new(reaches.iter().enumerate().filter_map(|(v, &rect)| Some((v, rect?))));
    let mut lines = vec![Vec::new(); nodes.len()];
    let mut latest = vec![usize::MAX; nodes.len()];
    for (number, line) in routes.iter().flat_map(|route| Segment::all(route)).enumerate() {
        for node in index.along(line) {
            if std::mem::replace(&mut latest[node], number) != number
                && lines[node].len() < LINES
                && reaches[node].is_some_and(|reach| line.length_in(reach) > 0.0)
            {
                lines[node].push(line);
            }
        }
    }
    lines
}

impl Labeller<'_> {
    /// The places for a label at a distance from its circle, each with a cost for being off centre.
    fn spots(&self, label: usize, Size { width, height }: Size, away: f64) -> [(Rect, f64); 9] {
        let centre = self.centres[label / 2];
        let reach = self.nodes[label / 2].radius + LABEL_GAP + away;
        let spot = |dx: f64, dy: f64, cost: f64| {
            let y = if label.is_multiple_of(2) { centre.y - dy - height } else { centre.y + dy };
            (Rect { x: centre.x + dx, y, width, height }, cost)
        };
        let (corner, side) = (reach * 0.72, reach + 1.0);
        let level = -height.min(14.0) * 0.4;
        [
            spot(-width / 2.0, reach, 0.0),
            spot(corner, corner, 5.0),
            spot(-corner - width, corner, 5.5),
            spot(side, 1.0, 6.0),
            spot(-side - width, 1.0, 6.5),
            spot(side + 1.0, level, 9.0),
            spot(-side - 1.0 - width, level, 9.5),
            spot(-width * 0.15, reach, 7.0),
            spot(-width * 0.85, reach, 7.5),
        ]
    }

    /// How bad a place is, unless it is taken.
    fn cost(&self, label: usize, rect: Rect) -> Option<f64> {
        let mut cost = 0.0_f64;
        for (other, id) in self.taken.within(rect.grown(8.0)).filter(|&(_, id)| id != label) {
            if other.overlaps(rect.grown(0.5)) {
                return None;
            }
            // Labels that nearly touch read as one.
            cost = cost.max(if id / 2 == label / 2 { 4.0 } else { 20.0 });
        }
        for (_, node) in self.circles.within(rect.grown(DOUBT)).filter(|&(_, v)| v != label / 2) {
            let room = rect.distance(self.centres[node]) - self.nodes[node].radius;
            if room < 1.0 {
                return None;
            }
            cost = cost.max(if room < MISTAKE { 1e6 } else { 5.0 } * (DOUBT - room));
        }
        let covered = self.lines[label / 2].iter().map(|line| line.length_in(rect.grown(1.0)));
        Some(cost + covered.map(|length| length + length.min(6.0)).sum::<f64>())
    }

    fn best(&self, label: usize, size: Size, away: f64) -> Option<Rect> {
        let spots = self.spots(label, size, away).into_iter();
        let free = spots.filter_map(|(rect, cost)| Some((rect, cost + self.cost(label, rect)?)));
        free.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(rect, _)| rect)
    }

    /// The nearest place to be found for a label that has none next to its node.
    fn stray(&self, label: usize, size: Size) -> Rect {
        let mut away = 4.0;
        loop {
            if let Some(rect) = self.best(label, size, away) {
                return rect;
            }
            away *= 1.15;
        }
    }
}
