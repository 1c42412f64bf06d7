use serde_json::{Value, json};

use crate::harness::{Folder, INSTRUMENTS, contranominal, cxt, parse, scattered};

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
    for extension in ["txt", "json", "jsonl", "csv", "tex"] {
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
    let shown = overview.matches('→').count() - 1;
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
fn the_threads_do_not_show() {
    let folder = Folder::with("a.dat", &scattered());
    for options in ["", "--json --generators", "--sort confidence --show 3000"] {
        let run =
            |threads| folder.run(&format!("rules a.dat {options} --threads {threads}")).text();
        assert!(run(1) == run(3), "{options}");
    }
}
