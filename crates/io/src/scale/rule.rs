//! One column's scale at work: from a cell to the attributes that it gives.

use std::fmt::Write;

use concepta_core::{AttributeId, Degree, Graded};
use foldhash::HashMap;
use jiff::civil::DateTime;

use super::loose::{MONTHS, WEEKDAYS};
use super::number::{self, Shown};
use super::spec::numbers;
use super::{CellError, CellFault, Clock, Decimal, Notation, Part, Scale, Scales, cell};

/// An attribute that a column can give, numbered within that column. It has no id in a context
/// until an object has it.
pub(crate) type Label = u32;

pub(crate) struct Rule {
    column: String,
    scale: Scale,
    /// The limits of a quantitative scale, or the places 0, 1, … of levels that are words.
    limits: Vec<f64>,
    is_quantitative: bool,
    missing: Vec<String>,
    notation: Notation,
    /// That of the cell in hand.
    decimal: Decimal,
    clock: Clock,
    labels: Labels,
    /// The items of lists as they are spelled, so that each is interpreted once.
    items: HashMap<Box<str>, Option<Label>>,
    confidence: Degree,
    /// The labels of the last cell whose degrees are under 1.
    partial: Vec<(Label, Degree)>,
}

#[derive(Default)]
struct Labels {
    entries: Vec<Entry>,
    by_name: HashMap<Box<str>, Label>,
    /// The parts of dates, which are too frequent to spell out each time.
    by_part: HashMap<(Part, i32), Label>,
    scratch: String,
}

struct Entry {
    name: Box<str>,
    /// Its place among the column's attributes. Those of equal rank stay as they first occurred.
    rank: f64,
    id: Option<AttributeId>,
}

impl Labels {
    fn get(&mut self, name: std::fmt::Arguments, rank: f64) -> Label {
        self.scratch.clear();
        self.scratch.write_fmt(name).expect("a string takes any text");
        self.by_name.get(&*self.scratch).copied().unwrap_or_else(|| {
            let (name, label) = (Box::from(&*self.scratch), self.entries.len() as Label);
            self.entries.push(Entry { name: Box::clone(&name), rank, id: None });
            self.by_name.insert(name, label);
            label
        })
    }

    fn part(&mut self, column: &str, part: Part, time: DateTime) -> Label {
        let [year, month, day] = [time.year().into(), time.month().into(), time.day().into()];
        let value: i32 = match part {
            Part::Date => (year * 12 + month) * 31 + day,
            Part::Year => year,
            Part::Month => month,
            Part::Day => day,
            Part::Weekday => time.weekday().to_monday_zero_offset().into(),
            Part::Hour => time.hour().into(),
        };
        self.by_part.get(&(part, value)).copied().unwrap_or_else(|| {
            let name = match part {
                Part::Date => format!("{column}={}", time.date()),
                Part::Month => format!("{column}.{part}={}", MONTHS[value as usize - 1]),
                Part::Weekday => format!("{column}.{part}={}", WEEKDAYS[value as usize]),
                _ => format!("{column}.{part}={value}"),
            };
            let label =
                self.get(format_args!("{name}"), f64::from(part as u8) * 1e9 + f64::from(value));
            self.by_part.insert((part, value), label);
            label
        })
    }
}

impl Rule {
    /// The scale has to be [fixed](Scale::is_fixed).
    pub fn new(column: &str, scale: &Scale, scales: &Scales, notation: Notation) -> Self {
        let mut labels = Labels::default();
        let mut add = |name: std::fmt::Arguments| labels.get(name, labels.entries.len() as f64);
        let mut limits = Vec::new();
        // These scales find their labels by number.
        match scale {
            Scale::Cross | Scale::Degree => _ = add(format_args!("{column}")),
            Scale::Fuzzy(terms) => {
                terms.iter().for_each(|term| _ = add(format_args!("{column}={}", term.name)));
            }
            Scale::Boolean(yes, no) => {
                _ = [yes, no].map(|word| add(format_args!("{column}={word}")))
            }
            Scale::Dichotomic(Some(value)) => {
                _ = ["=", "!="].map(|sign| add(format_args!("{column}{sign}{value}")));
            }
            Scale::Bins(given) => {
                limits.clone_from(given);
                let shown = || given.iter().map(|&limit| Some(Shown(limit)));
                for bin in [None].into_iter().chain(shown()).zip(shown().chain([None])) {
                    match bin {
                        (None, None) => add(format_args!("{column}")),
                        (None, Some(high)) => add(format_args!("{column}<{high}")),
                        (Some(low), None) => add(format_args!("{column}>={low}")),
                        (Some(low), Some(high)) => add(format_args!("{low}<={column}<{high}")),
                    };
                }
            }
            Scale::Ordinal(levels) | Scale::Interordinal(levels) => {
                let places = || (0..levels.len()).map(|place| place as f64).collect();
                limits = numbers(levels).unwrap_or_else(places);
                for sign in [">=", "<="] {
                    levels.iter().for_each(|level| _ = add(format_args!("{column}{sign}{level}")));
                }
            }
            _ => {}
        }
        let clock = if matches!(scale, Scale::Time(_)) { scales.clock() } else { Clock::default() };
        Self {
            column: column.into(),
            scale: scale.clone(),
            limits,
            is_quantitative: scale.is_quantitative(),
            missing: scales.missing().into(),
            notation,
            decimal: notation.mark(false),
            clock: clock.order(notation.dates),
            labels,
            items: HashMap::default(),
            confidence: scales.confidence(),
            partial: Vec::new(),
        }
    }

    /// Says whether the next cells are [typed](crate::table::Record::typed) numbers.
    #[inline]
    pub fn set_typed(&mut self, is_typed: bool) {
        self.decimal = self.notation.mark(is_typed);
    }

    /// Whether a cell is quicker to interpret again than to look up, since few cells repeat.
    pub fn is_direct(&self) -> bool {
        self.is_quantitative || matches!(self.scale, Scale::Time(_))
    }

    /// Appends the labels of a cell.
    #[inline]
    pub fn apply(&mut self, cell: &[u8], out: &mut Vec<Label>) -> Result<(), CellError> {
        self.partial.clear();
        if self.is_quantitative
            && self.missing.is_empty()
            && let Some(number) = number::parse(cell, self.decimal)
            && self.takes(number)
        {
            self.apply_number(number, out);
            return Ok(());
        }
        self.interpret(cell, out).map_err(|fault| fault.of(&self.column, cell))
    }

    /// Whether a number's one label is the count of the limits that it has [reached](Self::reached).
    pub fn is_bins(&self) -> bool {
        matches!(self.scale, Scale::Bins(_))
    }

    #[inline]
    pub fn reached(&self, number: f64) -> Label {
        // Comparisons that do not wait for one another beat a search, while they are few.
        match self.limits.len() {
            ..=8 => self.limits.iter().map(|&limit| Label::from(limit <= number)).sum(),
            _ => self.limits.partition_point(|&limit| limit <= number) as Label,
        }
    }

    /// Whether its labels have degrees.
    #[inline]
    pub fn is_fuzzy(&self) -> bool {
        self.scale.is_fuzzy()
    }

    #[inline]
    fn takes(&self, number: f64) -> bool {
        !matches!(self.scale, Scale::Degree) || Degree::new(number).is_some()
    }

    /// Appends the labels of a cell that was kept as a number, or as NaN if it is empty.
    #[inline]
    pub fn apply_kept(&mut self, number: f64, out: &mut Vec<Label>) -> Result<(), CellError> {
        self.partial.clear();
        if number.is_nan() {
            return Ok(());
        } else if !self.takes(number) {
            return Err(CellFault::Degree.of(&self.column, Shown(number).to_string().as_bytes()));
        }
        self.apply_number(number, out);
        Ok(())
    }

    /// Appends the attributes of the last cell whose degrees are under 1.
    #[inline]
    pub fn partial(&mut self, mut intern: impl FnMut(&str) -> AttributeId, out: &mut Vec<Graded>) {
        while let Some((label, degree)) = self.partial.pop() {
            out.push((self.id(label, &mut intern), degree));
        }
    }

    /// Appends the labels of a number.
    #[inline]
    pub fn apply_number(&mut self, number: f64, out: &mut Vec<Label>) {
        let reached = self.reached(number);
        let grade = |(label, degree)| {
            if degree >= self.confidence {
                out.push(label);
                self.partial.extend((degree < Degree::ONE).then_some((label, degree)));
            }
        };
        match &self.scale {
            Scale::Degree => (0..).zip(Degree::new(number)).for_each(grade),
            Scale::Fuzzy(terms) => {
                (0..).zip(terms.iter().map(|term| term.degree(number))).for_each(grade);
            }
            Scale::Bins(_) => out.push(reached),
            Scale::Ordinal(_) => out.extend(0..reached),
            Scale::Interordinal(_) => {
                let count = self.limits.len() as Label;
                let passed = self.limits.partition_point(|&limit| limit < number) as Label;
                out.extend((0..reached).chain(count + passed..2 * count));
            }
            _ => {
                out.push(self.labels.get(format_args!("{}={}", self.column, Shown(number)), number))
            }
        }
    }

    fn interpret(&mut self, cell: &[u8], out: &mut Vec<Label>) -> Result<(), CellFault> {
        let Some(value) = cell::value(cell, &self.missing)? else { return Ok(()) };
        let (column, labels) = (&self.column, &mut self.labels);
        let mut by_value = |value: &str| labels.get(format_args!("{column}={value}"), f64::MAX);
        match &self.scale {
            Scale::Names | Scale::Object | Scale::Entity | Scale::Clock | Scale::Skip => {}
            Scale::Nominal | Scale::Dichotomic(None) => out.push(by_value(&value)),
            Scale::Cross => out.extend(cell::mark(&value).ok_or(CellFault::Mark)?.then_some(0)),
            Scale::Boolean(..) => {
                out.push(cell::truth(&value).map_or_else(|| by_value(&value), |is| (!is).into()));
            }
            Scale::Dichotomic(Some(wanted)) => {
                out.push((!is_same(&value, wanted, self.decimal)).into());
            }
            Scale::List(separator) => {
                for item in items(&value, separator.as_deref()) {
                    if let Some(&label) = self.items.get(item) {
                        out.extend(label);
                        continue;
                    }
                    let label =
                        cell::value(item.as_bytes(), &self.missing)?.map(|it| by_value(&it));
                    self.items.insert(item.into(), label);
                    out.extend(label);
                }
            }
            Scale::Ordinal(levels) | Scale::Interordinal(levels) if !self.is_quantitative => {
                let place = levels.iter().position(|level| *level == value);
                self.apply_number(place.ok_or(CellFault::Level)? as f64, out);
            }
            _ if cell::is_null(&value) => {}
            Scale::Time(parts) => {
                let time = self.clock.local(value.as_bytes()).map_err(CellFault::Time)?;
                out.extend(parts.iter().map(|&part| labels.part(column, part, time)));
            }
            Scale::Numbers if is_code(&value) => out.push(by_value(&value)),
            _ => {
                let number = number::parse(value.as_bytes(), self.decimal);
                let number = number.ok_or(CellFault::Number)?;
                self.takes(number)
                    .then(|| self.apply_number(number, out))
                    .ok_or(CellFault::Degree)?;
            }
        }
        Ok(())
    }

    /// The label's attribute, which `intern` makes from its name the first time.
    #[inline]
    pub fn id(&mut self, label: Label, intern: impl FnOnce(&str) -> AttributeId) -> AttributeId {
        let entry = &mut self.labels.entries[label as usize];
        *entry.id.get_or_insert_with(|| intern(&entry.name))
    }

    /// Puts labels in the order in which their attributes should be listed.
    pub fn sort(&self, labels: &mut [Label]) {
        let rank = |label: Label| self.labels.entries[label as usize].rank;
        labels.sort_unstable_by(|&a, &b| rank(a).total_cmp(&rank(b)).then(a.cmp(&b)));
    }

    /// The attributes that have been made, in that order.
    pub fn ids(&self) -> impl Iterator<Item = AttributeId> {
        let mut labels: Vec<_> = (0..self.labels.entries.len() as Label).collect();
        self.sort(&mut labels);
        labels.into_iter().filter_map(|label| self.labels.entries[label as usize].id)
    }
}

fn items<'a>(list: &'a str, separator: Option<&'a str>) -> impl Iterator<Item = &'a str> {
    let is_typed = list.as_bytes().first() == Some(&cell::ITEM);
    let marks: &[char] = match separator {
        _ if is_typed => &[cell::ITEM as char],
        Some(_) => &[],
        None => &[',', ';', '|'],
    };
    let separator = separator.filter(|_| !is_typed).unwrap_or("\x1f");
    list.split(separator).flat_map(move |part| part.split(marks))
}

/// Digits that would not survive as a number: a leading zero, or more than a float holds.
fn is_code(value: &str) -> bool {
    let digits = value.strip_prefix('-').unwrap_or(value);
    digits.bytes().all(|byte| byte.is_ascii_digit())
        && (digits.len() > 15 || digits.len() > 1 && digits.starts_with('0'))
}

fn is_same(value: &str, wanted: &str, decimal: Decimal) -> bool {
    let number = number::parse(wanted.as_bytes(), Decimal::Point);
    value == wanted
        || number.is_some() && number == number::parse(value.as_bytes(), decimal)
        || cell::truth_words(wanted).is_some() && cell::truth(wanted) == cell::truth(value)
}
