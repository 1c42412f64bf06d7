//! The batch search: Close-by-One on tables that shrink as it descends.
//!
//! Each concept on the current path holds a *table*: the context cut down to its extent, without
//! the columns that are full there (its intent) or too thin to lead anywhere. A column is either
//! *barred*, because another branch adds it, or *open*. An open column gives a child unless an
//! earlier column contains it, so every concept is reached exactly once. A concept's lower covers
//! are the maximal distinct columns of its table.
//!
//! A table takes the form that suits its size: [`sparse`] lists, or [`dense`] bit columns. Nearly all
//! concepts lie in small branches, where making a table would cost more than it saves. Those are
//! searched to their ends in one step, on the table's copy [`by_row`]: by [`few_rows`] and
//! [`few_columns`] or, with edges, by [`small_lattice`]. These choices depend on the data alone, and
//! so does the order of the concepts.
//!
//! Columns with a single distinct row are dropped too, and in sparse data they are most columns.
//! The concepts lost that way are the rows that no other row contains. The search marks each row
//! whose intent it meets, and [`Root::leftover`] supplies the unmarked ones.
//!
//! An edge is reported as the *key* of its lower end: the sum of the [`Tags`] of its intent.
//!
//! Threads share a search as it runs, by [`schedule`] or, if its concepts are to be handed over in
//! order, by [`stream`](mod@stream). For processes that cannot talk to each other, it is cut
//! beforehand into [`spans`], by a [`plan`](mod@plan).

mod by_row;
mod covers;
mod cursor;
mod dense;
mod few_columns;
mod few_rows;
mod fill;
mod gather;
mod lanes;
mod plan;
mod project;
mod redundant;
mod root;
mod schedule;
mod sink;
mod small_lattice;
mod spans;
mod sparse;
mod spread;
mod stream;
mod tags;
mod walk;

pub(crate) use cursor::{Cursor, Track};
pub(crate) use gather::{Gather, Intents, Links};
pub(crate) use plan::plan;
pub(crate) use root::Root;
pub(crate) use schedule::search;
pub(crate) use sink::{Count, Found, Sink, Supports};
pub(crate) use spans::Span;
pub(crate) use stream::stream;
pub(crate) use tags::Tags;
