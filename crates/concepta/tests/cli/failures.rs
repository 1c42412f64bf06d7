//! Wrong usage, bad files and lattices that are too large.

use crate::harness::{Folder, INSTRUMENTS, contranominal};

#[test]
fn wrong_usage_is_status_2_and_names_the_fault() {
    let folder = Folder::with("a.cxt", INSTRUMENTS);
    for (arguments, fault) in [
        ("build", "INPUT"),
        ("build a.cxt -o out.xyz", ".json"),
        ("build a.cxt --min-support 101%", "--min-support"),
        ("build a.cxt --min-support -1", "--min-support"),
        ("build a.cxt --top 0", "--top"),
        ("build a.cxt --threads 0", "--threads"),
        ("build a.cxt --format xyz", "fimi"),
        ("concepts a.cxt --algorithm addatom", "--algorithm"),
        ("concepts a.cxt --count -o out.json", "--count"),
        ("build a.cxt --force", "--output"),
        ("merge a.cxt", "INPUT"),
        ("add a.concepta", "INPUT"),
        ("remove a.concepta", "--attribute"),
        ("set a.concepta --attribute x", "--object"),
    ] {
        let message = folder.run(arguments).failure(2);
        assert!(message.contains(fault), "{arguments}: {message}");
    }
}

#[test]
fn a_bad_file_is_status_1_with_its_name_line_and_cause() {
    let folder = Folder::with("a.dat", "1 2\n3 four\n");
    folder.write("notes", "hello\n");
    for (input, fault) in [
        ("a.dat", "error: a.dat:2: expected whole numbers"),
        ("a.dat --format cxt", "error: a.dat:1: expected `B`"),
        ("missing.cxt", "error: missing.cxt: "),
        ("notes", "--format"),
    ] {
        let message = folder.run(&format!("build {input}")).failure(1);
        assert!(message.contains(fault), "{message}");
    }
}

#[test]
fn past_the_limit_nothing_is_printed() {
    let folder = Folder::with("a.dat", &contranominal(10));
    for command in
        ["build --algorithm batch", "build --algorithm addatom", "concepts", "concepts --count"]
    {
        folder.run(&format!("{command} a.dat --limit 1023")).assert_refused_for_size();
    }
}
