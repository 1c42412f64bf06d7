//! From a table and fixed scales to a context.

use concepta_core::{AttributeId, Context, Graded, sort_partial};
use jiff::Timestamp;

use super::block::{Block, none};
use super::keyed::Keyed;
use super::spool::Cells;
use super::{Column, Table, header};
use crate::read::Fault;
use crate::scale::rule::{Label, Rule};
use crate::scale::{Scale, Scales, roles};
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

/// The rows of one block, scaled.
struct Batch<'a> {
    /// The name and attributes of each.
    objects: &'a [(&'a str, &'a [AttributeId])],
    /// Empty if no column has times.
    times: &'a [Timestamp],
    /// Empty if no scale is fuzzy.
    partial: &'a [Vec<Graded>],
}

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
        let replayed = self.replay(scales, |vocabulary, batch| {
            for (row, &(key, attributes)) in batch.objects.iter().enumerate() {
                let time = batch.times.get(row).copied();
                let partial = batch.partial.get(row).map_or(&[][..], Vec::as_slice);
                visit(ScaledRow { key, time, attributes, partial, vocabulary });
            }
        });
        replayed.map(drop).map_err(|fault| fault.named(&self.name))
    }

    fn scale(&mut self, scales: &Scales) -> Result<Context, Fault> {
        let is_keyed = with_scale(&self.columns, scales, &Scale::Object)?.is_some();
        let mut keyed = Keyed::default();
        let is_fuzzy = scales.is_fuzzy();
        let (mut context, order) =
            self.replay(scales, |context, Batch { objects, partial, .. }| {
                let graded = objects.iter().zip(partial);
                match (is_keyed, is_fuzzy) {
                    (true, false) => objects.iter().for_each(|(name, row)| keyed.add(name, row)),
                    (true, true) => graded
                        .for_each(|((name, row), partial)| keyed.add_graded(name, row, partial)),
                    (false, false) => context.add_objects(objects),
                    (false, true) => graded.for_each(|((name, row), partial)| {
                        let object = context.add_object(name, row);
                        context.set_degrees(object, partial.iter().copied());
                    }),
                }
            })?;
        keyed.add_to(&mut context);
        context.set_source(self.hash);
        Ok(in_order(context, order.into_iter()))
    }

    /// Gives the rows of each block to `take`, with the context that has their attributes.
    /// Returns the context, and the order that its attributes should have.
    fn replay(
        &mut self,
        scales: &Scales,
        mut take: impl FnMut(&mut Context, Batch),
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
        if key.is_none() {
            let name_bytes = names.map_or(0, |index| columns[index].text_bytes());
            context.reserve_objects(self.rows as usize, name_bytes);
        }

        let (mut rows, mut done) = (Block::default(), 0);
        let (mut graded, is_fuzzy) = (Vec::<Vec<Graded>>::new(), scales.is_fuzzy());
        spool.replay(columns.len(), |count, block| {
            rows.reset(count, scaled.len());
            graded.iter_mut().for_each(Vec::clear);
            graded.resize_with(if is_fuzzy { count } else { 0 }, Vec::new);
            for (index, column) in &mut scaled {
                let result = column.apply(&block[*index], (&mut rows, &mut graded), &mut context);
                result.map_err(|(cause, row)| at((cause, done + row)))?;
            }
            if context.attribute_count() > limits::ATTRIBUTES {
                return Err(Fault::from(Cause::MANY_ATTRIBUTES));
            }
            let (mut objects, mut instants) = (Vec::with_capacity(count), Vec::new());
            for (row, attributes) in rows.finished().enumerate() {
                let fault = |cause| at((cause, done + row as u64));
                let cell = names.map_or(&[][..], |index| text(&columns[index], &block[index], row));
                let name = if cell.is_empty() { "" } else { header::name(cell).map_err(fault)? };
                let checked = key.map(|key| roles::check_key(&columns[key].name, cell, scales));
                checked.transpose().map_err(|error| fault(error.into()))?;
                let time = times.map(|index| {
                    let cell = text(&columns[index], &block[index], row);
                    roles::time(&columns[index].name, cell, &clock).map_err(|it| fault(it.into()))
                });
                instants.extend(time.transpose()?);
                objects.push((name, attributes));
            }
            graded.iter_mut().for_each(sort_partial);
            take(&mut context, Batch { objects: &objects, times: &instants, partial: &graded });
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
            rule.set_typed(value.is_typed);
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
            rule.set_typed(value.is_typed);
            rule.apply(&value.bytes, &mut Vec::new()).expect("it was taken before");
            rule.partial(|name| context.add_attribute(name), partial);
        }
        // Cells that are kept as text have lost their marks, and go by the coded ones.
        rule.set_typed(column.values.iter().any(|value| value.is_typed));
        Ok(Self { single: single.collect(), rule, coded, partial, labels: Vec::new() })
    }

    fn apply(
        &mut self,
        cells: &Cells,
        (rows, graded): (&mut Block, &mut [Vec<Graded>]),
        context: &mut Context,
    ) -> Result<(), (Cause, u64)> {
        let Self { rule, coded, single, partial, labels } = self;
        let codes = cells.codes.iter().map(|&code| usize::from(code));
        if rule.is_fuzzy() {
            graded.iter_mut().zip(codes.clone()).for_each(|(row, code)| row.extend(&partial[code]));
        }
        match single {
            Some(single) => rows.add_column(codes.map(|code| single[code])),
            None => codes.enumerate().for_each(|(row, code)| rows.add(row, &coded[code])),
        }
        if !cells.codes.is_empty() {
            return Ok(());
        }
        if rule.is_bins() && !cells.numbers.is_empty() {
            let mut bin =
                |number| rule.id(rule.reached(number), |name| context.add_attribute(name));
            let bins = cells.numbers.iter().map(|&n| if n.is_nan() { none() } else { bin(n) });
            rows.add_column(bins);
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
