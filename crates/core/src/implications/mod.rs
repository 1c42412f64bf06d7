//! Implications between attributes, and the canonical basis of those that hold.

mod basis;
mod canonical;
mod cover;
mod index;
mod queue;
mod set;

use crate::job::{Job, Resources};
use crate::threshold::Threshold;
use crate::{AttributeId, Context, Miner, ObjectId, Result, sorted};
pub use basis::{Basis, Implication};

/// The search passes concepts many times more slowly than they are counted, so after this many it
/// stops to see whether the limit will be reached.
const FORESIGHT: Threshold<u64> = Threshold { shipped: 300_000, small: 20 };

impl Context {
    /// The objects that have the premise but not all of the conclusion. If there are none, the
    /// implication holds.
    pub fn counterexamples(
        &self,
        premise: &[AttributeId],
        conclusion: &[AttributeId],
    ) -> Vec<ObjectId> {
        let (mut objects, conclusion) = (self.extent(premise), self.normalised(conclusion));
        objects.retain(|&object| !sorted::includes(self.object_intent(object), &conclusion));
        objects
    }
}

impl Miner<'_> {
    /// The canonical (Duquenne–Guigues) basis: the fewest implications from which all that hold
    /// follow, those that no object supports included.
    ///
    /// With a least support, it is those of them that have it. `top` stands for the support that it
    /// gives on the concepts. The limit is on the concepts that the search passes.
    ///
    /// ```
    /// use concepta_core::{Context, Miner};
    ///
    /// let context = Context::from_rows([("duck", vec!["flies", "lays"]), ("cod", vec!["lays"]), ("cat", vec![])]);
    /// let basis = Miner::new().basis(&context)?;
    /// assert_eq!(context.attribute_name(basis.implication(0).conclusion()[0]), "lays");
    /// # Ok::<(), concepta_core::Error>(())
    /// ```
    pub fn basis(&self, context: &Context) -> Result<Basis> {
        self.basis_up_to(context, usize::MAX)
    }

    /// The implications of the [basis](Self::basis) whose premise has at most so many attributes.
    /// Larger premises are never searched.
    pub fn basis_up_to(&self, context: &Context, premise: usize) -> Result<Basis> {
        let (min_support, resources) = (self.threshold(context)?, self.lattice_resources());
        let search = |resources: Resources| {
            let job = Job::new(resources);
            let basis = canonical::basis(context, min_support, premise, &job);
            job.outcome().map(|_| basis)
        };
        match premise < context.attribute_count() {
            true => search(resources),
            false => self.with_foresight(context, min_support, FORESIGHT.get(), resources, search),
        }
    }

    /// The [closure](Basis::close) of some attributes under [that basis](Self::basis_up_to). A
    /// complete one gives what the context does, and so is not built.
    pub fn close_up_to(
        &self,
        context: &Context,
        premise: usize,
        attributes: &[AttributeId],
    ) -> Result<Vec<AttributeId>> {
        match self.size.is_whole() && premise >= context.attribute_count() {
            true => Ok(context.closure(attributes).intent),
            false => Ok(self.basis_up_to(context, premise)?.close(attributes)),
        }
    }
}
