//! Inserting an object: the cases around [`AddAtom`] that real data needs.

use std::sync::Arc;

use super::add_atom::AddAtom;
use super::lenses::{ManyWords, Projected, RowLens, Words};
use super::{Changes, Floor};
use crate::job::{Job, Resources};
use crate::lattice::covers::{Covers, Way};
use crate::lattice::intents::Intents;
use crate::lattice::nodes::Nodes;
use crate::lists::Lists;
use crate::{AttributeId, Context, Lattice, ObjectId, Progress, Result};

impl Lattice {
    /// Inserts an object by AddAtom. An empty name means that it has none, and attributes that
    /// were never seen before are added.
    pub fn insert(
        &mut self,
        name: &str,
        attributes: impl IntoIterator<Item: AsRef<str>>,
    ) -> (ObjectId, Changes) {
        let known = self.context.attribute_count();
        let context = Arc::make_mut(&mut self.context);
        let row = context.add_attributes(attributes);
        let object = context.add_object(name, &row);
        let mut changes = Changes::default();
        self.admit_attributes(known);
        let context = Arc::clone(&self.context);
        self.add_row(context.object_intent(object), &mut changes);
        (object, changes)
    }

    /// Builds a lattice one object at a time.
    pub(crate) fn by_insertion(context: Arc<Context>, resources: Resources) -> Result<Self> {
        let mut nodes = Nodes::new(Vec::new(), Intents::suiting(&context));
        let only = nodes.add(0);
        nodes.intents.set(only, context.attributes());
        let mut covers = Lists::default();
        covers.grow(1);
        let mut lattice = Self {
            context: Arc::clone(&context),
            nodes,
            covers: Covers::new(Way::Up, covers, 0),
            top: Some(only),
            bottom: Some(only),
            min_support: 0,
            editor: Default::default(),
        };
        let (job, mut changes) = (Job::new(resources), Changes::default());
        let mut objects = context.objects();
        for inserted in 0.. {
            let progress = Progress { concepts: lattice.len() as u64, objects: Some(inserted) };
            // One insertion can double the lattice.
            match objects.next().filter(|_| true) {
                Some(object) if job.report(progress, 2 * lattice.bytes() as u64) => {
                    changes.clear();
                    lattice.add_row(context.object_intent(object), &mut changes);
                }
                _ => {
                    job.report(progress, 0);
                    break;
                }
            }
        }
        job.outcome().map(|_| lattice)
    }

    /// Takes in the context's attributes from `first` on, which no object has yet.
    fn admit_attributes(&mut self, first: usize) {
        self.nodes.intents.widen(&self.context);
        let Some(bottom) = self.bottom.filter(|_| first < self.context.attribute_count()) else {
            return;
        };
        if self.nodes.support(bottom) == 0 {
            self.context
                .attributes()
                .skip(first)
                .for_each(|new| self.nodes.intents.push(bottom, new));
        } else {
            let below = self.nodes.add(0);
            self.nodes.intents.set(below, self.context.attributes());
            let mut edges = self.covers.edit(Way::Up);
            edges.admit(below);
            edges.link(below, bottom);
            (self.bottom, self.editor.floor) = (Some(below), None);
        }
    }

    /// Takes in one more object with this row, through the lens that suits the intents.
    pub(super) fn add_row(&mut self, row: &[AttributeId], changes: &mut Changes) {
        match self.nodes.intents {
            Intents::Bits { stride: 1, .. } => self.add_through(Words::<1>::new(row), row, changes),
            Intents::Bits { stride: 2, .. } => self.add_through(Words::<2>::new(row), row, changes),
            Intents::Bits { stride: 4, .. } => self.add_through(Words::<4>::new(row), row, changes),
            Intents::Bits { stride, .. } => {
                self.add_through(ManyWords::new(row, stride), row, changes)
            }
            Intents::Lists(_) => {
                let mut places = std::mem::take(&mut self.editor.places);
                places.resize(self.context.attribute_count(), 0);
                if row.len() < 64 {
                    self.add_through(Projected::<[u64; 1]>::new(row, &mut places), row, changes);
                } else {
                    self.add_through(Projected::<Vec<u64>>::new(row, &mut places), row, changes);
                }
                self.editor.places = places;
            }
        }
    }

    fn add_through<L: RowLens>(&mut self, lens: L, row: &[AttributeId], changes: &mut Changes) {
        self.index_floor();
        let floor = self.editor.floor.as_mut().expect("it was just made");
        let whole = lens.cut_of(row.iter().copied());
        let nearest = floor.nearest(&self.nodes, &lens, row).0;
        let meets = self.editor.marks.reset(self.nodes.supports.len());
        let edges = self.covers.edit(Way::Up);
        let mut add = AddAtom { lens, nodes: &mut self.nodes, edges, meets, changes };

        let mut connected = 0;
        match self.bottom {
            Some(bottom) if row.len() == self.context.attribute_count() => {
                add.exact_meet(bottom, &whole);
            }
            // No atom has all of the row, so the bottom is its generator. That is the one
            // generator whose covers come from the index.
            Some(bottom) if nearest.iter().all(|(_, cut)| *cut != whole) => {
                let atom = add.generate(bottom, &whole);
                connected = 1;
                for (candidate, cut) in &nearest {
                    let meet = add.exact_meet(*candidate, cut);
                    if meet == *candidate {
                        floor.unlink(add.nodes, &mut add.edges, bottom, meet);
                    }
                    add.edges.link(atom, meet);
                }
                floor.link(add.nodes, &mut add.edges, bottom, atom);
                if nearest.is_empty() {
                    self.top = Some(atom);
                }
            }
            _ => {
                for (candidate, cut) in &nearest {
                    add.exact_meet(*candidate, cut);
                }
            }
        }
        self.top = add.connect(connected).or(self.top);
        changes.changed.iter().for_each(|concept| self.nodes.supports[concept.index()] += 1);
    }

    pub(super) fn index_floor(&mut self) {
        if self.editor.floor.is_none() {
            self.editor.floor = Some(match self.bottom {
                Some(bottom) => {
                    Floor::new(&self.nodes, self.covers.of(bottom, Way::Up).iter().copied())
                }
                None => {
                    let lowest = |&id: &_| self.covers.of(id, Way::Down).is_empty();
                    Floor::new(&self.nodes, self.nodes.ids().filter(lowest))
                }
            });
        }
    }
}
