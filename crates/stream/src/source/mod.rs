//! Where events come from: a file, a growing file, a pipe, Kafka, or a [`Source`] of one's own.

mod file;
#[cfg(feature = "kafka")]
mod kafka;
mod open;
mod parts;
mod pipe;
mod rotated;
mod route;
mod text;

use std::io;
use std::time::Duration;

pub use file::FileSource;
#[cfg(feature = "kafka")]
pub use kafka::KafkaSource;
pub use pipe::PipeSource;
pub(crate) use text::whole_lines;

/// Something that yields the bytes of events, in CSV, JSON Lines or FIMI.
///
/// A source that has a [bookmark](Self::bookmark) is read exactly once: the bookmark is stored in
/// the same transaction as the events before it, and comes back through [`Source::resume`].
pub trait Source {
    /// What to call it in messages.
    fn name(&self) -> &str;

    /// Gives what comes next. It should not block for much longer than `wait`.
    fn poll(&mut self, wait: Duration) -> Result<Poll, SourceError>;

    /// Is told what has been recorded, in order: any run of [`Poll::Text`], or one whole
    /// [`Poll::Message`]. It is also called at a [`Poll::Restart`], if only with nothing.
    fn acknowledge(&mut self, _bytes: &[u8]) {}

    /// The place after all that was acknowledged, or `None` if nothing can be read twice.
    /// Whichever it is must hold from the start.
    fn bookmark(&self) -> Option<String> {
        None
    }

    /// Goes on from a bookmark, which can be that of another source. It comes before any poll.
    fn resume(&mut self, _bookmark: &str) -> Result<(), SourceError> {
        Ok(())
    }

    /// Comes in place of [`Source::resume`] if the source is [new](crate::ingest::Plan) to the
    /// store. Returns whether it goes on from the bookmark after all, rather than from its start.
    fn succeed(&mut self, _bookmark: &str) -> Result<bool, SourceError> {
        Ok(false)
    }

    /// How many bytes at the start of the text that is being acknowledged the store has from an
    /// earlier reading. They show the layout, and are not recorded again.
    fn known(&self) -> u64 {
        0
    }

    /// Text to learn scales from, if more can be seen than what has been polled.
    fn sample(&self) -> Result<Option<Sample>, SourceError> {
        Ok(None)
    }

    /// Whether, in JSON Lines, an array of names is an event that has just those attributes.
    fn has_sets(&self) -> bool {
        false
    }

    /// Where an event is, for a report: on this line of the text, or in the oldest message that
    /// has not been acknowledged.
    fn place(&self, line: u64) -> String {
        format!("{}:{line}", self.name())
    }
}

/// What a source has next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Poll {
    /// More of a running text in UTF-8, cut anywhere.
    Text(Vec<u8>),
    /// One or more whole events.
    Message(Vec<u8>),
    /// The text has ended and another begins, for this reason.
    Restart(String),
    /// Something that an operator should hear of.
    Notice(String),
    /// Nothing yet.
    Quiet,
    /// Nothing more.
    End,
}

/// Whole lines of a source, from its start on.
#[derive(Clone, Debug)]
pub struct Sample {
    /// The lines.
    pub text: Vec<u8>,
    /// Whether they are all that there will be.
    pub is_all: bool,
}

/// Why a source cannot be read. The messages follow its name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SourceError {
    /// The system could not read it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is not the source that a bookmark is of, for this reason.
    #[error("{0}")]
    Different(String),
    /// Anything else.
    #[error("{0}")]
    Failed(String),
}

/// A bookmark that one of the sources here wrote.
fn parse_bookmark<T: serde::de::DeserializeOwned>(bookmark: &str) -> Result<T, SourceError> {
    let different = |_| SourceError::Different("the store has read another kind of source".into());
    serde_json::from_str(bookmark).map_err(different)
}
