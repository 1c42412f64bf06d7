//! Implications and association rules.

use std::ops::Range;

use clap::Args;
use concepta::cli::commands::rules::Figure;
use concepta::cli::commands::{implications, rules};
use concepta::cli::input::Reading;
use concepta::cli::names;
use concepta::cli::output::{self, Force, Target};
use concepta::cli::rule_filters::{RuleFilters, doubt_top};
use concepta::cli::selection::Selection;
use concepta::io::RuleFormat;
use concepta::{Context, Lattice, RankedRules, Rule, RuleOrder};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3_arrow::PyTable;

use crate::context::{attribute_names, positions};
use crate::input::Data;
use crate::options::{Mining, parse};
use crate::tables::{NameLists, floats, integers, table};
use crate::work::{Task, work};

#[derive(Args)]
struct RuleFile {
    #[arg(long, value_parser = output::parser(RuleFormat::EXTENSIONS.into()))]
    output: Target<RuleFormat>,
}

fn within(start: usize, end: usize, length: usize) -> Range<usize> {
    start.min(length)..end.min(length)
}

#[pyclass(frozen, module = "concepta._native")]
struct Basis {
    context: Context,
    basis: concepta::Basis,
}

#[derive(Args)]
struct BasisOptions {
    #[arg(long)]
    max_premise: Option<usize>,
    #[command(flatten)]
    mining: Mining,
}

#[pymethods]
impl Basis {
    #[new]
    fn new(py: Python, data: Data, options: &Bound<PyDict>) -> PyResult<Self> {
        let (BasisOptions { max_premise, mining: Mining { reading, size } }, call) =
            parse(options)?;
        call.work_apart(py, move |task| {
            let saved = size.applied_to(data.select(&reading, task)?.into_saved()?);
            let (miner, context) = (task.builder(&size).size(saved.size()), saved.into_context());
            let basis = miner.basis_up_to(&context, max_premise.unwrap_or(usize::MAX));
            Ok(Self { basis: basis.map_err(implications::explained)?, context })
        })
    }

    fn __len__(&self) -> usize {
        self.basis.len()
    }

    fn rows(&self, py: Python, start: usize, end: usize) -> PyResult<PyTable> {
        work(py, |task| {
            let mut premises = NameLists::attributes(&self.context);
            let (mut conclusions, mut supports) = (premises.clone(), Vec::new());
            for place in within(start, end, self.basis.len()) {
                task.go_on()?;
                let implication = self.basis.implication(place);
                premises.push(implication.premise.iter().copied());
                conclusions.push(implication.conclusion().iter().copied());
                supports.push(implication.support);
            }
            let sides = [("premise", premises.finish()), ("conclusion", conclusions.finish())];
            Ok(table(sides.into_iter().chain([("support", integers(supports))]))?)
        })
    }

    fn close(&self, py: Python, attributes: Vec<String>) -> PyResult<Vec<String>> {
        work(py, |_| {
            let closed = self.basis.close(&names::attributes(&self.context, &attributes)?);
            Ok(attribute_names(&self.context, &closed))
        })
    }

    fn check(
        &self,
        py: Python,
        premise: Vec<String>,
        conclusion: Vec<String>,
    ) -> PyResult<Checked> {
        work(py, |_| checked(&self.context, &premise, &conclusion))
    }

    fn save(&self, py: Python, options: &Bound<PyDict>) -> PyResult<()> {
        let (RuleFile { output }, call) = parse(options)?;
        call.work(py, |task| {
            let (file, format) = output.create(&[], Force::default(), &task.running)?;
            file.write(|out| {
                Ok(task.running.writer().implications(&self.context, &self.basis, format, out)?)
            })
        })
    }
}

/// The premise, the conclusion, the premise's support, and the counterexamples.
type Checked = (Vec<String>, Vec<String>, u32, Vec<String>);

fn checked(
    context: &Context,
    premise: &[String],
    conclusion: &[String],
) -> anyhow::Result<Checked> {
    let [premise, conclusion] = [premise, conclusion].map(|side| names::attributes(context, side));
    let (premise, conclusion) = (premise?, conclusion?);
    let failing = context.counterexamples(&premise, &conclusion).into_iter();
    let failing = failing.map(|id| context.object_name(id).into()).collect();
    Ok((
        attribute_names(context, &premise),
        attribute_names(context, &conclusion),
        context.support(&premise),
        failing,
    ))
}

#[pyfunction]
fn check(
    py: Python,
    data: Data,
    premise: Vec<String>,
    conclusion: Vec<String>,
    options: &Bound<PyDict>,
) -> PyResult<Checked> {
    let (reading, call) = parse::<Reading>(options)?;
    call.work_apart(py, move |task| {
        checked(data.select(&reading, task)?.into_saved()?.context(), &premise, &conclusion)
    })
}

#[pyclass(frozen, module = "concepta._native")]
struct Rules {
    lattice: Lattice,
    scales: String,
    wanted: concepta::Rules,
    rules: Vec<Rule>,
    generators: bool,
    #[pyo3(get)]
    passed: usize,
}

#[derive(Args)]
struct RuleOptions {
    #[command(flatten)]
    filters: RuleFilters,
    #[arg(long)]
    generators: bool,
    #[arg(long, value_enum)]
    sort: Option<Figure>,
    #[arg(long)]
    show: Option<usize>,
    #[arg(long, conflicts_with = "sort")]
    highlights: bool,
    #[command(flatten)]
    mining: Mining,
}

#[pymethods]
impl Rules {
    #[new]
    fn new(py: Python, data: Data, options: &Bound<PyDict>) -> PyResult<Self> {
        let (options, call) = parse::<RuleOptions>(options)?;
        call.work_apart(py, move |task| {
            let RuleOptions { filters, sort, show, highlights, mining, .. } = &options;
            let Mining { reading, size } = mining;
            let saved = data.select(reading, task).and_then(Selection::into_saved);
            let saved = filters.checked(reading, saved, &task.running)?;
            let (wanted, scales) = (filters.wanted(&saved, &task.running)?, saved.scales().into());
            let (miner, order) =
                (task.builder(size), sort.map(RuleOrder::from).unwrap_or_default());
            let lattice = task.lattice(size, saved, &miner);
            let lattice =
                lattice.map_err(|it| it.downcast().map_or_else(|it| it, rules::explained))?;
            if show.is_none() && size.criterion().is_some() {
                doubt_top(&lattice, &task.running);
            }
            let ranked = task.running.pool()?.install(|| match highlights {
                true => miner.highlights(&lattice, &wanted, show.unwrap_or(rules::HIGHLIGHTS)),
                false => miner.ranked_rules(&lattice, &wanted, order, show.unwrap_or(usize::MAX)),
            });
            let RankedRules { rules, passed } = ranked.map_err(rules::explained)?;
            let generators = options.generators || *highlights;
            Ok(Self { lattice, scales, wanted, rules, generators, passed })
        })
    }

    fn __len__(&self) -> usize {
        self.rules.len()
    }

    /// The number of objects, and the least support of a rule.
    fn sizes(&self) -> (usize, u32) {
        (self.lattice.context().object_count(), self.lattice.min_support())
    }

    fn rows(&self, py: Python, start: usize, end: usize) -> PyResult<PyTable> {
        work(py, |task| self.table(&self.rules[within(start, end, self.rules.len())], task))
    }

    /// If exact rules are left out, what the command says of them, and those that it shows.
    fn glimpse(&self, py: Python) -> PyResult<Option<(String, PyTable)>> {
        work(py, |task| {
            if self.wanted.has_exact() {
                return Ok(None);
            }
            let glimpse = || self.lattice.glimpse_exact(&self.wanted, rules::GLIMPSED);
            let glimpse = task.running.pool()?.install(glimpse);
            let shown = self.table(&glimpse.rules, task)?;
            Ok(rules::exact_advice(&glimpse).map(|advice| (advice, shown)))
        })
    }

    fn positions(&self, py: Python, attributes: Vec<String>) -> PyResult<Option<Vec<u64>>> {
        let context = self.lattice.context();
        work(py, |_| {
            let extent = context.extent(&names::attributes(context, &attributes)?);
            Ok(positions(context, &self.scales, &extent))
        })
    }

    fn save(&self, py: Python, options: &Bound<PyDict>) -> PyResult<()> {
        let (RuleFile { output }, call) = parse(options)?;
        call.work(py, |task| {
            let (file, format) = output.create(&[], Force::default(), &task.running)?;
            let writer = task.running.writer().generators(self.generators);
            file.write(|out| Ok(writer.rules(&self.lattice, &self.rules, format, out)?))
        })
    }
}

impl Rules {
    fn table(&self, rules: &[Rule], task: &Task) -> anyhow::Result<PyTable> {
        let lattice = &self.lattice;
        let mut premises = NameLists::attributes(lattice.context());
        let mut conclusions = premises.clone();
        for rule in rules {
            task.go_on()?;
            premises.push(match self.generators {
                true => rule.short_premise(lattice),
                false => rule.premise(lattice),
            });
            conclusions.push(rule.conclusion(lattice));
        }
        let objects = lattice.context().object_count() as f64;
        Ok(table([
            ("premise", premises.finish()),
            ("conclusion", conclusions.finish()),
            ("support", integers(rules.iter().map(|rule| rule.support))),
            ("confidence", floats(rules.iter().map(Rule::confidence))),
            ("lift", floats(rules.iter().map(Rule::lift))),
            ("leverage", floats(rules.iter().map(Rule::leverage))),
            ("share", floats(rules.iter().map(|rule| f64::from(rule.support) / objects))),
            ("premise_support", integers(rules.iter().map(|rule| rule.premise_support))),
        ])?)
    }
}

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Basis>()?;
    module.add_class::<Rules>()?;
    module.add_function(wrap_pyfunction!(check, module)?)
}
