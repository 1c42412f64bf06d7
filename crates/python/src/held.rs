//! A lattice as Python holds it: with its scales, its order, and names for concepts that last.

use std::collections::HashMap;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::Result;
use concepta::cli::options::Running;
use concepta::cli::selection::Content;
use concepta::store::Saved;
use concepta::stream::{History, Ranges};
use concepta::{AttributeId, Bounds, Concept, ConceptId, Context, Lattice, Size};

use crate::errors::Stale;
use crate::events::Events;
use crate::work::Task;

/// A concept's id, and above it the number of concepts that had that id before.
pub(crate) type Handle = u64;

/// Fewer concepts are sorted without threads.
const FEW: usize = 10_000;

/// What is known of an input beside its rows.
#[derive(Clone, Default)]
pub(crate) struct About {
    pub name: String,
    /// As TOML.
    pub scales: String,
    /// What became of the columns, in words.
    pub scaling: Option<String>,
    /// What the rows are made of, until an edit changes them.
    pub events: Option<Events>,
}

impl About {
    /// For an input that this task has read.
    pub fn new(name: String, input: &Saved, task: &Task) -> Self {
        let scaling = task.running.notes().scaling;
        Self { name, scales: input.scales().into(), scaling, events: None }
    }

    /// With a copy of the input's events, if it has any.
    pub fn keeping(
        self,
        events: Option<(History, Ranges)>,
        size: Size,
        file: Option<&Path>,
    ) -> Result<Self> {
        let events = events.map(|(history, ranges)| Events::of(&history, ranges, size, file));
        Ok(Self { events: events.transpose()?, ..self })
    }
}

#[derive(Clone)]
pub(crate) struct Held {
    pub lattice: Lattice,
    pub about: About,
    /// The most concepts that an edit may leave.
    pub limit: u64,
    reuses: HashMap<ConceptId, u32>,
    pub derived: Derived,
}

/// What is worked out when it is first needed, and dropped by an edit.
#[derive(Clone, Default)]
pub(crate) struct Derived {
    listing: OnceLock<Vec<ConceptId>>,
    places: OnceLock<Vec<u32>>,
    /// By id. The exact ones come from one pass over the whole lattice.
    pub stabilities: OnceLock<Vec<Bounds>>,
}

impl Held {
    pub fn new(lattice: Lattice, about: About, limit: u64) -> Self {
        Self { lattice, about, limit, reuses: HashMap::new(), derived: Derived::default() }
    }

    pub fn context(&self) -> &Context {
        self.lattice.context()
    }

    /// The events that stand for it. A snapshot cannot hold a caller's choice of concepts.
    pub fn events(&self) -> Option<&Events> {
        self.about.events.as_ref().filter(|_| !self.lattice.is_shaped())
    }

    /// What its file would hold.
    pub fn content(&self) -> Result<Content> {
        let Self { lattice, about, .. } = self;
        Ok(match self.events() {
            Some(events) => Content::Events(events.history(lattice.size())?),
            None => Content::Table(Saved::from(lattice).with_scales(about.scales.clone())),
        })
    }

    /// Whether the next need of [`Self::listing`] would take a while.
    pub fn is_slow_to_list(&self) -> bool {
        self.lattice.len() >= FEW && self.derived.listing.get().is_none()
    }

    pub fn handle(&self, id: ConceptId) -> Handle {
        u64::from(self.reuses.get(&id).copied().unwrap_or(0)) << 32 | id.index() as u64
    }

    pub fn handles(&self, ids: &[ConceptId]) -> Vec<Handle> {
        ids.iter().map(|&id| self.handle(id)).collect()
    }

    pub fn concept(&self, handle: Handle) -> Result<Concept<'_>, Stale> {
        let id = ConceptId::new(handle as u32 as usize);
        self.lattice.get(id).filter(|_| self.handle(id) == handle).ok_or(Stale)
    }

    pub fn id(&self, handle: Handle) -> Result<ConceptId, Stale> {
        self.concept(handle).map(Concept::id)
    }

    /// Makes the handles of a concept that is gone stale, since a later one may get its id.
    pub fn retire(&mut self, id: ConceptId) {
        let reuses = self.reuses.entry(id).or_default();
        *reuses = reuses.wrapping_add(1);
    }

    /// The concepts in the command's order.
    pub fn listing(&self) -> Result<&[ConceptId]> {
        if let Some(listing) = self.derived.listing.get() {
            return Ok(listing);
        }
        let listing = sorting(self.lattice.len(), || self.lattice.listing())?;
        Ok(self.derived.listing.get_or_init(|| listing))
    }

    pub fn place(&self, id: ConceptId) -> Result<u32> {
        let listing = self.listing()?;
        let places = self.derived.places.get_or_init(|| {
            let mut places = vec![0; self.lattice.slots()];
            listing.iter().zip(0..).for_each(|(id, place)| places[id.index()] = place);
            places
        });
        Ok(places[id.index()])
    }

    pub fn in_order(&self, ids: &[ConceptId]) -> Result<Vec<Handle>> {
        let sorted = sorting(ids.len(), || self.lattice.in_listing_order(ids.iter().copied()))?;
        Ok(self.handles(&sorted))
    }

    /// Whether both hold the same concepts of the same context, whatever the order of its rows and
    /// columns.
    pub fn equals(&self, other: &Self) -> bool {
        let Some(ids) = same_context(self.context(), other.context()) else { return false };
        let is_there = |concept: Concept| {
            let intent: Vec<_> = concept.attributes().map(|id| ids[id.index()]).collect();
            other.lattice.find(&intent).is_some()
        };
        self.lattice.len() == other.lattice.len()
            && (self.lattice.is_whole() || self.lattice.concepts().all(is_there))
    }
}

/// Runs what may sort so many concepts. Rayon's global pool would not survive a fork.
pub(crate) fn sorting<T: Send>(count: usize, sort: impl FnOnce() -> T + Send) -> Result<T> {
    if count < FEW {
        return Ok(sort());
    }
    Ok(Running::hosted(None, Default::default()).pool()?.install(sort))
}

/// The second context's id for each attribute of the first, if the two differ only in order.
pub(crate) fn same_context(first: &Context, second: &Context) -> Option<Vec<AttributeId>> {
    let sizes = |it: &Context| (it.object_count(), it.attribute_count(), it.incidence_count());
    if sizes(first) != sizes(second) {
        return None;
    }
    let ids = first.attributes().map(|id| second.attribute(first.attribute_name(id)));
    let ids: Vec<_> = ids.collect::<Option<_>>()?;
    (sorted_rows(first, |id| ids[id.index()]) == sorted_rows(second, |id| id)).then_some(ids)
}

type Row<'a> = (Option<&'a str>, Vec<(AttributeId, u64)>);

fn sorted_rows(context: &Context, renumber: impl Fn(AttributeId) -> AttributeId) -> Vec<Row<'_>> {
    let row = |object| {
        let cells = concepta::graded(context.object_intent(object), context.partial(object));
        let mut cells: Vec<_> = cells.map(|(id, to)| (renumber(id), to.get().to_bits())).collect();
        cells.sort_unstable();
        (context.given_name(object), cells)
    };
    let mut rows: Vec<_> = context.objects().map(row).collect();
    rows.sort_unstable();
    rows
}
