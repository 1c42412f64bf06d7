//! A matrix, as its cells that are not zero.

use anyhow::{Context as _, bail, ensure};
use arrow_array::cast::AsArray;
use arrow_array::types::{ArrowPrimitiveType, Float64Type, Int64Type};
use arrow_buffer::ScalarBuffer;
use concepta::cli::input::Source;
use concepta::io::printable;
use concepta::io::scale::Scale;
use concepta::{AttributeId, Degree};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3_arrow::PyArray;

use super::rows::Names;
use crate::input::Input;

/// `cells` are places in row order, rising. Without `values`, each is a cross. A value is a degree
/// if there is a confidence, and else a count.
#[pyfunction]
pub fn matrix_input(
    name: String,
    rows: usize,
    objects: Option<Vec<String>>,
    attributes: Vec<String>,
    cells: PyArray,
    values: Option<PyArray>,
) -> PyResult<Input> {
    let cells = numbers::<Int64Type>(&cells)?;
    let values = values.as_ref().map(numbers::<Float64Type>).transpose()?;
    let names = Names { attributes, objects, rows };
    Ok(Input(Source::raw(&name.clone(), move |loading| {
        let scales = &loading.options.scales;
        let is_scaled = |column: &&String| {
            scales.get(column).is_some_and(|scale| !matches!(scale, Scale::Cross | Scale::Degree))
        };
        if let Some(column) = names.attributes.iter().find(is_scaled) {
            let column = printable(column);
            bail!(
                "{name} is read as crosses, but its column `{column}` has a scale; give it as a dense dataframe"
            );
        }
        let confidence = scales.has_confidence().then(|| scales.confidence());
        if let Some(confidence) = confidence {
            loading.scales.set_confidence(confidence);
            names.attributes.iter().for_each(|name| loading.scales.set(name, Scale::Degree));
        }
        let (width, mut next) = (names.attributes.len() as i64, 0);
        names.load(&loading, |row, ids, partial| {
            let (first, start) = (row as i64 * width, next);
            next += cells[start..].iter().take_while(|&&cell| cell < first + width).count();
            let columns = cells[start..next].iter().map(|&cell| (cell - first) as usize);
            let Some(values) = &values else {
                ids.extend(columns.map(AttributeId::new));
                return Ok(());
            };
            for (column, &value) in columns.zip(&values[start..next]) {
                let id = AttributeId::new(column);
                let wrong = |expected| {
                    let column = printable(&names.attributes[column]);
                    format!("{name}:{}: column `{column}` has {value}, not {expected}", row + 1)
                };
                if value.is_nan() {
                } else if let Some(confidence) = confidence {
                    let degree =
                        Degree::new(value).with_context(|| wrong("a degree from 0 to 1"))?;
                    ids.extend((degree >= confidence).then_some(id));
                    partial.extend((degree >= confidence).then_some((id, degree)));
                } else {
                    let is_count = value > 0.0 && value.fract() == 0.0;
                    ensure!(is_count, wrong("a count\n  --confidence reads degrees from 0 to 1"));
                    ids.push(id);
                }
            }
            Ok(())
        })
    })))
}

fn numbers<T: ArrowPrimitiveType>(array: &PyArray) -> PyResult<ScalarBuffer<T::Native>> {
    let values = array.array().as_primitive_opt::<T>().map(|array| array.values().clone());
    values.ok_or_else(|| PyTypeError::new_err(format!("expected an array of {}", T::DATA_TYPE)))
}
