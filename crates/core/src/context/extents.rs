//! The objects that have some attributes, and their number, from an index of the columns.

use std::sync::OnceLock;

use super::Columns;
use crate::threshold::Threshold;
use crate::{AttributeId, Context, ObjectId};

/// Counting by weights pays once it has this many times fewer rows to pass.
const REPEATS: Threshold<usize> = Threshold { shipped: 3, small: 1 };

/// Counting so few objects is quick as it is.
const FEW: Threshold<usize> = Threshold { shipped: 4096, small: 1 };

/// Each part is made by the first question that needs it.
#[derive(Clone, Debug, Default)]
pub(super) struct Index {
    supports: OnceLock<Vec<u32>>,
    objects: OnceLock<Columns>,
    /// `None` where too few rows repeat.
    weighted: OnceLock<Option<Weighted>>,
}

/// The distinct rows, each once for every power of two in its number of objects.
#[derive(Clone, Debug)]
struct Weighted {
    columns: Columns,
    /// The rows of one word have one power.
    powers: Vec<u8>,
}

impl Weighted {
    fn if_quicker(context: &Context) -> Option<Self> {
        let weights = context.distinct_rows().map(|(_, weight)| weight);
        let count: usize = weights.clone().map(|weight| weight.count_ones() as usize).sum();
        let used = weights.fold(0, |all, weight| all | weight);
        if FEW.get().max(count * REPEATS.get()) >= context.object_slots() {
            return None;
        }
        let (mut rows, mut powers) = (Vec::with_capacity(count), Vec::new());
        for power in crate::bits::ones_of(used.into()) {
            let having = context.distinct_rows().filter(|(_, weight)| weight >> power & 1 == 1);
            rows.extend((64 * powers.len()..).zip(having.map(|(row, _)| row)));
            powers.resize(rows[rows.len() - 1].0 / 64 + 1, power as u8);
        }
        let columns = Columns::of(context.attribute_count(), 64 * powers.len(), rows.into_iter());
        Some(Self { columns, powers })
    }
}

impl Context {
    /// The objects that have all of these attributes, rising.
    ///
    /// The first call after a change indexes the columns, in time linear in the crosses.
    pub fn extent(&self, attributes: &[AttributeId]) -> Vec<ObjectId> {
        if attributes.is_empty() {
            return self.objects().collect();
        }
        let mut extent = Vec::new();
        self.columns().each_with(attributes, 0..self.object_slots(), |object| {
            extent.push(ObjectId(object as u32))
        });
        extent
    }

    /// The number of objects that have all of these attributes. It is indexed as extents are, but
    /// where rows repeat, its time follows the distinct ones.
    pub fn support(&self, attributes: &[AttributeId]) -> u32 {
        if attributes.is_empty() {
            return self.object_count() as u32;
        }
        match self.weighted() {
            Some(it) => {
                it.columns.count_with(attributes, 0..64 * it.powers.len(), |word| it.powers[word])
            }
            None => self.columns().count_with(attributes, 0..self.object_slots(), |_| 0),
        }
    }

    /// Each attribute's number of objects. The first call after a change passes the distinct rows.
    pub fn attribute_supports(&self) -> &[u32] {
        self.index.supports.get_or_init(|| {
            let mut supports = vec![0; self.attribute_count()];
            for (row, weight) in self.distinct_rows() {
                row.iter().for_each(|id| supports[id.index()] += weight);
            }
            supports
        })
    }

    fn weighted(&self) -> Option<&Weighted> {
        self.index.weighted.get_or_init(|| Weighted::if_quicker(self)).as_ref()
    }

    pub(super) fn columns(&self) -> &Columns {
        let rows = self.objects().map(|object| (object.index(), self.object_intent(object)));
        let columns = || Columns::of(self.attribute_count(), self.object_slots(), rows);
        self.index.objects.get_or_init(columns)
    }
}
