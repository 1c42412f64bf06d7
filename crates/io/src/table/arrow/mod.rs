//! Arrow's record batches as a table, read a column at a time.
//!
//! Parquet files and dataframes both come this way. How the rows are split into batches makes no
//! difference.

mod records;
mod spell;
mod strip;
mod truths;

use std::cell::LazyCell;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, RecordBatch, RecordBatchReader};
use arrow_buffer::NullBuffer;
use arrow_schema::{ArrowError, DataType, Fields, Schema};
use xxhash_rust::xxh3::Xxh3;

use super::gather::{BLOCK_ROWS, Pass};
use super::{Options, Record, Table, typed};
use crate::read::Fault;
use crate::{Cause, ReadError, limits};
pub use records::{arrow_columns, arrow_records};
use strip::Strip;
use truths::{Terms, Truths};

/// About the most cells that are spelled ahead.
const STRIP_CELLS: usize = 1 << 20;

/// A column's array, with its nulls and those of the structs around it.
type Leaf = (ArrayRef, Option<NullBuffer>);

impl Table {
    /// Reads record batches as the same table in a Parquet file is read. A struct gives a column
    /// for each of its fields. Its [hash](Self::hash) is of its names and values alone.
    ///
    /// # Errors
    /// If the batches cannot be read, or two columns have one name. A line is a row, from 1.
    pub fn from_arrow(
        name: &str,
        batches: impl RecordBatchReader,
        options: &Options,
    ) -> Result<Self, ReadError> {
        let (schema, mut batches) = (batches.schema(), batches.map(|it| it.map_err(invalid)));
        read(name, &schema, &mut batches, options).map_err(|fault| fault.named(name))
    }
}

/// How many rows of a table of this width are spelled at a time.
pub(super) fn strip_rows(columns: usize) -> usize {
    (STRIP_CELLS / columns.max(1)).clamp(256, BLOCK_ROWS)
}

pub(super) fn read(
    name: &str,
    schema: &Schema,
    batches: &mut dyn Iterator<Item = Result<RecordBatch, Fault>>,
    options: &Options,
) -> Result<Table, Fault> {
    let mut header = Vec::new();
    add_names(schema.fields(), "", &mut header);
    let mut pass = Pass::new(name.into(), options, None);
    pass.add_columns(&header)?;
    let strips = header.iter().map(|_| Strip::default()).collect();
    let mut reading = Reading { pass, strips, hashes: vec![0; header.len()] };

    let step = strip_rows(header.len());
    let mut last = None;
    for batch in batches {
        let batch = batch?;
        let leaves = leaves(&batch);
        if leaves.len() != header.len() {
            return Err(Cause::invalid("Arrow", "a batch does not fit the schema").into());
        }
        for (column, (array, _)) in reading.pass.table.columns.iter_mut().zip(leaves) {
            column.is_typed = is_number(array.data_type());
        }
        let mut done = 0;
        while done < batch.num_rows() {
            done += reading.add(&batch.slice(done, step.min(batch.num_rows() - done)))?;
        }
        last = done.checked_sub(1).map(|row| batch.slice(row, 1)).or(last);
    }

    let Reading { pass, hashes, .. } = reading;
    let mut record = last.as_ref().map(first_record).transpose()?.unwrap_or_default();
    record.line = pass.table.rows;
    let mut table = pass.finish(Vec::new(), &record)?;
    let mut hash = Xxh3::with_seed(table.rows);
    for (name, values) in header.iter().zip(hashes) {
        hash.update(&(name.len() as u64).to_le_bytes());
        hash.update(name.as_bytes());
        hash.update(&values.to_le_bytes());
    }
    table.hash = hash.digest();
    Ok(table)
}

struct Reading<'a> {
    pass: Pass<'a>,
    strips: Vec<Strip>,
    /// Of each column's values so far.
    hashes: Vec<u64>,
}

impl Reading<'_> {
    /// Adds rows, up to where a column goes over to numbers, and tells how many.
    fn add(&mut self, batch: &RecordBatch) -> Result<usize, Fault> {
        let Self { pass, strips, hashes } = self;
        let (mut sizes, mut common) = (vec![0; batch.num_rows()], strips.len());
        let columns = strips.iter_mut().zip(&pass.table.columns);
        let mut all_truths = Vec::with_capacity(hashes.len());
        for ((strip, column), (array, nulls)) in columns.zip(leaves(batch)) {
            let truths = Truths::of(&array, nulls.as_ref()).filter(|_| column.is_coded());
            common += match &truths {
                Some(truths) => truths.measure(&mut sizes),
                None => {
                    strip.fill(&array, nulls.as_ref(), column.takes_numbers()).map_err(invalid)?;
                    strip.measure(&mut sizes)
                }
            };
            all_truths.push(truths);
        }
        sizes.iter_mut().for_each(|size| *size = size.wrapping_add(common));
        if let Some(row) = sizes.iter().position(|&size| size > limits::LINE_BYTES) {
            return Err(Cause::LONG_LINE.at(pass.table.rows + row as u64 + 1));
        }
        let numeric = |pass: &Pass| pass.table.columns.iter().filter(|c| c.takes_numbers()).count();
        let (before, mut done) = (numeric(pass), 0);
        while done < sizes.len() && numeric(pass) == before {
            let (start, first) = (done, pass.table.rows);
            let mut is_full = false;
            while done < sizes.len() && !is_full {
                is_full = pass.count_row(pass.table.rows + 1, sizes[done]);
                done += 1;
            }
            let columns = pass.table.columns.iter_mut().zip(hashes.iter_mut());
            let terms = LazyCell::new(|| Terms::new(first..first + (done - start) as u64));
            for ((strip, truths), (column, hash)) in strips.iter().zip(&all_truths).zip(columns) {
                match truths {
                    Some(truths) => truths.add_to(column, start..done, first, (hash, &terms)),
                    None => strip.add_to(column, start..done, first, hash),
                }
            }
            if is_full {
                pass.end_block()?;
            }
        }
        Ok(done)
    }
}

fn is_number(kind: &DataType) -> bool {
    match kind {
        DataType::Dictionary(_, values) => is_number(values),
        DataType::RunEndEncoded(_, values) => is_number(values.data_type()),
        _ => kind.is_numeric(),
    }
}

fn invalid(error: ArrowError) -> Fault {
    Cause::invalid("Arrow", error).into()
}

fn add_names(fields: &Fields, prefix: &str, header: &mut Vec<String>) {
    for field in fields {
        let name = format!("{prefix}{}", field.name().trim());
        match field.data_type() {
            DataType::Struct(inner) => add_names(inner, &format!("{name}."), header),
            _ => header.push(typed::column_name(name)),
        }
    }
}

fn leaves(batch: &RecordBatch) -> Vec<Leaf> {
    fn add(arrays: &[ArrayRef], outer: Option<&NullBuffer>, leaves: &mut Vec<Leaf>) {
        for array in arrays {
            let nulls = NullBuffer::union(outer, array.nulls());
            match array.as_struct_opt() {
                Some(fields) => add(fields.columns(), nulls.as_ref(), leaves),
                None => leaves.push((array.clone(), nulls)),
            }
        }
    }
    let mut leaves = Vec::new();
    add(batch.columns(), None, &mut leaves);
    leaves
}

fn first_record(batch: &RecordBatch) -> Result<Record, Fault> {
    let mut record = Record::new();
    for (array, _) in leaves(batch).iter().filter(|(_, it)| it.iter().all(|it| it.is_valid(0))) {
        let spell = spell::speller(array).map_err(invalid)?;
        record.push_with(|out| spell(0, out));
    }
    Ok(record)
}
