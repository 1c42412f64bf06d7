//! A context, row by row.

use std::borrow::Cow;
use std::io::{self, Write};

use concepta_core::{AttributeId, Context};

use super::error::check_names;
use super::{ContextFormat, WriteError, json, latex, names};
use crate::escape::is_formula;

impl ContextFormat {
    /// What a file in this format leaves out of the context, as sentences for its user.
    pub fn losses(self, context: &Context) -> Vec<&'static str> {
        let degrees =
            (context.has_degrees(), "the format has no degrees; each is written as a cross");
        if self != Self::Fimi {
            return Vec::from_iter(degrees.0.then_some(degrees.1));
        }
        let has_named_objects = context.objects().any(|id| context.given_name(id).is_some());
        let losses = [
            degrees,
            (has_named_objects, "FIMI has no names for objects; each is a line, in order"),
            (
                !has_fimi_names(context),
                "FIMI has no names for attributes; each is its column, from 0",
            ),
            (
                context.used_attributes().len() < context.attribute_count(),
                "FIMI leaves out the attributes that no object has",
            ),
        ];
        losses.into_iter().filter_map(|(applies, loss)| applies.then_some(loss)).collect()
    }
}

pub(super) fn write(
    context: &Context,
    format: ContextFormat,
    out: &mut impl Write,
) -> Result<(), WriteError> {
    let all_names = || names::of_objects(context).chain(names::of_attributes(context));
    match format {
        ContextFormat::Cxt => {
            check_names("a .cxt file", all_names(), |name| {
                name.contains(['\n', '\r']).then_some("has a line break").or(lost_in_trimming(name))
            })?;
            write!(out, "B\n\n{}\n{}\n\n", context.object_count(), context.attribute_count())?;
            all_names().try_for_each(|name| writeln!(out, "{name}"))?;
            rows(context, b".", b"X", out, |_, _| Ok(()))?;
        }
        ContextFormat::Csv => {
            check_names("a CSV file", all_names().map(as_text), lost_in_trimming)?;
            // A line with nothing on it would not be a header.
            out.write_all(if context.attribute_count() == 0 { b"\"\"" } else { b"" })?;
            names::of_attributes(context).try_for_each(|name| write!(out, ",{}", cell(name)))?;
            writeln!(out)?;
            rows(context, b",0", b",1", out, |name, out| out.write_all(cell(name).as_bytes()))?;
        }
        ContextFormat::Fimi => fimi(context, out)?,
        ContextFormat::Json => json::write_context(context, out)?,
        ContextFormat::Latex => latex::cross_table(context, out)?,
    }
    Ok(())
}

/// Readers drop blank lines and cells, and the spaces around a name.
fn lost_in_trimming(name: &str) -> Option<&'static str> {
    match name.trim_ascii().len() {
        0 => Some("is blank"),
        length => (length < name.len()).then_some("starts or ends with white space"),
    }
}

/// Writes a line for each object: what `start` makes of its name, and a mark for each attribute.
fn rows<W: Write, const N: usize>(
    context: &Context,
    blank: &[u8; N],
    cross: &[u8; N],
    out: &mut W,
    start: impl Fn(Cow<str>, &mut W) -> io::Result<()>,
) -> io::Result<()> {
    let mut marks = vec![*blank; context.attribute_count()];
    for object in context.objects() {
        let intent = context.object_intent(object);
        intent.iter().for_each(|attribute| marks[attribute.index()] = *cross);
        start(context.object_name(object), out)?;
        out.write_all(marks.as_flattened())?;
        out.write_all(b"\n")?;
        intent.iter().for_each(|attribute| marks[attribute.index()] = *blank);
    }
    Ok(())
}

/// The name in a form that a spreadsheet does not run.
fn as_text(name: Cow<str>) -> Cow<str> {
    if is_formula(name.as_bytes()) { format!("'{name}").into() } else { name }
}

/// Quotes all but plain words, so that no other mark can pass for the file's delimiter or quote.
fn cell(name: Cow<str>) -> Cow<str> {
    let name = as_text(name);
    match name.chars().all(|c| c.is_alphanumeric() || " _-.=<>".contains(c)) {
        true => name,
        false => format!("\"{}\"", name.replace('"', "\"\"")).into(),
    }
}

/// Whether every attribute's name is a number that FIMI can hold as it is.
fn has_fimi_names(context: &Context) -> bool {
    let is_number = |name: &str| name.parse::<u64>().is_ok_and(|number| number.to_string() == name);
    names::of_attributes(context)
        .all(|name| name.len() <= crate::limits::FIMI_DIGITS && is_number(&name))
}

fn fimi(context: &Context, out: &mut impl Write) -> io::Result<()> {
    let keeps_names = has_fimi_names(context);
    let number = |attribute: AttributeId| match keeps_names {
        true => context.attribute_name(attribute).into(),
        false => attribute.index().to_string(),
    };
    let numbers: Vec<String> = context.attributes().map(number).collect();
    for object in context.objects() {
        for (index, attribute) in context.object_intent(object).iter().enumerate() {
            out.write_all(if index > 0 { b" " } else { b"" })?;
            out.write_all(numbers[attribute.index()].as_bytes())?;
        }
        out.write_all(b"\n")?;
    }
    Ok(())
}
