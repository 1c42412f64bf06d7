use serde_json::json;

use crate::harness::{Folder, INSTRUMENTS, contranominal, cxt, parse, scattered};

/// b → a holds for two objects, and no object has a and c.
fn small() -> Folder {
    Folder::with("a.cxt", &cxt("abcd", "p:ab q:ab r:a s:c t:d u:cd"))
}

#[test]
fn readable_forms_say_that_no_object_has_a_premise_and_machine_forms_spell_it_out() {
    let folder = small();
    let outcome = folder.run("implications a.cxt");
    assert!(outcome.stderr.starts_with("3 implications; --min-support 1 leaves out the 2"));
    let text = outcome.text();
    assert_eq!(
        text,
        "Support  If → then\n      2  b → a\n      0  a, c → (no object has this)\n      \
         0  a, d → (no object has this)\n"
    );
    let all = json!({"implications": [
        {"premise": ["b"], "conclusion": ["a"], "support": 2},
        {"premise": ["a", "c"], "conclusion": ["b", "d"], "support": 0},
        {"premise": ["a", "d"], "conclusion": ["b", "c"], "support": 0},
    ]});
    assert_eq!(folder.run("implications a.cxt --json").json(), all);

    for extension in ["txt", "json", "jsonl", "csv", "tex"] {
        let counts = folder.run(&format!("implications a.cxt --json -o b.{extension}")).json();
        assert_eq!(counts, json!({"written": 3, "supported": 1}));
    }
    assert_eq!((folder.read("b.txt"), &parse(&folder.read("b.json"))), (text, &all));
    assert_eq!(
        json!(Vec::from_iter(folder.read("b.jsonl").lines().map(parse))),
        all["implications"]
    );
    let csv =
        "premise,conclusion,support\n\"b\",\"a\",2\n\"a; c\",\"b; d\",0\n\"a; d\",\"b; c\",0\n";
    assert_eq!(folder.read("b.csv"), csv);
    assert!(folder.read("b.tex").contains(r"0 & a, c & $\rightarrow$ \emph{(no object has this)}"));
}

#[test]
fn size_options_keep_a_part_of_the_basis() {
    let folder = Folder::with("a.cxt", INSTRUMENTS);
    let basis = |options: &str| {
        let json = folder.run(&format!("implications {options} --json")).json();
        json["implications"].as_array().unwrap().clone()
    };
    let part = |support: u64, longest: usize| {
        let mut all = basis("a.cxt");
        all.retain(|it| it["support"].as_u64() >= Some(support));
        all.retain(|it| it["premise"].as_array().unwrap().len() <= longest);
        all
    };
    assert_eq!(basis("a.cxt --min-support 20%"), part(3, 9));
    assert_eq!(basis("a.cxt --max-premise 1"), part(0, 1));
    assert_eq!(basis("a.cxt --top 9"), part(4, 9));
    folder.run("build a.cxt --min-support 3 -o a.concepta").text();
    assert_eq!(basis("a.concepta"), part(3, 9));
    assert_eq!(basis("a.concepta --min-support 0"), part(0, 9));
}

#[test]
fn attributes_are_closed_under_the_basis_that_the_options_give() {
    let folder = small();
    let closure = |options| folder.run(&format!("implications a.cxt --json {options}")).json();
    assert_eq!(
        closure("--closure b"),
        json!({"closure": ["a", "b"], "follows": ["a"], "support": 2})
    );
    assert_eq!(closure("--closure b --closure c")["follows"], json!(["a", "d"]));
    assert_eq!(closure("--closure b --closure c --min-support 1")["follows"], json!(["a"]));
    assert_eq!(closure("--closure b --max-premise 0")["follows"], json!([]));
    let text = folder.run("implications a.cxt --closure a --closure c").text();
    assert!(text.ends_with("Follows:  (every attribute, since no object has this)\n"));
}

#[test]
fn one_implication_is_tested_without_a_basis() {
    let folder = small();
    let verdict = |options| folder.run(&format!("implications a.cxt {options}")).text();
    assert!(verdict("--if b --then a").starts_with("b → a\nHolds: no exception among the 2"));
    assert!(verdict("--if a --if c --then d").contains("only because no object"));
    assert!(verdict("--if a --then b").ends_with("Counterexamples: r\n"));
    let json = parse(&verdict("--then a --json"));
    assert_eq!(
        (&json["holds"], &json["counterexamples"]),
        (&json!(false), &json!(["s", "t", "u"]))
    );

    folder.write("huge.dat", &contranominal(60));
    folder.run("implications huge.dat --if 1 --then 2").text();
    folder.run("implications huge.dat --closure 1").text();
    assert!(folder.run("implications a.cxt --then e").failure(1).contains("no attribute"));
    for wrong in ["--if a", "--then a --top 3", "--then a --closure b", "--closure a -o b.csv"] {
        folder.run(&format!("implications a.cxt {wrong}")).failure(2);
    }
}

#[test]
fn too_large_a_search_is_refused_with_its_own_ways_out() {
    let folder = Folder::with("a.dat", &contranominal(40));
    let message = folder.run("implications a.dat --limit 1000 -o b.csv").failure(1);
    assert!(message.contains("--max-premise") && !message.contains("concepta concepts"));
    assert_eq!(folder.names(), ["a.dat"]);
    let none = folder.run("implications a.dat --limit 1000 --max-premise 2 --json").json();
    assert_eq!(none, json!({"implications": []}));
}

#[test]
fn names_stay_text() {
    let names = ["=1+1", r"\input{x}_%#&$^~<[--"];
    let folder =
        Folder::with("a.cxt", &format!("B\n\n2\n2\n\np\nq\n{}\nXX\n.X\n", names.join("\n")));
    folder.run("implications a.cxt -o a.tex").text();
    let escaped = r"\textbackslash{}input\{x\}\_\%\#\&\$\textasciicircum{}\textasciitilde{}\textless\kern0pt{}{[}-\kern0pt{}-\kern0pt{}";
    assert!(
        folder.read("a.tex").contains(&format!(r"2 & $\emptyset$ & $\rightarrow$ {escaped} \\"))
    );
    folder.run("rules a.cxt -o a.csv").text();
    assert!(folder.read("a.csv").contains(",\"'=1+1\",1,0.5,"));
}

#[test]
fn a_range_of_events_has_its_own_basis_and_rules() {
    let folder = Folder::with("a.csv", "at,x,y\n2024-01-01,a,c\n2024-01-02,b,d\n2024-01-03,a,d\n");
    folder.run("build a.csv --time at -o a.concepta").text();
    let holds = |range| {
        let options = "--if x=a --then y=c --json";
        folder.run(&format!("implications a.concepta {range} {options}")).json()["holds"] == true
    };
    assert!(holds("--during ..2024-01-03") && !holds(""));
    let rules = folder.run("rules a.concepta --events 0..2 --json").json();
    assert_eq!(rules["rules"].as_array().unwrap().len(), 2);
}

#[test]
fn the_threads_do_not_show() {
    let folder = Folder::with("a.dat", &scattered());
    let [one, three] =
        [1, 3].map(|n| folder.run(&format!("implications a.dat --threads {n}")).text());
    assert!(one == three && one.lines().count() > 10_000);
}
