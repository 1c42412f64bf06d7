//! Concepts and edges as tables.

use std::sync::Arc;

use anyhow::Result;
use arrow_array::builder::{Float64Builder, LargeListBuilder};
use arrow_array::{ArrayRef, RecordBatch};
use concepta::cli::failure::TooLarge;
use concepta::cli::measuring::Measuring;
use concepta::cli::memory;
use concepta::io::Field;
use concepta::{ConceptList, Context, Diagram};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3_arrow::PyTable;
use rayon::prelude::*;

use super::{NameLists, batch, chunked, floats, integers};
use crate::input::Data;
use crate::options::{Mining, parse};
use crate::work::Task;

/// The concepts that one thread turns into a batch at a time.
const PART: usize = 1 << 16;

/// Extents smaller than this in all are made without asking how much memory there is.
const FEW_BYTES: u64 = 64 << 20;

type Column = (&'static str, ArrayRef);

/// Turns lists of one context's concepts into columns.
pub struct Columns<'a> {
    context: &'a Context,
    intents: NameLists,
    extents: Option<NameLists>,
}

impl<'a> Columns<'a> {
    pub fn new(context: &'a Context, with_extents: bool) -> Self {
        let extents = with_extents.then(|| NameLists::objects(context));
        Self { context, intents: NameLists::attributes(context), extents }
    }

    /// Fails if the extents of concepts with these supports would not fit in memory.
    fn check(&self, supports: impl Iterator<Item = u32>) -> Result<()> {
        if self.extents.is_some() {
            let each = if self.context.has_degrees() { 12 } else { 4 };
            let bytes = each * supports.map(u64::from).sum::<u64>();
            if bytes > FEW_BYTES && bytes > memory::budget() {
                let size = bytes as f64 / 1e9;
                let message = format!("the extents take {size:.1} GB, more than there is room for");
                return Err(TooLarge(message).into());
            }
        }
        Ok(())
    }

    /// The supports and intents, and any extents with their degrees. `extent` gives that of a
    /// concept, by its place in the list.
    fn with_extents(
        &self,
        list: ConceptList,
        extent: impl Fn(usize, &[concepta::AttributeId]) -> Result<Vec<concepta::ObjectId>>,
    ) -> Result<Vec<Column>> {
        let mut more = Vec::new();
        if let Some(mut extents) = self.extents.clone() {
            let has_degrees = self.context.has_degrees();
            let mut degrees = has_degrees.then(|| LargeListBuilder::new(Float64Builder::new()));
            for (place, (intent, _)) in list.iter().enumerate() {
                let extent = extent(place, intent)?;
                if let Some(degrees) = &mut degrees {
                    let degree = |&object: &_| Some(self.context.degree(object, intent).get());
                    degrees.append_value(extent.iter().map(degree));
                }
                extents.push_objects(extent);
            }
            more.push(("extent", extents.finish()));
            more.extend(degrees.map(|mut it| ("degrees", Arc::new(it.finish()) as ArrayRef)));
        }
        // Both conversions keep their allocations, and change no bits.
        let offsets: Vec<_> = list.offsets.into_iter().map(|end| end as i64).collect();
        let keys: Vec<_> = list.attributes.into_iter().map(|id| id.index() as i32).collect();
        let intents = self.intents.column(offsets.into(), keys.into());
        Ok([vec![("support", integers(list.supports)), ("intent", intents)], more].concat())
    }

    /// `go_on` is asked before each extent.
    pub fn batch(&self, list: ConceptList, go_on: impl Fn() -> Result<()>) -> Result<RecordBatch> {
        let extent = |_, intent: &[_]| go_on().map(|()| self.context.extent(intent));
        self.with_extents(list, extent).map(batch)
    }
}

/// Maps in order, on the task's threads if `is_heavy`.
fn each<T: Send>(
    parts: Vec<T>,
    is_heavy: bool,
    task: &Task,
    map: impl Fn(T) -> Result<RecordBatch> + Send + Sync,
) -> Result<Vec<RecordBatch>> {
    if !is_heavy || parts.len() == 1 {
        return parts.into_iter().map(map).collect();
    }
    task.running.pool()?.install(|| parts.into_par_iter().map(map).collect())
}

/// The nodes of a diagram, with its measures. `ids` has one for each of them.
pub fn nodes(
    diagram: &impl Diagram,
    ids: Option<&[u32]>,
    with_extents: bool,
    task: &Task,
) -> Result<PyTable> {
    let (count, columns) = (diagram.node_count(), Columns::new(diagram.context(), with_extents));
    columns.check((0..count).map(|place| diagram.support_at(place)))?;
    let fields = Field::of(diagram.measures());
    let parts = (0..count.max(1)).step_by(PART).map(|first| first..count.min(first + PART));
    let batches = each(parts.collect(), true, task, |places| {
        let (mut list, mut intent, mut values) = (ConceptList::default(), Vec::new(), Vec::new());
        for place in places.clone() {
            task.go_on()?;
            diagram.intent_at(place, &mut intent);
            list.push(&intent, diagram.support_at(place));
            values.extend((!fields.is_empty()).then(|| diagram.values_at(place)));
        }
        let ids = ids.map(|ids| ("id", integers(ids[places.clone()].iter().copied())));
        let extent =
            |at, _: &[_]| Ok(task.go_on().map(|()| diagram.extent_at(places.start + at))?);
        let figures = fields.iter().map(|field| {
            let column = values.iter().map(|values| field.value(values));
            let is_whole = field.is_whole;
            (
                field.name,
                if is_whole { integers(column.map(|it| it as i64)) } else { floats(column) },
            )
        });
        Ok(batch(ids.into_iter().chain(columns.with_extents(list, extent)?).chain(figures)))
    })?;
    Ok(chunked(batches)?)
}

/// The cover pairs of a diagram, as places, rising.
pub fn edges(diagram: &impl Diagram, task: &Task) -> Result<PyTable> {
    let mut lower = Vec::<i64>::with_capacity(diagram.edge_count());
    let (mut upper, mut covers) = (Vec::<i64>::with_capacity(diagram.edge_count()), Vec::new());
    for place in 0..diagram.node_count() {
        task.go_on()?;
        diagram.upper_covers_at(place, &mut covers);
        covers.sort_unstable();
        upper.extend(covers.iter().map(|&cover| i64::from(cover)));
        lower.resize(upper.len(), place as i64);
    }
    Ok(super::table([("lower", integers(lower)), ("upper", integers(upper))])?)
}

#[derive(clap::Args)]
struct Listing {
    #[command(flatten)]
    mining: Mining,
    #[command(flatten)]
    measuring: Measuring,
}

#[pyfunction]
pub fn concepts(
    py: Python,
    data: Data,
    extents: bool,
    options: &Bound<PyDict>,
) -> PyResult<PyTable> {
    let (Listing { mining: Mining { reading, size }, measuring }, call) = parse(options)?;
    call.work_apart(py, move |task| {
        let saved = size.applied_to(data.select(&reading, task)?.into_saved()?);
        if measuring.is_given() || saved.shaped().is_some() {
            let lattice = task.lattice(&size, saved, &task.builder(&size))?;
            return nodes(&measuring.select(&lattice, None, &task.running)?, None, extents, task);
        }
        let parts = task.builder(&size).size(saved.size()).list(saved.context())?;
        let columns = Columns::new(saved.context(), extents);
        columns.check(parts.iter().flat_map(|part| part.supports.iter().copied()))?;
        let batches = each(parts, extents, task, |part| columns.batch(part, || Ok(task.go_on()?)));
        Ok(chunked(batches?)?)
    })
}
