//! Clarifying and reducing: smaller contexts with the same lattice, up to its labels.

use std::cmp::Reverse;

use foldhash::HashSet;

use crate::id::Id;
use crate::lists::Lists;
use crate::sorted::signature;
use crate::{AttributeId, Context, ObjectId};

impl Context {
    /// The context with only the first of each group of equal rows, and of equal columns.
    ///
    /// It takes time linear in the crosses.
    ///
    /// ```
    /// use concepta_core::Context;
    ///
    /// let twins = Context::from_rows([("duck", ["swims", "flies"]), ("swan", ["swims", "flies"])]);
    /// assert_eq!(twins.clarified().incidence_count(), 1);
    /// ```
    pub fn clarified(&self) -> Self {
        let mut is_seen = vec![false; self.rows.slots()];
        let is_first = |&object: &ObjectId| {
            !std::mem::replace(&mut is_seen[self.objects.row(object) as usize], true)
        };
        let objects: Vec<_> = self.objects().filter(is_first).collect();
        let columns = self.columns_over(&objects);
        let mut seen = HashSet::default();
        let attributes = self.attributes().filter(|id| seen.insert(columns.get(id.index())));
        self.subcontext(objects, &attributes.collect::<Vec<_>>())
    }

    /// The [clarified](Self::clarified) context without the rows that are intersections of other
    /// rows, and likewise the columns. A full row or column is the intersection of none.
    ///
    /// Each row is compared with the longer rows that have its rarest attribute, and dually. That
    /// is about linear for sparse data and for scaled tables, and quadratic at worst.
    pub fn reduced(&self) -> Self {
        let clarified = self.clarified();
        let objects: Vec<_> = clarified.objects().collect();
        let rows: Vec<_> = objects.iter().map(|&id| clarified.object_intent(id)).collect();
        let columns = clarified.columns_over(&objects);
        let columns: Vec<_> = columns.iter().collect();
        let attributes: Vec<_> = irreducible(&columns, rows.len()).map(AttributeId::new).collect();
        let objects = irreducible(&rows, columns.len()).map(|place| objects[place]);
        clarified.subcontext(objects, &attributes)
    }

    /// For each attribute, the places in `objects` of those that have it.
    pub(super) fn columns_over(&self, objects: &[ObjectId]) -> Lists<u32> {
        let crosses = objects.iter().zip(0..).flat_map(|(&object, place)| {
            self.object_intent(object).iter().map(move |attribute| (attribute.index(), place))
        });
        Lists::grouped(self.attribute_count(), crosses)
    }

    fn subcontext(
        &self,
        objects: impl IntoIterator<Item = ObjectId>,
        attributes: &[AttributeId],
    ) -> Self {
        let (mut part, rows) = self.select_rows(attributes);
        // The rows still carry the weights of all the objects.
        let selected = std::mem::take(&mut part.rows);
        let mut pairs = Vec::new();
        for object in objects {
            let row = selected.get(rows[self.objects.row(object) as usize]);
            let name = self.given_name(object).unwrap_or("");
            pairs.push((part.restore_object(self.origin(object), name, row), object));
        }
        part.copy_degrees(self, pairs.into_iter());
        part
    }
}

/// A set's place, with a word that rules out most sets as its subsets without a look at either.
#[derive(Clone, Copy, Default)]
struct Sketch {
    place: u32,
    len: u32,
    bits: u64,
}

/// The places of the sets that are not the intersection of their proper supersets. The sets are
/// distinct and rising, with members below `universe`.
fn irreducible<T: Id>(sets: &[&[T]], universe: usize) -> impl Iterator<Item = usize> {
    let sketch = |place: usize| Sketch {
        place: place as u32,
        len: sets[place].len() as u32,
        bits: signature(sets[place].iter().copied()),
    };
    let mut by_size: Vec<_> = (0..sets.len()).map(sketch).collect();
    by_size.sort_unstable_by_key(|set| Reverse(set.len));
    let members = by_size.iter().flat_map(|&sketch| {
        sets[sketch.place as usize].iter().map(move |member| (member.position(), sketch))
    });
    let holders = Lists::grouped(universe, members);

    (0..sets.len()).filter(move |&place| {
        let (set, own) = (sets[place], sketch(place));
        let rarest = set.iter().map(|member| holders.get(member.position()));
        let candidates = rarest.min_by_key(|holders| holders.len()).unwrap_or(&by_size);
        let longer = &candidates[..candidates.partition_point(|other| other.len > own.len)];
        // The shortest come first, since they cut the intersection down soonest.
        let mut others = (longer.iter().rev().filter(|other| own.bits & !other.bits == 0))
            .map(|other| sets[other.place as usize]);
        let includes =
            |whole: &[T], part: &[T]| part.iter().all(|it| whole.binary_search(it).is_ok());
        let Some(first) = others.find(|other| includes(other, set)) else {
            return set.len() < universe;
        };
        let mut excess = first.to_vec();
        excess.retain(|member| set.binary_search(member).is_err());
        others.all(|other| {
            // One that has all the excess changes nothing, and that is the quicker test.
            if !includes(other, &excess) && includes(other, set) {
                excess.retain(|member| other.binary_search(member).is_ok());
            }
            !excess.is_empty()
        })
    })
}
