//! Cross tables drawn with `|`, as Python's `concepts`, Markdown and Org mode have them.

use std::io::Read;

use concepta_core::{AttributeId, Context};

use super::header::{Header, within_limits};
use super::lines::Line;
use super::{Cause, Fault, Lines};
use crate::escape::quoted;
use crate::scale::cell::mark;

/// Whether the first lines of a text hold a drawn table, not one that is only delimited by `|`.
pub(super) fn is_table(lines: &[&[u8]]) -> bool {
    let is_delimited = |line: &&&[u8]| !is_comment(line) && super::detect::has_delimiter(line);
    let mut lines = lines.iter().skip_while(|line| !is_delimited(line));
    lines.next().is_some_and(|first| {
        let is_ruled = first.contains(&b'|') && lines.next().is_some_and(|next| is_rule(next));
        first.starts_with(b"|") || first.ends_with(b"|") || is_ruled
    })
}

/// The second is the fence of a Markdown code block.
fn is_comment(line: &[u8]) -> bool {
    line.starts_with(b"#") || line.starts_with(b"```")
}

/// Whether a line has no word in it, as a rule or a spacer has none.
fn is_rule(line: &[u8]) -> bool {
    line.iter().all(|byte| b"|-=+: \t".contains(byte))
}

fn next_row(lines: &mut Lines<impl Read>) -> Result<Option<Line<'_>>, Fault> {
    while lines.peek()?.is_some_and(|line| is_comment(line) || is_rule(line)) {
        lines.next()?;
    }
    lines.next()
}

/// The cells of the first line that has more than a title in it, and its number.
fn header(lines: &mut Lines<impl Read>) -> Result<(Vec<String>, u64), Fault> {
    while let Some(line) = next_row(lines)? {
        let cells = cells(line.text()?);
        if cells[1..].iter().any(|cell| !cell.is_empty()) {
            return Ok((cells, line.number));
        }
    }
    let expected = "attributes with `|` between them".into();
    Err(Cause::Malformed { expected, found: "the end of the file".into() }.into())
}

pub(super) fn parse(mut lines: Lines<impl Read>) -> Result<Context, Fault> {
    let (mut names, header_line) = header(&mut lines)?;
    let right_borders = std::iter::from_fn(|| names.pop_if(|last| last.is_empty())).count();
    let is_ruled = lines.peek()?.is_some_and(|line| line.contains(&b'-') && is_rule(line));

    // A bar at the start of the header is a border or ends an empty corner. The rows show which:
    // after a border comes a name, and after an empty first cell a mark.
    let mut next = next_row(&mut lines)?;
    let first_row = next.map(|row| row.text().map(cells)).transpose()?;
    let has_left_border = names[0].is_empty()
        && match first_row.as_deref() {
            Some([edge, ..]) if !edge.is_empty() => false,
            Some([_, first, ..]) if is_cross(first).is_none() => true,
            _ => is_ruled || names[1].is_empty(),
        };

    let mut header = Header::default();
    for name in names.iter().skip(1 + usize::from(has_left_border)) {
        if name.is_empty() {
            let (expected, found) = ("an attribute's name".into(), "an empty cell".into());
            return Err(Cause::Malformed { expected, found }.at(header_line));
        }
        header.declare(name, header_line)?;
    }
    let mut context = header.context;
    while let Some(line) = next {
        let mut cells = cells(line.text()?);
        for _ in 0..right_borders.max(cells.len().saturating_sub(names.len())) {
            cells.pop_if(|last| last.is_empty());
        }
        let is_bordered = has_left_border && line.bytes.starts_with(b"|");
        add_row(cells.get(usize::from(is_bordered)..).unwrap_or_default(), &mut context)
            .map_err(|cause| cause.at(line.number))?;
        next = next_row(&mut lines)?;
    }
    Ok(context)
}

fn is_cross(cell: &str) -> Option<bool> {
    match cell {
        "" => Some(false),
        // In a table that need not be a cross table, these can be values.
        "*" | "+" => Some(true),
        _ => mark(cell),
    }
}

/// The text between the bars. `\|` is a bar inside a cell, and a comment may follow the last one.
fn cells(line: &str) -> Vec<String> {
    let mut cells = Vec::new();
    let mut cell = String::new();
    for piece in line.split('|') {
        match piece.strip_suffix('\\') {
            Some(start) => cell.extend([start, "|"]),
            None => cells.push((std::mem::take(&mut cell) + piece).trim().to_owned()),
        }
    }
    if !cell.is_empty() {
        cell.pop();
        cells.push((cell + "\\").trim().to_owned());
    } else if let [_, .., last] = &mut cells[..]
        && last.starts_with('#')
    {
        last.clear();
    }
    cells
}

fn add_row(cells: &[String], context: &mut Context) -> Result<(), Cause> {
    let (object, marks) = cells.split_first().map_or(("", cells), |(name, marks)| (name, marks));
    let place = || format!("the row of {}", quoted(object));
    if marks.len() != context.attribute_count() {
        let expected = format!("{} cells in {}", context.attribute_count(), place());
        return Err(Cause::Malformed { expected, found: marks.len().to_string() });
    }
    let mut row = Vec::new();
    for (column, mark) in marks.iter().enumerate() {
        let expected = || format!("`X` or nothing in column {} of {}", column + 1, place());
        if is_cross(mark).ok_or_else(|| Cause::expected(expected(), mark.as_bytes()))? {
            row.push(AttributeId::new(column));
        }
    }
    context.add_object(object, &row);
    within_limits(context)
}
