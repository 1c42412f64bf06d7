//! `merge`.

use crate::harness::{Folder, INSTRUMENTS, contranominal, cxt};

#[test]
fn objects_and_attributes_unite_by_name_in_the_order_given() {
    let folder = Folder::saved("a.cxt", &cxt("ac", "o1:a o2:c"));
    folder.write("b.cxt", &cxt("ba", "o3:a o1:b"));
    folder.write("c.cxt", &cxt("d", "o2:d"));
    folder.write("expected.cxt", &cxt("acbd", "o1:ab o2:cd o3:a"));
    folder.run("merge a.concepta b.cxt c.cxt -o all.concepta").text();
    assert_eq!(folder.export("all.concepta"), folder.export("expected.cxt"));
    assert!(folder.run("merge a.cxt b.cxt").text().starts_with("a.cxt and b.cxt: 3 objects"));
}

#[test]
fn a_file_merged_with_itself_is_unchanged() {
    for (name, text) in
        [("a.cxt", INSTRUMENTS), ("a.dat", "1\n1\n"), ("a.cxt", &cxt("a", "p:a p:"))]
    {
        let folder = Folder::saved(name, text);
        folder.run(&format!("merge a.concepta a.concepta {name} -o b.concepta")).text();
        assert!(folder.bytes("a.concepta") == folder.bytes("b.concepta"), "{text}");
    }
}

#[test]
fn unnamed_rows_of_different_files_stay_apart() {
    let folder = Folder::saved("a.dat", "1\n");
    folder.write("b.dat", "2\n");
    assert_eq!(folder.run("merge a.concepta b.dat --json").sizes(), [2, 2, 4, 4]);
}

#[test]
fn only_its_own_size_options_apply() {
    let folder = Folder::with("a.dat", &contranominal(4));
    folder.run("build a.dat --top 1 -o a.concepta").text();
    assert_eq!(folder.run("merge a.concepta a.concepta --json").sizes()[2], 16);
    assert_eq!(folder.run("merge a.concepta a.concepta --top 5 --json").sizes()[2], 5);
}

#[test]
fn an_ambiguous_name_is_an_error_that_says_where() {
    let folder = Folder::with("a.cxt", &cxt("a", "p:a p:"));
    folder.write("b.cxt", &cxt("b", "q:b"));
    folder.write("c.cxt", &cxt("c", "p:c"));
    let message = folder.run("merge b.cxt a.cxt c.cxt").failure(1);
    assert!(message.contains("`p`") && !message.contains("b.cxt"), "{message}");
    assert!(message.contains("2 objects in a.cxt and 1 object in c.cxt"), "{message}");
}

#[test]
fn an_input_is_replaced_only_by_force() {
    let folder = Folder::saved("a.dat", "1\n");
    folder.write("b.dat", "2\n");
    assert!(folder.run("merge b.dat a.concepta -o a.concepta").failure(1).contains("--force"));
    assert_eq!(folder.run("build a.concepta --json").sizes()[0], 1);
    folder.run("merge b.dat a.concepta -o a.concepta --force").text();
    assert_eq!(folder.run("build a.concepta --json").sizes()[0], 2);
}
