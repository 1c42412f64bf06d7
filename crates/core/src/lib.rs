//! Formal contexts and their concept lattices. This crate touches no file, clock or terminal.
//!
//! ```
//! use concepta_core::{Context, Lattice};
//!
//! let context = Context::from_rows([("duck", vec!["swims", "flies"]), ("carp", vec!["swims"])]);
//! assert_eq!(Lattice::build(context).unwrap().len(), 2);
//! ```

mod bits;
mod concept_list;
mod context;
mod degree;
mod dual;
mod edit;
mod error;
mod foresight;
mod id;
mod implications;
mod job;
mod kernel;
mod knowledge;
mod lattice;
mod lists;
mod merge;
mod miner;
mod search;
mod share;
mod size;
mod sorted;
mod summary;
#[cfg(test)]
mod testing;
#[doc(hidden)]
pub mod threshold;

pub use concept_list::ConceptList;
pub use context::{ClosedSet, Context, Origin};
pub use degree::{Degree, FuzzySet, Graded, graded, sort_partial};
pub use edit::Changes;
pub use error::{Error, Result};
pub use id::{AttributeId, ConceptId, ObjectId};
pub use implications::{Basis, Implication};
pub use job::Progress;
pub use kernel::kernel_name;
pub use knowledge::{
    AocNode, AocPoset, Association, Bounds, Criteria, Glimpse, Listing, Measure, Measures,
    RankedRules, Rule, RuleOrder, Rules,
};
pub use lattice::{
    Concept, Diagram, EaLattice, EaNode, Excerpt, HeldConcept, Lattice, Surroundings,
};
pub use miner::{Algorithm, DEFAULT_LIMIT, Miner};
pub use share::{Batch, ContentId, Product, Share, ShareHost};
pub use size::{MinSupport, Size};
pub use summary::Summary;
