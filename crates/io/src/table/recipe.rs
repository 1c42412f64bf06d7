//! Scaling the parts of a table apart from one another, and all in the same way.

use concepta_core::{AttributeId, Summary};
use serde::{Deserialize, Serialize};

use super::Record;
use super::keyed::Keyed;
use crate::scale::{DateOrder, Decimal, Notation, Scale, ScaleError, Scaler, Scales};
use crate::{Cause, limits};

/// All that decides which attributes a row gets, in a form that can be sent elsewhere.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recipe {
    header: Vec<String>,
    /// As TOML. Each column of the header has a fixed scale, and no other has any.
    scales: String,
    /// For each column, whether its decimal mark is a comma, and whether its days come first.
    notations: Vec<[Option<bool>; 2]>,
    /// What the names of attributes lose from their start.
    prefix: String,
}

impl Recipe {
    /// For columns with these names, scales and notations. Of `shared`, the words for missing, the
    /// zone and the confidence count.
    ///
    /// # Errors
    /// If a scale [is not fixed](Scale::is_fixed).
    pub fn new(
        columns: Vec<(String, Scale, Notation)>,
        shared: &Scales,
    ) -> Result<Self, ScaleError> {
        let mut scales = shared.without_columns();
        let (mut header, mut notations) = (Vec::new(), Vec::new());
        for (name, scale, Notation { decimal, dates }) in columns {
            scales.set(&name, scale);
            header.push(name);
            notations.push([
                decimal.map(|mark| mark == Decimal::Comma),
                dates.map(|order| order == DateOrder::DayFirst),
            ]);
        }
        let recipe = Self { header, scales: scales.to_string(), notations, prefix: String::new() };
        recipe.scaler().map(|_| recipe)
    }

    /// Names the attributes of this column, the only one that gives any, by their values alone.
    #[must_use]
    pub fn without_name(self, column: &str) -> Self {
        Self { prefix: format!("{column}="), ..self }
    }

    /// The names of the columns, as the scales spell them.
    pub fn header(&self) -> &[String] {
        &self.header
    }

    /// The scales of its columns.
    pub fn scales(&self) -> Result<Scales, ScaleError> {
        self.scales.parse()
    }

    /// A scaler for records under its header.
    pub fn scaler(&self) -> Result<Scaler, ScaleError> {
        let mut scaler = Scaler::new(self.scales()?, Notation::default())?;
        for (column, [is_comma, is_day_first]) in self.header.iter().zip(&self.notations) {
            let decimal = is_comma.map(|is| if is { Decimal::Comma } else { Decimal::Point });
            let dates =
                is_day_first.map(|is| if is { DateOrder::DayFirst } else { DateOrder::MonthFirst });
            scaler.set_notation(column, Notation { decimal, dates });
        }
        Ok(scaler)
    }

    /// The recipe as bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("it has no maps")
    }

    /// Reads what [`Recipe::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Cause> {
        serde_json::from_slice(bytes).map_err(|error| Cause::invalid("recipe", error))
    }
}

/// Summarises one part of a table, a record at a time.
///
/// If a column is scaled as `object`, a part may hold only some of an object's rows. These are then
/// kept until they are [handed over](Self::hand_over), to be united with the rest.
pub struct Summariser {
    recipe: Recipe,
    scaler: Scaler,
    summary: Summary,
    /// The objects in hand, in the pairs model.
    keyed: Option<Keyed>,
    /// The names of the attributes, by their ids.
    names: Vec<String>,
    row: Vec<AttributeId>,
}

impl Summariser {
    /// Begins with no rows, and the attributes that a table has even if no object does.
    pub fn new(recipe: Recipe) -> Result<Self, ScaleError> {
        let (scales, mut summary, mut names) = (recipe.scales()?, Summary::new(), Vec::new());
        for (column, _) in
            scales.iter().filter(|(_, it)| matches!(it, Scale::Cross | Scale::Degree))
        {
            summary.add_attribute(column);
            names.push(column.into());
        }
        let keyed = scales.iter().any(|(_, scale)| *scale == Scale::Object).then(Keyed::default);
        Ok(Self { scaler: recipe.scaler()?, recipe, summary, keyed, names, row: Vec::new() })
    }

    /// Whether rows are parts of objects.
    pub fn has_keys(&self) -> bool {
        self.keyed.is_some()
    }

    /// Takes a row.
    ///
    /// # Errors
    /// If it lacks its key, has a cell that its scale cannot take, or passes a limit.
    #[inline]
    pub fn add(&mut self, record: &Record) -> Result<(), Cause> {
        let Self { recipe: Recipe { header, prefix, .. }, scaler, summary, keyed, names, row } =
            self;
        let (key, _) = scaler.identify(header, record)?;
        let intern = |name: &str| {
            let name = name.strip_prefix(&**prefix).unwrap_or(name);
            let id = summary.add_attribute(name);
            names.extend((id.index() == names.len()).then(|| name.into()));
            id
        };
        scaler.scale(header, record, intern, row)?;
        if names.len() > limits::ATTRIBUTES {
            return Err(Cause::MANY_ATTRIBUTES);
        }
        row.sort_unstable();
        match keyed {
            Some(keyed) => keyed.add(key, row),
            None => summary.add(row, 1).map_err(|_| Cause::MANY_OBJECTS)?,
        }
        Ok(())
    }

    /// Visits each object in hand, with its key and the attributes that it has here, and lets it go.
    pub fn hand_over(&mut self, mut visit: impl FnMut(&str, &mut dyn Iterator<Item = &str>)) {
        for (key, row) in self.keyed.as_mut().map(std::mem::take).into_iter().flat_map(Keyed::rows)
        {
            visit(&key, &mut row.iter().map(|id| &*self.names[id.index()]));
        }
    }

    /// The summary of the rows or, if they are parts of objects, only of the attributes.
    pub fn finish(self) -> Summary {
        self.summary
    }
}

/// Summarises objects from their parts, which come with those of one key together.
#[derive(Default)]
pub struct Uniter {
    summary: Summary,
    key: Option<String>,
    row: Vec<AttributeId>,
    /// For each attribute, the number from 1 of the last object that has it.
    marks: Vec<usize>,
}

impl Uniter {
    /// Takes a part of an object.
    ///
    /// # Errors
    /// If there are too many objects.
    pub fn add<'a>(
        &mut self,
        key: &str,
        attributes: impl Iterator<Item = &'a str>,
    ) -> concepta_core::Result<()> {
        if self.key.as_deref() != Some(key) {
            self.end_object()?;
            self.key = Some(key.into());
        }
        let object = self.summary.object_count() + 1;
        for name in attributes {
            let id = self.summary.add_attribute(name);
            self.marks.resize(self.summary.attribute_count(), 0);
            if std::mem::replace(&mut self.marks[id.index()], object) != object {
                self.row.push(id);
            }
        }
        Ok(())
    }

    fn end_object(&mut self) -> concepta_core::Result<()> {
        self.row.sort_unstable();
        self.summary.add(&self.row, self.key.is_some().into())?;
        self.row.clear();
        Ok(())
    }

    /// The summary of the objects.
    pub fn finish(mut self) -> concepta_core::Result<Summary> {
        self.end_object().map(|()| self.summary)
    }
}
