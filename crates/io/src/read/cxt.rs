//! Burmeister's format: `B`, a title, two counts, the names, and a row of `X` and `.` per object.

use std::io::Read;

use concepta_core::Context;

use super::counted::{Count, Layout, keyword};
use super::{Fault, Lines};

pub(super) const SIGNATURE: &str = "B";

const LAYOUT: Layout =
    Layout { headings: None, marks: "`X` or `.`", crosses: b"Xx", blank: b'.', is_spaced: false };

pub(super) fn parse(mut lines: Lines<impl Read>) -> Result<Context, Fault> {
    keyword(&mut lines, SIGNATURE, ", the first line of a .cxt file")?;
    let title = Count::of(lines.require(|| "a title or an empty line".into())?);
    let first = Count::read(&mut lines, "objects")?;
    let (objects, attributes) = match title {
        // Two numbers and then a blank line: the title was left out.
        Some(objects) if lines.peek()?.is_some_and(<[u8]>::is_empty) => (objects, first),
        _ => (first, Count::read(&mut lines, "attributes")?),
    };
    LAYOUT.parse(lines, objects, attributes)
}
