//! `add`, `remove`, `set` and `expand`.

use serde_json::json;

use crate::harness::{Folder, INSTRUMENTS, contranominal, cxt};

#[test]
fn each_edit_gives_the_lattice_of_the_edited_table() {
    for size in ["", "--top 4", "--min-support 50%"] {
        let folder = Folder::with("a.cxt", &cxt("abc", "p:ab q:bc r:c"));
        folder.run(&format!("build a.cxt -o a.concepta {size}")).text();
        folder.write("objects.cxt", &cxt("da", "s:ad r:a"));
        folder.write("columns.cxt", &cxt("efb", "q:efb p:e"));
        for (edit, attributes, rows) in [
            ("add X objects.cxt", "abcd", "p:ab q:bc r:ac s:ad"),
            ("add X columns.cxt", "abcdef", "p:abe q:bcef r:ac s:ad"),
            ("set X --object r --object s --attribute b", "abcdef", "p:abe q:bcef r:abc s:abd"),
            ("set X --object p --attribute a --clear", "abcdef", "p:be q:bcef r:abc s:abd"),
            ("set X --object p --object s --attribute g", "abcdefg", "p:beg q:bcef r:abc s:abdg"),
            ("remove X --attribute b --object q --attribute e", "acdfg", "p:g r:ac s:adg"),
            ("remove X --object p --object s --object p", "acdfg", "r:ac"),
            ("remove X --object r", "acdfg", ""),
        ] {
            folder.write("expected.cxt", &cxt(attributes, rows));
            let expected = format!("expected.cxt {size}");
            let sizes = folder.run(&(edit.replace('X', "a.concepta") + " --json")).sizes();
            assert_eq!(sizes, folder.run(&format!("build {expected} --json")).sizes());
            assert_eq!(folder.export("a.concepta"), folder.export(&expected), "{edit} {size}");
        }
    }
}

#[test]
fn the_report_has_the_net_changes_of_all_steps() {
    let folder = Folder::saved("a.cxt", &cxt("abc", "p:ab q:abc"));
    folder.write("more.cxt", &cxt("abc", "r:ac s:ac t:a"));
    let concept = |intent: &[&str], support| json!({"intent": intent, "support": support});
    let report = folder.run("add a.concepta more.cxt --json").json();
    let born = [concept(&["a"], 5), concept(&["a", "c"], 3)];
    assert_eq!(report["best"], json!({"born": born, "changed": [], "gone": []}));

    let report = folder.run("remove a.concepta --object r --object s --attribute a --json").json();
    let (changed, gone) =
        ([concept(&[], 3), concept(&["b"], 2), concept(&["b", "c"], 1)], &born[1..]);
    assert_eq!(report["best"], json!({"born": [], "changed": changed, "gone": gone}));
    assert_eq!(folder.run("set a.concepta --object p --attribute b --json").changes(), [0; 3]);
}

#[test]
fn rows_without_names_are_always_added() {
    let folder = Folder::saved("a.dat", "1 2\n2\n");
    assert_eq!(folder.run("add a.concepta a.dat --json").sizes(), [4, 2, 2, 1]);
    assert_eq!(folder.run("add a.concepta a.concepta --json").sizes(), [8, 2, 2, 1]);
}

#[test]
fn a_failed_edit_changes_nothing() {
    let folder = Folder::saved("a.cxt", INSTRUMENTS);
    folder.write("bad.dat", "1\nx\n");
    folder.write("wide.dat", &contranominal(8));
    folder.write("twins.cxt", &cxt("x", "harp:x harp:"));
    let (bytes, names) = (folder.bytes("a.concepta"), folder.names());
    for (edit, fault) in [
        ("remove X --object harp --object Violn", "did you mean `violin`?"),
        ("remove X --object harp --attribute chords", "did you mean `plays chords`?"),
        ("set X --object harp --attribute rede --clear", "did you mean `reed`?"),
        ("set X --object harp --object cello --attribute x --limit 24", "more than 24"),
        ("expand X --has zzz", "no attribute is named `zzz`\n"),
        ("add X bad.dat", "bad.dat:2"),
        ("add X wide.dat --limit 100", "more than 100"),
        ("add X twins.cxt", "1 object in a.concepta and 2 objects in twins.cxt"),
        ("add a.cxt a.cxt", "not a .concepta file"),
        ("add missing.concepta a.cxt", "missing.concepta: "),
    ] {
        let message = folder.run(&edit.replace('X', "a.concepta")).failure(1);
        assert!(message.contains(fault), "{edit}: {message}");
        assert!(folder.bytes("a.concepta") == bytes && folder.names() == names, "{edit}");
    }
}

#[test]
fn a_shared_name_needs_a_choice() {
    let folder = Folder::saved("a.cxt", &cxt("abc", "p:a q: p:b p:c p@1:abc"));
    for name in ["p", "p@4"] {
        let message = folder.run(&format!("remove a.concepta --object {name}")).failure(1);
        assert!(message.contains("3 objects are named `p`") && message.contains("p@2    has b"));
    }
    folder.run("remove a.concepta --object p@2 --object p@1").text();
    assert_eq!(folder.run("query a.concepta --like p@2 --json").json()["intent"], json!(["c"]));
    folder.run("remove a.concepta --object p@all").text();
    assert_eq!(folder.export("a.concepta")["objects"], json!(["q"]));
}

#[test]
fn an_unnamed_object_keeps_its_row_number() {
    let folder = Folder::saved("a.dat", "1\n2\n3\n4\n");
    folder.run("remove a.concepta --object 1").text();
    folder.run("remove a.concepta --object #3").text();
    assert_eq!(folder.export("a.concepta")["objects"], json!(["2", "4"]));
}

#[test]
fn an_expansion_is_saved_and_lasts_until_the_next_edit() {
    let folder = Folder::with("a.dat", &contranominal(4));
    folder.run("build a.dat --min-support 3 -o a.concepta").text();
    let message = folder.run("expand a.concepta --has 0 --has 1").failure(1);
    assert!(message.ends_with("first expand one above it:\n  0\n  1\n"), "{message}");

    assert_eq!(folder.run("expand a.concepta --has 0 --json").changes(), [3, 0, 0]);
    assert_eq!(folder.run("expand a.concepta --has 0 --has 1 --json").changes(), [4, 0, 0]);
    assert!(folder.run("build a.concepta").text().contains("12 concepts"));
    assert_eq!(folder.run("concepts a.concepta").text().lines().count(), 12);
    assert_eq!(folder.run("concepts a.concepta --count").json(), 12);
    folder.run("build a.concepta --limit 11").assert_refused_for_size();

    folder.write("empty-row.dat", "\n");
    assert_eq!(folder.run("add a.concepta empty-row.dat --json").changes(), [0, 1, 7]);
}
