//! A stream's store. Each call opens it anew, since an open reader makes its writer's log grow.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result};
use arrow_array::builder::LargeStringBuilder;
use arrow_array::{ArrayRef, LargeStringArray, TimestampMicrosecondArray};
use clap::Args;
use concepta::cli::commands::compare::{TRENDS, read_sides};
use concepta::cli::commands::prune::pruned;
use concepta::cli::input::Source;
use concepta::cli::model::Zone;
use concepta::cli::options::Size;
use concepta::cli::output::{self, Force, Target};
use concepta::cli::ranges::RangeOptions;
use concepta::cli::selection::{Content, Selection};
use concepta::io::printable_path;
use concepta::store;
use concepta::stream::{Comparison, History, Model, Ranges, Span, Time};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3_arrow::PyTable;

use crate::input::Data;
use crate::options::{Mining, parse};
use crate::tables::{NameLists, floats, integers, table};
use crate::work::{Task, work};

#[derive(Args)]
struct Ranged {
    #[command(flatten)]
    ranges: RangeOptions,
    #[command(flatten)]
    zone: Zone,
}

impl Ranged {
    fn resolve(&self, task: &Task) -> Result<Ranges> {
        self.ranges.in_zone(&self.zone, &task.running)
    }
}

/// Opens a history for one question, which is told if its ranges were pruned or are empty.
fn ask<T>(
    path: &Path,
    ranges: Option<Ranges>,
    task: &Task,
    question: impl FnOnce(&History, &Ranges) -> Result<T>,
) -> Result<T> {
    let mut content = Content::Events(Source::from(path.as_os_str().to_owned()).history()?);
    task.running.watch(&mut content);
    let is_checked = ranges.is_some();
    let input = Selection {
        name: printable_path(path),
        content,
        ranges: ranges.unwrap_or_else(Ranges::all),
    };
    if is_checked {
        input.check(&input.ranges, &task.running)?;
    }
    let history = input.content.history().expect("it has events");
    question(history, &input.ranges).with_context(|| input.name.clone())
}

/// A column of times in UTC.
pub(crate) fn times(values: impl IntoIterator<Item = Time>) -> ArrayRef {
    Arc::new(TimestampMicrosecondArray::from_iter_values(values).with_timezone("UTC"))
}

fn texts(values: impl IntoIterator<Item: AsRef<str>>) -> ArrayRef {
    Arc::new(LargeStringArray::from_iter_values(values))
}

/// Its events, its positions, and its times if it has any.
type Covered = (u64, u64, u64, Option<Time>, Option<Time>);

fn covered(span: Span, has_times: bool) -> Covered {
    let time = |time| (has_times && span.events > 0).then_some(time);
    let (start, end) = if span.events > 0 { (span.start, span.end) } else { (0, 0) };
    (span.events, start, end, time(span.earliest), time(span.newest))
}

#[derive(IntoPyObject)]
struct Head {
    span: Covered,
    pruned: Vec<Covered>,
    model: &'static str,
    bucket: Option<Time>,
    scales: String,
    attributes: Vec<String>,
    bad: u64,
}

#[pyfunction]
fn history_head(py: Python, path: PathBuf) -> PyResult<Head> {
    let head = |history: &History, all: &Ranges| {
        let (settings, names) = (history.settings(), history.vocabulary());
        let (model, bucket) = match settings.model {
            Model::Rows => ("rows", None),
            Model::Pairs => ("pairs", None),
            Model::Temporal { bucket } => ("temporal", Some(bucket)),
        };
        let covered = |span| covered(span, settings.has_times);
        Ok(Head {
            span: covered(history.span()),
            pruned: history.pruned(all).into_iter().map(covered).collect(),
            model,
            bucket,
            scales: settings.scales.clone(),
            attributes: names.attributes().map(|id| names.attribute_name(id).into()).collect(),
            bad: history.bad_count(),
        })
    };
    work(py, |task| ask(&path, None, task, head))
}

#[pyfunction]
fn history_events(py: Python, path: PathBuf, options: &Bound<PyDict>) -> PyResult<PyTable> {
    let (ranged, call) = parse::<Ranged>(options)?;
    call.work(py, |task| {
        ask(&path, Some(ranged.resolve(task)?), task, |history, ranges| {
            let (mut positions, mut stamps, mut keys) = (vec![], vec![], LargeStringBuilder::new());
            let mut rows = NameLists::attributes(history.vocabulary());
            history.events(ranges, |event| {
                positions.push(event.position as i64);
                stamps.extend(event.time);
                keys.append_value(event.key);
                rows.push(event.attributes.iter().copied());
                if positions.len().is_multiple_of(1 << 16) {
                    task.report("events", positions.len() as u64);
                }
                anyhow::Ok(())
            })?;
            task.report("events", positions.len() as u64);
            let (settings, mut columns) =
                (history.settings(), vec![("position", integers(positions))]);
            columns.extend(settings.has_times.then(|| ("time", times(stamps))));
            if settings.model != Model::Rows {
                columns.push(("key", Arc::new(keys.finish())));
            }
            columns.push(("attributes", rows.finish()));
            Ok(table(columns)?)
        })
    })
}

#[pyfunction]
fn history_snapshots(py: Python, path: PathBuf, options: &Bound<PyDict>) -> PyResult<PyTable> {
    let (ranged, call) = parse::<Ranged>(options)?;
    call.work(py, |task| {
        let ranges = ranged.resolve(task)?;
        ask(&path, None, task, |history, _| {
            let mut spans = Vec::new();
            history.snapshots(&ranges, |span| {
                spans.push(span);
                anyhow::Ok(())
            })?;
            let counts = |of: fn(&Span) -> u64| integers(spans.iter().map(|span| of(span) as i64));
            let mut columns = vec![
                ("events", counts(|span| span.events)),
                ("start", counts(|span| span.start)),
                ("end", counts(|span| span.end)),
            ];
            if history.settings().has_times {
                columns.push(("first", times(spans.iter().map(|span| span.earliest))));
                columns.push(("last", times(spans.iter().map(|span| span.newest))));
            }
            Ok(table(columns)?)
        })
    })
}

#[pyfunction]
fn history_bad_events(py: Python, path: PathBuf) -> PyResult<PyTable> {
    work(py, |task| {
        ask(&path, None, task, |history, _| {
            let read = |event| task.go_on().map_err(anyhow::Error::from).and(Ok(event?));
            let events = history.bad_events().map(|event: Result<_, _>| read(event));
            let events = events.collect::<Result<Vec<concepta::stream::BadEvent>>>()?;
            Ok(table([
                ("place", texts(events.iter().map(|event| &event.place))),
                ("cause", texts(events.iter().map(|event| &event.cause))),
                ("text", texts(events.iter().map(|event| String::from_utf8_lossy(&event.text)))),
                ("before", integers(events.iter().map(|event| event.before as i64))),
            ])?)
        })
    })
}

#[derive(Args)]
struct Saving {
    #[arg(long, value_parser = output::parser(vec![(store::EXTENSION, ())]))]
    output: Target<()>,
    #[command(flatten)]
    ranged: Ranged,
    #[command(flatten)]
    size: Size,
}

#[pyfunction]
fn history_save(py: Python, path: PathBuf, options: &Bound<PyDict>) -> PyResult<()> {
    let (Saving { output, ranged, size }, call) = parse(options)?;
    call.work(py, |task| {
        let (file, ()) = output.create(&[], Force::default(), &task.running)?;
        file.write(|out| {
            ask(&path, Some(ranged.resolve(task)?), task, |history, ranges| {
                Ok(history.save(ranges, size.criterion().unwrap_or(history.size()), out)?)
            })
        })
    })
}

#[pyfunction]
fn history_prune(
    py: Python,
    path: PathBuf,
    is_dry: bool,
    options: &Bound<PyDict>,
) -> PyResult<Covered> {
    let (ranged, call) = parse::<Ranged>(options)?;
    call.work(py, |task| {
        let gone = pruned(&path, &ranged.resolve(task)?, is_dry);
        let (span, _, has_times) = gone.with_context(|| printable_path(&path))?;
        Ok(covered(span, has_times))
    })
}

/// The concepts that changed, the objects before and after, and the number that are steady.
#[pyfunction]
fn compare(
    py: Python,
    inputs: Vec<Data>,
    options: &Bound<PyDict>,
) -> PyResult<(PyTable, [u32; 2], u64)> {
    let (Mining { reading, size }, call) = parse(options)?;
    let inputs: Vec<_> = inputs.into_iter().map(|data| data.0).collect();
    call.work_apart(py, move |task| {
        let ([before, after], _) = read_sides(&inputs, &reading, &task.running)?;
        let miner = task.builder(&size).size(size.criterion().unwrap_or_default());
        let Comparison { attributes, objects, shifts, steady } =
            Comparison::new(&before, &after, &miner)?;
        let (mut intents, words) =
            (NameLists::attributes(&attributes), TRENDS.map(|it| it.1.to_lowercase()));
        shifts.iter().for_each(|shift| intents.push(shift.intent.iter().copied()));
        let word =
            |trend| TRENDS.iter().zip(&words).find(|(it, _)| it.0 == trend).map_or("", |it| it.1);
        let shifts = table([
            ("trend", texts(shifts.iter().map(|shift| word(shift.trend)))),
            ("intent", intents.finish()),
            ("before", integers(shifts.iter().map(|shift| shift.supports[0]))),
            ("after", integers(shifts.iter().map(|shift| shift.supports[1]))),
            ("score", floats(shifts.iter().map(|shift| shift.score))),
        ])?;
        Ok((shifts, objects, steady))
    })
}

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(history_head, module)?)?;
    module.add_function(wrap_pyfunction!(history_events, module)?)?;
    module.add_function(wrap_pyfunction!(history_snapshots, module)?)?;
    module.add_function(wrap_pyfunction!(history_bad_events, module)?)?;
    module.add_function(wrap_pyfunction!(history_save, module)?)?;
    module.add_function(wrap_pyfunction!(history_prune, module)?)?;
    module.add_function(wrap_pyfunction!(compare, module)?)
}
