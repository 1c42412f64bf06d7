//! Object-attribute lists: `object:attribute;attribute` on each line.
//!
//! ToscanaJ reads quotes and backslashes as escapes, and ConExp-NG as text. So that files of both
//! keep their names, they are escapes only where they would make little sense as text.

use std::io::Read;

use concepta_core::Context;

use super::header::within_limits;
use super::{Cause, Fault, Lines};

/// Whether a line has this shape, and is not likely to be the row of a table.
pub(super) fn is_row(line: &[u8]) -> bool {
    line.iter().find(|byte| b":;,\t|".contains(byte)) == Some(&b':')
        && !line.iter().any(|byte| b",\t|".contains(byte))
}

/// The attributes come in the order in which they first occur.
pub(super) fn parse(mut lines: Lines<impl Read>) -> Result<Context, Fault> {
    let mut context = Context::new();
    while let Some(line) = lines.next()? {
        if !line.bytes.is_empty() {
            add_row(line.text()?, &mut context).map_err(|cause| cause.at(line.number))?;
        }
    }
    Ok(context)
}

fn add_row(line: &str, context: &mut Context) -> Result<(), Cause> {
    let (object, mut rest) = take_name(line, ':')?;
    if rest.is_none() {
        return Err(Cause::expected("an object's name and a colon", line.as_bytes()));
    }
    let mut row = Vec::new();
    while let Some(text) = rest {
        let attribute;
        (attribute, rest) = take_name(text, ';')?;
        if !attribute.is_empty() {
            row.push(context.add_attribute(&attribute));
        }
    }
    // A line without an object declares attributes that no object has.
    if !object.is_empty() {
        context.add_object(&object, &row);
    }
    within_limits(context)
}

/// The name before the first unescaped `end`, and the text after that if there is one.
fn take_name(text: &str, end: char) -> Result<(String, Option<&str>), Cause> {
    let text = text.trim_ascii_start();
    let mut is_quoted = text.starts_with('"');
    let mut chars = text[usize::from(is_quoted)..].chars();
    let mut name = String::new();
    // How much of the name stays when the spaces after it go.
    let mut kept = 0;
    let rest = loop {
        match chars.next() {
            None if is_quoted => return Err(Cause::expected("a closing quote", text.as_bytes())),
            None => break None,
            Some('"') if is_quoted => is_quoted = false,
            Some('\\') if chars.as_str().starts_with([':', ';', '"', '\\']) => {
                name.extend(chars.next());
                kept = name.len();
            }
            Some(c) if c == end && !is_quoted => break Some(chars.as_str()),
            Some(c) => {
                name.push(c);
                if is_quoted || !c.is_ascii_whitespace() {
                    kept = name.len();
                }
            }
        }
    };
    name.truncate(kept);
    Ok((name, rest))
}
