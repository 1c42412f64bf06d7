//! How entities move between concepts.

use std::sync::Arc;

use anyhow::ensure;
use arrow_array::{ArrayRef, DurationMicrosecondArray, Float64Array};
use clap::Args;
use concepta::Lattice;
use concepta::cli::drawing::Drawing;
use concepta::cli::failure::Usage;
use concepta::cli::measuring::share;
use concepta::cli::names;
use concepta::cli::temporal::{self, Question, Track};
use concepta::draw::Figure;
use concepta::stream::{Reach, State, Time, Timeline};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3_arrow::PyTable;

use crate::export::Picture;
use crate::history::times;
use crate::input::Data;
use crate::options::{Mining, parse};
use crate::tables::{NameLists, floats, integers, table};
use crate::work::work_apart;

#[pyclass(frozen, module = "concepta._native")]
struct Transitions(Arc<Moves>);

struct Moves {
    /// Questions are put to this one, since any concept will do.
    whole: Timeline,
    /// Under a size, the timeline among the concepts kept, their lattice, and the objects moved.
    held: Option<(Timeline, Lattice, u64)>,
    edges: concepta::stream::Transitions,
    reach: Reach,
    top: Option<u64>,
}

#[derive(Args)]
struct Options {
    #[arg(long, value_parser = share)]
    min_tes: Option<f64>,
    #[command(flatten)]
    within: Within,
    #[command(flatten)]
    mining: Mining,
}

#[derive(Args)]
struct Within {
    #[arg(long)]
    within: Option<Reach>,
}

#[derive(Args)]
struct Arrows {
    #[arg(long)]
    show: Option<usize>,
    #[command(flatten)]
    drawing: Drawing,
}

/// Its count, TES and weight.
type Link = Option<(u64, f64, f64)>;

impl Moves {
    fn timeline(&self) -> &Timeline {
        self.held.as_ref().map_or(&self.whole, |(timeline, ..)| timeline)
    }

    fn intents(&self, states: impl Iterator<Item = State>) -> ArrayRef {
        let mut intents = NameLists::attributes(self.timeline().vocabulary());
        states.for_each(|state| intents.push(self.timeline().intent(state).iter().copied()));
        intents.finish()
    }

    fn durations(&self, buckets: impl Iterator<Item = Option<f64>>) -> ArrayRef {
        let time = |buckets: f64| (buckets * self.whole.bucket() as f64).round() as Time;
        Arc::new(DurationMicrosecondArray::from_iter(buckets.map(|it| it.map(time))))
    }
}

#[pymethods]
impl Transitions {
    #[new]
    fn new(py: Python, inputs: Vec<Data>, options: &Bound<PyDict>) -> PyResult<Self> {
        let (Options { min_tes, within, mining: Mining { reading, size } }, call) = parse(options)?;
        let inputs: Vec<_> = inputs.into_iter().map(|data| data.0).collect();
        call.work_apart(py, move |task| {
            let (inputs, scales) = reading.select_all(&inputs, None, &task.running)?;
            let (whole, saved) = temporal::timeline(inputs, &scales, &task.running)?;
            let (criterion, mut held) = (size.criterion().unwrap_or(saved), None);
            if !criterion.is_whole() || size.has_limit() {
                let lattice = task.builder(&size).size(criterion).lattice(whole.context())?;
                let (timeline, moved) = temporal::held_in(whole.clone(), &lattice)?;
                held = Some((timeline, lattice, moved));
            }
            let reach = within.within.unwrap_or_default();
            let edges = held.as_ref().map_or(&whole, |it| &it.0).transitions(reach);
            let (edges, top) =
                (edges.at_least(min_tes.unwrap_or(0.0)), size.criterion().and_then(|it| it.top));
            Ok(Self(Moves { whole, held, edges, reach, top }.into()))
        })
    }

    /// The objects, the steps, the pairs that the edges count, the objects moved, and the bucket.
    fn figures(&self) -> (u64, u64, u64, u64, Time) {
        let (whole, moved) = (&self.0.whole, self.0.held.as_ref().map_or(0, |it| it.2));
        (whole.object_count(), whole.step_count(), self.0.edges.total, moved, whole.bucket())
    }

    fn entities(&self) -> Vec<&str> {
        self.0.whole.entities().collect()
    }

    fn edges(&self, py: Python) -> PyResult<PyTable> {
        let moves = self.0.clone();
        work_apart(py, move |_| {
            let edges = || moves.edges.edges.iter();
            let leaving = |edge| moves.edges.tally(edge).leaving as f64;
            Ok(table([
                ("from", moves.intents(edges().map(|edge| edge.from))),
                ("to", moves.intents(edges().map(|edge| edge.to))),
                ("count", integers(edges().map(|edge| edge.count as i64))),
                ("support", floats(edges().map(|edge| edge.support))),
                ("weight", floats(edges().map(|edge| edge.weight))),
                ("share", floats(edges().map(|edge| edge.count as f64 / leaving(edge)))),
            ])?)
        })
    }

    /// The outcomes and, if both ends are given, their edge.
    fn ask(
        &self,
        py: Python,
        earlier: Vec<String>,
        later: Vec<String>,
        options: &Bound<PyDict>,
    ) -> PyResult<(PyTable, Link)> {
        let (Within { within }, call) = parse(options)?;
        let moves = self.0.clone();
        call.work_apart(py, move |_| {
            let vocabulary = moves.whole.vocabulary();
            let [from, to] = [&earlier, &later].map(|names| names::attributes(vocabulary, names));
            let question = Question::new(&moves.whole, from?, to?, within.unwrap_or(moves.reach));
            let mut attributes = NameLists::attributes(vocabulary);
            question.outcomes.iter().for_each(|(ids, _)| attributes.push(ids.iter().copied()));
            let outcomes = || question.outcomes.iter().map(|(_, outcome)| outcome);
            let outcomes = table([
                ("attributes", attributes.finish()),
                ("cases", integers(outcomes().map(|it| it.cases as i64))),
                ("hits", integers(outcomes().map(|it| it.hits as i64))),
                ("share", floats(outcomes().map(|it| it.share()))),
                ("chance", floats(outcomes().map(|it| it.chance))),
                ("lift", Arc::new(Float64Array::from_iter(outcomes().map(|it| it.lift())))),
                ("wait", moves.durations(outcomes().map(|it| (it.hits > 0).then_some(it.wait)))),
            ])?;
            Ok((outcomes, question.edge.map(|edge| (edge.count, edge.support, edge.weight))))
        })
    }

    fn paths(&self, py: Python, steps: i64, fold: bool) -> PyResult<PyTable> {
        let moves = self.0.clone();
        work_apart(py, move |_| {
            let most = temporal::MOST_STEPS;
            ensure!(
                (1..=most).contains(&steps),
                Usage(format!("a path has from 1 to {most} steps"))
            );
            let paths = moves.timeline().paths(steps as usize, fold);
            let names: Vec<_> = (0..=steps).map(|stop| format!("stop_{stop}")).collect();
            let stops = names.iter().enumerate().map(|(stop, name)| {
                (name.as_str(), moves.intents(paths.iter().map(|path| path.states[stop])))
            });
            Ok(table(stops.chain([
                ("count", integers(paths.iter().map(|path| path.count as i64))),
                ("entities", integers(paths.iter().map(|path| path.entities as i64))),
                ("duration", moves.durations(paths.iter().map(|path| Some(path.duration)))),
            ]))?)
        })
    }

    fn track(&self, py: Python, entity: String, fold: bool) -> PyResult<PyTable> {
        let moves = self.0.clone();
        work_apart(py, move |_| {
            let unknown = || names::unknown_entity(&entity, moves.whole.entities());
            let track = Track::new(moves.timeline(), &entity, fold).ok_or_else(unknown)?;
            Ok(table([
                ("start", times(track.stays.iter().map(|stay| track.times(stay)[0]))),
                ("end", times(track.stays.iter().map(|stay| track.times(stay)[1]))),
                ("objects", integers(track.stays.iter().map(|stay| stay.objects as i64))),
                ("intent", moves.intents(track.stays.iter().map(|stay| stay.state))),
            ])?)
        })
    }

    fn draw(&self, py: Python, options: &Bound<PyDict>) -> PyResult<Picture> {
        let (Arrows { show, drawing }, call) = parse(options)?;
        let moves = self.0.clone();
        call.work_apart(py, move |task| {
            drawing.check(true)?;
            let style = temporal::style(drawing.style(moves.top), show)?;
            let lattice = moves.held.as_ref().map(|(_, lattice, _)| lattice);
            let draw = || Figure::transitions(moves.timeline(), &moves.edges, lattice, &style);
            Ok(Picture(task.running.pool()?.install(draw)?.scene()))
        })
    }
}

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Transitions>()
}
