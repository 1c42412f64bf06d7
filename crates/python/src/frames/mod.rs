//! Inputs from Python's memory. `concepta._frames` brings each kind of data into one of these forms.

mod matrix;
mod rows;
mod sets;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use arrow_array::RecordBatchIterator;
use arrow_schema::{ArrowError, Schema};
use concepta::cli::input::Source;
use concepta::io::Loaded;
use concepta::io::scale::Scale;
use concepta::io::table::{Options, Table};
use pyo3::prelude::*;
use pyo3_arrow::PyRecordBatchReader;

use crate::errors::{named, quick};
use crate::input::Input;

/// About the cells that are read between two looks at whether to stop.
const SLICE_CELLS: usize = 1 << 22;

/// A table of record batches. If it has an index, that is its first `index` columns: the objects'
/// names under an empty header, and then each level that has a name.
#[pyfunction]
fn table_input(name: String, stream: &Bound<PyAny>, index: usize) -> PyResult<Input> {
    let capsule = stream.call_method0("__arrow_c_stream__")?.cast_into()?;
    let batches = quick(|| Ok(PyRecordBatchReader::from_arrow_pycapsule(&capsule)))?
        .and_then(PyRecordBatchReader::into_reader)
        .map_err(|error| {
            let cause = error.value(stream.py());
            named("InputError", &format!("{name}: not a table of Arrow's types: {cause}"))
        })?;
    Ok(Input(Source::raw(&name.clone(), move |loading| {
        let schema = batches.schema();
        let kept = kept_columns(&schema, index, loading.options);
        let (step, stop) = ((SLICE_CELLS / kept.len().max(1)).max(256), loading.stop);
        let slices = batches.flat_map(|batch| match batch.and_then(|it| it.project(&kept)) {
            Ok(batch) => {
                let slice = |row| Ok(batch.slice(row, step.min(batch.num_rows() - row)));
                (0..batch.num_rows()).step_by(step).map(slice).collect()
            }
            Err(error) => vec![Err(error)],
        });
        let slices = slices.map(|slice| match stop.as_ref().is_some_and(|it| it.load(Relaxed)) {
            true => Err(ArrowError::ComputeError("cancelled".into())),
            false => slice,
        });
        let slices = RecordBatchIterator::new(slices, Arc::new(schema.project(&kept)?));
        Ok(Loaded::Table(Table::from_arrow(&name, slices, loading.options)?.into()))
    })))
}

/// A level of the index is a column only if the options speak of it. The index names the objects
/// unless they say what else does.
fn kept_columns(schema: &Schema, index: usize, options: &Options) -> Vec<usize> {
    let header: Vec<String> =
        schema.fields().iter().map(|field| field.name().trim().into()).collect();
    let name = |column: usize| options.spelling(&header[column], &header);
    let scale = |column| options.scales.get(name(column));
    let is_listed = |column| options.columns.iter().flatten().any(|it| it == name(column));
    let is_named_otherwise = || {
        (1..header.len()).any(|column| match scale(column) {
            Some(Scale::Names | Scale::Object | Scale::Entity) => true,
            scale => column < index && scale == Some(&Scale::Clock),
        })
    };
    let is_kept = |&column: &usize| match column {
        _ if column >= index => true,
        0 => !is_named_otherwise(),
        _ => scale(column).is_some() || is_listed(column),
    };
    (0..header.len()).filter(is_kept).collect()
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(table_input, module)?)?;
    module.add_function(wrap_pyfunction!(matrix::matrix_input, module)?)?;
    module.add_function(wrap_pyfunction!(sets::sets_input, module)?)
}
