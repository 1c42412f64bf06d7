//! The scripts that complete the command in a shell.

use std::process::Command;

use crate::harness::{Folder, Outcome};

#[test]
fn bash_completes_commands_options_values_and_files() {
    let folder = Folder::with("two words.cxt", "");
    folder.write("script", &folder.run("completions bash").text());
    let complete = r#"source ./script; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _concepta concepta "${@: -1}" "${COMP_WORDS[COMP_CWORD - 1]}"; printf '%s|' "${COMPREPLY[@]}""#;
    for (typed, offered) in [
        ("impl", "implications|"),
        ("build a.cxt --min-su", "--min-support|"),
        ("build a.cxt --algorithm ad", "addatom|"),
        ("build a.cxt -o tw", "two words.cxt|"),
        ("stream - --store tw", "two words.cxt|"),
    ] {
        let mut bash = Command::new("bash");
        bash.current_dir(folder.path("")).args(["-c", complete, "bash", "concepta"]);
        assert_eq!(Outcome::of(bash.args(typed.split(' '))).text(), offered, "{typed}");
    }
}

#[test]
fn zsh_is_told_that_inputs_and_outputs_are_files() {
    let script = Folder::with("a", "").run("completions zsh").text();
    let is_file = |line: &&str| {
        line.contains(":input") || line.contains(":output") || line.starts_with("'--output=")
    };
    let lines: Vec<_> = script.lines().filter(is_file).collect();
    assert!(lines.len() > 10, "{script}");
    for line in lines {
        assert!(line.ends_with(":_files' \\"), "{line}");
    }
}

#[test]
fn an_unknown_shell_is_told_the_known_ones() {
    let message = Folder::with("a", "").run("completions csh").failure(2);
    assert!(message.contains("bash, elvish, fish, powershell, zsh"), "{message}");
}
