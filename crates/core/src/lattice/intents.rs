//! The intents of all concepts: as bits where that is compact, and otherwise as sorted lists.

use std::cmp::Ordering;

use crate::lists::Lists;
use crate::sorted::signature;
use crate::{AttributeId, ConceptId, Context, bits, sorted};

#[derive(Clone, Debug)]
pub(crate) enum Intents {
    /// `stride` words for each concept.
    Bits { stride: usize, words: Vec<u64> },
    Lists {
        lists: Lists<AttributeId>,
        /// Each list's [`signature`].
        signatures: Vec<u64>,
    },
}

/// One set of attributes. Sets that are compared have the same form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Intent<'a> {
    Bits(&'a [u64]),
    List(&'a [AttributeId]),
}

impl Intents {
    /// No intents yet, in the form that suits the context.
    pub fn suiting(context: &Context) -> Self {
        let attributes = context.attribute_count();
        let is_dense = || {
            let (rows, crosses) = context.distinct_size();
            crosses * 8 > rows * attributes
        };
        match attributes.div_ceil(64) {
            words @ ..=4 => Self::Bits { stride: words.next_power_of_two(), words: Vec::new() },
            // The slack lets attributes arrive one by one at amortised constant cost.
            words if is_dense() => Self::Bits { stride: words + words / 8, words: Vec::new() },
            _ => Self::Lists { lists: Lists::default(), signatures: Vec::new() },
        }
    }

    /// Makes room for all of the context's attributes.
    pub fn widen(&mut self, context: &Context) {
        if let Self::Bits { stride, words } = self
            && *stride * 64 < context.attribute_count()
        {
            let mut wider = Self::suiting(context);
            for (index, old) in words.chunks_exact(*stride).enumerate() {
                wider.set(ConceptId::new(index), Intent::Bits(old).iter());
            }
            *self = wider;
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Bits { words, .. } => size_of_val(&words[..]),
            Self::Lists { lists, signatures } => lists.bytes() + size_of_val(&signatures[..]),
        }
    }

    #[inline]
    pub fn get(&self, concept: ConceptId) -> Intent<'_> {
        match self {
            Self::Bits { stride, words } => {
                Intent::Bits(&words[concept.index() * stride..][..*stride])
            }
            Self::Lists { lists, .. } => Intent::List(lists.get(concept.index())),
        }
    }

    /// A concept's words, made if they are past the end.
    #[inline]
    pub fn words_mut(words: &mut Vec<u64>, stride: usize, concept: ConceptId) -> &mut [u64] {
        let end = (concept.index() + 1) * stride;
        if words.len() < end {
            words.resize(end, 0);
        }
        &mut words[end - stride..end]
    }

    /// Sets a concept's intent to rising attributes.
    pub fn set(&mut self, concept: ConceptId, attributes: impl Iterator<Item = AttributeId>) {
        match self {
            Self::Bits { stride, words } => {
                let words = Self::words_mut(words, *stride, concept);
                words.fill(0);
                attributes.for_each(|attribute| bits::insert(words, attribute.index()));
            }
            Self::Lists { lists, .. } => lists.set(concept.index(), attributes),
        }
        self.sign(concept);
    }

    #[inline]
    fn sign(&mut self, concept: ConceptId) {
        if let Self::Lists { lists, signatures } = self {
            signatures.resize(lists.len(), 0);
            signatures[concept.index()] = signature(lists.get(concept.index()).iter().copied());
        }
    }

    /// Whether a concept can have all of the attributes with this signature.
    #[inline]
    pub fn may_have(&self, concept: ConceptId, signature: u64) -> bool {
        match self {
            Self::Bits { .. } => true,
            Self::Lists { signatures, .. } => signature & !signatures[concept.index()] == 0,
        }
    }

    /// Whether one concept's intent is a subset of another's.
    #[inline]
    pub fn is_subset(&self, part: ConceptId, whole: ConceptId) -> bool {
        match self {
            Self::Lists { signatures, .. } if !self.may_have(whole, signatures[part.index()]) => {
                false
            }
            _ => self.get(part).is_subset(self.get(whole)),
        }
    }

    /// A test for the concepts that have all of these attributes.
    #[inline]
    pub fn having<'a>(&'a self, intent: Intent<'a>) -> impl Fn(ConceptId) -> bool {
        let signature =
            if let Intent::List(list) = intent { signature(list.iter().copied()) } else { 0 };
        move |concept| self.may_have(concept, signature) && intent.is_subset(self.get(concept))
    }

    /// Sets a concept's intent to a set of bits.
    #[inline]
    pub fn set_bits(&mut self, concept: ConceptId, set: &[u64]) {
        match self {
            Self::Bits { stride, words } => {
                let (own, slack) = Self::words_mut(words, *stride, concept).split_at_mut(set.len());
                own.copy_from_slice(set);
                slack.fill(0);
            }
            Self::Lists { .. } => self.set(concept, Intent::Bits(set).iter()),
        }
    }

    /// Adds an attribute that is later than any in the intent.
    pub fn push(&mut self, concept: ConceptId, attribute: AttributeId) {
        match self {
            Self::Bits { stride, words } => {
                bits::insert(Self::words_mut(words, *stride, concept), attribute.index());
            }
            Self::Lists { lists, signatures } => {
                lists.push(concept.index(), attribute);
                signatures[concept.index()] |= signature([attribute].into_iter());
            }
        }
    }

    /// Takes an attribute out of a concept's intent, and moves the later ones down by one.
    pub fn close_gap(&mut self, concept: ConceptId, attribute: AttributeId) {
        match self {
            Self::Bits { stride, words } => {
                let words = &mut Self::words_mut(words, *stride, concept)[attribute.index() / 64..];
                let mut staying = bits::lowest(attribute.index() % 64);
                for word in 0..words.len() {
                    let moved = words[word] >> 1 | words.get(word + 1).map_or(0, |next| next << 63);
                    words[word] = words[word] & staying | moved & !staying;
                    staying = 0;
                }
            }
            Self::Lists { lists, .. } => lists.retain(concept.index(), |held| {
                let stays = *held != attribute;
                held.0 -= u32::from(*held > attribute);
                stays
            }),
        }
        self.sign(concept);
    }

    /// Calls `with` on rising attributes, put in the form of these intents.
    pub fn encoded<R>(&self, attributes: &[AttributeId], with: impl FnOnce(Intent) -> R) -> R {
        match self {
            Self::Bits { stride, .. } => {
                with(Intent::Bits(&bits::of(*stride, attributes.iter().map(|id| id.index()))))
            }
            Self::Lists { .. } => with(Intent::List(attributes)),
        }
    }
}

impl<'a> Intent<'a> {
    /// The attributes, rising.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = AttributeId> + Clone + use<'a> {
        let (words, list) = match self {
            Self::Bits(words) => (words, &[][..]),
            Self::List(list) => (&[][..], list),
        };
        bits::ones(words).map(|index| AttributeId(index as u32)).chain(list.iter().copied())
    }

    #[inline]
    pub fn len(self) -> usize {
        match self {
            Self::Bits(words) => bits::count(words),
            Self::List(list) => list.len(),
        }
    }

    #[inline]
    pub fn contains(self, attribute: AttributeId) -> bool {
        match self {
            Self::Bits(words) => bits::contains(words, attribute.index()),
            Self::List(list) => sorted::contains(list, attribute),
        }
    }

    #[inline]
    pub fn is_subset(self, whole: Self) -> bool {
        match (self, whole) {
            (Self::Bits(part), Self::Bits(whole)) => bits::is_subset(part, whole),
            (Self::List(part), Self::List(whole)) => sorted::includes(whole, part),
            _ => unreachable!("sets that are compared have the same form"),
        }
    }

    /// A number that never contradicts [`Intent::order`].
    #[inline]
    pub fn order_prefix(self) -> u64 {
        match self {
            Self::Bits(words) => !words[0].reverse_bits(),
            Self::List(list) => {
                let at = |place| list.get(place).map_or(0, |id: &AttributeId| u64::from(id.0));
                at(0) << 32 | at(1)
            }
        }
    }

    /// Dictionary order of the attributes, for sets of which neither contains the other.
    #[inline]
    pub fn order(self, other: Self) -> Ordering {
        match (self, other) {
            (Self::Bits(a), Self::Bits(b)) => {
                let differing = a.iter().zip(b).find(|(a, b)| a != b);
                differing.map_or(Ordering::Equal, |(a, b)| b.reverse_bits().cmp(&a.reverse_bits()))
            }
            (Self::List(a), Self::List(b)) => a.cmp(b),
            _ => unreachable!("sets that are compared have the same form"),
        }
    }
}
