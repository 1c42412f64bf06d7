//! Exchanging objects and attributes.

use crate::lists::Lists;
use crate::{AttributeId, Context, Graded, ObjectId};

impl Context {
    /// The context whose objects are this one's attributes, and the other way round, with the same
    /// degrees. Its lattice is this one's upside down. It takes time linear in the crosses.
    ///
    /// # Errors
    /// The first object that has the [name](Self::object_name) of an earlier one, since attributes
    /// cannot share one.
    pub fn transposed(&self) -> Result<Self, ObjectId> {
        let (mut transposed, objects) = (Self::new(), Vec::from_iter(self.objects()));
        for (place, &object) in objects.iter().enumerate() {
            if transposed.add_attribute(&self.object_name(object)).index() != place {
                return Err(object);
            }
        }
        let columns = self.columns_over(&objects);
        let partial = objects.iter().enumerate().flat_map(|(place, &object)| {
            let partial = self.partial(object).iter();
            partial.map(move |&(id, degree)| (id.index(), (AttributeId::new(place), degree)))
        });
        let partial: Lists<Graded> = Lists::grouped(self.attribute_count(), partial);
        for (attribute, column) in self.attributes().zip(columns.iter()) {
            let row: Vec<_> = column.iter().map(|&place| AttributeId(place)).collect();
            let object = transposed.add_object(self.attribute_name(attribute), &row);
            transposed.set_degrees(object, partial.get(attribute.index()).iter().copied());
        }
        Ok(transposed)
    }

    /// The columns as rows, over one attribute for each distinct row. It serves a search, and has no
    /// objects to list.
    pub(crate) fn transposed_rows(&self) -> Self {
        let mut transposed = Self::new();
        let rows =
            transposed.add_attributes((0..self.distinct_rows().count()).map(|row| row.to_string()));
        let crosses = rows.iter().zip(self.distinct_rows());
        let crosses = crosses
            .flat_map(|(&id, (row, _))| row.iter().map(move |attribute| (attribute.index(), id)));
        for column in Lists::grouped(self.attribute_count(), crosses).iter() {
            transposed.rows.add(column);
        }
        transposed
    }
}
