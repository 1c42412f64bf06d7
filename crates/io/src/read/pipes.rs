//! Cross tables drawn with `|`, as Python's `concepts`, Markdown and Org mode have them.

use std::io::Read;

use concepta_core::{AttributeId, Context};

use super::header::{Header, within_limits};
use super::lines::Line;
use super::{Cause, Fault, Lines};
use crate::escape::excerpt;

/// Whether the first lines of a text are those of a drawn table, not of one delimited by `|`.
pub(super) fn is_table(lines: &[&[u8]]) -> bool {
    let mut lines = lines.iter().filter(|line| !line.starts_with(b"#"));
    let Some(first) = lines.next().filter(|first| first.contains(&b'|') || is_rule(first)) else {
        return false;
    };
    first.starts_with(b"|")
        || first.ends_with(b"|")
        || lines.next().is_some_and(|next| match is_rule(first) {
            true => next.starts_with(b"|"),
            false => is_rule(next),
        })
}

fn is_rule(line: &[u8]) -> bool {
    line.iter().all(|byte| b"|-=+: ".contains(byte))
        && line.windows(2).any(|pair| matches!(pair, b"--" | b"==" | b":-" | b"-:"))
}

/// The next line that is not blank, a comment or a rule.
fn next_row(lines: &mut Lines<impl Read>) -> Result<Option<Line<'_>>, Fault> {
    let is_filler = |line: &[u8]| line.is_empty() || line.starts_with(b"#") || is_rule(line);
    while lines.peek()?.is_some_and(is_filler) {
        lines.next()?;
    }
    lines.next()
}

pub(super) fn parse(mut lines: Lines<impl Read>) -> Result<Context, Fault> {
    let Some(line) = next_row(&mut lines)? else { return Ok(Context::new()) };
    let (mut names, header_line) = (cells(line.text()?), line.number);
    if names.len() == 1 {
        return Err(Cause::expected("attributes with `|` between them", line.bytes).at(line.number));
    }
    let has_right_border = names.pop_if(|last| last.is_empty()).is_some();

    // A bar at the start of the header is a border or ends an empty corner. A row shows which.
    let mut next = next_row(&mut lines)?;
    let has_left_border = match next {
        Some(row) => row.bytes.starts_with(b"|") && names[0].is_empty(),
        None => names.iter().take(2).all(String::is_empty),
    };
    let before_attributes = 1 + usize::from(has_left_border);

    let mut header = Header::default();
    for name in names.iter().skip(before_attributes) {
        if name.is_empty() {
            let (expected, found) = ("an attribute's name".into(), "an empty cell".into());
            return Err(Cause::Malformed { expected, found }.at(header_line));
        }
        header.declare(name, header_line)?;
    }
    let mut context = header.context;
    while let Some(line) = next {
        let mut cells = cells(line.text()?);
        if has_right_border || cells.len() > names.len() {
            cells.pop_if(|last| last.is_empty());
        }
        let is_bordered = has_left_border && line.bytes.starts_with(b"|");
        add_row(&cells[usize::from(is_bordered)..], &mut context)
            .map_err(|cause| cause.at(line.number))?;
        next = next_row(&mut lines)?;
    }
    Ok(context)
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
    let place = || format!("the row of {}", excerpt(object.as_bytes()));
    if marks.len() != context.attribute_count() {
        let expected = format!("{} cells in {}", context.attribute_count(), place());
        return Err(Cause::Malformed { expected, found: marks.len().to_string() });
    }
    let mut row = Vec::new();
    for (column, mark) in marks.iter().enumerate() {
        match &*mark.to_lowercase() {
            "x" | "1" | "true" | "yes" | "×" | "✓" | "✔" | "*" | "+" => {
                row.push(AttributeId::new(column));
            }
            "" | "." | "0" | "false" | "no" | "-" => {}
            _ => {
                let expected = format!("`X` or nothing in column {} of {}", column + 1, place());
                return Err(Cause::expected(expected, mark.as_bytes()));
            }
        }
    }
    context.add_object(object, &row);
    within_limits(context)
}
