//! What a share finds, as record batches of a bounded size in the types that Spark takes.

use std::sync::Arc;

use arrow_array::{ArrayRef, BinaryArray, Int64Array, ListArray, RecordBatch, StringArray};
use arrow_buffer::{Buffer, OffsetBuffer};
use arrow_schema::{DataType, Field};
use concepta::{AttributeId, Batch, Context};

/// A record batch is sent once it has about this many bytes.
const BYTES: usize = 2 << 20;
/// An id and its offset.
const ID_BYTES: usize = 20;
/// A name of up to so many bytes is copied in one move, and what lies past its end is cut off.
const SHORT: usize = 32;

type Id = [u8; 16];

/// The rows that have not yet been sent. A share gives concepts or edges, never both.
pub(crate) struct Table {
    /// The attributes' names end to end, and then [`SHORT`] bytes more.
    names: Vec<u8>,
    /// Each name's start and length.
    places: Vec<(usize, usize)>,
    ids: Vec<Id>,
    supports: Vec<i64>,
    intent_offsets: Vec<i32>,
    name_offsets: Vec<i32>,
    text: Vec<u8>,
    lower: Vec<Id>,
    upper: Vec<Id>,
}

impl Table {
    pub fn new(context: &Context) -> Self {
        let (mut names, mut places) = (Vec::new(), Vec::new());
        for name in context.attributes().map(|id| context.attribute_name(id)) {
            places.push((names.len(), name.len()));
            names.extend(name.as_bytes());
        }
        names.extend([0; SHORT]);
        let (ids, supports, text, lower, upper) = Default::default();
        let (intent_offsets, name_offsets) = (vec![0], vec![0]);
        Self { names, places, ids, supports, intent_offsets, name_offsets, text, lower, upper }
    }

    pub fn add(&mut self, batch: &Batch, send: &mut impl FnMut(RecordBatch)) {
        for (id, support, intent) in batch.concepts() {
            self.ids.push(id.to_bytes());
            self.supports.push(support.into());
            self.add_intent(intent);
            let names = self.text.len() + 4 * self.name_offsets.len();
            if (ID_BYTES + 12) * self.ids.len() + names >= BYTES {
                self.flush(send);
            }
        }
        let (most, mut edges) = (BYTES / (2 * ID_BYTES), batch.edges());
        while !edges.is_empty() {
            let (now, later) = edges.split_at(edges.len().min(most - self.lower.len()));
            self.lower.extend(now.iter().map(|edge| edge.0.to_bytes()));
            self.upper.extend(now.iter().map(|edge| edge.1.to_bytes()));
            if self.lower.len() == most {
                self.flush(send);
            }
            edges = later;
        }
    }

    #[inline]
    fn add_intent(&mut self, intent: &[AttributeId]) {
        let (names, places, mut text) =
            (&*self.names, &*self.places, std::mem::take(&mut self.text));
        self.name_offsets.extend(intent.iter().map(|attribute| {
            let (start, len) = places[attribute.index()];
            let end = text.len() + len;
            if len <= SHORT {
                text.extend_from_slice(&names[start..start + SHORT]);
                text.truncate(end);
            } else {
                text.extend_from_slice(&names[start..start + len]);
            }
            end as i32
        }));
        assert!(text.len() <= i32::MAX as usize, "an intent's names take more than 2 GB");
        self.text = text;
        self.intent_offsets.push(self.name_offsets.len() as i32 - 1);
    }

    /// Sends the rows that are held, if there are any.
    pub fn flush(&mut self, send: &mut impl FnMut(RecordBatch)) {
        if !self.ids.is_empty() {
            let text = Buffer::from_vec(taken(&mut self.text));
            let names = Arc::new(StringArray::new(offsets(&mut self.name_offsets), text, None));
            let item = Field::new_list_field(DataType::Utf8, false).into();
            let intents = ListArray::new(item, offsets(&mut self.intent_offsets), names, None);
            send(record_batch([
                ("id", binary(&mut self.ids)),
                ("support", Arc::new(Int64Array::from(taken(&mut self.supports)))),
                ("intent", Arc::new(intents)),
            ]));
        }
        if !self.lower.is_empty() {
            let (lower, upper) = (binary(&mut self.lower), binary(&mut self.upper));
            send(record_batch([("lower", lower), ("upper", upper)]));
        }
    }
}

/// Leaves room for a little more than it takes, so that the next batch seldom has to grow.
fn taken<T>(items: &mut Vec<T>) -> Vec<T> {
    std::mem::replace(items, Vec::with_capacity(items.len() + items.len() / 4))
}

fn offsets(held: &mut Vec<i32>) -> OffsetBuffer<i32> {
    let offsets = OffsetBuffer::new(taken(held).into());
    held.push(0);
    offsets
}

fn binary(ids: &mut Vec<Id>) -> ArrayRef {
    let offsets = OffsetBuffer::from_repeated_length(size_of::<Id>(), ids.len());
    Arc::new(BinaryArray::new(offsets, Buffer::from_vec(taken(ids).into_flattened()), None))
}

pub(crate) fn count_table(count: u64) -> RecordBatch {
    record_batch([("count", Arc::new(Int64Array::from(vec![count as i64])) as _)])
}

fn record_batch<const N: usize>(columns: [(&str, ArrayRef); N]) -> RecordBatch {
    let columns = columns.map(|(name, column)| (name, column, false));
    RecordBatch::try_from_iter_with_nullable(columns).expect("the columns grow together")
}
