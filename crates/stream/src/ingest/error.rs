//! Why a stream could not be taken in.

use concepta_io::scale::{Scale, ScaleError};
use concepta_io::{ReadError, printable};

use crate::HistoryError;
use crate::source::SourceError;

/// Why a stream could not be taken in. A bad event is never a reason.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum IngestError {
    /// The source could not be read, or is not the store's. The message follows its name.
    #[error(transparent)]
    Source(#[from] SourceError),
    /// The store could not be written, or has other settings. The message follows its name.
    #[error(transparent)]
    Store(#[from] HistoryError),
    /// The start of the source does not show how to read it.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// A scale cannot be learned, or cannot be applied to a stream.
    #[error(transparent)]
    Scale(#[from] ScaleError),
    /// These columns hold measurements, and too little of the source can be seen to learn their
    /// bins. Each comes with those that its start suggests, if any.
    #[error("the bins of `{}` cannot be learned from the start of a live source", names(.0))]
    Unscaled(Vec<(String, Option<Scale>)>),
    /// The source lacks the column of keys or of times.
    #[error("no column is named `{}`", printable(name))]
    NoColumn {
        /// What was asked for.
        name: String,
        /// What there is.
        columns: Vec<String>,
    },
    /// A batch does not go on from what the store has. The message follows the store's name.
    #[error(transparent)]
    Batch(#[from] super::BatchError),
    /// The live lattice is past the miner's limits.
    #[error(transparent)]
    Lattice(#[from] concepta_core::Error),
}

pub(super) type Result<T, E = IngestError> = std::result::Result<T, E>;

fn names(columns: &[(String, Option<Scale>)]) -> String {
    columns.iter().map(|(name, _)| printable(name)).collect::<Vec<_>>().join("`, `")
}

pub(super) fn mismatch(stored: String, given: String) -> IngestError {
    let [stored, given] = [stored, given].map(|words| printable(&words).into());
    HistoryError::Mismatch { stored, given }.into()
}
