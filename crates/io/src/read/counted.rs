//! The layout of `.cxt` and `.slf`: two counts, a line for each name, and one for each row.
//!
//! The counts only say how many lines to expect: nothing is allocated on their word. Tools differ
//! in where they put blank lines, so those are skipped. That cannot shift a name or a row
//! unnoticed, because the other lines must add up to the counts exactly.

use std::io::Read;

use concepta_core::{AttributeId, Context};

use super::header::Header;
use super::lines::Line;
use super::{Cause, Fault, Lines, limits};
use crate::escape::excerpt;

/// A number in the header.
pub(super) struct Count {
    value: usize,
    line: u64,
}

impl Count {
    pub fn of(line: Line<'_>) -> Option<Self> {
        Some(Self { value: line.text().ok()?.parse().ok()?, line: line.number })
    }

    pub fn read(lines: &mut Lines<impl Read>, what: &str) -> Result<Self, Fault> {
        let expected = || format!("the number of {what}");
        lines.skip_blank()?;
        let line = lines.require(expected)?;
        Self::of(line).ok_or_else(|| Cause::expected(expected(), line.bytes).at(line.number))
    }
}

/// What follows the counts.
pub(super) struct Layout {
    /// The lines that stand before the objects, the attributes and the rows.
    pub headings: Option<[&'static str; 3]>,
    /// What a cell may be, for messages.
    pub marks: &'static str,
    pub crosses: &'static [u8],
    pub blank: u8,
    /// Whether white space may stand between cells.
    pub is_spaced: bool,
}

impl Layout {
    pub fn parse(
        &self,
        mut lines: Lines<impl Read>,
        objects: Count,
        attributes: Count,
    ) -> Result<Context, Fault> {
        if objects.value > limits::OBJECTS {
            return Err(Cause::MANY_OBJECTS.at(objects.line));
        }
        if attributes.value > limits::ATTRIBUTES {
            return Err(Cause::MANY_ATTRIBUTES.at(attributes.line));
        }
        let (objects, attributes) = (objects.value, attributes.value);

        self.heading(&mut lines, 0)?;
        // One string, since a string for each name would take several times the memory.
        let mut object_names = String::new();
        for index in 0..objects {
            object_names.push_str(item(&mut lines, "object name", index, objects)?.text()?);
            object_names.push('\n');
        }

        self.heading(&mut lines, 1)?;
        let mut header = Header::default();
        for index in 0..attributes {
            let line = item(&mut lines, "attribute name", index, attributes)?;
            header.declare(line.text()?, line.number)?;
        }

        self.heading(&mut lines, 2)?;
        let (mut context, mut row) = (header.context, Vec::new());
        for (index, name) in object_names.split_terminator('\n').enumerate() {
            if attributes > 0 {
                let line = item(&mut lines, "row", index, objects)?;
                self.crosses(line.bytes, name, attributes, &mut row)
                    .map_err(|cause| cause.at(line.number))?;
            }
            context.add_object(name, &row);
        }

        lines.skip_blank()?;
        if let Some(line) = lines.next()? {
            let expected = format!("the end of the file after the header's {objects} rows");
            return Err(Cause::expected(expected, line.bytes).at(line.number));
        }
        Ok(context)
    }

    fn heading(&self, lines: &mut Lines<impl Read>, section: usize) -> Result<(), Fault> {
        self.headings.map_or(Ok(()), |headings| keyword(lines, headings[section], ""))
    }

    /// Replaces `row` with the attributes that an object's cells mark.
    #[inline]
    fn crosses(
        &self,
        cells: &[u8],
        object: &str,
        attributes: usize,
        row: &mut Vec<AttributeId>,
    ) -> Result<(), Cause> {
        let place = || format!("the row of {}", excerpt(object.as_bytes()));
        row.clear();
        let mut column = 0;
        for (offset, cell) in cells.iter().enumerate() {
            if *cell == self.blank {
                column += 1;
            } else if self.crosses.contains(cell) {
                row.push(AttributeId::new(column));
                column += 1;
            } else if !(self.is_spaced && cell.is_ascii_whitespace()) {
                let expected = format!("{} in column {} of {}", self.marks, column + 1, place());
                return Err(Cause::expected(expected, &cells[offset..]));
            }
        }
        if column != attributes {
            let expected = format!("{attributes} cells in {}", place());
            return Err(Cause::Malformed { expected, found: column.to_string() });
        }
        Ok(())
    }
}

/// Takes a line that has to be this word, in any letter case. `role` explains it in a message.
pub(super) fn keyword(lines: &mut Lines<impl Read>, word: &str, role: &str) -> Result<(), Fault> {
    let expected = || format!("`{word}`{role}");
    lines.skip_blank()?;
    let line = lines.require(expected)?;
    match line.bytes.eq_ignore_ascii_case(word.as_bytes()) {
        true => Ok(()),
        false => Err(Cause::expected(expected(), line.bytes).at(line.number)),
    }
}

/// The next of the lines that the header promised.
fn item<'a>(
    lines: &'a mut Lines<impl Read>,
    what: &str,
    index: usize,
    count: usize,
) -> Result<Line<'a>, Fault> {
    lines.skip_blank()?;
    lines.require(|| format!("{what} {} of {count}", index + 1))
}
