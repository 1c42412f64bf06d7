//! Inserting an object: the cases around [`AddAtom`] that real data needs.

use std::sync::Arc;

use super::Changes;
use super::add_atom::AddAtom;
use super::lenses::{ManyWords, Projected, RowLens, Words};
use crate::job::{Job, Resources};
use crate::lattice::covers::{Covers, Way};
use crate::lattice::intents::Intents;
use crate::lattice::nodes::Nodes;
use crate::lists::Lists;
use crate::{AttributeId, Context, Lattice, Progress, Result};

impl Lattice {
    /// Builds a lattice one distinct row at a time, down to this support.
    pub(crate) fn by_insertion(
        context: Arc<Context>,
        min_support: u32,
        resources: Resources,
    ) -> Result<Self> {
        let mut nodes = Nodes::new(Vec::new(), Intents::suiting(&context));
        let only = nodes.add(0);
        nodes.intents.set(only, context.attributes());
        let mut covers = Lists::default();
        covers.grow(1);
        let mut lattice =
            Self::from_parts(Arc::clone(&context), nodes, Covers::new(Way::Up, covers, 0));
        lattice.find_ends();

        let (job, mut changes) = (Job::new(resources), Changes::default());
        let (mut touched, mut inserted) = (0, 0);
        for (row, weight) in context.distinct_rows() {
            changes.clear();
            lattice.add_row(row, &mut changes);
            // Further objects with this row would join the same concepts, and change nothing else.
            if weight > 1 {
                let joined = changes.changed.iter().chain(&changes.born);
                joined.for_each(|concept| lattice.nodes.supports[concept.index()] += weight - 1);
            }
            inserted += weight;
            // A concept can go once all the remaining objects could not lift it to the threshold.
            // Looking for such takes a pass over the lattice, so it waits for as much other work.
            touched += 1 + changes.changed.len() + changes.born.len();
            let remaining = context.object_count() as u32 - inserted;
            if min_support > remaining && (touched > lattice.slots() || remaining == 0) {
                lattice.trim(min_support - remaining).finish(&mut lattice.nodes);
                touched = 0;
            }
            if !lattice.report(&job, Some(inserted.into())) {
                break;
            }
        }
        if context.object_count() == 0 {
            lattice.trim(min_support).finish(&mut lattice.nodes);
            lattice.report(&job, Some(0));
        }
        job.outcome().map(|_| lattice)
    }

    /// Tells a job how far a series of edits has come, and whether it may go on.
    pub(crate) fn report(&self, job: &Job, inserted: Option<u64>) -> bool {
        // The next edit can double the lattice.
        job.report(
            Progress { concepts: self.len() as u64, objects: inserted },
            2 * self.bytes() as u64,
        )
    }

    /// Lets `add` give the context attributes that no object has yet, and takes them in.
    pub(crate) fn with_new_attributes<R>(
        &mut self,
        changes: &mut Changes,
        add: impl FnOnce(&mut Context) -> R,
    ) -> R {
        let known = self.context.attribute_count();
        let result = add(self.context_mut());
        self.nodes.intents.widen(&self.context);
        let Some(bottom) = self.bottom.filter(|_| known < self.context.attribute_count()) else {
            return result;
        };
        let mut step = Changes::default();
        if self.nodes.support(bottom) == 0 {
            self.context
                .attributes()
                .skip(known)
                .for_each(|new| self.nodes.intents.push(bottom, new));
            step.changed.push(bottom);
        } else {
            let below = self.nodes.add(0);
            self.nodes.intents.set(below, self.context.attributes());
            let mut edges = self.covers.edit(Way::Up);
            edges.admit(below);
            edges.link(below, bottom);
            self.bottom = Some(below);
            self.editor.floor.take();
            step.born.push(below);
        }
        changes.absorb(step);
        result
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
            Intents::Lists { .. } => {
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
        self.floor();
        let floor = self.editor.floor.get_mut().expect("it was just made");
        let whole = lens.cut_of(row.iter().copied());
        let nearest = floor.nearest(&lens, row, &mut self.editor.visits).0;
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
}
