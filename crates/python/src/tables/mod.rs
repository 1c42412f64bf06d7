//! Results as Arrow tables. Python's `Table` wraps what [`table`] returns.

mod batches;
mod concepts;
mod lattice;

use std::collections::HashMap;
use std::mem::{replace, take};
use std::sync::Arc;

use arrow_array::builder::LargeStringBuilder;
use arrow_array::cast::AsArray;
use arrow_array::types::Int32Type;
use arrow_array::{
    Array, ArrayRef, DictionaryArray, Float64Array, Int64Array, LargeListArray, LargeStringArray,
    RecordBatch,
};
use arrow_buffer::{OffsetBuffer, ScalarBuffer};
use arrow_schema::Field;
use concepta::{AttributeId, Context, ObjectId};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};
use pyo3_arrow::{PyChunkedArray, PyTable};

/// A table of these equally long columns.
pub fn table<'a>(columns: impl IntoIterator<Item = (&'a str, ArrayRef)>) -> PyResult<PyTable> {
    chunked(vec![batch(columns)])
}

/// A table of one or more batches that have the same columns.
pub fn chunked(batches: Vec<RecordBatch>) -> PyResult<PyTable> {
    let schema = batches[0].schema();
    PyTable::try_new(batches, schema)
}

pub fn batch<'a>(columns: impl IntoIterator<Item = (&'a str, ArrayRef)>) -> RecordBatch {
    let columns = columns.into_iter().map(|(name, column)| (name, column, true));
    RecordBatch::try_from_iter_with_nullable(columns).expect("the columns are equally long")
}

/// A column of counts or ids. They are signed, so that their differences are right.
pub fn integers(values: impl IntoIterator<Item: Into<i64>>) -> ArrayRef {
    Arc::new(Int64Array::from(values.into_iter().map(Into::into).collect::<Vec<_>>()))
}

pub fn floats(values: impl IntoIterator<Item = f64>) -> ArrayRef {
    Arc::new(Float64Array::from_iter_values(values))
}

/// Builds a column of lists of names. Each name is stored once, and the lists hold its number.
#[derive(Clone)]
pub struct NameLists {
    names: ArrayRef,
    /// The number of each object's name, since objects can share one.
    of_objects: Arc<[i32]>,
    ends: Vec<i64>,
    keys: Vec<i32>,
}

impl NameLists {
    /// For lists of attributes.
    pub fn attributes(context: &Context) -> Self {
        let names = context.attributes().map(|id| context.attribute_name(id));
        Self::new(LargeStringArray::from_iter_values(names), Vec::new())
    }

    /// For lists of objects.
    pub fn objects(context: &Context) -> Self {
        let (mut names, mut known) = (LargeStringBuilder::new(), HashMap::new());
        let mut keys = vec![0; context.object_slots()];
        for object in context.objects() {
            let next = known.len() as i32;
            keys[object.index()] =
                *known.entry(context.object_name(object)).or_insert_with_key(|name| {
                    names.append_value(name);
                    next
                });
        }
        Self::new(names.finish(), keys)
    }

    fn new(names: LargeStringArray, of_objects: Vec<i32>) -> Self {
        Self { names: Arc::new(names), of_objects: of_objects.into(), ends: vec![0], keys: vec![] }
    }

    /// Adds a list to a column of [attributes](Self::attributes).
    pub fn push(&mut self, attributes: impl IntoIterator<Item = AttributeId>) {
        self.keys.extend(attributes.into_iter().map(|id| id.index() as i32));
        self.ends.push(self.keys.len() as i64);
    }

    /// Adds a list to a column of [objects](Self::objects).
    pub fn push_objects(&mut self, objects: impl IntoIterator<Item = ObjectId>) {
        self.keys.extend(objects.into_iter().map(|id| self.of_objects[id.index()]));
        self.ends.push(self.keys.len() as i64);
    }

    /// The lists so far. The next one starts a new column.
    pub fn finish(&mut self) -> ArrayRef {
        let (ends, keys) = (replace(&mut self.ends, vec![0]), take(&mut self.keys));
        self.column(ends.into(), keys.into())
    }

    /// The column in which each list is the `keys` between two of the `offsets`.
    pub fn column(&self, offsets: ScalarBuffer<i64>, keys: ScalarBuffer<i32>) -> ArrayRef {
        let keys = arrow_array::Int32Array::new(keys, None);
        let items = DictionaryArray::new(keys, self.names.clone());
        let field = Arc::new(Field::new_list_field(items.data_type().clone(), true));
        Arc::new(LargeListArray::new(field, OffsetBuffer::new(offsets), Arc::new(items), None))
    }
}

/// A column of lists of names as tuples, which share one string for each name.
#[pyfunction]
fn name_tuples(py: Python, column: PyChunkedArray) -> PyResult<Bound<PyList>> {
    let tuples = PyList::empty(py);
    let (mut strings, mut address) = (Vec::new(), std::ptr::null());
    for chunk in column.chunks() {
        let parts = chunk.as_list_opt::<i64>().and_then(|lists| {
            let items = lists.values().as_dictionary_opt::<Int32Type>()?;
            Some((lists, items.keys().values(), items.values().as_string_opt::<i64>()?))
        });
        let (lists, keys, names) = parts.ok_or_else(|| PyTypeError::new_err("expected names"))?;
        if replace(&mut address, names.value_offsets().as_ptr()) != address
            || strings.len() != names.len()
        {
            strings = vec![None; names.len()];
        }
        for (row, ends) in lists.offsets().windows(2).enumerate() {
            let items = keys[ends[0] as usize..ends[1] as usize].iter().map(|&key| {
                let make = || PyString::new(py, names.value(key as usize));
                strings[key as usize].get_or_insert_with(make).clone()
            });
            tuples.append(PyTuple::new(py, items)?)?;
            if row.is_multiple_of(1 << 12) {
                py.check_signals()?;
            }
        }
    }
    Ok(tuples)
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<batches::ConceptBatches>()?;
    module.add_function(wrap_pyfunction!(concepts::concepts, module)?)?;
    module.add_function(wrap_pyfunction!(lattice::lattice_table, module)?)?;
    module.add_function(wrap_pyfunction!(lattice::edge_table, module)?)?;
    module.add_function(wrap_pyfunction!(name_tuples, module)?)
}
