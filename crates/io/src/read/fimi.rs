//! FIMI: one object a line, as the numbers of its attributes. An empty line is an object too.

use std::io::Read;

use concepta_core::{AttributeId, Context};
use foldhash::HashMap;

use super::header::within_limits;
use super::{Cause, Fault, Lines, limits};

pub(super) fn is_row(line: &[u8]) -> bool {
    line.iter().all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace())
}

/// The attributes come in the order in which they first occur.
pub(super) fn parse(mut lines: Lines<impl Read>) -> Result<Context, Fault> {
    let mut context = Context::new();
    let (mut parser, mut row) = (FimiParser::default(), Vec::new());
    while let Some(line) = lines.next()? {
        parser.parse(line.bytes, &mut context, &mut row).map_err(|cause| cause.at(line.number))?;
        context.add_object("", &row);
        within_limits(&context).map_err(|cause| cause.at(line.number))?;
    }
    Ok(context)
}

/// Turns lines of FIMI into rows, for one context.
#[derive(Default)]
pub struct FimiParser {
    attributes: Attributes,
    numbers: Vec<u64>,
}

impl FimiParser {
    /// Replaces `row` with a line's attributes, in its order, and adds the new ones to the context.
    ///
    /// # Errors
    /// If it holds anything but numbers. Then no attribute is added.
    #[inline]
    pub fn parse(
        &mut self,
        line: &[u8],
        context: &mut Context,
        row: &mut Vec<AttributeId>,
    ) -> Result<(), Cause> {
        let mut rest = line.trim_ascii_start();
        self.numbers.clear();
        while !rest.is_empty() {
            self.numbers.push(take_number(&mut rest)?);
        }
        row.clear();
        row.extend(self.numbers.iter().map(|&number| self.attributes.id(number, context)));
        Ok(())
    }
}

/// Takes the first word, and the white space after it, off the front of a line.
#[inline]
fn take_number(rest: &mut &[u8]) -> Result<u64, Cause> {
    let (mut number, mut digits) = (0_u64, 0);
    while let Some(digit @ b'0'..=b'9') = rest.get(digits) {
        number = number.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
        digits += 1;
    }
    if digits > limits::FIMI_DIGITS || !rest.get(digits).is_none_or(u8::is_ascii_whitespace) {
        let word = rest.split(u8::is_ascii_whitespace).next().unwrap_or_default();
        return Err(match is_row(word) {
            true => Cause::TooLarge { what: "digits in a number", limit: limits::FIMI_DIGITS },
            false => Cause::expected("whole numbers from 0 up, with spaces between them", word),
        });
    }
    *rest = rest[digits..].trim_ascii_start();
    Ok(number)
}

/// The attribute of each number seen. Small numbers, which nearly all are, need no hashing.
#[derive(Default)]
struct Attributes {
    small: Vec<Option<AttributeId>>,
    large: HashMap<u64, Option<AttributeId>>,
}

impl Attributes {
    const SMALL: u64 = 1 << 20;

    #[inline]
    fn id(&mut self, number: u64, context: &mut Context) -> AttributeId {
        let slot = if number < Self::SMALL {
            let index = number as usize;
            if index >= self.small.len() {
                self.small.resize(index + 1, None);
            }
            &mut self.small[index]
        } else {
            self.large.entry(number).or_default()
        };
        *slot.get_or_insert_with(|| context.add_attribute(itoa::Buffer::new().format(number)))
    }
}

pub(super) fn in_numeric_order(context: Context) -> Context {
    // The names have no leading zeros, so the shorter one is the smaller number.
    let key = |attribute: &AttributeId| {
        let name = context.attribute_name(*attribute);
        (name.len(), name)
    };
    let mut order: Vec<_> = context.attributes().collect();
    if order.iter().is_sorted_by_key(key) {
        return context;
    }
    order.sort_unstable_by_key(key);
    context.select_attributes(&order)
}
