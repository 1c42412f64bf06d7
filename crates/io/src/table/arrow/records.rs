//! Record batches a row at a time, for what takes its rows as they come.

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Fields, Schema};

use super::{add_names, invalid, is_number, leaves, spell};
use crate::table::Record;
use crate::{Cause, ReadError, limits};

/// The name and type of each column that [`Table::from_arrow`](super::Table::from_arrow) reads.
pub fn arrow_columns(schema: &Schema) -> Vec<(String, DataType)> {
    fn add_types(fields: &Fields, types: &mut Vec<DataType>) {
        for field in fields {
            match field.data_type() {
                DataType::Struct(inner) => add_types(inner, types),
                other => types.push(other.clone()),
            }
        }
    }
    let (mut names, mut types) = (Vec::new(), Vec::new());
    add_names(schema.fields(), "", &mut names);
    add_types(schema.fields(), &mut types);
    names.into_iter().zip(types).collect()
}

/// Visits each row, with the cells that a table would have. Errors are of the input `name`.
///
/// # Errors
/// If a type cannot be spelled, a row is past [`limits::LINE_BYTES`], or the visitor fails.
pub fn arrow_records(
    name: &str,
    batch: &RecordBatch,
    mut visit: impl FnMut(&Record) -> Result<(), Cause>,
) -> Result<(), ReadError> {
    let (leaves, mut record) = (leaves(batch), Record::new());
    let spellers: Result<Vec<_>, _> =
        leaves.iter().map(|(array, _)| spell::speller(array)).collect();
    let spellers = spellers.map_err(|error| invalid(error).named(name))?;
    let has_fractions = |kind: &DataType| is_number(kind) && !kind.is_integer();
    let typed: Vec<_> = leaves.iter().map(|(array, _)| has_fractions(array.data_type())).collect();
    let mut each = |row| {
        record.clear();
        for ((spell, (_, nulls)), &is_typed) in spellers.iter().zip(&leaves).zip(&typed) {
            let is_valid = nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row));
            record.push_with(|out| is_valid.then(|| spell(row, out)));
            record.mark_typed(is_typed);
            if record.size() > limits::LINE_BYTES {
                return Err(Cause::LONG_LINE);
            }
        }
        visit(&record)
    };
    (0..batch.num_rows()).try_for_each(&mut each).map_err(|cause| ReadError::new(name, cause))
}
