//! What `query` says about a set of attributes.

use std::fmt;

use crate::{AttributeId, ClosedSet, Context, ObjectId};
use indicatif::HumanCount;

use crate::cli::json;
use crate::cli::table::{self, Table, counted, without};

const SHOWN_CONCEPTS: usize = 8;
const EXAMPLE_OBJECTS: usize = 10;
const LINE_WIDTH: usize = 80;

pub struct Answer<'a> {
    pub context: &'a Context,
    asked: Vec<AttributeId>,
    pub extent: Vec<ObjectId>,
    /// These three are empty if no object matches, and `nearest` if one does.
    intent: Vec<AttributeId>,
    broader: Vec<ClosedSet>,
    narrower: Vec<ClosedSet>,
    nearest: Vec<ClosedSet>,
    /// How many objects and neighbours to list, if not as usual.
    shown: Option<usize>,
}

impl<'a> Answer<'a> {
    pub fn new(context: &'a Context, mut asked: Vec<AttributeId>, shown: Option<usize>) -> Self {
        asked.sort_unstable();
        asked.dedup();
        let extent = context.extent(&asked);
        let (mut intent, [mut broader, mut narrower, mut nearest]) =
            (vec![], [vec![], vec![], vec![]]);
        if extent.is_empty() {
            nearest = context.nearest(&asked);
        } else {
            intent = context.closure(&asked).intent;
            (broader, narrower) = (context.broader(&asked), context.narrower(&asked));
            // An empty bottom only says that nothing is narrower.
            narrower.retain(|concept| concept.support > 0);
        }
        Self { context, asked, extent, intent, broader, narrower, nearest, shown }
    }

    fn follows(&self) -> Vec<AttributeId> {
        without(&self.intent, &self.asked)
    }

    fn names(&self, attributes: &[AttributeId]) -> impl Iterator<Item = &str> {
        attributes.iter().map(|&attribute| self.context.attribute_name(attribute))
    }

    pub fn json(&self) -> json::Object {
        let if_matched = |attributes: &[AttributeId]| match self.extent.is_empty() {
            true => json::NULL.into(),
            false => json::names(self.names(attributes)),
        };
        let concepts = |concepts: &[ClosedSet]| {
            json::array(concepts.iter().map(|c| json::concept(self.names(&c.intent), c.support)))
        };
        let examples = self.extent.iter().take(self.shown.unwrap_or(EXAMPLE_OBJECTS));
        let degrees = examples.clone().map(|&id| self.context.degree(id, &self.intent));
        let answer = json::Object::default()
            .with("support", self.extent.len())
            .with("intent", if_matched(&self.intent))
            .with("first", json::NULL)
            .with("last", json::NULL)
            .with("follows", if_matched(&self.follows()))
            .with("examples", json::names(examples.map(|&id| self.context.object_name(id))))
            .with("broader", concepts(&self.broader))
            .with("narrower", concepts(&self.narrower))
            .with("nearest", concepts(&self.nearest));
        if self.context.has_degrees() {
            answer.with("degrees", json::array(degrees))
        } else {
            answer
        }
    }

    fn objects(&self) -> String {
        let list = |objects, width| table::objects(self.context, &self.intent, objects, width);
        let Some(shown) = self.shown else { return list(&self.extent, LINE_WIDTH) };
        let names = self.extent.chunks(1).take(shown).map(|object| list(object, usize::MAX));
        let names = names.collect::<Vec<_>>().join(", ");
        match self.extent.len().saturating_sub(shown) {
            0 => names,
            more => format!("{names} +{}", HumanCount(more as u64)),
        }
    }

    /// The neighbours, each by how it differs from the concept asked about.
    fn neighbours(&self) -> Table {
        let (mut table, shown) = (Table::default(), self.shown.unwrap_or(SHOWN_CONCEPTS));
        let mut group = |title, how, concepts: &[ClosedSet], differs: &dyn Fn(&[_]) -> Vec<_>| {
            if !concepts.is_empty() {
                table.heading(title, how, "Objects");
            }
            for ClosedSet { intent, .. } in concepts.iter().take(shown) {
                // What a broader concept adds comes first, since the rest was shown above.
                let mut extent = self.context.extent(intent);
                extent.sort_by_key(|object| self.extent.binary_search(object).is_ok());
                table.concept_by(self.context, &differs(intent), (intent, &extent));
            }
            table.more(concepts.len(), shown);
        };
        group("Broader", "Without", &self.broader, &|intent| without(&self.intent, intent));
        group("Narrower", "With", &self.narrower, &|intent| without(intent, &self.intent));
        group("Nearest", "Without", &self.nearest, &|intent| without(&self.asked, intent));
        table
    }
}

impl fmt::Display for Answer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (support, all) = (self.extent.len() as u32, self.context.object_count());
        writeln!(f, "Has:      {}", table::in_full(self.context, &self.asked, "(anything)"))?;
        write!(f, "Support:  {} of {}", HumanCount(support.into()), counted(all as u64, "object"))?;
        match table::share(support, all).filter(|_| support > 0) {
            Some(share) => {
                writeln!(f, " ({share})")?;
                writeln!(
                    f,
                    "Follows:  {}",
                    table::in_full(self.context, &self.follows(), "(nothing)")
                )?;
                writeln!(f, "Objects:  {}", self.objects())?;
            }
            None => writeln!(f)?,
        }
        self.neighbours().fmt(f)
    }
}
