//! The `concepta` command, run as a user would run it.

mod aoc;
mod build;
#[cfg(unix)]
mod completions;
mod concepts;
mod convert;
mod drawing;
mod edit;
mod failures;
mod fuzzy;
mod harness;
mod history;
mod implications;
mod latest;
#[cfg(unix)]
mod manual;
mod measures;
mod merge;
mod options;
mod output;
#[cfg(unix)]
mod process;
mod query;
mod reference;
#[cfg(unix)]
mod replacing;
mod rules;
mod saved;
#[cfg(unix)]
mod serve;
#[cfg(unix)]
mod stream;
mod tables;
mod transitions;
