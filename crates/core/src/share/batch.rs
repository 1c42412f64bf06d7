//! What a share has found since it last reported.

use super::ContentId;
use crate::dual::Dual;
use crate::search::{Intents, Links, Tags};
use crate::{AttributeId, bits};

/// What a fraction of a millisecond of a [`Share`](crate::Share) has found. It is often empty.
#[derive(Debug, Default)]
pub struct Batch {
    /// Each concept's id and support, and the end of its intent.
    concepts: Vec<(ContentId, u32, usize)>,
    attributes: Vec<AttributeId>,
    edges: Vec<(ContentId, ContentId)>,
}

impl Batch {
    /// Each concept's id, support and rising intent.
    pub fn concepts(&self) -> impl ExactSizeIterator<Item = (ContentId, u32, &[AttributeId])> {
        let mut start = 0;
        self.concepts.iter().map(move |&(id, support, end)| {
            (id, support, &self.attributes[std::mem::replace(&mut start, end)..end])
        })
    }

    /// Each edge's lower and upper end.
    pub fn edges(&self) -> &[(ContentId, ContentId)] {
        &self.edges
    }

    /// Becomes the concepts that were found with these tags, in the transpose if there is a `dual`.
    pub(super) fn set_concepts(
        &mut self,
        found: &Intents,
        tags: Tags,
        dual: Option<&Dual>,
        ids: &[ContentId],
    ) {
        self.concepts.clear();
        self.attributes.clear();
        let mut words = vec![0; ids.len().div_ceil(64)];
        for (intent, mut support) in found.iter() {
            let start = self.attributes.len();
            let intent = intent.iter().map(|&tag| tags.attribute(tag));
            if let Some(dual) = dual {
                support = dual.concept(intent, &mut words);
                self.attributes.extend(bits::ones(&words).map(AttributeId::new));
            } else if words.len() <= intent.len() {
                // A pass over so few words is quicker than a sort.
                intent.for_each(|attribute| bits::insert(&mut words, attribute.index()));
                for (place, word) in words.iter_mut().enumerate() {
                    let own = bits::ones_of(std::mem::take(word));
                    self.attributes.extend(own.map(|bit| AttributeId::new(64 * place + bit)));
                }
            } else {
                self.attributes.extend(intent);
                self.attributes[start..].sort_unstable();
            }
            let id = ContentId::sum(self.attributes[start..].iter().map(|own| ids[own.index()]));
            self.concepts.push((id, support, self.attributes.len()));
        }
    }

    /// Becomes the edges whose ids' halves were found.
    pub(super) fn set_edges(&mut self, high: &Links, low: &Links) {
        self.edges.clear();
        self.edges.extend(
            (high.iter().zip(low.iter()))
                .map(|(high, low)| (ContentId([high.0, low.0]), ContentId([high.1, low.1]))),
        );
    }

    /// Becomes the edges whose intents were found as bits, each of which has one of these ids.
    pub(super) fn set_edges_by_bits(&mut self, found: &Links, ids: &[ContentId; 64]) {
        let with = |id, word| bits::ones_of(word).fold(id, |id: ContentId, bit| id.plus(ids[bit]));
        let (mut known, mut id) = (0, ContentId::default());
        self.edges.clear();
        self.edges.extend(found.iter().map(|(lower, upper)| {
            if upper != known {
                (known, id) = (upper, with(ContentId::default(), upper));
            }
            (with(id, lower & !upper), id)
        }));
    }
}
