//! The attributes of a format that declares them before it uses them.

use concepta_core::{AttributeId, Context};

use super::{Cause, Fault, limits};
use crate::escape::excerpt;

/// A context in the making, with the line on which each attribute was declared.
#[derive(Default)]
pub(super) struct Header {
    pub context: Context,
    lines: Vec<u64>,
}

impl Header {
    /// Adds a column, whose name must be new.
    pub fn declare(&mut self, name: &str, line: u64) -> Result<AttributeId, Fault> {
        let attribute = self.context.add_attribute(name);
        if let Some(&first_line) = self.lines.get(attribute.index()) {
            let name = excerpt(name.as_bytes());
            return Err(Cause::DuplicateAttribute { name, first_line }.at(line));
        }
        self.lines.push(line);
        within_limits(&self.context).map_err(|cause| cause.at(line))?;
        Ok(attribute)
    }
}

/// Checks a context that grows by a line at a time.
pub(super) fn within_limits(context: &Context) -> Result<(), Cause> {
    if context.object_count() > limits::OBJECTS {
        Err(Cause::MANY_OBJECTS)
    } else if context.attribute_count() > limits::ATTRIBUTES {
        Err(Cause::MANY_ATTRIBUTES)
    } else {
        Ok(())
    }
}
