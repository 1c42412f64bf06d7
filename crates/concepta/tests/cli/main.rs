//! The `concepta` command, run as a user would run it.

mod build;
mod concepts;
mod convert;
mod edit;
mod failures;
mod fuzzy;
mod harness;
mod history;
mod merge;
mod output;
#[cfg(unix)]
mod process;
mod query;
mod reference;
#[cfg(unix)]
mod replacing;
mod saved;
mod tables;
mod transitions;
