//! Galicia's format: `[Lattice]`, two counts, the names, and a row of `1` and `0` per object.

use std::io::Read;

use concepta_core::Context;

use super::counted::{Count, Layout, keyword};
use super::{Fault, Lines};

pub(super) const SIGNATURE: &str = "[Lattice]";

const LAYOUT: Layout = Layout {
    headings: Some(["[Objects]", "[Attributes]", "[relation]"]),
    marks: "`1` or `0`",
    crosses: b"1",
    blank: b'0',
    is_spaced: true,
};

pub(super) fn parse(mut lines: Lines<impl Read>) -> Result<Context, Fault> {
    keyword(&mut lines, SIGNATURE, ", the first line of a .slf file")?;
    let objects = Count::read(&mut lines, "objects")?;
    let attributes = Count::read(&mut lines, "attributes")?;
    LAYOUT.parse(lines, objects, attributes)
}
