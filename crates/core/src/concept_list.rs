//! All concepts in flat arrays, without edges.

use std::mem::replace;
use std::ops::ControlFlow;

use crate::dual::Dual;
use crate::job::Job;
use crate::search::{Found, Root, Sink, Tags, search};
use crate::{AttributeId, Context, Miner, Result, bits};

/// A part is closed at about this many attributes, so that none has to move far as it grows.
const PART: usize = if cfg!(test) { 64 } else { 1 << 20 };

/// A search never stops to count before it has this many concepts.
const FORESIGHT: u64 = 1_000_000;

/// Some concepts, with their intents one after another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConceptList {
    /// Each concept's support.
    pub supports: Vec<u32>,
    /// Where each intent starts in `attributes`, and then where the last ends.
    pub offsets: Vec<usize>,
    /// The intents, each rising.
    pub attributes: Vec<AttributeId>,
}

impl Default for ConceptList {
    fn default() -> Self {
        Self { supports: Vec::new(), offsets: vec![0], attributes: Vec::new() }
    }
}

impl ConceptList {
    /// Appends a concept.
    #[inline]
    pub fn push(&mut self, intent: &[AttributeId], support: u32) {
        self.attributes.extend_from_slice(intent);
        self.end(support);
    }

    /// Each concept's intent and support.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&[AttributeId], u32)> {
        let intents = self.offsets.windows(2).map(|ends| &self.attributes[ends[0]..ends[1]]);
        intents.zip(self.supports.iter().copied())
    }

    #[inline]
    fn end(&mut self, support: u32) {
        self.offsets.push(self.attributes.len());
        self.supports.push(support);
    }

    fn bytes(&self) -> usize {
        self.supports.len() * 24 + self.attributes.len() * 4
    }
}

impl Miner<'_> {
    /// All concepts, found on all threads, under the limits of a lattice. They come in one or more
    /// parts which, taken in turn, are in the order of [`Miner::for_each`].
    ///
    /// ```
    /// use concepta_core::{Context, Miner};
    ///
    /// let context = Context::from_rows([("p", vec!["a", "b"]), ("q", vec!["b"])]);
    /// let parts = Miner::new().list(&context)?;
    /// assert!(parts.iter().flat_map(|part| part.iter()).map(|(_, support)| support).eq([2, 1]));
    /// # Ok::<(), concepta_core::Error>(())
    /// ```
    pub fn list(&self, context: &Context) -> Result<Vec<ConceptList>> {
        let (resources, min_support) = (self.lattice_resources(), self.threshold(context)?);
        let dual = Dual::if_quicker(context, min_support);
        let searched = dual.as_ref().map_or(context, |dual| &dual.context);
        let (width, after) = (searched.attribute_count(), FORESIGHT.max(resources.concepts / 4));
        let tags = Tags::new(width, 0);
        self.with_foresight(context, min_support, after, resources, |resources| {
            let job = Job::new(resources);
            let sinks = search(&job, &Root::new(searched, tags), || Lister {
                min_support,
                tags,
                dual: dual.as_ref(),
                is_narrow: width <= 128,
                path: Vec::new(),
                words: Vec::new(),
                open: ConceptList::default(),
                closed: Vec::new(),
                bytes: 0,
                reported: 0,
            });
            job.outcome()?;
            let parts = sinks.into_iter().flat_map(|it| it.closed.into_iter().chain([it.open]));
            let mut parts: Vec<_> = parts.filter(|part| !part.supports.is_empty()).collect();
            parts.resize_with(parts.len().max(1), ConceptList::default);
            Ok(parts)
        })
    }
}

struct Lister<'a> {
    min_support: u32,
    tags: Tags,
    dual: Option<&'a Dual>,
    /// Whether an intent fits in one of `path`, which spares sorting it.
    is_narrow: bool,
    /// The intent at each depth of the search.
    path: Vec<u128>,
    words: Vec<u64>,
    open: ConceptList,
    closed: Vec<ConceptList>,
    /// The bytes of the closed parts, and those already reported.
    bytes: usize,
    reported: usize,
}

impl Lister<'_> {
    #[inline(always)]
    fn bits(&self, start: u128, tags: &[u64]) -> u128 {
        tags.iter().fold(start, |set, &tag| set | 1 << (self.tags.attribute(tag).index() % 128))
    }

    #[cold]
    fn close(&mut self) {
        let concepts = self.open.supports.len() * 5 / 4;
        let mut next = ConceptList::default();
        next.attributes.reserve(PART + PART / 16);
        next.offsets.reserve(concepts);
        next.supports.reserve(concepts);
        self.bytes += self.open.bytes();
        self.closed.push(replace(&mut self.open, next));
    }
}

impl Sink for Lister<'_> {
    #[inline(always)]
    fn min_support(&self) -> u32 {
        self.min_support
    }

    fn concept(&mut self, found: Found) {
        let (tags, mut support) = (self.tags, found.support);
        let intent = found.intent.iter().map(|&tag| tags.attribute(tag));
        if let Some(dual) = self.dual {
            support = dual.concept(intent, &mut self.words);
            self.open.attributes.extend(bits::ones(&self.words).map(AttributeId::new));
        } else if self.is_narrow {
            let set = self.bits(self.path[found.depth - 1], &found.intent[found.inherited..]);
            self.path.truncate(found.depth);
            self.path.push(set);
            for (mut word, first) in [(set as u64, 0), ((set >> 64) as u64, 64)] {
                self.open.attributes.extend((0..word.count_ones()).map(move |_| {
                    let lowest = word.trailing_zeros();
                    word &= word - 1;
                    AttributeId(first + lowest)
                }));
            }
        } else {
            let start = self.open.attributes.len();
            self.open.attributes.extend(intent);
            self.open.attributes[start..].sort_unstable();
        }
        self.open.end(support);
        if self.open.attributes.len() >= PART {
            self.close();
        }
    }

    fn resume(&mut self, intent: &[u64]) {
        self.path = vec![self.bits(0, intent)];
    }

    fn pause(&mut self) -> ControlFlow<(), u64> {
        let bytes = self.bytes + self.open.bytes();
        ControlFlow::Continue((bytes - replace(&mut self.reported, bytes)) as u64)
    }
}
