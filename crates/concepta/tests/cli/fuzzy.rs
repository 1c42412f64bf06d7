use std::collections::BTreeMap;

use serde_json::Value;

use crate::harness::Folder;

const DAYS: &str = "day,mild,dry\nMon,0.9,0.6\nTue,0.4,1\nWed,0.5,\n";
const TEMPERATURES: &str = "day,temp\nMon,20\nTue,41\nWed,54.5\nThu,NA\nFri,100\n";

/// By the name of each object in the concept of exactly these attributes, its degree there.
fn degrees(lattice: &Value, intent: &[&str]) -> BTreeMap<String, f64> {
    let names = |concept: &Value, key: &str, list: &str| -> Vec<String> {
        let name =
            |id: &Value| lattice[list][id.as_u64().unwrap() as usize].as_str().unwrap().into();
        concept[key].as_array().unwrap().iter().map(name).collect()
    };
    let mut concepts = lattice["concepts"].as_array().unwrap().iter();
    let concept = concepts.find(|it| names(it, "intent", "attributes") == intent).unwrap();
    let degrees = concept["degrees"].as_array().unwrap().iter().map(|it| it.as_f64().unwrap());
    names(concept, "extent", "objects").into_iter().zip(degrees).collect()
}

#[track_caller]
fn assert_degrees(lattice: &Value, intent: &[&str], expected: &[(&str, f64)]) {
    let expected = expected.iter().map(|&(name, degree)| (name.into(), degree)).collect();
    assert_eq!(degrees(lattice, intent), expected);
}

#[test]
fn an_object_has_its_least_degree_over_the_intent() {
    let folder = Folder::with("a.csv", DAYS);
    let lattice = folder.export("a.csv --confidence 0.5");
    assert_degrees(&lattice, &[], &[("Mon", 1.0), ("Tue", 1.0), ("Wed", 1.0)]);
    assert_degrees(&lattice, &["mild"], &[("Mon", 0.9), ("Wed", 0.5)]);
    assert_degrees(&lattice, &["mild", "dry"], &[("Mon", 0.6)]);
    assert_eq!(folder.export("a.csv --scale mild=degree --scale dry=degree"), lattice);
    assert_eq!(folder.export("a.csv --confidence 0.5 --algorithm addatom"), lattice);
    assert_degrees(&folder.export("a.csv --confidence 0.7"), &["mild"], &[("Mon", 0.9)]);
    assert!(folder.run("query a.csv --confidence 0.5 --has mild").text().contains("Mon (0.90)"));
}

#[test]
fn terms_are_triangles_and_trapezoids() {
    let folder = Folder::with("a.csv", TEMPERATURES);
    let peaks =
        folder.export("a.csv --scale temp=fuzzy:cold=32,mild=50,hot=68 --save-scales s.toml");
    assert_degrees(&peaks, &["temp=cold"], &[("Mon", 1.0), ("Tue", 0.5)]);
    assert_degrees(&peaks, &["temp=mild"], &[("Tue", 0.5), ("Wed", 0.75)]);
    assert_degrees(&peaks, &["temp=hot"], &[("Fri", 1.0)]);
    assert_eq!(folder.export("a.csv --scales s.toml"), peaks);
    let plateau = folder.export("a.csv --scale temp=fuzzy:mild=13/23/60/70");
    assert_degrees(&plateau, &["temp=mild"], &[("Mon", 0.7), ("Tue", 1.0), ("Wed", 1.0)]);
}

#[test]
fn degrees_are_saved_and_unite_by_maximum() {
    let folder = Folder::with("a.csv", DAYS);
    folder.write("b.csv", "day,mild,dry\nMon,0.7,0.8\nWed,1,0.2\nThu,0.6,\n");
    folder.run("build a.csv --confidence 0.5 -o a.concepta").text();
    folder.run("merge b.csv a.concepta -o both.concepta").text();
    folder.run("add a.concepta b.csv").text();
    for lattice in ["a.concepta", "both.concepta"].map(|file| folder.export(file)) {
        assert_degrees(&lattice, &["mild"], &[("Mon", 0.9), ("Wed", 1.0), ("Thu", 0.6)]);
        assert_degrees(&lattice, &["mild", "dry"], &[("Mon", 0.8)]);
    }
    folder.run("remove a.concepta --object Wed --attribute mild").text();
    assert_degrees(&folder.export("a.concepta"), &["dry"], &[("Mon", 0.8), ("Tue", 1.0)]);

    folder.run("build b.csv --confidence 0.6 -o b.concepta").text();
    assert!(folder.run("merge a.concepta b.concepta").failure(1).contains("confidence"));
    assert!(folder.run("build b.concepta --confidence 0.7").failure(1).contains("confidence"));
}

#[test]
fn a_stream_keeps_degrees_and_its_confidence() {
    let folder = Folder::with("a.csv", &format!("{DAYS}Mon,0.6,0.8\nThu,1.2,0\n"));
    let stream = "stream a.csv --store a.concepta --object day";
    let first = folder.run(&format!("{stream} --scale mild=degree --scale dry=degree"));
    assert!(first.stderr.contains("0 to 1"), "{}", first.stderr);
    assert!(first.text().contains("Mon (0.80)"));
    assert_degrees(&folder.export("a.concepta"), &["mild", "dry"], &[("Mon", 0.8)]);
    folder.run(&format!("{stream} --confidence 0.5")).text();
    assert!(folder.run(&format!("{stream} --confidence 0.7")).failure(1).contains("confidence"));
}

#[test]
fn a_column_of_many_degrees_keeps_them_all() {
    let rows: String = (0..20_000).map(|row| format!("k{},0.{row:05}\n", row % 2)).collect();
    let folder = Folder::with("a.csv", &format!("key,wet\n{rows}k2,0\n"));
    let lattice = folder.export("a.csv --object key --confidence 0.1");
    assert_degrees(&lattice, &["wet"], &[("k0", 0.19998), ("k1", 0.19999)]);
    folder.write("a.csv", &format!("key,wet\n{rows}k2,1.5\n"));
    assert!(
        folder.run("build a.csv --object key --confidence 0.1").failure(1).contains("a.csv:20002")
    );
}

#[test]
fn bad_degrees_and_limits_are_named() {
    let folder = Folder::with("a.csv", &format!("{DAYS}Thu,1.2,0\n"));
    let message = folder.run("build a.csv --confidence 0.5").failure(1);
    assert!(message.contains("a.csv:5") && message.contains("0 to 1"), "{message}");
    for scale in ["a=3/2/4", "a=2,b=1", "a=1/2/4/3"] {
        let message = folder.run(&format!("build a.csv --scale mild=fuzzy:{scale}")).failure(2);
        assert!(message.contains("--scale") && message.contains("must rise"), "{message}");
    }
    assert!(folder.run("build a.csv --confidence -0.1").failure(2).contains("--confidence"));
    folder.write("b.dat", "1 2\n");
    assert!(
        folder.run("build b.dat --confidence 0.5").failure(1).contains("no column has degrees")
    );
}

#[test]
fn added_columns_keep_their_degrees() {
    let folder = Folder::with("a.csv", "name,a\nann,0.9\nbob,0.7\n");
    folder.write("b.csv", "name,b\nann,0.6\nbob,0.8\n");
    folder.write("higher.csv", "name,a\nann,0.6\nbob,0.95\n");
    folder.run("build a.csv --scale a=degree -o f.concepta").text();
    folder.run("add f.concepta b.csv --scale b=degree").text();
    assert_degrees(&folder.export("f.concepta"), &["a", "b"], &[("ann", 0.6), ("bob", 0.7)]);
    folder.run("add f.concepta higher.csv").text();
    assert_degrees(&folder.export("f.concepta"), &["a", "b"], &[("ann", 0.6), ("bob", 0.8)]);
}

#[test]
fn numbers_before_degrees_name_the_objects_in_a_long_table_too() {
    for count in [900, 1500, 100_000] {
        let rows: String = (1..=count).map(|id| format!("{id},0.7,0.2\n")).collect();
        let folder = Folder::with("a.csv", &format!("id,a,b\n{rows}"));
        assert_eq!(folder.run("build a.csv --confidence 0.5 --json").sizes(), [count, 2, 2, 1]);
    }
}
