//! Implications, association rules and queries.

use std::ops::Range;

use clap::Args;
use concepta::cli::asking::{Asking, Reply};
use concepta::cli::commands::rules::Figure;
use concepta::cli::commands::{implications, rules};
use concepta::cli::input::Reading;
use concepta::cli::measuring::{ratio, share};
use concepta::cli::names;
use concepta::cli::output::{self, Force, Target};
use concepta::io::RuleFormat;
use concepta::{AttributeId, Context, Lattice, RankedRules, Rule, RuleOrder};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3_arrow::PyTable;

use crate::input::Data;
use crate::options::{Mining, parse};
use crate::tables::{NameLists, floats, integers, table};
use crate::work::work;

fn named(context: &Context, attributes: &[AttributeId]) -> Vec<String> {
    attributes.iter().map(|&id| context.attribute_name(id).into()).collect()
}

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
            Ok(named(&self.context, &closed))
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
    Ok((named(context, &premise), named(context, &conclusion), context.support(&premise), failing))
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
    rules: Vec<Rule>,
    generators: bool,
    #[pyo3(get)]
    passed: usize,
}

#[derive(Args)]
struct RuleOptions {
    #[arg(long, value_parser = share)]
    min_confidence: Option<f64>,
    #[arg(long, value_parser = ratio)]
    min_lift: Option<f64>,
    #[arg(long)]
    conclusion: Vec<String>,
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
            let RuleOptions { sort, show, highlights, mining: Mining { reading, size }, .. } =
                &options;
            let saved = data.select(reading, task)?.into_saved()?;
            let wanted = concepta::Rules {
                min_confidence: options.min_confidence.unwrap_or_default(),
                min_lift: options.min_lift.unwrap_or_default(),
                concluding: names::attributes(saved.context(), &options.conclusion)?,
            };
            let (miner, order) =
                (task.builder(size), sort.map(RuleOrder::from).unwrap_or_default());
            let lattice = task.lattice(size, saved, &miner);
            let lattice =
                lattice.map_err(|it| it.downcast().map_or_else(|it| it, rules::explained))?;
            let ranked = task.running.pool()?.install(|| match highlights {
                true => miner.highlights(&lattice, &wanted, show.unwrap_or(rules::HIGHLIGHTS)),
                false => miner.ranked_rules(&lattice, &wanted, order, show.unwrap_or(usize::MAX)),
            });
            let RankedRules { rules, passed } = ranked.map_err(rules::explained)?;
            Ok(Self { lattice, rules, generators: options.generators || *highlights, passed })
        })
    }

    fn __len__(&self) -> usize {
        self.rules.len()
    }

    fn rows(&self, py: Python, start: usize, end: usize) -> PyResult<PyTable> {
        let (lattice, rules) = (&self.lattice, &self.rules[within(start, end, self.rules.len())]);
        work(py, |task| {
            let mut premises = NameLists::attributes(lattice.context());
            let mut conclusions = premises.clone();
            for rule in rules {
                task.go_on()?;
                premises.push(match self.generators {
                    true => lattice.concept(rule.upper).minimal_generator(),
                    false => rule.premise(lattice),
                });
                conclusions.push(rule.conclusion(lattice));
            }
            Ok(table([
                ("premise", premises.finish()),
                ("conclusion", conclusions.finish()),
                ("support", integers(rules.iter().map(|rule| rule.support))),
                ("confidence", floats(rules.iter().map(Rule::confidence))),
                ("lift", floats(rules.iter().map(Rule::lift))),
                ("leverage", floats(rules.iter().map(Rule::leverage))),
            ])?)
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

#[derive(Args)]
struct QueryOptions {
    #[command(flatten)]
    asking: Asking,
    #[command(flatten)]
    reading: Reading,
}

/// Of a table, the names of the objects that match, and the number of all.
type Matches = Option<(Vec<String>, usize)>;

/// The answer as JSON and as text.
#[pyfunction]
fn query(py: Python, data: Data, options: &Bound<PyDict>) -> PyResult<(String, String, Matches)> {
    let (QueryOptions { asking, reading }, call) = parse(options)?;
    call.work_apart(py, move |task| {
        asking.answer(data.select(&reading, task)?, &reading.clock()?, |reply| {
            let matches = match &reply {
                Reply::Table(answer) => {
                    let names =
                        answer.extent.iter().map(|&id| answer.context.object_name(id).into());
                    Some((names.collect(), answer.context.object_count()))
                }
                Reply::Events(_) => None,
            };
            (reply.json().to_string(), reply.to_string(), matches)
        })
    })
}

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Basis>()?;
    module.add_class::<Rules>()?;
    module.add_function(wrap_pyfunction!(check, module)?)?;
    module.add_function(wrap_pyfunction!(query, module)?)
}
