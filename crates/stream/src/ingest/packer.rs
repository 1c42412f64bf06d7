//! Scaling and encoding one part of a batch, wherever it lies.

use concepta_core::{AttributeId, Context};
use concepta_io::Cause;
use concepta_io::scale::{Scale, ScaleError, Scaler};
use concepta_io::table::{Recipe, Record};

use super::decode::make_rising;
use super::take::KEPT_BYTES;
use crate::history::parcel::Wrapper;
use crate::{BadEvent, Event};

/// Turns records into parcels for [`Batch::append`](super::Batch::append). It needs no store.
///
/// Memory follows the attributes and one parcel, which has at most 65,536 events.
pub struct Packer {
    recipe: Recipe,
    scaler: Scaler,
    has_keys: bool,
    place: String,
    records: u64,
    vocabulary: Context,
    row: Vec<AttributeId>,
    open: Wrapper,
}

impl Packer {
    /// A packer by a [batch's recipe](super::Batch::recipe). The place of a bad event is `place`,
    /// and then its row.
    pub fn new(recipe: Recipe, place: &str) -> Result<Self, ScaleError> {
        let has_keys =
            recipe.scales()?.iter().any(|(_, it)| matches!(it, Scale::Object | Scale::Entity));
        let (scaler, open, place) = (recipe.scaler()?, Wrapper::new(has_keys), place.into());
        let (records, vocabulary, row) = Default::default();
        Ok(Self { recipe, scaler, has_keys, place, records, vocabulary, row, open })
    }

    /// Takes a record, as a bad event if it cannot be scaled, and gives a parcel if one is full.
    #[inline]
    pub fn add(&mut self, record: &Record) -> Option<Vec<u8>> {
        self.records += 1;
        if let Err(cause) = self.scale(record) {
            self.reject(record, &cause);
        }
        if self.open.is_full() { self.flush() } else { None }
    }

    /// The parcel of the records that are in none yet, if there are any.
    pub fn flush(&mut self) -> Option<Vec<u8>> {
        std::mem::replace(&mut self.open, Wrapper::new(self.has_keys)).close(&self.vocabulary)
    }

    #[inline]
    fn scale(&mut self, record: &Record) -> Result<(), Cause> {
        let Self { recipe, scaler, vocabulary, row, open, .. } = self;
        let (key, time) = scaler.identify(recipe.header(), record)?;
        scaler.scale(recipe.header(), record, |name| vocabulary.add_attribute(name), row)?;
        make_rising(row);
        let (position, time) = (open.next_position(), time.map(|time| time.as_microsecond()));
        open.push(Event { position, time, key, attributes: row, partial: scaler.partial() });
        Ok(())
    }

    /// Keeps a record as a JSON object of its cells, with those of a list as an array.
    #[cold]
    fn reject(&mut self, record: &Record, cause: &Cause) {
        let member = |(name, cell): (&String, &[u8])| {
            let cell = String::from_utf8_lossy(cell);
            let value = match cell.strip_prefix('\x1f') {
                Some(items) => serde_json::Value::from_iter(items.split('\x1f')),
                None => cell.into(),
            };
            format!("{}:{value}", serde_json::Value::from(&**name))
        };
        let members: Vec<_> = self.recipe.header().iter().zip(record.iter()).map(member).collect();
        let mut text = format!("{{{}}}", members.join(",")).into_bytes();
        text.truncate(KEPT_BYTES);
        let (before, place) =
            (self.open.next_position(), format!("{}, row {}", self.place, self.records));
        self.open.reject(&BadEvent { before, place, cause: cause.to_string(), text });
    }
}
