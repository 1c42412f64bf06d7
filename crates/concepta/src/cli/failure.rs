//! What a failure looks like to the user.

use std::io;

use crate::Error;
use crate::io::scale::{CellFault, TimeError};
use crate::io::{Cause, ReadError, WriteError};
use crate::stream::HistoryError;

use crate::cli::progress::tell;

const WAYS_TO_SHRINK: &str = "
  --min-support N|P%  keeps the concepts with at least that many objects
  --top K             keeps the K best-supported concepts
  --limit N           sets how many concepts are allowed
  concepta concepts   lists or counts any number of them, without edges, in little memory";

/// Wrong usage that the parser of arguments cannot see.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

/// A name that the input does not have.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unknown(pub String);

/// Work that is past a limit, with the ways to make it smaller.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct TooLarge(pub String);

/// The error of some work other than building a lattice, with its own ways to make it smaller.
pub fn too_large(error: Error, work: &str, advice: &str) -> anyhow::Error {
    let excess = match error {
        Error::TooManyConcepts { limit } => format!("takes more than {limit} concepts"),
        Error::OutOfMemory { bytes } => {
            format!("needs more than the {} MB of memory available", bytes / 1_000_000)
        }
        error => return error.into(),
    };
    TooLarge(format!("{work} {excess}{advice}")).into()
}

/// The error of a search or of output that is behind a failure.
fn causes(error: &anyhow::Error) -> (Option<&Error>, Option<&io::Error>) {
    match error.downcast_ref() {
        Some(WriteError::Search(error)) => (Some(error), None),
        Some(WriteError::Io(error)) => (None, Some(error)),
        _ => (error.downcast_ref(), error.downcast_ref()),
    }
}

/// The lines that say which options would help, or nothing.
pub fn advice(error: &anyhow::Error) -> &'static str {
    match (causes(error).0, error.downcast_ref()) {
        (Some(Error::TooManyConcepts { .. } | Error::OutOfMemory { .. }), _) => WAYS_TO_SHRINK,
        (_, Some(ReadError { cause: Cause::UnknownFormat { .. }, .. })) => {
            "\n  --format NAME  says which format it is"
        }
        (_, Some(ReadError { cause: Cause::Cell(error), .. })) => for_cell(error.fault),
        _ if matches!(error.downcast_ref(), Some(HistoryError::NoTimes)) => {
            "\n  --time COL  names the column of times, for a table or a new stream"
        }
        _ => "",
    }
}

/// Explains the failure and gives the exit status.
pub fn report(error: &anyhow::Error) -> u8 {
    let ((_, output), advice) = (causes(error), advice(error));
    // The reader of a pipe has seen all that it wants.
    if output.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return 0;
    }
    // An error in writing a file comes wrapped in its name.
    let is_stdout = output.is_some() && error.source().is_none();
    let place = if is_stdout { "cannot write to standard output: " } else { "" };
    tell(format_args!("error: {place}{error:#}{advice}"));
    if error.is::<Usage>() { 2 } else { 1 }
}

fn for_cell(fault: CellFault) -> &'static str {
    match fault {
        CellFault::DecimalMark => "\n  --decimal point|comma  says which mark is the decimal one",
        CellFault::Time(TimeError::Ambiguous) => "\n  --dates day-first|month-first  says which",
        CellFault::Number | CellFault::Mark | CellFault::Level | CellFault::Time(_) => {
            "\n  --missing WORD       reads that word as an empty cell\
             \n  --scale COL=nominal  makes an attribute of each of the column's values"
        }
        _ => "",
    }
}
