//! Views, searches and details of a table.

use serde_json::{Map, json};

use super::{built, items, joined, shown};
use crate::harness::{Folder, INSTRUMENTS, contranominal, cxt, fimi};

fn birds() -> Folder {
    Folder::with("a.cxt", &cxt("sfl", "duck:sfl carp:s owl:fl goose:sfl hen:l"))
}

#[test]
fn a_small_lattice_is_shown_whole() {
    for (name, text) in [("a.cxt", INSTRUMENTS), ("a.dat", ""), ("a.dat", "1\n2\n")] {
        let folder = Folder::with(name, text);
        let view = folder.serve(name).ask("view", json!({}));
        assert_eq!(shown(&view), built(&folder, name));
        assert_eq!((&view["whole"], &view["notes"]), (&json!(true), &json!([])));
        assert!(items(&view["covers"]).iter().all(|is_cover| is_cover == true));
    }
}

#[test]
fn a_saved_iceberg_is_the_first_view() {
    let folder = Folder::with("a.cxt", INSTRUMENTS);
    folder.run("build a.cxt --min-support 5 -o ice.concepta").text();
    let view = folder.serve("ice.concepta").ask("view", json!({}));
    assert_eq!(shown(&view), built(&folder, "ice.concepta"));
}

#[test]
fn opening_concepts_reaches_the_whole_lattice_from_either_end() {
    let folder =
        Folder::with("a.dat", &fimi(14, 8, |g, m| (g * g + 3 * m * g + m * m * m) % 7 < 4));
    let server = folder.serve("a.dat --top 1");
    for (way, more, count) in
        [("down", "moreBelow", "shownBelow"), ("up", "moreAbove", "shownAbove")]
    {
        let mut opened = Map::from_iter((way == "up").then(|| ("z".into(), json!(0))));
        let mut view = server.ask("view", json!({way: opened}));
        assert_eq!(items(&view["nodes"]).len(), 1 + opened.len());
        while let Some(node) = items(&view["nodes"]).iter().find(|node| node[more] == true) {
            let (key, count) = (node["key"].as_str().unwrap(), node[count].as_u64().unwrap());
            let wanted = json!(count + 2);
            assert_ne!(opened.insert(key.into(), wanted.clone()), Some(wanted), "no cover came");
            view = server.ask("view", json!({way: opened}));
        }
        assert_eq!(shown(&view), built(&folder, "a.dat"));
    }
}

#[test]
fn a_lattice_too_large_to_build_is_walked_to_its_bottom() {
    let server = Folder::with("a.dat", &contranominal(80)).serve("a.dat");
    let view = server.ask("view", json!({}));
    assert_eq!(view["notes"], json!(["Part of the lattice: 24 best-supported concepts."]));
    let mut key = view["nodes"][0]["key"].clone();
    let last = server.ask("list", json!({"key": key, "of": "lower", "offset": 79}));
    assert_eq!((items(&last["items"]).len(), &last["total"]), (1, &json!(80)));
    for support in (1..=80).rev() {
        let mut concept = server.ask("concept", json!({"key": key}));
        assert_eq!([&concept["support"], &concept["lower"]["total"]], [support, support]);
        key = concept["lower"]["items"][0]["key"].take();
    }
    let view = server.ask("view", json!({"focus": key}));
    assert_eq!(items(&view["nodes"]).len(), 8);
    assert_eq!(items(&view["covers"]).iter().filter(|&is_cover| is_cover == false).count(), 6);
    let many = json!({"top": 500, "show": [key]});
    assert!(server.post("view", many).error(400).contains("at most 500 concepts"));
}

#[test]
fn a_concept_has_its_objects_covers_measures_and_rules() {
    let server = birds().serve("a.cxt");
    let key = server.key("F");
    let concept = server.ask("concept", json!({"key": key}));
    assert_eq!(concept["attributes"], json!({"total": 2, "items": ["f", "l"]}));
    assert_eq!(concept["objects"], json!({"total": 3, "items": ["duck", "owl", "goose"]}));
    assert_eq!(concept["lower"]["items"][0]["attributes"], json!(["s"]));
    assert_eq!(concept["upper"]["items"][0]["attributes"], json!(["f"]));
    // Half of the subsets have the owl, and the rows and columns have nine crosses.
    let measures = items(&concept["measures"]).iter().map(|it| it["lower"].as_f64().unwrap());
    for (found, defined) in measures.zip([0.5, 1.0, 6.0 / 9.0, 1.25]) {
        assert!((found - defined).abs() < 1e-12, "{concept}");
    }
    let rules = items(&concept["rules"]).iter();
    let rules = rules.map(|it| json!([it["premise"], it["conclusion"], it["support"], it["lift"]]));
    assert!(rules.eq([json!([["f"], ["l"], 3, 1.25]), json!([["f"], ["s"], 2, 10.0 / 9.0])]));
    let page = server.ask("list", json!({"key": key, "of": "objects", "offset": 1, "count": 1}));
    assert_eq!(page, json!({"total": 3, "items": ["owl"]}));
}

#[test]
fn a_search_ranks_names_and_narrows_a_concept() {
    let server = birds().serve("a.cxt");
    let found = server.ask("search", json!({"text": "O"}));
    let objects = items(&found["objects"]["items"]).iter();
    assert!(
        objects
            .map(|it| json!([it["name"], it["support"]]))
            .eq([json!(["owl", 3]), json!(["goose", 2])])
    );
    let found = server.ask("search", json!({"text": "s", "within": server.key("f")}));
    let both = server.ask("concept", json!({"key": found["attributes"]["items"][0]["key"]}));
    assert_eq!(joined(items(&both["objects"]["items"])), "duck goose");
}

#[test]
fn every_format_is_exported_with_moved_nodes_and_names_as_text() {
    let server = Folder::with("a.csv", ",<script>,100%\nЖук,x,\nb,,x\n").serve("a.csv");
    let view =
        json!({"moved": {server.key("<script>").as_str().unwrap(): {"x": -777.0, "y": 40.0}}});
    assert!(
        items(&server.ask("view", view.clone())["scene"]["nodes"])
            .iter()
            .any(|it| it["x"] == -777.0)
    );
    for format in items(&server.info()["formats"]) {
        let name = format!("export/{}", format.as_str().unwrap());
        let (moved, still) = (server.post(&name, view.clone()), server.post(&name, json!({})));
        assert!(moved.status == 200 && moved.body != still.body, "{format}");
    }
    let svg = String::from_utf8(server.post("export/svg", view).body).unwrap();
    assert!(svg.contains("&lt;script") && svg.contains("Жук") && !svg.contains("<script"));
}

#[test]
fn the_shared_options_apply_or_are_refused() {
    let folder = birds();
    for options in ["--min-support 3", "--top 2", "--events 1..3"] {
        let input = format!("a.cxt {options}");
        assert_eq!(shown(&folder.serve(&input).ask("view", json!({}))), built(&folder, &input));
    }
    assert!(folder.run("serve a.cxt --limit 9").failure(2).contains("builds no lattice"));
    assert!(folder.run("serve a.cxt --top 501").failure(2).contains("at most 500"));
    assert!(folder.run("serve none.cxt --port 0").failure(1).contains("none.cxt"));
    let server = folder.serve("a.cxt");
    let taken = format!("serve a.cxt --port {}", server.address.split_once(':').unwrap().1);
    assert!(folder.run(&taken).failure(1).contains("cannot listen on"));
}
