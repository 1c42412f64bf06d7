//! Random streams, recorded in random ways, against the oracle.

use std::fs::File;
use std::path::PathBuf;

use concepta_core::Size;
use concepta_stream::period::of_length;
use concepta_stream::{
    Event, History, HistoryError, Length, Model, Novelty, Ranges, Recorder, Settings, Span, prune,
};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use crate::oracle::{self, Asked, Names, Plain};

/// What happens to the recorder after an event.
#[derive(Clone, Copy, Debug)]
enum Then {
    Nothing,
    Commit,
    Seal,
    Reopen,
    /// It records more, and is lost before the next commit.
    Crash,
}

#[derive(Clone, Debug)]
struct Stream {
    model: Model,
    every: Length,
    /// Unused attributes that come first, so that ids cross a word.
    padding: usize,
    events: Vec<Plain>,
    script: Vec<Then>,
}

fn attributes(sort: u8) -> BoxedStrategy<Names> {
    let name = |number: u8| format!("a{number}");
    match sort {
        0 => btree_set((0..1_u8).prop_map(name), 0..2).boxed(),
        1 => (0..3_u8, 3..6_u8).prop_map(move |(a, b)| [name(a), name(b)].into()).boxed(),
        2 => btree_set((0..7_u8).prop_map(name), 0..5).boxed(),
        _ => btree_set((0..40_u8).prop_map(name), 0..4).boxed(),
    }
}

fn stream() -> impl Strategy<Value = Stream> {
    let model = prop_oneof![
        2 => Just(Model::Rows),
        1 => Just(Model::Pairs),
        1 => (1..40_i64).prop_map(|bucket| Model::Temporal { bucket })
    ];
    let every =
        prop_oneof![(1..90_u64).prop_map(Length::Events), (1..90_i64).prop_map(Length::Time)];
    let steps = (0..4_u8, 1..60_u32).prop_flat_map(|(sort, seals)| {
        let delay = prop_oneof![20 => Just(0), 5 => 0..9_i64, 1 => -300..300_i64];
        let then = prop_oneof![
            200 => Just(Then::Nothing),
            seals * seals / 16 + 1 => Just(Then::Seal),
            8 => Just(Then::Commit),
            1 => Just(Then::Reopen),
            1 => Just(Then::Crash),
        ];
        vec((delay, "k[aéb]{0,2}", attributes(sort), then), 0..400)
    });
    (model, every, prop_oneof![Just(0), Just(61)], steps).prop_map(
        |(model, every, padding, steps)| {
            let event = |(position, (delay, key, attributes, then)): (u64, (i64, String, _, _))| {
                let key = if model == Model::Rows { String::new() } else { key };
                (Plain { position, time: position as i64 - 50 - delay, key, attributes }, then)
            };
            let (events, script) = (0..).zip(steps).map(event).unzip();
            Stream { model, every, padding, events, script }
        },
    )
}

fn asked() -> impl Strategy<Value = Asked> {
    let positions = (0..300_u64, 0..300_u64).prop_map(|(start, length)| start..start + length);
    let times = (-100..250_i64, 0..300_i64).prop_map(|(start, length)| start..start + length);
    (vec(positions, 0..3), vec(times, 0..3))
        .prop_map(|(positions, times)| Asked { positions, times })
}

impl Stream {
    fn record(&self) -> (TempDir, PathBuf) {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("store.concepta");
        let open = || {
            let recorder = Recorder::open(&path, &Settings::new(self.model, true)).unwrap();
            recorder.snapshot_every(self.every).unwrap()
        };
        let mut recorder = open();
        oracle::row(&mut recorder, &(0..self.padding).map(|it| format!("unused{it}")).collect());
        for (event, then) in self.events.iter().zip(&self.script) {
            oracle::push(&mut recorder, event);
            let state = event.position.to_le_bytes();
            match then {
                Then::Nothing => continue,
                Then::Seal => {
                    recorder.seal_block().unwrap();
                    continue;
                }
                Then::Commit => {
                    recorder.commit(&state).unwrap();
                    continue;
                }
                Then::Reopen => recorder.close(&state).unwrap(),
                Then::Crash => {
                    recorder.commit(&state).unwrap();
                    let lost = Plain { position: event.position + 1, ..event.clone() };
                    oracle::push(
                        &mut recorder,
                        &Plain { attributes: ["lost".into()].into(), ..lost },
                    );
                    recorder.seal_block().unwrap();
                    drop(recorder);
                }
            }
            recorder = open();
            assert_eq!(recorder.source_state(), state);
        }
        recorder.commit(&[]).unwrap();
        (folder, path)
    }
}

fn span(events: &[Plain]) -> Span {
    let one = |&Plain { position, time, .. }: &Plain| Span {
        events: 1,
        start: position,
        end: position + 1,
        earliest: time,
        newest: time,
    };
    events.iter().map(one).fold(Span::default(), Span::join)
}

/// Checks all that a history says of some ranges, given all the events that it should hold.
fn check(history: &History, all: &[Plain], asked: &Asked, wanted: &Names) {
    let (model, vocabulary) = (history.settings().model, history.vocabulary());
    let (events, ranges) = (asked.of(all), asked.ranges());
    assert_eq!((history.span(), history.span_of(&ranges).unwrap()), (span(all), span(&events)));
    assert_eq!(oracle::read(history, &ranges).unwrap(), events);

    let (things, context) = (oracle::objects(model, &events), history.context(&ranges).unwrap());
    let found = context.objects().map(|object| {
        let name = context.given_name(object).unwrap_or_default();
        (name.to_owned(), oracle::names(&context, context.object_intent(object)))
    });
    let expected = things.iter().map(|thing| (thing.name.clone(), thing.attributes.clone()));
    assert_eq!(found.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
    let used: Names = things.iter().flat_map(|thing| thing.attributes.clone()).collect();
    assert_eq!(context.attribute_count(), used.len());

    let ids: Vec<_> = wanted.iter().filter_map(|name| vocabulary.attribute(name)).collect();
    let wanted = oracle::names(vocabulary, &ids);
    let matches: Vec<_> = things.iter().filter(|it| it.attributes.is_superset(&wanted)).collect();
    let finding = history.ask(&ranges, &ids).unwrap();
    assert_eq!((finding.objects, finding.support), (things.len() as u64, matches.len() as u64));
    let shared = matches.iter().map(|it| it.attributes.clone()).reduce(|a, b| &a & &b);
    assert_eq!(finding.intent().map(|intent| oracle::names(vocabulary, &intent)), shared);
    let (first, last) =
        (matches.iter().map(|it| it.first).min(), matches.iter().map(|it| it.last).max());
    assert_eq!(finding.seen, first.zip(last).map(|(first, last)| first..=last));

    // The sort is stable, and the objects are in the order of their first events.
    let mut newest: Vec<_> = things.iter().zip(&events).collect();
    newest.retain(|(thing, _)| thing.attributes.is_superset(&wanted));
    newest.sort_by_key(|(thing, _)| thing.last);
    for count in [1, 7, usize::MAX] {
        let found = history.find(&ranges, &ids, count).unwrap().1.into_iter().map(|it| {
            let name = model.object_name(&it.key, model.bucket_of(it.time));
            (name, it.position, it.time, oracle::names(vocabulary, &it.attributes))
        });
        let expected = newest.iter().rev().take(count).map(|(thing, event)| {
            let position = (model == Model::Rows).then_some(event.position);
            (thing.name.clone(), position, thing.last, thing.attributes.clone())
        });
        assert_eq!(found.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
    }

    for length in [7, 200] {
        let counts = history.per_period(&ranges, &ids, of_length(length)).unwrap();
        let counts = counts.iter().map(|count| (count.start, (count.objects, count.support)));
        assert!(counts.eq(oracle::per_period(model, &events, &wanted, length)));
    }
}

/// The snapshots of all of a stream's events, less those that `stays` refuses.
fn check_snapshots(history: &History, stream: &Stream, stays: impl Fn(&Plain) -> bool) {
    let number = |event: &Plain| match stream.every {
        Length::Events(count) => (event.position / count) as i64,
        Length::Time(length) => {
            span(&stream.events[..=event.position as usize]).newest.div_euclid(length)
        }
    };
    let left: Vec<_> = stream.events.iter().filter(|event| stays(event)).cloned().collect();
    let expected: Vec<_> = left.chunk_by(|a, b| number(a) == number(b)).map(span).collect();
    let mut found = Vec::new();
    let visit = |span| {
        found.push(span);
        Ok::<_, HistoryError>(())
    };
    history.snapshots(&Ranges::all(), visit).unwrap();
    assert_eq!(found, expected);
}

fn wanted() -> impl Strategy<Value = Names> {
    btree_set("a[0-5]", 0..3)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_ranges_are_exact(stream in stream(), questions in vec((asked(), wanted()), 4)) {
        let (_folder, path) = stream.record();
        let mut history = History::open(path).unwrap();
        check_snapshots(&history, &stream, |_| true);
        // The budgets hold all keys, about ten, about five, and none.
        for ((asked, wanted), budget) in questions.iter().zip([1 << 20, 1000, 500, 0]) {
            history.set_key_budget(budget);
            check(&history, &stream.events, asked, wanted);
        }
    }

    #[test]
    fn saved_ranges_merge_into_their_union(
        stream in stream(),
        parts in [asked(), asked(), asked()],
        (asked, wanted) in (asked(), wanted()),
    ) {
        let (folder, path) = stream.record();
        let (store, all) = (History::open(path).unwrap(), Ranges::all());
        let [first, second] = [0, 1].map(|part| {
            let path = folder.path().join(part.to_string());
            store.save(&parts[part].ranges(), Size::default(), File::create(&path).unwrap()).unwrap();
            History::open(path).unwrap()
        });
        check(&first, &parts[0].of(&stream.events), &asked, &wanted);
        let inputs = [(&second, &all), (&store, &parts[2].ranges()), (&first, &all), (&second, &all)];
        let mut union = stream.events.clone();
        union.retain(|event| parts.iter().any(|part| part.has(event)));
        check(&History::merge(&inputs, "").unwrap(), &union, &asked, &wanted);
    }

    #[test]
    fn different_streams_merge_unless_they_share_an_entity_and_bucket(
        first in stream(),
        second in stream(),
        part in asked(),
    ) {
        let (model, all) = (first.model, Ranges::all());
        let second = Stream { model, ..second };
        let stores = [first.record(), second.record()];
        let [a, b] = stores.each_ref().map(|(_, path)| History::open(path).unwrap());
        let merged = History::merge(&[(&a, &all), (&b, &part.ranges())], "");
        let mut later = part.of(&second.events);
        later.iter_mut().for_each(|event| event.position += 1000);
        let meets = |a| later.iter().any(|b| oracle::same_object(model, a, b));
        if model != Model::Pairs && first.events.iter().any(meets) {
            prop_assert!(matches!(merged, Err(HistoryError::Unmergeable(_))));
        } else {
            let context = merged.unwrap().context(&all).unwrap();
            let rows = context.objects().map(|it| oracle::names(&context, context.object_intent(it)));
            let things = oracle::objects(model, &[first.events, later].concat());
            prop_assert!(rows.eq(things.into_iter().map(|thing| thing.attributes)));
        }
    }

    #[test]
    fn pruning_removes_exactly_its_ranges(
        mut stream in stream(),
        gone in [asked(), asked()],
        (asked, wanted) in (asked(), wanted()),
    ) {
        let (_folder, path) = stream.record();
        let mut left = stream.events.clone();
        for gone in &gone {
            prop_assert_eq!(prune(&path, &gone.ranges()).unwrap(), span(&gone.of(&left)));
            left.retain(|event| !gone.has(event));
        }
        let history = History::open(&path).unwrap();
        check(&history, &left, &asked, &wanted);
        check_snapshots(&history, &stream, |event| left.contains(event));
        if asked.of(&left) != asked.of(&stream.events) {
            prop_assert!(!history.pruned(&asked.ranges()).is_empty());
        }

        let position = stream.events.len() as u64;
        left.extend(stream.events.pop().map(|last| Plain { position, ..last }));
        let mut recorder = Recorder::open(&path, history.settings()).unwrap();
        left.last().inspect(|event| oracle::push(&mut recorder, event));
        check(&recorder.into_history().unwrap(), &left, &Asked::default(), &wanted);
    }

    #[test]
    fn an_object_is_novel_if_none_had_its_attributes(
        stream in stream(),
        known in 0..60_usize,
        budget in prop_oneof![1..80_usize, Just(1 << 20)],
    ) {
        let mut start = stream.clone();
        start.events.truncate(known);
        let (_folder, path) = start.record();
        let mut novelty = Novelty::with_budget(&History::open(&path).unwrap(), budget).unwrap();
        let mut recorder = Recorder::open(&path, &Settings::new(stream.model, true)).unwrap();
        let mut had = Vec::<Names>::new();
        for (at, plain) in stream.events.iter().enumerate() {
            let now = oracle::object_of(stream.model, &stream.events[..=at], plain).attributes;
            if at >= known {
                let attributes = &oracle::row(&mut recorder, &plain.attributes);
                let (position, time, key) = (plain.position, Some(plain.time), &plain.key);
                let found = novelty.see(Event { position, time, key, attributes, partial: &[] }).unwrap();
                let is_novel = !had.iter().any(|earlier| earlier.is_superset(&now));
                let found = found.map(|row| oracle::names(recorder.vocabulary(), row));
                prop_assert_eq!(found.as_ref(), is_novel.then_some(&now));
            }
            had.push(now);
        }
    }
}
