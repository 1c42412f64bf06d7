//! The degrees of a context's crosses.

use crate::{AttributeId, Context, Degree, FuzzySet, Graded, ObjectId, graded, sort_partial};

impl Context {
    /// Whether any cross has been given a degree under 1.
    pub fn has_degrees(&self) -> bool {
        self.degrees.len() > 0
    }

    /// The attributes that an object has to a degree under 1, rising.
    pub fn partial(&self, object: ObjectId) -> &[Graded] {
        if object.index() < self.degrees.len() { self.degrees.get(object.index()) } else { &[] }
    }

    /// Gives these of an object's crosses their degrees, and its others the degree 1. An attribute
    /// that it does not have is passed over.
    pub fn set_degrees(&mut self, object: ObjectId, degrees: impl IntoIterator<Item = Graded>) {
        let has = |attribute| self.object_intent(object).binary_search(&attribute).is_ok();
        let is_partial = |&(attribute, degree): &Graded| degree < Degree::ONE && has(attribute);
        let mut partial: Vec<_> = degrees.into_iter().filter(is_partial).collect();
        sort_partial(&mut partial);
        if partial != self.partial(object) {
            self.degrees.set(object.index(), partial);
        }
    }

    /// An object's degree in a concept: its least over the intent, or 1 if that is empty. It is 0
    /// if the object lacks one of the attributes.
    ///
    /// ```
    /// use concepta_core::{Context, Degree};
    ///
    /// let mut context = Context::new();
    /// let (mild, dry) = (context.add_attribute("mild"), context.add_attribute("dry"));
    /// let monday = context.add_object("Monday", &[mild, dry]);
    /// context.set_degrees(monday, [(mild, Degree::HALF)]);
    /// assert_eq!(context.degree(monday, &[mild, dry]).get(), 0.5);
    /// ```
    pub fn degree(&self, object: ObjectId, intent: &[AttributeId]) -> Degree {
        let row = self.object_intent(object);
        let held = |(attribute, degree)| row.binary_search(&attribute).map(|_| degree);
        let degrees = graded(intent, self.partial(object)).map(|it| held(it).unwrap_or_default());
        degrees.min().unwrap_or(Degree::ONE)
    }

    /// The degrees that an object will have after it receives one of another context, whose
    /// attributes have these ids here. `None` if all are 1.
    pub(super) fn united_degrees(
        &self,
        known: Option<ObjectId>,
        (other, object): (&Self, ObjectId),
        attributes: &[AttributeId],
    ) -> Option<FuzzySet> {
        if other.partial(object).is_empty() && known.is_none_or(|id| self.partial(id).is_empty()) {
            return None;
        }
        let mut united = FuzzySet::default();
        known.inspect(|&id| united.unite(self.object_intent(id), self.partial(id)));
        let theirs = graded(other.object_intent(object), other.partial(object));
        united.extend(theirs.map(|(attribute, degree)| (attributes[attribute.index()], degree)));
        Some(united)
    }

    /// Gives objects the degrees that they have in another context, by the attributes' names. In
    /// each pair, the object here comes first.
    pub fn copy_degrees(
        &mut self,
        other: &Self,
        pairs: impl Iterator<Item = (ObjectId, ObjectId)>,
    ) {
        if !other.has_degrees() {
            return;
        }
        let ids: Vec<_> =
            other.attributes().map(|id| self.attribute(other.attribute_name(id))).collect();
        for (here, there) in pairs {
            let renumbered = |&(id, degree): &Graded| Some((ids[id.index()]?, degree));
            self.set_degrees(here, other.partial(there).iter().filter_map(renumbered));
        }
    }
}
