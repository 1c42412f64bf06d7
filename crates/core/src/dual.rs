//! Searching a wide context by its transpose, whose lattice is the same one upside down.
//!
//! A step of the search costs in proportion to the columns, while rows come 64 to a word.

use std::sync::Arc;

use crate::job::{Job, Resources};
use crate::lattice::intents::Intents;
use crate::lattice::nodes::Nodes;
use crate::{AttributeId, Context, Lattice, Progress, Result, bits};

/// The attributes for each distinct row from which the transpose is quicker.
const WIDE: usize = 3;

/// Below one cross in this many cells, reading intents back from bits costs more than is gained.
const SPARSE: usize = 100;

pub(crate) struct Dual {
    pub context: Arc<Context>,
    /// All attributes, and then each distinct row, as bits.
    all: Vec<u64>,
    rows: Vec<(Vec<u64>, u32)>,
}

impl Dual {
    /// Only for a whole lattice, since the transpose cannot be pruned by support.
    pub fn if_quicker(context: &Context, min_support: u32) -> Option<Self> {
        let attributes = context.attribute_count();
        if min_support > 0 || attributes <= 64 {
            return None;
        }
        let (rows, crosses) = context.distinct_size();
        let words = attributes.div_ceil(64);
        let as_bits = |(row, weight): (&[AttributeId], u32)| {
            (bits::of(words, row.iter().map(|id| id.index())), weight)
        };
        (rows * WIDE <= attributes && rows * attributes <= SPARSE * crosses).then(|| Self {
            context: context.transposed_rows().into(),
            all: bits::of(words, 0..attributes),
            rows: context.distinct_rows().map(as_bits).collect(),
        })
    }

    /// Sets `intent` to what these distinct rows share, and returns their support.
    pub fn concept(&self, rows: impl Iterator<Item = AttributeId>, intent: &mut Vec<u64>) -> u32 {
        intent.clone_from(&self.all);
        rows.fold(0, |support, row| {
            let (row, weight) = &self.rows[row.index()];
            intent.iter_mut().zip(row).for_each(|(common, word)| *common &= word);
            support + weight
        })
    }

    /// The lattice of `context`, given that of its transpose.
    pub fn lattice(
        &self,
        context: Arc<Context>,
        dual: Lattice,
        resources: Resources,
    ) -> Result<Lattice> {
        let mut nodes = Nodes::new(Vec::with_capacity(dual.len()), Intents::suiting(&context));
        let (job, mut intent) = (Job::new(resources), Vec::new());
        for concept in dual.concepts() {
            let id = nodes.add(self.concept(concept.attributes(), &mut intent));
            nodes.intents.set_bits(id, &intent);
            let progress = Progress { concepts: dual.len() as u64, objects: None };
            // Growing an array can double its memory for a moment.
            if id.index().is_multiple_of(1024)
                && !job.report(progress, (dual.bytes() + 2 * nodes.intents.bytes()) as u64)
            {
                job.outcome()?;
            }
        }
        let (top, bottom) = (dual.bottom, dual.top);
        Ok(Lattice { top, bottom, ..Lattice::from_parts(context, nodes, dual.covers.reversed()) })
    }
}
