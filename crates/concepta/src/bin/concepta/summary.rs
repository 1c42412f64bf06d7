//! A lattice in a few lines: its sizes, and its best-supported concepts by name.

use std::fmt;

use concepta::{Context, EaLattice, Lattice};
use indicatif::HumanCount;

use crate::json;
use crate::table::{Table, counted};

const SHOWN_CONCEPTS: usize = 12;

/// The size of a result. It prints as its concepts and edges, in words.
pub struct Sizes {
    objects: usize,
    attributes: usize,
    pub concepts: u64,
    order: Option<Order>,
}

/// What a lattice has and a list of concepts does not.
#[derive(Clone, Copy)]
struct Order {
    edges: u64,
    min_support: u32,
    is_shaped: bool,
}

impl Sizes {
    pub fn without_edges(context: &Context, concepts: u64) -> Self {
        let (objects, attributes) = (context.object_count(), context.attribute_count());
        Self { objects, attributes, concepts, order: None }
    }

    pub fn json(&self) -> json::Object {
        let sizes = json::Object::default()
            .with("objects", self.objects)
            .with("attributes", self.attributes)
            .with("concepts", self.concepts);
        match self.order {
            Some(order) => sizes.with("edges", order.edges).with("min_support", order.min_support),
            None => sizes,
        }
    }
}

impl fmt::Display for Sizes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&counted(self.concepts, "concept"))?;
        let Some(Order { edges, min_support, is_shaped }) = self.order else { return Ok(()) };
        write!(f, " and {}", counted(edges, "edge"))?;
        match (HumanCount(min_support.into()), is_shaped) {
            (HumanCount(0), false) => Ok(()),
            (HumanCount(0), true) => write!(f, " (compressed)"),
            (least, false) => write!(f, " (support at least {least})"),
            (least, true) => write!(f, " (support at least {least}, and expansions)"),
        }
    }
}

/// A lattice, or its EA-lattice in its place.
pub struct View<'a> {
    pub lattice: &'a Lattice,
    pub ea: Option<EaLattice<'a>>,
}

impl<'a> View<'a> {
    pub fn of(lattice: &'a Lattice) -> Self {
        Self { lattice, ea: None }
    }

    pub fn sizes(&self) -> Sizes {
        let Self { lattice, ea } = self;
        let (concepts, edges) = match ea {
            Some(ea) => (ea.nodes().len(), ea.edge_count()),
            None => (lattice.len(), lattice.edge_count()),
        };
        let (min_support, is_shaped) = (lattice.min_support(), lattice.is_shaped());
        let order = Some(Order { edges: edges as u64, min_support, is_shaped });
        Sizes { order, ..Sizes::without_edges(lattice.context(), concepts as u64) }
    }

    /// A line on the context, and one on the lattice.
    pub fn headline(&self, name: &str) -> String {
        let context = self.lattice.context();
        let sort = match self.ea {
            Some(_) => "EA-lattice",
            None if self.lattice.min_support() > 0 => "Iceberg",
            None => "Lattice",
        };
        format!(
            "{name}: {}, {}, {}\n{sort}: {}\n",
            counted(context.object_count() as u64, "object"),
            counted(context.attribute_count() as u64, "attribute"),
            counted(context.incidence_count(), "incidence"),
            self.sizes(),
        )
    }

    pub fn summary(&self, name: &str) -> String {
        let (text, context) = (self.headline(name), self.lattice.context());
        if self.lattice.is_empty() {
            return text + "\nNo concept has that many objects. Lower --min-support.\n";
        }
        let mut table = Table::default();
        table.heading("Support", "Attributes", "Objects");
        let advice = if let Some(ea) = &self.ea {
            for &node in ea.nodes().iter().take(SHOWN_CONCEPTS) {
                table.concept(context, &ea.intent(node), &ea.extent(node));
            }
            "-o FILE.json saves all"
        } else {
            for id in self.lattice.best(SHOWN_CONCEPTS) {
                let concept = self.lattice.concept(id);
                table.concept(context, &concept.intent(), &concept.extent());
            }
            "`concepta concepts` lists all; -o FILE.json saves them"
        };
        match self.sizes().concepts.saturating_sub(SHOWN_CONCEPTS as u64) {
            0 => format!("{text}{table}"),
            rest => format!("{text}{table}\n{} more: {advice}.\n", HumanCount(rest)),
        }
    }
}
