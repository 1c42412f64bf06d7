//! A Parquet file, as Arrow's record batches.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use arrow_array::RecordBatchReader;
use arrow_schema::{DataType, FieldRef, Fields, Schema, TimeUnit};
use bytes::Bytes;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader,
    ParquetRecordBatchReaderBuilder,
};
use parquet::basic::Type;
use parquet::errors::ParquetError;

use super::{Options, Table, arrow};
use crate::Cause;
use crate::read::Fault;

/// As an offset, since Arrow prints no time in a named zone without a database of zones.
const UTC: &str = "+00:00";

pub(super) fn read(name: &str, bytes: Vec<u8>, options: &Options) -> Result<Table, Fault> {
    // The library panics on some damaged files, in reading them or in printing their values.
    let read = AssertUnwindSafe(|| {
        let batches = open(bytes.into()).map_err(damaged)?;
        arrow::read(name, &batches.schema(), &mut batches.map(|it| it.map_err(damaged)), options)
    });
    catch_unwind(read).map_err(|_| damaged("it is damaged, or has an unknown type"))?
}

fn damaged(error: impl Display) -> Fault {
    Cause::invalid("Parquet", error).into()
}

fn open(bytes: Bytes) -> Result<ParquetRecordBatchReader, ParquetError> {
    // Parquet's own types count, so that a file means the same whatever wrote it.
    let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
    let plain = ArrowReaderMetadata::load(&bytes, options.clone())?;
    // The library would read no rows if the total were 0, whatever the row groups hold.
    let total = plain.metadata().file_metadata().num_rows();
    let held: i128 = plain.metadata().row_groups().iter().map(|it| i128::from(it.num_rows())).sum();
    if held != total.into() {
        return Err(ParquetError::General(format!(
            "its footer counts both {total} and {held} rows"
        )));
    }
    let leaves = plain.parquet_schema().columns();
    let mut stored = leaves.iter().map(|leaf| leaf.physical_type());
    let fields: Fields =
        plain.schema().fields().iter().map(|it| retyped(it, &mut stored)).collect();
    let options = options.with_schema(Arc::new(Schema::new(fields)));
    let metadata = ArrowReaderMetadata::try_new(plain.metadata().clone(), options)?;
    ParquetRecordBatchReaderBuilder::new_with_metadata(bytes, metadata)
        .with_batch_size(arrow::strip_rows(leaves.len()))
        .build()
}

/// The field as it is best read. `stored` gives the physical type of each leaf in turn.
fn retyped(field: &FieldRef, stored: &mut dyn Iterator<Item = Type>) -> FieldRef {
    let kind = match field.data_type() {
        DataType::Struct(fields) => {
            DataType::Struct(fields.iter().map(|field| retyped(field, stored)).collect())
        }
        DataType::List(item) => DataType::List(retyped(item, stored)),
        DataType::Map(entry, is_sorted) => DataType::Map(retyped(entry, stored), *is_sorted),
        leaf => match (leaf, stored.next()) {
            // Spark's times are instants, and in nanoseconds those after 2262 would overflow.
            (_, Some(Type::INT96)) => DataType::Timestamp(TimeUnit::Millisecond, Some(UTC.into())),
            (DataType::Timestamp(unit, Some(_)), _) => DataType::Timestamp(*unit, Some(UTC.into())),
            // A view does not copy a value that the file holds once for many rows.
            (DataType::Utf8, _) => DataType::Utf8View,
            (DataType::Binary, _) => DataType::BinaryView,
            _ => leaf.clone(),
        },
    };
    Arc::new(field.as_ref().clone().with_data_type(kind))
}
