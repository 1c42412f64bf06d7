//! The cells that say which object a row is, and when.

use jiff::Timestamp;

use super::{CellError, CellFault, Clock, Scales, cell};

/// Fails if the cell is empty, or a word for missing.
#[inline]
pub(crate) fn check_key(column: &str, cell: &[u8], scales: &Scales) -> Result<(), CellError> {
    match cell::value(cell, scales.missing()) {
        Ok(Some(_)) => Ok(()),
        _ => Err(CellFault::Key.of(column, cell)),
    }
}

#[inline]
pub(crate) fn time(column: &str, cell: &[u8], clock: &Clock) -> Result<Timestamp, CellError> {
    clock.parse(cell).map_err(|why| CellFault::Time(why).of(column, cell))
}
