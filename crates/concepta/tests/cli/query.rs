//! `query`.

use serde_json::json;

use crate::harness::{Folder, contranominal, cxt};

fn folder() -> Folder {
    Folder::with("a.cxt", &cxt("abcde", "p:ab q:abc r:ad"))
}

#[test]
fn a_match_has_its_concept_and_neighbours() {
    let expected = json!({
        "support": 2, "intent": ["a", "b"], "first": null, "last": null,
        "follows": ["a"], "examples": ["p", "q"],
        "broader": [{"intent": ["a"], "support": 3}],
        "narrower": [{"intent": ["a", "b", "c"], "support": 1}],
        "nearest": [],
    });
    assert_eq!(folder().run("query a.cxt --has b --json").json(), expected);
}

#[test]
fn no_match_has_the_nearest_ones() {
    let expected = json!({
        "support": 0, "intent": null, "first": null, "last": null,
        "follows": null, "examples": [], "broader": [], "narrower": [],
        "nearest": [{"intent": ["a", "b", "c"], "support": 1}, {"intent": ["a", "d"], "support": 1}],
    });
    assert_eq!(folder().run("query a.cxt --has d --has c --has b --json").json(), expected);
}

#[test]
fn objects_stand_for_what_they_share() {
    for (question, intent) in [
        ("", json!(["a"])),
        ("--like q", json!(["a", "b", "c"])),
        ("--like q --like p", json!(["a", "b"])),
        ("--like q --like r --has d", json!(["a", "d"])),
    ] {
        assert_eq!(
            folder().run(&format!("query a.cxt --json {question}")).json()["intent"],
            intent
        );
    }
}

#[test]
fn no_lattice_is_built() {
    let folder = Folder::with("endless.dat", &contranominal(60));
    let answer = folder.run("query endless.dat --has 7 --json").json();
    assert_eq!(answer["support"], 59);
    assert_eq!(answer["narrower"].as_array().unwrap().len(), 59);
}

#[test]
fn the_empty_context_has_an_answer() {
    let folder = Folder::with("a.dat", "");
    assert!(folder.run("query a.dat").text().contains("0 of 0 objects"));
}
