//! A graph in rows, in which a long edge has a waypoint in each row that it passes.

use crate::layout::Graph;

/// Past this many waypoints, the longest edges get none and are led round the nodes afterwards.
const WAYPOINTS: usize = 200_000;

pub const UP: usize = 0;
pub const DOWN: usize = 1;

/// A vertex is a node, by its own number, or a waypoint.
pub struct Rows {
    /// From the top, each from left to right.
    pub rows: Vec<Vec<usize>>,
    /// For each vertex, its row.
    pub ranks: Vec<usize>,
    /// For each vertex, its neighbours in the row `UP` and in the row `DOWN`.
    pub links: Vec<[Vec<usize>; 2]>,
    /// For each edge, its vertices from the lower end, or none.
    pub paths: Vec<Vec<usize>>,
}

impl Rows {
    pub fn new(graph: &Graph, ranks: &[usize]) -> Rows {
        let ends = |edge: usize| graph.edges[edge].map(|end| end as usize);
        let mut by_length: Vec<usize> = (0..graph.edges.len()).collect();
        by_length.sort_by_key(|&edge| ranks[ends(edge)[0]] - ranks[ends(edge)[1]]);
        let mut ranks = ranks.to_vec();
        let mut paths = vec![Vec::new(); graph.edges.len()];
        for edge in by_length {
            if ranks.len() > graph.nodes.len() + WAYPOINTS {
                break;
            }
            let [lower, upper] = ends(edge);
            let first = ranks.len();
            ranks.extend((ranks[upper] + 1..ranks[lower]).rev());
            paths[edge] = [lower].into_iter().chain(first..ranks.len()).chain([upper]).collect();
        }
        let mut links = vec![[Vec::new(), Vec::new()]; ranks.len()];
        for step in paths.iter().flat_map(|path| path.windows(2)) {
            links[step[0]][UP].push(step[1]);
            links[step[1]][DOWN].push(step[0]);
        }
        let mut rows = vec![Vec::new(); ranks.iter().max().map_or(0, |last| last + 1)];
        for (vertex, &rank) in ranks.iter().enumerate() {
            rows[rank].push(vertex);
        }
        Rows { rows, ranks, links, paths }
    }
}
