//! Contexts cut down to some attributes.

use crate::lists::Lists;
use crate::{AttributeId, Context};

impl Context {
    /// The same objects with only these attributes, in this order.
    pub fn select_attributes(&self, attributes: &[AttributeId]) -> Self {
        let (mut selected, new_rows) = self.select_rows(attributes);
        selected.objects = self.objects.with_rows(&new_rows);
        selected.copy_degrees(self, self.objects().map(|object| (object, object)));
        selected
    }

    /// The same without the attributes that no object has.
    #[must_use]
    pub fn without_unused_attributes(self) -> Self {
        let used = self.used_attributes();
        if used.len() == self.attribute_count() { self } else { self.select_attributes(&used) }
    }

    /// The attributes that some object has, in order.
    pub fn used_attributes(&self) -> Vec<AttributeId> {
        let mut is_used = vec![false; self.attribute_count()];
        self.distinct_rows().flat_map(|(row, _)| row).for_each(|id| is_used[id.index()] = true);
        self.attributes().filter(|id| is_used[id.index()]).collect()
    }

    /// The distinct rows cut down to these rising attributes, which are numbered afresh. It serves
    /// a search, and has no objects to list.
    pub(crate) fn projected_rows(&self, attributes: &[AttributeId]) -> Self {
        self.select_rows(attributes).0
    }

    /// A context of these attributes' rows, and the row that each of this one's became.
    pub(super) fn select_rows(&self, attributes: &[AttributeId]) -> (Self, Vec<u32>) {
        let mut selected = Self::new();
        let mut renumbered = vec![None; self.attribute_count()];
        for &attribute in attributes {
            let name = self.attribute_name(attribute);
            renumbered[attribute.index()] = Some(selected.add_attribute(name));
        }
        let mut new_rows = vec![0; self.rows.slots()];
        let mut row = Vec::new();
        for (id, old, weight) in self.rows.iter() {
            row.clear();
            row.extend(old.iter().filter_map(|attribute| renumbered[attribute.index()]));
            row.sort_unstable();
            new_rows[id as usize] = selected.rows.add_many(&row, weight);
        }
        (selected, new_rows)
    }

    /// [`Context::projected_rows`] for many supersets of some rising attributes. After one pass,
    /// each takes only the rows that have a further attribute.
    pub(crate) fn projector<'a>(
        &'a self,
        base: &'a [AttributeId],
    ) -> impl Fn(&[AttributeId]) -> Self + 'a {
        let (common, cuts) = self.select_rows(base);
        let crosses = self.rows.iter().flat_map(|(id, row, weight)| {
            row.iter().map(move |attribute| (attribute.index(), (id, weight)))
        });
        let holders = Lists::grouped(self.attribute_count(), crosses);
        move |attributes| {
            let mut projected = Self::new();
            projected.add_attributes(attributes.iter().map(|&id| self.attribute_name(id)));
            let place = |id: &AttributeId| attributes.binary_search(id).ok().map(AttributeId::new);
            let further = attributes.iter().filter(|id| base.binary_search(id).is_err());
            let mut own: Vec<_> = further.flat_map(|id| holders.get(id.index())).copied().collect();
            own.sort_unstable();
            own.dedup();
            let (mut taken, mut row) = (vec![0; common.rows.slots()], Vec::new());
            for (id, weight) in own {
                taken[cuts[id as usize] as usize] += weight;
                row.clear();
                row.extend(self.rows.get(id).iter().filter_map(place));
                projected.rows.add_many(&row, weight);
            }
            for (id, cut, weight) in common.rows.iter().filter(|it| it.2 > taken[it.0 as usize]) {
                row.clear();
                row.extend(cut.iter().filter_map(|id| place(&base[id.index()])));
                projected.rows.add_many(&row, weight - taken[id as usize]);
            }
            projected
        }
    }
}
