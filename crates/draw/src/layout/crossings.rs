//! Counts the crossings of a drawing from its lines alone.

use super::Placement;
use crate::Point;
use crate::geometry::Segment;

impl Placement {
    /// How often one edge passes from one side of another to its other side. Meeting in a node
    /// is no crossing. Only `routes` is read, so this can measure any program's drawing.
    pub fn crossings(&self) -> usize {
        let mut pieces = Vec::new();
        for (edge, route) in self.routes.iter().enumerate() {
            let downwards = |Segment(a, b)| if a.y <= b.y { Segment(a, b) } else { Segment(b, a) };
            // A tiny shift of its own keeps an edge's corners off all other lines, so that a
            // crossing at a corner counts once.
            let shift = 1e-6 * (1.0 + edge as f64).sqrt();
            let mut route = route.clone();
            for corner in route.iter_mut().skip(1).rev().skip(1) {
                *corner = corner.moved(shift, shift * 0.37);
            }
            pieces.extend(Segment::all(&route).map(|line| (downwards(line), edge)));
        }
        pieces.sort_by(|a, b| a.0.0.y.total_cmp(&b.0.0.y));
        let later = |(at, &(line, edge)): (usize, &(Segment, usize))| {
            let beside = pieces[at + 1..].iter().take_while(|(other, _)| other.0.y < line.1.y);
            beside.filter(|&&(other, owner)| owner != edge && cross(line, other)).count()
        };
        pieces.iter().enumerate().map(later).sum()
    }
}

/// Whether each line has its ends on opposite sides of the other.
pub fn cross(a: Segment, b: Segment) -> bool {
    let parts = |line: Segment, p: Point, q: Point| line.side(p) * line.side(q) < 0.0;
    parts(a, b.0, b.1) && parts(b, a.0, a.1)
}
