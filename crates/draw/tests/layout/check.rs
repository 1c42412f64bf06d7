//! The guarantees of every layout, checked pair by pair with geometry of its own.

use concepta_draw::layout::{Graph, Placement};
use concepta_draw::{Point, Rect};

pub fn distance(a: Point, b: Point) -> f64 {
    (a.x - b.x).hypot(a.y - b.y)
}

fn to_line(p: Point, a: Point, b: Point) -> f64 {
    let behind = |a: Point, b: Point| (p.x - a.x) * (b.x - a.x) + (p.y - a.y) * (b.y - a.y) <= 0.0;
    if behind(a, b) || behind(b, a) {
        return distance(p, a).min(distance(p, b));
    }
    ((b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x)).abs() / distance(a, b)
}

pub fn to_box(p: Point, r: Rect) -> f64 {
    let outside = |at: f64, low: f64, size: f64| (low - at).max(at - low - size).max(0.0);
    outside(p.x, r.x, r.width).hypot(outside(p.y, r.y, r.height))
}

fn apart(a: Rect, b: Rect) -> bool {
    let before = |a: Rect, b: Rect| a.x + a.width <= b.x || a.y + a.height <= b.y;
    before(a, b) || before(b, a)
}

pub fn guarantees(graph: &Graph, placement: &Placement) {
    let Placement { centres, labels, routes, bounds, .. } = placement;
    assert_eq!([centres.len(), labels.len()], [graph.nodes.len(); 2]);
    assert_eq!(routes.len(), graph.edges.len());
    let held =
        |x: f64, y: f64| assert!(to_box(Point { x, y }, *bounds) < 1e-6 && (x + y).is_finite());
    let circles =
        || graph.nodes.iter().zip(centres).map(|(node, &at)| (at, node.radius)).enumerate();

    for (node, (centre, radius)) in circles() {
        held(centre.x - radius, centre.y - radius);
        held(centre.x + radius, centre.y + radius);
        for (other, (at, theirs)) in circles().take(node) {
            assert!(distance(centre, at) > radius + theirs, "nodes {node} and {other} overlap");
        }
    }
    for (&[lower, upper], route) in graph.edges.iter().zip(routes) {
        let ends = [lower as usize, upper as usize];
        assert!(centres[ends[1]].y < centres[ends[0]].y, "{upper} is not above {lower}");
        assert_eq!([route[0], route[route.len() - 1]], ends.map(|end| centres[end]));
        route.iter().for_each(|corner| held(corner.x, corner.y));
        let others = || circles().filter(|(node, _)| !ends.contains(node));
        let in_the_way = |(_, (at, radius)): (usize, (Point, f64))| {
            to_line(at, centres[ends[0]], centres[ends[1]]) < radius + 3.001
        };
        assert!(
            route.len() == 2 || others().any(in_the_way),
            "{lower} to {upper} bends for nothing"
        );
        for (node, (centre, radius)) in others() {
            let clear =
                route.windows(2).all(|line| to_line(centre, line[0], line[1]) > radius + 1.0);
            assert!(clear, "the edge from {lower} to {upper} passes through {node}");
        }
    }
    let mut seen: Vec<Rect> = Vec::new();
    for (owner, (node, boxes)) in graph.nodes.iter().zip(labels).enumerate() {
        for ((size, rect), side) in [node.above, node.below].iter().zip(boxes).zip([-1.0, 1.0]) {
            assert_eq!(size.map(|s| (s.width, s.height)), rect.map(|r| (r.width, r.height)));
            let Some(rect) = *rect else { continue };
            held(rect.x, rect.y);
            held(rect.x + rect.width, rect.y + rect.height);
            assert!((rect.y + rect.height / 2.0 - centres[owner].y) * side > 0.0, "wrong side");
            assert!(
                seen.iter().all(|&other| apart(rect, other)),
                "a label of {owner} is on another"
            );
            for (node, (centre, radius)) in circles() {
                assert!(to_box(centre, rect) >= radius, "a label of {owner} is on {node}");
            }
            seen.push(rect);
        }
    }
}

/// Each label is next to its own circle, and nearer to that than to any other.
pub fn labels_are_close(graph: &Graph, placement: &Placement) {
    for (owner, boxes) in placement.labels.iter().enumerate() {
        for &rect in boxes.iter().flatten() {
            let room =
                |node: usize| to_box(placement.centres[node], rect) - graph.nodes[node].radius;
            assert!(room(owner) < 6.0, "a label has strayed from {owner}");
            assert!(
                (0..graph.nodes.len()).all(|node| room(node) >= room(owner)),
                "{owner} in doubt"
            );
        }
    }
}
