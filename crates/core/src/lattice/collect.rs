//! The sink that keeps what a batch search finds, in chunks that never have to move.

use std::ops::ControlFlow;

use crate::search::{Found, Sink, Tags};
use crate::threshold::Threshold;
use crate::{AttributeId, bits};

/// A chunk is closed at about this many edges, or at twice as many pieces of intents.
const CHUNK: Threshold<usize> = Threshold { shipped: 4096, small: 128 };

/// Room left for the edges of a chunk's last concept.
const MARGIN: usize = 64;

/// Consecutive concepts of the search.
#[derive(Default)]
pub(super) struct Chunk {
    pub concepts: Vec<Entry>,
    pub keys: Vec<u64>,
    /// The keys of the concepts' lower covers.
    pub covers: Vec<u64>,
    /// The intents, in one of these two forms.
    pub words: Vec<u64>,
    pub attributes: Vec<AttributeId>,
    /// Where each concept's attributes end.
    pub attribute_ends: Vec<u32>,
}

pub(super) struct Entry {
    pub support: u32,
    /// Where the concept's share of the chunk's covers ends.
    pub covers_end: u32,
}

impl Chunk {
    /// The memory that these concepts take at the peak, when chunk and lattice both hold them.
    fn peak_bytes(&self) -> usize {
        self.concepts.len() * 100
            + self.covers.len() * 12
            + self.words.len() * 16
            + self.attributes.len() * 8
    }
}

pub(super) struct Collect {
    min_support: u32,
    tags: Tags,
    /// The words of an intent, or 0 if intents are lists.
    stride: usize,
    /// The intent at each depth of the search, as bits.
    path: Vec<u64>,
    open: Chunk,
    closed: Vec<Chunk>,
    /// The peak bytes of the closed chunks, and those already reported.
    bytes: usize,
    reported: usize,
}

impl Collect {
    pub fn new(min_support: u32, tags: Tags, stride: usize) -> Self {
        let (path, open, closed) = Default::default();
        Self { min_support, tags, stride, path, open, closed, bytes: 0, reported: 0 }
    }

    pub fn into_chunks(self) -> impl Iterator<Item = Chunk> {
        self.closed.into_iter().chain([self.open])
    }

    /// Closes the open chunk, and opens one with a little more room than that one needed.
    #[cold]
    fn close(&mut self) {
        fn like<T>(full: &[T]) -> Vec<T> {
            Vec::with_capacity(full.len() + full.len() / 4)
        }
        let Chunk { concepts, keys, words, attributes, attribute_ends, .. } = &self.open;
        let next = Chunk {
            concepts: like(concepts),
            keys: like(keys),
            covers: Vec::with_capacity(CHUNK.get()),
            words: like(words),
            attributes: like(attributes),
            attribute_ends: like(attribute_ends),
        };
        self.bytes += self.open.peak_bytes();
        self.closed.push(std::mem::replace(&mut self.open, next));
    }

    /// Keeps an intent as its parent's bits and the fresh ones. A constant `stride` unrolls it.
    #[inline(always)]
    fn keep_bits(&mut self, stride: usize, found: &Found) {
        let start = found.depth * stride;
        if self.path.len() < start + stride {
            self.path.resize(start + stride, 0);
        }
        let (parent, own) = self.path[start - stride..start + stride].split_at_mut(stride);
        let fresh =
            found.intent[found.inherited..].iter().map(|&tag| self.tags.attribute(tag).index());
        if stride <= 4 {
            // In registers, since a word just written to memory is slow to read as part of a vector.
            let mut words = [0; 4];
            words[..stride].copy_from_slice(parent);
            for index in fresh {
                for (place, word) in words[..stride].iter_mut().enumerate() {
                    *word |= u64::from(index / 64 == place) << (index % 64);
                }
            }
            own.copy_from_slice(&words[..stride]);
            self.open.words.extend_from_slice(&words[..stride]);
        } else {
            own.copy_from_slice(parent);
            fresh.for_each(|index| bits::insert(own, index));
            self.open.words.extend_from_slice(own);
        }
    }

    fn keep_list(&mut self, intent: &[u64]) {
        let attributes = &mut self.open.attributes;
        let start = attributes.len();
        attributes.extend(intent.iter().map(|&tag| self.tags.attribute(tag)));
        attributes[start..].sort_unstable();
        self.open.attribute_ends.push(attributes.len() as u32);
    }
}

impl Sink for Collect {
    const EDGES: bool = true;

    #[inline(always)]
    fn min_support(&self) -> u32 {
        self.min_support
    }

    #[inline(always)]
    fn lower_covers(&mut self) -> &mut Vec<u64> {
        &mut self.open.covers
    }

    #[inline(always)]
    fn concept(&mut self, found: Found) {
        match self.stride {
            0 => self.keep_list(found.intent),
            1 => self.keep_bits(1, &found),
            2 => self.keep_bits(2, &found),
            4 => self.keep_bits(4, &found),
            stride => self.keep_bits(stride, &found),
        }
        let Chunk { concepts, keys, covers, words, attributes, .. } = &mut self.open;
        keys.push(found.key);
        concepts.push(Entry { support: found.support, covers_end: covers.len() as u32 });
        if covers.len() + MARGIN >= CHUNK.get() || words.len() + attributes.len() >= 2 * CHUNK.get()
        {
            self.close();
        }
    }

    fn resume(&mut self, intent: &[u64]) {
        self.path.clear();
        self.path.resize(self.stride, 0);
        if self.stride > 0 {
            intent
                .iter()
                .for_each(|&tag| bits::insert(&mut self.path, self.tags.attribute(tag).index()));
        }
    }

    fn pause(&mut self) -> ControlFlow<(), u64> {
        let bytes = self.bytes + self.open.peak_bytes();
        ControlFlow::Continue((bytes - std::mem::replace(&mut self.reported, bytes)) as u64)
    }
}
