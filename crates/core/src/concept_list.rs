//! All concepts in flat arrays, without edges.

use std::mem::replace;
use std::ops::ControlFlow;

use crate::dual::Dual;
use crate::job::{Job, Resources};
use crate::search::{Found, Root, Sink, Tags, search, stream};
use crate::threshold::Threshold;
use crate::{AttributeId, Context, Miner, Result, bits};

/// A part is closed at about this many attributes, so that none has to move far as it grows.
const PART: Threshold<usize> = Threshold { shipped: 1 << 20, small: 64 };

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
        self.with_foresight(context, min_support, after, resources, |resources| {
            let job = Job::new(resources);
            let new_sink = || Lister::new(min_support, searched, dual.as_ref());
            let sinks = search(&job, &Root::new(searched, Tags::new(width, 0)), new_sink);
            job.outcome()?;
            let parts = sinks.into_iter().flat_map(Lister::into_parts);
            let mut parts: Vec<_> = parts.filter(|part| !part.supports.is_empty()).collect();
            parts.resize_with(parts.len().max(1), ConceptList::default);
            Ok(parts)
        })
    }

    /// [`Miner::for_each`], but not generic, so that the search is compiled once for all callers.
    pub(crate) fn visit_all(&self, context: &Context, visit: Visitor) -> Result<()> {
        let min_support = self.checked_threshold(context)?;
        let dual = Dual::if_quicker(context, min_support);
        let searched = dual.as_ref().map_or(context, |dual| &dual.context);
        // What has been visited takes no more memory.
        let job = Job::new(Resources { bytes: u64::MAX, ..self.resources });
        let root = Root::new(searched, Tags::new(searched.attribute_count(), 0));
        let (mut words, mut intent) = (Vec::new(), Vec::new());
        // The intents of a wide context are long, so each is made only when its turn comes.
        let mut visit = |(found, support): (&[AttributeId], u32)| {
            let Some(dual) = &dual else { return visit(found, support) };
            let support = dual.concept(found.iter().copied(), &mut words);
            intent.clear();
            bits::ones(&words).for_each(|attribute| intent.push(AttributeId::new(attribute)));
            visit(&intent, support)
        };
        let take = |sink: Lister| {
            sink.into_parts().try_for_each(|part| part.iter().try_for_each(&mut visit))
        };
        let _ = stream(&job, &root, || Lister::new(min_support, searched, None), take);
        job.outcome().map(drop)
    }
}

type Visitor<'a> = &'a mut dyn FnMut(&[AttributeId], u32) -> ControlFlow<()>;

struct Lister<'a> {
    min_support: u32,
    tags: Tags,
    dual: Option<&'a Dual>,
    /// Whether an intent fits in 128 bits, which spares sorting it.
    is_narrow: bool,
    words: Vec<u64>,
    open: ConceptList,
    closed: Vec<ConceptList>,
    /// The bytes of the closed parts, and those already reported.
    bytes: usize,
    reported: usize,
}

impl<'a> Lister<'a> {
    /// With a `dual`, the searched context is its transpose.
    fn new(min_support: u32, searched: &Context, dual: Option<&'a Dual>) -> Self {
        let (width, (words, open, closed)) = (searched.attribute_count(), Default::default());
        let (tags, is_narrow) = (Tags::new(width, 0), width <= 128);
        Self { min_support, tags, dual, is_narrow, words, open, closed, bytes: 0, reported: 0 }
    }

    fn into_parts(self) -> impl Iterator<Item = ConceptList> {
        self.closed.into_iter().chain([self.open])
    }

    #[cold]
    fn close(&mut self) {
        let concepts = self.open.supports.len() * 5 / 4;
        let mut next = ConceptList::default();
        next.attributes.reserve(PART.get() + PART.get() / 16);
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
            let set = intent.fold(0u128, |set, attribute| set | 1 << (attribute.index() % 128));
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
        if self.open.attributes.len() >= PART.get() {
            self.close();
        }
    }

    fn pause(&mut self) -> ControlFlow<(), u64> {
        let bytes = self.bytes + self.open.bytes();
        ControlFlow::Continue((bytes - replace(&mut self.reported, bytes)) as u64)
    }
}
