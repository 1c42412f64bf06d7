//! Rows that are collections of attributes.

use concepta::cli::input::Source;
use concepta::{AttributeId, Context};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList, PyString, PyTuple};

use super::rows::Names;
use crate::input::Input;

/// Numbers under this are looked up without being spelled.
const SMALL: usize = 1 << 20;

/// Attributes come as they first occur, those of a set by name, since its order is chance. If all
/// are whole numbers, they rise. `concepta._sets` sees to the rarer kinds of rows and items.
#[pyfunction]
pub fn sets_input(
    name: &str,
    rows: &Bound<PyAny>,
    objects: Option<Vec<String>>,
) -> PyResult<Input> {
    let py = rows.py();
    let helpers = py.import("concepta._sets")?;
    let (mut seen, mut ids, mut ends) = (Seen::default(), Vec::new(), vec![0]);
    for (index, row) in rows.try_iter()?.enumerate() {
        let (row, known) = (row?, seen.order.len());
        let is_ordered = row.is_instance_of::<PyList>() || row.is_instance_of::<PyTuple>();
        let is_plain = is_ordered || row.is_instance_of::<pyo3::types::PySet>();
        let (items, is_ordered) = match is_plain {
            true => (row, is_ordered),
            false => helpers.call_method1("items", (row, index))?.extract()?,
        };
        let mut add = |item: Bound<PyAny>| -> PyResult<()> {
            if let Some(id) = seen.of_known_number(&item) {
                ids.push(id);
                return Ok(());
            }
            let is_plain =
                item.is_instance_of::<PyString>() || item.is_exact_instance_of::<PyInt>();
            let item = if is_plain { item } else { helpers.call_method1("item", (item, index))? };
            ids.extend(seen.id(&item)?);
            Ok(())
        };
        match items.cast_exact::<PyList>() {
            Ok(list) => list.iter().try_for_each(add)?,
            Err(_) => items.try_iter()?.try_for_each(|item| add(item?))?,
        }
        if !is_ordered {
            seen.order[known..].sort_unstable_by_key(|&id| seen.names.attribute_name(id));
        }
        ends.push(ids.len());
        if index.is_multiple_of(256) {
            py.check_signals()?;
        }
    }
    if seen.looks_like_marks(&ends) {
        return Err(PyTypeError::new_err(
            "rows of 0 and 1 are read as a cross table only from numpy.array(rows); \
             a list's rows name their attributes",
        ));
    }

    let (attributes, places) = seen.into_names();
    Ok(Input(Source::raw(name, move |loading| {
        let mut names = Names { attributes: Vec::new(), objects, rows: ends.len() - 1 };
        let mut keep = |name: String| {
            (!loading.options.scales.missing().contains(&name)).then(|| {
                names.attributes.push(name);
                AttributeId::new(names.attributes.len() - 1)
            })
        };
        let kept: Vec<_> = attributes.into_iter().map(&mut keep).collect();
        let places: Vec<_> = places.iter().map(|place| kept[place.index()]).collect();
        names.load(&loading, |row, intent, _| {
            intent.extend(ids[ends[row]..ends[row + 1]].iter().filter_map(|id| places[id.index()]));
            Ok(())
        })
    })))
}

#[derive(Default)]
struct Seen {
    names: Context,
    order: Vec<AttributeId>,
    of_numbers: Vec<Option<AttributeId>>,
    has_text: bool,
}

impl Seen {
    #[inline(always)]
    fn of_known_number(&self, item: &Bound<PyAny>) -> Option<AttributeId> {
        let number: i64 = item.cast_exact::<PyInt>().ok()?.extract().ok()?;
        *self.of_numbers.get(usize::try_from(number).ok()?)?
    }

    /// The attribute of a string or a whole number. An empty string is none.
    fn id(&mut self, item: &Bound<PyAny>) -> PyResult<Option<AttributeId>> {
        if let Ok(text) = item.cast::<PyString>() {
            let name = text.to_str()?;
            self.has_text |= !name.is_empty();
            return Ok((!name.is_empty()).then(|| self.named(name)));
        }
        let Some(number) = item.extract().ok().filter(|&number: &usize| number < SMALL) else {
            return Ok(Some(self.named(item.str()?.to_str()?)));
        };
        if self.of_numbers.len() <= number {
            self.of_numbers.resize(number + 1, None);
        }
        if self.of_numbers[number].is_none() {
            self.of_numbers[number] = Some(self.named(&number.to_string()));
        }
        Ok(self.of_numbers[number])
    }

    fn named(&mut self, name: &str) -> AttributeId {
        let id = self.names.add_attribute(name);
        if id.index() == self.order.len() {
            self.order.push(id);
        }
        id
    }

    /// Whether the rows are equally long, and too long to be sets of 0 and 1, their only items.
    fn looks_like_marks(&self, ends: &[usize]) -> bool {
        let is_mark = |&id: &_| matches!(self.names.attribute_name(id), "0" | "1");
        let width = ends.get(1).copied().unwrap_or(0);
        !self.has_text
            && width > 2
            && self.order.iter().all(is_mark)
            && ends.windows(2).all(|ends| ends[1] - ends[0] == width)
    }

    /// The names in order, and the place there of each id.
    fn into_names(mut self) -> (Vec<String>, Vec<AttributeId>) {
        if !self.has_text {
            let number = |&id: &_| self.names.attribute_name(id).parse::<i128>().ok();
            self.order.sort_by_cached_key(number);
        }
        let mut places = self.order.clone();
        for (place, id) in self.order.iter().enumerate() {
            places[id.index()] = AttributeId::new(place);
        }
        (self.order.iter().map(|&id| self.names.attribute_name(id).into()).collect(), places)
    }
}
