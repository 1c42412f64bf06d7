//! JSON Lines: an object on each line, whose keys are the columns.

use std::fmt;
use std::io::Read;

use foldhash::HashMap;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::record::print;
use super::{Record, Rows, Source};
use crate::read::{Fault, Lines};
use crate::scale::cell::ITEM;
use crate::scale::number::Shown;
use crate::{Cause, limits};

/// Turns JSON objects into records. A key that is new adds a column.
///
/// An inner object gives columns such as `wind.speed`, an array a list, and `null` an empty cell.
///
/// ```
/// use concepta_io::table::{JsonParser, Record};
///
/// let (mut parser, mut record) = (JsonParser::new(), Record::new());
/// parser.parse(br#"{"sky": "fog", "wind": {"speed": 3}}"#, &mut record)?;
/// assert_eq!(parser.header(), ["sky", "wind.speed"]);
/// # Ok::<(), concepta_io::Cause>(())
/// ```
#[derive(Default)]
pub struct JsonParser {
    header: Vec<String>,
    indexes: HashMap<String, usize>,
    /// The text of each, and whether it is a [typed](Record::typed) number's.
    cells: Vec<(Vec<u8>, bool)>,
    /// The column of the value that is being read.
    path: String,
}

impl JsonParser {
    /// A parser that has seen no column.
    pub fn new() -> Self {
        Self::default()
    }

    /// The columns so far, in the order in which they first occurred.
    pub fn header(&self) -> &[String] {
        &self.header
    }

    /// Reads one object, into a record that is as long as the header then is.
    ///
    /// # Errors
    /// If it is anything else. Then no column is added, and the parser is ready for the next.
    pub fn parse(&mut self, line: &[u8], record: &mut Record) -> Result<(), Cause> {
        if line.len() > limits::LINE_BYTES {
            return Err(Cause::LONG_LINE);
        }
        if !line.trim_ascii_start().starts_with(b"{") {
            return Err(Cause::expected("a JSON object on each line", line));
        }
        let known = self.header.len();
        for (text, is_typed) in &mut self.cells {
            text.clear();
            *is_typed = false;
        }
        self.path.clear();
        let mut json = serde_json::Deserializer::from_slice(line);
        let parsed = Field { parser: self, depth: 0 }.deserialize(&mut json);
        if let Err(error) = parsed.and_then(|()| json.end()) {
            self.header.drain(known..).for_each(|name| _ = self.indexes.remove(&name));
            self.cells.truncate(known);
            return Err(Cause::invalid(
                "JSON",
                error.to_string().replace(" line 1 column ", " column "),
            ));
        }
        record.clear();
        for (text, is_typed) in &self.cells {
            record.push(text);
            record.mark_typed(*is_typed);
        }
        Ok(())
    }

    /// The cell of the column at the path, which has to be empty.
    fn cell<E: Error>(&mut self) -> Result<&mut (Vec<u8>, bool), E> {
        let index = match self.indexes.get(&self.path) {
            Some(&index) => index,
            None if self.header.len() == limits::COLUMNS => {
                return Err(E::custom(Cause::MANY_COLUMNS));
            }
            None => {
                self.indexes.insert(self.path.clone(), self.header.len());
                self.header.push(self.path.clone());
                self.cells.push(Default::default());
                self.header.len() - 1
            }
        };
        match &mut self.cells[index] {
            cell if cell.0.is_empty() => Ok(cell),
            _ => Err(E::custom(format_args!("the key `{}` occurs twice", self.path))),
        }
    }
}

/// The value at the parser's path.
struct Field<'a> {
    parser: &'a mut JsonParser,
    depth: usize,
}

impl Field<'_> {
    fn print<E: Error>(self, value: impl fmt::Display) -> Result<(), E> {
        self.parser.cell().map(|(text, _)| print(text, value))
    }
}

impl<'de> DeserializeSeed<'de> for Field<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Field<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        self.print("")
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<(), E> {
        self.print(value)
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<(), E> {
        self.print(value)
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<(), E> {
        self.print(value)
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<(), E> {
        let (text, is_typed) = self.parser.cell()?;
        print(text, Shown(value));
        *is_typed = true;
        Ok(())
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<(), E> {
        self.print(value)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let (cell, _) = self.parser.cell()?;
        while let Some(item) = items.next_element::<Value>()? {
            cell.push(ITEM);
            match item {
                Value::Null => {}
                Value::String(text) => cell.extend_from_slice(text.as_bytes()),
                other => print(cell, other),
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let Self { parser, depth } = self;
        if depth == limits::NESTING {
            return Err(A::Error::custom(format_args!("over {depth} levels of objects")));
        }
        if depth > 0 {
            parser.path.push('.');
        }
        let prefix = parser.path.len();
        while entries.next_key_seed(Key(&mut parser.path))?.is_some() {
            entries.next_value_seed(Field { parser, depth: depth + 1 })?;
            parser.path.truncate(prefix);
        }
        Ok(())
    }
}

/// A key, which goes on the end of a path.
struct Key<'a>(&'a mut String);

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: Error>(self, key: &str) -> Result<(), E> {
        self.0.push_str(key.trim());
        match self.0.len() > limits::KEY_BYTES {
            true => Err(E::custom(format_args!("a key of over {} bytes", limits::KEY_BYTES))),
            false => Ok(()),
        }
    }
}

pub(super) struct File<R> {
    lines: Lines<R>,
    parser: JsonParser,
}

impl<R: Read> File<R> {
    pub fn new(lines: Lines<R>) -> Self {
        Self { lines, parser: JsonParser::new() }
    }
}

impl<R: Read> Rows for File<R> {
    fn read(&mut self, record: &mut Record) -> Result<bool, Fault> {
        self.lines.skip_blank()?;
        let Some(line) = self.lines.next()? else { return Ok(false) };
        self.parser.parse(line.bytes, record).map_err(|cause| cause.at(line.number))?;
        record.line = line.number;
        Ok(true)
    }
}

impl<R: Read> Source for File<R> {
    fn header(&self) -> &[String] {
        self.parser.header()
    }
}
