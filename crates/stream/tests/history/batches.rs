//! Batches against the same events read from a file, and batches that come out of turn.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use concepta_core::graded;
use concepta_io::scale::Scale;
use concepta_io::table::Record;
use concepta_stream::ingest::{
    Batch, BatchError, BatchId, Holds, Ingest, IngestError, Packer, Plan, Replay,
};
use concepta_stream::source::FileSource;
use concepta_stream::{History, HistoryError, Length, Ranges};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tempfile::tempdir;

type Row = [String; 4];

const COLUMNS: [(&str, Holds); 4] = [
    ("who", Holds::Values),
    ("at", Holds::Times),
    ("sky", Holds::Values),
    ("temp", Holds::Numbers),
];

fn plan(scales: &str) -> Plan {
    let mut plan = Plan { snapshot_every: Length::Events(3), ..Plan::default() };
    for (column, scale) in scales.split(' ').map(|text| Scale::assignment(text).unwrap()) {
        plan.tables.scales.set(column, scale);
    }
    Plan { bucket: scales.contains("entity").then_some(86_400_000_000), ..plan }
}

fn begin(
    store: &Path,
    id: (&str, u64),
    after: Option<&str>,
    plan: &Plan,
) -> Result<Option<Batch>, IngestError> {
    let (id, columns) =
        (BatchId { query: id.0.into(), number: id.1 }, COLUMNS.map(|(name, it)| (name.into(), it)));
    Batch::begin(store, id, after, &columns, plan)
}

fn parcels(batch: &Batch, rows: &[Row]) -> Vec<Vec<u8>> {
    let mut packer = Packer::new(batch.recipe().clone(), "part").unwrap();
    let mut parcels: Vec<_> =
        rows.iter().filter_map(|row| packer.add(&Record::from_iter(row))).collect();
    parcels.extend(packer.flush());
    parcels
}

fn fill(batch: Batch, parts: &[Vec<Row>]) -> Batch {
    let parcels: Vec<_> = parts.iter().flat_map(|rows| parcels(&batch, rows)).collect();
    parcels.iter().fold(batch, |batch, parcel| batch.append(parcel).unwrap())
}

/// Whether these rows pass for the store's last batch.
fn is_replay(store: &Path, rows: &[Row], plan: &Plan) -> bool {
    let mut replay =
        Replay::begin(store, &COLUMNS.map(|(name, it)| (name.into(), it)), plan).unwrap();
    let mut packer = Packer::new(replay.recipe().clone(), "again").unwrap();
    for row in rows {
        let full = packer.add(&Record::from_iter(row));
        replay.append(&full.or_else(|| packer.flush()).unwrap()).unwrap();
    }
    match replay.confirm() {
        Err(IngestError::Batch(BatchError::Changed { .. })) => false,
        outcome => outcome.map(|()| true).unwrap(),
    }
}

/// All that a store holds but its id, its source, and where its bad events were.
fn contents(store: &Path) -> impl PartialEq + std::fmt::Debug + use<> {
    let (history, mut events) = (History::open(store).unwrap(), Vec::new());
    let name = |id| history.vocabulary().attribute_name(id).to_owned();
    let visited = history.events(&Ranges::all(), |event| {
        let row: BTreeMap<_, _> =
            graded(event.attributes, event.partial).map(|(id, it)| (name(id), it)).collect();
        events.push((event.position, event.time, event.key.to_owned(), row));
        Ok::<_, HistoryError>(())
    });
    visited.unwrap();
    let bad: Vec<_> =
        history.bad_events().map(Result::unwrap).map(|it| (it.before, it.cause)).collect();
    let names: Vec<_> = history.vocabulary().attributes().map(name).collect();
    let mut cuts = Vec::new();
    let visited = history.snapshots(&Ranges::all(), |span| {
        cuts.push(span);
        Ok::<_, HistoryError>(())
    });
    visited.unwrap();
    (history.settings().model, names, events, bad, history.held_back().unwrap(), cuts)
}

fn from_file(store: &Path, rows: &[Row], plan: Plan) {
    let file = store.with_extension("csv");
    let lines = [COLUMNS.map(|(name, _)| name.to_owned())].into_iter().chain(rows.to_vec());
    fs::write(&file, lines.map(|row| row.join(",") + "\n").collect::<String>()).unwrap();
    let mut ingest = Ingest::open(Box::new(FileSource::open(&file).unwrap()), store, plan).unwrap();
    assert!(ingest.run(&mut (), None).unwrap());
    ingest.close().unwrap();
}

fn good() -> Row {
    ["ann", "2024-01-01 10:00", "fog", "7"].map(String::from)
}

fn row() -> impl Strategy<Value = Row> {
    let at = prop_oneof![8 => "2024-01-0[1-3] 1[0-1]:00", 2 => "2099-01-01 10:00", 1 => "soon"];
    let temp = prop_oneof![8 => "[0-9]{0,2}", 1 => "warm"];
    ("[a-d]?", at, "[p-z]?", temp).prop_map(Row::from)
}

proptest! {
    #![proptest_config(Config {
        cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn batches_record_what_a_file_does_despite_crashes_and_replays(
        mut batches in vec((vec(vec(row(), 0..8), 0..4), any::<bool>()), 1..5),
        model in prop::sample::select(vec![
            "who=nominal at=skip", "who=nominal at=time", "who=object at=skip", "who=entity at=time",
        ]),
        temp in prop::sample::select(vec!["bins:10,50", "fuzzy:cold=0,mild=40,hot=99"]),
    ) {
        batches.push((vec![vec![good()]], false));
        let (folder, plan) = (tempdir().unwrap(), plan(&format!("{model} sky=nominal temp={temp}")));
        let [ours, theirs] = ["ours", "theirs"].map(|name| folder.path().join(name));
        for (number, (parts, crashes)) in (0..).zip(&batches) {
            let begun = || begin(&ours, ("q", number), None, &plan).unwrap();
            if *crashes {
                drop(fill(begun().unwrap(), parts));
            }
            let [good, bad] = fill(begun().unwrap(), parts).commit().unwrap();
            prop_assert_eq!(good + bad, parts.concat().len() as u64);
            prop_assert!(begun().is_none());
            let mut rows = parts.concat();
            rows.reverse();
            prop_assert!(is_replay(&ours, &rows, &plan));
            rows.push(self::good());
            prop_assert!(!is_replay(&ours, &rows, &plan));
        }
        from_file(&theirs, &batches.into_iter().flat_map(|it| it.0.concat()).collect::<Vec<_>>(), plan);
        prop_assert_eq!(contents(&ours), contents(&theirs));
    }
}

#[test]
fn a_replay_of_equal_size_must_have_the_same_events() {
    let with = |column: usize, cell: &str| {
        let mut row = good();
        row[column] = cell.into();
        row
    };
    let folder = tempdir().unwrap();
    let (store, plan) =
        (folder.path().join("store"), plan("who=object at=time temp=fuzzy:cold=0,mild=40"));
    let batch = begin(&store, ("q", 0), None, &plan).unwrap().unwrap();
    let bad = with(3, "warm");
    assert_eq!(fill(batch, &[vec![good(), bad.clone()]]).commit().unwrap(), [1, 1]);
    assert!(is_replay(&store, &[bad.clone(), with(3, "7.0")], &plan));
    assert!(!is_replay(&store, &[good(), with(3, "hot")], &plan));
    for (column, cell) in [(0, "bob"), (1, "2024-01-01 11:00"), (2, "sun"), (3, "8")] {
        assert!(!is_replay(&store, &[with(column, cell), bad.clone()], &plan), "{cell}");
    }
}

const PLAIN: &str = "at=skip temp=bins:5";

#[test]
fn a_batch_of_many_blocks_is_seen_whole_or_not_at_all() {
    let (folder, plan) =
        (tempdir().unwrap(), Plan { snapshot_every: Length::Events(50_000), ..plan(PLAIN) });
    let store = folder.path().join("store");
    let rows: Vec<_> = (0..70_000)
        .map(|row| ["ann".into(), String::new(), format!("s{}", row / 900), "1".into()])
        .collect();
    let batch = begin(&store, ("q", 0), None, &plan).unwrap().unwrap();
    assert_eq!(parcels(&batch, &rows).len(), 2);
    let batch = fill(batch, &[rows.clone(), rows.clone()]);
    assert_eq!(History::open(&store).unwrap().span().events, 0);
    assert_eq!(batch.commit().unwrap(), [140_000, 0]);
    from_file(&folder.path().join("file"), &[rows.clone(), rows].concat(), plan);
    assert!(contents(&store) == contents(&folder.path().join("file")));
}

#[test]
fn a_batch_out_of_turn_is_refused() {
    let (folder, plan) = (tempdir().unwrap(), plan(PLAIN));
    let store = folder.path().join("store");
    let write = |id, after| match begin(&store, id, after, &plan) {
        Ok(batch) => {
            Ok(batch.map(|batch| fill(batch, &[vec![good()]]).commit().unwrap()).is_some())
        }
        Err(IngestError::Batch(error)) => Err(error),
        Err(error) => panic!("{error}"),
    };
    let other = |query: &str, number, given: &str| {
        Err(BatchError::OtherQuery {
            stored: BatchId { query: query.into(), number },
            given: given.into(),
        })
    };
    assert_eq!(write(("q", 1), None), Err(BatchError::Gap { needed: 0, given: 1 }));
    assert_eq!([0, 1, 1].map(|number| write(("q", number), None)), [true, true, false].map(Ok));
    assert_eq!(write(("q", 0), None), Err(BatchError::Behind { stored: 1, given: 0 }));
    assert_eq!(write(("q", 3), None), Err(BatchError::Gap { needed: 2, given: 3 }));
    assert_eq!(write(("r", 1), None), other("q", 1, "r"));
    assert_eq!(write(("r", 2), Some("q")), Err(BatchError::Gap { needed: 0, given: 2 }));
    assert_eq!([0, 0].map(|number| write(("r", number), Some("q"))), [true, false].map(Ok));
    assert_eq!(write(("s", 0), Some("q")), other("r", 0, "s"));
    assert_eq!(write(("q", 2), None), other("r", 0, "q"));
    assert_eq!(History::open(&store).unwrap().span().events, 3);

    let fed = folder.path().join("fed");
    from_file(&fed, &[good()], plan.clone());
    assert!(matches!(
        begin(&fed, ("q", 0), None, &plan),
        Err(IngestError::Batch(BatchError::OtherProgram))
    ));
    let source = Box::new(FileSource::open(fed.with_extension("csv")).unwrap());
    assert!(
        Ingest::open(source, &store, plan).err().unwrap().to_string().contains("another program")
    );
}

#[test]
fn scales_and_model_are_those_of_the_first_batch() {
    let folder = tempdir().unwrap();
    let store = folder.path().join("store");
    let refusal = |number, scales| begin(&store, ("q", number), None, &plan(scales)).err().unwrap();
    assert!(
        matches!(refusal(0, "at=skip"), IngestError::Unscaled(it) if it == [("temp".into(), None)])
    );
    assert!(matches!(refusal(0, "at=skip temp=quantiles:4"), IngestError::Scale(_)));
    assert!(matches!(refusal(0, "at=skip temp=skip id=object"), IngestError::NoColumn { .. }));
    begin(&store, ("q", 0), None, &plan(PLAIN)).unwrap().unwrap().commit().unwrap();
    for other in ["temp=bins:6", "who=object", "sky=skip"] {
        assert!(matches!(refusal(1, other), IngestError::Store(HistoryError::Mismatch { .. })));
    }
    fill(begin(&store, ("q", 1), None, &plan("at=skip")).unwrap().unwrap(), &[vec![good()]])
        .commit()
        .unwrap();
    assert!(History::open(&store).unwrap().vocabulary().attribute("temp>=5").is_some());
}

#[test]
fn a_damaged_or_foreign_parcel_ends_the_batch() {
    let folder = tempdir().unwrap();
    let begun = |name, scales| {
        begin(&folder.path().join(name), ("q", 0), None, &plan(scales)).unwrap().unwrap()
    };
    let sound = parcels(&begun("rows", PLAIN), &[good()]).remove(0);
    let mut changed = sound.clone();
    changed[20] ^= 1;
    let foreign = parcels(&begun("pairs", "who=object at=skip temp=skip"), &[good()]).remove(0);
    for parcel in [changed, foreign, Vec::new()] {
        let appended = begun("rows", PLAIN).append(&sound).unwrap().append(&parcel);
        assert!(matches!(appended, Err(IngestError::Store(HistoryError::BadParcel))));
    }
    assert_eq!(History::open(folder.path().join("rows")).unwrap().span().events, 0);
}
