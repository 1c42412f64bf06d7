//! A saved file is replaced whole, by one edit at a time, and stays the file that it was.

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::thread;
use std::time::Instant;

use concepta::store::Draft;

use crate::harness::{Folder, fimi};

fn objects(folder: &Folder, name: &str) -> u64 {
    folder.run(&format!("query {name} --json")).json()["support"].as_u64().unwrap()
}

#[test]
fn a_kill_at_any_moment_leaves_the_old_file_or_the_new() {
    const ROWS: u64 = 20_000;
    const KILLS: u32 = 40;
    let rows = fimi(ROWS, 8, |row, column| (row * row / 7) >> column & 1 == 1);
    let folder = Folder::saved("a.dat", &rows);
    let old = folder.bytes("a.concepta");
    let start = Instant::now();
    folder.run("add a.concepta a.dat").text();
    let duration = start.elapsed();

    for kill in 0..KILLS {
        fs::write(folder.path("a.concepta"), &old).unwrap();
        let mut command = folder.command("add a.concepta a.dat");
        let mut child = command.env("TMPDIR", folder.path("")).spawn().unwrap();
        thread::sleep(duration * kill / (KILLS - 5));
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!(folder.bytes("a.concepta") == old || objects(&folder, "a.concepta") == 2 * ROWS);
    }
    // A file has a passing name between two system calls: the scratch file while it is empty, and
    // the draft once it is whole.
    for name in folder.names().iter().filter(|name| name.starts_with('.')) {
        assert!(folder.bytes(name).is_empty() || objects(&folder, name) == 2 * ROWS, "{name}");
    }
    assert!(folder.names().len() <= 2 + KILLS as usize / 8, "{:?}", folder.names());
}

#[test]
fn edits_at_the_same_time_all_count() {
    let folder = Folder::saved("a.dat", "1 2\n");
    let held = Draft::begin(folder.path("a.concepta")).unwrap();
    let mut children = [(); 6].map(|()| folder.command("add a.concepta a.dat").spawn().unwrap());
    for child in &mut children {
        let note = BufReader::new(child.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
        assert_eq!(note, "Waiting for another process to finish with a.concepta");
    }
    assert_eq!(objects(&folder, "a.concepta"), 1);
    drop(held);
    for child in children {
        assert!(child.wait_with_output().unwrap().status.success());
    }
    assert_eq!(objects(&folder, "a.concepta"), 7);
    assert_eq!(folder.names(), ["a.concepta", "a.dat"]);
}

#[test]
fn permissions_and_symbolic_links_survive() {
    let folder = Folder::with("a.dat", "1 2\n");
    symlink("real.concepta", folder.path("link.concepta")).unwrap();
    folder.run("build a.dat -o link.concepta").text();
    fs::set_permissions(folder.path("real.concepta"), Permissions::from_mode(0o640)).unwrap();
    folder.run("add link.concepta a.dat").text();
    assert!(folder.path("link.concepta").is_symlink());
    assert_eq!(objects(&folder, "real.concepta"), 2);
    let mode = fs::metadata(folder.path("real.concepta")).unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o640);
}

#[test]
fn a_read_only_file_in_a_read_only_folder_is_read_but_not_changed() {
    let folder = Folder::saved("a.dat", "1 2\n");
    let set_mode =
        |name, mode| fs::set_permissions(folder.path(name), Permissions::from_mode(mode));
    set_mode("a.concepta", 0o444).and(set_mode("", 0o555)).unwrap();
    assert_eq!(objects(&folder, "a.concepta"), 1);
    assert!(folder.run("add a.concepta a.dat").failure(1).contains("read-only"));
    assert_eq!(folder.names(), ["a.concepta", "a.dat"]);
    set_mode("", 0o755).unwrap();
}
