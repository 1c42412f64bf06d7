//! Takes the bends out of long edges, wherever the straight line is clear.

use super::rows::Rows;
use crate::Point;
use crate::geometry::Segment;
use crate::layout::Graph;
use crate::layout::routes::Router;

/// Comparisons of two links. When they are spent, any clear line is taken.
const BUDGET: usize = 30_000_000;

/// Gives each edge its route, and moves the waypoints onto it.
pub fn routes(graph: &Graph, rows: &Rows, points: &mut [Point]) -> Vec<Vec<Point>> {
    let centres = points[..graph.nodes.len()].to_vec();
    let router = Router::new(graph, &centres);
    // For each row, the links that go down from it.
    let mut links = vec![Vec::new(); rows.rows.len()];
    for step in rows.paths.iter().flat_map(|path| path.windows(2)) {
        links[rows.ranks[step[1]]].push([step[0], step[1]]);
    }
    let mut work = 0;
    let mut crossings = |path: &[usize], points: &[Point]| -> usize {
        let of_step = |step: &[usize]| {
            let others = if work < BUDGET { &links[rows.ranks[step[1]]][..] } else { &[] };
            work += others.len();
            let (low, high) = (points[step[0]].x, points[step[1]].x);
            others
                .iter()
                .filter(|&&[a, b]| (points[a].x - low) * (points[b].x - high) < 0.0)
                .count()
        };
        path.windows(2).map(of_step).sum()
    };
    let mut route = |edge: [u32; 2], path: &[usize]| {
        let bent: Vec<Point> = path.iter().map(|&vertex| points[vertex]).collect();
        if path.len() <= 2 || !router.is_clear(edge, &bent) {
            return router.route(edge);
        }
        let before = crossings(path, points);
        // Each stretch runs to the farthest waypoint that it can reach. An edge that stays bent
        // anyway gives up a corner only where that adds few crossings.
        let (mut route, mut from) = (vec![bent[0]], 0);
        while from + 1 < path.len() {
            let mut ends = (from + 2..path.len()).rev().step_by(1 + path.len() / 16);
            let reached = ends.find(|&to| {
                let line = Segment(bent[from], bent[to]);
                if !router.is_clear(edge, &[line.0, line.1]) {
                    return false;
                }
                (from + 1..to).for_each(|at| points[path[at]].x = line.x_at(bent[at].y));
                let fine =
                    to - from + 1 == path.len() || crossings(path, points) <= before + before / 8;
                if !fine {
                    (from + 1..to).for_each(|at| points[path[at]] = bent[at]);
                }
                fine
            });
            from = reached.unwrap_or(from + 1);
            route.push(bent[from]);
        }
        route
    };
    graph.edges.iter().zip(&rows.paths).map(|(&edge, path)| route(edge, path)).collect()
}
