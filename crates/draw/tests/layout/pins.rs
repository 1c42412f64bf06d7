//! Nodes that keep their places.

use concepta_draw::layout::{Graph, Layout};
use concepta_draw::{Point, Size};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::check;
use crate::orders::{LAYOUTS, config, graph, plain, product};

fn pin(mut graph: Graph, pins: &[(f64, f64)]) -> Graph {
    graph.nodes.iter_mut().zip(pins).for_each(|(node, &(x, y))| node.pinned = Some(Point { x, y }));
    graph
}

fn coordinate() -> impl Strategy<Value = f64> {
    let absurd = [f64::NAN, f64::INFINITY, f64::MIN, 1e300, 1e7, -1e7, 5e-324, 0.0];
    prop_oneof![6 => -150.0..150.0, 2 => Just(0.0), 1 => proptest::sample::select(absurd.to_vec())]
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn nodes_of_an_earlier_picture_stay(mut graph in graph(), stays in vec(any::<bool>(), 128)) {
        let earlier = Layout::Layered.place(&graph).centres;
        for ((node, centre), stays) in graph.nodes.iter_mut().zip(earlier).zip(stays) {
            node.pinned = stays.then_some(centre);
        }
        let placement = Layout::Layered.place(&graph);
        check::guarantees(&graph, &placement);
        for (node, &centre) in graph.nodes.iter().zip(&placement.centres) {
            prop_assert_eq!(node.pinned.unwrap_or(centre), centre);
        }
    }

    #[test]
    fn any_pins_give_a_clear_drawing(graph in graph(), pins in vec((coordinate(), coordinate()), 0..128)) {
        let graph = pin(graph, &pins);
        check::guarantees(&graph, &Layout::Layered.place(&graph));
    }
}

#[test]
fn one_pin_moves_the_whole_picture() {
    for layout in LAYOUTS {
        let free = layout.place(&product(&[1, 1, 1]));
        let moved = layout.place(&pin(product(&[1, 1, 1]), &[(1000.5, -70.0)]));
        assert_eq!(moved.centres[0], Point { x: 1000.5, y: -70.0 });
        assert!((moved.bounds.width - free.bounds.width).abs() < 1e-6);
        assert_eq!(moved.layout, free.layout);
    }
}

#[test]
fn a_new_node_joins_its_siblings_row() {
    let graph = pin(plain(3, [[1, 0], [2, 0]]), &[(0.0, 0.0), (0.0, 90.0)]);
    let new = Layout::Auto.place(&graph).centres[2];
    assert_eq!(new.y, 90.0);
    assert!(new.x.abs() < 100.0);
}

#[test]
fn only_pins_that_break_the_order_move() {
    let pins = [(0.0, 0.0), (0.0, -50.0), (0.0, 900.0), (200.0, 10.0)];
    let graph = pin(plain(4, [[1, 0], [2, 1], [3, 0]]), &pins);
    let centres = Layout::Auto.place(&graph).centres;
    let stayed = graph.nodes.iter().zip(centres).map(|(node, centre)| node.pinned == Some(centre));
    assert_eq!(Vec::from_iter(stayed), [true, false, true, true]);
}

#[test]
fn an_edge_bends_round_a_node_dragged_onto_it() {
    let graph = pin(plain(3, [[1, 0]]), &[(0.0, 0.0), (0.0, 200.0), (0.0, 100.0)]);
    let placement = Layout::Auto.place(&graph);
    check::guarantees(&graph, &placement);
    assert_eq!(placement.routes[0].len(), 3);
}

#[test]
fn thousands_of_pins_in_one_place_are_parted() {
    let graph = pin(plain(2000, (1..2000).map(|node| [node, 0])), &[(5.0, 5.0); 2000]);
    check::guarantees(&graph, &Layout::Auto.place(&graph));
}

#[test]
fn labels_find_room_around_a_heap_of_pins() {
    let heap = (0..400).map(|node| (f64::from(node % 20) * 26.0, f64::from(node / 20) * 26.0));
    let mut graph = pin(plain(400, []), &Vec::from_iter(heap));
    graph.nodes.iter_mut().for_each(|node| node.below = Some(Size { width: 150.0, height: 28.0 }));
    let placement = Layout::Auto.place(&graph);
    check::guarantees(&graph, &placement);
    assert!(graph.nodes.iter().zip(placement.centres).all(|(node, at)| node.pinned == Some(at)));
    assert!(placement.bounds.width < 10_000.0);
}

#[test]
fn pins_that_put_most_nodes_on_most_edges_are_given_up() {
    let column = Vec::from_iter((0..1000).map(|node| (0.0, f64::from(node) * 30.0)));
    let graph = pin(plain(1000, (1..1000).map(|node| [node, 0])), &column);
    let placement = Layout::Auto.place(&graph);
    check::guarantees(&graph, &placement);
    assert_eq!(placement.layout, Layout::Layered);
}
