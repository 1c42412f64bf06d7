//! No option is silently ignored: it is used, refused, or noted as needless.

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, Command, Subcommand};
use serde_json::json;

use crate::harness::{Folder, cxt};

/// The words that give an argument, with values that only an untyped parser takes.
fn words(argument: &Arg) -> Vec<String> {
    let values = argument.get_num_args().map_or(0, |count| count.min_values());
    let option = argument.get_long().map(|long| format!("--{long}"));
    option.into_iter().chain(vec!["x".into(); values]).collect()
}

/// The parser waives the need for an option that conflicts with another that is given.
#[test]
fn no_option_lifts_what_another_requires() {
    let all = concepta::cli::commands::Command::augment_subcommands(Command::new("concepta"));
    let (mut needy, mut lifted) = (0, Vec::new());
    for command in all.get_subcommands() {
        let untyped = |it: Arg| match it.get_action().takes_values() {
            true => it.value_parser(clap::value_parser!(String)),
            false => it,
        };
        let mut parser = command.clone().no_binary_name(true).mut_args(untyped);
        parser.build();
        let arguments: Vec<_> = parser.get_arguments().cloned().collect();
        let base: Vec<_> = arguments.iter().filter(|it| it.is_required_set()).collect();
        let mut parse = |more: &[&Arg]| {
            parser.try_get_matches_from_mut(base.iter().chain(more).flat_map(|it| words(it)))
        };
        // These need one of a group of options whatever else is given.
        if parse(&[]).is_err() {
            assert!(["prune", "remove"].contains(&command.get_name()), "{}", command.get_name());
            continue;
        }
        for first in &arguments {
            let is_needy = |error: &clap::Error| error.kind() == ErrorKind::MissingRequiredArgument;
            let Some(error) = parse(&[first]).err().filter(is_needy) else { continue };
            let missing = error.get(ContextKind::InvalidArg).unwrap().to_string();
            needy += 1;
            for second in arguments.iter().filter(|it| !missing.contains(&words(it)[0])) {
                let given = parse(&[first, second]).ok();
                // An option can also be overridden by its opposite.
                let id = first.get_id().as_str();
                let source = given.and_then(|it| it.value_source(id));
                if source == Some(clap::parser::ValueSource::CommandLine) {
                    lifted.push(format!("{} {first} {second}", command.get_name()));
                }
            }
        }
    }
    assert!(needy > 20 && lifted.is_empty(), "{needy}: {lifted:#?}");
}

const TABLE: &str = "who,t,c\nann,2024-01-01,red\nbob,2024-01-02,blue\nann,2024-02-03,green\n";

fn inputs() -> Folder {
    let folder = Folder::with("a.csv", TABLE);
    folder.write("a.jsonl", "{\"c\": \"red\"}\n{\"c\": \"red\"}\n{\"c\": \"blue\"}\n");
    folder.write("a.baskets", "red,blue\nred,green\nblue,green\n");
    folder.write("a.cxt", &cxt("ab", "x:a y:b"));
    folder.write("a.dat", "1 2\n2 3\n");
    folder.write("other.toml", "[columns]\nc = 'skip'\n");
    folder.run("build a.csv --missing ? --save-scales same.toml -o table.concepta").text();
    folder.run("build a.csv --time t -o events.concepta").text();
    folder
}

#[test]
fn each_reading_option_is_used_noted_or_refused_for_each_kind_of_input() {
    let folder = inputs();
    let kinds = "a.csv a.jsonl a.baskets a.cxt a.dat table.concepta events.concepta";
    // For each of those: used, noted, refused, or a dot where the option does not suit its contents.
    for (option, outcomes) in [
        ("--format csv", "u....rr"),
        ("--sheet 1", "rrrrrrr"),
        ("--delimiter ,", "ururrrr"),
        ("--delimiter space", ".r.rnrr"),
        ("--header", "unurrrr"),
        ("--no-header", "urunnrr"),
        ("--decimal comma", "uunnnnn"),
        ("--dates day-first", "uunnnnn"),
        ("--timezone UTC", "uunnnnn"),
        ("--timezone UTC --during 2024", "..rrrru"),
        ("--time t", "u.rrrrr"),
        ("--object c", "uurrrrr"),
        ("--missing ?", "uuurrnr"),
        ("--missing red", "uuurrrr"),
        ("--scales same.toml", "u.rrrnr"),
        ("--scales other.toml", "uurrrrr"),
        ("--save-scales new.toml", "uurrruu"),
    ] {
        for (input, expected) in kinds.split(' ').zip(outcomes.chars()).filter(|it| it.1 != '.') {
            let outcome = folder.run(&format!("concepts {input} --count {option}"));
            let found = match outcome.code {
                Some(0) if outcome.stderr.contains("changes nothing here") => 'n',
                Some(0) => 'u',
                Some(2) if outcome.stderr.contains(" is for ") => 'r',
                _ => '?',
            };
            assert_eq!(found, expected, "{input} {option}: {}", outcome.stderr);
        }
    }
    // One input that uses it is enough, and so is a question about times.
    for arguments in [
        "merge a.cxt a.csv --delimiter , --missing red",
        "query events.concepta --per day --timezone +01:00",
    ] {
        let outcome = folder.run(arguments);
        assert!(!outcome.stderr.contains("changes nothing"), "{arguments}");
        outcome.text();
    }
}

#[test]
fn pairs_that_cannot_work_are_refused_with_the_reason() {
    let folder = inputs();
    folder.run("build a.csv --object who --time t -o pairs.concepta").text();
    folder.run("build a.csv --object who -o keyed.concepta").text();
    for (arguments, status, reason) in [
        ("implications a.cxt --if a --min-support 1", 2, "cannot be used with"),
        ("build a.csv --object who --time t --bucket 3d", 2, "cannot be used with"),
        ("build a.cxt --no-extents", 2, "a summary always has the objects"),
        ("build a.cxt --no-extents -o b.concepta", 2, "file always has the objects"),
        ("build a.dat --ea --limit 4", 1, "more than 4"),
        ("build keyed.concepta --events ..2", 2, "--events counts rows"),
        ("merge pairs.concepta events.concepta", 1, "`--object who --time t` and `--time t`"),
        ("build events.concepta --entity who --time t --bucket 2d", 2, "keeps the model"),
        ("build a.csv --time t --columns t", 2, "nothing to take attributes from"),
        ("query a.cxt --per day", 2, "a.cxt is read as cxt"),
        ("implications a.cxt --if a,b --then a", 1, "`a`, `b` are attributes"),
        ("rules a.csv --columns who --conclusion c=red", 1, "nor is any from a column `c`"),
    ] {
        let message = folder.run(arguments).failure(status);
        assert!(message.contains(reason), "{arguments}: {message}");
    }
    folder.run("build a.dat --limit 4").text();
}

#[test]
fn what_is_needless_or_done_apart_gets_a_note() {
    let folder = inputs();
    for (arguments, note) in [
        ("build a.cxt --extents -o b.concepta", "--extents changes nothing"),
        ("build a.cxt --no-extents --json", "--no-extents changes nothing"),
        ("concepts a.cxt --count --no-extents", "--no-extents changes nothing"),
        ("build a.csv --object who --columns who,c", "`who` is in --columns"),
    ] {
        let outcome = folder.run(arguments);
        assert!(outcome.stderr.contains(note), "{arguments}: {}", outcome.stderr);
        outcome.text();
    }
    let message = folder.run("build a.csv --limit 1 --save-scales new.toml").failure(1);
    assert!(message.contains("Wrote the scales to new.toml"), "{message}");
    folder.run("build a.csv --scales new.toml").text();
}

#[test]
fn a_range_of_rows_with_keys_is_saved_as_a_table() {
    let folder = inputs();
    let keyed = "a.csv --object who --columns c";
    folder.run(&format!("build {keyed} --events ..2 -o b.concepta")).text();
    assert_eq!(folder.run("build b.concepta --json").sizes()[..2], [2, 2]);
    let whole = folder.run(&format!("build {keyed} --json")).sizes();
    assert_eq!(folder.run("add b.concepta a.csv --events 2.. --json").sizes(), whole);
    let sides = folder.run(&format!("compare {keyed} --events ..2 --events 2.. --json")).json();
    assert_eq!(sides["objects"], json!([2, 1]));
}

#[test]
fn the_environment_chooses_among_the_kernels_that_the_processor_has() {
    let folder = Folder::with("a.cxt", crate::harness::INSTRUMENTS);
    let count = |kernel| {
        folder.command("concepts a.cxt --count").env("CONCEPTA_KERNEL", kernel).output().unwrap()
    };
    assert_eq!(count("portable").stdout, b"24\n");
    let refusal = count("mmx");
    let message = String::from_utf8(refusal.stderr).unwrap();
    assert_eq!((refusal.status.code(), refusal.stdout.len()), (Some(2), 0));
    assert!(message.starts_with("error: CONCEPTA_KERNEL is \"mmx\", but"), "{message}");
    assert!(message.ends_with("portable\n"), "{message}");
}
