//! Delimited text that lists attributes by name: pairs of an object and an attribute, and baskets.

use concepta_core::{AttributeId, Context};

use super::header::{TITLE, name, next_filled};
use super::keyed::Keyed;
use super::note::EmptyRows;
use super::{Delimited, Note, Options, Record};
use crate::read::Fault;
use crate::scale::{cell, is_id};
use crate::{Cause, Format, Input, limits};

/// What the columns of a list of pairs tend to be called.
const HEADINGS: [&[&str]; 2] = [
    &["object", "name", "entity", "user", "customer", "basket", "transaction", "document"],
    &["attribute", "feature", "property", "item", "product", "tag", "term", "category"],
];

fn is_heading(names: [&str; 2]) -> bool {
    names.iter().zip(HEADINGS).any(|(name, headings)| {
        let stem = name.strip_suffix(['s', 'S']).unwrap_or(name);
        is_id(name) || headings.iter().any(|heading| heading.eq_ignore_ascii_case(stem))
    })
}

/// Makes the attribute, unless its name is empty or a word for missing.
fn attribute(
    name: &str,
    options: &Options,
    context: &mut Context,
) -> Result<Option<AttributeId>, Cause> {
    if context.attribute_count() > limits::ATTRIBUTES {
        return Err(Cause::MANY_ATTRIBUTES);
    }
    let is_missing = name.is_empty() || options.scales.missing().iter().any(|word| word == name);
    Ok((!is_missing).then(|| context.add_attribute(&cell::composed(name))))
}

/// An object and one of its attributes on each line. The attribute can be empty.
pub(crate) fn pairs(
    input: &mut Input,
    options: &Options,
    notes: &mut Vec<Note>,
) -> Result<Context, Fault> {
    let mut rows = Delimited::open(input, Format::Pairs, options)?;
    let (mut record, mut empty) = (Record::new(), EmptyRows::default());
    // The rows up to the first with two names, which is the header if there is one.
    let mut start = Vec::new();
    while start.len() < TITLE && next_filled(&mut rows, &mut record, &mut empty)? {
        start.push(record.clone());
        if pair(&record).is_ok_and(|[_, has]| !has.is_empty()) {
            break;
        }
    }
    let first = start.last().cloned().unwrap_or_default();
    let has_header = options.header.unwrap_or_else(|| pair(&first).is_ok_and(is_heading));
    if has_header {
        notes.extend((start.len() > 1).then_some(Note::Title { header: first.line }));
        start.clear();
    }

    let (mut context, mut objects) = (Context::new(), Keyed::default());
    let (mut count, mut alike) = (0_u64, 0_u64);
    let mut add = |record: &Record| {
        let [object, has] = pair(record)?;
        count += 1;
        alike += u64::from((0..2).any(|index| record.get(index) == first.get(index)));
        objects.add(object, attribute(has, options, &mut context)?.as_slice());
        Ok::<_, Cause>(())
    };
    start.iter().try_for_each(|record| add(record).map_err(|cause| cause.at(record.line)))?;
    while next_filled(&mut rows, &mut record, &mut empty)? {
        add(&record).map_err(|cause| cause.at(record.line))?;
    }
    objects.add_to(&mut context);
    notes.extend(match options.header {
        None if has_header => Some(Note::PairsHeader),
        None if count > 1 && alike == 1 => Some(Note::PairLikeHeader),
        _ => None,
    });
    notes.extend(empty.note());
    Ok(context)
}

fn pair(record: &Record) -> Result<[&str; 2], Cause> {
    if record.len() < 2 || record.iter().skip(2).any(|cell| !cell.trim_ascii().is_empty()) {
        record.check_len(2)?;
    }
    let [object, has] = [0, 1].map(|index| name(record.get(index).unwrap_or_default()));
    match object? {
        "" => Err(Cause::Malformed { expected: "an object".into(), found: "an empty cell".into() }),
        object => Ok([object, has?]),
    }
}

/// The attributes of one object on each line.
pub(crate) fn baskets(
    input: &mut Input,
    options: &Options,
    notes: &mut Vec<Note>,
) -> Result<Context, Fault> {
    let mut rows = Delimited::open(input, Format::Baskets, options)?;
    let (mut record, mut empty) = (Record::new(), EmptyRows::default());
    let (mut context, mut row) = (Context::new(), Vec::new());
    if options.header == Some(true) {
        next_filled(&mut rows, &mut record, &mut empty)?;
    }
    while next_filled(&mut rows, &mut record, &mut empty)? {
        if context.object_count() == limits::OBJECTS {
            return Err(Cause::MANY_OBJECTS.at(record.line));
        }
        row.clear();
        for cell in record.iter() {
            let found = name(cell).and_then(|name| attribute(name, options, &mut context));
            row.extend(found.map_err(|cause| cause.at(record.line))?);
        }
        row.sort_unstable();
        context.add_object("", &row);
    }
    notes.extend(empty.note());
    Ok(context)
}
