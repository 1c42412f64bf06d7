//! The parts of the JSON document that a lattice and a stream of concepts share.

use std::io::{self, BufWriter, Write};

use concepta_core::{AttributeId, Context, ObjectId};

use super::push_number;
use crate::escape::json_string;

pub(super) struct Document {
    /// Each object's place in `"objects"`. Ids have gaps where objects were removed.
    places: Vec<u32>,
}

impl Document {
    /// Writes everything before the first concept.
    pub fn start(context: &Context, out: impl Write) -> io::Result<Self> {
        let mut out = BufWriter::with_capacity(64 << 10, out);
        out.write_all(b"{\n\"objects\":[")?;
        write_names(&mut out, context.objects().map(|object| context.object_name(object)))?;
        out.write_all(b"],\n\"attributes\":[")?;
        write_names(&mut out, context.attributes().map(|id| context.attribute_name(id)))?;
        out.write_all(b"],\n\"concepts\":[")?;
        out.flush()?;

        let mut places = vec![0; context.object_slots()];
        (0..).zip(context.objects()).for_each(|(place, object)| places[object.index()] = place);
        Ok(Self { places })
    }

    /// Appends an element of `"concepts"`, on a line of its own.
    pub fn push_concept(
        &self,
        text: &mut Vec<u8>,
        is_first: bool,
        intent: &[AttributeId],
        extent: &[ObjectId],
    ) {
        text.extend_from_slice(if is_first { b"\n" } else { b",\n" });
        text.extend_from_slice(b"{\"intent\":[");
        push_numbers(text, intent.iter().map(|attribute| attribute.index() as u32));
        text.extend_from_slice(b"],\"extent\":[");
        push_numbers(text, extent.iter().map(|object| self.places[object.index()]));
        text.extend_from_slice(b"],\"support\":");
        push_number(text, extent.len());
        text.push(b'}');
    }

    /// Closes the last array and the document.
    pub fn end(self, mut out: impl Write) -> io::Result<()> {
        out.write_all(b"\n]\n}\n")
    }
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
