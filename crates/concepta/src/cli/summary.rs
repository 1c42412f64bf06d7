//! A lattice in a few lines: its sizes, and its best concepts by name.

use std::fmt;

use crate::io::{Field, measure_text};
use crate::{AocPoset, Context, Criteria, Diagram, EaLattice, Lattice, Listing, Size};
use indicatif::HumanCount;

use crate::cli::json;
use crate::cli::table::{self, Table, counted};

pub const SHOWN_CONCEPTS: usize = 12;

/// The room for objects beside columns of measures.
const NARROW_EXTENT: usize = 24;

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

/// A lattice, or what is shown in its place.
pub enum View<'a> {
    Lattice(&'a Lattice),
    /// Some of its concepts, with their measures.
    Chosen(&'a Lattice, Listing<'a>),
    Ea(EaLattice<'a>),
    /// With the criterion that it was built under.
    Aoc(AocPoset<'a>, Size),
}

impl<'a> View<'a> {
    pub fn of(lattice: &'a Lattice) -> Self {
        Self::Lattice(lattice)
    }

    pub fn lattice(&self) -> Option<&'a Lattice> {
        match self {
            Self::Lattice(lattice) | Self::Chosen(lattice, _) => Some(lattice),
            Self::Ea(ea) => Some(ea.lattice()),
            Self::Aoc(..) => None,
        }
    }

    pub fn context(&self) -> &Context {
        match self {
            Self::Lattice(lattice) | Self::Chosen(lattice, _) => lattice.context(),
            Self::Ea(ea) => ea.context(),
            Self::Aoc(poset, _) => poset.context(),
        }
    }

    pub fn size(&self) -> Size {
        match self {
            Self::Aoc(_, size) => *size,
            _ => self.lattice().map(Lattice::size).unwrap_or_default(),
        }
    }

    /// Lends the nodes in their order. Those past `needed` may be missing, to save sorting them.
    pub fn with_diagram<T>(
        &self,
        needed: Option<usize>,
        work: impl FnOnce(&dyn Diagram) -> T,
    ) -> T {
        match self {
            Self::Lattice(lattice) => {
                work(&lattice.select(&Criteria { count: needed, ..Criteria::default() }))
            }
            Self::Chosen(_, listing) => work(listing),
            Self::Ea(ea) => work(ea),
            Self::Aoc(poset, _) => work(poset),
        }
    }

    /// The sizes of what was built, whichever of its concepts were chosen.
    pub fn sizes(&self) -> Sizes {
        match self {
            Self::Chosen(lattice, _) => View::of(lattice).listed_sizes(),
            _ => self.listed_sizes(),
        }
    }

    pub fn listed_sizes(&self) -> Sizes {
        let (concepts, edges) = match self {
            Self::Lattice(lattice) => (lattice.len(), lattice.edge_count()),
            _ => self.with_diagram(None, |it| (it.node_count(), it.edge_count())),
        };
        let min_support = match self {
            Self::Aoc(poset, _) => poset.min_support(),
            _ => self.lattice().map_or(0, Lattice::min_support),
        };
        let is_shaped = self.lattice().is_some_and(Lattice::is_shaped);
        let order = Some(Order { edges: edges as u64, min_support, is_shaped });
        Sizes { order, ..Sizes::without_edges(self.context(), concepts as u64) }
    }

    /// The sizes, with the number of concepts that a choice found and, if asked, the first of them.
    pub fn json(&self, with_best: bool) -> json::Object {
        let Self::Chosen(lattice, listing) = self else { return self.sizes().json() };
        let (json, fields) = (self.sizes().json(), Field::of(listing.measures()));
        let json = json.with("selected", listing.passed());
        let concept = |(place, &id)| {
            let (concept, values) = (lattice.concept(id), listing.values_at(place));
            let plain = json::concept(concept.attribute_names(), concept.support());
            fields.iter().fold(plain, |json, field| json.with(field.name, field.value(&values)))
        };
        let best = || json::array(listing.concepts().iter().enumerate().map(concept));
        if with_best { json.with("best", best()) } else { json }
    }

    /// A line on the context, and one on the lattice.
    pub fn headline(&self, name: &str) -> String {
        let context = self.context();
        let sort = match self {
            Self::Ea(_) => "EA-lattice",
            Self::Aoc(..) => "AOC-poset",
            _ if self.lattice().is_some_and(|lattice| lattice.min_support() > 0) => "Iceberg",
            _ => "Lattice",
        };
        format!(
            "{name}: {}, {}, {}\n{sort}: {}\n",
            counted(context.object_count() as u64, "object"),
            counted(context.attribute_count() as u64, "attribute"),
            counted(context.incidence_count(), "incidence"),
            self.sizes(),
        )
    }

    /// A table of the first nodes.
    pub fn first(&self, count: usize) -> String {
        self.with_diagram(Some(count), |diagram| first_nodes(diagram, count))
    }

    pub fn summary(&self, name: &str) -> String {
        let (mut text, built) = (self.headline(name), self.sizes());
        if built.concepts == 0 && built.order.is_some_and(|order| order.min_support > 0) {
            return text + "\nNo concept has that many objects. Lower --min-support.\n";
        }
        let (listed, shown, advice) = match self {
            Self::Chosen(_, listing) => {
                let advice = "--show all lists them; -o FILE.csv saves them";
                (listing.passed() as u64, listing.node_count(), advice)
            }
            Self::Lattice(_) => {
                let advice = "`concepta concepts` lists all; -o FILE.json saves them";
                (built.concepts, SHOWN_CONCEPTS, advice)
            }
            Self::Ea(_) | Self::Aoc(..) => {
                (built.concepts, SHOWN_CONCEPTS, "-o FILE.json saves all")
            }
        };
        if listed < built.concepts {
            text += &format!("Selected: {}\n", counted(listed, "concept"));
        }
        if listed > 0 {
            text += &self.first(shown);
        }
        match listed.saturating_sub(shown as u64) {
            0 => text,
            rest => format!("{text}\n{} more: {advice}.\n", HumanCount(rest)),
        }
    }
}

fn first_nodes(diagram: &dyn Diagram, count: usize) -> String {
    let (context, measures) = (diagram.context(), diagram.measures());
    let values: Vec<_> =
        (0..count.min(diagram.node_count())).map(|at| diagram.values_at(at)).collect();
    // The heading's figures, and then each node's.
    let mut figures = vec![String::new(); values.len() + 1];
    for (column, &measure) in measures.iter().enumerate() {
        let (initial, rest) = measure.name().split_at(1);
        let mut cells = vec![initial.to_uppercase() + rest];
        cells.extend(values.iter().map(|values| measure_text(measure, values[column])));
        let width = cells.iter().map(String::len).max().unwrap_or_default();
        figures
            .iter_mut()
            .zip(cells)
            .for_each(|(line, cell)| *line += &format!("{cell:>width$}  "));
    }

    let (mut table, mut intent) = (Table::default(), Vec::new());
    table.heading("Support", &format!("{}Attributes", figures[0]), "Objects");
    for (place, figures) in figures[1..].iter().enumerate() {
        diagram.intent_at(place, &mut intent);
        let extent = diagram.extent_at(place);
        if measures.is_empty() {
            table.concept(context, &intent, &extent);
        } else {
            let attributes = format!("{figures}{}", table::attributes(context, &intent));
            let objects = table::objects(context, &intent, &extent, NARROW_EXTENT);
            table.row(extent.len() as u64, context.object_count(), [attributes, objects]);
        }
    }
    match values.iter().flatten().all(|value| value.is_exact()) {
        true => table.to_string(),
        false => {
            format!("{table}\nA stability given as a..b is not exact: those are its bounds.\n")
        }
    }
}
