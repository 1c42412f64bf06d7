//! The ingest loop, fed by a source that stops and cuts its text anywhere.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use concepta_core::Size;
use concepta_io::scale::Scale;
use concepta_stream::ingest::{Ingest, JUMP_RUN, Observer, Plan, Report};
use concepta_stream::source::{Poll, Source, SourceError};
use concepta_stream::{Bounds, Change, Event, History, Length, Ranges};
use proptest::collection::vec;
use proptest::prelude::*;

const DAY: i64 = 86_400_000_000;
const ABSURD: i64 = 50_000;

/// A text in chunks of one length.
struct Script {
    text: Vec<u8>,
    chunk: usize,
    read: usize,
    acknowledged: usize,
}

impl Source for Script {
    fn name(&self) -> &str {
        "script.csv"
    }

    fn poll(&mut self, _: Duration) -> Result<Poll, SourceError> {
        let chunk = self.text[self.read..].chunks(self.chunk).next();
        self.read += chunk.map_or(0, <[u8]>::len);
        Ok(chunk.map_or(Poll::End, |chunk| Poll::Text(chunk.into())))
    }

    fn acknowledge(&mut self, bytes: &[u8]) {
        self.acknowledged += bytes.len();
    }

    fn bookmark(&self) -> Option<String> {
        Some(self.acknowledged.to_string())
    }

    fn resume(&mut self, bookmark: &str) -> Result<(), SourceError> {
        self.read = bookmark.parse().unwrap();
        self.acknowledged = self.read;
        Ok(())
    }
}

/// The live lattice as its changes tell it. The concept with no objects is `None`.
#[derive(Default)]
struct Mirror(BTreeSet<Option<BTreeSet<String>>>);

impl Observer for Mirror {
    fn change(&mut self, _: &Event, Change { is_born, intent, context, .. }: Change) {
        let intent =
            intent.map(|ids| ids.iter().map(|&id| context.attribute_name(id).into()).collect());
        assert!(if is_born { self.0.insert(intent) } else { self.0.remove(&intent) });
    }
}

fn plan(bounds: Bounds, key: Scale) -> Plan {
    let mut plan =
        Plan { bounds, max_jump: Some(30 * DAY), bucket: Some(2 * DAY), ..Plan::default() };
    for (column, scale) in [("at", Scale::Clock), ("key", key), ("tags", Scale::List(None))] {
        plan.tables.scales.set(column, scale);
    }
    plan
}

/// Takes in the events, each a day and the bits of its key and tags, that the store lacks.
fn run(
    store: &Path,
    events: &[(i64, u8)],
    chunk: usize,
    plan: Plan,
    mirror: &mut Mirror,
) -> Report {
    let row = |&(day, bits): &(i64, u8)| {
        let tags: String =
            (0..5).filter(|bit| bits >> bit & 1 == 1).map(|bit| format!("{bit},\r\n")).collect();
        format!("{},k{},\"{tags}\"\r\n", 1_000_000_000 + day * 86_400, bits >> 6)
    };
    let text = format!("at,key,tags\r\n{}", events.iter().map(row).collect::<String>()).into();
    let source = Script { text, chunk, read: 0, acknowledged: 0 };
    let mut ingest = Ingest::open(Box::new(source), store, plan).unwrap();
    assert!(ingest.run(mirror, None).unwrap());
    ingest.report().unwrap()
}

fn concepts(report: &Report) -> BTreeSet<Option<BTreeSet<String>>> {
    let concepts = report.live.lattice.concepts();
    concepts
        .map(|it| (it.support() > 0).then(|| it.attribute_names().map(String::from).collect()))
        .collect()
}

fn held_back(store: &Path) -> Vec<u64> {
    History::open(store).unwrap().held_back().unwrap()
}

#[test]
fn jumps_in_time() {
    let bounds = Bounds { window: Some(Length::Time(10 * DAY)), ..Bounds::default() };
    assert_eq!(JUMP_RUN, 5);
    for (days, held, in_window) in [
        (&[1, 2, ABSURD, 3][..], &[2][..], 3),
        (&[1, 100, 101, 102, 103], &[1, 2, 3, 4], 1),
        (&[1, 100, 101, 102, 103, 104], &[], 5),
        (&[1, 100, ABSURD, 102, 103, ABSURD, 104], &[2, 5], 4),
        (&[1, 100, 100, 100, 2, 100, 100], &[1, 2, 3, 5, 6], 2),
        (&[ABSURD, 1, 2, 3, 4, 5], &[0], 5),
        (&[ABSURD, ABSURD, 1, 2, 3], &[0, 1], 3),
        (&[-9000, 1, 2, 3, 4, 5], &[], 5),
        // Steps that are each short enough, and a second sensor's log after the first's.
        (&[0, 25, 50, 75, 100, 0, 25, 50, 75, 100], &[], 2),
    ] {
        let (folder, events) = (tempfile::tempdir().unwrap(), days.iter().map(|&day| (day, 1)));
        let (store, plan) = (folder.path().join("s"), plan(bounds, Scale::Skip));
        let report = run(&store, &events.collect::<Vec<_>>(), 64, plan, &mut Mirror::default());
        assert_eq!((&held_back(&store)[..], report.window_events), (held, in_window), "{days:?}");
        assert_eq!(report.events, days.len() as u64);
    }
}

#[test]
fn an_absurd_first_time_does_not_end_snapshots() {
    let (folder, days) = (tempfile::tempdir().unwrap(), [ABSURD, 1, 1, 1, 1, 2, 3]);
    let plan = Plan { snapshot_every: Length::Time(DAY), ..plan(Bounds::default(), Scale::Skip) };
    run(&folder.path().join("s"), &days.map(|day| (day, 1)), 64, plan, &mut Mirror::default());
    let mut starts = Vec::new();
    let listed =
        History::open(folder.path().join("s")).unwrap().snapshots(&Ranges::all(), |span| {
            starts.push(span.start);
            Ok::<_, concepta_stream::HistoryError>(())
        });
    assert_eq!(listed.map(|()| starts).unwrap(), [0, 5, 6]);
}

#[test]
fn events_too_late_for_the_window_still_age_it() {
    let (window, half_life) = (Some(Length::Time(DAY)), Some(Length::Events(1)));
    let bounds = Bounds { window, half_life, size: Size { min_support: 1.into(), top: None } };
    let (folder, plan) = (tempfile::tempdir().unwrap(), plan(bounds, Scale::Skip));
    let report = run(&folder.path().join("s"), &[(9, 1), (0, 1)], 64, plan, &mut Mirror::default());
    assert!(report.live.lattice.is_empty());
}

/// The lattice is restored without its bottom, which the last event then fetches.
#[test]
fn a_concept_that_completes_a_restored_lattice_is_told() {
    let events = [1, 77, 137, 6, 17, 169, 50, 7, 159].map(|bits| (0, bits));
    let bounds = Bounds { half_life: Some(Length::Events(1)), window: None, size: Size::default() };
    let (folder, mut mirror) = (tempfile::tempdir().unwrap(), Mirror::default());
    let plan = Plan { changes: true, ..plan(bounds, Scale::Skip) };
    for stop in [8, 9] {
        let report = run(&folder.path().join("s"), &events[..stop], 64, plan.clone(), &mut mirror);
        assert_eq!(concepts(&report), mirror.0);
    }
}

fn length() -> impl Strategy<Value = Option<Length>> {
    let days = (1..20_i64).prop_map(|days| Length::Time(days * DAY));
    proptest::option::of(prop_oneof![(1..9_u64).prop_map(Length::Events), days])
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    /// Between runs the window, now and a run of held events come back from the store alone.
    #[test]
    fn changes_add_up_to_the_live_lattice_however_the_stream_is_cut(
        events in vec((prop_oneof![3 => 0..20_i64, 4 => 100..110_i64, 1 => Just(ABSURD)], any::<u8>()), 1..30),
        stops in vec(1..30_usize, 0..5),
        chunk in 1..80_usize,
        (window, half_life) in (length(), length()),
        (least, top) in (0..3_u64, proptest::option::of(1..12_u64)),
        key in prop_oneof![Just(Scale::Skip), Just(Scale::Object), Just(Scale::Entity)],
    ) {
        let size = Size { min_support: least.into(), top };
        let (folder, plan) = (tempfile::tempdir().unwrap(), plan(Bounds { window, size, half_life }, key));
        let [in_parts, at_once] = ["parts", "once"].map(|name| folder.path().join(name));
        let (mut mirror, watching) = (Mirror::default(), Plan { changes: true, ..plan.clone() });
        let stops = stops.into_iter().filter(|&stop| stop < events.len()).chain([events.len()]);
        for stop in stops.collect::<BTreeSet<_>>() {
            let report = run(&in_parts, &events[..stop], chunk, watching.clone(), &mut mirror);
            prop_assert_eq!(&concepts(&report), &mirror.0);
        }
        let report = run(&at_once, &events, usize::MAX, plan, &mut Mirror::default());
        prop_assert_eq!((concepts(&report), report.events), (mirror.0, events.len() as u64));
        prop_assert_eq!(held_back(&in_parts), held_back(&at_once));
    }
}
