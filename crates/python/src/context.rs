//! The native side of `concepta.Context`.

use std::sync::Arc;

use anyhow::Result;
use concepta::cli::input::Source;
use concepta::cli::names;
use concepta::cli::selection::Content;
use concepta::io::scale::{Scale, Scales};
use concepta::store::Saved;
use concepta::{AttributeId, Context, ObjectId};
use pyo3::prelude::*;

use crate::errors::quick;
use crate::held::{About, same_context};
use crate::input::Input;

/// A context that never changes.
#[pyclass(frozen, name = "Context", module = "concepta._native")]
pub(crate) struct PyContext {
    pub context: Arc<Context>,
    pub about: About,
}

pub(crate) fn attribute_names(context: &Context, attributes: &[AttributeId]) -> Vec<String> {
    attributes.iter().map(|&id| context.attribute_name(id).into()).collect()
}

pub(crate) fn object_names(context: &Context, objects: &[ObjectId]) -> Vec<String> {
    objects.iter().map(|&id| context.object_name(id).into()).collect()
}

/// The places of some objects in their table, from 0, if each object is one row of one table.
pub(crate) fn positions(context: &Context, scales: &str, objects: &[ObjectId]) -> Option<Vec<u64>> {
    let scales: Scales = scales.parse().ok()?;
    let is_grouped = scales.iter().any(|(_, it)| matches!(it, Scale::Object | Scale::Entity));
    let mut sources = context.objects().map(|object| context.origin(object).source);
    let first = sources.next();
    (!is_grouped && sources.all(|source| Some(source) == first))
        .then(|| objects.iter().map(|&object| context.origin(object).position).collect())
}

impl PyContext {
    fn ask<T: Send>(
        &self,
        py: Python,
        ask: impl FnOnce(&Context) -> Result<T> + Send,
    ) -> PyResult<T> {
        py.detach(|| quick(|| ask(&self.context)))
    }
}

#[pymethods]
impl PyContext {
    fn source(&self) -> Input {
        let saved = Saved::from(self.context.clone()).with_scales(self.about.scales.clone());
        Input(Source::saved(&self.about.name, || Ok(Content::Table(saved))))
    }

    fn about(&self) -> (&str, &str, Option<&str>) {
        (&self.about.name, &self.about.scales, self.about.scaling.as_deref())
    }

    fn sizes(&self) -> (usize, usize, u64) {
        let context = &self.context;
        (context.object_count(), context.attribute_count(), context.incidence_count())
    }

    fn objects(&self, py: Python) -> PyResult<Vec<String>> {
        self.ask(py, |it| Ok(object_names(it, &Vec::from_iter(it.objects()))))
    }

    fn attributes(&self, py: Python) -> PyResult<Vec<String>> {
        self.ask(py, |it| Ok(attribute_names(it, &Vec::from_iter(it.attributes()))))
    }

    fn extent(&self, py: Python, attributes: Vec<String>) -> PyResult<Vec<String>> {
        self.ask(py, |it| Ok(object_names(it, &it.extent(&names::attributes(it, &attributes)?))))
    }

    fn positions(&self, py: Python, attributes: Vec<String>) -> PyResult<Option<Vec<u64>>> {
        self.ask(py, |it| {
            Ok(positions(it, &self.about.scales, &it.extent(&names::attributes(it, &attributes)?)))
        })
    }

    fn intent(&self, py: Python, objects: Vec<String>) -> PyResult<Vec<String>> {
        self.ask(py, |it| {
            Ok(attribute_names(it, &it.common_attributes(names::objects(it, &objects)?)))
        })
    }

    fn closure(&self, py: Python, attributes: Vec<String>) -> PyResult<Vec<String>> {
        self.ask(py, |it| {
            Ok(attribute_names(it, &it.closure(&names::attributes(it, &attributes)?).intent))
        })
    }

    fn support(&self, py: Python, attributes: Vec<String>) -> PyResult<u32> {
        self.ask(py, |it| Ok(it.support(&names::attributes(it, &attributes)?)))
    }

    fn degrees(&self, py: Python, attributes: Vec<String>) -> PyResult<Vec<f64>> {
        self.ask(py, |it| {
            let intent = names::attributes(it, &attributes)?;
            Ok(it.extent(&intent).into_iter().map(|id| it.degree(id, &intent).get()).collect())
        })
    }

    fn simplified(&self, py: Python, reduce: bool) -> PyResult<Self> {
        let context = self.ask(py, |it| Ok(if reduce { it.reduced() } else { it.clarified() }))?;
        Ok(Self { context: context.into(), about: self.about.clone() })
    }

    fn equals(&self, py: Python, other: &Self) -> PyResult<bool> {
        self.ask(py, |it| Ok(same_context(it, &other.context).is_some()))
    }
}
