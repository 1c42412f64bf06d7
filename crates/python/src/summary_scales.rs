//! The driver's part in a summary: from keywords and a census to the scales of every partition.

use anyhow::{Result, anyhow, bail};
use arrow_schema::DataType;
use concepta::cli::failure::Usage;
use concepta::cli::reading::TableOptions;
use concepta::cli::{names, scaling};
use concepta::io::scale::{Scale, Scales};
use concepta::io::table::{Census, CensusError, Options, Recipe, arrow_columns};
use concepta::io::{json_string, printable};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3_arrow::PySchema;

use crate::errors::quick;
use crate::options::parse;
use crate::work::work;

/// What a frame is called in messages.
pub(crate) const FRAME: &str = "the frame";

#[pyclass(frozen, module = "concepta._native")]
pub(crate) struct Learner {
    tables: TableOptions,
    options: Options,
    columns: Vec<(String, DataType)>,
    empty: Census,
}

/// A recipe, whether it has keys, its scales as TOML, and the same in words.
type Plan = (Vec<u8>, bool, String, String);

#[pymethods]
impl Learner {
    #[new]
    fn new(schema: PySchema, keywords: &Bound<PyDict>) -> PyResult<Self> {
        let (tables, _) = parse::<TableOptions>(keywords)?;
        quick(|| {
            let (options, columns) = (tables.options()?, arrow_columns(schema.as_ref()));
            let empty = checked_census(&columns, &tables, &options)?;
            let is_timed = |(_, scale): &(_, &Scale)| matches!(scale, Scale::Entity | Scale::Clock);
            if let Some((column, scale)) = options.scales.iter().find(is_timed) {
                let column = printable(column);
                bail!(Usage(format!(
                    "`{column}` is scaled as {scale}, but a summary has no times"
                )));
            }
            Ok(Self { tables, options, columns, empty })
        })
    }

    /// The census of no rows.
    fn census(&self) -> Vec<u8> {
        self.empty.to_bytes()
    }

    /// The plan for a table, from the census of all its rows.
    fn learn(&self, py: Python, census: &[u8]) -> PyResult<Plan> {
        work(py, |_| {
            let census = Census::from_bytes(census)?;
            let table = census.table(FRAME, &self.options)?;
            let (learned, recipe) = census.learn(&table, &self.options).map_err(explain)?;
            self.tables.save(&learned.scales)?;
            let words = scaling::summary(&[&table], &learned);
            plan(&recipe, &learned.scales, words.trim_start_matches("note: "))
        })
    }

    /// The plan for a column whose items are attributes as they stand.
    fn items(&self, column: &str) -> PyResult<Plan> {
        quick(|| {
            let header: Vec<_> = self.columns.iter().map(|(name, _)| name.clone()).collect();
            if !header.iter().any(|name| name == column) {
                return Err(names::unknown_column(column, header.iter().map(|it| &**it).collect()));
            } else if self.options.scales.get(column).is_some() {
                bail!(Usage("items= and object= name the same column".into()));
            }
            let scaled = |(name, kind): &(String, DataType)| {
                let name = self.options.spelling(name, &header);
                let scale = match self.options.scales.get(name) {
                    Some(role) => role.clone(),
                    None if name != column => Scale::Skip,
                    None if kind.is_nested() => Scale::List(None),
                    None => Scale::Nominal,
                };
                (name.to_owned(), scale, self.options.notation)
            };
            let recipe =
                Recipe::new(self.columns.iter().map(scaled).collect(), &self.options.scales)?;
            plan(&recipe.without_name(column), &Scales::new(), "")
        })
    }
}

fn plan(recipe: &Recipe, scales: &Scales, words: &str) -> Result<Plan> {
    let has_keys = recipe.scales()?.iter().any(|(_, scale)| *scale == Scale::Object);
    Ok((recipe.to_bytes(), has_keys, scales.to_string(), words.into()))
}

/// The census of no rows, unless two columns have one name, or an option names none of them.
pub(crate) fn checked_census(
    columns: &[(String, DataType)],
    tables: &TableOptions,
    options: &Options,
) -> Result<Census> {
    let header: Vec<_> = columns.iter().map(|(name, _)| name.clone()).collect();
    let census = Census::new(&header, options);
    tables.check_columns(&[&census.table(FRAME, options)?])?;
    Ok(census)
}

/// A `scale=` keyword with these scales, ready to be pasted.
pub(crate) fn keyword<'a>(scales: impl Iterator<Item = (&'a str, String)>) -> String {
    let entries = scales.map(|(column, scale)| {
        format!("{}: {}", printable(&json_string(column)), printable(&json_string(&scale)))
    });
    format!("scale={{{}}}", entries.collect::<Vec<_>>().join(", "))
}

fn explain(error: CensusError) -> anyhow::Error {
    match error {
        CensusError::Read(error) => error.into(),
        CensusError::Scale(error) => error.into(),
        CensusError::Unlearned(ref columns) => {
            let guess =
                keyword(columns.iter().map(|(column, scale)| (&**column, scale.to_string())));
            anyhow!(Usage(format!(
                "{error}; give each a scale such as \"bins:32,50\", \"nominal\" or \"skip\"\n  \
                 the values suggest {guess}"
            )))
        }
    }
}
