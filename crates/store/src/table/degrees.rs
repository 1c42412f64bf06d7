//! The degrees of a fuzzy context. Another has no such section.

use concepta_core::{AttributeId, Context, Degree, ObjectId};

use crate::Result;
use crate::database::Database;
use crate::section::{SectionReader, SectionWriter};

const DEGREES: &str = "degrees";

pub(super) fn write(database: &Database, context: &Context) -> Result<()> {
    if !context.has_degrees() {
        return Ok(());
    }
    let mut section = SectionWriter::new(database, DEGREES);
    for partial in context.objects().map(|object| context.partial(object)) {
        section.set(partial.iter().map(|(attribute, _)| attribute.index()))?;
        partial.iter().try_for_each(|(_, degree)| section.number(degree.get().to_bits()))?;
    }
    section.finish()
}

pub(super) fn read(database: &Database, context: &mut Context) -> Result<()> {
    let Some(mut section) = SectionReader::optional(database, DEGREES)? else { return Ok(()) };
    for object in (0..context.object_count()).map(ObjectId::new) {
        let mut partial = Vec::new();
        for attribute in section.set(context.attribute_count(), AttributeId::new)? {
            let degree = Degree::new(f64::from_bits(section.number()?));
            partial.push((attribute, degree.ok_or_else(|| section.fault("has a bad degree"))?));
        }
        context.set_degrees(object, partial);
    }
    section.finish()
}
