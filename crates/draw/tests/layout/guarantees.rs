//! What holds for any order.

use concepta_draw::Size;
use concepta_draw::layout::{Graph, Layout};
use proptest::prelude::*;

use crate::check;
use crate::orders::{LAYOUTS, config, graph, plain, product};

fn is_clear_and_repeatable(layout: Layout, graph: &Graph) {
    let (placement, again) = (layout.place(graph), layout.place(graph));
    check::guarantees(graph, &placement);
    check::labels_are_close(graph, &placement);
    assert_eq!(format!("{placement:?}"), format!("{again:?}"));
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn layered_drawings_are_clear(graph in graph()) {
        is_clear_and_repeatable(Layout::Layered, &graph);
    }
}

proptest! {
    #![proptest_config(config(10))]

    #[test]
    fn additive_drawings_are_clear(graph in graph()) {
        is_clear_and_repeatable(Layout::Additive, &graph);
    }

    #[test]
    fn default_drawings_are_clear(graph in graph()) {
        is_clear_and_repeatable(Layout::Auto, &graph);
    }
}

#[test]
fn tiny_and_unconnected_graphs_are_drawn() {
    for graph in [plain(0, []), plain(1, []), plain(7, []), plain(5, [[1, 0], [3, 2]])] {
        LAYOUTS.into_iter().for_each(|layout| is_clear_and_repeatable(layout, &graph));
    }
}

#[test]
fn a_long_chain_and_a_wide_row_are_drawn_straight() {
    let chain = plain(2000, (1..2000).map(|node| [node, node - 1]));
    let row = plain(2002, (2..2002).flat_map(|node| [[node, 0], [1, node]]));
    for mut graph in [chain, row] {
        graph
            .nodes
            .iter_mut()
            .for_each(|node| node.above = Some(Size { width: 40.0, height: 14.0 }));
        let placement = Layout::Additive.place(&graph);
        check::guarantees(&graph, &placement);
        assert_eq!(placement.layout, Layout::Layered);
        assert!(placement.routes.iter().all(|route| route.len() == 2));
    }
}

#[test]
fn a_dense_lattice_is_clear_and_no_flat_smear() {
    let graph = product(&[1; 9]);
    let placement = Layout::Auto.place(&graph);
    check::guarantees(&graph, &placement);
    assert!(placement.bounds.width < 2.0 * placement.bounds.height);
}

#[test]
fn edges_too_long_to_get_waypoints_are_clear() {
    let chain = (1..600).map(|node| [node, node - 1]);
    let graph = plain(1000, chain.chain((600..1000).flat_map(|node| [[node, 0], [599, node]])));
    check::guarantees(&graph, &Layout::Layered.place(&graph));
}
