//! Ranges, comparisons, histories and transitions, and a store that grows.

use std::sync::Arc;

use concepta::stream::{History, HistoryError, Model, Ranges, Recorder, Settings};
use serde_json::{Value, json};

use super::{built, items, joined, shown};
use crate::harness::Folder;

const TEMPORAL: &str = "w.csv --entity place --time day --bucket 1d";

/// Snow falls only from the 21st on.
fn weather() -> Folder {
    let line = |(place, day): (usize, usize)| {
        let sky = ["sun", "fog", "snow"][(day / 2 + place) % if day > 20 { 3 } else { 2 }];
        format!("p{place},2020-01-{day:02},{sky},{}\n", ["calm", "gale"][day * place % 3 % 2])
    };
    let all = (1..=2).flat_map(|place| (1..=30).map(move |day| (place, day)));
    Folder::with("w.csv", &format!("place,day,sky,wind\n{}", all.map(line).collect::<String>()))
}

fn column(list: &Value, field: &str) -> Vec<u64> {
    items(list).iter().map(|item| item[field].as_u64().unwrap()).collect()
}

#[test]
fn ranges_give_their_merged_lattice_and_keys_hold_across_them() {
    let folder = weather();
    let server = folder.serve(&format!("{TEMPORAL} --during 2020-01-05.."));
    let [early, late] = ["..2020-01-03", "2020-01-27.."];
    for (scope, ranges) in [
        (json!({}), "--during 2020-01-05..".into()),
        (json!({"events": [".."]}), String::new()),
        (json!({"during": [early, late]}), format!("--during {early} --during {late}")),
        (json!({"during": [late], "events": ["..30"]}), format!("--during {late} --events ..30")),
        (json!({"during": ["2021.."]}), "--during 2021..".into()),
    ] {
        assert_eq!(
            shown(&server.ask("view", scope)),
            built(&folder, &format!("{TEMPORAL} {ranges}"))
        );
    }
    let snow = server.key("snow");
    let concept = server.ask("concept", json!({"key": snow, "during": [late]}));
    assert!(joined(items(&concept["attributes"]["items"])).contains("sky=snow"));
    server.post("concept", json!({"key": snow, "during": [early]})).error(404);
    let view = server.ask("view", json!({"show": [snow], "during": [early]}));
    assert_eq!(view["keys"], json!({snow.as_str().unwrap(): null}));
    assert!(server.post("view", json!({"during": ["soon.."]})).error(400).contains("soon"));
}

#[test]
fn a_comparison_is_that_of_the_command() {
    let (folder, [before, after]) = (weather(), ["..2020-01-15", "2020-01-15.."]);
    let (server, scope) =
        (folder.serve(TEMPORAL), json!({"during": [after], "before": {"during": [before]}}));
    let told =
        folder.run(&format!("compare {TEMPORAL} --during {before} --during {after} --json")).json();
    let (lists, view) = (server.ask("compare", scope.clone()), server.ask("view", scope));
    assert!(lists["objects"] == told["objects"] && lists["appeared"]["total"] != 0);
    for trend in ["appeared", "vanished", "grew", "shrank"] {
        let shift = |intent: &Value, it: &Value| {
            format!("{} {} {}", joined(items(intent)), it["before"], it["after"])
        };
        let marked = items(&view["nodes"]).iter().filter(|node| node["change"]["trend"] == trend);
        let mut marked: Vec<_> = marked.map(|it| shift(&it["attributes"], &it["change"])).collect();
        let mut shifts: Vec<_> =
            items(&told[trend]).iter().map(|it| shift(&it["intent"], it)).collect();
        let first = items(&lists[trend]["items"]).first();
        assert_eq!(
            first.map(|it| shift(&it["attributes"], &it["change"])).as_ref(),
            shifts.first()
        );
        marked.sort();
        shifts.sort();
        assert!(marked == shifts && lists[trend]["total"] == shifts.len(), "{marked:?} {shifts:?}");
    }
}

#[test]
fn a_timeline_counts_events_and_a_concepts_objects() {
    let folder = weather();
    let server = folder.serve(TEMPORAL);
    let timeline = server.ask("timeline", json!({"bins": 10}));
    assert_eq!([&timeline["axis"], &timeline["unit"]], ["during", "week"]);
    assert_eq!(column(&timeline["bins"], "count"), [10, 14, 14, 14, 8]);
    let history = server.ask("timeline", json!({"bins": 10, "key": server.key("snow")}));
    let query = |ranges: &str| {
        folder.run(&format!("query {TEMPORAL} --has sky=snow --json {ranges}")).json()
    };
    assert_eq!([&history["first"], &history["last"]], [&query("")["first"], &query("")["last"]]);
    for bin in items(&history["bins"]) {
        let [from, to] = ["from", "to"].map(|end| bin[end].as_str().unwrap());
        assert_eq!(bin["support"], query(&format!("--during {from}..{to}"))["support"]);
    }
}

#[test]
fn arrows_and_lists_count_the_steps_that_the_command_does() {
    let folder = weather();
    let (server, told) =
        (folder.serve(TEMPORAL), folder.run(&format!("transitions {TEMPORAL} --json")).json());
    let edge = |it: &Value| {
        (joined(items(&it["from"])), joined(items(&it["to"])), it["count"].as_u64().unwrap())
    };
    let mut edges: Vec<_> = items(&told["edges"]).iter().map(edge).collect();

    let steps = server.ask("transitions", json!({"key": server.key("fog")}));
    let sum = |is_in: fn(bool, bool) -> bool| -> u64 {
        edges
            .iter()
            .filter(|it| is_in(it.0.contains("fog"), it.1.contains("fog")))
            .map(|it| it.2)
            .sum()
    };
    assert_eq!(steps["next"]["stays"], sum(|from, to| from && to));
    assert_eq!(steps["previous"]["steps"], sum(|_, to| to));
    assert_eq!(
        column(&steps["next"]["items"], "count").iter().sum::<u64>(),
        sum(|from, to| from && !to)
    );

    let view = server.ask("view", json!({"arrows": 200}));
    let end = |at: &Value| &view["nodes"][at.as_u64().unwrap() as usize]["attributes"];
    let arrow = |it: &Value| {
        edge(&json!({"from": end(&it["from"]), "to": end(&it["to"]), "count": it["count"]}))
    };
    let mut arrows: Vec<_> = items(&view["scene"]["arrows"]).iter().map(arrow).collect();
    edges.retain(|(from, to, _)| from != to);
    edges.sort();
    arrows.sort();
    assert_eq!(arrows, edges);
}

fn record(recorder: &mut Recorder, count: usize, names: &[&str]) {
    let mut row: Vec<_> =
        names.iter().map(|name| recorder.vocabulary_mut().add_attribute(name)).collect();
    row.sort_unstable();
    (0..count).for_each(|_| _ = recorder.push(None, "", &row).unwrap());
    recorder.commit(b"").unwrap();
}

#[test]
fn requests_see_what_a_stream_writes_and_leave_no_reader_open() {
    let folder = Folder::with("none", "");
    let path = folder.path("s.concepta");
    let mut recorder = Recorder::open(&path, &Settings::new(Model::Rows, false)).unwrap();
    let server = folder.serve("s.concepta");
    assert_eq!(server.ask("timeline", json!({}))["bins"], json!([]));
    assert_eq!(server.ask("view", json!({}))["objects"], 0);
    record(&mut recorder, 3, &["tea"]);
    let (tea, earlier) = (server.key("tea"), server.info());
    record(&mut recorder, 2, &["jam", "tea"]);
    record(&mut recorder, 1, &["jam"]);
    let (view, later) = (server.ask("view", json!({"show": [tea]})), server.info());
    assert!(later["live"] == true && later["version"] != earlier["version"]);
    assert_eq!(later["recording"], true);
    assert_eq!([&view["version"], &view["keys"][tea.as_str().unwrap()]], [&later["version"], &tea]);
    assert_eq!(shown(&view), built(&folder, "s.concepta"));
    let history = server.ask("timeline", json!({"key": tea, "bins": 3}));
    assert_eq!(column(&history["bins"], "support"), [2, 2, 1]);
    // The last connection to close removes the write-ahead log.
    drop(recorder);
    assert!(!folder.path("s.concepta-wal").exists());
}

#[test]
fn a_long_store_is_first_shown_by_its_latest_events() {
    let folder = Folder::with("none", "");
    let path = folder.path("s.concepta");
    let mut recorder = Recorder::open(&path, &Settings::new(Model::Rows, false)).unwrap();
    record(&mut recorder, 30_000, &["old"]);
    record(&mut recorder, 250_000, &["new"]);
    let server = folder.serve("s.concepta");
    let view = server.ask("view", json!({}));
    assert_eq!([&view["events"], &view["attributes"]], [&json!(["30000.."]), &json!(1)]);
    assert!(view["notes"].to_string().contains("latest 250,000 of 280,000"));
    assert_eq!(server.ask("view", json!({"events": [".."]}))["objects"], 280_000);
    let timeline = server.ask("timeline", json!({"bins": 3}));
    assert_eq!(column(&timeline["bins"], "count"), [100_000, 100_000, 80_000]);

    let mut history = History::open(&path).unwrap();
    history.stop_on(Arc::new(true.into()));
    assert!(matches!(history.context(&Ranges::all()), Err(HistoryError::Cancelled)));
}
