//! The context of some ranges.

use std::cell::{Cell, LazyCell};

use concepta_core::{Context, FuzzySet, Origin};
use foldhash::HashMap;

use super::dictionary::Dictionary;
use super::error::{HistoryError, Result};
use super::{History, Keys, MOST_OBJECTS, Ranges, block};
use crate::{Model, Time};

/// About what an object takes while a context is made, without a name and with one.
const EVENT_BYTES: usize = 6;
const NAMED_BYTES: usize = 64;
/// So little is taken without asking, since that takes longer than a short range does.
const FEW_BYTES: usize = 16 << 20;

/// Refuses some bytes, or lets them be taken.
type Check<'a> = &'a dyn Fn(usize) -> Result<()>;

impl History {
    /// The objects that exactly the events in the ranges make, in the order of their first events,
    /// with the attributes that those objects have, in the order of the vocabulary.
    ///
    /// In the rows model an object has no name, and its [origin](Origin) is its stream and position.
    /// In the others it is [named](Model::object_name) by its key and bucket.
    pub fn context(&self, ranges: &Ranges) -> Result<Context> {
        self.context_within(ranges, || u64::MAX)
    }

    /// The same, in about as many bytes as `available` gives. That is called only for a large one.
    ///
    /// # Errors
    /// [`HistoryError::OutOfMemory`] if its objects need more.
    pub fn context_within(
        &self,
        ranges: &Ranges,
        available: impl FnOnce() -> u64,
    ) -> Result<Context> {
        let available = LazyCell::new(available);
        let check = &|bytes: usize| match bytes > FEW_BYTES && bytes as u64 > *available {
            true => Err(HistoryError::OutOfMemory(*available)),
            false => Ok(()),
        };
        let mut context = self.vocabulary.clone();
        match self.settings().model {
            Model::Rows => self.add_events(ranges, check, &mut context)?,
            model => self.add_objects(ranges, model, check, &mut context)?,
        }
        Ok(context.without_unused_attributes())
    }

    fn add_events(&self, ranges: &Ranges, check: Check, context: &mut Context) -> Result<()> {
        for part in self.blocks(ranges)? {
            let block = self.block(part.node.index)?;
            let picked = ranges.pick(&block.outline, part.overlap);
            let count = context.object_count() + picked.len();
            check_count(count)?;
            check(count * EVENT_BYTES)?;
            for index in picked {
                let event = block.event(index as usize);
                let origin = Origin { source: block.stream, position: event.position };
                let object = context.restore_object(origin, "", event.attributes);
                if !event.partial.is_empty() {
                    context.set_degrees(object, event.partial.iter().copied());
                }
            }
        }
        Ok(())
    }

    fn add_objects(
        &self,
        ranges: &Ranges,
        model: Model,
        check: Check,
        context: &mut Context,
    ) -> Result<()> {
        let (mut keys, mut rows) = (Dictionary::default(), Dictionary::default());
        let (mut objects, count) = (Vec::new(), Cell::new(0));
        // The keys that are held are still to become objects.
        let check_keys = |bytes| check(bytes / 2 * 3 + count.get() * NAMED_BYTES);
        self.objects_holding(Keys::All(&check_keys), ranges, |object| {
            count.set(objects.len());
            let (key, row) = (keys.add(object.key().as_bytes()), rows.add(object.attributes));
            objects.push((object.order, key, model.bucket_of(object.last), row));
        })?;
        check_count(objects.len())?;
        objects.sort_unstable_by_key(|&(order, ..)| order);
        let degrees = self.degrees(ranges, model, &mut keys)?;
        for (_, key, bucket, row) in objects {
            let name = model.object_name(block::text(keys.sequences.get(key)), bucket);
            let object = context.add_object(&name, rows.sequences.get(row));
            if let Some((_, degrees)) = degrees.get(&(key, bucket)) {
                context.set_degrees(object, degrees.partial());
            }
        }
        Ok(())
    }

    /// The degrees of the objects, by key and bucket, each with the time of its latest event. They
    /// take a pass of their own, so that events without them pay nothing.
    fn degrees(
        &self,
        ranges: &Ranges,
        model: Model,
        keys: &mut Dictionary<u8>,
    ) -> Result<HashMap<(u32, i64), (Time, FuzzySet)>> {
        let mut objects = HashMap::default();
        if !self.has_degrees() {
            return Ok(objects);
        }
        self.events(ranges, |event| -> Result<()> {
            let time = event.time.unwrap_or_default();
            let object = objects.entry((keys.add(event.key.as_bytes()), model.bucket_of(time)));
            let (latest, degrees) = object.or_insert_with(|| (time, FuzzySet::default()));
            if model != Model::Pairs {
                if time < *latest {
                    return Ok(());
                }
                *latest = time;
                degrees.clear();
            }
            degrees.unite(event.attributes, event.partial);
            Ok(())
        })?;
        Ok(objects)
    }
}

impl Ranges {
    /// The objects of a table at these positions, as if its rows were events without times, with
    /// the attributes that they have. They keep their names and identities.
    pub fn rows_of(&self, table: &Context) -> Result<Context> {
        if self.needs_times() {
            return Err(HistoryError::NoTimes);
        }
        let mut context = Context::new();
        context.receive_attributes(table);
        for (_, object) in (0..).zip(table.objects()).filter(|&(at, _)| self.contains(at, 0)) {
            let name = table.given_name(object).unwrap_or_default();
            let copy =
                context.restore_object(table.origin(object), name, table.object_intent(object));
            context.set_degrees(copy, table.partial(object).iter().copied());
        }
        Ok(context.without_unused_attributes())
    }
}

fn check_count(objects: usize) -> Result<()> {
    if objects as u64 > MOST_OBJECTS { Err(HistoryError::TooManyObjects) } else { Ok(()) }
}
