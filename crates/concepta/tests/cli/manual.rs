//! The commands in the README and the docs work as they are printed.
//!
//! Each page's `concepta` commands run in order, in a shell, in a new folder with `examples/`.
//! In a `console` block the output must match too, where a line of just `…` stands for any lines.
//! Standard error counts as output only where a `note:` is shown.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

use crate::harness::{BINARY, Outcome};
use crate::reference::data;

/// A command with one of these is not run: it needs a broker, or the store of a Spark query.
const OUTSIDE: [&str; 3] = ["kafka://", "mosquitto_sub", "app.concepta"];
/// A command with one of these never ends. It has to print a line, and is then killed.
const ENDLESS: [&str; 2] = ["concepta serve", "--follow"];
/// If one of these is absent, the commands on it are not run, nor those on what they would save.
const PUBLISHED: [(&str, &str); 3] = [
    ("bench", "mushroom.dat"),
    ("streams", "nyc_airport_weather_2013.csv"),
    ("tables", "titanic.csv"),
];

struct Example {
    command: String,
    output: Option<Vec<String>>,
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn files(folder: &str) -> impl Iterator<Item = PathBuf> {
    let paths = fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.is_file())
}

fn examples(page: &str) -> Vec<Example> {
    let page = page.replace("\\\n", "").replace(" |\n  ", " | ");
    let mut examples = Vec::new();
    for block in page.split("\n```").skip(1).step_by(2) {
        let mut lines = block.lines();
        match lines.next() {
            Some("sh") => {
                examples.extend(lines.map(|line| Example { command: line.into(), output: None }));
            }
            Some("console") => lines.for_each(|line| match line.strip_prefix("$ ") {
                Some(command) => {
                    examples.push(Example { command: command.into(), output: Some(Vec::new()) });
                }
                None => examples.last_mut().unwrap().output.as_mut().unwrap().push(line.into()),
            }),
            _ => {}
        }
    }
    let is_ours = |part: &str| part.trim_start().starts_with("concepta ");
    examples.retain(|example| example.command.split(['|', '(']).any(is_ours));
    examples
}

fn matches(shown: &[String], printed: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((line, rest)) if line == "…" => {
            (1..=printed.len()).any(|skipped| matches(rest, &printed[skipped..]))
        }
        Some((line, rest)) => printed.first() == Some(&&**line) && matches(rest, &printed[1..]),
    }
}

/// What the command printed, if that is not what the page says.
fn fault(folder: &Path, Example { command, output }: &Example) -> Option<String> {
    let path =
        format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), env::var("PATH").unwrap());
    let mut shell = Command::new("bash");
    shell.current_dir(folder).env("PATH", path).stdin(Stdio::null());
    if ENDLESS.iter().any(|word| command.contains(word)) {
        shell.args(["-c", &format!("exec {command}")]);
        let mut child = shell.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let first = BufReader::new(child.stdout.as_mut().unwrap()).lines().next();
        child.kill().unwrap();
        let stderr = Outcome::from(child.wait_with_output().unwrap()).stderr;
        return first.is_none().then_some(stderr);
    }
    let shows_notes = output.iter().flatten().any(|line| line.starts_with("note: "));
    let script = if shows_notes { &format!("exec 2>&1; {command}") } else { command };
    let Outcome { code, stdout, stderr } =
        Outcome::of(shell.args(["-o", "pipefail", "-c", script]));
    let printed: Vec<_> = stdout.lines().collect();
    let is_right = code == Some(0) && output.as_ref().is_none_or(|shown| matches(shown, &printed));
    (!is_right).then_some(stdout + &stderr)
}

/// The fault, or none, of each command that can be run.
fn run(page: &Path) -> Vec<Option<String>> {
    let folder = TempDir::new().unwrap();
    let copies = folder.path().join("examples");
    fs::create_dir(&copies).unwrap();
    for file in files("examples") {
        fs::copy(&file, copies.join(file.file_name().unwrap())).unwrap();
    }
    let mut absent = OUTSIDE.to_vec();
    for (place, name) in PUBLISHED {
        match data(place) {
            Some(place) => symlink(place.join(name), folder.path().join(name)).unwrap(),
            None => absent.push(name),
        }
    }
    let (examples, mut faults) = (examples(&fs::read_to_string(page).unwrap()), Vec::new());
    for example in &examples {
        let command = &example.command;
        if absent.iter().any(|name| command.contains(name)) {
            absent.extend(command.split_once(" -o ").and_then(|(_, rest)| rest.split(' ').next()));
            continue;
        }
        let described = |printed| format!("{}\n$ {command}\n{printed}\n", page.display());
        faults.push(fault(folder.path(), example).map(described));
    }
    faults
}

#[test]
fn the_commands_of_every_page_do_what_it_says() {
    let pages = files("docs").chain([root().join("README.md")]);
    let results: Vec<_> = pages.flat_map(|page| run(&page)).collect();
    assert!(results.len() > 50, "only {} commands were found", results.len());
    let faults: String = results.into_iter().flatten().collect();
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn a_failure_and_a_wrong_output_are_noticed() {
    let page = "\n```sh\nconcepta build absent.cxt\nconcepta serve absent.cxt\n```\n\n```console\n\
        $ echo 1 | concepta concepts - --count\n1\n$ echo 1 | concepta concepts - --count\n2\n\
        $ concepta --help\n…\n$ concepta --help\n…\nno such line\n```\n";
    let folder = TempDir::new().unwrap();
    let faults: Vec<_> =
        examples(page).iter().map(|it| fault(folder.path(), it).is_some()).collect();
    assert_eq!(faults, [true, true, false, true, false, true]);
}

#[test]
fn the_architecture_names_real_paths() {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let prose = page.split("\n```").step_by(2);
    let quoted = prose.flat_map(|text| text.split('`').skip(1).step_by(2));
    let paths: Vec<_> = quoted.filter(|text| text.contains('/')).collect();
    assert!(paths.len() > 20);
    for path in paths {
        assert!(root().join(path).exists() || root().join("crates").join(path).exists(), "{path}");
    }
}
