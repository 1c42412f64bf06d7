//! What a share finds, as record batches of a bounded size in the types that Spark takes.

use std::sync::Arc;

use arrow_array::builder::{ArrayBuilder, BinaryBuilder, Int64Builder, ListBuilder, StringBuilder};
use arrow_array::{ArrayRef, Int64Array, RecordBatch};
use concepta::{Batch, Context};

/// A record batch is sent once it has about this many bytes.
const BYTES: usize = 2 << 20;
/// An id and its offset.
const ID_BYTES: usize = 20;

/// The rows that have not yet been sent. A share gives concepts or edges, never both.
pub(crate) struct Table<'a> {
    names: Vec<&'a str>,
    ids: BinaryBuilder,
    supports: Int64Builder,
    intents: ListBuilder<StringBuilder>,
    lower: BinaryBuilder,
    upper: BinaryBuilder,
    bytes: usize,
}

impl<'a> Table<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self {
            names: context.attributes().map(|id| context.attribute_name(id)).collect(),
            ids: BinaryBuilder::new(),
            supports: Int64Builder::new(),
            intents: ListBuilder::new(StringBuilder::new()),
            lower: BinaryBuilder::new(),
            upper: BinaryBuilder::new(),
            bytes: 0,
        }
    }

    pub fn add(&mut self, batch: &Batch, send: &mut impl FnMut(RecordBatch)) {
        for (id, support, intent) in batch.concepts() {
            self.ids.append_value(id.to_bytes());
            self.supports.append_value(support.into());
            let mut bytes = ID_BYTES + 12;
            for name in intent.iter().map(|attribute| self.names[attribute.index()]) {
                self.intents.values().append_value(name);
                bytes += 4 + name.len();
            }
            self.intents.append(true);
            self.grown(bytes, send);
        }
        for (lower, upper) in batch.edges() {
            self.lower.append_value(lower.to_bytes());
            self.upper.append_value(upper.to_bytes());
            self.grown(2 * ID_BYTES, send);
        }
    }

    #[inline]
    fn grown(&mut self, bytes: usize, send: &mut impl FnMut(RecordBatch)) {
        self.bytes += bytes;
        if self.bytes >= BYTES {
            self.flush(send);
        }
    }

    /// Sends the rows that are held, if there are any.
    pub fn flush(&mut self, send: &mut impl FnMut(RecordBatch)) {
        self.bytes = 0;
        if !self.ids.is_empty() {
            send(finished([
                ("id", &mut self.ids),
                ("support", &mut self.supports),
                ("intent", &mut self.intents),
            ]));
        }
        if !self.lower.is_empty() {
            send(finished([("lower", &mut self.lower), ("upper", &mut self.upper)]));
        }
    }
}

fn finished<const N: usize>(columns: [(&str, &mut dyn ArrayBuilder); N]) -> RecordBatch {
    record_batch(columns.map(|(name, builder)| (name, builder.finish())))
}

pub(crate) fn count_table(count: u64) -> RecordBatch {
    record_batch([("count", Arc::new(Int64Array::from(vec![count as i64])) as _)])
}

fn record_batch<const N: usize>(columns: [(&str, ArrayRef); N]) -> RecordBatch {
    let columns = columns.map(|(name, column)| (name, column, true));
    RecordBatch::try_from_iter_with_nullable(columns).expect("the columns grow together")
}
