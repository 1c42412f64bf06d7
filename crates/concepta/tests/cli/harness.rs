//! Running the command in a folder of its own, and inputs whose lattices are known.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_concepta");
pub const INSTRUMENTS: &str = include_str!("../../../../examples/instruments.cxt");

pub struct Folder(TempDir);

pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn with(name: &str, contents: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write(name, contents);
        folder
    }

    /// A folder with the file, and its lattice as `a.concepta`.
    pub fn saved(name: &str, contents: &str) -> Self {
        let folder = Self::with(name, contents);
        folder.run(&format!("build {name} -o a.concepta")).text();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: &str) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The lattice of an input, as JSON.
    #[track_caller]
    pub fn export(&self, input: &str) -> Value {
        self.run(&format!("build {input} -o export.json")).text();
        let export = parse(&self.read("export.json"));
        fs::remove_file(self.path("export.json")).unwrap();
        export
    }

    /// The names in the folder, sorted, hidden ones too.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The command with these arguments, which are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.current_dir(&self.0).args(arguments.split_whitespace());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    /// The standard output of a run that has to succeed.
    #[track_caller]
    pub fn text(self) -> String {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> Value {
        parse(&self.text())
    }

    /// The objects, attributes, concepts and edges that `--json` reports.
    #[track_caller]
    pub fn sizes(self) -> [u64; 4] {
        let json = self.json();
        ["objects", "attributes", "concepts", "edges"].map(|key| json[key].as_u64().unwrap())
    }

    /// The concepts born, changed and gone that `--json` reports.
    #[track_caller]
    pub fn changes(self) -> [u64; 3] {
        let json = self.json();
        ["born", "changed", "gone"].map(|key| json[key].as_u64().unwrap())
    }

    /// The message of a run that has to fail with this status, and print no result.
    #[track_caller]
    pub fn failure(self, code: i32) -> String {
        assert_eq!((self.code, &*self.stdout), (Some(code), ""), "{}", self.stderr);
        self.stderr
    }

    #[track_caller]
    pub fn assert_refused_for_size(self) {
        let message = self.failure(1);
        for way_out in ["--min-support", "--top", "--limit", "concepta concepts"] {
            assert!(message.contains(way_out), "{message}");
        }
    }
}

#[track_caller]
pub fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

/// A Burmeister file of these attributes, one letter each, and rows such as `duck:sf`.
pub fn cxt(attributes: &str, rows: &str) -> String {
    let rows: Vec<_> = rows.split_whitespace().map(|row| row.split_once(':').unwrap()).collect();
    let mut lines = vec![format!("B\n\n{}\n{}\n", rows.len(), attributes.len())];
    lines.extend(rows.iter().map(|(name, _)| name.to_string()));
    lines.extend(attributes.chars().map(String::from));
    let cells =
        |has: &str| attributes.chars().map(|a| if has.contains(a) { 'X' } else { '.' }).collect();
    lines.extend(rows.iter().map(|(_, has)| cells(has)));
    lines.join("\n") + "\n"
}

/// A FIMI file in which an object has an attribute if `has` says so.
pub fn fimi(objects: u64, attributes: u64, has: impl Fn(u64, u64) -> bool) -> String {
    let row = |object| {
        let held = (0..attributes).filter(|&attribute| has(object, attribute));
        held.map(|attribute| format!("{attribute} ")).collect::<String>() + "\n"
    };
    (0..objects).map(row).collect()
}

/// Every set of attributes is an intent: 2^size concepts.
pub fn contranominal(size: u64) -> String {
    fimi(size, size, |object, attribute| object != attribute)
}

/// A patternless context with enough concepts to keep several threads busy.
pub fn scattered() -> String {
    fimi(300, 70, |object, attribute| {
        let mixed = (object * 70 + attribute).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed ^ mixed >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 56 < 56
    })
}
