//! A lattice with its edges, as a JSON document or as GraphML.

use std::io::{self, Write};
use std::ops::Range;

use super::concepts::List;
use super::error::check_names;
use super::figures::Field;
use super::json::Document;
use super::names::{self, LIST_SEPARATOR, list_member};
use super::ordered::{self, BATCH_ITEMS};
use super::source::Held;
use super::{WriteError, push_number};
use crate::escape::xml_text;

/// A generous guess at the number of a concept's upper covers.
const EDGES_PER_CONCEPT: usize = 16;

impl List<'_, Held<'_>> {
    pub fn json_with_edges(&self, mut out: impl Write + Send) -> Result<(), WriteError> {
        let document = Document::start(self.source.0.context(), &mut out)?;
        self.write(&mut out, |text, found| document.push_concept(text, &found, &self.fields))?;
        out.write_all(b"\n],\n\"edges\":[")?;
        let (diagram, mut covers) = (self.source.0, Vec::new());
        let first = (0..diagram.node_count()).find(|&place| {
            diagram.upper_covers_at(place, &mut covers);
            !covers.is_empty()
        });
        self.write_edges(&mut out, |text, lower, index, upper| {
            text.extend_from_slice(match index {
                0 if Some(lower) == first => b"\n[",
                0 => b",\n[",
                _ => b",[",
            });
            push_number(text, lower);
            text.push(b',');
            push_number(text, upper);
            text.push(b']');
        })?;
        Ok(document.end(out)?)
    }

    pub fn graphml(&self, mut out: impl Write + Send) -> Result<(), WriteError> {
        let context = self.source.0.context();
        check_names("GraphML", names::of_attributes(context), xml_fault)?;
        if self.with_extents {
            check_names("GraphML", names::of_objects(context), xml_fault)?;
        }
        let (attributes, objects) = self.names(LIST_SEPARATOR, |name| xml_text(&list_member(name)));
        out.write_all(
            graphml_start(self.with_extents, self.has_degrees(), &self.fields).as_bytes(),
        )?;
        self.write(&mut out, |text, found| {
            text.extend_from_slice(b"<node id=\"c");
            push_number(text, found.place);
            text.extend_from_slice(b"\"><data key=\"support\">");
            push_number(text, found.support);
            text.extend_from_slice(b"</data><data key=\"intent\">");
            attributes.push(text, found.attributes());
            if let Some(objects) = &objects {
                text.extend_from_slice(b"</data><data key=\"extent\">");
                objects.push(text, found.objects());
            }
            found.push_degrees(text, ["</data><data key=\"degrees\">", LIST_SEPARATOR, ""]);
            for field in &self.fields {
                text.extend(format!("</data><data key=\"{}\">", field.name).bytes());
                field.push(text, &found.values);
            }
            text.extend_from_slice(b"</data></node>\n");
        })?;
        self.write_edges(&mut out, |text, lower, _, upper| {
            text.extend_from_slice(b"<edge source=\"c");
            push_number(text, lower);
            text.extend_from_slice(b"\" target=\"c");
            push_number(text, upper);
            text.extend_from_slice(b"\"/>\n");
        })?;
        Ok(out.write_all(b"</graph>\n</graphml>\n")?)
    }

    /// Writes the edges in order. `push` gets the lower end, the edge's index among those of that
    /// concept, and the upper end.
    fn write_edges(
        &self,
        out: impl Write + Send,
        push: impl Fn(&mut Vec<u8>, usize, usize, u32) + Sync,
    ) -> io::Result<()> {
        let lattice = self.source.0;
        let format = |batch: Range<usize>, text: &mut Vec<u8>| {
            let mut uppers = Vec::new();
            for lower in batch {
                lattice.upper_covers_at(lower, &mut uppers);
                uppers.sort_unstable();
                uppers
                    .iter()
                    .enumerate()
                    .for_each(|(index, &upper)| push(text, lower, index, upper));
            }
        };
        let step = BATCH_ITEMS / EDGES_PER_CONCEPT;
        ordered::write_ranges(out, self.workers(), lattice.node_count(), step, format)
    }
}

fn graphml_start(with_extents: bool, with_degrees: bool, fields: &[Field]) -> String {
    let mut keys = vec![("support", "long"), ("intent", "string")];
    keys.extend(with_extents.then_some(("extent", "string")));
    keys.extend(with_degrees.then_some(("degrees", "string")));
    keys.extend(fields.iter().map(|it| (it.name, if it.is_whole { "long" } else { "double" })));
    let key = |(name, kind): &(&str, &str)| {
        format!("<key id=\"{name}\" for=\"node\" attr.name=\"{name}\" attr.type=\"{kind}\"/>\n")
    };
    let keys: String = keys.iter().map(key).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n\
         {keys}<graph id=\"lattice\" edgedefault=\"directed\">\n"
    )
}

/// XML 1.0 has no way to write these, not even by number.
fn xml_fault(name: &str) -> Option<&'static str> {
    let is_barred = |c| matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    name.contains(is_barred).then_some("has a control character")
}
