//! Labels, parts and arrows against their definitions.

use std::collections::BTreeSet;

use concepta_core::{Context, Criteria, Diagram, Lattice, Miner, Size};
use concepta_draw::{BestPart, Figure, Label, Labels, Layout, Point, Scene, Style};
use concepta_stream::{Reach, Timeline};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const ATTRIBUTES: usize = 6;

type Names = BTreeSet<String>;

fn row(bits: u32) -> impl Iterator<Item = String> {
    (0..32).filter(move |bit| bits >> bit & 1 == 1).map(|bit| format!("a{bit}"))
}

fn context(rows: &[u32]) -> Context {
    Context::from_rows(rows.iter().enumerate().map(|(at, &bits)| (format!("o{at}"), row(bits))))
}

fn rows() -> impl Strategy<Value = Vec<u32>> {
    vec(0..1_u32 << ATTRIBUTES, 0..9)
}

fn style() -> Style {
    Style { names: 100, layout: Layout::Layered, ..Style::default() }
}

fn split(text: &str) -> Names {
    text.split([',', ' ']).filter(|name| !name.is_empty()).map(String::from).collect()
}

fn names(label: &Option<Label>) -> Names {
    label.as_ref().map(|label| split(&label.lines.join(" "))).unwrap_or_default()
}

/// The names that a reader finds at a node, and by going up from it or down.
fn read(scene: &Scene, place: usize, upwards: bool) -> Names {
    let node = &scene.nodes[place];
    let mut found = names(if upwards { &node.above } else { &node.below });
    for edge in &scene.edges {
        let [from, to] = if upwards { [edge.lower, edge.upper] } else { [edge.upper, edge.lower] };
        if from == place {
            found.extend(read(scene, to, upwards));
        }
    }
    found
}

fn sides(diagram: &dyn Diagram, place: usize) -> [Names; 2] {
    let (context, mut intent) = (diagram.context(), Vec::new());
    diagram.intent_at(place, &mut intent);
    [
        intent.iter().map(|&id| context.attribute_name(id).into()).collect(),
        diagram.extent_at(place).iter().map(|&id| context.object_name(id).into()).collect(),
    ]
}

/// Reading the picture as its legend says gives each node, and no label could be left out.
fn assert_reads_back(diagram: &dyn Diagram) {
    let scene = Figure::new(diagram, &style()).scene();
    let full = Figure::new(diagram, &Style { labels: Labels::Full, ..style() }).scene();
    for (place, node) in full.nodes.iter().enumerate() {
        assert_eq!([true, false].map(|way| read(&scene, place, way)), sides(diagram, place));
        assert_eq!([&node.above, &node.below].map(names), sides(diagram, place));
        let reduced = &scene.nodes[place];
        assert_eq!(node.own_attributes, reduced.above.is_some());
        assert_eq!(node.own_objects, reduced.below.is_some());
    }
    for edge in &scene.edges {
        let [lower, upper] = [edge.lower, edge.upper].map(|end| &scene.nodes[end]);
        assert!(names(&lower.above).is_disjoint(&sides(diagram, edge.upper)[0]));
        assert!(names(&upper.below).is_disjoint(&sides(diagram, edge.lower)[1]));
        assert!(lower.radius <= upper.radius);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn labels_read_back_as_the_concepts(rows in rows(), count in 1..30_usize) {
        let lattice = Lattice::build(context(&rows)).unwrap();
        assert_reads_back(&lattice.select(&Criteria::default()));
        assert_reads_back(&lattice.select(&Criteria { count: Some(count), ..Criteria::default() }));
        assert_reads_back(&lattice.ea());
        assert_reads_back(&Miner::new().aoc_poset(lattice.context()).unwrap());
    }

    #[test]
    fn a_part_has_the_best_supports_and_all_above_them(rows in rows(), count in 1..30_usize) {
        let lattice = Lattice::build(context(&rows)).unwrap();
        let style = Style { nodes: Some(count), ..style() };
        let (listing, ea) = (lattice.select(&Criteria::default()), lattice.ea());
        for diagram in [&listing as &dyn Diagram, &ea] {
            let scene = Figure::best(diagram, &style).scene();
            let best: Vec<_> = (0..diagram.node_count().min(count)).map(|it| diagram.support_at(it)).collect();
            prop_assert_eq!(scene.nodes.iter().map(|it| it.support).collect::<Vec<_>>(), best);
            prop_assert_eq!(scene.notes.is_empty(), diagram.node_count() <= count);
            let is_top = |&place: &usize| scene.edges.iter().all(|edge| edge.lower != place);
            prop_assert_eq!((0..scene.nodes.len()).filter(is_top).count(), 1);
        }
    }

    #[test]
    fn arrows_count_the_steps_between_their_ends(
        states in vec(0..1_u32 << 4, 2..60), nodes in 3..20_usize, arrows in 1..20_usize,
    ) {
        let mut vocabulary = Context::new();
        let mut intents = Vec::new();
        for &bits in &states {
            intents.push(Vec::from_iter(row(bits).map(|name| vocabulary.add_attribute(&name))));
        }
        let steps = intents.iter().zip(0..).map(|(intent, at)| ("e", at, &intent[..]));
        let timeline = Timeline::new(&vocabulary, 1, steps);
        let (edges, style) = (timeline.transitions(Reach::Step), Style { nodes: Some(nodes), arrows, ..style() });
        let scene = Figure::transitions(&timeline, &edges, None, &style).unwrap().scene();
        let states: Vec<Names> = states.into_iter().map(|bits| row(bits).collect()).collect();
        for arrow in &scene.arrows {
            let ends = [arrow.from, arrow.to].map(|end| names(&scene.nodes[end].above));
            prop_assert_eq!(states.windows(2).filter(|it| **it == ends).count() as u64, arrow.count);
            let (tip, to) = (arrow.head[0], &scene.nodes[arrow.to]);
            prop_assert!((0.0..3.0).contains(&((tip.x - to.x).hypot(tip.y - to.y) - to.radius)));
        }
        let drawn: Vec<_> = scene.arrows.iter().filter(|it| it.from != it.to).map(|it| it.count).collect();
        let changes = edges.edges.iter().filter(|it| it.from != it.to).map(|it| it.count);
        prop_assert_eq!(&changes.take(drawn.len()).collect::<Vec<_>>(), &drawn);
        prop_assert!(!scene.arrows.is_empty() && drawn.len() <= arrows && scene.nodes.len() <= nodes);
        let says_so = scene.notes.iter().any(|note| note.contains("strongest"));
        prop_assert_eq!(says_so, scene.arrows.len() < edges.edges.len());
        for (place, node) in scene.nodes.iter().enumerate() {
            let intent = read(&scene, place, true);
            prop_assert_eq!(states.iter().filter(|it| it.is_superset(&intent)).count() as u32, node.support);
        }
    }
}

#[test]
fn an_excerpt_is_the_best_of_the_whole_even_among_ties() {
    let context = context(&Vec::from_iter((0..14).map(|bit| (1 << 14) - 1 - (1 << bit))));
    let whole = Lattice::build(context.clone()).unwrap();
    let best = BestPart::new(context, &Miner::new(), Size::default(), &style()).unwrap();
    let scene = best.figure().scene();
    assert_eq!(scene.notes, ["The 50 best-supported of 16,384 concepts."]);
    assert_eq!(scene, Figure::best(&whole.select(&Criteria::default()), &style()).scene());
}

#[test]
fn long_lists_are_cut_and_objects_without_names_are_counted() {
    let long = "x".repeat(100_000);
    let names = || [long.clone()].into_iter().chain((1..2000).map(|it| it.to_string()));
    let lattice = Lattice::build(Context::from_rows([("", names()), ("", names())])).unwrap();
    let scene = Figure::new(&lattice.select(&Criteria::default()), &Style::default()).scene();
    let [above, below] =
        [&scene.nodes[0].above, &scene.nodes[0].below].map(|it| it.clone().unwrap());
    assert_eq!((&**above.lines.last().unwrap(), &*below.lines[0]), ("+1,994 more", "2 objects"));
    assert!(above.width < 150.0 && above.lines.len() < 10 && scene.nodes[0].title.len() < 300);
}

#[test]
fn a_moved_node_takes_along_what_hangs_on_it() {
    let lattice = Lattice::build(context(&[1, 2])).unwrap();
    let mut figure = Figure::new(&lattice.select(&Criteria::default()), &style());
    let before = figure.arrow(2, 1, 5).scene();
    let mut scene: Scene = serde_json::from_value(serde_json::to_value(&before).unwrap()).unwrap();
    assert_eq!(scene.svg(), before.svg());

    let to = Point { x: -900.0, y: before.nodes[1].y };
    scene.move_node(1, to);
    let offset = |scene: &Scene| scene.nodes[1].above.as_ref().unwrap().x - scene.nodes[1].x;
    assert!((offset(&scene) - offset(&before)).abs() < 1e-6);
    assert_eq!(scene.edges.iter().filter(|edge| edge.points.contains(&to)).count(), 2);
    assert!((scene.arrows[0].head[0].x - to.x).abs() < 15.0);
    assert!(scene.bounds.x <= scene.nodes[1].above.as_ref().unwrap().x);
}
