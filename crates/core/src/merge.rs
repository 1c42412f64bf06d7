//! Merging: the lattice of the union of several contexts.
//!
//! Concepts are never paired up. The further rows are inserted into the largest lattice, or all
//! rows are searched afresh, whichever promises to be quicker.

use crate::context::{Arrival, Unnamed};
use crate::edit::Identity;
use crate::job::Job;
use crate::{Algorithm, Changes, Context, Lattice, Miner, Result};

/// Rough costs, in nanoseconds, whose ratios decide between inserting and searching.
mod cost {
    pub const SEARCH_PER_CONCEPT: f64 = 60.0;
    pub const SEARCH_PER_EDGE: f64 = 6.0;
    pub const INDEX_PER_EDGE: f64 = 4.0;
    pub const ROW: f64 = 2000.0;
    pub const CHANGED: f64 = 25.0;
    pub const BORN: f64 = 600.0;
}

impl Miner<'_> {
    /// The lattice of the union of the lattices' objects, attributes and crosses, as
    /// [`Context::merge`] defines it. All their rows count, even if they are compressed, and only
    /// this miner's size applies. The one with the most objects comes first in the result's order.
    ///
    /// ```
    /// use concepta_core::{Context, Lattice, Miner};
    ///
    /// let left = Lattice::build(Context::from_rows([("o1", ["a"]), ("o2", ["c"])]))?;
    /// let right = Lattice::build(Context::from_rows([("o1", ["b"])]))?;
    /// let merged = Miner::new().merge([left, right])?;
    /// assert!(merged.concepts().any(|concept| concept.attribute_names().eq(["a", "b"])));
    /// # Ok::<(), concepta_core::Error>(())
    /// ```
    pub fn merge(&self, lattices: impl IntoIterator<Item = Lattice>) -> Result<Lattice> {
        let mut lattices: Vec<_> = lattices.into_iter().collect();
        let objects = |lattice: &Lattice| lattice.context().object_count();
        let Some(largest) =
            (0..lattices.len()).rev().max_by_key(|&place| objects(&lattices[place]))
        else {
            return self.lattice(Context::new());
        };
        let mut merged = lattices.remove(largest);
        let mut rows = lattices.iter().map(objects).sum();
        let mut in_place =
            self.size.is_whole() && merged.is_whole() && self.prefers_inserting(&merged, rows);
        merged.compression = Default::default();
        for other in lattices.iter().map(Lattice::context) {
            let arrivals = merged.context().arrivals(other, Unnamed::Recognised)?;
            let mut done = 0;
            if in_place {
                let attributes = merged.with_new_attributes(&mut Changes::default(), |context| {
                    context.receive_attributes(other)
                });
                done = self.insert_while_quicker(
                    &mut merged,
                    (other, &arrivals, &attributes),
                    &mut rows,
                    |step, lattice| {
                        step.finish(&mut lattice.nodes);
                    },
                )?;
                in_place = done == arrivals.len();
            }
            merged.context_mut().receive_from(other, &arrivals, done);
        }
        if in_place {
            return self.check(&merged).map(|()| merged);
        }
        let context = std::sync::Arc::clone(&merged.context);
        drop((merged, lattices));
        self.lattice(context)
    }

    /// Adds a context's objects to a lattice, as [`Context::append`] defines it, under the
    /// lattice's own criterion and this miner's limits. Surviving concepts keep their ids.
    ///
    /// The lattice is taken, since a failure could leave it half done. Clone it to keep a fallback.
    pub fn extend(&self, mut lattice: Lattice, more: &Context) -> Result<(Lattice, Changes)> {
        let arrivals = lattice.context().arrivals(more, Unnamed::Appended)?;
        let known = lattice.context().attribute_count();
        let mut changes = Changes::default();
        let attributes =
            lattice.with_new_attributes(&mut changes, |context| context.receive_attributes(more));
        let (mut rows, mut done) = (arrivals.len(), 0);
        // No search can give back a lattice that the caller has shaped.
        let miner = if lattice.is_shaped() { self.algorithm(Algorithm::AddAtom) } else { *self };
        if lattice.size().is_whole() && miner.prefers_inserting(&lattice, rows) {
            done = miner.insert_while_quicker(
                &mut lattice,
                (more, &arrivals, &attributes),
                &mut rows,
                |step, _| changes.absorb(step),
            )?;
        }
        if done < arrivals.len() || !lattice.size().is_whole() {
            lattice.context_mut().receive_from(more, &arrivals, done);
            let fresh = self
                .size(lattice.size())
                .algorithm(Algorithm::Batch)
                .lattice(lattice.context.clone())?;
            changes.absorb(lattice.adopt(fresh, Identity::Intent));
        }
        let changes = changes.finish_widening(&mut lattice.nodes, known);
        Ok((lattice, changes))
    }

    fn prefers_inserting(&self, lattice: &Lattice, rows: usize) -> bool {
        if self.algorithm != Algorithm::Auto {
            return self.algorithm == Algorithm::AddAtom;
        }
        let objects = lattice.context().object_count().max(1) as f64;
        let index = if lattice.is_indexed() {
            0.0
        } else {
            cost::INDEX_PER_EDGE * lattice.edge_count() as f64
        };
        // A new object is taken to be like the old: in as many concepts, and owed a few times its
        // share of them, since lattices grow faster than their contexts.
        let born = 3.0 * lattice.len() as f64 / objects;
        let budget =
            (search_cost(lattice) / 2.0 - index) / rows as f64 - cost::ROW - cost::BORN * born;
        let changed = || {
            lattice.concepts().map(|concept| u64::from(concept.support())).sum::<u64>() as f64
                / objects
        };
        budget > 0.0 && cost::CHANGED * changed() < budget
    }

    /// Inserts objects until the rest of the `rows` look dearer than a search. Returns how many.
    fn insert_while_quicker(
        &self,
        lattice: &mut Lattice,
        (other, arrivals, attributes): (&Context, &[Arrival], &[crate::AttributeId]),
        rows: &mut usize,
        mut keep: impl FnMut(Changes, &mut Lattice),
    ) -> Result<usize> {
        let (job, mut spent) = (Job::new(self.lattice_resources()), 0.0);
        for (done, arrival) in (1..).zip(other.objects().zip(arrivals.iter().copied())) {
            let step = lattice.receive(other, arrival, attributes);
            spent += cost::ROW
                + cost::CHANGED * step.changed.len() as f64
                + cost::BORN * (step.born.len() + step.gone.len()) as f64;
            keep(step, lattice);
            *rows -= 1;
            if !lattice.report(&job, Some(done as u64)) {
                job.outcome()?;
            }
            // One odd row says little, so it is judged as one of several.
            if self.algorithm == Algorithm::Auto
                && spent / (done + 8) as f64 * *rows as f64 > search_cost(lattice)
            {
                return Ok(done);
            }
        }
        Ok(arrivals.len())
    }
}

fn search_cost(lattice: &Lattice) -> f64 {
    cost::SEARCH_PER_CONCEPT * lattice.len() as f64
        + cost::SEARCH_PER_EDGE * lattice.edge_count() as f64
}
