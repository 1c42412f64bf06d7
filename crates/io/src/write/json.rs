//! JSON documents: that of a context, and the parts that a lattice and a list of concepts share.

use std::io::{self, BufWriter, Write};

use concepta_core::Context;

use super::concepts::Found;
use super::figures::Field;
use super::{names, push_number};
use crate::escape::json_string;

/// What stands before, between and after degrees that follow an open array.
pub(super) const JSON_DEGREES: [&str; 3] = ["],\"degrees\":[", ",", ""];

pub(super) struct Document {
    /// Each object's place in `"objects"`. Ids have gaps where objects were removed.
    places: Vec<u32>,
}

impl Document {
    /// Writes everything before the first concept.
    pub fn start(context: &Context, out: impl Write) -> io::Result<Self> {
        let mut out = BufWriter::with_capacity(64 << 10, out);
        out.write_all(b"{\n\"objects\":[")?;
        write_names(&mut out, names::of_objects(context))?;
        out.write_all(b"],\n\"attributes\":[")?;
        write_names(&mut out, names::of_attributes(context))?;
        out.write_all(b"],\n\"concepts\":[")?;
        out.flush()?;

        let mut places = vec![0; context.object_slots()];
        (0..).zip(context.objects()).for_each(|(place, object)| places[object.index()] = place);
        Ok(Self { places })
    }

    /// Appends an element of `"concepts"`, on a line of its own.
    pub fn push_concept(&self, text: &mut Vec<u8>, found: &Found, fields: &[Field]) {
        text.extend_from_slice(if found.place == 0 { b"\n" } else { b",\n" });
        text.extend_from_slice(b"{\"intent\":[");
        push_numbers(text, found.attributes().map(|attribute| attribute as u32));
        if found.has_extent() {
            text.extend_from_slice(b"],\"extent\":[");
            push_numbers(text, found.objects().map(|object| self.places[object]));
        }
        found.push_degrees(text, JSON_DEGREES);
        text.extend_from_slice(b"],\"support\":");
        push_number(text, found.support);
        fields.iter().for_each(|field| field.push_entry(text, &found.values));
        text.push(b'}');
    }

    /// Closes the last array and the document.
    pub fn end(self, mut out: impl Write) -> io::Result<()> {
        out.write_all(b"\n]\n}\n")
    }
}

pub(super) fn write_context(context: &Context, out: &mut impl Write) -> io::Result<()> {
    out.write_all(b"{\n\"objects\":[")?;
    write_names(out, names::of_objects(context))?;
    out.write_all(b"],\n\"properties\":[")?;
    write_names(out, names::of_attributes(context))?;
    out.write_all(b"],\n\"context\":[")?;
    let mut text = Vec::new();
    for (place, object) in context.objects().enumerate() {
        text.clear();
        text.extend_from_slice(if place == 0 { b"\n[" } else { b",\n[" });
        push_numbers(&mut text, context.object_intent(object).iter().map(|id| id.index() as u32));
        text.push(b']');
        out.write_all(&text)?;
    }
    out.write_all(b"\n]\n}\n")
}

fn write_names(
    out: &mut impl Write,
    names: impl Iterator<Item = impl AsRef<str>>,
) -> io::Result<()> {
    for (index, name) in names.enumerate() {
        if index > 0 {
            out.write_all(b",")?;
        }
        out.write_all(json_string(name.as_ref()).as_bytes())?;
    }
    Ok(())
}

fn push_numbers(text: &mut Vec<u8>, numbers: impl Iterator<Item = u32>) {
    for (index, number) in numbers.enumerate() {
        if index > 0 {
            text.push(b',');
        }
        push_number(text, number);
    }
}
