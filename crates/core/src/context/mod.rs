//! Formal contexts: objects, attributes, and which object has which attribute.

mod columns;
mod derive;
mod extents;
mod fuzzy;
mod objects;
mod pool;
mod reduce;
mod select;
mod transpose;
mod union;
mod walk;

use std::borrow::Cow;

use crate::lists::Lists;
use crate::{AttributeId, Graded, ObjectId};
pub(crate) use columns::Columns;
pub use derive::ClosedSet;
pub(crate) use derive::in_listing_order;
use extents::Index;
use objects::Objects;
pub use objects::Origin;
use pool::Pool;
pub(crate) use union::{Arrival, Unnamed};

/// A formal context: objects, attributes, and which object has which attribute.
///
/// Equal rows are stored once, so memory is the distinct rows and the names plus four bytes an
/// object. Attributes are identified by name. Objects may have no name, or share one.
///
/// ```
/// use concepta_core::Context;
///
/// let context = Context::from_rows([("duck", vec!["swims", "flies"]), ("carp", vec!["swims"])]);
/// let flies = context.attribute("flies").unwrap();
/// assert_eq!(context.object_name(context.extent(&[flies])[0]), "duck");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Context {
    attributes: Pool<u8>,
    /// The distinct rows, each sorted, with the number of objects that have it.
    rows: Pool<AttributeId>,
    objects: Objects,
    /// Each object's partial attributes. It reaches only as far as the last object that has any.
    degrees: Lists<Graded>,
    /// Dropped by a change.
    index: Index,
}

impl Context {
    /// The context with no objects and no attributes.
    pub fn new() -> Self {
        Self::default()
    }

    /// A context from pairs of an object's name and the names of its attributes.
    pub fn from_rows<A: IntoIterator<Item: AsRef<str>>>(
        rows: impl IntoIterator<Item = (impl AsRef<str>, A)>,
    ) -> Self {
        let mut context = Self::new();
        for (name, attributes) in rows {
            let intent = context.add_attributes(attributes);
            context.add_object(name.as_ref(), &intent);
        }
        context
    }

    /// The attribute with this name, added as an empty last column if it is new.
    pub fn add_attribute(&mut self, name: &str) -> AttributeId {
        self.attribute(name).unwrap_or_else(|| {
            self.index = Index::default();
            AttributeId(self.attributes.add(name.as_bytes()))
        })
    }

    pub(crate) fn add_attributes(
        &mut self,
        names: impl IntoIterator<Item: AsRef<str>>,
    ) -> Vec<AttributeId> {
        names.into_iter().map(|name| self.add_attribute(name.as_ref())).collect()
    }

    /// Adds an object. An empty name means that it has none. The attributes may come in any order
    /// and may repeat.
    ///
    /// # Panics
    /// If an attribute is not one of this context's.
    pub fn add_object(&mut self, name: &str, attributes: &[AttributeId]) -> ObjectId {
        let row = self.add_row(attributes);
        self.objects.add(name, row)
    }

    /// Adds objects as [`Context::add_object`] does, but faster if there are a few dozen or more.
    pub fn add_objects(&mut self, objects: &[(&str, &[AttributeId])]) {
        const BATCH: usize = 256;
        self.index = Index::default();
        for objects in objects.chunks(BATCH) {
            let rows: Vec<_> = objects.iter().map(|(_, row)| self.normalised(row)).collect();
            let rows = self.rows.add_each(&rows.iter().map(|row| &**row).collect::<Vec<_>>());
            objects.iter().zip(rows).for_each(|((name, _), row)| _ = self.objects.add(name, row));
        }
    }

    /// Makes room for this many more objects, whose names take this many bytes in all.
    pub fn reserve_objects(&mut self, count: usize, name_bytes: usize) {
        self.objects.reserve(count, name_bytes);
    }

    /// Adds an object with the identity that it had when it was saved.
    pub fn restore_object(
        &mut self,
        origin: Origin,
        name: &str,
        attributes: &[AttributeId],
    ) -> ObjectId {
        let row = self.add_row(attributes);
        self.objects.add_from(origin, name, row)
    }

    /// Removes an object. The others keep their ids, and a later object may take this one's.
    ///
    /// # Panics
    /// If the object is not in the context.
    pub fn remove_object(&mut self, object: ObjectId) {
        self.index = Index::default();
        self.set_degrees(object, []);
        self.rows.release(self.objects.remove(object));
    }

    /// Replaces an object's attributes. Those that it keeps keep their degrees.
    pub fn set_object_intent(&mut self, object: ObjectId, attributes: &[AttributeId]) {
        let row = self.add_row(attributes);
        self.rows.release(self.objects.set_row(object, row));
        self.set_degrees(object, self.partial(object).to_vec());
    }

    /// Removes an attribute. The ids of the later ones move down by one.
    pub fn remove_attribute(&mut self, attribute: AttributeId) {
        let others: Vec<_> = self.attributes().filter(|&other| other != attribute).collect();
        *self = self.select_attributes(&others);
    }

    fn add_row(&mut self, attributes: &[AttributeId]) -> u32 {
        let row = self.normalised(attributes);
        self.index = Index::default();
        self.rows.add(&row)
    }

    /// Counts a row so many times more, and makes no objects for it.
    pub(crate) fn count_row(&mut self, attributes: &[AttributeId], weight: u32) {
        let row = self.normalised(attributes);
        self.index = Index::default();
        self.rows.add_many(&row, weight);
    }

    /// Gives a context of [counted rows](Self::count_row) the objects that they stand for.
    pub(crate) fn with_counted_objects(self) -> Self {
        let objects = Objects::counted(self.rows.iter().map(|(row, _, weight)| (row, weight)));
        Self { objects, index: Index::default(), ..self }
    }

    /// The attributes, rising and without repeats.
    pub(crate) fn normalised<'a>(&self, attributes: &'a [AttributeId]) -> Cow<'a, [AttributeId]> {
        let mut row = Cow::Borrowed(attributes);
        if !row.is_sorted_by(|a, b| a < b) {
            row.to_mut().sort_unstable();
            row.to_mut().dedup();
        }
        if let Some(last) = row.last() {
            assert!(last.index() < self.attribute_count(), "{last:?} is not in the context");
        }
        row
    }

    /// Records that the objects added since the last call came from the file with this hash, so
    /// that a merge recognises the same rows of the same file. See [`Origin`].
    pub fn set_source(&mut self, hash: u64) {
        self.objects.set_source(hash);
    }

    /// The number of objects, duplicates counted.
    pub fn object_count(&self) -> usize {
        self.objects.len()
    }

    /// The number of attributes.
    pub fn attribute_count(&self) -> usize {
        self.attributes.slots()
    }

    /// The number of crosses in the table.
    pub fn incidence_count(&self) -> u64 {
        self.distinct_rows().map(|(row, weight)| row.len() as u64 * u64::from(weight)).sum()
    }

    /// The objects, in order.
    pub fn objects(&self) -> impl Iterator<Item = ObjectId> + Clone {
        self.objects.iter()
    }

    /// The attributes, in order.
    pub fn attributes(&self) -> impl ExactSizeIterator<Item = AttributeId> + Clone + use<> {
        (0..self.attribute_count()).map(AttributeId::new)
    }

    /// The attribute with this name.
    pub fn attribute(&self, name: &str) -> Option<AttributeId> {
        self.attributes.find(name.as_bytes()).map(AttributeId)
    }

    /// An attribute's name.
    pub fn attribute_name(&self, attribute: AttributeId) -> &str {
        text(self.attributes.get(attribute.0))
    }

    /// An object's name or, if it has none, its row number in its source, from 1.
    pub fn object_name(&self, object: ObjectId) -> Cow<'_, str> {
        match self.given_name(object) {
            Some(name) => Cow::Borrowed(name),
            None => Cow::Owned((self.origin(object).position + 1).to_string()),
        }
    }

    /// The name that an object was given, if any.
    pub fn given_name(&self, object: ObjectId) -> Option<&str> {
        self.objects.name(object)
    }

    /// Whether this id is one of the context's objects.
    pub fn has_object(&self, object: ObjectId) -> bool {
        self.objects.holds(object)
    }

    /// The objects whose [name](Self::object_name) this is. Names need not be distinct.
    pub fn objects_named(&self, name: &str) -> Vec<ObjectId> {
        let mut found = self.objects.named(name).to_vec();
        if let Some(position) = name.parse::<u64>().ok().and_then(|number| number.checked_sub(1)) {
            let at_position = self.objects.runs().filter_map(|(origin, first, len)| {
                let offset =
                    position.checked_sub(origin.position).filter(|&offset| offset < len.into())?;
                Some(ObjectId(first.0 + offset as u32))
            });
            let unnamed =
                |&object: &_| self.has_object(object) && self.given_name(object).is_none();
            found.extend(
                at_position.filter(unnamed).filter(|&object| self.object_name(object) == name),
            );
        }
        found.sort_unstable();
        found
    }

    /// Where an object came from.
    pub fn origin(&self, object: ObjectId) -> Origin {
        self.objects.origin(object)
    }

    /// An object's attributes, rising.
    pub fn object_intent(&self, object: ObjectId) -> &[AttributeId] {
        self.rows.get(self.objects.row(object))
    }

    /// Each distinct row once, with the number of objects that have it.
    pub fn distinct_rows(&self) -> impl Iterator<Item = (&[AttributeId], u32)> + Clone {
        self.rows.iter().map(|(_, row, weight)| (row, weight))
    }

    /// A number that an object shares with those that have its row, and with no others.
    pub(crate) fn row_of(&self, object: ObjectId) -> usize {
        self.objects.row(object) as usize
    }

    /// One more than the greatest such number.
    pub(crate) fn row_slots(&self) -> usize {
        self.rows.slots()
    }

    /// The number of distinct rows, and of the crosses in them.
    pub(crate) fn distinct_size(&self) -> (usize, usize) {
        self.distinct_rows()
            .fold((0, 0), |(rows, crosses), (row, _)| (rows + 1, crosses + row.len()))
    }

    /// Whether some object has exactly these rising attributes.
    pub(crate) fn has_row(&self, row: &[AttributeId]) -> bool {
        self.rows.find(row).is_some()
    }

    /// One more than the greatest object id in use.
    pub fn object_slots(&self) -> usize {
        self.objects.slots()
    }
}

fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).expect("names are stored whole")
}
