//! Which events had some attributes and when, and the ways to say which events are meant.

use serde_json::{Value, json};

use crate::harness::{Folder, cxt};

/// The fourth event is late.
const LOG: &str = "\
at,host,status,wait
2024-01-30T08:00:00Z,a,200,5
2024-01-31T09:00:00Z,b,503,70
2024-02-01T00:00:00Z,a,503,20
2024-01-30T10:00:00Z,a,503,5
2025-01-01T00:00:00Z,b,200,5
";

fn log(model: &str) -> Folder {
    let folder = Folder::with("a.csv", LOG);
    let scales = "--scale wait=bins:10,50 --missing ?";
    folder.run(&format!("build a.csv --time at {scales} {model} -o a.concepta")).text();
    folder
}

fn latest(folder: &Folder, options: &str, key: &str) -> Value {
    let answer = folder.run(&format!("query a.concepta {options} --json")).json();
    answer["latest"].as_array().unwrap().iter().map(|it| it[key].clone()).collect()
}

#[test]
fn the_latest_matches_are_listed() {
    let folder = log("");
    assert_eq!(latest(&folder, "--has status=503", "position"), json!([2, 1, 3]));
    assert_eq!(latest(&folder, "--has status=503 --show 2", "name"), json!(["3", "2"]));
    assert_eq!(latest(&folder, "--show 1", "time"), json!(["2025-01-01T00:00:00Z"]));
    let text = folder.run("query a.concepta --has status=503 --show 1").text();
    let listed = "Latest  Position  Time                  Also has\n\
                  #3      2         2024-02-01T00:00:00Z  host=a, 10<=wait<50\n… 2 more\n";
    assert!(text.ends_with(listed), "{text}");

    let hosts = log("--object host");
    assert_eq!(latest(&hosts, "--has status=503", "name"), json!(["b", "a"]));
    assert_eq!(latest(&hosts, "--has status=503", "position"), json!([null, null]));
}

#[test]
fn show_also_sets_how_many_of_a_tables_objects_are_listed() {
    let folder = Folder::with("a.cxt", &cxt("ab", "x:a y:ab z:a"));
    assert_eq!(folder.run("query a.cxt --show 2 --json").json()["examples"], json!(["x", "y"]));
    assert!(folder.run("query a.cxt --show 2").text().contains("Objects:  x, y +1\n"));
}

#[test]
fn ranges_take_names_periods_and_lengths_of_time() {
    let folder = log("");
    for (range, positions) in [
        ("--events #2 --like #2", json!([1])),
        ("--events #2..#4", json!([2, 1])),
        ("--during 2024", json!([2, 1, 3, 0])),
        ("--during 2024-01", json!([1, 3, 0])),
        ("--during 2024-01-31", json!([1])),
        ("--during 2024-01-31 --timezone -01:00", json!([2, 1])),
        ("--during 1h..", json!([])),
        ("--during 36500d..1h", json!([4, 2, 1, 3, 0])),
    ] {
        assert_eq!(latest(&folder, range, "position"), positions, "{range}");
    }
    for (range, status, reason) in [
        ("--events #0..", 2, "not a position"),
        ("--events 2..3 --like #2", 1, "#1, which is at position 0"),
        ("--during 30d", 2, "expected FROM..TO"),
        ("--during ..6m", 2, "minutes or months"),
    ] {
        let message = folder.run(&format!("query a.concepta {range}")).failure(status);
        assert!(message.contains(reason), "{range}: {message}");
    }
}

#[test]
fn a_value_that_no_event_had_has_never_occurred() {
    let folder = log("");
    let outcome = folder.run("query a.concepta --has host=a --has status=502 --per year --json");
    assert!(outcome.stderr.contains("has had `status=200`, `status=503`"), "{}", outcome.stderr);
    let answer = outcome.json();
    assert_eq!(
        [&answer["support"], &answer["objects"], &answer["periods"][0]["support"]],
        [0, 5, 0]
    );
    assert!(folder.run("query a.concepta --has host=c").text().contains("Never:    host=c\n"));

    // For these, "never" could be false.
    for (name, hint) in [
        ("host=A", "did you mean `host=a`"),
        ("host=?", "no attribute is named"),
        ("host=a|b", "no attribute is named"),
        ("status=503.0", "did you mean `status=503`"),
        ("status=5xx", "no attribute is named"),
        ("status>=500", "kept only as `status=200`, `status=503`"),
        ("wait=5", "kept only as `wait<10`, `10<=wait<50`, `wait>=50`"),
        ("host=a,status=503", "give each by itself"),
        ("hots=a", "did you mean `host=a`"),
    ] {
        let message = folder.run(&format!("query a.concepta --has {name}")).failure(1);
        assert!(message.contains(hint), "{name}: {message}");
    }
}
