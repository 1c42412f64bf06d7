//! From a table and fixed scales to a context.

use concepta_core::{AttributeId, Context, FuzzySet, Graded, sort_partial};
use indexmap::IndexMap;
use jiff::Timestamp;

use super::spool::Cells;
use super::{Column, Table, header};
use crate::read::Fault;
use crate::scale::rule::{Label, Rule};
use crate::scale::{CellFault, Scale, Scales, cell};
use crate::{Cause, ReadError, limits};

/// One row of a table, scaled.
#[derive(Clone, Copy, Debug)]
pub struct ScaledRow<'a> {
    /// Its cell in the column that is scaled as `object`, `entity` or `names`, or nothing.
    pub key: &'a str,
    /// Its cell in the column that is scaled as `time`.
    pub time: Option<Timestamp>,
    /// Its attributes. They can be in any order, and can repeat.
    pub attributes: &'a [AttributeId],
    /// Those of them whose degrees are under 1, rising.
    pub partial: &'a [Graded],
    /// The attributes so far.
    pub vocabulary: &'a Context,
}

/// A row's attributes, and the partial ones among them.
type Row<'a> = (&'a [AttributeId], &'a [Graded]);

impl Table {
    /// Applies the scales that were [learned](crate::scale::learn) from it, alone or with others.
    ///
    /// The attributes come column by column: bins, numbers and dates rising, and other values as
    /// they first occur.
    ///
    /// # Errors
    /// If there is a cell that its column's scale cannot take.
    pub fn into_context(mut self, scales: &Scales) -> Result<Context, ReadError> {
        self.scale(scales).map_err(|fault| fault.named(&self.name))
    }

    /// Applies the scales in the same way, and visits each row, in order.
    ///
    /// # Errors
    /// Also if a row lacks its key or its time.
    pub fn into_events(
        mut self,
        scales: &Scales,
        mut visit: impl FnMut(ScaledRow),
    ) -> Result<(), ReadError> {
        let replayed = self.replay(scales, |vocabulary, key, time, (attributes, partial)| {
            visit(ScaledRow { key, time, attributes, partial, vocabulary });
        });
        replayed.map(drop).map_err(|fault| fault.named(&self.name))
    }

    fn scale(&mut self, scales: &Scales) -> Result<Context, Fault> {
        let is_keyed = with_scale(&self.columns, scales, &Scale::Object)?.is_some();
        let mut keyed = Keyed::default();
        let is_fuzzy = scales.is_fuzzy();
        let (mut context, order) =
            self.replay(scales, |context, name, _, (row, partial)| match (is_keyed, is_fuzzy) {
                (true, false) => keyed.add(name, row),
                (true, true) => keyed.add_graded(name, row, partial),
                (false, false) => _ = context.add_object(name, row),
                (false, true) => {
                    let object = context.add_object(name, row);
                    context.set_degrees(object, partial.iter().copied());
                }
            })?;
        keyed.add_to(&mut context);
        context.set_source(self.hash);
        Ok(in_order(context, order.into_iter()))
    }

    /// Gives each row's name, time and attributes to `take`, with the context that has those.
    /// Returns the context, and the order that its attributes should have.
    fn replay(
        &mut self,
        scales: &Scales,
        mut take: impl FnMut(&mut Context, &str, Option<Timestamp>, Row),
    ) -> Result<(Context, Vec<AttributeId>), Fault> {
        let Self { columns, lines, spool, .. } = self;
        let at = |(cause, row): (Cause, u64)| cause.at(lines.of(row));
        let mut context = Context::new();
        let mut scaled = Vec::new();
        for (index, column) in columns.iter().enumerate() {
            match scales.get(&column.name) {
                None | Some(Scale::Skip) => {}
                Some(scale) if scale.is_role() || !column.is_selected || column.is_padding() => {}
                Some(scale) => {
                    scaled.push((
                        index,
                        Scaled::new(column, scale, scales, &mut context).map_err(at)?,
                    ));
                }
            }
        }
        let key = with_scale(columns, scales, &Scale::Object)?;
        let key = key.or(with_scale(columns, scales, &Scale::Entity)?);
        let times = with_scale(columns, scales, &Scale::Clock)?;
        let clock = scales.clock().order(times.and_then(|index| columns[index].notation.dates));
        let names = key.or(with_scale(columns, scales, &Scale::Names)?);

        let (mut rows, mut done) = (Rows::default(), 0);
        let (mut graded, is_fuzzy) = (Vec::<Vec<Graded>>::new(), scales.is_fuzzy());
        spool.replay(columns.len(), |count, block| {
            rows.reset(count, scaled.len());
            graded.iter_mut().for_each(Vec::clear);
            graded.resize_with(if is_fuzzy { count } else { 0 }, Vec::new);
            for (place, (index, column)) in scaled.iter_mut().enumerate() {
                let result =
                    column.apply(&block[*index], place, (&mut rows, &mut graded), &mut context);
                result.map_err(|(cause, row)| at((cause, done + row)))?;
            }
            if context.attribute_count() > limits::ATTRIBUTES {
                return Err(Fault::from(Cause::MANY_ATTRIBUTES));
            }
            for row in 0..count {
                let fault = |cause| at((cause, done + row as u64));
                let cell = names.map_or(&[][..], |index| text(&columns[index], &block[index], row));
                let name = if cell.is_empty() { "" } else { header::name(cell).map_err(fault)? };
                if let Some(key) = key
                    && !matches!(cell::value(cell, scales.missing()), Ok(Some(_)))
                {
                    return Err(fault(CellFault::Key.of(&columns[key].name, cell).into()));
                }
                let time = times.map(|index| {
                    let cell = text(&columns[index], &block[index], row);
                    let unreadable = |why| CellFault::Time(why).of(&columns[index].name, cell);
                    clock.parse(cell).map_err(|why| fault(unreadable(why).into()))
                });
                let partial = graded.get_mut(row).map_or(&[][..], |partial| {
                    sort_partial(partial);
                    partial
                });
                take(&mut context, name, time.transpose()?, (rows.get(row), partial));
            }
            done += count as u64;
            Ok(())
        })?;
        Ok((context, scaled.iter().flat_map(|(_, column)| column.rule.ids()).collect()))
    }
}

/// The one column that has this scale, if any.
fn with_scale(columns: &[Column], scales: &Scales, scale: &Scale) -> Result<Option<usize>, Cause> {
    let mut found = (0..columns.len()).filter(|&at| scales.get(&columns[at].name) == Some(scale));
    match (found.next(), found.next()) {
        (Some(first), Some(second)) => {
            let [first, second] = [first, second].map(|at| crate::printable(&columns[at].name));
            let expected = format!("one column scaled as `{scale}`");
            Err(Cause::Malformed { expected, found: format!("both `{first}` and `{second}`") })
        }
        (only, _) => Ok(only),
    }
}

#[inline]
fn text<'a>(column: &'a Column, cells: &'a Cells, row: usize) -> &'a [u8] {
    match cells.codes.get(row) {
        Some(&code) => &column.values[usize::from(code)].bytes,
        None => cells.text(row).unwrap_or_default(),
    }
}

/// The context with its attributes in this order, which they miss only if some came late.
fn in_order(context: Context, order: impl Iterator<Item = AttributeId>) -> Context {
    // Two columns can spell one name.
    let mut is_listed = vec![false; context.attribute_count()];
    let order: Vec<_> =
        order.filter(|id| !std::mem::replace(&mut is_listed[id.index()], true)).collect();
    if order.is_sorted() { context } else { context.select_attributes(&order) }
}

/// A column with its scale. An error comes with its row.
struct Scaled {
    rule: Rule,
    /// The attributes of each code.
    coded: Vec<Vec<AttributeId>>,
    /// The same in one word, if no code has more than one.
    single: Option<Vec<AttributeId>>,
    /// The partial attributes of each code, if the scale is fuzzy.
    partial: Vec<Vec<Graded>>,
    labels: Vec<Label>,
}

impl Scaled {
    /// Makes the attributes that are known to occur.
    fn new(
        column: &Column,
        scale: &Scale,
        scales: &Scales,
        context: &mut Context,
    ) -> Result<Self, (Cause, u64)> {
        let mut rule = Rule::new(&column.name, scale, scales, column.notation);
        let labels = column.values.iter().chain(&column.stray).map(|value| {
            let mut labels = Vec::new();
            let result = rule.apply(&value.bytes, &mut labels);
            result.map(|()| labels).map_err(|error| (error.into(), value.first_row))
        });
        let labels = labels.collect::<Result<Vec<_>, _>>()?;
        let mut known = labels.concat();
        // An attribute of a cross table is there even if no object has it.
        known.extend(matches!(scale, Scale::Cross | Scale::Degree).then_some(0));
        if column.profile.is_measured {
            column
                .profile
                .numbers
                .iter()
                .for_each(|&(number, _)| rule.apply_number(number, &mut known));
        }
        known.sort_unstable();
        known.dedup();
        rule.sort(&mut known);
        let mut id = |label| rule.id(label, |name| context.add_attribute(name));
        known.into_iter().for_each(|label| _ = id(label));

        let coded: Vec<Vec<_>> =
            labels.into_iter().map(|labels| labels.into_iter().map(&mut id).collect()).collect();
        let single =
            coded.iter().map(|ids| (ids.len() < 2).then(|| ids.first().copied().unwrap_or(none())));
        let mut partial = vec![Vec::new(); if rule.is_fuzzy() { column.values.len() } else { 0 }];
        for (value, partial) in column.values.iter().zip(&mut partial) {
            rule.apply(&value.bytes, &mut Vec::new()).expect("it was taken before");
            rule.partial(|name| context.add_attribute(name), partial);
        }
        Ok(Self { single: single.collect(), rule, coded, partial, labels: Vec::new() })
    }

    fn apply(
        &mut self,
        cells: &Cells,
        place: usize,
        (rows, graded): (&mut Rows, &mut [Vec<Graded>]),
        context: &mut Context,
    ) -> Result<(), (Cause, u64)> {
        let Self { rule, coded, single, partial, labels } = self;
        let codes = cells.codes.iter().map(|&code| usize::from(code));
        if rule.is_fuzzy() {
            graded.iter_mut().zip(codes.clone()).for_each(|(row, code)| row.extend(&partial[code]));
        }
        match single {
            Some(single) => rows.set_column(place, codes.map(|code| single[code])),
            None => codes.enumerate().for_each(|(row, code)| rows.add(row, &coded[code])),
        }
        if !cells.codes.is_empty() {
            return Ok(());
        }
        if rule.is_bins() && !cells.numbers.is_empty() {
            let mut bin =
                |number| rule.id(rule.reached(number), |name| context.add_attribute(name));
            let bins = cells.numbers.iter().map(|&n| if n.is_nan() { none() } else { bin(n) });
            rows.set_column(place, bins);
            return Ok(());
        }
        for row in 0..rows.count {
            labels.clear();
            let applied = match (cells.numbers.get(row), cells.text(row)) {
                (Some(&number), _) => rule.apply_kept(number, labels),
                (None, Some(cell)) => rule.apply(cell, labels),
                (None, None) => break,
            };
            applied.map_err(|error| (error.into(), row as u64))?;
            for &label in &*labels {
                rows.add(row, &[rule.id(label, |name| context.add_attribute(name))]);
            }
            if let Some(partial) = graded.get_mut(row) {
                rule.partial(|name| context.add_attribute(name), partial);
            }
        }
        Ok(())
    }
}

/// Stands for the attribute of a cell that has none.
fn none() -> AttributeId {
    AttributeId::new(u32::MAX as usize)
}

/// The attributes of a block's rows, filled in a column at a time.
#[derive(Default)]
struct Rows {
    count: usize,
    width: usize,
    /// For each row, one attribute or [`none`] for each column.
    grid: Vec<AttributeId>,
    /// For each row, those of the columns that can give several.
    more: Vec<Vec<AttributeId>>,
}

impl Rows {
    fn reset(&mut self, count: usize, width: usize) {
        (self.count, self.width) = (count, width);
        self.grid.clear();
        self.grid.resize(count * width, none());
        self.more.iter_mut().for_each(Vec::clear);
        self.more.resize_with(count.max(self.more.len()), Vec::new);
    }

    #[inline]
    fn set_column(&mut self, place: usize, ids: impl Iterator<Item = AttributeId>) {
        self.grid.chunks_exact_mut(self.width).zip(ids).for_each(|(row, id)| row[place] = id);
    }

    fn add(&mut self, row: usize, ids: &[AttributeId]) {
        self.more[row].extend(ids);
    }

    /// A row's attributes. It can be asked for once.
    #[inline]
    fn get(&mut self, row: usize) -> &[AttributeId] {
        let cells = &mut self.grid[row * self.width..][..self.width];
        let mut kept = cells.len();
        if cells.iter().fold(false, |any, &id| any | (id == none())) {
            kept = 0;
            for at in 0..cells.len() {
                let id = cells[at];
                cells[kept] = id;
                kept += usize::from(id != none());
            }
        }
        match &mut self.more[row] {
            more if more.is_empty() => &cells[..kept],
            more => {
                more.extend(&cells[..kept]);
                more.sort_unstable();
                more.dedup();
                more
            }
        }
    }
}

/// The objects of the pairs model: each name has the union of the attributes that came with it.
#[derive(Default)]
pub(super) struct Keyed {
    rows: IndexMap<Box<str>, Vec<AttributeId>, foldhash::fast::RandomState>,
    /// Each object's degrees, if rows come with them.
    degrees: Vec<FuzzySet>,
}

impl Keyed {
    pub fn add(&mut self, name: &str, attributes: &[AttributeId]) {
        self.unite(name, attributes);
    }

    fn add_graded(&mut self, name: &str, attributes: &[AttributeId], partial: &[Graded]) {
        let index = self.unite(name, attributes);
        self.degrees.resize_with(self.rows.len(), FuzzySet::default);
        self.degrees[index].unite(attributes, partial);
    }

    /// Returns the object's number.
    fn unite(&mut self, name: &str, attributes: &[AttributeId]) -> usize {
        let index = self.rows.get_index_of(name);
        let index = index.unwrap_or_else(|| self.rows.insert_full(name.into(), Vec::new()).0);
        let held = &mut self.rows[index];
        // Repeats are cleared out only when the list is full, so that adding takes constant time.
        if held.len() + attributes.len() > held.capacity() {
            held.sort_unstable();
            held.dedup();
            held.reserve(held.len());
        }
        held.extend(attributes);
        index
    }

    pub fn add_to(self, context: &mut Context) {
        let mut degrees = self.degrees.iter();
        for (name, attributes) in &self.rows {
            let object = context.add_object(name, attributes);
            degrees.next().inspect(|degrees| context.set_degrees(object, degrees.partial()));
        }
    }
}
