//! Summaries of a frame's partitions. What crosses between processes does so as bytes.

use std::sync::Arc;

use anyhow::{Result, bail};
use arrow_array::builder::{ListBuilder, StringBuilder};
use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, RecordBatch};
use concepta::cli::failure::Usage;
use concepta::cli::input::Source;
use concepta::cli::selection::Content;
use concepta::io::table::{Census, Recipe, Summariser, Uniter, arrow_records};
use concepta::store::Saved;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyType;
use pyo3_arrow::PyRecordBatch;

use crate::errors::quick;
use crate::input::Input;
use crate::summary_scales::Learner;
use crate::work::work;

/// A context's attributes, and its distinct rows with the number of objects that have each.
///
/// It has that context's concepts, edges and supports, but not its objects' names or degrees. Two
/// are equal if their attributes and rows are. `Summary(data)` reads what `to_bytes` wrote.
#[pyclass(frozen, eq, module = "concepta._native")]
pub(crate) struct Summary {
    pub inner: Arc<concepta::Summary>,
    /// The scales that made its attributes, as the TOML that `scales=` reads from a file.
    #[pyo3(get)]
    pub scales: String,
    /// What became of each column, in words.
    #[pyo3(get)]
    pub scaling: String,
}

impl PartialEq for Summary {
    fn eq(&self, other: &Self) -> bool {
        self.inner == other.inner
    }
}

#[pymethods]
impl Summary {
    #[new]
    #[pyo3(signature = (data, scales = String::new(), scaling = String::new()))]
    fn new(py: Python, data: &[u8], scales: String, scaling: String) -> PyResult<Self> {
        let inner = work(py, |_| Ok(concepta::Summary::from_bytes(data)?))?;
        Ok(Self { inner: inner.into(), scales, scaling })
    }

    /// The number of objects, duplicates counted.
    #[getter]
    fn object_count(&self) -> usize {
        self.inner.object_count()
    }

    /// The number of distinct rows.
    #[getter]
    fn row_count(&self) -> usize {
        self.inner.row_count()
    }

    /// The names of the attributes, sorted.
    #[getter]
    fn attributes(&self) -> Vec<&str> {
        self.inner.attribute_names()
    }

    /// Its attributes and rows as bytes, which do not depend on how the frame was partitioned.
    fn to_bytes(&self, py: Python) -> PyResult<Vec<u8>> {
        work(py, |_| Ok(self.inner.to_bytes()))
    }

    /// Makes it an input of any call that takes data.
    fn _source(&self) -> Input {
        let (summary, scales) = (self.inner.clone(), self.scales.clone());
        let saved = move || Saved::from(summary.to_context()).with_scales(scales);
        Input(Source::saved("the summary", || Ok(Content::Table(saved()))))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, Pickled<'_>)> {
        Ok((py.get_type::<Self>(), (self.to_bytes(py)?, &self.scales, &self.scaling)))
    }

    fn __repr__(&self) -> String {
        let (objects, rows) = (self.object_count(), self.row_count());
        let attributes = self.inner.attribute_count();
        format!("<Summary: {objects} objects, {attributes} attributes, {rows} distinct rows>")
    }
}

type Pickled<'a> = (Vec<u8>, &'a str, &'a str);

/// Takes each of some Python values in turn, without the GIL. Signals are minded between them.
fn each<'py, T: FromPyObjectOwned<'py> + Send>(
    values: &Bound<'py, PyAny>,
    mut take: impl FnMut(T) -> Result<()> + Send,
) -> PyResult<()> {
    for value in values.try_iter()? {
        let value: T = value?.extract().map_err(Into::into)?;
        values.py().detach(|| quick(|| take(value)))?;
        values.py().check_signals()?;
    }
    Ok(())
}

/// A copy of an empty census, with these record batches counted.
#[pyfunction]
fn census_of(batches: &Bound<PyAny>, empty: &[u8], place: &str) -> PyResult<Vec<u8>> {
    let mut census = quick(|| Ok(Census::from_bytes(empty)?))?;
    each(batches, |batch: PyRecordBatch| {
        Ok(arrow_records(place, batch.as_ref(), |record| census.add(record))?)
    })?;
    work(batches.py(), |_| Ok(census.to_bytes()))
}

#[pyfunction]
fn merge_censuses(parts: &Bound<PyAny>) -> PyResult<Vec<u8>> {
    let mut whole = None::<Census>;
    each(parts, |part: PyBackedBytes| {
        let part = Census::from_bytes(&part)?;
        match &mut whole {
            Some(whole) => whole.merge(&part),
            None => whole = Some(part),
        }
        Ok(())
    })?;
    work(parts.py(), |_| match whole {
        Some(whole) => Ok(whole.to_bytes()),
        None => bail!(Usage("there is no census to merge".into())),
    })
}

/// The summary of record batches whose rows are objects.
#[pyfunction]
fn summary_of_rows(batches: &Bound<PyAny>, recipe: &[u8], place: &str) -> PyResult<Vec<u8>> {
    let mut summariser = quick(|| Ok(Summariser::new(Recipe::from_bytes(recipe)?)?))?;
    each(batches, |batch: PyRecordBatch| {
        Ok(arrow_records(place, batch.as_ref(), |record| summariser.add(record))?)
    })?;
    work(batches.py(), |_| Ok(summariser.finish().to_bytes()))
}

/// Turns rows that are parts of objects into their keys and attributes.
#[pyclass(module = "concepta._native")]
struct Grouper {
    summariser: Summariser,
    place: String,
}

#[pymethods]
impl Grouper {
    #[new]
    fn new(recipe: &[u8], place: String) -> PyResult<Self> {
        quick(|| Ok(Self { summariser: Summariser::new(Recipe::from_bytes(recipe)?)?, place }))
    }

    /// A row for each key in the batch.
    fn group<'py>(&mut self, py: Python<'py>, batch: PyRecordBatch) -> PyResult<Bound<'py, PyAny>> {
        let Self { summariser, place } = self;
        let group = || {
            arrow_records(place, batch.as_ref(), |record| summariser.add(record))?;
            let (mut keys, mut lists) =
                (StringBuilder::new(), ListBuilder::new(StringBuilder::new()));
            summariser.hand_over(|key, attributes| {
                keys.append_value(key);
                lists.append_value(attributes.map(Some));
            });
            let (keys, lists): (ArrayRef, ArrayRef) =
                (Arc::new(keys.finish()), Arc::new(lists.finish()));
            Ok(RecordBatch::try_from_iter([("key", keys), ("attributes", lists)])?)
        };
        PyRecordBatch::new(py.detach(|| quick(group))?).into_pyarrow(py)
    }
}

/// The summary of the batches of groupers, in which the rows of one key have been put together.
#[pyfunction]
fn summary_of_groups(batches: &Bound<PyAny>) -> PyResult<Vec<u8>> {
    let mut uniter = Uniter::default();
    each(batches, |batch: PyRecordBatch| {
        let batch = batch.into_inner();
        let (keys, lists) = (batch.column(0).as_string::<i32>(), batch.column(1).as_list::<i32>());
        let names = lists.values().as_string::<i32>();
        for (row, ends) in lists.offsets().windows(2).enumerate() {
            uniter.add(keys.value(row), (ends[0]..ends[1]).map(|at| names.value(at as usize)))?;
        }
        Ok(())
    })?;
    work(batches.py(), |_| Ok(uniter.finish()?.to_bytes()))
}

#[pyfunction]
fn merge_summaries(parts: &Bound<PyAny>) -> PyResult<Vec<u8>> {
    let mut whole = concepta::Summary::new();
    each(parts, |part: PyBackedBytes| Ok(whole.merge(&concepta::Summary::from_bytes(&part)?)?))?;
    work(parts.py(), |_| Ok(whole.to_bytes()))
}

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Summary>()?;
    module.add_class::<Learner>()?;
    module.add_class::<Grouper>()?;
    module.add_function(wrap_pyfunction!(census_of, module)?)?;
    module.add_function(wrap_pyfunction!(merge_censuses, module)?)?;
    module.add_function(wrap_pyfunction!(summary_of_rows, module)?)?;
    module.add_function(wrap_pyfunction!(summary_of_groups, module)?)?;
    module.add_function(wrap_pyfunction!(merge_summaries, module)?)
}
