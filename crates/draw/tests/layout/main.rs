//! The layouts, against their guarantees and on orders whose best drawings are known.

mod check;
mod guarantees;
mod orders;
mod pins;
mod shapes;
