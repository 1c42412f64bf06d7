//! A lattice in a few lines: its sizes, and its best-supported concepts by name.

use std::borrow::Cow;
use std::fmt;

use concepta::io::printable;
use concepta::{Concept, Context, Lattice};
use console::{Alignment, measure_text_width, pad_str, truncate_str};
use indicatif::HumanCount;

const SHOWN_CONCEPTS: usize = 12;
const INTENT_WIDTH: usize = 44;
const EXTENT_WIDTH: usize = 38;

/// The size of a result. It prints as its concepts and edges, in words.
pub struct Sizes {
    objects: usize,
    attributes: usize,
    concepts: u64,
    /// The edges and the threshold in force, which only a lattice has.
    lattice: Option<(u64, u32)>,
}

impl Sizes {
    pub fn of(lattice: &Lattice) -> Self {
        let sizes = Self::without_edges(lattice.context(), lattice.len() as u64);
        Self { lattice: Some((lattice.edge_count() as u64, lattice.min_support())), ..sizes }
    }

    pub fn without_edges(context: &Context, concepts: u64) -> Self {
        let (objects, attributes) = (context.object_count(), context.attribute_count());
        Self { objects, attributes, concepts, lattice: None }
    }

    pub fn json(&self) -> String {
        let Self { objects, attributes, concepts, lattice } = self;
        let more = lattice.map_or_else(String::new, |(edges, min_support)| {
            format!(r#", "edges": {edges}, "min_support": {min_support}"#)
        });
        format!(
            r#"{{"objects": {objects}, "attributes": {attributes}, "concepts": {concepts}{more}}}"#
        )
    }
}

impl fmt::Display for Sizes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&counted(self.concepts, "concept"))?;
        if let Some((edges, min_support)) = self.lattice {
            write!(f, " and {}", counted(edges, "edge"))?;
            if min_support > 0 {
                write!(f, " (support at least {})", HumanCount(min_support.into()))?;
            }
        }
        Ok(())
    }
}

pub fn summary(name: &str, lattice: &Lattice) -> String {
    let context = lattice.context();
    let mut text = format!(
        "{}: {}, {}, {}\n{}: {}\n\n",
        printable(name),
        counted(context.object_count() as u64, "object"),
        counted(context.attribute_count() as u64, "attribute"),
        counted(context.incidence_count(), "incidence"),
        if lattice.min_support() > 0 { "Iceberg" } else { "Lattice" },
        Sizes::of(lattice),
    );
    if lattice.is_empty() {
        return text + "No concept has that many objects. Lower --min-support.\n";
    }

    let best = lattice.best(SHOWN_CONCEPTS);
    let mut rows = vec![["Support", "", "Attributes", "Objects"].map(String::from)];
    rows.extend(best.iter().map(|&id| row(context, lattice.concept(id))));
    text += &table(&rows);
    if lattice.len() > best.len() {
        let rest = HumanCount((lattice.len() - best.len()) as u64);
        text +=
            &format!("\n{rest} more: `concepta concepts` lists all; -o FILE.json saves them.\n");
    }
    text
}

fn row(context: &Context, concept: Concept<'_>) -> [String; 4] {
    let (intent, extent) = (concept.intent(), concept.extent());
    let share = match context.object_count() {
        0 => String::new(),
        // Rounded down, so that 100% means every object.
        objects => format!("{}%", u64::from(concept.support()) * 100 / objects as u64),
    };
    let attributes = intent.iter().map(|&attribute| context.attribute_name(attribute).into());
    let objects = extent.iter().map(|&object| match context.given_name(object) {
        Some(name) => name.into(),
        None => format!("#{}", context.object_name(object)).into(),
    });
    let support = HumanCount(concept.support().into()).to_string();
    [support, share, list(attributes, INTENT_WIDTH), list(objects, EXTENT_WIDTH)]
}

/// As many names as fit in the width, and the number left out.
fn list<'a>(mut names: impl ExactSizeIterator<Item = Cow<'a, str>>, width: usize) -> String {
    let left_out = |count: usize| match count {
        0 => String::new(),
        _ => format!(" +{}", HumanCount(count as u64)),
    };
    let Some(first) = names.next() else { return "(none)".into() };
    let mut more = left_out(names.len());
    let mut text = truncate_str(&printable(&first), width - more.len(), "…").into_owned();
    while let Some(name) = names.next() {
        let (longer, less) = (format!("{text}, {}", printable(&name)), left_out(names.len()));
        if measure_text_width(&longer) + less.len() > width {
            break;
        }
        (text, more) = (longer, less);
    }
    text + &more
}

fn table(rows: &[[String; 4]]) -> String {
    let [support, share, intent] = [0, 1, 2].map(|column| {
        rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or_default()
    });
    let line = |row: &[String; 4]| {
        let attributes = pad_str(&row[2], intent, Alignment::Left, None);
        format!("{:>support$} {:>share$}  {attributes}  {}\n", row[0], row[1], row[3])
    };
    rows.iter().map(line).collect()
}

fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(count), if count == 1 { "" } else { "s" })
}
