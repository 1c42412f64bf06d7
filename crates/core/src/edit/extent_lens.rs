//! Extents as seen from one attribute's objects.

use super::add_atom::Lens;
use crate::lattice::nodes::Nodes;
use crate::{AttributeId, ConceptId, Context, ObjectId, bits};

/// A cut is a set of places in the list of objects.
pub(super) struct Extents {
    pub all: Vec<u64>,
    /// Each attribute's share of the objects. It is left empty if there is none.
    columns: Vec<Vec<u64>>,
}

impl Extents {
    /// For these distinct objects.
    pub fn new(context: &Context, objects: &[ObjectId]) -> Self {
        let mut all = vec![0; objects.len().div_ceil(64)];
        let mut columns = vec![Vec::new(); context.attribute_count()];
        for (place, &object) in objects.iter().enumerate() {
            bits::insert(&mut all, place);
            for attribute in context.object_intent(object) {
                columns[attribute.index()].resize(all.len(), 0);
                bits::insert(&mut columns[attribute.index()], place);
            }
        }
        Self { all, columns }
    }
}

impl Lens for Extents {
    type Cut = Vec<u64>;

    fn cut(&self, nodes: &Nodes, concept: ConceptId) -> Vec<u64> {
        let mut cut = self.all.clone();
        for attribute in nodes.intents.get(concept).iter() {
            match &self.columns[attribute.index()][..] {
                [] => return vec![0; cut.len()],
                column => cut.iter_mut().zip(column).for_each(|(cut, word)| *cut &= word),
            }
        }
        cut
    }

    fn is_exact(&self, nodes: &Nodes, concept: ConceptId, cut: &Vec<u64>) -> bool {
        bits::count(cut) == nodes.support(concept) as usize
    }

    fn includes(whole: &Vec<u64>, part: &Vec<u64>) -> bool {
        part.iter().zip(whole).all(|(part, whole)| part & !whole == 0)
    }

    /// The concept has its generator's intent. The caller adds the new attribute.
    fn create(&self, nodes: &mut Nodes, generator: ConceptId, cut: &Vec<u64>) -> ConceptId {
        let intent: Vec<AttributeId> = nodes.intents.get(generator).iter().collect();
        let concept = nodes.add(bits::count(cut) as u32);
        nodes.intents.set(concept, intent.into_iter());
        concept
    }
}
