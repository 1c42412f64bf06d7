//! Graphs to lay out.

use std::collections::BTreeSet;

use concepta_draw::Size;
use concepta_draw::layout::{Graph, Layout, Node};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub const LAYOUTS: [Layout; 3] = [Layout::Auto, Layout::Layered, Layout::Additive];

pub fn config(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(8);
    ProptestConfig {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Default::default()
    }
}

pub fn plain(nodes: usize, edges: impl IntoIterator<Item = [u32; 2]>) -> Graph {
    let node = Node { radius: 8.0, ..Node::default() };
    Graph { nodes: vec![node; nodes], edges: edges.into_iter().collect() }
}

/// Sets as bits, each below its subsets.
pub fn inclusion(sets: &[u32]) -> Graph {
    let below = |a: u32, b: u32| a != b && a & b == b;
    let covers = |a, b| below(a, b) && !sets.iter().any(|&c| below(a, c) && below(c, b));
    let ids = 0..sets.len() as u32;
    let pairs = ids.clone().flat_map(|a| ids.clone().map(move |b| [a, b]));
    plain(sets.len(), pairs.filter(|&[a, b]| covers(sets[a as usize], sets[b as usize])))
}

/// The product of chains with these numbers of edges.
pub fn product(lengths: &[u32]) -> Graph {
    let longer = |sets: Vec<u32>, &length: &u32| {
        let steps = |set: u32| (0..=length).map(move |step| (set << length) | ((1 << step) - 1));
        sets.into_iter().flat_map(steps).collect()
    };
    inclusion(&lengths.iter().fold(vec![0], longer))
}

fn node() -> impl Strategy<Value = Node> {
    let size = |(width, lines)| Size { width, height: 14.0 * f64::from(lines) };
    let label = || proptest::option::weighted(0.4, (8.0..200.0, 1..5).prop_map(size));
    (4.0..14.0, label(), label()).prop_map(|(radius, above, below)| Node {
        radius,
        above,
        below,
        pinned: None,
    })
}

/// Lattices, their upper parts, and orders that are neither, with nodes and labels of all sizes.
pub fn graph() -> impl Strategy<Value = Graph> {
    (vec(0..128_u32, 0..24), 0..3, vec(node(), 128)).prop_map(|(rows, kind, mut nodes)| {
        let mut sets: BTreeSet<u32> = rows.iter().copied().collect();
        if kind > 0 {
            sets = BTreeSet::from([127]);
            for row in rows {
                sets.extend(sets.clone().iter().map(|set| set & row));
            }
            sets.retain(|set| kind == 1 || set.count_ones() < 4);
        }
        nodes.truncate(sets.len());
        Graph { nodes, ..inclusion(&Vec::from_iter(sets)) }
    })
}
