//! What `concepts` prints and writes.

use serde_json::{Value, json};

use crate::harness::{Folder, parse, scattered};

fn sorted(text: &str) -> Vec<&str> {
    let mut lines: Vec<_> = text.lines().collect();
    lines.sort_unstable();
    lines
}

#[test]
fn a_line_is_a_support_and_an_intent() {
    let long = "an attribute with a name of more than thirty bytes";
    let folder = Folder::with("a.cxt", &format!("B\n\n2\n2\n\np\nq\n\"a\"\n{long}\nXX\n..\n"));
    let text = folder.run("concepts a.cxt").text();
    assert_eq!(sorted(&text), [&format!("1\t\"a\", {long}"), "2\t"]);

    let text = folder.run("concepts a.cxt --json").text();
    let concepts: Vec<_> = sorted(&text).into_iter().map(parse).collect();
    let expected =
        [json!({"intent": ["\"a\"", long], "support": 1}), json!({"intent": [], "support": 2})];
    assert_eq!(concepts, expected);
}

#[test]
fn the_order_is_the_same_on_any_threads_and_in_a_file() {
    let folder = Folder::with("a.dat", &scattered());
    let count = folder.run("concepts a.dat --count").json();
    for (option, file) in [("", "out.txt"), ("--json", "out.jsonl")] {
        let alone = folder.run(&format!("concepts a.dat {option} --threads 1")).text();
        assert_eq!(alone.lines().count(), count);
        for threads in [2, 5] {
            let text = folder.run(&format!("concepts a.dat {option} --threads {threads}")).text();
            assert!(text == alone, "{threads} threads");
        }
        assert_eq!(folder.run(&format!("concepts a.dat -o {file}")).text(), "");
        assert!(folder.read(file) == alone, "{file}");
    }
}

#[test]
fn a_json_file_has_the_concepts_of_the_lattice() {
    let folder = Folder::with("a.dat", &scattered());
    let concepts = |command| {
        let sizes = folder.run(&format!("{command} a.dat --json -o out.json")).json();
        let document = parse(&folder.read("out.json"));
        let mut concepts: Vec<_> =
            document["concepts"].as_array().unwrap().iter().map(Value::to_string).collect();
        assert_eq!(sizes["concepts"], concepts.len());
        concepts.sort_unstable();
        concepts
    };
    assert!(concepts("concepts") == concepts("build"));
}
