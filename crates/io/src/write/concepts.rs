//! Concepts written one by one, as a search finds them or as a lattice lists them.

use std::io::Write;
use std::ops::ControlFlow;

use concepta_core::{AttributeId, Context, Lattice, Miner};

use super::json::Document;
use super::ordered::{self, BATCH_ITEMS};
use super::{ConceptFormat, WriteError, push_number};
use crate::escape::{json_string, printable};

/// Where the concepts come from.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Search(&'a Miner<'a>),
    Held(&'a Lattice),
}

pub(super) fn write(
    source: Source,
    context: &Context,
    format: ConceptFormat,
    threads: usize,
    mut out: impl Write + Send,
) -> Result<u64, WriteError> {
    let search = Search { source, context, threads, with_extents: format == ConceptFormat::Json };
    match format {
        ConceptFormat::Text => {
            let names = Names::new(context, ", ", |name| printable(name).into_owned());
            search.write(out, |text, found| {
                push_number(text, found.support);
                text.push(b'\t');
                names.push(text, found.intent);
                text.push(b'\n');
            })
        }
        ConceptFormat::JsonLines => {
            let names = Names::new(context, ",", json_string);
            search.write(out, |text, found| {
                text.extend_from_slice(b"{\"intent\":[");
                names.push(text, found.intent);
                text.extend_from_slice(b"],\"support\":");
                push_number(text, found.support);
                text.extend_from_slice(b"}\n");
            })
        }
        ConceptFormat::Json => {
            let document = Document::start(context, &mut out)?;
            let count = search.write(&mut out, |text, found| {
                document.push_concept(
                    text,
                    found.is_first,
                    found.intent,
                    &context.extent(found.intent),
                );
            })?;
            document.end(out)?;
            Ok(count)
        }
    }
}

struct Found<'a> {
    is_first: bool,
    intent: &'a [AttributeId],
    support: u32,
}

/// Consecutive concepts on their way from the search to a worker.
#[derive(Default)]
struct Batch {
    is_first: bool,
    attributes: Vec<AttributeId>,
    /// Each concept's end in `attributes`, and its support.
    concepts: Vec<(usize, u32)>,
    /// The numbers and names in its text.
    items: usize,
}

impl Batch {
    fn iter(&self) -> impl Iterator<Item = Found<'_>> {
        let mut start = 0;
        self.concepts.iter().enumerate().map(move |(index, &(end, support))| Found {
            is_first: self.is_first && index == 0,
            intent: &self.attributes[std::mem::replace(&mut start, end)..end],
            support,
        })
    }
}

struct Search<'a> {
    source: Source<'a>,
    context: &'a Context,
    threads: usize,
    with_extents: bool,
}

impl Search<'_> {
    fn for_each(
        &self,
        mut visit: impl FnMut(&[AttributeId], u32) -> ControlFlow<()>,
    ) -> concepta_core::Result<()> {
        match self.source {
            Source::Search(miner) => miner.for_each(self.context, visit),
            Source::Held(lattice) => {
                let mut concepts = lattice.listing().into_iter().map(|id| lattice.concept(id));
                let _ = concepts.try_for_each(|held| visit(&held.intent(), held.support()));
                Ok(())
            }
        }
    }

    fn write(
        &self,
        out: impl Write + Send,
        push: impl Fn(&mut Vec<u8>, Found<'_>) + Sync,
    ) -> Result<u64, WriteError> {
        let format = |batch: Batch, text: &mut Vec<u8>| batch.iter().for_each(|c| push(text, c));
        let mut count = 0;
        // The search keeps this thread busy.
        ordered::write(out, self.threads - 1, format, |submit| {
            let mut batch = Batch { is_first: true, ..Batch::default() };
            let searched = self.for_each(|intent, support| {
                count += 1;
                batch.attributes.extend_from_slice(intent);
                batch.concepts.push((batch.attributes.len(), support));
                batch.items += 1 + intent.len();
                batch.items += if self.with_extents { support as usize } else { 0 };
                if batch.items < BATCH_ITEMS {
                    return ControlFlow::Continue(());
                }
                submit(std::mem::take(&mut batch))
            });
            let _ = submit(batch);
            searched
        })??;
        Ok(count)
    }
}

/// Each attribute's name, escaped once and with the separator after it.
struct Names {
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
}

impl Names {
    fn new(context: &Context, separator: &str, escape: impl Fn(&str) -> String) -> Self {
        let name = |attribute| {
            let name = escape(context.attribute_name(attribute)) + separator;
            if name.len() > Name::SHORT {
                return Name::Long(name);
            }
            let mut padded = [0; Name::SHORT];
            padded[..name.len()].copy_from_slice(name.as_bytes());
            Name::Short(padded, name.len() as u8)
        };
        Self { names: context.attributes().map(name).collect(), separator: separator.len() }
    }

    #[inline]
    fn push(&self, text: &mut Vec<u8>, intent: &[AttributeId]) {
        for attribute in intent {
            match &self.names[attribute.index()] {
                Name::Short(padded, length) => {
                    let end = text.len() + usize::from(*length);
                    text.extend_from_slice(padded);
                    text.truncate(end);
                }
                Name::Long(name) => text.extend_from_slice(name.as_bytes()),
            }
        }
        if !intent.is_empty() {
            text.truncate(text.len() - self.separator);
        }
    }
}
