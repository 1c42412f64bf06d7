//! The events that a program pushes, as a stream's source.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use arrow_array::RecordBatch;
use concepta::io::table::{arrow_columns, arrow_records};
use concepta::io::{ReadError, json_string};
use concepta::stream::source::{Poll, Sample, Source, SourceError};

const NAME: &str = "<pushed>";

/// JSON Lines that wait to be taken. It ends whenever it is empty, and can be filled again.
#[derive(Clone, Default)]
pub struct Pushed(Rc<RefCell<Queue>>);

#[derive(Default)]
struct Queue {
    text: Vec<u8>,
    /// The first push, which scales are learned from.
    first: Option<Vec<u8>>,
}

impl Pushed {
    pub fn add(&self, lines: &[u8]) {
        let queue = &mut *self.0.borrow_mut();
        queue.first.get_or_insert_with(|| lines.into());
        queue.text.extend(lines);
    }

    pub fn len(&self) -> usize {
        self.0.borrow().text.len()
    }
}

/// A line of JSON for each row, with the cells that a table would have as strings.
pub fn lines(batch: &RecordBatch) -> Result<Vec<u8>, ReadError> {
    let columns = arrow_columns(batch.schema_ref());
    let keys: Vec<_> = columns.iter().map(|(name, _)| json_string(name) + ":").collect();
    let mut text = Vec::new();
    arrow_records(NAME, batch, |record| {
        text.push(b'{');
        for (place, (key, cell)) in keys.iter().zip(record.iter()).enumerate() {
            text.extend((place > 0).then_some(b','));
            text.extend(key.as_bytes());
            if cell.iter().all(|byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\'))
            {
                text.push(b'"');
                text.extend_from_slice(cell);
                text.push(b'"');
            } else {
                text.extend(json_string(&String::from_utf8_lossy(cell)).as_bytes());
            }
        }
        text.extend(b"}\n");
        Ok(())
    })?;
    Ok(text)
}

impl Source for Pushed {
    fn name(&self) -> &str {
        NAME
    }

    fn poll(&mut self, _wait: Duration) -> Result<Poll, SourceError> {
        let text = std::mem::take(&mut self.0.borrow_mut().text);
        Ok(if text.is_empty() { Poll::End } else { Poll::Message(text) })
    }

    fn sample(&self) -> Result<Option<Sample>, SourceError> {
        Ok(self.0.borrow().first.clone().map(|text| Sample { text, is_all: false }))
    }

    fn has_sets(&self) -> bool {
        true
    }
}
