//! Concepts as rows of text, cut to fit a terminal.

use std::fmt;

use crate::io::printable;
use crate::{AttributeId, Context, ObjectId};
use console::{Alignment, measure_text_width, pad_str, truncate_str};
use indicatif::HumanCount;

const INTENT_WIDTH: usize = 44;
const EXTENT_WIDTH: usize = 38;

/// Groups of concepts under headings, all in the same columns.
#[derive(Default)]
pub struct Table(Vec<[String; 4]>);

impl Table {
    /// Starts a group, after an empty line. The title stands over the supports.
    pub fn heading(&mut self, title: &str, attributes: &str, objects: &str) {
        self.0.extend([Default::default(), [title, "", attributes, objects].map(String::from)]);
    }

    pub fn concept(&mut self, context: &Context, intent: &[AttributeId], extent: &[ObjectId]) {
        self.concept_by(context, intent, (intent, extent));
    }

    /// A concept, with some other attributes shown for its own.
    pub fn concept_by(
        &mut self,
        context: &Context,
        shown: &[AttributeId],
        (intent, extent): (&[AttributeId], &[ObjectId]),
    ) {
        let support = extent.len() as u32;
        let cells = [attributes(context, shown), objects(context, intent, extent, EXTENT_WIDTH)];
        self.row(support, context.object_count(), cells);
    }

    pub fn row(
        &mut self,
        support: impl Into<u64>,
        out_of: usize,
        [attributes, objects]: [String; 2],
    ) {
        let support = support.into();
        let count = HumanCount(support).to_string();
        self.0.push([count, share(support, out_of).unwrap_or_default(), attributes, objects]);
    }

    /// Ends a group with the number of its concepts that are not shown, if there are any.
    pub fn more(&mut self, total: usize, shown: usize) {
        if total > shown {
            let more = format!("… {} more", HumanCount((total - shown) as u64));
            self.0.push([String::new(), String::new(), more, String::new()]);
        }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [support, share, intent] = [0, 1, 2].map(|column| {
            self.0.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or_default()
        });
        self.0.iter().try_for_each(|row| {
            let attributes = pad_str(&row[2], intent, Alignment::Left, None);
            let line = format!("{:>support$} {:>share$}  {attributes}  {}", row[0], row[1], row[3]);
            writeln!(f, "{}", line.trim_end())
        })
    }
}

/// Rounded down, so that 100% means every object.
pub fn share(support: impl Into<u64>, out_of: usize) -> Option<String> {
    Some(format!("{}%", (support.into() * 100).checked_div(out_of as u64)?))
}

pub fn attributes(context: &Context, attributes: &[AttributeId]) -> String {
    attribute_names(attributes.iter().map(|&attribute| context.attribute_name(attribute)))
}

/// The rising attributes that are not among the others.
pub fn without(attributes: &[AttributeId], others: &[AttributeId]) -> Vec<AttributeId> {
    attributes.iter().copied().filter(|id| others.binary_search(id).is_err()).collect()
}

/// Every name, however long the line gets.
pub fn in_full(context: &Context, attributes: &[AttributeId], if_none: &str) -> String {
    let names: Vec<_> =
        attributes.iter().map(|&id| printable(context.attribute_name(id))).collect();
    if names.is_empty() { if_none.into() } else { names.join(", ") }
}

pub fn attribute_names(names: impl ExactSizeIterator<Item: AsRef<str>>) -> String {
    list(names, INTENT_WIDTH)
}

/// Objects of a concept. In a fuzzy context, each has its degree there.
pub fn objects(
    context: &Context,
    intent: &[AttributeId],
    objects: &[ObjectId],
    width: usize,
) -> String {
    let name = |&object: &ObjectId| match context.given_name(object) {
        Some(name) => name.into(),
        None => format!("#{}", context.object_name(object)),
    };
    let graded = |object| match context.has_degrees() {
        true => format!("{} ({:.2})", name(object), context.degree(*object, intent)),
        false => name(object),
    };
    list(objects.iter().map(graded), width)
}

/// As many names as fit in the width, and the number left out.
pub fn list(mut names: impl ExactSizeIterator<Item: AsRef<str>>, width: usize) -> String {
    let left_out = |count: usize| match count {
        0 => String::new(),
        _ => format!(" +{}", HumanCount(count as u64)),
    };
    let Some(first) = names.next() else { return "(none)".into() };
    let mut more = left_out(names.len());
    let mut text = truncate_str(&printable(first.as_ref()), width - more.len(), "…").into_owned();
    while let Some(name) = names.next() {
        let longer = format!("{text}, {}", printable(name.as_ref()));
        let less = left_out(names.len());
        if measure_text_width(&longer) + less.len() > width {
            break;
        }
        (text, more) = (longer, less);
    }
    text + &more
}

pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(count), if count == 1 { "" } else { "s" })
}
