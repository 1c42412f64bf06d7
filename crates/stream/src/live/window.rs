//! The events in the window, and the objects that they make.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};
use std::sync::Arc;

use concepta_core::{AttributeId, Context, FuzzySet, Graded, Origin};
use foldhash::HashMap;

use crate::{Event, Length, Model, Time};

/// What tells an object from the others: its key, and its bucket or, in the rows model, position.
pub(super) type Name = (Arc<str>, i64);

/// An event's time and position, by which the latest of an object's events is known.
type Moment = (Time, u64);

#[derive(Debug, Default)]
pub(super) struct Object {
    events: BTreeMap<Moment, (Box<[AttributeId]>, i64)>,
    /// In the pairs model, how many events have each attribute.
    counts: BTreeMap<AttributeId, u64>,
    /// Its events by the clock of decay, if there is one.
    stamps: BTreeSet<(i64, u64)>,
}

impl Object {
    pub fn row(&self, model: Model) -> Vec<AttributeId> {
        match (model, self.events.last_key_value()) {
            (Model::Pairs, _) | (_, None) => self.counts.keys().copied().collect(),
            (_, Some((_, (row, _)))) => row.to_vec(),
        }
    }

    /// The time of its newest event by the clock of decay, or 0 if there is none.
    pub fn newest(&self) -> i64 {
        self.stamps.last().map_or(0, |&(stamp, _)| stamp)
    }
}

#[derive(Debug)]
pub(super) struct Window {
    pub model: Model,
    length: Option<Length>,
    half_life: Option<Length>,
    /// The events, in the order in which they will leave.
    queue: BinaryHeap<Reverse<(i64, Moment, Name)>>,
    objects: HashMap<Name, Object>,
    /// By position, the partial attributes of the events that have any.
    partial: HashMap<u64, Box<[Graded]>>,
    /// The newest time and position of all events so far.
    newest: (Option<Time>, u64),
    no_key: Arc<str>,
}

impl Window {
    pub fn new(model: Model, length: Option<Length>, half_life: Option<Length>) -> Self {
        let (queue, objects, partial, newest) = Default::default();
        Self { model, length, half_life, queue, objects, partial, newest, no_key: "".into() }
    }

    /// Forgets all, and returns the objects that there were.
    pub fn clear(&mut self) -> Vec<Name> {
        let old = std::mem::replace(self, Self::new(self.model, self.length, self.half_life));
        old.objects.into_keys().collect()
    }

    pub fn events(&self) -> usize {
        self.queue.len()
    }

    pub fn get(&self, name: &Name) -> Option<&Object> {
        self.objects.get(name)
    }

    /// Now, by the clock of decay.
    pub fn now(&self) -> i64 {
        self.half_life.map_or(0, |half_life| self.now_in(half_life))
    }

    fn now_in(&self, unit: Length) -> i64 {
        let (time, position) = self.newest;
        unit.stamp(&Event { position, time, key: "", attributes: &[], partial: &[] })
    }

    /// Moves `now` on, if this is later.
    pub fn advance(&mut self, time: Option<Time>, position: u64) {
        self.newest = (self.newest.0.max(time), self.newest.1.max(position));
    }

    fn name_of(&self, event: &Event) -> Name {
        match self.model {
            Model::Rows => (self.no_key.clone(), event.position as i64),
            model => (event.key.into(), model.bucket_of(event.time.unwrap_or(0))),
        }
    }

    /// Takes in an event, and returns the object that it belongs to.
    pub fn add(&mut self, event: Event) -> Name {
        self.advance(event.time, event.position);
        let moment = (event.time.unwrap_or(0), event.position);
        let name = self.name_of(&event);
        let object = self.objects.entry(name.clone()).or_default();
        let stamp = self.half_life.map(|half_life| half_life.stamp(&event));
        object.stamps.extend(stamp.map(|stamp| (stamp, event.position)));
        object.events.insert(moment, (event.attributes.into(), stamp.unwrap_or(0)));
        if self.model == Model::Pairs {
            event
                .attributes
                .iter()
                .for_each(|&attribute| *object.counts.entry(attribute).or_default() += 1);
        }
        if !event.partial.is_empty() {
            self.partial.insert(event.position, event.partial.into());
        }
        let turn = self.length.map_or(0, |length| length.stamp(&event));
        self.queue.push(Reverse((turn, moment, name.clone())));
        name
    }

    /// Lets go of one event that has left the window, and returns the object that it belonged to.
    pub fn evict(&mut self) -> Option<Name> {
        let has_left = match self.length? {
            Length::Events(count) => self.queue.len() as u64 > count,
            length @ Length::Time(time) => {
                self.queue.peek()?.0.0 <= self.now_in(length).saturating_sub(time)
            }
        };
        let Reverse((_, moment, name)) = has_left.then(|| self.queue.pop())??;
        let object = self.objects.get_mut(&name).expect("a queued event has its object");
        let (row, stamp) = object.events.remove(&moment).expect("positions are distinct");
        if !self.partial.is_empty() {
            self.partial.remove(&moment.1);
        }
        object.stamps.remove(&(stamp, moment.1));
        for attribute in row.iter().filter(|_| self.model == Model::Pairs) {
            let count = object.counts.get_mut(attribute).expect("the event was counted");
            *count -= 1;
            if *count == 0 {
                object.counts.remove(attribute);
            }
        }
        if object.events.is_empty() {
            self.objects.remove(&name);
        }
        Some(name)
    }

    /// Each object's key, bucket and row, in no order.
    pub fn rows(&self) -> impl Iterator<Item = (&str, i64, Vec<AttributeId>)> {
        self.objects.iter().map(|((key, bucket), object)| (&**key, *bucket, object.row(self.model)))
    }

    /// The degrees of an object, from the events that give it its attributes.
    fn degrees(&self, object: &Object) -> FuzzySet {
        let count = if self.model == Model::Pairs { usize::MAX } else { 1 };
        let mut degrees = FuzzySet::default();
        for ((_, position), (row, _)) in object.events.iter().rev().take(count) {
            degrees.unite(row, self.partial.get(position).map_or(&[], |partial| partial));
        }
        degrees
    }

    /// The context of the window, with the attributes that its objects have in the vocabulary's
    /// order, and its objects in the order of their earliest events.
    pub fn context(
        &self,
        vocabulary: &Context,
        label: impl Fn(&Name) -> String,
    ) -> (Context, Vec<(&Name, &Object)>) {
        let mut objects: Vec<_> = self.objects.iter().collect();
        objects.sort_unstable_by_key(|(_, object)| {
            object.events.first_key_value().map(|(&moment, _)| moment)
        });
        let rows: Vec<_> = objects.iter().map(|(_, object)| object.row(self.model)).collect();
        let mut context = Context::new();
        let occurring: BTreeSet<_> = rows.iter().flatten().collect();
        let add = |id: &AttributeId| (*id, context.add_attribute(vocabulary.attribute_name(*id)));
        let ids: HashMap<_, _> = occurring.into_iter().map(add).collect();
        for (&(name, object), row) in objects.iter().zip(rows) {
            let position = object.events.first_key_value().map_or(0, |(moment, _)| moment.1);
            let row: Vec<_> = row.iter().map(|id| ids[id]).collect();
            let added = context.restore_object(Origin { source: 0, position }, &label(name), &row);
            if !self.partial.is_empty() {
                let degrees = self.degrees(object);
                context
                    .set_degrees(added, degrees.partial().map(|(id, degree)| (ids[&id], degree)));
            }
        }
        (context, objects)
    }
}
