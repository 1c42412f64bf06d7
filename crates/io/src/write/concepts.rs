//! Concepts written one by one, as lines of text.

use std::io::Write;
use std::ops::ControlFlow;

use concepta_core::{AttributeId, Bounds, Context, ObjectId};

use super::figures::{Field, measure_text};
use super::json::{Document, JSON_DEGREES};
use super::names::{LIST_SEPARATOR, Names, csv_member};
use super::ordered::{self, BATCH_ITEMS};
use super::source::Source;
use super::{WriteError, latex, push_number};
use crate::escape::{json_string, printable};

/// The concepts of a source, and how to write them. Each method returns their number.
pub(super) struct List<'a, S> {
    pub source: &'a S,
    pub threads: usize,
    pub with_extents: bool,
    pub fields: Vec<Field>,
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
            for (&measure, &value) in self.source.measures().iter().zip(&found.values) {
                text.extend(
                    format!("\t{} {}", measure.name(), measure_text(measure, value)).bytes(),
                );
            }
            text.push(b'\n');
        })
    }

    pub fn latex(&self, mut out: impl Write + Send) -> Result<u64, WriteError> {
        let ((attributes, objects), measures) =
            (self.names(", ", latex::text), self.source.measures());
        let titles: Vec<_> = measures.iter().map(|measure| measure.name()).collect();
        let lists = 1 + usize::from(self.with_extents) + usize::from(self.has_degrees());
        let lists = &["intent", "extent", "degrees"][..lists];
        latex::start(&mut out, &[&["support"], &titles[..]].concat(), lists)?;
        let count = self.write(&mut out, |text, found| {
            push_number(text, found.support);
            for (&measure, &value) in measures.iter().zip(&found.values) {
                text.extend(format!(" & {}", measure_text(measure, value)).bytes());
            }
            text.extend_from_slice(b" & ");
            attributes.push_or(text, found.attributes(), latex::EMPTY_SET);
            if let Some(objects) = &objects {
                text.extend_from_slice(b" & ");
                objects.push_or(text, found.objects(), latex::EMPTY_SET);
            }
            found.push_degrees(text, [" & ", ", ", ""]);
            text.extend_from_slice(latex::ROW_END);
        })?;
        latex::end(out)?;
        Ok(count)
    }

    pub fn csv(&self, mut out: impl Write + Send) -> Result<u64, WriteError> {
        let (attributes, objects) = self.names(LIST_SEPARATOR, csv_member);
        let mut titles = vec!["support", "intent"];
        titles.extend(self.with_extents.then_some("extent"));
        titles.extend(self.has_degrees().then_some("degrees"));
        titles.extend(self.fields.iter().map(|field| field.name));
        writeln!(out, "{}", titles.join(","))?;
        self.write(out, |text, found| {
            push_number(text, found.support);
            text.push(b',');
            attributes.push_cell(text, found.attributes());
            if let Some(objects) = &objects {
                text.push(b',');
                objects.push_cell(text, found.objects());
            }
            found.push_degrees(text, [",\"", LIST_SEPARATOR, "\""]);
            for field in &self.fields {
                text.push(b',');
                field.push(text, &found.values);
            }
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
            self.fields.iter().for_each(|field| field.push_entry(text, &found.values));
            text.extend_from_slice(b"}\n");
        })
    }

    pub fn json(&self, mut out: impl Write + Send) -> Result<u64, WriteError> {
        let document = Document::start(self.source.context(), &mut out)?;
        let count =
            self.write(&mut out, |text, found| document.push_concept(text, &found, &self.fields))?;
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
                let values =
                    if self.fields.is_empty() { vec![] } else { self.source.values(place) };
                push(text, Found { place, intent, support, extent, graded, values });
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
    pub values: Vec<Bounds>,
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
