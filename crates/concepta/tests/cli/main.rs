//! The `concepta` command, run as a user would run it.

mod build;
mod concepts;
mod failures;
mod harness;
mod output;
#[cfg(unix)]
mod process;
mod reference;
