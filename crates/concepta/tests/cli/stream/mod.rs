//! `concepta stream`, and what its tests share.

mod backups;
mod changes;
mod columns;
mod crashes;
mod files;
#[cfg(feature = "kafka")]
mod kafka;
mod parts;
mod pipes;
mod reference;
mod rotations;
mod settings;

use std::fs::File;
use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use concepta::stream::{History, HistoryError, Ranges};
use rustix::process::{Pid, Signal, kill_process};

use crate::harness::{Folder, Outcome};

const STORE: &str = "s.concepta";

/// A stream that is running, and is killed if a test fails.
struct Running(Option<Child>);

impl Running {
    fn child(&mut self) -> &mut Child {
        self.0.as_mut().unwrap()
    }

    fn send(&mut self, text: &str) {
        self.child().stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    fn signal(mut self, signal: Signal) -> Outcome {
        kill_process(Pid::from_child(self.child()), signal).unwrap();
        self.wait()
    }

    /// Waits with its input still open.
    fn wait(mut self) -> Outcome {
        let _input = self.child().stdin.take();
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

impl Folder {
    fn stream_command(&self, arguments: &str) -> Command {
        self.command(&format!("stream --store {STORE} {arguments}"))
    }

    fn stream(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.stream_command(arguments))
    }

    fn start(&self, arguments: &str) -> Running {
        Running(Some(self.stream_command(arguments).stdin(Stdio::piped()).spawn().unwrap()))
    }

    fn pipe(&self, text: &str, arguments: &str) -> Outcome {
        self.write("piped", text);
        let input = File::open(self.path("piped")).unwrap();
        Outcome::of(self.stream_command(&format!("- {arguments}")).stdin(input))
    }

    fn append(&self, name: &str, text: impl AsRef<[u8]>) {
        let file = File::options().append(true).create(true).open(self.path(name));
        file.unwrap().write_all(text.as_ref()).unwrap();
    }

    /// Each stored event as its time, key and sorted attributes, with spaces between them.
    fn events(&self) -> Vec<String> {
        let (history, mut events) = (History::open(self.path(STORE)).unwrap(), Vec::new());
        let visited = history.events(&Ranges::all(), |event| {
            let name = |&id| history.vocabulary().attribute_name(id);
            let mut names: Vec<_> = event.attributes.iter().map(name).collect();
            names.sort_unstable();
            let time = event.time.map(|time| time.to_string()).unwrap_or_default();
            events.push(format!("{time} {} {}", event.key, names.join(" ")).trim().to_owned());
            Ok::<_, HistoryError>(())
        });
        visited.map(|()| events).unwrap()
    }

    /// Each bad event's place and text.
    fn bad_events(&self) -> Vec<String> {
        let history = History::open(self.path(STORE)).unwrap();
        let events = history.bad_events().map(Result::unwrap);
        events.map(|bad| format!("{} {}", bad.place, String::from_utf8_lossy(&bad.text))).collect()
    }

    #[track_caller]
    fn await_events(&self, count: u64) {
        let stored = || History::open(self.path(STORE)).map(|history| history.next_position());
        eventually(|| stored().is_ok_and(|stored| stored >= count));
    }
}

#[track_caller]
fn eventually(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never came to pass");
        sleep(Duration::from_millis(10));
    }
}

/// Numbers below a bound, the same for one seed.
fn random(mut seed: u64) -> impl FnMut(u64) -> u64 {
    move |bound| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) % bound
    }
}

#[track_caller]
fn assert_says(text: &str, words: &[&str]) {
    words.iter().for_each(|word| assert!(text.contains(word), "no `{word}` in:\n{text}"));
}
