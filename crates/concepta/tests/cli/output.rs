//! The file that `build -o` writes.

use std::fs::{self, File};

use serde_json::json;

use crate::harness::{Folder, INSTRUMENTS, Outcome, parse, scattered};

#[test]
fn the_document_has_names_concepts_and_edges() {
    let folder = Folder::with("a.cxt", "B\n\n3\n2\n\np\nq\nr\na\nb\nX.\n.X\n.X\n");
    let outcome = folder.run("build a.cxt -o out.json");
    assert_eq!(outcome.stderr, "Wrote 4 concepts and 4 edges to out.json\n");
    assert_eq!(outcome.text(), "");
    let expected = json!({
        "objects": ["p", "q", "r"],
        "attributes": ["a", "b"],
        "concepts": [
            {"intent": [], "extent": [0, 1, 2], "support": 3},
            {"intent": [1], "extent": [1, 2], "support": 2},
            {"intent": [0], "extent": [0], "support": 1},
            {"intent": [0, 1], "extent": [], "support": 0},
        ],
        "edges": [[1, 0], [2, 0], [3, 1], [3, 2]],
    });
    assert_eq!(parse(&folder.read("out.json")), expected);
}

#[test]
fn an_empty_iceberg_is_a_document_too() {
    let folder = Folder::with("a.dat", "7\n");
    assert_eq!(folder.run("build a.dat --min-support 2 -o out.json --quiet").stderr, "");
    let expected = json!({"objects": ["1"], "attributes": ["7"], "concepts": [], "edges": []});
    assert_eq!(parse(&folder.read("out.json")), expected);
}

#[test]
fn the_bytes_are_the_same_for_any_threads_and_algorithm() {
    let folder = Folder::with("a.dat", &scattered());
    let results = |options: &str| {
        let [.., edges] = folder.run(&format!("build a.dat --json -o out.json {options}")).sizes();
        (edges, folder.read("out.json"), folder.run(&format!("build a.dat {options}")).text())
    };
    let first = results("--threads 1");
    assert_eq!(parse(&first.1)["edges"].as_array().unwrap().len() as u64, first.0);
    for algorithm in ["batch", "addatom"] {
        for threads in [1, 2, 5] {
            let options = format!("--algorithm {algorithm} --threads {threads}");
            assert!(results(&options) == first, "{options}");
        }
    }
}

#[test]
fn a_failure_leaves_the_old_file_and_nothing_else() {
    let folder = Folder::with("a.cxt", INSTRUMENTS);
    folder.write("out.json", "old");
    for command in ["build", "concepts"] {
        folder.run(&format!("{command} a.cxt --limit 3 -o out.json")).assert_refused_for_size();
        assert_eq!(folder.read("out.json"), "old");
        assert_eq!(folder.names(), ["a.cxt", "out.json"]);
    }
}

#[test]
fn the_input_is_never_overwritten() {
    let folder = Folder::with("a.json", INSTRUMENTS);
    fs::hard_link(folder.path("a.json"), folder.path("b.json")).unwrap();
    for arguments in ["a.json -o ./a.json", "a.json -o b.json", "- -o a.json"] {
        let mut command = folder.command(&format!("build {arguments}"));
        let outcome = Outcome::of(command.stdin(File::open(folder.path("a.json")).unwrap()));
        assert!(outcome.failure(1).contains("it is the input"));
        assert_eq!(folder.read("a.json"), INSTRUMENTS);
    }
}

#[test]
fn a_bad_output_path_is_reported_before_the_input_is_read() {
    let folder = Folder::with("bad.dat", "x");
    let message = folder.run("build bad.dat -o nowhere/out.json").failure(1);
    assert!(message.contains("cannot write nowhere/out.json"), "{message}");
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_is_written_through() {
    let folder = Folder::with("a.dat", "7\n");
    folder.write("real.json", "old");
    std::os::unix::fs::symlink("real.json", folder.path("link.json")).unwrap();
    folder.run("build a.dat -o link.json").text();
    assert!(folder.path("link.json").is_symlink());
    assert_eq!(parse(&folder.read("real.json"))["attributes"], json!(["7"]));
}
