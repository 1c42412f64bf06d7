//! The objects of each attribute, for deriving extents.

use crate::id::Id;
use crate::{AttributeId, Context, ObjectId, bits};

/// One attribute's objects, in whichever form is smaller.
#[derive(Clone, Debug)]
enum Column {
    Few(Vec<ObjectId>),
    Many(Vec<u64>),
}

#[derive(Clone, Debug)]
pub(super) struct Columns {
    columns: Vec<Column>,
    /// Each object's [`sketch`], which rules it out of most extents without a search in any list.
    sketches: Vec<u64>,
}

/// A word with a bit for each member, so that a subset has a subset of the bits.
pub(super) fn sketch<T: Id>(set: &[T]) -> u64 {
    set.iter().fold(0, |bits, member| bits | 1 << (member.position() % 64))
}

impl Columns {
    pub fn new(context: &Context) -> Self {
        let mut supports = vec![0; context.attribute_count()];
        for (row, weight) in context.distinct_rows() {
            row.iter().for_each(|attribute| supports[attribute.index()] += weight as usize);
        }
        let words = context.object_slots().div_ceil(64);
        let column = |&support: &usize| match support < 2 * words {
            true => Column::Few(Vec::with_capacity(support)),
            false => Column::Many(vec![0; words]),
        };
        let mut columns: Vec<_> = supports.iter().map(column).collect();
        let mut sketches = vec![0; context.object_slots()];
        for object in context.objects() {
            sketches[object.index()] = sketch(context.object_intent(object));
            for attribute in context.object_intent(object) {
                match &mut columns[attribute.index()] {
                    Column::Few(objects) => objects.push(object),
                    Column::Many(words) => bits::insert(words, object.index()),
                }
            }
        }
        Self { columns, sketches }
    }

    /// The objects common to at least one attribute's columns.
    pub fn extent(&self, attributes: &[AttributeId]) -> Vec<ObjectId> {
        let (mut few, mut many) = (Vec::new(), Vec::new());
        for attribute in attributes {
            match &self.columns[attribute.index()] {
                Column::Few(objects) => few.push(objects),
                Column::Many(words) => many.push(words),
            }
        }
        few.sort_unstable_by_key(|objects| objects.len());
        if let Some((shortest, others)) = few.split_first() {
            let in_all = |object: &ObjectId| {
                many.iter().all(|words| bits::contains(words, object.index()))
                    && others.iter().all(|objects| objects.binary_search(object).is_ok())
            };
            let wanted = sketch(attributes);
            let may_be = |object: &ObjectId| wanted & !self.sketches[object.index()] == 0;
            return shortest.iter().copied().filter(may_be).filter(in_all).collect();
        }
        let mut common = many[0].clone();
        for words in &many[1..] {
            common.iter_mut().zip(*words).for_each(|(common, word)| *common &= word);
        }
        bits::ones(&common).map(ObjectId::new).collect()
    }
}
