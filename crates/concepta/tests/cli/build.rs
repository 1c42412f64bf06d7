//! What `build` prints.

use std::fs::File;
use std::process::Command;

use crate::harness::{BINARY, Folder, INSTRUMENTS, Outcome, contranominal, cxt, fimi, parse};

#[test]
fn the_readme_shows_the_real_summary() {
    let mut command = Command::new(BINARY);
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
    let summary = Outcome::of(command.args(["build", "examples/instruments.cxt"])).text();
    assert!(summary.contains("violin"));
    assert!(include_str!("../../../../README.md").contains(&summary), "{summary}");
}

#[test]
fn standard_input_is_read_in_either_format() {
    for (text, sizes) in [(INSTRUMENTS, [15, 9, 24, 41]), ("1 2\n2\n", [2, 2, 2, 1])] {
        let folder = Folder::with("input", text);
        let input = File::open(folder.path("input")).unwrap();
        assert_eq!(Outcome::of(folder.command("build - --json").stdin(input)).sizes(), sizes);
    }
}

#[test]
fn the_empty_context_has_one_concept() {
    let folder = Folder::with("empty.dat", "");
    assert!(folder.run("build empty.dat").text().contains("1 concept and 0 edges"));
    assert_eq!(folder.run("build empty.dat --json -o out.json").sizes(), [0, 0, 1, 0]);
    assert_eq!(parse(&folder.read("out.json"))["concepts"][0]["support"], 0);
}

#[test]
fn input_that_is_probably_an_accident_gets_a_note() {
    for (text, note) in [("", "has no objects"), ("1 2\n \n", "ends in a blank line")] {
        let folder = Folder::with("a.dat", text);
        assert!(folder.run("build a.dat").stderr.starts_with(&format!("note: a.dat {note}")));
        assert_eq!(folder.run("build a.dat --quiet").stderr, "");
    }
}

#[test]
fn size_options_give_icebergs() {
    // 1 concept has support 4, 4 have support 3, and 6 have support 2.
    let folder = Folder::with("a.dat", &contranominal(4));
    for (options, concepts, edges) in [
        ("", 16, 32),
        ("--limit 16", 16, 32),
        ("--min-support 3", 5, 4),
        ("--min-support 50%", 11, 16),
        ("--min-support 5", 0, 0),
        ("--top 10", 5, 4),
        ("--top 11", 11, 16),
        ("--top 11 --min-support 3", 5, 4),
    ] {
        let sizes = folder.run(&format!("build a.dat --json {options}")).sizes();
        assert_eq!(sizes, [4, 4, concepts, edges], "{options}");
        let count = folder.run(&format!("concepts a.dat --count {options}")).json();
        assert_eq!(count, concepts, "{options}");
    }
    assert!(folder.run("build a.dat --top 10").text().contains("support at least 3"));
    assert!(folder.run("build a.dat --min-support 5").text().contains("No concept"));
}

#[test]
fn addatom_builds_icebergs_too() {
    let folder = Folder::with("a.dat", &contranominal(4));
    for size in ["--top 5", "--min-support 2"] {
        let addatom = format!("a.dat --algorithm addatom {size}");
        assert_eq!(folder.export(&addatom), folder.export(&format!("a.dat {size}")));
        assert_eq!(folder.run(&format!("build {addatom}")).stderr, "");
    }
}

#[test]
fn the_ea_lattice_gives_equal_objects_and_attributes_their_own_nodes() {
    let folder = Folder::with("a.cxt", &cxt("ab", "p:ab q:ab"));
    assert_eq!(folder.run("build a.cxt --ea --json").sizes(), [2, 2, 7, 8]);
    assert!(folder.run("build a.cxt --ea").text().contains("EA-lattice: 7 concepts and 8 edges"));
    let export = folder.export("a.cxt --ea");
    let nodes = export["concepts"].as_array().unwrap().iter();
    let nodes: Vec<_> = nodes.map(|node| format!("{}{}", node["intent"], node["extent"])).collect();
    let expected = "[][0,1] [0][0,1] [0,1][0,1] [1][0,1] [0,1][0] [0,1][1] [0,1][]";
    assert_eq!(nodes.join(" "), expected);
    assert_eq!(export["edges"], parse("[[1,0],[2,1],[2,3],[3,0],[4,2],[5,2],[6,4],[6,5]]"));

    assert!(folder.run("build a.cxt --ea -o a.concepta").stderr.contains("--ea shows it again"));
    assert_eq!(folder.export("a.concepta --ea"), export);
}

#[test]
fn the_ea_lattice_of_any_tiny_context_is_a_document() {
    for (attributes, rows) in [("", ""), ("ab", ""), ("a", "p:a"), ("ab", "p:ab"), ("a", "p:a q:")]
    {
        let folder = Folder::with("a.cxt", &cxt(attributes, rows));
        let [.., edges] = folder.run("build a.cxt --ea --json").sizes();
        assert_eq!(folder.export("a.cxt --ea")["edges"].as_array().unwrap().len() as u64, edges);
    }
}

#[test]
fn a_long_chain_overflows_no_stack() {
    let folder = Folder::with("rising.dat", &fimi(5000, 5000, |row, column| column <= row));
    folder.write("falling.dat", &fimi(5000, 5000, |row, column| column >= row));
    for input in ["rising.dat", "falling.dat"] {
        for algorithm in ["batch", "addatom"] {
            let outcome = folder.run(&format!("build {input} --json --algorithm {algorithm}"));
            assert_eq!(outcome.sizes(), [5000, 5000, 5000, 4999]);
        }
    }
    assert_eq!(folder.run("concepts rising.dat").text().lines().count(), 5000);
}

#[test]
fn names_cannot_control_the_terminal() {
    let name = "\x1b[2J\u{9b}1m\x07\u{202e}";
    let folder = Folder::with("a.cxt", &format!("B\n\n1\n1\n\n{name}\n{name}\nX\n"));
    for arguments in [
        "build a.cxt",
        "concepts a.cxt",
        "concepts a.cxt --json",
        "query a.cxt",
        "query a.cxt --json",
    ] {
        let text = folder.run(arguments).text();
        assert!(text.contains("[2J") && text.is_ascii() && !text.contains(['\x1b', '\x07']));
    }
    assert_eq!(folder.run("concepts a.cxt --json").json()["intent"][0], name);
}

#[test]
fn timings_end_standard_error() {
    let folder = Folder::with("a.cxt", INSTRUMENTS);
    for arguments in [
        "build a.cxt -o out.json",
        "concepts a.cxt",
        "concepts a.cxt --count -q",
        "merge a.cxt a.cxt -o a.concepta",
        "add a.concepta a.cxt",
        "query a.concepta",
    ] {
        let stderr = folder.run(&format!("{arguments} --timings")).stderr;
        let timings = parse(stderr.lines().last().unwrap());
        assert!(["read", "compute", "write"].iter().all(|key| timings[key].is_f64()), "{stderr}");
    }
}
