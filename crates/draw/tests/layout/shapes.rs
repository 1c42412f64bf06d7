//! Orders whose best drawings are known.

use std::collections::BTreeSet;

use concepta_draw::layout::{Layout, Placement};
use concepta_draw::{Point, Size};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::orders::{LAYOUTS, config, plain, product};

/// The different vectors of the edges, which must be straight.
fn vectors(placement: &Placement) -> BTreeSet<[i64; 2]> {
    let vector = |route: &Vec<Point>| {
        assert_eq!(route.len(), 2);
        [route[0].x - route[1].x, route[0].y - route[1].y].map(|length| length.round() as i64)
    };
    placement.routes.iter().map(vector).collect()
}

fn lines(routes: &[&[(f64, f64)]]) -> Placement {
    let route = |corners: &&[(f64, f64)]| corners.iter().map(|&(x, y)| Point { x, y }).collect();
    Placement { routes: routes.iter().map(route).collect(), ..Placement::default() }
}

#[test]
fn a_product_of_chains_has_one_vector_for_each() {
    for lengths in [&[5][..], &[1, 1], &[3, 4], &[1, 1, 1], &[2, 2, 1], &[1, 1, 1, 1]] {
        let placement = Layout::Auto.place(&product(lengths));
        assert_eq!(placement.layout, Layout::Additive, "{lengths:?}");
        assert_eq!(vectors(&placement).len(), lengths.len(), "{lengths:?}");
    }
}

#[test]
fn a_grid_has_no_crossing_and_a_cube_has_two() {
    for layout in LAYOUTS {
        assert_eq!(layout.place(&product(&[3, 4])).crossings(), 0);
        assert_eq!(layout.place(&product(&[1, 1, 1])).crossings(), 2);
    }
    assert_eq!(Layout::Layered.place(&product(&[12, 14])).crossings(), 0);
}

#[test]
fn a_node_sinks_towards_most_of_its_edges() {
    // 3 has no upper cover, and lies over the end of the chain.
    let centres = Layout::Layered.place(&plain(4, [[1, 0], [2, 1], [2, 3]])).centres;
    assert_eq!(centres[3].y, centres[1].y);
}

#[test]
fn a_label_steps_off_an_upright_edge() {
    let mut graph = product(&[2]);
    graph.nodes[1].above = Some(Size { width: 60.0, height: 14.0 });
    for layout in LAYOUTS {
        let placement = layout.place(&graph);
        let (label, x) = (placement.labels[1][0].unwrap(), placement.centres[1].x);
        assert!(label.x > x || label.x + label.width < x);
    }
}

#[test]
fn crossings_count_once_at_a_corner_and_never_at_a_shared_end() {
    let rising = &[(0.0, 2.0), (1.0, 1.0), (2.0, 0.0)][..];
    assert_eq!(lines(&[rising, &[(2.0, 2.0), (1.0, 1.0), (0.0, 0.0)]]).crossings(), 1);
    assert_eq!(lines(&[rising, &[(3.0, 1.0), (-1.0, 1.0)]]).crossings(), 1);
    assert_eq!(lines(&[rising, &[(0.0, 2.0), (0.0, 0.0)]]).crossings(), 0);
    assert_eq!(lines(&[rising, &[(1.0, 2.0), (0.0, 1.0), (3.0, 0.0)]]).crossings(), 2);
}

proptest! {
    #![proptest_config(config(50))]

    #[test]
    fn crossings_between_two_rows_are_inversions(ends in vec((0..9, 0..9), 0..30)) {
        let route = |&(a, b): &(i32, i32)| [(f64::from(a), 50.0), (f64::from(b), 0.0)];
        let routes: Vec<_> = ends.iter().map(route).collect();
        let inverted = |a: &(i32, i32)| ends.iter().filter(|b| a.0 < b.0 && a.1 > b.1).count();
        let counted = lines(&routes.iter().map(|route| &route[..]).collect::<Vec<_>>()).crossings();
        prop_assert_eq!(counted, ends.iter().map(inverted).sum::<usize>());
    }

    #[test]
    fn a_tree_has_no_crossing(choices in vec(any::<u32>(), 0..200)) {
        let edges = (1..).zip(&choices).map(|(node, choice)| [node, choice % node]);
        prop_assert_eq!(Layout::Layered.place(&plain(choices.len() + 1, edges)).crossings(), 0);
    }
}
