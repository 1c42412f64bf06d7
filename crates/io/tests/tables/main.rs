//! Tables in, contexts out.

mod damage;
mod defaults;
mod definitions;
mod large;
mod parquet_files;
mod parts;
mod saved;
mod scaler;
mod times;
mod typed;

use concepta_core::Context;
use concepta_io::scale::Scale;
use concepta_io::table::Options;
use concepta_io::{ReadError, Reader};
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    let base = Config::default();
    let is_overridden = std::env::var_os("PROPTEST_CASES").is_some();
    let cases = if is_overridden { base.cases } else { cases };
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..base }
}

/// Options with scales as the command takes them.
fn scaled(scales: &[&str]) -> Options {
    let mut options = Options::default();
    for (column, scale) in scales.iter().map(|text| Scale::assignment(text).unwrap()) {
        options.scales.set(column, scale);
    }
    options
}

fn try_read(name: &str, bytes: impl AsRef<[u8]>, options: Options) -> Result<Context, ReadError> {
    Reader::new().tables(options).read(name, bytes.as_ref())
}

#[track_caller]
fn read(text: impl AsRef<[u8]>, scales: &[&str]) -> Context {
    try_read("a.csv", text, scaled(scales)).unwrap()
}

#[track_caller]
fn error(text: impl AsRef<[u8]>, scales: &[&str]) -> String {
    try_read("a.csv", text, scaled(scales)).unwrap_err().to_string()
}

fn attributes(context: &Context) -> Vec<&str> {
    context.attributes().map(|id| context.attribute_name(id)).collect()
}

/// Each object as `name: attribute attribute`.
fn rows(context: &Context) -> Vec<String> {
    let row = |object| {
        let has = context.object_intent(object).iter().map(|&id| context.attribute_name(id));
        has.fold(format!("{}:", context.object_name(object)), |row, name| format!("{row} {name}"))
    };
    context.objects().map(row).collect()
}

/// A table with a line for each number below the count.
fn table(header: &str, count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).fold(format!("{header}\n"), |text, row| text + &line(row) + "\n")
}
