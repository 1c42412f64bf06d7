//! From any `data` argument to the command's [`Selection`].
//!
//! `concepta._input.source` turns `data` into an [`Input`]. A new kind of data needs only a native
//! function that returns one: of `Source::raw` for a table or context that is yet to be read, or of
//! `Source::saved` for what a `.concepta` file would hold. Their closures run without the GIL.

use std::ffi::OsString;

use anyhow::Result;
use concepta::cli::input::{Reading, Source};
use concepta::cli::selection::Selection;
use concepta::store::Saved;
use pyo3::prelude::*;

use crate::held::About;
use crate::options::Mining;
use crate::work::Task;

/// An input that is ready to be read, once.
#[pyclass(frozen, module = "concepta._native")]
pub(crate) struct Input(pub Source);

#[pymethods]
impl Input {
    #[staticmethod]
    fn file(path: OsString) -> Self {
        // Standard input belongs to the Python program.
        Self(if path == "-" { "./-".into() } else { path }.into())
    }
}

/// The type of a native function's `data` parameter. It takes whatever `concepta.build` does.
pub(crate) struct Data(pub Source);

impl<'py> FromPyObject<'_, 'py> for Data {
    type Error = PyErr;

    fn extract(data: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let input = data.py().import("concepta._input")?.call_method1("source", (data,))?;
        Ok(Self(input.cast::<Input>()?.get().0.clone()))
    }
}

impl Data {
    /// Reads and scales it. `into_saved` then gives the context of its ranges.
    pub fn select(&self, reading: &Reading, task: &Task) -> Result<Selection> {
        reading.select(&self.0, &task.running)
    }

    /// The context of its ranges, and what is known about it.
    pub fn read(&self, reading: &Reading, task: &Task) -> Result<(Saved, About)> {
        let saved = self.select(reading, task)?.into_saved()?;
        let about = About::new(self.0.to_string(), &saved, task);
        Ok((saved, about))
    }

    /// The same under any criterion given, and with its events, for what can be saved as a snapshot.
    pub fn keep(&self, Mining { reading, size }: &Mining, task: &Task) -> Result<(Saved, About)> {
        let (saved, events) = self.select(reading, task)?.into_parts()?;
        let saved = size.applied_to(saved);
        let about = About::new(self.0.to_string(), &saved, task).keeping(
            events,
            saved.size(),
            self.0.path(),
        )?;
        Ok((saved, about))
    }
}
