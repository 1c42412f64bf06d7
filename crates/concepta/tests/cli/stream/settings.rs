//! Options that do not suit a store or a source, and the bounds of the live lattice.

use super::{STORE, assert_says};
use crate::harness::{Folder, contranominal};

const TABLE: &str =
    "at,unit,temp,sky\n2024-01-01,a,5,fog\n2024-01-02,a,15,fog\n2024-01-03,b,15,sun\n";

#[test]
fn other_model_flags_or_scales_are_refused() {
    let (folder, model) = (Folder::with("a.csv", TABLE), "--entity unit --time at --bucket 1d");
    folder.stream(&format!("a.csv {model} --scale temp=bins:10")).text();
    for (options, cause) in [
        (String::new(), "(--entity unit --time at), not the rows model"),
        ("--object unit --time at".into(), "not the pairs model"),
        (model.replace("1d", "1h"), "buckets of 1h"),
        (model.replace("unit", "sky"), "--entity sky"),
        (format!("{model} --scale temp=bins:20"), "bins:10, not bins:20"),
        (format!("{model} --columns temp"), "`sky`"),
        (format!("{model} --missing fog"), "`fog`"),
        (format!("{model} --timezone +01:00"), "time zone"),
        (format!("{model} --format jsonl"), "JSON Lines"),
    ] {
        assert_says(&folder.stream(&format!("a.csv {options}")).failure(1), &[STORE, cause]);
    }
    folder.append("a.csv", "2024-01-04,b,7,sun\n");
    folder.stream(&format!("a.csv {model} --window 2d --snapshot-every 2")).text();
    assert!(folder.events()[3].ends_with("b sky=sun temp<10"));
}

#[test]
fn mistakes_are_named_and_leave_no_store() {
    let folder = Folder::with("a.csv", TABLE);
    folder.write("a.dat", "1 2\n");
    folder.write("a.jsonl", "{\"sky\": \"fog\"}\n{\"sky\": \"fog\"}\n");
    folder.run("build a.dat -o saved.concepta").text();
    folder.write("days.csv", "at,sky\n01/02/2024,fog\n");
    for (arguments, code, cause) in [
        ("a.csv --object unti", 1, "did you mean"),
        ("a.csv --columns skies", 1, "`skies`"),
        ("a.csv --window 1h", 2, "--time"),
        ("a.csv --format xlsx", 1, "csv, tsv, jsonl or fimi"),
        ("a.dat --time at", 1, "`at`"),
        ("days.csv --time at", 1, "--dates"),
        ("b.csv", 1, "b.csv"),
        ("no/b.csv --follow", 1, "b.csv"),
        ("s.concepta --follow", 1, "it is the store"),
        ("saved.concepta", 1, "concepta merge"),
        ("a.dat --columns nope", 1, "FIMI"),
        ("a.dat --format fimi --scale zz=skip", 1, "FIMI"),
        ("a.dat --confidence 0.8", 1, "--confidence"),
        ("a.jsonl --columns nope", 1, "`nope`"),
        ("a.jsonl --delimiter ;", 2, "--delimiter"),
        ("a.csv --sheet 2", 2, "--sheet"),
        ("a.dat --missing 1", 2, "--missing"),
        ("a.jsonl --fields a,b", 1, "--fields"),
        ("kafka://ann:secret@127.0.0.1:1/topic", 2, "--kafka-config"),
    ] {
        let message = folder.stream(arguments).failure(code);
        assert!(message.contains(cause) && !message.contains("secret"), "{message}");
        assert!(!folder.path(STORE).exists(), "{arguments}");
    }
    folder.run("stream a.dat --store a.csv").failure(1);
    assert_eq!(folder.read("a.csv"), TABLE);
}

#[cfg(not(feature = "kafka"))]
#[test]
fn a_build_without_kafka_says_how_to_get_it() {
    let message = Folder::with("empty", "").stream("kafka://127.0.0.1:1/topic").failure(1);
    assert_says(&message, &["--features kafka"]);
}

#[test]
fn the_defaults_are_bounded_and_each_report_says_how() {
    let folder = Folder::with("a.dat", &("1\n".repeat(10_000) + &contranominal(17)));
    let says = |options: &str, words: &[&str]| {
        assert_says(&folder.stream(&format!("a.dat {options}")).text(), words);
    };
    says("", &["10,017 events", "the last 10,000 events", "support at least", "100000 by default"]);
    says("--window 5", &["none, every concept passes", "32 concepts"]);
    says("--window 17 --min-support 16", &["at least 16 (--min-support 16", "18 concepts"]);
    says("--half-life 2 --top 9", &["score at least", "--top 9, --half-life 2"]);
    assert_says(&folder.stream("a.dat --window all --top 5").stderr, &["memory may grow"]);
    folder.stream("a.dat --limit 100").assert_refused_for_size();
}

#[test]
fn an_absurd_time_is_stored_reported_and_held_back() {
    let folder = Folder::with("a.csv", &format!("{TABLE}2999-01-01,a,5,fog\n2024-01-04,a,5,fog\n"));
    let outcome = folder.stream("a.csv --time at --window 7d --json");
    assert_says(&outcome.stderr, &["event 3 is at 2999-01-01", "held back"]);
    let report = outcome.json();
    assert_eq!([&report["events"], &report["held_back"], &report["objects"]], [5, 1, 4]);
}
