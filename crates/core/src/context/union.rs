//! The union of contexts, and the rule for when two objects are the same.

use std::collections::BTreeMap;

use crate::{AttributeId, Context, Error, ObjectId, Origin, Result};

/// What becomes of a row without a name that is already present.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unnamed {
    /// It is the same object.
    Recognised,
    /// It is added again.
    Appended,
}

/// How an object of another context joins this one.
#[derive(Clone, Copy)]
pub(crate) enum Arrival {
    New,
    /// New, but with an origin that is taken.
    Again,
    Known(ObjectId),
}

impl Context {
    /// Adds the objects, attributes and crosses of another context.
    ///
    /// Attributes are the same if their names are. Objects are the same if they have one name in
    /// different tables, or one [`Origin`]. What is new goes at the end, in its own order.
    /// Degrees unite by maximum.
    ///
    /// # Errors
    /// If a name that several objects of one table share is also in a different table. Nothing is
    /// changed then.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        self.unite(other, Unnamed::Recognised)
    }

    /// The same as [`Context::merge`], except that rows without names are always new objects.
    pub fn append(&mut self, other: &Self) -> Result<()> {
        self.unite(other, Unnamed::Appended)
    }

    fn unite(&mut self, other: &Self, unnamed: Unnamed) -> Result<()> {
        let arrivals = self.arrivals(other, unnamed)?;
        self.receive_from(other, &arrivals, 0);
        Ok(())
    }

    /// Takes in the objects of another context, except the first `done`.
    pub(crate) fn receive_from(&mut self, other: &Self, arrivals: &[Arrival], done: usize) {
        let (attributes, mut row) = (self.receive_attributes(other), Vec::new());
        for (object, &arrival) in other.objects().zip(arrivals).skip(done) {
            self.receive(other, object, arrival, &attributes, &mut row);
        }
    }

    /// Adds another context's attributes, and returns their ids here.
    pub fn receive_attributes(&mut self, other: &Self) -> Vec<AttributeId> {
        self.add_attributes(other.attributes().map(|attribute| other.attribute_name(attribute)))
    }

    /// Takes in one object of another context, and returns its id here. `row` is scratch space.
    pub(crate) fn receive(
        &mut self,
        other: &Self,
        object: ObjectId,
        arrival: Arrival,
        attributes: &[AttributeId],
        row: &mut Vec<AttributeId>,
    ) -> ObjectId {
        row.clear();
        row.extend(
            other.object_intent(object).iter().map(|attribute| attributes[attribute.index()]),
        );
        row.sort_unstable();
        let name = other.given_name(object).unwrap_or_default();
        let known = if let Arrival::Known(known) = arrival { Some(known) } else { None };
        let degrees = self.united_degrees(known, (other, object), attributes);
        let received = match arrival {
            Arrival::New => self.restore_object(other.origin(object), name, row),
            Arrival::Again => self.add_object(name, row),
            Arrival::Known(known) => {
                row.extend(self.object_intent(known));
                self.set_object_intent(known, row);
                known
            }
        };
        degrees.inspect(|degrees| self.set_degrees(received, degrees.partial()));
        received
    }

    /// How each object of another context would join this one.
    pub(crate) fn arrivals(&self, other: &Self, unnamed: Unnamed) -> Result<Vec<Arrival>> {
        let runs = self.live_runs();
        let with_origin = |origin: Origin| {
            let (start, &(first, len)) = runs.range(..=origin).next_back()?;
            let offset = origin.position.wrapping_sub(start.position);
            (start.source == origin.source && offset < len.into())
                .then(|| ObjectId(first.0 + offset as u32))
        };
        let arrival = |object| {
            let (origin, name) = (other.origin(object), other.given_name(object));
            let twin = with_origin(origin);
            let new = if twin.is_some() { Arrival::Again } else { Arrival::New };
            // One file can be read with and without its column of names.
            let twin = twin.filter(|&twin| self.given_name(twin) == name);
            match (name, twin) {
                (None, _) if unnamed == Unnamed::Appended => Ok(new),
                (_, Some(twin)) => Ok(Arrival::Known(twin)),
                (None, None) => Ok(new),
                (Some(name), None) => match self.objects.named(name) {
                    same if same.iter().all(|&same| self.origin(same).source == origin.source) => {
                        Ok(new)
                    }
                    &[only] if other.objects.named(name).len() == 1 => Ok(Arrival::Known(only)),
                    _ => Err(Error::AmbiguousName { name: name.into() }),
                },
            }
        };
        other.objects().map(arrival).collect()
    }

    /// The runs of objects with consecutive origins, by their first origin.
    fn live_runs(&self) -> BTreeMap<Origin, (ObjectId, u32)> {
        let mut runs = BTreeMap::new();
        let has_gaps = self.object_count() < self.object_slots();
        for (origin, first, len) in self.objects.runs() {
            // A removed object leaves its origin free, and another run may since have taken it.
            let is_gap = |&offset: &u32| !self.has_object(ObjectId(first.0 + offset));
            let gaps = (0..if has_gaps { len } else { 0 }).filter(is_gap);
            let mut start = 0;
            for end in gaps.chain([len]) {
                if start < end {
                    runs.insert(origin.advanced(start), (ObjectId(first.0 + start), end - start));
                }
                start = end + 1;
            }
        }
        runs
    }
}
