//! Timelines and degrees against an oracle that is written from the definitions.

use std::collections::{BTreeMap, BTreeSet};

use concepta_core::{AttributeId, Context, Degree, Graded, Miner, Size};
use concepta_stream::{
    Bounds, Direction, Event, History, Length, Live, Model, Ranges, Reach, Recorder, Settings,
    State, Timeline,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const BUCKET: i64 = 4;
const TEMPORAL: Model = Model::Temporal { bucket: BUCKET };
const NAMES: [&str; 3] = ["a", "b", "c"];
const ENTITIES: [&str; 3] = ["x", "y", "z"];

/// An entity, a time, and each attribute's degree in quarters, where 0 is no cross.
type Given = (usize, i64, [u8; 3]);
/// Attributes as bits.
type Set = u8;
type Tracks = BTreeMap<usize, Vec<(i64, Set)>>;
/// By their ends, the distances of some pairs.
type Pairs = BTreeMap<(Set, Set), Vec<i64>>;

fn events(most: usize, times: i64) -> impl Strategy<Value = Vec<Given>> {
    let degree = || prop_oneof![Just(0), 1..=4_u8];
    prop::collection::vec((0..3_usize, -times..times, [degree(), degree(), degree()]), 0..most)
}

fn reaches() -> impl Strategy<Value = Reach> {
    let within = prop_oneof![1..6_u64, 100..500_u64].prop_map(Reach::Within);
    prop_oneof![Just(Reach::Step), Just(Reach::All), within]
}

fn vocabulary() -> Context {
    let mut context = Context::new();
    NAMES.iter().for_each(|name| _ = context.add_attribute(name));
    context
}

fn ids(set: Set) -> Vec<AttributeId> {
    (0..3).filter(|bit| set >> bit & 1 == 1).map(AttributeId::new).collect()
}

fn set_of(degrees: [u8; 3]) -> Set {
    (0..3).map(|bit| Set::from(degrees[bit] > 0) << bit).sum()
}

fn named<'a>(names: impl Iterator<Item = &'a str>) -> Set {
    names.map(|name| 1 << NAMES.iter().position(|known| *known == name).unwrap()).sum()
}

fn bits(timeline: &Timeline, state: State) -> Set {
    named(timeline.intent(state).iter().map(|&id| timeline.vocabulary().attribute_name(id)))
}

fn partial(degrees: [u8; 3]) -> Vec<Graded> {
    let graded = |id: AttributeId| (id, Degree::new(f64::from(degrees[id.index()]) / 4.0).unwrap());
    ids(set_of(degrees)).into_iter().map(graded).filter(|it| it.1 < Degree::ONE).collect()
}

fn record(model: Model, events: &[Given]) -> History {
    let mut recorder = Recorder::temporary(&Settings::new(model, true), 1).unwrap();
    *recorder.vocabulary_mut() = vocabulary();
    for (place, &(entity, time, degrees)) in events.iter().enumerate() {
        let recorder = recorder.graded(&partial(degrees));
        recorder.push(Some(time), ENTITIES[entity], &ids(set_of(degrees))).unwrap();
        if place % 23 == 22 {
            recorder.seal_block().unwrap();
        }
    }
    recorder.into_history().unwrap()
}

fn live(model: Model, events: &[Given], window: usize) -> Live<'static> {
    let window = Some(Length::Events(window as u64));
    let mut live = Live::new(model, Bounds { window, ..Bounds::default() });
    for (position, &(entity, time, degrees)) in (0..).zip(events) {
        let (attributes, partial) = (&ids(set_of(degrees)), &partial(degrees));
        live.push(Event { position, time: Some(time), key: ENTITIES[entity], attributes, partial });
    }
    live
}

/// By entity and bucket, the degrees of the latest event.
fn latest(events: &[Given]) -> BTreeMap<(usize, i64), [u8; 3]> {
    let mut events = events.to_vec();
    events.sort_by_key(|&(_, time, _)| time);
    let mut objects = BTreeMap::new();
    for (entity, time, degrees) in events {
        objects.insert((entity, time.div_euclid(BUCKET)), degrees);
    }
    objects
}

fn tracks(events: &[Given]) -> Tracks {
    let mut tracks = Tracks::new();
    for ((entity, bucket), degrees) in latest(events) {
        tracks.entry(entity).or_default().push((bucket, set_of(degrees)));
    }
    tracks
}

fn reaches_to(track: &[(i64, Set)], reach: Reach, a: usize, b: usize) -> bool {
    match reach {
        Reach::Step => a.abs_diff(b) == 1,
        Reach::Within(most) => track[a].0.abs_diff(track[b].0) <= most,
        Reach::All => true,
    }
}

fn pairs(tracks: &Tracks, reach: Reach) -> Pairs {
    let mut pairs = Pairs::new();
    for track in tracks.values() {
        for b in 0..track.len() {
            for a in (0..b).filter(|&a| reaches_to(track, reach, a, b)) {
                pairs.entry((track[a].1, track[b].1)).or_default().push(track[b].0 - track[a].0);
            }
        }
    }
    pairs
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len().max(1);
    values.sum::<f64>() / count as f64
}

fn weight(distances: &[i64]) -> f64 {
    mean(distances.iter().map(|&apart| 1.0 / apart as f64))
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-9 * expected, "{found} is not {expected}");
}

#[track_caller]
fn assert_edges(timeline: &Timeline, tracks: &Tracks, reach: Reach) {
    let (found, expected) = (timeline.transitions(reach), pairs(tracks, reach));
    let total = expected.values().map(Vec::len).sum::<usize>();
    assert_eq!((found.total, found.edges.len()), (total as u64, expected.len()));
    assert!(found.edges.is_sorted_by(|a, b| a.count >= b.count));
    for edge in &found.edges {
        let distances = &expected[&(bits(timeline, edge.from), bits(timeline, edge.to))];
        assert_eq!(edge.count, distances.len() as u64);
        assert_near(edge.weight, weight(distances));
        assert_near(edge.support, distances.len() as f64 / total as f64);
    }
}

/// For each object that has the given attributes and reaches any, the wait for the wanted.
fn waits(
    tracks: &Tracks,
    [given, wanted]: [Set; 2],
    after: bool,
    reach: Reach,
) -> Vec<Option<u64>> {
    let mut waits = Vec::new();
    for track in tracks.values() {
        for a in (0..track.len()).filter(|&a| track[a].1 & given == given) {
            let side = if after { a + 1..track.len() } else { 0..a };
            let reached: Vec<_> = side.filter(|&b| reaches_to(track, reach, a, b)).collect();
            let hits = reached.iter().filter(|&&b| track[b].1 & wanted == wanted);
            let wait = hits.map(|&b| track[a].0.abs_diff(track[b].0)).min();
            waits.extend((!reached.is_empty()).then_some(wait));
        }
    }
    waits
}

/// Each object's name and degrees in quarters, sorted.
fn degrees(context: &Context) -> Vec<(String, [u8; 3])> {
    let quarters = |object, name| {
        context.attribute(name).map_or(0, |id| (context.degree(object, &[id]).get() * 4.0) as u8)
    };
    let row = |id| (context.given_name(id).unwrap_or("").into(), NAMES.map(|it| quarters(id, it)));
    let mut rows: Vec<_> = context.objects().map(row).collect();
    rows.sort();
    rows
}

fn expected_degrees(model: Model, events: &[Given]) -> Vec<(String, [u8; 3])> {
    let mut united = BTreeMap::<_, [u8; 3]>::new();
    for &(entity, _, degrees) in events {
        let held = united.entry((entity, 0)).or_default();
        *held = [0, 1, 2].map(|at| held[at].max(degrees[at]));
    }
    let name = |((entity, bucket), row): ((usize, _), _)| {
        (model.object_name(ENTITIES[entity], bucket), row)
    };
    let mut rows: Vec<_> = match model {
        Model::Rows => events.iter().map(|event| (String::new(), event.2)).collect(),
        Model::Pairs => united.into_iter().map(name).collect(),
        Model::Temporal { .. } => latest(events).into_iter().map(name).collect(),
    };
    rows.sort();
    rows
}

fn timeline(events: &[Given]) -> Timeline {
    record(TEMPORAL, events).timeline(&Ranges::all()).unwrap()
}

/// The merge of the events before one position with those from another, and the events in it.
fn merged(model: Model, events: &[Given], [end, start]: [usize; 2]) -> (History, Vec<Given>) {
    let whole = record(model, events);
    let parts = [Ranges::all().events(start as u64..), Ranges::all().events(..end as u64)];
    let parts = parts.map(|ranges| History::merge(&[(&whole, &ranges)], "").unwrap());
    let merged = History::merge(&[(&parts[0], &Ranges::all()), (&parts[1], &Ranges::all())], "");
    let kept = (0..events.len()).filter(|&at| at < end || at >= start).map(|at| events[at]);
    (merged.unwrap(), kept.collect())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn edges_and_questions_are_as_defined(
        events in prop_oneof![events(60, 40), events(3000, 2000)],
        reach in reaches(),
        (from, to, after) in (0..8 as Set, 0..8 as Set, any::<bool>()),
    ) {
        let (timeline, tracks) = (timeline(&events), tracks(&events));
        assert_edges(&timeline, &tracks, reach);

        let mut between = pairs(&tracks, reach);
        between.retain(|&(a, b), _| a & from == from && b & to == to);
        let (distances, ends) = (between.into_values().flatten().collect::<Vec<_>>(), [from, to].map(ids));
        let edge = timeline.edge(&ends[0], &ends[1], reach);
        assert_eq!(edge.count, distances.len() as u64);
        assert_near(edge.weight, weight(&distances));

        let direction = if after { Direction::After } else { Direction::Before };
        let outcome = timeline.outcome(&ends[0], &ends[1], direction, reach);
        let [cases, anyone] = [from, 0].map(|given| waits(&tracks, [given, to], after, reach));
        let hits: Vec<_> = cases.iter().flatten().map(|&wait| wait as f64).collect();
        assert_eq!((outcome.cases, outcome.hits), (cases.len() as u64, hits.len() as u64));
        assert_near(outcome.wait, mean(hits.into_iter()));
        assert_near(outcome.chance, mean(anyone.iter().map(|wait| wait.map_or(0.0, |_| 1.0))));
        for (id, each) in ids(7).into_iter().zip(timeline.outcomes(&ends[0], direction, reach)) {
            assert_eq!(each, timeline.outcome(&ends[0], &[id], direction, reach));
        }
    }

    #[test]
    fn paths_are_chains_of_steps(events in events(120, 80), steps in 1..4_usize, folded: bool) {
        let (timeline, mut expected) = (timeline(&events), BTreeMap::<Vec<Set>, Vec<_>>::new());
        for (entity, track) in tracks(&events) {
            let stays: Vec<_> = track.chunk_by(|a, b| folded && a.1 == b.1).collect();
            let found = timeline.track(ENTITIES[entity], folded).unwrap().into_iter();
            let found = found.map(|it| (bits(&timeline, it.state), it.first, it.last, it.objects));
            let stay = |it: &&[(i64, Set)]| (it[0].1, it[0].0, it[it.len() - 1].0, it.len() as u64);
            assert!(found.eq(stays.iter().map(stay)));
            for path in stays.windows(steps + 1) {
                let duration = path[steps][0].0 - path[0].last().unwrap().0;
                let stops = path.iter().map(|stay| stay[0].1).collect();
                expected.entry(stops).or_default().push((entity, duration as f64));
            }
        }
        let found = timeline.paths(steps, folded);
        assert_eq!(found.len(), expected.len());
        for path in found {
            let taken = &expected[&path.states.iter().map(|&it| bits(&timeline, it)).collect::<Vec<_>>()];
            let entities: BTreeSet<_> = taken.iter().map(|it| it.0).collect();
            assert_eq!((path.count, path.entities), (taken.len() as u64, entities.len() as u64));
            assert_near(path.duration, mean(taken.iter().map(|it| it.1)));
        }
    }

    #[test]
    fn a_merge_is_one_run_over_its_events(events in events(80, 30), end in 0..80_usize, start in 0..80_usize) {
        for start in [start, end] {
            let (merged, kept) = merged(TEMPORAL, &events, [end, start]);
            assert_edges(&merged.timeline(&Ranges::all()).unwrap(), &tracks(&kept), Reach::Step);
        }
    }

    #[test]
    fn an_iceberg_keeps_every_step(events in events(80, 60), least in 1..20_u64) {
        let (timeline, mut tracks) = (timeline(&events), tracks(&events));
        let size = Size { min_support: least.into(), top: None };
        let lattice = Miner::new().size(size).lattice(timeline.context()).unwrap();
        let Some((held, moved)) = timeline.held_in(&lattice) else {
            assert!(lattice.is_empty());
            return Ok(());
        };
        let mut expected_moved = 0;
        for (_, set) in tracks.values_mut().flatten() {
            let all = lattice.concepts().map(|it| (it.support(), named(it.attribute_names())));
            let home = all.filter(|&(_, intent)| intent & *set == intent);
            let home = home.min_by_key(|&(support, it)| (support, it.count_zeros(), ids(it))).unwrap().1;
            expected_moved += u64::from(std::mem::replace(set, home) != home);
        }
        assert_eq!(moved, expected_moved);
        assert_edges(&held, &tracks, Reach::Step);
    }

    #[test]
    fn the_live_lattice_has_the_edges_of_its_window(events in events(80, 40), window in 1..50_usize) {
        let timeline = live(TEMPORAL, &events, window).timeline(&vocabulary()).unwrap();
        assert_edges(&timeline, &tracks(&events[events.len().saturating_sub(window)..]), Reach::Step);
    }

    #[test]
    fn degrees_survive_stores_merges_and_windows(events in events(60, 20), end in 0..60_usize, start in 1..60_usize) {
        for model in [Model::Rows, Model::Pairs, TEMPORAL] {
            let (merged, kept) = merged(model, &events, [end, start]);
            assert_eq!(degrees(&merged.context(&Ranges::all()).unwrap()), expected_degrees(model, &kept));

            let name = |key: &str, bucket| model.object_name(key, bucket);
            let live = live(model, &events, start).lattice(&vocabulary(), name).unwrap();
            let window = &events[events.len().saturating_sub(start)..];
            assert_eq!(degrees(live.lattice.context()), expected_degrees(model, window));
        }
        let (first, second) = events.split_at(end.min(events.len()));
        let [mut united, more] =
            [first, second].map(|part| record(Model::Pairs, part).context(&Ranges::all()).unwrap());
        united.merge(&more).unwrap();
        assert_eq!(degrees(&united), expected_degrees(Model::Pairs, &events));
    }
}

#[test]
fn a_caller_can_supply_the_support() {
    let events = [[4, 0, 0], [4, 0, 0], [4, 0, 0], [0, 4, 0], [4, 0, 0]];
    let events: Vec<_> = (0..).zip(events).map(|(at, row)| (0, at * BUCKET, row)).collect();
    let all = timeline(&events).transitions(Reach::Step);
    let likely = all.with_support(|edge| edge.count as f64 / edge.leaving as f64).at_least(0.5);
    let supports: Vec<_> = likely.edges.iter().map(|edge| edge.support).collect();
    assert_eq!((likely.total, supports), (4, vec![2.0 / 3.0, 1.0]));
}
