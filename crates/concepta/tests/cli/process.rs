//! Pipes, signals, terminals and resource limits.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command};

use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};

use crate::harness::{BINARY, Folder, Outcome, contranominal};

/// A folder with `endless.dat`, whose 2^60 concepts keep any search going.
fn endless() -> Folder {
    Folder::with("endless.dat", &contranominal(60))
}

/// Runs the command with standard error on a terminal until it shows `awaited`, presses Ctrl-C,
/// and returns all that it showed.
fn interrupt_on_terminal(mut command: Command, awaited: &str) -> String {
    let mut screen = File::from(pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
    pty::grantpt(&screen).and_then(|()| pty::unlockpt(&screen)).unwrap();
    let name = pty::ptsname(&screen, Vec::new()).unwrap().into_string().unwrap();
    command.env("TERM", "xterm").stderr(File::options().write(true).open(name).unwrap());
    let child = command.spawn().unwrap();
    drop(command);

    let mut shown = Vec::new();
    while !String::from_utf8_lossy(&shown).contains(awaited) {
        assert_eq!(screen.by_ref().take(1).read_to_end(&mut shown).unwrap(), 1);
    }
    interrupt(child);
    // Linux reports the other side's closing as an error.
    let _ = screen.read_to_end(&mut shown);
    String::from_utf8(shown).unwrap()
}

fn interrupt(mut child: Child) {
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(Signal::INT.as_raw()));
}

/// Runs the command after a line of shell.
pub fn run_after(folder: &Folder, setup: &str, arguments: &str) -> Outcome {
    let script = format!("{setup}; exec \"$0\" {arguments}");
    Outcome::of(Command::new("sh").current_dir(folder.path("")).args(["-c", &script, BINARY]))
}

#[test]
fn a_pipe_that_closes_ends_the_stream_quietly() {
    let folder = endless();
    for threads in [1, 3] {
        let mut command = folder.command(&format!("concepts endless.dat --threads {threads}"));
        let mut child = command.spawn().unwrap();
        assert!(BufReader::new(child.stdout.take().unwrap()).lines().next().is_some());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
    }
}

#[test]
fn a_pipe_that_is_closed_already_ends_any_command_quietly() {
    let folder = Folder::with("a.dat", "1\n");
    for arguments in ["build a.dat", "build a.dat --json", "concepts a.dat --count"] {
        let (_, writer) = std::io::pipe().unwrap();
        let outcome = Outcome::of(folder.command(arguments).stdout(writer));
        assert_eq!((outcome.code, &*outcome.stderr), (Some(0), ""));
    }
}

#[test]
fn ctrl_c_stops_a_command_that_is_blocked_on_its_output() {
    let folder = endless();
    let mut child = folder.command("concepts endless.dat").spawn().unwrap();
    let mut stdout = child.stdout.take().unwrap();
    stdout.read_exact(&mut [0]).unwrap();
    interrupt(child);
}

#[test]
fn ctrl_c_erases_the_progress_line() {
    let folder = endless();
    let shown = interrupt_on_terminal(folder.command("concepts endless.dat --count"), "concepts");
    assert!(shown.ends_with("\r\x1b[2K") && !shown.contains('\n'), "{shown:?}");
}

#[test]
fn ctrl_c_while_writing_leaves_the_old_file_and_nothing_else() {
    let folder = endless();
    folder.write("out.json", "old");
    interrupt_on_terminal(folder.command("concepts endless.dat -o out.json"), "written");
    assert_eq!(folder.read("out.json"), "old");
    assert_eq!(folder.names(), ["endless.dat", "out.json"]);
}

#[test]
fn a_write_that_fails_leaves_the_old_file_and_nothing_else() {
    let folder = Folder::with("a.dat", &contranominal(12));
    folder.write("out.json", "old");
    let outcome = run_after(&folder, "trap '' XFSZ; ulimit -f 20", "build a.dat -o out.json");
    assert!(outcome.failure(1).contains("cannot write out.json"));
    assert_eq!(folder.read("out.json"), "old");
    assert_eq!(folder.names(), ["a.dat", "out.json"]);
}

#[test]
fn an_edit_that_cannot_be_written_leaves_the_old_file_and_nothing_else() {
    let folder = Folder::saved("a.dat", "1 2\n");
    let old = folder.bytes("a.concepta");
    for setup in ["trap '' XFSZ; ulimit -f 8", "export TMPDIR=nowhere"] {
        let message = run_after(&folder, setup, "add a.concepta a.dat").failure(1);
        assert!(message.contains("cannot write a.concepta"), "{message}");
        assert!(folder.bytes("a.concepta") == old);
        assert_eq!(folder.names(), ["a.concepta", "a.dat"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn standard_output_on_a_full_disk_is_a_failure() {
    let folder = Folder::with("a.dat", "1\n");
    for arguments in ["build a.dat", "concepts a.dat"] {
        let message = run_after(&folder, "exec >/dev/full", arguments).failure(1);
        assert!(message.contains("cannot write to standard output"), "{message}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn too_little_memory_is_a_refusal_rather_than_a_crash() {
    let folder = endless();
    for algorithm in ["batch", "addatom"] {
        let arguments =
            format!("build endless.dat --limit 2000000000 --threads 2 --algorithm {algorithm}");
        let outcome = run_after(&folder, "ulimit -v 600000", &arguments);
        assert!(outcome.stderr.contains("of memory available"), "{}", outcome.stderr);
        outcome.assert_refused_for_size();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_header_that_claims_a_billion_objects_allocates_nothing_for_them() {
    let folder = Folder::with("a.cxt", "B\n\n1000000000\n1000000\n\np\n");
    let message = run_after(&folder, "ulimit -v 300000", "build a.cxt").failure(1);
    assert!(message.contains("a.cxt:6: expected object name 2 of 1000000000"), "{message}");
}
