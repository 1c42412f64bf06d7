//! Streams as plain lists, and what the definitions say of them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use concepta_core::{AttributeId, Context};
use concepta_stream::{History, HistoryError, Model, Ranges, Recorder, Time};

pub type Names = BTreeSet<String>;

#[derive(Clone, Debug, PartialEq)]
pub struct Plain {
    pub position: u64,
    pub time: Time,
    pub key: String,
    pub attributes: Names,
}

/// Ranges as they were given.
#[derive(Clone, Debug, Default)]
pub struct Asked {
    pub positions: Vec<Range<u64>>,
    pub times: Vec<Range<Time>>,
}

impl Asked {
    pub fn ranges(&self) -> Ranges {
        let ranges = self.positions.iter().cloned().fold(Ranges::all(), Ranges::events);
        self.times.iter().cloned().fold(ranges, Ranges::during)
    }

    pub fn has(&self, event: &Plain) -> bool {
        (self.positions.is_empty() || self.positions.iter().any(|it| it.contains(&event.position)))
            && (self.times.is_empty() || self.times.iter().any(|it| it.contains(&event.time)))
    }

    pub fn of(&self, events: &[Plain]) -> Vec<Plain> {
        events.iter().filter(|event| self.has(event)).cloned().collect()
    }
}

#[derive(Clone, Debug)]
pub struct Thing {
    pub name: String,
    pub attributes: Names,
    pub first: Time,
    pub last: Time,
}

pub fn same_object(model: Model, a: &Plain, b: &Plain) -> bool {
    match model {
        Model::Rows => a.position == b.position,
        Model::Pairs => a.key == b.key,
        Model::Temporal { bucket } => {
            a.key == b.key && a.time.div_euclid(bucket) == b.time.div_euclid(bucket)
        }
    }
}

/// The object that one of the events belongs to.
pub fn object_of(model: Model, events: &[Plain], event: &Plain) -> Thing {
    let mut own: Vec<_> = events.iter().filter(|other| same_object(model, event, other)).collect();
    own.sort_by_key(|event| (event.time, event.position));
    if model != Model::Pairs {
        own.drain(..own.len() - 1);
    }
    Thing {
        name: model.object_name(&event.key, model.bucket_of(event.time)),
        attributes: own.iter().flat_map(|event| event.attributes.clone()).collect(),
        first: own[0].time,
        last: own[own.len() - 1].time,
    }
}

/// The objects, in the order of their first events.
pub fn objects(model: Model, events: &[Plain]) -> Vec<Thing> {
    let is_first = |&at: &usize| !events[..at].iter().any(|it| same_object(model, it, &events[at]));
    (0..events.len()).filter(is_first).map(|at| object_of(model, events, &events[at])).collect()
}

/// For each period's start, its numbers of objects and of matches.
pub fn per_period(
    model: Model,
    events: &[Plain],
    asked: &Names,
    length: Time,
) -> BTreeMap<Time, (u64, u64)> {
    let start = |time: Time| time.div_euclid(length) * length;
    let things = if model == Model::Pairs {
        let mut periods = BTreeMap::<_, Vec<_>>::new();
        events.iter().for_each(|it| periods.entry(start(it.time)).or_default().push(it.clone()));
        periods.values().flat_map(|events| objects(model, events)).collect()
    } else {
        objects(model, events)
    };
    let mut counts = BTreeMap::<_, (u64, u64)>::new();
    for thing in things {
        let (objects, support) = counts.entry(start(thing.last)).or_default();
        *objects += 1;
        *support += u64::from(thing.attributes.is_superset(asked));
    }
    counts
}

pub fn names(context: &Context, ids: &[AttributeId]) -> Names {
    ids.iter().map(|&id| context.attribute_name(id).to_owned()).collect()
}

pub fn row(recorder: &mut Recorder, names: &Names) -> Vec<AttributeId> {
    let vocabulary = recorder.vocabulary_mut();
    let mut row: Vec<_> = names.iter().map(|name| vocabulary.add_attribute(name)).collect();
    row.sort_unstable();
    row
}

pub fn push(recorder: &mut Recorder, event: &Plain) {
    let row = row(recorder, &event.attributes);
    assert_eq!(recorder.push(Some(event.time), &event.key, &row).unwrap(), event.position);
}

pub fn read(history: &History, ranges: &Ranges) -> Result<Vec<Plain>, HistoryError> {
    let mut events = Vec::new();
    history.events(ranges, |event| {
        let (position, time) = (event.position, event.time.unwrap_or_default());
        let attributes = names(history.vocabulary(), event.attributes);
        events.push(Plain { position, time, key: event.key.into(), attributes });
        Ok::<_, HistoryError>(())
    })?;
    Ok(events)
}
