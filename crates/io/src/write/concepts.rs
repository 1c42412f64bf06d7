//! Concepts written one by one, as lines of text.

use std::io::Write;
use std::ops::ControlFlow;

use concepta_core::{AttributeId, Context, ObjectId};

use super::json::{Document, JSON_DEGREES};
use super::names::{LIST_SEPARATOR, Names, list_member};
use super::ordered::{self, BATCH_ITEMS};
use super::source::Source;
use super::{WriteError, push_number};
use crate::escape::{is_formula, json_string, printable};

/// The concepts of a source, and how to write them. Each method returns their number.
pub(super) struct List<'a, S> {
    pub source: &'a S,
    pub threads: usize,
    pub with_extents: bool,
}

impl<S: Source> List<'_, S> {
    pub fn text(&self, out: impl Write + Send) -> Result<u64, WriteError> {
        let (attributes, objects) = self.names(", ", |name| printable(name).into_owned());
        self.write(out, |text, found| {
            push_number(text, found.support);
            text.push(b'\t');
            attributes.push(text, found.attributes());
            if let Some(objects) = &objects {
                text.push(b'\t');
                objects.push(text, found.objects());
            }
            found.push_degrees(text, ["\t", ", ", ""]);
            text.push(b'\n');
        })
    }

    pub fn csv(&self, mut out: impl Write + Send) -> Result<u64, WriteError> {
        fn push_cell(text: &mut Vec<u8>, names: &Names, ids: impl ExactSizeIterator<Item = usize>) {
            text.extend_from_slice(b",\"");
            let start = text.len();
            names.push(text, ids);
            if is_formula(&text[start..]) {
                text.insert(start, b'\'');
            }
            text.push(b'"');
        }
        let (attributes, objects) =
            self.names(LIST_SEPARATOR, |name| list_member(name).replace('"', "\"\""));
        let columns = 2 + usize::from(self.with_extents) + usize::from(self.has_degrees());
        writeln!(out, "{}", ["support", "intent", "extent", "degrees"][..columns].join(","))?;
        self.write(out, |text, found| {
            push_number(text, found.support);
            push_cell(text, &attributes, found.attributes());
            if let Some(objects) = &objects {
                push_cell(text, objects, found.objects());
            }
            found.push_degrees(text, [",\"", LIST_SEPARATOR, "\""]);
            text.push(b'\n');
        })
    }

    pub fn json_lines(&self, out: impl Write + Send) -> Result<u64, WriteError> {
        let (attributes, objects) = self.names(",", json_string);
        self.write(out, |text, found| {
            text.extend_from_slice(b"{\"intent\":[");
            attributes.push(text, found.attributes());
            if let Some(objects) = &objects {
                text.extend_from_slice(b"],\"extent\":[");
                objects.push(text, found.objects());
            }
            found.push_degrees(text, JSON_DEGREES);
            text.extend_from_slice(b"],\"support\":");
            push_number(text, found.support);
            text.extend_from_slice(b"}\n");
        })
    }

    pub fn json(&self, mut out: impl Write + Send) -> Result<u64, WriteError> {
        let document = Document::start(self.source.context(), &mut out)?;
        let count = self.write(&mut out, |text, found| document.push_concept(text, &found))?;
        document.end(out)?;
        Ok(count)
    }

    /// The names of the attributes, and those of the objects if they are needed.
    pub fn names(&self, separator: &str, escape: fn(&str) -> String) -> (Names, Option<Names>) {
        let context = self.source.context();
        let objects = self.with_extents.then(|| Names::objects(context, separator, escape));
        (Names::attributes(context, separator, escape), objects)
    }

    /// Whether each object of an extent is written with its degree in the concept.
    pub fn has_degrees(&self) -> bool {
        self.with_extents && self.source.context().has_degrees()
    }

    /// The threads to start. This one counts as well, unless it only deals out the batches.
    pub fn workers(&self) -> usize {
        self.threads - usize::from(S::IS_BUSY || self.threads == 1)
    }

    /// Writes what `push` makes of each concept.
    pub fn write(
        &self,
        out: impl Write + Send,
        push: impl Fn(&mut Vec<u8>, Found<'_>) + Sync,
    ) -> Result<u64, WriteError> {
        let graded = self.has_degrees().then(|| self.source.context());
        let format = |batch: Batch, text: &mut Vec<u8>| {
            let mut start = 0;
            for (place, &(end, support)) in (batch.first_place..).zip(&batch.concepts) {
                let intent = &batch.attributes[std::mem::replace(&mut start, end)..end];
                let extent = self.with_extents.then(|| self.source.extent(place, intent));
                push(text, Found { place, intent, support, extent, graded });
            }
        };
        let mut count = 0;
        ordered::write(out, self.workers(), format, |submit| {
            let mut batch = Batch::default();
            let searched = self.source.for_each(|intent, support| {
                count += 1;
                batch.attributes.extend_from_slice(intent);
                batch.concepts.push((batch.attributes.len(), support));
                batch.items += 1 + intent.len();
                batch.items += if self.with_extents { support as usize } else { 0 };
                if batch.items < BATCH_ITEMS {
                    return ControlFlow::Continue(());
                }
                let next = Batch { first_place: count, ..Batch::default() };
                submit(std::mem::replace(&mut batch, next))
            });
            let _ = submit(batch);
            searched
        })??;
        Ok(count as u64)
    }
}

pub(super) struct Found<'a> {
    pub place: usize,
    pub support: u32,
    intent: &'a [AttributeId],
    extent: Option<Vec<ObjectId>>,
    /// The context, if degrees are to be written.
    graded: Option<&'a Context>,
}

impl Found<'_> {
    pub fn attributes(&self) -> impl ExactSizeIterator<Item = usize> {
        self.intent.iter().map(|attribute| attribute.index())
    }

    /// Appends the objects' degrees in the concept, if they are to be written.
    pub fn push_degrees(&self, text: &mut Vec<u8>, [before, between, after]: [&str; 3]) {
        let (Some(context), Some(extent)) = (self.graded, &self.extent) else { return };
        text.extend_from_slice(before.as_bytes());
        for (place, &object) in extent.iter().enumerate() {
            let separator = if place == 0 { "" } else { between };
            let degree = context.degree(object, self.intent);
            write!(text, "{separator}{degree}").expect("a vector takes any bytes");
        }
        text.extend_from_slice(after.as_bytes());
    }

    pub fn has_extent(&self) -> bool {
        self.extent.is_some()
    }

    pub fn objects(&self) -> impl ExactSizeIterator<Item = usize> {
        self.extent.as_deref().unwrap_or_default().iter().map(|object| object.index())
    }
}

/// Consecutive concepts on their way from the source to a worker.
#[derive(Default)]
struct Batch {
    first_place: usize,
    attributes: Vec<AttributeId>,
    /// Each concept's end in `attributes`, and its support.
    concepts: Vec<(usize, u32)>,
    /// The numbers and names in its text.
    items: usize,
}
