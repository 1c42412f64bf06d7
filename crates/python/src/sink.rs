//! A sink for batches: executors pack their rows, and the driver commits the parcels.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, anyhow, bail};
use arrow_schema::DataType;
use concepta::cli::failure::Usage;
use concepta::cli::names;
use concepta::cli::reading::TableOptions;
use concepta::io::table::{Recipe, arrow_columns, arrow_records};
use concepta::io::{json_string, printable, printable_path};
use concepta::stream::ingest::{self, BatchError, BatchId, Holds, IngestError, Plan};
use concepta::stream::{DEFAULT_SNAPSHOT, HistoryError, Length, Time, parse_duration};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3_arrow::{PyRecordBatch, PySchema};

use crate::errors::{named, quick};
use crate::options::parse;
use crate::summary_scales::{FRAME, checked_census, keyword};
use crate::work::work;

#[derive(clap::Args)]
struct Keywords {
    #[arg(long, default_value_t = DEFAULT_SNAPSHOT)]
    snapshot_every: Length,
    #[arg(long, value_parser = parse_duration, requires = "time")]
    max_jump: Option<Time>,
    #[arg(long)]
    after_query: Option<String>,
    #[command(flatten)]
    tables: TableOptions,
}

/// A store's path and options. It holds the store only while a batch is open.
#[pyclass(frozen, module = "concepta._native")]
struct BatchStore {
    path: PathBuf,
    keywords: Keywords,
    plan: Plan,
}

#[pymethods]
impl BatchStore {
    #[new]
    fn new(path: PathBuf, keywords: &Bound<PyDict>) -> PyResult<Self> {
        let (keywords, _) = parse::<Keywords>(keywords)?;
        quick(|| {
            let Keywords { snapshot_every, max_jump, ref tables, .. } = keywords;
            let (bucket, tables) = (tables.model.bucket, tables.options()?);
            let plan = Plan { tables, bucket, snapshot_every, max_jump, ..Plan::default() };
            if matches!(snapshot_every, Length::Time(_)) && !plan.has_times() {
                bail!(Usage(format!(
                    "--snapshot-every {snapshot_every} is a time, so it needs --time COL"
                )));
            }
            Ok(Self { path, keywords, plan })
        })
    }

    /// Opens a batch, unless the store has it already.
    fn begin(
        &self,
        py: Python,
        query: String,
        number: u64,
        schema: PySchema,
    ) -> PyResult<Option<Batch>> {
        let Self { path, keywords: Keywords { tables, after_query, .. }, plan } = self;
        let name = printable_path(path);
        work(py, |_| {
            checked_census(&arrow_columns(schema.as_ref()), tables, &plan.tables)?;
            tables.save(&plan.tables.scales)?;
            let columns = contents(&schema);
            let id = BatchId { query, number };
            let begun = ingest::Batch::begin(path, id, after_query.as_deref(), &columns, plan);
            Ok(begun.map_err(|error| explain(error, &name))?.map(|batch| Batch {
                recipe: batch.recipe().to_bytes(),
                open: Mutex::new(Some(batch)),
                store: name.clone(),
            }))
        })
    }

    /// Starts to compare a batch with the store's last.
    fn replay(&self, py: Python, schema: PySchema) -> PyResult<Replay> {
        let store = printable_path(&self.path);
        work(py, |_| {
            let begun = ingest::Replay::begin(&self.path, &contents(&schema), &self.plan);
            Ok(Replay { inner: begun.map_err(|error| explain(error, &store))?, store })
        })
    }
}

fn contents(schema: &PySchema) -> Vec<(String, Holds)> {
    arrow_columns(schema.as_ref()).into_iter().map(|(name, kind)| (name, holds(&kind))).collect()
}

fn holds(kind: &DataType) -> Holds {
    match kind {
        DataType::Dictionary(_, values) => holds(values),
        DataType::Date32 | DataType::Date64 => Holds::Values,
        _ if kind.is_numeric() => Holds::Numbers,
        _ if kind.is_temporal() => Holds::Times,
        _ if kind.is_nested() => Holds::Lists,
        _ => Holds::Values,
    }
}

fn explain(error: IngestError, store: &str) -> anyhow::Error {
    match error {
        IngestError::Batch(error) => {
            let advice = match &error {
                BatchError::OtherProgram => "write to another store".into(),
                BatchError::OtherQuery { stored, .. } => format!(
                    "restore the checkpoint or, if this query reads only events that the store \
                     lacks, give after_query={}",
                    printable(&json_string(&stored.query))
                ),
                BatchError::Changed { number, .. } => format!(
                    "restore the checkpoint or, to keep the batch as it is stored, do not call \
                     the sink for batch {number}"
                ),
                BatchError::Behind { .. } | BatchError::Gap { .. } => String::from(
                    "restore the store and the checkpoint as they were at one time, or begin both anew",
                ),
            };
            named("StoreError", &format!("{store}: {error}\n  {advice}")).into()
        }
        IngestError::Unscaled(columns) => anyhow!(Usage(format!(
            "columns of numbers or times need a scale, since no batch tells what the later ones \
             will bring; give each one such as \"bins:32,50\", \"hour\", \"nominal\" or \"skip\" \
             when the store is made, or drop it from {FRAME}\n  {}",
            keyword(columns.iter().map(|(column, _)| (&**column, "…".into())))
        ))),
        IngestError::NoColumn { name, columns } => {
            names::unknown_column(&name, columns.iter().map(String::as_str).collect())
        }
        IngestError::Store(error @ HistoryError::Mismatch { .. }) => anyhow!(Usage(format!(
            "{store}: {error}\n  a store keeps its model and scales; give the same options, or \
             another store"
        ))),
        IngestError::Scale(error) => error.into(),
        error => anyhow!(error).context(store.to_owned()),
    }
}

/// A batch that is being written. Unless it is committed, none of it is kept.
#[pyclass(frozen, module = "concepta._native")]
struct Batch {
    open: Mutex<Option<ingest::Batch>>,
    #[pyo3(get)]
    recipe: Vec<u8>,
    store: String,
}

impl Batch {
    fn take(&self) -> Result<ingest::Batch> {
        let open = self.open.lock().unwrap_or_else(PoisonError::into_inner).take();
        open.ok_or_else(|| anyhow!(Usage("the batch has ended".into())))
    }
}

#[pymethods]
impl Batch {
    fn append(&self, py: Python, parcel: &[u8]) -> PyResult<()> {
        work(py, |_| {
            let batch = self.take()?.append(parcel).map_err(|error| explain(error, &self.store))?;
            *self.open.lock().unwrap_or_else(PoisonError::into_inner) = Some(batch);
            Ok(())
        })
    }

    /// Gives its numbers of good and of bad events.
    fn commit(&self, py: Python) -> PyResult<(u64, u64)> {
        work(py, |_| Ok(self.take()?.commit().map_err(|error| explain(error, &self.store))?.into()))
    }

    /// Lets go of the store.
    fn close(&self, py: Python) {
        py.detach(|| drop(self.take()));
    }
}

/// A batch that the store should have already.
#[pyclass(module = "concepta._native")]
struct Replay {
    inner: ingest::Replay,
    store: String,
}

#[pymethods]
impl Replay {
    #[getter]
    fn recipe(&self) -> Vec<u8> {
        self.inner.recipe().to_bytes()
    }

    fn append(&mut self, parcel: &[u8]) -> PyResult<()> {
        quick(|| self.inner.append(parcel).map_err(|error| explain(error, &self.store)))
    }

    /// Fails unless the parcels had the stored events.
    fn confirm(&self) -> PyResult<()> {
        quick(|| self.inner.confirm().map_err(|error| explain(error, &self.store)))
    }
}

/// Turns one partition's record batches into parcels.
#[pyclass(module = "concepta._native")]
struct Packer(ingest::Packer);

#[pymethods]
impl Packer {
    #[new]
    fn new(recipe: &[u8], place: &str) -> PyResult<Self> {
        quick(|| Ok(Self(ingest::Packer::new(Recipe::from_bytes(recipe)?, place)?)))
    }

    /// The parcels that this batch fills.
    fn add(&mut self, py: Python, batch: PyRecordBatch) -> PyResult<Vec<Vec<u8>>> {
        let pack = || {
            let mut parcels = Vec::new();
            arrow_records(FRAME, batch.as_ref(), |record| {
                parcels.extend(self.0.add(record));
                Ok(())
            })?;
            Ok(parcels)
        };
        py.detach(|| quick(pack))
    }

    /// The last parcel, if there is one.
    fn flush(&mut self, py: Python) -> PyResult<Option<Vec<u8>>> {
        py.detach(|| quick(|| Ok(self.0.flush())))
    }
}

pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<BatchStore>()?;
    module.add_class::<Batch>()?;
    module.add_class::<Replay>()?;
    module.add_class::<Packer>()
}
