use serde_json::json;

use crate::harness::{Folder, contranominal, cxt};

#[test]
fn it_has_only_the_concepts_that_introduce_something() {
    let folder = Folder::with("a.cxt", &cxt("abc", "p:ab q:ac r:b s:b"));
    assert_eq!(folder.run("build a.cxt --aoc --json").sizes(), [4, 3, 4, 3]);
    assert!(folder.run("build a.cxt --aoc").text().contains("AOC-poset: 4 concepts and 3 edges"));
    let poset = folder.export("a.cxt --aoc");
    assert_eq!(poset["concepts"][0], json!({"intent": [1], "extent": [0, 2, 3], "support": 3}));
    assert_eq!(poset["edges"], json!([[2, 0], [2, 1], [3, 1]]));
    assert_eq!(folder.run("build a.cxt --aoc --top 3 --json").sizes()[2..], [2, 0]);
    assert_eq!(folder.export("a.cxt --aoc --min-support 9")["concepts"], json!([]));
    assert!(folder.run("build a.cxt --aoc --limit 3").failure(1).contains("the AOC-poset"));
    folder.run("build a.cxt --aoc --ea").failure(2);
    folder.run("build a.cxt --aoc --algorithm addatom").failure(2);
}

#[test]
fn every_format_is_written_where_the_lattice_is_out_of_reach() {
    let folder = Folder::with("a.dat", &contranominal(60));
    for extension in ["concepta", "json", "graphml", "csv", "jsonl", "parquet", "txt"] {
        let [one, three] = [1, 3].map(|threads| {
            let options = format!("--aoc --json --threads {threads} -o b.{extension}");
            assert_eq!(folder.run(&format!("build a.dat {options}")).sizes()[2..], [120, 3_540]);
            folder.bytes(&format!("b.{extension}"))
        });
        assert!(one == three);
    }
    assert_eq!(folder.read("b.txt").lines().count(), 120);
    assert_eq!(folder.export("b.concepta --aoc"), folder.export("a.dat --aoc"));
}
