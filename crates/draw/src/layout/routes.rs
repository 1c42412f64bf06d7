//! Leads edges past the nodes that they do not join.

use super::Graph;
use super::index::Index;
use crate::geometry::Segment;
use crate::{Point, Rect};

/// The least room between an edge and a circle that it passes.
pub const CLEARANCE: f64 = 3.0;
/// The least room between two circles, which every layout keeps so that an edge can get through.
pub const NODE_GAP: f64 = 3.0 * CLEARANCE;
/// How many nodes may be in the way of straight edges, beyond a few for each edge.
const HITS: usize = 50_000;

pub struct Router<'a> {
    graph: &'a Graph,
    centres: &'a [Point],
    index: Index,
}

impl<'a> Router<'a> {
    pub fn new(graph: &'a Graph, centres: &'a [Point]) -> Self {
        let halo =
            |(node, &centre): (&super::Node, _)| Rect::around(centre, node.radius + NODE_GAP);
        let index = Index::new(graph.nodes.iter().zip(centres).map(halo).enumerate());
        Router { graph, centres, index }
    }

    /// The nodes, other than an edge's own, that a line comes too close to.
    fn hits(&self, edge: [u32; 2], line: Segment) -> impl Iterator<Item = usize> {
        self.index.along(line).filter(move |&node| {
            !edge.contains(&(node as u32))
                && line.distance(self.centres[node]) < self.graph.nodes[node].radius + CLEARANCE
        })
    }

    pub fn is_clear(&self, edge: [u32; 2], route: &[Point]) -> bool {
        Segment::all(route).all(|line| self.hits(edge, line).next().is_none())
    }

    /// Whether routing all edges takes bounded work, as it does unless nodes are heaped or lined up.
    pub fn is_feasible(&self) -> bool {
        let line = |edge: [u32; 2]| {
            Segment(self.centres[edge[0] as usize], self.centres[edge[1] as usize])
        };
        let edges = self.graph.edges.iter();
        let limit = HITS + 8 * edges.len();
        edges.flat_map(|&edge| self.hits(edge, line(edge))).nth(limit).is_none()
    }

    /// A clear route that is straight, or else has as slight a bend as can be found.
    pub fn route(&self, edge: [u32; 2]) -> Vec<Point> {
        let [from, to] = edge.map(|end| self.centres[end as usize]);
        let line = Segment(from, to);
        let mut hits: Vec<usize> = self.hits(edge, line).collect();
        let share = |node: usize| line.share(self.centres[node]);
        hits.sort_by(|&a, &b| share(a).total_cmp(&share(b)).then(a.cmp(&b)));
        hits.dedup();
        let (Some(&first), Some(&last)) = (hits.first(), hits.last()) else {
            return vec![from, to];
        };
        let length = line.length();
        let beside = |node: usize, offset: f64| {
            let foot = from.towards(to, share(node));
            foot.moved((from.y - to.y) / length * offset, (to.x - from.x) / length * offset)
        };
        let away = -line.side(self.centres[first]).signum();
        for offset in [12.0, 18.0, 25.0, 34.0, 48.0].into_iter().flat_map(|d| [away * d, -away * d])
        {
            let mut route = vec![from, beside(first, offset), beside(last, offset), to];
            route.dedup();
            if route.is_sorted_by(|a, b| a.y > b.y) && self.is_clear(edge, &route) {
                return route;
            }
        }
        let mut route = vec![from];
        for node in hits {
            // These corners are too near this node to be near another.
            let (centre, reach) = (self.centres[node], self.graph.nodes[node].radius + CLEARANCE);
            route.extend(skirt(line, centre, reach + CLEARANCE / 2.0));
        }
        route.push(to);
        route
    }
}

/// Corners on a circle, by the shorter way from where a line enters it to where it leaves.
fn skirt(line: Segment, centre: Point, radius: f64) -> Vec<Point> {
    let length = line.length();
    let (dx, dy) = ((line.1.x - line.0.x) / length, (line.1.y - line.0.y) / length);
    let offset = -line.side(centre) / length;
    let half = (radius * radius - offset * offset).sqrt();
    let at = |along: f64| {
        let across = (radius * radius - along * along).max(0.0).sqrt().copysign(offset);
        centre.moved(dx * along - dy * across, dy * along + dx * across)
    };
    // These shares of the half chord keep each side within 30° of arc.
    [-1.0, -0.87, -0.5, 0.0, 0.5, 0.87, 1.0].map(|share| at(share * half)).to_vec()
}
