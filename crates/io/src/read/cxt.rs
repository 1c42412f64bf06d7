//! Burmeister's format: `B`, a title, two counts, the names, and a row of `X` and `.` per object.
//!
//! The counts only say how many lines to expect: nothing is allocated on their word. Tools differ
//! in where they put blank lines, so after the header those are skipped. That cannot shift a name
//! or a row unnoticed, because the other lines must add up to the counts exactly.

use std::io::Read;

use concepta_core::{AttributeId, Context};

use super::lines::Line;
use super::{Cause, Fault, Lines, limits};
use crate::escape::excerpt;

pub(super) fn is_signature(line: &[u8]) -> bool {
    line.eq_ignore_ascii_case(b"B")
}

pub(super) fn parse(mut lines: Lines<impl Read>) -> Result<Context, Fault> {
    let (objects, attributes) = header(&mut lines)?;
    let mut context = Context::new();

    // One string, since a string for each name would take several times the memory.
    let mut object_names = String::new();
    for index in 0..objects {
        object_names.push_str(name(item(&mut lines, "object name", index, objects)?)?);
        object_names.push('\n');
    }

    let mut named_on = Vec::new();
    for index in 0..attributes {
        let line = item(&mut lines, "attribute name", index, attributes)?;
        if let Some(&first_line) = named_on.get(context.add_attribute(name(line)?).index()) {
            let name = excerpt(line.bytes);
            return Err(Cause::DuplicateAttribute { name, first_line }.at(line.number));
        }
        named_on.push(line.number);
    }

    let mut row = Vec::new();
    for (index, name) in object_names.split_terminator('\n').enumerate() {
        if attributes > 0 {
            let line = item(&mut lines, "row", index, objects)?;
            crosses(line.bytes, name, attributes, &mut row)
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

/// The numbers of objects and of attributes.
fn header(lines: &mut Lines<impl Read>) -> Result<(usize, usize), Fault> {
    const SIGNATURE: &str = "`B`, the first line of a .cxt file";
    lines.skip_blank()?;
    let line = lines.require(|| SIGNATURE.into())?;
    if !is_signature(line.bytes) {
        return Err(Cause::expected(SIGNATURE, line.bytes).at(line.number));
    }

    let title = Count::of(lines.require(|| "a title or an empty line".into())?);
    let first = Count::read(lines, "objects")?;
    let (objects, attributes) = match title {
        // Two numbers and then a blank line: the title was left out.
        Some(objects) if lines.peek()?.is_some_and(<[u8]>::is_empty) => (objects, first),
        _ => (first, Count::read(lines, "attributes")?),
    };
    if objects.value > limits::OBJECTS {
        return Err(Cause::MANY_OBJECTS.at(objects.line));
    }
    if attributes.value > limits::ATTRIBUTES {
        return Err(Cause::MANY_ATTRIBUTES.at(attributes.line));
    }
    Ok((objects.value, attributes.value))
}

/// A number in the header.
struct Count {
    value: usize,
    line: u64,
}

impl Count {
    fn of(line: Line<'_>) -> Option<Self> {
        let value = str::from_utf8(line.bytes).ok()?.parse().ok()?;
        Some(Self { value, line: line.number })
    }

    fn read(lines: &mut Lines<impl Read>, what: &str) -> Result<Self, Fault> {
        let expected = || format!("the number of {what}");
        lines.skip_blank()?;
        let line = lines.require(expected)?;
        Self::of(line).ok_or_else(|| Cause::expected(expected(), line.bytes).at(line.number))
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

fn name(line: Line<'_>) -> Result<&str, Fault> {
    str::from_utf8(line.bytes)
        .map_err(|_| Cause::Encoding { name: excerpt(line.bytes) }.at(line.number))
}

/// Replaces `row` with the attributes that an object's cells mark.
fn crosses(
    cells: &[u8],
    object: &str,
    attributes: usize,
    row: &mut Vec<AttributeId>,
) -> Result<(), Cause> {
    let place = || format!("the row of {}", excerpt(object.as_bytes()));
    row.clear();
    for (column, cell) in cells.iter().enumerate() {
        match cell {
            b'X' | b'x' => row.push(AttributeId::new(column)),
            b'.' => {}
            _ => {
                let expected = format!("`X` or `.` in column {} of {}", column + 1, place());
                return Err(Cause::expected(expected, &cells[column..]));
            }
        }
    }
    if cells.len() != attributes {
        let expected = format!("{attributes} cells in {}", place());
        return Err(Cause::Malformed { expected, found: cells.len().to_string() });
    }
    Ok(())
}
