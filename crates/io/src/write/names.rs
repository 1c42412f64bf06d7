//! Lists of names as text. Each name is escaped once, however often it is written.

use std::borrow::Cow;

use concepta_core::{Context, ObjectId};

use crate::escape::is_formula;

pub(super) fn of_attributes(context: &Context) -> impl Iterator<Item = Cow<'_, str>> {
    context.attributes().map(|attribute| context.attribute_name(attribute).into())
}

pub(super) fn of_objects(context: &Context) -> impl Iterator<Item = Cow<'_, str>> {
    context.objects().map(|object| context.object_name(object))
}

/// Between the names of a list that is a single cell or XML text.
pub(super) const LIST_SEPARATOR: &str = "; ";

/// A name as a member of such a list.
pub(super) fn list_member(name: &str) -> String {
    name.replace('\\', r"\\").replace(';', r"\;")
}

/// The same inside a quoted CSV cell.
pub(super) fn csv_member(name: &str) -> String {
    list_member(name).replace('"', "\"\"")
}

/// Escaped names by their ids, each with the separator after it.
pub(super) struct Names {
    names: Vec<Name>,
    separator: usize,
}

/// Copying a fixed size and cutting off the excess is several times faster than copying a short
/// slice of unknown length.
enum Name {
    Short([u8; Name::SHORT], u8),
    Long(String),
}

impl Name {
    const SHORT: usize = 30;

    fn new(name: String) -> Self {
        if name.len() > Self::SHORT {
            return Self::Long(name);
        }
        let mut padded = [0; Self::SHORT];
        padded[..name.len()].copy_from_slice(name.as_bytes());
        Self::Short(padded, name.len() as u8)
    }
}

impl Names {
    pub fn attributes(context: &Context, separator: &str, escape: fn(&str) -> String) -> Self {
        Self::new(of_attributes(context), separator, escape)
    }

    pub fn objects(context: &Context, separator: &str, escape: fn(&str) -> String) -> Self {
        let name = |id| if context.has_object(id) { context.object_name(id) } else { "".into() };
        Self::new((0..context.object_slots()).map(ObjectId::new).map(name), separator, escape)
    }

    fn new<'a>(
        names: impl Iterator<Item = Cow<'a, str>>,
        separator: &str,
        escape: fn(&str) -> String,
    ) -> Self {
        let names = names.map(|name| Name::new(escape(&name) + separator)).collect();
        Self { names, separator: separator.len() }
    }

    #[inline]
    pub fn push(&self, text: &mut Vec<u8>, ids: impl ExactSizeIterator<Item = usize>) {
        let excess = if ids.len() == 0 { 0 } else { self.separator };
        for id in ids {
            match &self.names[id] {
                Name::Short(padded, length) => {
                    let end = text.len() + usize::from(*length);
                    text.extend_from_slice(padded);
                    text.truncate(end);
                }
                Name::Long(name) => text.extend_from_slice(name.as_bytes()),
            }
        }
        text.truncate(text.len() - excess);
    }

    pub fn push_or(
        &self,
        text: &mut Vec<u8>,
        ids: impl ExactSizeIterator<Item = usize>,
        none: &[u8],
    ) {
        if ids.len() == 0 { text.extend_from_slice(none) } else { self.push(text, ids) }
    }

    /// Appends the names as a CSV cell that no spreadsheet will run.
    #[inline]
    pub fn push_cell(&self, text: &mut Vec<u8>, ids: impl ExactSizeIterator<Item = usize>) {
        text.push(b'"');
        let start = text.len();
        self.push(text, ids);
        if is_formula(&text[start..]) {
            text.insert(start, b'\'');
        }
        text.push(b'"');
    }
}
