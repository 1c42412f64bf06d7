//! Columns that come late or fill the vocabulary, and what a new store says of its own.

use super::assert_says;
use crate::harness::Folder;

fn lines(count: u64, more: impl Fn(u64) -> String) -> String {
    (0..count).map(|number| format!("{{\"sky\": \"fog\"{}}}\n", more(number))).collect()
}

#[test]
fn a_late_column_is_told_of_and_can_be_given_a_scale_once() {
    let folder = Folder::with("a.log", &lines(30, |_| String::new()));
    folder.stream("a.log").text();
    let late = |number| format!(r#", "bytes": {number}, "req": "r{number}""#);
    folder.append("a.log", lines(60, late));
    let notes = folder.stream("a.log").stderr;
    assert!(notes.contains("`bytes` is new") && !notes.contains("warning"), "{notes}");
    folder.append("a.log", lines(120, late));
    assert_says(&folder.stream("a.log").stderr, &["`req` has 120 values", "'req=skip'"]);

    let scales = "a.log --scale req=skip --scale bytes=bins:1";
    assert_says(&folder.stream(scales).stderr, &["`req` is scaled as skip from event 210"]);
    for arguments in ["a.log", scales] {
        folder.append("a.log", lines(1, late));
        assert_eq!(folder.stream(arguments).stderr, "");
    }
    let last = ["bytes=119 req=r119 sky=fog", "bytes<1 sky=fog", "bytes<1 sky=fog"];
    assert_eq!(folder.events()[209..], last);
    for other in ["bytes=bins:2", "sky=skip"] {
        assert_says(&folder.stream(&format!("a.log --scale {other}")).failure(1), &["made with"]);
    }
}

#[test]
fn numbers_that_a_few_rows_scaled_by_value_are_told_of() {
    let number = |number| format!(r#", "ms": {}"#, number + 5);
    let folder = Folder::with("a.log", &lines(3, number));
    assert_says(&folder.stream("a.log").stderr, &["few rows fix `ms`"]);
    folder.append("a.log", lines(100, number));
    let outcome = folder.stream("a.log --scale ms=nominal --save-scales s.toml");
    assert_says(&outcome.stderr, &["`ms` has 100 values", "new store"]);
    assert_says(&folder.read("s.toml"), &["numbers"]);
}

#[test]
fn a_new_store_says_what_it_will_lack() {
    let rows = (0..40).map(|minute| format!("2024-01-01T10:{minute:02}:00Z,fog\n"));
    let table = format!("at,sky\n{}garbage\n2024-01-02T10:00:00Z,sun\n", rows.collect::<String>());
    let notes = Folder::with("a.csv", &table).stream("a.csv").stderr;
    assert!(notes.contains("--time 'at'") && !notes.contains("empty"), "{notes}");
    assert!(!Folder::with("a.csv", &table).stream("a.csv --time at").stderr.contains("--time"));

    let folder = Folder::with("a.log", &lines(30, |_| String::new()));
    assert_says(&folder.stream("a.log --scale ms=bins:1").stderr, &["so far", "`ms`"]);
}
