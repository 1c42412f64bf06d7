//! `convert`, and the formats that `-o` writes.

use serde_json::json;

use crate::harness::{Folder, INSTRUMENTS, cxt, scattered};

#[test]
fn a_context_survives_a_chain_of_formats() {
    let folder = Folder::saved("a.cxt", INSTRUMENTS);
    for step in ["a.concepta b.json", "b.json c.csv", "c.csv d.cxt"] {
        folder.run(&format!("convert {step}")).text();
    }
    assert_eq!(folder.export("d.cxt"), folder.export("a.cxt"));
}

#[test]
fn clarifying_and_reducing_say_what_is_left() {
    let folder = Folder::with("a.cxt", &cxt("abcd", "p:acd q:bd r:bd s:d"));
    let outcome = folder.run("convert a.cxt b.cxt --clarify --json");
    let expected = [
        "Wrote 3 of 4 objects and 3 of 4 attributes to b.cxt",
        "  without the objects equal to earlier ones: r",
        "  without the attributes equal to earlier ones: c",
    ];
    assert_eq!(Vec::from_iter(outcome.stderr.lines()), expected);
    assert_eq!(outcome.json(), json!({"objects": 3, "attributes": 3, "incidences": 5}));
    assert_eq!(folder.read("b.cxt"), cxt("abd", "p:ad q:bd s:d"));
    let note = folder.run("convert a.cxt b.cxt --reduce").stderr;
    for line in ["objects that are intersections: s\n", "attributes that are intersections: d\n"] {
        assert!(note.contains(line), "{note}");
    }
    assert_eq!(folder.read("b.cxt"), cxt("ab", "p:a q:b"));
}

#[test]
fn transposing_exchanges_objects_and_attributes() {
    let folder = Folder::with("a.cxt", &cxt("abc", "p:ab q:b r: s:ab"));
    folder.run("convert a.cxt b.cxt --transpose").text();
    assert_eq!(folder.read("b.cxt"), cxt("pqrs", "a:ps b:pqs c:"));
    folder.run("convert b.cxt c.cxt --transpose").text();
    assert_eq!(folder.read("c.cxt"), folder.read("a.cxt"));
    folder.write("twins.cxt", &cxt("a", "p:a q: p:"));
    assert!(folder.run("convert twins.cxt d.cxt --transpose").failure(1).contains("named `p`"));
}

#[test]
fn a_transposed_context_keeps_its_degrees() {
    let mut context = concepta::Context::from_rows([("p", vec!["a"]), ("q", vec!["a", "b"])]);
    let (degree, b) = (concepta::Degree::HALF, context.attribute("b").unwrap());
    context.set_degrees(context.objects_named("q")[0], [(b, degree)]);
    let dual = context.transposed().unwrap();
    let partial: Vec<_> = dual.objects().map(|id| dual.partial(id).to_vec()).collect();
    assert_eq!(partial, [vec![], vec![(dual.attribute("q").unwrap(), degree)]]);
}

#[test]
fn fimi_says_what_it_leaves_out() {
    let folder = Folder::with("a.cxt", &cxt("abc", "p:ac q:"));
    assert_eq!(folder.run("convert a.cxt b.dat").stderr.matches("note: FIMI").count(), 3);
    assert_eq!(folder.read("b.dat"), "0 2\n\n");
}

#[test]
fn a_name_that_does_not_fit_leaves_no_file() {
    let folder = Folder::with("a.json", r#"{"objects":["p\nq"],"properties":[],"context":[[]]}"#);
    let message = folder.run("convert a.json b.cxt").failure(1);
    assert!(message.contains(r"cannot hold the name `p\nq`, which has a line break"), "{message}");
    assert!(folder.run("convert a.json a.json").failure(1).contains("it is the input"));
    assert_eq!(folder.names(), ["a.json"]);
}

#[test]
fn every_export_is_the_same_for_any_threads() {
    let folder = Folder::with("a.dat", &scattered());
    let exports = [("build", "csv jsonl parquet graphml"), ("concepts", "csv jsonl parquet")];
    for (command, extensions) in exports {
        for extension in extensions.split(' ') {
            let [one, several] = [1, 3].map(|threads| {
                let options = format!("--extents --threads {threads} -o out.{extension}");
                folder.run(&format!("{command} a.dat {options}")).text();
                folder.bytes(&format!("out.{extension}"))
            });
            assert!(one == several, "{command} {extension}");
        }
    }
}
