//! Tables, and the scales that go with a saved lattice.

use crate::harness::Folder;

const HIKES: &str = include_str!("../../../../examples/hikes.csv");

fn halves() -> Folder {
    let lines: Vec<_> = HIKES.split_inclusive('\n').collect();
    let folder = Folder::with("all.csv", HIKES);
    folder.write("a.csv", &lines[..7].concat());
    folder.write("b.csv", &[&lines[..1], &lines[7..]].concat().concat());
    folder
}

#[test]
fn a_note_says_what_became_of_each_column() {
    let folder = halves();
    let note = folder.run("build all.csv --scale features=list --scale walked=skip").stderr;
    for line in ["12 rows, 7 columns", "hike: names the objects", "km: bins:", "walked: skipped"] {
        assert!(note.contains(line), "{note}");
    }
    assert_eq!(folder.run("build all.csv --quiet").stderr, "");

    folder.write("c.csv", "town,doors\nRome,2\nRome,4\nrome,4\nOslo,more\n");
    let note = folder.run("build c.csv").stderr;
    assert!(note.contains("c.csv:5 has `more`") && note.contains("`Rome` and `rome`"), "{note}");
}

#[test]
fn tables_in_one_command_are_scaled_together() {
    let folder = halves();
    folder.run("merge a.csv b.csv --save-scales both.toml -o both.concepta").text();
    let whole = folder.run("build all.csv --save-scales all.toml --json").sizes();
    assert_eq!(folder.read("both.toml"), folder.read("all.toml"));
    assert_eq!(folder.run("build both.concepta --json").sizes(), whole);
}

#[test]
fn saved_scales_apply_to_what_is_added_or_merged() {
    let folder = halves();
    let options = "--columns region,km --scale km=quantiles:2 --scale walked=month";
    folder.run(&format!("build a.csv {options} --save-scales a.toml -o a.concepta")).text();
    let whole = folder.run("build all.csv --scales a.toml --json").sizes();
    assert_eq!(folder.run("merge b.csv a.concepta --json").sizes(), whole);
    assert_eq!(folder.run("add a.concepta b.csv --json").sizes(), whole);
    assert_eq!(folder.run(&format!("add a.concepta b.csv {options} --json")).sizes(), whole);

    folder.run("build b.csv --columns km --scale km=bins:5 -o b.concepta").text();
    for arguments in [
        "merge a.concepta b.concepta",
        "add a.concepta b.concepta",
        "add a.concepta b.csv --scale km=bins:5",
    ] {
        assert!(folder.run(arguments).failure(1).contains("column `km`"), "{arguments}");
    }
}

#[test]
fn different_columns_of_one_table_merge() {
    let folder = halves();
    folder.run("build all.csv --columns region -o a.concepta").text();
    folder.run("build all.csv --columns km -o b.concepta").text();
    let both = folder.run("build all.csv --columns region,km --json").sizes();
    assert_eq!(folder.run("merge a.concepta b.concepta --json").sizes(), both);
    assert_eq!(folder.run("add a.concepta all.csv --columns km --json").sizes(), both);
}

#[test]
fn a_key_column_makes_the_objects_on_every_command() {
    let (folder, options) = (halves(), "--object region --columns dogs --scale km=bins:20 --json");
    let whole = folder.run(&format!("build all.csv {options}")).sizes();
    assert_eq!(whole[..2], [3, 4]);
    assert_eq!(folder.run(&format!("merge a.csv b.csv {options}")).sizes(), whole);
    assert_eq!(folder.run(&format!("concepts all.csv --count {options}")).json(), whole[2]);
    assert_eq!(folder.run(&format!("convert all.csv a.cxt {options}")).json()["objects"], 3);
    folder.run(&format!("build a.csv -o a.concepta {options}")).text();
    assert_eq!(folder.run("add a.concepta b.csv --json").sizes(), whole);
    let query = "query all.csv --object region --columns dogs --like hills --json";
    assert_eq!(folder.run(query).json()["support"], 3);
}

#[test]
fn a_failure_names_the_way_out() {
    let folder = halves();
    folder.write("word.csv", &HIKES.replace("12.6", "far"));
    folder.write("dates.csv", "k,on\nk,01/02/2024\n");
    folder.write("marks.csv", "k;n\nk;1.200\n");
    for (arguments, code, advice) in [
        ("word.csv", 1, "word.csv:8: column `km` holds `far`"),
        ("word.csv", 1, "--missing"),
        ("dates.csv --scale on=month", 1, "--dates"),
        ("marks.csv", 1, "--decimal"),
        ("all.csv --columns regoin", 1, "did you mean `region`"),
        ("all.csv --scales none.toml", 1, "none.toml"),
        ("all.csv --scale km=bins:5,2", 2, "must rise"),
        ("all.csv --timezone Mars", 2, "not a time zone"),
    ] {
        let message = folder.run(&format!("build {arguments}")).failure(code);
        assert!(message.contains(advice), "{message}");
    }
    for arguments in [
        "word.csv --missing far",
        "dates.csv --scale on=month --dates day-first",
        "marks.csv --decimal comma",
    ] {
        folder.run(&format!("build {arguments}")).text();
    }
}

#[cfg(unix)]
#[test]
fn scales_can_come_from_a_pipe() {
    let folder = Folder::with("a.csv", "name,t\nx,1\ny,5\nz,9\n");
    let expected = folder.run("build a.csv --scale t=bins:4 --save-scales s.toml --json").sizes();
    let (scales, mut pipe) = std::io::pipe().unwrap();
    std::io::Write::write_all(&mut pipe, &folder.bytes("s.toml")).unwrap();
    drop(pipe);
    let mut build = folder.command("build a.csv --scales /dev/stdin --json");
    assert_eq!(crate::harness::Outcome::of(build.stdin(scales)).sizes(), expected);
}

#[test]
fn a_typed_number_keeps_its_point_beside_text_with_decimal_commas() {
    let rows = "{\"w\":1.234,\"p\":\"12,5\"}\n{\"w\":2.125,\"p\":\"3,75\"}\n";
    let lattice = Folder::with("a.jsonl", rows).export("a.jsonl");
    assert_eq!(
        lattice["attributes"],
        serde_json::json!(["w=1.234", "w=2.125", "p=3.75", "p=12.5"])
    );
}

#[test]
fn a_decimal_comma_is_only_that_of_text_also_in_a_stream() {
    let rows = [r#"{"w":1.234}"#, r#"{"w":"1.500"}"#, r#"{"w":0.875}"#, r#"{"w":"0,5"}"#];
    let folder = Folder::with("a.jsonl", &(rows.join("\n") + "\n"));
    let options = "--decimal comma --scale w=bins:1,1000";
    folder.run(&format!("stream a.jsonl {options} --store a.concepta")).text();
    for input in [&format!("a.jsonl {options}"), "a.concepta"] {
        for (bin, support) in [("w<1", 2), ("1<=w<1000", 1), ("w>=1000", 1)] {
            let answer = folder.run(&format!("query {input} --has {bin} --json")).json();
            assert_eq!(answer["support"], support, "{input} {bin}");
        }
    }
}

#[test]
fn a_column_that_is_skipped_gives_added_rows_nothing() {
    let folder = Folder::saved("a.csv", "n,c,d\np,red,big\nq,red,big\n");
    folder.write("b.csv", "n,c,d\nr,red,big\n");
    assert!(folder.run("add a.concepta b.csv --scale c=skip").stderr.contains("c: skipped"));
    let support =
        |has| folder.run(&format!("query a.concepta --has {has} --json")).json()["support"].clone();
    assert_eq!([support("c=red"), support("d=big")], [2, 3]);
    folder.run("add a.concepta b.csv").text();
    assert_eq!(support("c=red"), 3);
    assert!(folder.run("add a.concepta b.csv --scale n=skip").failure(1).contains("column `n`"));
}

#[test]
fn a_doubtful_scale_gets_a_note_with_the_way_out() {
    let ids: String = (0..40).map(|row| format!("{},tea\n", row / 2)).collect();
    for (text, options, expected) in [
        ("n,a,b,c\np,x,,x\nq,(x),x,\nr,x,,\ns,,x,x\n", "", "`(x)` at a.csv:3 is no mark"),
        ("no,n,a\n1,p,x\n2,q,\n3,r,x\n", "", "--scale n=names --scale no=skip"),
        ("n,a,k\np,x,5\nq,,7\n", "", "a: by value; --scale COL=cross"),
        ("n,a\np,✓\nq,×\n", "", "`✓` and `×` are both crosses"),
        ("n,a,b,c\np,0,0,3\nq,2,0,0\nr,0,1,0\n", "", "holds counts"),
        ("n,g\np,3700\nq,4100\n", " --scale g=bins:3", "--scale g=quantiles:3"),
        (&format!("cart_id,item\n{ids}"), "", "--object cart_id"),
    ] {
        let note = Folder::with("a.csv", text).run(&format!("build a.csv{options}")).stderr;
        assert!(note.contains(expected), "{note}");
    }
    let plain = halves().run("build all.csv --scale km=bins:10").stderr;
    assert_eq!(plain.matches("note:").count(), 1, "{plain}");
}
