//! From objects in any order to a timeline, by a counting sort on their entities.

use concepta_core::{AttributeId, Context};

use super::{State, Timeline};
use crate::history::Keys;
use crate::history::dictionary::{Dictionary, Sequences};
use crate::history::rows::rising;
use crate::{History, HistoryError, Model, Ranges, Time};

#[derive(Default)]
struct Builder {
    entities: Dictionary<u8>,
    rows: Dictionary<AttributeId>,
    /// Each object's entity, row and bucket.
    objects: Vec<(u32, u32, i64)>,
}

impl Timeline {
    /// The timeline of some objects in any order: each an entity, the number of a bucket of this
    /// length, and attributes of the vocabulary.
    ///
    /// # Panics
    /// If an entity has two objects in one bucket.
    pub fn new<'a>(
        vocabulary: &Context,
        bucket: Time,
        objects: impl IntoIterator<Item = (&'a str, i64, &'a [AttributeId])>,
    ) -> Self {
        let mut builder = Builder::default();
        for (entity, bucket, row) in objects {
            let entity = builder.entities.add(entity.as_bytes());
            builder.objects.push((entity, builder.rows.add(&rising(row)), bucket));
        }
        builder.finish(vocabulary, bucket)
    }

    /// With the attributes numbered afresh, by a key of their names and then by those. A stream
    /// numbers them as they first occur, which puts one column at different places in two intents.
    #[must_use]
    pub fn with_attributes_by<K: Ord>(self, key: impl Fn(&str) -> K) -> Self {
        let name = |&id: &AttributeId| self.vocabulary.attribute_name(id);
        let mut order: Vec<_> = self.vocabulary.attributes().collect();
        order.sort_by_cached_key(|id| (key(name(id)), name(id)));
        let (vocabulary, mut intents) =
            (self.vocabulary.select_attributes(&order), Sequences::default());
        let rows = self.intents.iter().map(renumbering(&self.vocabulary, &vocabulary));
        rows.for_each(|row| intents.push(&row));
        Self { vocabulary, intents, ..self }
    }
}

impl History {
    /// The timeline of the objects that the events in the ranges make. Time is linear in the
    /// events, unless an entity's come out of order and have to be sorted.
    ///
    /// # Errors
    /// If the model is not the temporal one.
    pub fn timeline(&self, ranges: &Ranges) -> Result<Timeline, HistoryError> {
        let model = self.settings().model;
        let Model::Temporal { bucket } = model else {
            return Err(HistoryError::NotTemporal(model));
        };
        let mut builder = Builder::default();
        let (mut entities, mut rows) = (Vec::new(), Vec::new());
        self.objects_holding(Keys::All(&|_| Ok(())), ranges, |object| {
            let [key, row] = object.numbers;
            let name = || builder.entities.add(object.key().as_bytes());
            let entity = remembered(&mut entities, key, name);
            let row = remembered(&mut rows, row, || builder.rows.add(object.attributes));
            builder.objects.push((entity, row, model.bucket_of(object.last)));
        })?;
        Ok(builder.finish(self.vocabulary(), bucket))
    }
}

#[inline]
fn remembered(known: &mut Vec<u32>, number: u32, find: impl FnOnce() -> u32) -> u32 {
    const UNKNOWN: u32 = u32::MAX;
    let number = number as usize;
    if known.len() <= number {
        known.resize(number + 1, UNKNOWN);
    }
    if known[number] == UNKNOWN {
        known[number] = find();
    }
    known[number]
}

impl Builder {
    fn finish(self, vocabulary: &Context, bucket: Time) -> Timeline {
        let Self { entities: Dictionary { sequences: entities, .. }, rows, objects } = self;
        let (intents, state_of) = by_names(&rows.sequences, vocabulary);
        let mut bounds = vec![0; entities.len() + 1];
        objects.iter().for_each(|&(entity, ..)| bounds[entity as usize + 1] += 1);
        (1..bounds.len()).for_each(|entity| bounds[entity] += bounds[entity - 1]);

        let mut next = bounds.clone();
        let (mut buckets, mut states) = (vec![0; objects.len()], vec![State(0); objects.len()]);
        for (entity, row, bucket) in objects {
            let place = &mut next[entity as usize];
            (buckets[*place], states[*place]) = (bucket, state_of[row as usize]);
            *place += 1;
        }
        for ends in bounds.windows(2) {
            sort(&mut buckets[ends[0]..ends[1]], &mut states[ends[0]..ends[1]]);
        }
        let vocabulary = vocabulary.clone();
        Timeline { vocabulary, bucket, intents, entities, bounds, buckets, states }
    }
}

fn sort(buckets: &mut [i64], states: &mut [State]) {
    if buckets.is_sorted_by(|a, b| a < b) {
        return;
    }
    let mut objects: Vec<_> = buckets.iter().copied().zip(states.iter().copied()).collect();
    objects.sort_unstable_by_key(|&(bucket, _)| bucket);
    for (place, object) in objects.into_iter().enumerate() {
        (buckets[place], states[place]) = object;
    }
    assert!(buckets.is_sorted_by(|a, b| a < b), "an entity has one object in a bucket");
}

/// Distinct rows in the order of their sorted names, and the state that each became.
pub(super) fn by_names(
    rows: &Sequences<AttributeId>,
    vocabulary: &Context,
) -> (Sequences<AttributeId>, Vec<State>) {
    let mut attributes: Vec<_> = vocabulary.attributes().collect();
    attributes.sort_unstable_by_key(|&id| vocabulary.attribute_name(id));
    let mut ranks = vec![0_u32; attributes.len()];
    (0..).zip(attributes).for_each(|(rank, id)| ranks[id.index()] = rank);

    let mut order: Vec<_> = (0..rows.len() as u32).collect();
    order.sort_by_cached_key(|&row| {
        let mut names: Vec<_> = rows.get(row).iter().map(|id| ranks[id.index()]).collect();
        names.sort_unstable();
        names
    });
    let (mut sorted, mut state_of) = (Sequences::default(), vec![State(0); rows.len()]);
    for (state, row) in (0..).zip(order) {
        sorted.push(rows.get(row));
        state_of[row as usize] = State(state);
    }
    (sorted, state_of)
}

/// Gives a row in the ids that its names have in another context, rising.
pub(super) fn renumbering(
    from: &Context,
    to: &Context,
) -> impl Fn(&[AttributeId]) -> Vec<AttributeId> + use<> {
    let ids: Vec<_> = from.attributes().map(|id| to.attribute(from.attribute_name(id))).collect();
    move |row| rising(&row.iter().filter_map(|id| ids[id.index()]).collect::<Vec<_>>())
}
