//! The events that a lattice was built from.
//!
//! They are copied into memory, where they outlast the pruning of their store, and a fork, and take
//! no file handle. An open store would also make its writer's log grow.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use concepta::Size;
use concepta::store::{self, Contents, Log, Shelf};
use concepta::stream::{History, Ranges};

/// Encoding events takes many times as long as reading their context. So if they are at least one
/// in so many of a file's, its records are copied as they are, and the encoding waits for a need.
const SHARE: u64 = 16;

#[derive(Clone)]
pub(crate) struct Events(Arc<Kept>);

enum Kept {
    Snapshot(Vec<u8>),
    Records { bytes: Vec<u8>, ranges: Ranges, size: Size, snapshot: OnceLock<Vec<u8>> },
}

/// From the bytes of a snapshot's file.
impl From<Vec<u8>> for Events {
    fn from(snapshot: Vec<u8>) -> Self {
        Self(Kept::Snapshot(snapshot).into())
    }
}

impl Events {
    /// Those in some ranges of a history, which may have been opened from a file.
    pub fn of(history: &History, ranges: Ranges, size: Size, file: Option<&Path>) -> Result<Self> {
        if let Some(file) = file.filter(|file| file.is_file())
            && history.span_of(&ranges)?.events >= history.span().events / SHARE
            && let Some(bytes) = records(history, file)?
        {
            return Ok(Self(
                Kept::Records { bytes, ranges, size, snapshot: OnceLock::new() }.into(),
            ));
        }
        encoded(history, &ranges, size).map(Self::from)
    }

    /// The bytes of their snapshot's file.
    pub fn snapshot(&self) -> Result<&[u8]> {
        let (bytes, ranges, size, snapshot) = match &*self.0 {
            Kept::Snapshot(bytes) => return Ok(bytes),
            Kept::Records { bytes, ranges, size, snapshot } => (bytes, ranges, size, snapshot),
        };
        if let Some(known) = snapshot.get() {
            return Ok(known);
        }
        let made = encoded(&opened(bytes)?, ranges, *size)?;
        Ok(snapshot.get_or_init(|| made))
    }

    /// A history, and the ranges of it that they are.
    pub fn parts(&self) -> Result<(History, Ranges)> {
        Ok(match &*self.0 {
            Kept::Snapshot(bytes) => (opened(bytes)?, Ranges::all()),
            Kept::Records { bytes, ranges, .. } => (opened(bytes)?, ranges.clone()),
        })
    }

    /// Their snapshot, as if it had been saved with this criterion.
    pub fn history(&self, size: Size) -> Result<History> {
        let history = opened(self.snapshot()?)?;
        if history.size() == size {
            return Ok(history);
        }
        opened(&encoded(&history, &Ranges::all(), size)?)
    }
}

fn encoded(history: &History, ranges: &Ranges, size: Size) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    history.save(ranges, size, &mut bytes)?;
    bytes.shrink_to_fit();
    Ok(bytes)
}

fn opened(bytes: &[u8]) -> Result<History> {
    match Contents::read(bytes)? {
        Contents::Events(log) => Ok(History::new(log)?),
        Contents::Table(_) => Err(store::Error::NotEvents.into()),
    }
}

/// A copy of what a snapshot is made from, unless the file has changed since the history was opened.
fn records(history: &History, file: &Path) -> Result<Option<Vec<u8>>> {
    use Shelf::{Attributes, Blocks, Head, Labels, Summaries, Tail};
    // A `.concepta` file that is compressed does not open in place.
    let Ok(log) = Log::open(file) else { return Ok(None) };
    let (copy, mut bytes) = (Log::scratch()?, Vec::new());
    for shelf in [Head, Attributes, Blocks, Tail, Labels, Summaries] {
        let mut from = 0;
        while let Some(number) = log.next(shelf, from)? {
            copy.put(shelf, number, &log.get(shelf, number)?)?;
            from = number + 1;
        }
    }
    copy.export(&mut bytes)?;
    bytes.shrink_to_fit();
    let now = History::new(log)?;
    let is_same = now.span() == history.span() && now.next_position() == history.next_position();
    Ok(is_same.then_some(bytes))
}
