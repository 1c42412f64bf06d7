//! Implications between attributes, and the canonical basis of those that hold.

mod canonical;
mod cover;
mod index;
mod set;

use crate::job::Job;
use crate::{AttributeId, Context, Miner, ObjectId, Result, sorted};

/// Every object that has the premise has the conclusion.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Implication {
    /// Its attributes, rising.
    pub premise: Vec<AttributeId>,
    /// All further attributes that follow, rising. If no object has the premise, all others do.
    pub conclusion: Vec<AttributeId>,
    /// The number of objects that have the premise.
    pub support: u32,
}

/// A set of implications.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Basis {
    /// From a miner: by falling support, then shortest premise, then premise.
    pub implications: Vec<Implication>,
}

impl Basis {
    /// These attributes and all that follow from them by the implications, rising. It takes time
    /// linear in the size of the basis.
    pub fn close(&self, attributes: &[AttributeId]) -> Vec<AttributeId> {
        // Each implication waits for one attribute of its premise at a time.
        let mut waiting = foldhash::HashMap::<AttributeId, Vec<(&Implication, usize)>>::default();
        let mut closed: foldhash::HashSet<_> = attributes.iter().copied().collect();
        let mut ready: Vec<_> =
            self.implications.iter().map(|implication| (implication, 0)).collect();
        while let Some((implication, met)) = ready.pop() {
            match (met..).zip(&implication.premise[met..]).find(|(_, id)| !closed.contains(id)) {
                Some((met, &missing)) => {
                    waiting.entry(missing).or_default().push((implication, met))
                }
                None => {
                    let new = implication.conclusion.iter().filter(|&&id| closed.insert(id));
                    ready.extend(new.filter_map(|id| waiting.remove(id)).flatten());
                }
            }
        }
        let mut closed: Vec<_> = closed.into_iter().collect();
        closed.sort_unstable();
        closed
    }
}

impl Context {
    /// The objects that have the premise but not all of the conclusion. If there are none, the
    /// implication holds.
    pub fn counterexamples(
        &self,
        premise: &[AttributeId],
        conclusion: &[AttributeId],
    ) -> Vec<ObjectId> {
        let mut objects = self.extent(premise);
        objects.retain(|&object| {
            !sorted::includes(self.object_intent(object), &self.normalised(conclusion))
        });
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
    /// let rule = &Miner::new().basis(&context)?.implications[0];
    /// assert_eq!([&rule.premise, &rule.conclusion].map(|ids| context.attribute_name(ids[0])), ["flies", "lays"]);
    /// # Ok::<(), concepta_core::Error>(())
    /// ```
    pub fn basis(&self, context: &Context) -> Result<Basis> {
        self.basis_up_to(context, usize::MAX)
    }

    /// The implications of the [basis](Self::basis) whose premise has at most so many attributes.
    /// Larger premises are never searched.
    pub fn basis_up_to(&self, context: &Context, premise: usize) -> Result<Basis> {
        let (min_support, job) = (self.threshold(context)?, Job::new(self.lattice_resources()));
        let basis = canonical::basis(context, min_support, premise, &job);
        job.outcome().map(|_| basis)
    }
}
