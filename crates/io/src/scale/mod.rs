//! Conceptual scaling: how the cells of a table become attributes.
//!
//! [`Scales`] says what is done with each column. They are given, or [`learn`]ed from whole tables.
//! Once fixed, they are applied to a whole [`Table`](crate::table::Table), or by a [`Scaler`] to
//! one record at a time. Both go through the same rule for each cell, so they agree.

pub(crate) mod cell;
pub(crate) mod dictionary;
mod error;
mod learn;
mod loose;
pub(crate) mod number;
pub(crate) mod profile;
mod quantile;
mod remark;
pub(crate) mod roles;
pub(crate) mod rule;
mod scaler;
mod set;
mod spec;
mod term;
mod time;

pub use cell::Notation;
pub use error::{CellError, CellFault, ScaleError};
pub(crate) use learn::is_id;
pub use learn::{Learned, learn};
pub use number::Decimal;
pub use remark::Remark;
pub use scaler::Scaler;
pub use set::Scales;
pub use spec::{Part, Scale};
pub use term::Term;
pub use time::{Clock, DateOrder, TimeError, time_zone};
