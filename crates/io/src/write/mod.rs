//! From lattices and searches to bytes.

mod concepts;
mod diagram;
mod format;
mod json;
mod lattice;
mod ordered;

use std::io::{self, Write};
use std::thread;

use concepta_core::{Context, EaLattice, Lattice, Miner};

use concepts::Source;
use diagram::{Diagram, Listed};
pub use format::{ConceptFormat, LatticeFormat};

/// Why the concepts were not all written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The search stopped early.
    #[error(transparent)]
    Search(#[from] concepta_core::Error),
    /// The output failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Writes lattices and concepts as they are formatted, in large pieces: the output needs no
/// buffer. The bytes are the same whatever the number of threads.
///
/// ```
/// use concepta_core::{Context, Miner};
/// use concepta_io::{ConceptFormat, Writer};
///
/// let context = Context::from_rows([("duck", ["swims", "flies"])]);
/// let mut out = Vec::new();
/// Writer::new().concepts(&Miner::new(), &context, ConceptFormat::Text, &mut out)?;
/// assert_eq!(out, b"1\tswims, flies\n");
/// # Ok::<(), concepta_io::WriteError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Writer {
    threads: Option<usize>,
}

impl Writer {
    /// A writer that uses all cores.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps at most this many threads busy. A lattice is sorted on rayon's current pool.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads.max(1));
        self
    }

    fn thread_count(&self) -> usize {
        self.threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from))
    }

    /// Writes a lattice, in the order of [`Lattice::listing`].
    pub fn lattice(
        &self,
        lattice: &Lattice,
        format: LatticeFormat,
        out: impl Write + Send,
    ) -> io::Result<()> {
        self.diagram(&Listed::new(lattice), format, out)
    }

    /// Writes an EA-lattice, with its [nodes](EaLattice::nodes) as the concepts.
    pub fn ea_lattice(
        &self,
        lattice: &EaLattice,
        format: LatticeFormat,
        out: impl Write + Send,
    ) -> io::Result<()> {
        self.diagram(lattice, format, out)
    }

    fn diagram(
        &self,
        lattice: &impl Diagram,
        format: LatticeFormat,
        mut out: impl Write + Send,
    ) -> io::Result<()> {
        match format {
            LatticeFormat::Json => lattice::write_json(lattice, self.thread_count(), &mut out)?,
        }
        out.flush()
    }

    /// Writes concepts as the miner finds them, in memory independent of their number, and
    /// returns that number.
    pub fn concepts(
        &self,
        miner: &Miner,
        context: &Context,
        format: ConceptFormat,
        out: impl Write + Send,
    ) -> Result<u64, WriteError> {
        self.list(Source::Search(miner), context, format, out)
    }

    /// Writes the concepts that a lattice holds, without its edges, and returns their number.
    pub fn held_concepts(
        &self,
        lattice: &Lattice,
        format: ConceptFormat,
        out: impl Write + Send,
    ) -> Result<u64, WriteError> {
        self.list(Source::Held(lattice), lattice.context(), format, out)
    }

    fn list(
        &self,
        source: Source,
        context: &Context,
        format: ConceptFormat,
        mut out: impl Write + Send,
    ) -> Result<u64, WriteError> {
        let written = concepts::write(source, context, format, self.thread_count(), &mut out);
        out.flush()?;
        written
    }
}

#[inline]
fn push_number(text: &mut Vec<u8>, number: impl itoa::Integer) {
    text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}
