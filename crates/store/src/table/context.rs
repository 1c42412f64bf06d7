//! A context, with one section for each sort of value, since like values compress best together.

use concepta_core::{AttributeId, Context, Origin};
use foldhash::HashMap;

use crate::Result;
use crate::database::Database;
use crate::section::{SectionReader, SectionWriter};

const ATTRIBUTES: &str = "attributes";
const ROWS: &str = "rows";
const OBJECTS: &str = "objects";
const NAMES: &str = "names";
const ORIGINS: &str = "origins";

/// What a context can hold, of objects and of attributes.
const MOST: usize = u32::MAX as usize - 1;

pub(super) fn write(database: &Database, context: &Context) -> Result<()> {
    let [mut attributes, mut rows, mut objects, mut names, mut origins] =
        [ATTRIBUTES, ROWS, OBJECTS, NAMES, ORIGINS].map(|name| SectionWriter::new(database, name));
    context.attributes().try_for_each(|id| attributes.text(context.attribute_name(id)))?;

    let mut numbers = HashMap::default();
    for object in context.objects() {
        let (row, fresh) = (context.object_intent(object), numbers.len());
        let number = *numbers.entry(row).or_insert(fresh);
        if number == fresh {
            rows.attributes(row)?;
        }
        objects.number(number as u64)?;
        names.text(context.given_name(object).unwrap_or_default())?;
    }

    let mut all = context.objects().map(|object| context.origin(object)).peekable();
    while let Some(Origin { source, position }) = all.next() {
        let mut length = 1;
        while all.next_if_eq(&Origin { source, position: position + length }).is_some() {
            length += 1;
        }
        [source, position, length].into_iter().try_for_each(|number| origins.number(number))?;
    }
    [attributes, rows, objects, names, origins].into_iter().try_for_each(SectionWriter::finish)
}

pub(super) fn read(database: &Database) -> Result<Context> {
    let open = |name| SectionReader::open(database, name);
    let mut context = Context::new();
    let mut attributes = open(ATTRIBUTES)?;
    while attributes.has_more()? {
        let count = context.attribute_count();
        if count == MOST || context.add_attribute(&attributes.text()?).index() != count {
            return Err(attributes.fault("repeats a name, or has too many"));
        }
    }

    let (mut section, mut rows) = (open(ROWS)?, Vec::new());
    while section.has_more()? {
        rows.push(section.set(context.attribute_count(), AttributeId::new)?);
    }

    let (mut objects, mut names, mut origins) = (open(OBJECTS)?, open(NAMES)?, open(ORIGINS)?);
    while origins.has_more()? {
        // Positions stay far enough below 2^64 for later objects to follow them.
        let (source, first) = (origins.number()?, origins.number()?);
        if i64::try_from(first).is_err() {
            return Err(origins.fault("has a position out of range"));
        }
        let length = origins.number_below(MOST - context.object_count())?;
        for position in (first..).take(length) {
            let row = &rows[objects.number_below(rows.len())?];
            context.restore_object(Origin { source, position }, &names.text()?, row);
        }
    }
    objects.finish()?;
    names.finish()?;
    Ok(context)
}
