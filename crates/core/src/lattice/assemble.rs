//! The batch path: a search, and then its chunks laid end to end as one lattice.

use std::sync::Arc;

use super::collect::{Chunk, Collect};
use super::covers::{Covers, Way};
use super::intents::Intents;
use super::key_table::KeyTable;
use super::nodes::Nodes;
use crate::job::{Job, Resources};
use crate::lists::{Lists, Span, zeroed};
use crate::search::{Root, Tags, search};
use crate::sorted::signature;
use crate::{AttributeId, ConceptId, Context, Lattice, Result};

impl Lattice {
    pub(crate) fn by_search(
        context: Arc<Context>,
        min_support: u32,
        resources: Resources,
    ) -> Result<Self> {
        // Two concepts' keys can be too alike, about once in two hundred lattices of ten million
        // concepts. That is always noticed, and other tags are tried.
        for seed in 0.. {
            let tags = Tags::new(context.attribute_count(), seed);
            if let Some((nodes, covers)) =
                attempt(&context, min_support, tags, &Job::new(resources))?
            {
                return Ok(Self::from_search(context, nodes, covers));
            }
        }
        unreachable!("some seed gives distinct keys")
    }

    fn from_search(context: Arc<Context>, nodes: Nodes, covers: Covers) -> Self {
        // The search starts at the top, and ends at the bottom if it gets there.
        let (top, last) = match nodes.len() {
            0 => (None, None),
            len => (Some(ConceptId(0)), Some(ConceptId::new(len - 1))),
        };
        let bottom =
            last.filter(|&last| nodes.intents.get(last).len() == context.attribute_count());
        Self { top, bottom, ..Self::from_parts(context, nodes, covers) }
    }
}

/// A chunk's share of an array.
struct Share<'a, T> {
    start: usize,
    items: &'a mut [T],
}

impl<'a, T> Share<'a, T> {
    fn all(items: &'a mut [T]) -> Self {
        Self { start: 0, items }
    }

    fn take(&mut self, len: usize) -> Self {
        let items = self.items.split_off_mut(..len).expect("the array was sized for all chunks");
        self.start += len;
        Self { start: self.start - len, items }
    }

    /// Cuts the share into lists that end at these places.
    fn cut(&self, ends: impl Iterator<Item = u32>, spans: &mut [Span]) {
        let mut start = 0;
        for (span, end) in spans.iter_mut().zip(ends) {
            *span = Span::new(self.start + start, end as usize - start);
            start = end as usize;
        }
    }
}

/// The concepts and edges, unless these tags cannot tell them apart.
fn attempt(
    context: &Context,
    min_support: u32,
    tags: Tags,
    job: &Job,
) -> Result<Option<(Nodes, Covers)>> {
    let stride = match Intents::suiting(context) {
        Intents::Bits { stride, .. } => stride,
        Intents::Lists { .. } => 0,
    };
    let sinks = search(job, &Root::new(context, tags), || Collect::new(min_support, tags, stride));
    let len = job.outcome()? as usize;
    let chunks: Vec<_> = sinks.into_iter().flat_map(Collect::into_chunks).collect();

    let (table, mut next) = (KeyTable::new(len), 0);
    let numbered = chunks.iter().map(|chunk| {
        next += chunk.keys.len();
        (&chunk.keys, next - chunk.keys.len())
    });
    job.map(numbered.collect(), 0, |(keys, first)| {
        table.insert_all(keys, first, !job.has_threads());
    });
    job.outcome()?;
    let parts = lay_out(chunks, len, stride, &table.frozen(), job);
    job.outcome().map(|_| parts)
}

/// The arrays of a lattice, or a chunk's share of them.
struct Arrays<'a> {
    supports: Share<'a, u32>,
    covers: Share<'a, ConceptId>,
    cover_spans: Share<'a, Span>,
    words: Share<'a, u64>,
    attributes: Share<'a, AttributeId>,
    attribute_spans: Share<'a, Span>,
    signatures: Share<'a, u64>,
}

impl Arrays<'_> {
    fn take(&mut self, chunk: &Chunk) -> Self {
        Self {
            supports: self.supports.take(chunk.concepts.len()),
            covers: self.covers.take(chunk.covers.len()),
            cover_spans: self.cover_spans.take(chunk.concepts.len()),
            words: self.words.take(chunk.words.len()),
            attributes: self.attributes.take(chunk.attributes.len()),
            attribute_spans: self.attribute_spans.take(chunk.attribute_ends.len()),
            signatures: self.signatures.take(chunk.attribute_ends.len()),
        }
    }

    /// Tells whether the chunk's keys can be told from all others.
    fn fill(self, chunk: Chunk, table: &KeyTable<u64>, job: &Job) -> bool {
        let entries = chunk.concepts.iter();
        self.supports
            .items
            .iter_mut()
            .zip(entries.clone())
            .for_each(|(support, entry)| *support = entry.support);
        table.find_all(job.kernel, &chunk.covers, self.covers.items);
        self.covers.cut(entries.map(|entry| entry.covers_end), self.cover_spans.items);
        self.words.items.copy_from_slice(&chunk.words);
        self.attributes.items.copy_from_slice(&chunk.attributes);
        self.attributes.cut(chunk.attribute_ends.iter().copied(), self.attribute_spans.items);
        let mut start = 0;
        for (word, &end) in self.signatures.items.iter_mut().zip(&chunk.attribute_ends) {
            *word = signature(chunk.attributes[start..end as usize].iter().copied());
            start = end as usize;
        }
        table.finds_all(job.kernel, &chunk.keys, self.supports.start)
    }
}

fn lay_out(
    chunks: Vec<Chunk>,
    len: usize,
    stride: usize,
    table: &KeyTable<u64>,
    job: &Job,
) -> Option<(Nodes, Covers)> {
    let edges = chunks.iter().map(|chunk| chunk.covers.len()).sum();
    let listed = chunks.iter().map(|chunk| chunk.attributes.len()).sum();
    let lists = if stride == 0 { len } else { 0 };
    let (mut supports, mut covers, mut cover_spans) = (zeroed(len), zeroed(edges), zeroed(len));
    let (mut words, mut attributes) = (zeroed(len * stride), zeroed(listed));
    let (mut attribute_spans, mut signatures) = (zeroed(lists), zeroed(lists));
    let mut rest = Arrays {
        supports: Share::all(&mut supports),
        covers: Share::all(&mut covers),
        cover_spans: Share::all(&mut cover_spans),
        words: Share::all(&mut words),
        attributes: Share::all(&mut attributes),
        attribute_spans: Share::all(&mut attribute_spans),
        signatures: Share::all(&mut signatures),
    };
    let parts = chunks.into_iter().map(|chunk| (rest.take(&chunk), chunk));
    let are_distinct = job.map(parts.collect(), 0, |(share, chunk)| share.fill(chunk, table, job));

    let intents = match stride {
        0 => Intents::Lists { lists: Lists::from_parts(attribute_spans, attributes), signatures },
        _ => Intents::Bits { stride, words },
    };
    are_distinct.into_iter().all(|is| is).then(|| {
        (
            Nodes::new(supports, intents),
            Covers::new(Way::Down, Lists::from_parts(cover_spans, covers), edges),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Miner;

    #[test]
    fn colliding_keys_are_noticed() {
        // With bare ids for tags, {b, c} and {d} both have the key 3.
        let rows = [("", vec!["a"]), ("", vec!["b", "c"]), ("", vec!["d"])];
        let context = Context::from_rows(rows);
        let tags = Tags::new(context.attribute_count(), 0);
        let resources = Miner::new().lattice_resources();
        assert!(attempt(&context, 0, tags, &Job::new(resources)).unwrap().is_some());
        assert!(attempt(&context, 0, tags.weakened(), &Job::new(resources)).unwrap().is_none());
    }
}
