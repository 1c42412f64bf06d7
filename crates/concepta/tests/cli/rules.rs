use serde_json::{Value, json};

use crate::harness::{Folder, INSTRUMENTS, contranominal, cxt, fimi, parse, scattered};

fn rules(folder: &Folder, options: &str) -> Vec<Value> {
    let json = folder.run(&format!("rules a.cxt --json {options}")).json();
    json["rules"].as_array().unwrap().clone()
}

#[test]
fn each_format_has_the_figures() {
    let folder = Folder::with("a.cxt", &cxt("abc", "p:abc q:ac r:c s:c"));
    let all = [
        json!({"premise": ["a", "c"], "conclusion": ["b"], "support": 1, "confidence": 0.5, "lift": 2.0, "leverage": 0.125}),
        json!({"premise": ["c"], "conclusion": ["a"], "support": 2, "confidence": 0.5, "lift": 1.0, "leverage": 0.0}),
    ];
    assert_eq!(rules(&folder, ""), all);
    for extension in ["txt", "json", "jsonl", "csv", "parquet", "tex"] {
        let counts = folder.run(&format!("rules a.cxt --json -o b.{extension}")).json();
        assert_eq!(counts, json!({"written": 2, "passed": 2}));
    }
    assert_eq!(parse(&folder.read("b.json"))["rules"], json!(all));
    assert!(folder.read("b.jsonl").lines().map(parse).eq(all));
    let csv =
        "premise,conclusion,support,confidence,lift,leverage\n\"a; c\",\"b\",1,0.5,2.0,0.125\n";
    assert!(folder.read("b.csv").starts_with(csv));
    assert!(folder.read("b.tex").contains(r"1 & 50.0\% & 2.00 & a, c & $\rightarrow$ b \\"));
    assert_eq!(folder.read("b.txt"), folder.run("rules a.cxt --show all").text());
    assert_eq!(
        folder.run("rules a.cxt --show all --generators").text(),
        "Support  Confidence   Lift  If → then\n      1       50.0%   2.00  a → b\n      \
         2       50.0%   1.00  (anything) → a\n"
    );
}

#[test]
fn options_filter_and_sort_the_same_rules() {
    let folder = Folder::with("a.cxt", INSTRUMENTS);
    let (all, number) = (rules(&folder, ""), |rule: &Value, key: &str| rule[key].as_f64().unwrap());
    let keeps = |options, passes: &dyn Fn(&Value) -> bool| {
        let kept = rules(&folder, options);
        assert!(!kept.is_empty() && kept.len() < all.len(), "{options}");
        assert!(kept.iter().eq(all.iter().filter(|rule| passes(rule))), "{options}");
    };
    keeps("--min-confidence 0.5", &|rule| number(rule, "confidence") >= 0.5);
    keeps("--min-confidence 60%", &|rule| number(rule, "confidence") >= 0.6);
    keeps("--min-lift 1.5", &|rule| number(rule, "lift") >= 1.5);
    keeps("--min-support 3", &|rule| number(rule, "support") >= 3.0);
    keeps("--conclusion reed", &|rule| {
        rule["conclusion"].as_array().unwrap().contains(&json!("reed"))
    });
    for key in ["leverage", "confidence", "lift", "support"] {
        let sorted = rules(&folder, &format!("--sort {key}"));
        assert!(sorted.len() == all.len() && sorted.is_sorted_by_key(|rule| -number(rule, key)));
        assert_eq!(rules(&folder, &format!("--sort {key} --show 5")), sorted[..5]);
    }
    for wrong in ["--min-confidence 80", "--min-lift nan", "--show 0", "--sort delta", "-o a.png"] {
        folder.run(&format!("rules a.cxt {wrong}")).failure(2);
    }
    assert!(folder.run("rules a.cxt --conclusion red").failure(1).contains("did you mean `reed`"));
}

#[test]
fn the_screen_says_what_it_leaves_out() {
    let folder = Folder::with("a.cxt", INSTRUMENTS);
    let (all, overview) = (rules(&folder, "").len(), folder.run("rules a.cxt").text());
    let shown = overview.split_once("always hold").unwrap().0.matches('→').count() - 1;
    assert!(overview.starts_with(&format!("a.cxt: 15 objects, {all} rules\n")), "{overview}");
    assert!(shown > 0 && overview.contains(&format!("Left out: {} ", all - shown)));
    let list = folder.run("rules a.cxt --sort lift").text();
    assert!(list.contains(&format!("\n{} more: --show all", all - 20)));

    folder.write("empty.dat", "");
    assert!(folder.run("rules empty.dat").text().contains("0 rules"));
    folder.write("even.dat", &contranominal(4));
    assert!(folder.run("rules even.dat").text().contains("None stands out"));
    let refusal = folder.run("rules even.dat --limit 5").failure(1);
    assert!(refusal.contains("--min-support") && !refusal.contains("concepta concepts"));
}

#[test]
fn rules_that_always_hold_are_shown_to_people_and_given_on_request() {
    let folder = Folder::with("a.cxt", &cxt("abc", "p:ab q:ab r:c s:c"));
    let exact = [["a", "b"], ["b", "a"]].map(|[premise, conclusion]| {
        json!({"premise": [premise], "conclusion": [conclusion], "support": 2, "confidence": 1.0, "lift": 2.0, "leverage": 0.25})
    });
    let edges = rules(&folder, "");
    assert!(edges.len() == 2 && edges.iter().all(|rule| rule["confidence"] == 0.5));
    assert_eq!(rules(&folder, "--min-confidence 100% --generators"), exact);
    assert_eq!(rules(&folder, "--exact"), [&exact[..], &edges].concat());
    assert_eq!(rules(&folder, "--min-confidence 1 --conclusion a"), exact[1..]);
    for text in [folder.run("rules a.cxt").text(), folder.run("rules a.cxt --show 1").stderr] {
        assert!(text.contains("2 more rules always hold. --exact") && text.contains("a → b"));
    }
    assert!(folder.run("rules a.cxt --exact").text().contains("100.0%   2.00  b → a"));
    assert!(!folder.run("rules a.cxt --conclusion c").text().contains("always hold"));
}

#[test]
fn countless_exact_rules_hold_up_neither_the_screen_nor_the_limit() {
    // Each of the 256 concepts has up to 20^8 minimal generators.
    let folder = Folder::with("a.dat", &fimi(9, 160, |object, attribute| attribute % 8 != object));
    assert!(folder.run("rules a.dat").text().contains("More rules always hold, at least"));
    assert!(folder.run("rules a.dat --exact --limit 999").failure(1).contains("--min-support"));
}

#[test]
fn likely_slips_are_pointed_out() {
    let folder = Folder::with("a.csv", "coat,legs\nfur,4\nfur,2\ndown,2\nfur,4\ndown,2\n");
    let found =
        |options| folder.run(&format!("rules a.csv --json {options}")).json()["rules"].take();
    let count = |options| found(options).as_array().unwrap().len();
    assert_eq!(count("--then coat"), count("--then coat=fur") + count("--then coat=down"));
    assert!(count("--then coat") > count("--then coat=fur"));
    let notes = |options| folder.run(&format!("rules a.csv {options}")).stderr;
    assert!(notes("--then coat=fur --then coat=down").contains("no object has all"));
    assert!(notes("--top 2").contains("--show N") && !notes("--top 2 --show 1").contains("--top"));

    folder.write("crosses.csv", "a,b\n1,0\n1,1\n1,1\n");
    for file in ["a.csv", "crosses.csv"] {
        assert!(
            folder
                .run(&format!("rules {file} --confidence 0.9"))
                .stderr
                .contains("--min-confidence")
        );
    }
    folder.write("degrees.csv", "a,b\n0.95,0\n1,1\n1,1\n");
    let fuzzy = folder.run("rules degrees.csv --confidence 0.9");
    assert!(!fuzzy.stderr.contains("--min-confidence") && fuzzy.text().contains("1 rule"));
}

#[test]
fn the_threads_do_not_show() {
    let folder = Folder::with("a.dat", &scattered());
    for options in ["", "--json --generators --exact", "--sort confidence --show 3000"] {
        let run =
            |threads| folder.run(&format!("rules a.dat {options} --threads {threads}")).text();
        assert!(run(1) == run(3), "{options}");
    }
}
