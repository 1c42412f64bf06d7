use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};

use crate::harness::{Folder, Outcome};
use crate::reference::data;

const MODEL: &str = "--entity at --time when --bucket 1h";
const SKIES: &str = "\
at,when,sky
JFK,2024-01-01T06:10:00Z,sun
JFK,2024-01-01T06:50:00Z,fog
LGA,2024-01-01T06:00:00Z,fog
JFK,2024-01-01T10:00:00Z,sun
JFK,2024-01-01T07:00:00Z,fog
LGA,2024-01-01T07:00:00Z,sun
JFK,2024-01-01T11:00:00Z,hail
";

fn skies(options: &str) -> Outcome {
    Folder::with("a.csv", SKIES).run(&format!("transitions a.csv {MODEL} {options}"))
}

/// The steps, and by their sorted ends, each edge's count, support and weight.
fn edges(json: &Value) -> (u64, BTreeMap<[Vec<String>; 2], [f64; 3]>) {
    let edge = |edge: &Value| {
        let end = |key| {
            let mut names: Vec<String> = serde_json::from_value(edge[key].clone()).unwrap();
            names.sort();
            names
        };
        (
            ["from", "to"].map(end),
            ["count", "support", "weight"].map(|key| edge[key].as_f64().unwrap()),
        )
    };
    (json["steps"].as_u64().unwrap(), json["edges"].as_array().unwrap().iter().map(edge).collect())
}

#[test]
fn edges_have_counts_supports_and_weights() {
    let found = skies("--json --min-tes 50%").json();
    let edge = json!({"from": ["sky=fog"], "to": ["sky=sun"], "count": 2, "support": 0.5, "weight": 2.0 / 3.0});
    assert_eq!((&found["steps"], &found["edges"]), (&json!(4), &json!([edge])));
    assert_eq!(skies("--json --within all").json()["pairs"], 7);
    assert_eq!(skies("--json --within 1").json()["pairs"], 3);
}

#[test]
fn a_stream_reports_the_edges_of_its_window() {
    let folder = Folder::with("a.csv", SKIES);
    let stream = format!("stream a.csv --store a.concepta {MODEL} --window 5");
    let live = folder.run(&format!("{stream} --json")).json();
    let window = folder.run("transitions a.concepta --events 2.. --json").json();
    assert_eq!((&live["steps"], &live["temporal_edges"]), (&json!(3), &window["edges"]));
    assert!(folder.run(&stream).text().contains("then sky=fog → sky=sun"));
}

#[test]
fn an_iceberg_says_where_steps_go() {
    let found = skies("--json --min-support 2").json();
    assert_eq!(edges(&found).1.values().map(|[count, ..]| count).sum::<f64>(), 4.0);
    assert_eq!(found["moved"], 1);
    assert!(skies("--min-support 2").text().contains("least supported"));
    assert!(skies("--min-support 9").failure(1).contains("--min-support"));
}

#[test]
fn questions_tracks_and_paths() {
    let found = skies("--from sky=fog --to sky=sun --within 3 --json").json();
    let outcome = &found["follows"][0];
    assert_eq!([&outcome["cases"], &outcome["hits"], &outcome["wait"]], [3, 2, 2]);
    assert_eq!(
        skies("--to sky=hail --json").json()["precedes"][0]["attributes"],
        json!(["sky=sun"])
    );
    assert_eq!(skies("--track JFK --fold --json").json()["track"][0]["objects"], 2);
    let path = json!([["sky=fog"], ["sky=sun"], ["sky=hail"]]);
    assert_eq!(skies("--paths 2 --fold --json").json()["paths"][0]["path"], path);
    assert!(skies("--track JKF").failure(1).contains("did you mean `JFK`"));
}

#[test]
fn no_option_is_ignored() {
    let options =
        ["--fold", "--paths 2 --within 2", "--from sky=fog --top 2", "--min-tes 2", "--within 0"];
    options.into_iter().for_each(|options| _ = skies(options).failure(2));
    let folder = Folder::with("a.csv", SKIES);
    for options in ["", "--time when"] {
        assert!(
            folder.run(&format!("transitions a.csv {options}")).failure(1).contains("--entity")
        );
    }
}

#[test]
fn a_row_without_its_time_or_entity_is_named() {
    for row in ["JFK,,fog", ",2024-01-02T00:00:00Z,fog"] {
        let folder = Folder::with("a.csv", &format!("{SKIES}{row}\n"));
        assert!(folder.run(&format!("transitions a.csv {MODEL}")).failure(1).contains("a.csv:9"));
    }
}

#[test]
fn clock_changes_and_offsets_give_the_right_buckets() {
    // New York's clocks skip 02:00. The four are consecutive hours.
    let times =
        ["2024-03-10 01:30", "2024-03-10 03:30", "2024-03-10T14:00+05:30", "2024-03-10T09:30Z"];
    let rows = times.map(|time| format!("JFK,{time},fog\n")).concat();
    let folder = Folder::with("a.csv", &format!("at,when,sky\n{rows}"));
    let found =
        folder.run(&format!("transitions a.csv {MODEL} --timezone America/New_York --json"));
    assert!(edges(&found.json()).1.into_values().eq([[3.0, 1.0, 1.0]]));
}

const WEATHER: &str = "--entity origin --time time_hour --columns temp,humid,wind_speed,visib \
    --scale temp=bins:32,50,68,86 --scale humid=bins:40,70,90 --scale wind_speed=bins:10,20 \
    --scale visib=bins:1,5";
const FILE: &str = "nyc_airport_weather_2013.csv";

fn weather() -> Option<Folder> {
    Some(Folder::with(FILE, &fs::read_to_string(data("streams")?.join(FILE)).unwrap()))
}

fn scrambled(number: usize) -> usize {
    (number as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23) as usize
}

#[test]
fn the_weather_is_the_same_however_it_comes() {
    let Some(folder) = weather() else { return };
    let text = folder.read(FILE);
    let mut lines: Vec<_> = text.lines().enumerate().collect();
    lines.sort_by_key(|&(number, _)| scrambled(number));
    folder.write("shuffled.csv", &lines.iter().map(|it| format!("{}\n", it.1)).collect::<String>());
    let of = |inputs: &str| edges(&folder.run(&format!("transitions {inputs} --json")).json());

    for (bucket, steps, count) in [("1h", 26_112, 947), ("6h", 4362, 768)] {
        let model = format!("{WEATHER} --bucket {bucket}");
        let expected = of(&format!("{FILE} {model}"));
        assert_eq!((expected.0, expected.1.len()), (steps, count));
        assert_eq!(of(&format!("shuffled.csv {model}")), expected);

        let store = format!("{bucket}.concepta");
        folder.run(&format!("stream shuffled.csv {model} --store {store}")).text();
        assert_eq!(of(&store), expected);
        let [first, second] =
            [1, 2].map(|cut| scrambled(count + cut) % 13_000 + 13_000 * (cut - 1));
        let parts =
            [format!("..{first}"), format!("{}..{second}", first / 2), format!("{second}..")];
        for (name, range) in ["a", "b", "c"].into_iter().zip(parts) {
            folder.run(&format!("build {store} --events {range} -o {name}.concepta")).text();
        }
        folder.run("merge c.concepta a.concepta -o ends.concepta").text();
        assert_eq!(of("ends.concepta b.concepta"), expected);
    }
}
