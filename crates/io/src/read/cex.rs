//! ConExp's XML, versions 1 and 2, which differ only in the diagrams that follow the context.
//!
//! A document type is skipped unread, so no entity that it declares is ever expanded.

use std::io::{self, BufRead, BufReader, Read};

use concepta_core::{AttributeId, Context};
use foldhash::HashMap;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};

use super::header::{Header, within_limits};
use super::{Cause, Fault, limits};
use crate::escape::excerpt;

/// The elements that hold the context.
#[derive(Clone, Copy, PartialEq)]
enum Element {
    Root,
    Contexts,
    Context,
    Attributes,
    Attribute,
    Objects,
    Object,
    Name,
    Intent,
    HasAttribute,
    Other,
}

impl Element {
    fn child(self, tag: &str) -> Self {
        match (self, tag) {
            (Self::Root, "Contexts") => Self::Contexts,
            (Self::Contexts, "Context") => Self::Context,
            (Self::Context, "Attributes") => Self::Attributes,
            (Self::Context, "Objects") => Self::Objects,
            (Self::Attributes, "Attribute") => Self::Attribute,
            (Self::Objects, "Object") => Self::Object,
            (Self::Attribute | Self::Object, "Name") => Self::Name,
            (Self::Object, "Intent") => Self::Intent,
            (Self::Intent, "HasAttribute") => Self::HasAttribute,
            _ => Self::Other,
        }
    }
}

pub(super) fn parse(text: impl Read) -> Result<Context, Fault> {
    let input = Metered { input: BufReader::new(text), line: 1, event_bytes: 0 };
    let mut reader = quick_xml::Reader::from_reader(input);
    reader.config_mut().expand_empty_elements = true;
    let (mut document, mut buffer) = (Document::default(), Vec::new());
    loop {
        buffer.clear();
        reader.get_mut().event_bytes = 0;
        let event = reader.read_event_into(&mut buffer);
        let line = reader.get_ref().line;
        if reader.get_ref().event_bytes > limits::LINE_BYTES {
            return Err(Cause::LONG_TOKEN.at(line));
        }
        let step = match event.map_err(invalid) {
            Ok(Event::Start(tag)) => document.start(&tag),
            Ok(Event::End(_)) => {
                document.end(line)?;
                Ok(())
            }
            Ok(Event::Text(text)) => document.text(&text.xml10_content()),
            Ok(Event::CData(text)) => document.text(&text.xml10_content()),
            Ok(Event::GeneralRef(reference)) => document.reference(&reference),
            Ok(Event::Eof) => return document.finish().map_err(|cause| cause.at(line)),
            other => other.map(drop),
        };
        step.map_err(|cause| cause.at(line))?;
    }
}

fn invalid(error: impl Into<quick_xml::Error>) -> Cause {
    match error.into() {
        quick_xml::Error::Io(error) => match std::sync::Arc::try_unwrap(error) {
            Ok(error) => error.into(),
            Err(shared) => Cause::Io(io::Error::other(shared)),
        },
        error => Cause::invalid("XML", error),
    }
}

#[derive(Default)]
struct Document {
    open: Vec<Element>,
    has_context: bool,
    header: Header,
    identified: HashMap<String, AttributeId>,
    /// The parts of the attribute or object that is open.
    identifier: String,
    name: String,
    row: Vec<AttributeId>,
}

impl Document {
    fn start(&mut self, tag: &BytesStart) -> Result<(), Cause> {
        let element = match (self.open.last(), tag.local_name().into_inner()) {
            (Some(parent), name) => parent.child(name),
            (None, "ConceptualSystem") => Element::Root,
            (None, name) => {
                let expected = "`ConceptualSystem`, the root element of a .cex file";
                return Err(Cause::expected(expected, name.as_bytes()));
            }
        };
        if self.open.len() == limits::NESTING {
            return Err(Cause::DEEP_NESTING);
        }
        self.open.push(element);
        match element {
            Element::Context if std::mem::replace(&mut self.has_context, true) => {
                let found = "a second; save each in a file of its own".into();
                return Err(Cause::Malformed { expected: "one context".into(), found });
            }
            Element::Attribute => self.identifier = value(tag, "Identifier")?,
            Element::HasAttribute => {
                let identifier = value(tag, "AttributeIdentifier")?;
                self.row.push(*self.identified.get(&identifier).ok_or_else(|| {
                    Cause::expected("the identifier of an attribute", identifier.as_bytes())
                })?);
            }
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, line: u64) -> Result<(), Fault> {
        match self.open.pop() {
            Some(Element::Attribute) => {
                let attribute = self.header.declare(self.name.trim_ascii(), line)?;
                if self.identified.insert(self.identifier.clone(), attribute).is_some() {
                    let expected = "an identifier that no other attribute has";
                    return Err(Cause::expected(expected, self.identifier.as_bytes()).at(line));
                }
            }
            Some(Element::Object) => {
                self.header.context.add_object(self.name.trim_ascii(), &self.row);
                within_limits(&self.header.context).map_err(|cause| cause.at(line))?;
            }
            _ => return Ok(()),
        }
        self.name.clear();
        self.row.clear();
        Ok(())
    }

    fn text(&mut self, text: &str) -> Result<(), Cause> {
        if self.open.last() == Some(&Element::Name) {
            self.name.push_str(text);
        }
        if self.name.len() > limits::LINE_BYTES { Err(Cause::LONG_TOKEN) } else { Ok(()) }
    }

    fn reference(&mut self, reference: &BytesRef) -> Result<(), Cause> {
        if let Some(character) = reference.resolve_char_ref().map_err(invalid)? {
            return self.text(character.encode_utf8(&mut [0; 4]));
        }
        self.text(resolve_xml_entity(reference).ok_or_else(|| {
            Cause::expected("one of the five entities of XML itself", reference.as_bytes())
        })?)
    }

    fn finish(self) -> Result<Context, Cause> {
        let expected = match (self.open.is_empty(), self.has_context) {
            (true, true) => return Ok(self.header.context),
            (true, false) => "a `Context` element",
            (false, _) => "`</ConceptualSystem>`",
        };
        Err(Cause::Malformed { expected: expected.into(), found: "the end of the file".into() })
    }
}

fn value(tag: &BytesStart, key: &str) -> Result<String, Cause> {
    match tag.try_get_attribute(key).map_err(invalid)? {
        Some(attribute) => Ok(attribute.value.trim_ascii().into()),
        None => Err(Cause::Malformed {
            expected: format!("a tag with `{key}`"),
            found: excerpt(tag.as_bytes()),
        }),
    }
}

/// Counts lines, and ends the input once a single event is past the limit.
struct Metered<R> {
    input: BufReader<R>,
    line: u64,
    event_bytes: usize,
}

impl<R: Read> BufRead for Metered<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.event_bytes > limits::LINE_BYTES { Ok(&[]) } else { self.input.fill_buf() }
    }

    fn consume(&mut self, length: usize) {
        self.line += memchr::memchr_iter(b'\n', &self.input.buffer()[..length]).count() as u64;
        self.event_bytes += length;
        self.input.consume(length);
    }
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}
