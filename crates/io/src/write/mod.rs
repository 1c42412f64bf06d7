//! From contexts, lattices and searches to bytes.

mod concepts;
mod context;
mod error;
mod figures;
mod format;
mod json;
mod latex;
mod lattice;
mod names;
mod ordered;
mod parquet;
mod rules;
mod source;

use std::io::{BufWriter, Write};
use std::thread;

use concepta_core::{Basis, Context, Criteria, Diagram, Lattice, Miner, Rule};

use concepts::List;
pub use error::WriteError;
pub use figures::{Field, measure_text, percent_text, ratio_text};
pub use format::{ConceptFormat, ContextFormat, LatticeFormat, RuleFormat};
pub use latex::text as latex_text;
use rules::Rows;
use source::{Held, Search, Source};

/// Writes contexts, lattices, concepts and rules as they are formatted, in large pieces: the output needs
/// no buffer. The bytes are the same whatever the number of threads.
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
    extents: Option<bool>,
    generators: bool,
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

    /// Whether each concept comes with its objects. With `None`, it does only in a JSON document.
    #[must_use]
    pub fn extents(mut self, extents: impl Into<Option<bool>>) -> Self {
        self.extents = extents.into();
        self
    }

    /// Whether the premise of a rule is a [minimal generator](concepta_core::Concept::minimal_generator)
    /// rather than a whole intent.
    #[must_use]
    pub fn generators(mut self, generators: bool) -> Self {
        self.generators = generators;
        self
    }

    fn thread_count(&self) -> usize {
        self.threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from))
    }

    fn list<'a, S: Source>(&self, source: &'a S, is_document: bool) -> List<'a, S> {
        let (threads, fields) = (self.thread_count(), Field::of(source.measures()));
        List { source, threads, with_extents: self.extents.unwrap_or(is_document), fields }
    }

    /// Writes a context. An object that has no name goes by its row number.
    pub fn context(
        &self,
        context: &Context,
        format: ContextFormat,
        out: impl Write,
    ) -> Result<(), WriteError> {
        let mut out = BufWriter::with_capacity(64 << 10, out);
        context::write(context, format, &mut out)?;
        Ok(out.flush()?)
    }

    /// Writes a lattice, in the order of [`Lattice::listing`].
    pub fn lattice(
        &self,
        lattice: &Lattice,
        format: LatticeFormat,
        out: impl Write + Send,
    ) -> Result<(), WriteError> {
        self.diagram(&lattice.select(&Criteria::default()), format, out)
    }

    /// Writes some of a lattice's concepts with their measures, an EA-lattice or an AOC-poset.
    pub fn diagram(
        &self,
        diagram: &dyn Diagram,
        format: LatticeFormat,
        mut out: impl Write + Send,
    ) -> Result<(), WriteError> {
        let held = Held(diagram);
        match format {
            LatticeFormat::Json => self.list(&held, true).json_with_edges(&mut out)?,
            LatticeFormat::GraphMl => self.list(&held, false).graphml(&mut out)?,
            LatticeFormat::Concepts(format) => drop(self.stream(&held, format, &mut out)?),
        }
        Ok(out.flush()?)
    }

    /// Writes concepts as the miner finds them, in memory independent of their number, and
    /// returns that number.
    pub fn concepts(
        &self,
        miner: &Miner,
        context: &Context,
        format: ConceptFormat,
        mut out: impl Write + Send,
    ) -> Result<u64, WriteError> {
        self.stream(&Search { miner, context }, format, &mut out)
    }

    /// Writes the implications of a context's basis.
    pub fn implications(
        &self,
        context: &Context,
        basis: &Basis,
        format: RuleFormat,
        mut out: impl Write + Send,
    ) -> Result<(), WriteError> {
        Ok(Rows::Implications(context, basis).write(format, self.thread_count(), &mut out)?)
    }

    /// Writes some of a lattice's rules, in the order given.
    pub fn rules(
        &self,
        lattice: &Lattice,
        rules: &[Rule],
        format: RuleFormat,
        mut out: impl Write + Send,
    ) -> Result<(), WriteError> {
        let rows = Rows::Rules { lattice, rules, generators: self.generators };
        Ok(rows.write(format, self.thread_count(), &mut out)?)
    }

    fn stream(
        &self,
        source: &impl Source,
        format: ConceptFormat,
        mut out: &mut (dyn Write + Send),
    ) -> Result<u64, WriteError> {
        let list = self.list(source, format == ConceptFormat::Json);
        let written = match format {
            ConceptFormat::Text => list.text(&mut out),
            ConceptFormat::Csv => list.csv(&mut out),
            ConceptFormat::JsonLines => list.json_lines(&mut out),
            ConceptFormat::Parquet => list.parquet(&mut out),
            ConceptFormat::Json => list.json(&mut out),
            ConceptFormat::Latex => list.latex(&mut out),
        };
        out.flush()?;
        written
    }
}

#[inline]
fn push_number(text: &mut Vec<u8>, number: impl itoa::Integer) {
    text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}
