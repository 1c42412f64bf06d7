use serde_json::{Value, json};

use crate::harness::{Folder, INSTRUMENTS, cxt, parse, scattered};

fn listed(folder: &Folder, options: &str) -> Vec<Value> {
    folder.run(&format!("concepts a.cxt --json {options}")).text().lines().map(parse).collect()
}

#[test]
fn every_format_shows_them() {
    let folder = Folder::with("a.cxt", &cxt("ab", "p:ab q:ab r:a s:"));
    let best = json!({
        "intent": ["a", "b"], "support": 2, "stability_lower": 1.0, "stability_upper": 1.0,
        "delta": 2, "separation": 0.8, "lift": 4.0 / 3.0,
    });
    let options = "--measure all --sort lift --show 1";
    assert_eq!(json!(listed(&folder, options)), json!([best]));
    let json = folder.run(&format!("build a.cxt --json {options}")).json();
    assert_eq!((&json["selected"], &json["best"][0]["lift"]), (&json!(3), &best["lift"]));
    assert_eq!(
        folder.run(&format!("concepts a.cxt {options}")).text(),
        "2\ta, b\tstability 1.000\tdelta 2\tseparation 0.800\tlift 1.33\n"
    );
    let summary = folder.run(&format!("build a.cxt {options}")).text();
    assert!(summary.contains("Stability  Delta  Separation  Lift  Attributes"), "{summary}");
    assert!(summary.contains("1.000      2       0.800  1.33  a, b") && summary.contains("2 more"));

    for (command, file, part) in [
        ("concepts", "b.tex", r"2 & 1.000 & 2 & 0.800 & 1.33 & a, b \\"),
        (
            "concepts",
            "b.csv",
            "stability_upper,delta,separation,lift\n2,\"a; b\",1.0,1.0,2,0.8,1.3",
        ),
        ("concepts", "b.parquet", "stability_upper"),
        ("build", "b.graphml", r#"<data key="delta">2</data>"#),
        ("build", "b.json", r#""support":2,"stability_lower":1.0"#),
    ] {
        folder.run(&format!("{command} a.cxt {options} -o {file}")).text();
        assert!(String::from_utf8_lossy(&folder.bytes(file)).contains(part), "{file}");
    }
}

#[test]
fn each_sorts_and_selects() {
    let folder = Folder::with("a.cxt", INSTRUMENTS);
    let all = listed(&folder, "--measure all --min-delta 0");
    for (name, key, least) in [
        ("stability", "stability_lower", 0.5),
        ("delta", "delta", 2.0),
        ("separation", "separation", 0.3),
        ("lift", "lift", 2.0),
    ] {
        let value = |concept: &Value| concept[key].as_f64().unwrap();
        let sorted = listed(&folder, &format!("--sort {name}"));
        let (bottom, sorted) = sorted.split_last().unwrap();
        assert!(sorted.len() == all.len() && sorted.is_sorted_by_key(|concept| -value(concept)));
        assert_eq!(bottom["support"], 0);
        let kept = listed(&folder, &format!("--measure all --min-{name} {least}"));
        assert!(kept.iter().eq(all.iter().filter(|concept| value(concept) >= least)));
        let count = folder.run(&format!("concepts a.cxt --count --min-{name} {least}")).json();
        assert!(count == kept.len() && (1..all.len()).contains(&kept.len()), "{name}");
    }
}

#[test]
fn bounds_are_labelled_and_pass_only_if_sure() {
    let folder = Folder::with("a.cxt", &cxt("ab", "p:a q:b"));
    assert!(!folder.run("build a.cxt --measure stability").text().contains(".."));
    let summary = folder.run("build a.cxt --measure stability --min-support 1").text();
    assert!(summary.contains("0.250..0.500") && summary.contains("bounds"), "{summary}");
    let outcome = folder.run("concepts a.cxt --min-support 1 --min-stability 0.4 --count");
    assert!(outcome.stderr.contains("left out 1 concept"));
    assert_eq!(outcome.json(), 2);
}

#[test]
fn a_file_with_edges_keeps_all_that_is_above_the_selection() {
    let folder = Folder::with("a.cxt", INSTRUMENTS);
    let options = "a.cxt --sort lift --show 2";
    assert!(folder.run(&format!("build {options} -o a.concepta")).stderr.contains("selected 2"));
    let (mut direct, saved) = (folder.export(options), folder.export("a.concepta"));
    for concept in direct["concepts"].as_array_mut().unwrap() {
        concept.as_object_mut().unwrap().remove("lift").unwrap();
    }
    assert_eq!(direct, saved);
    assert!((3..24).contains(&saved["concepts"].as_array().unwrap().len()));
}

#[test]
fn an_option_that_cannot_be_honoured_is_refused() {
    let folder = Folder::with("a.cxt", INSTRUMENTS);
    for wrong in [
        "build a.cxt --aoc --sort lift",
        "build a.cxt --ea --min-delta 2",
        "build a.cxt --sort lift -o b.json",
        "build a.cxt --measure lift -o b.concepta",
        "build a.cxt --min-stability 2",
        "concepts a.cxt --count --sort lift",
    ] {
        folder.run(wrong).failure(2);
    }
    assert_eq!(folder.names(), ["a.cxt"]);
}

#[test]
fn neither_threads_nor_algorithm_show() {
    let folder = Folder::with("a.dat", &scattered());
    let [first, second] = ["--threads 1 --algorithm addatom", "--threads 3"].map(|options| {
        folder
            .run(&format!("build a.dat --measure all --sort stability -o a.csv {options}"))
            .text();
        folder.bytes("a.csv")
    });
    assert!(first == second);
}
