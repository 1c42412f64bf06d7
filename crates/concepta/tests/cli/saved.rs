//! A `.concepta` file as the input of any command.

use std::fs::{self, File};

use concepta::{Context, Lattice, store};
use rusqlite::Connection;

use crate::harness::{Folder, INSTRUMENTS, Outcome, contranominal};

#[test]
fn it_is_recognised_under_any_name_and_on_standard_input() {
    let folder = Folder::saved("a.cxt", INSTRUMENTS);
    for name in ["saved.dat", "file:saved", ":memory:"] {
        fs::copy(folder.path("a.concepta"), folder.path(name)).unwrap();
        assert_eq!(folder.export(name), folder.export("a.cxt"));
    }
    for arguments in ["build - --json", "concepts -", "query - --has reed"] {
        let file = File::open(folder.path("a.concepta")).unwrap();
        let text = Outcome::of(folder.command(arguments).stdin(file)).text();
        assert_eq!(text, folder.run(&arguments.replacen('-', "a.cxt", 1)).text());
    }
}

#[test]
fn its_criterion_holds_unless_another_is_given() {
    let folder = Folder::with("a.dat", &contranominal(4));
    folder.run("build a.dat --top 10 -o a.concepta").text();
    for (options, concepts) in
        [("", 5), ("--limit 99", 5), ("--min-support 50%", 11), ("--min-support 0", 16)]
    {
        assert_eq!(folder.run(&format!("build a.concepta --json {options}")).sizes()[2], concepts);
        assert_eq!(folder.run(&format!("concepts a.concepta --count {options}")).json(), concepts);
    }
}

#[test]
fn a_bad_file_is_refused_with_its_name_and_the_cause_and_left_alone() {
    let folder = Folder::saved("a.cxt", INSTRUMENTS);
    let whole = folder.bytes("a.concepta");
    let altered = |sql| {
        fs::write(folder.path("bad.concepta"), &whole).unwrap();
        Connection::open(folder.path("bad.concepta")).unwrap().execute_batch(sql).unwrap();
        folder.bytes("bad.concepta")
    };
    for (bytes, cause) in [
        (vec![], "empty"),
        (whole[..7].to_vec(), "truncated"),
        (whole[..whole.len() - 1].to_vec(), "truncated"),
        (altered("UPDATE chunks SET data = x'00' WHERE section = 'names'"), "damaged"),
        (altered("PRAGMA user_version = 2"), "format version 2"),
        (altered("PRAGMA application_id = 0"), "not a .concepta file"),
        (altered("UPDATE file SET kind = 'other'"), "its kind"),
    ] {
        fs::write(folder.path("bad.concepta"), &bytes).unwrap();
        for arguments in ["build X", "query X", "merge a.cxt X", "add X a.cxt", "expand X"] {
            let message = folder.run(&arguments.replace('X', "bad.concepta")).failure(1);
            assert!(message.contains("bad.concepta: ") && message.contains(cause), "{message}");
            assert!(folder.bytes("bad.concepta") == bytes);
        }
    }
    assert_eq!(folder.names(), ["a.concepta", "a.cxt", "bad.concepta"]);
}

#[test]
fn a_streams_history_is_never_overwritten() {
    let folder = Folder::saved("a.cxt", INSTRUMENTS);
    let connection = Connection::open(folder.path("a.concepta")).unwrap();
    connection.execute_batch("UPDATE file SET kind = 'stream'").unwrap();
    fs::copy(folder.path("a.concepta"), folder.path("a.json")).unwrap();
    for arguments in [
        "build a.cxt -o a.concepta --force",
        "concepts a.cxt -o a.json",
        "add a.concepta a.cxt",
        "remove a.concepta --object harp",
    ] {
        assert!(folder.run(arguments).failure(1).contains("a stream's history"), "{arguments}");
    }
}

#[test]
fn scales_are_kept_through_every_command() {
    let folder = Folder::with("more.cxt", INSTRUMENTS);
    let lattice = Lattice::build(Context::from_rows([("p", ["x"])])).unwrap();
    let [these, those] = [32, 50].map(|limit| format!("[columns]\ntemp = \"bins:{limit}\"\n"));
    for (name, scales) in [("a.concepta", &these), ("other.concepta", &those)] {
        store::write(File::create(folder.path(name)).unwrap(), &lattice, scales).unwrap();
    }
    for arguments in [
        "add a.concepta more.cxt",
        "remove a.concepta --object harp",
        "set a.concepta --object p --attribute y",
        "expand a.concepta --top 3",
        "build a.concepta -o a.concepta --force",
        "merge more.cxt a.concepta -o a.concepta --force",
    ] {
        folder.run(arguments).text();
        assert_eq!(store::open(folder.path("a.concepta")).unwrap().scales(), these, "{arguments}");
    }
    for command in ["add", "merge"] {
        let message = folder.run(&format!("{command} a.concepta other.concepta")).failure(1);
        assert!(message.contains("column `temp`"), "{message}");
    }
}
