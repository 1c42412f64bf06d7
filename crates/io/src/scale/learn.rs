//! Choosing the scales that were not given, from the values of whole tables.

use foldhash::{HashMap, HashSet};

use super::number::Shown;
use super::profile::{FEW_NUMBERS, Profile, is_most};
use super::{Part, Remark, Scale, ScaleError, Scales, quantile, remark};
use crate::escape::printable;
use crate::table::{Options, Table};

/// The most distinct numbers that each get an attribute by default.
const MOST_VALUES: usize = 10;

/// A column with no more distinct values than this is never an id or free text.
const FEW_WORDS: u64 = 20;

/// Fixed scales, and what a user should know of how they were chosen.
#[derive(Clone, Debug)]
pub struct Learned {
    /// The scales that were given, and one for each other column that has a value.
    pub scales: Scales,
    /// At most one for a column, with its name.
    pub remarks: Vec<(String, Remark)>,
}

/// Completes the scales of the options that the tables were read with.
///
/// Columns of one name are taken together, so that all the tables get the same attributes.
pub fn learn<'a>(
    tables: impl IntoIterator<Item = &'a Table>,
    options: &Options,
) -> Result<Learned, ScaleError> {
    let tables: Vec<_> = tables.into_iter().collect();
    let mut profiles = HashMap::<&str, Profile>::default();
    for (column, profile) in tables.iter().flat_map(|table| table.profiles()) {
        profiles.entry(column).or_default().absorb(profile);
    }
    profiles.values_mut().for_each(Profile::tidy);
    let learner = Learner { options, profiles };

    let names: HashSet<_> = tables.iter().filter_map(|table| learner.names(table)).collect();
    let data = |table: &&'a Table| learner.data(table).filter(|column| !names.contains(column));
    let many_valued: HashSet<_> =
        tables.iter().filter(|table| !learner.are_marks(data(table))).flat_map(data).collect();

    let mut learned = Learned { scales: options.scales.clone(), remarks: Vec::new() };
    let (mut done, expects_degrees) = (HashSet::default(), options.expects_degrees());
    for column in tables.iter().flat_map(|table| table.columns()).filter(|&name| done.insert(name))
    {
        let profile = &learner.profiles[column];
        let (scale, remark) = match options.scale(column) {
            Some(_) if options.is_settled(column) => continue,
            Some(scale) => (fixed(column, scale, profile)?, remark::on_given(scale, profile)),
            None if names.contains(column) => (Scale::Names, None),
            None if !options.selects(column) && options.scales.get(column).is_some() => continue,
            None if !options.selects(column) => (Scale::Skip, None),
            None if profile.rows == 0 && names.is_empty() => continue,
            None if expects_degrees && profile.is_mostly_numbers() => (Scale::Degree, None),
            None if expects_degrees && !profile.has_non_mark => (Scale::Cross, None),
            None if !many_valued.contains(column) => (Scale::Cross, remark::on_crosses(profile)),
            // Another table may yet show what it holds.
            None if profile.number_cells + profile.word_cells == 0 => continue,
            None => match reason_to_skip(column, profile).filter(|_| options.columns.is_none()) {
                Some(remark) => (Scale::Skip, Some(remark)),
                None => {
                    let scale = default(profile);
                    let remark =
                        stray_word(profile).or_else(|| remark::on_default(column, &scale, profile));
                    (scale, remark)
                }
            },
        };
        learned.scales.set(column, scale);
        learned.remarks.extend(remark.map(|remark| (column.into(), remark)));
    }
    for table in tables.iter().filter(|_| !expects_degrees) {
        let columns: Vec<_> = data(table).map(|it| (it, &learner.profiles[it])).collect();
        if columns.iter().all(|(column, _)| options.scale(column).is_none())
            && let Some((column, remark)) = remark::on_table(&columns)
        {
            // It explains the columns of crosses too.
            learned.remarks.retain(|(other, it)| other != column && *it != Remark::Crosses);
            learned.remarks.push((column.into(), remark));
        }
    }
    let needs_zone = |scale: &Scale| matches!(scale, Scale::Time(parts) if parts != &[Part::Date]);
    if learned.scales.timezone().is_none() && learned.scales.iter().any(|(_, s)| needs_zone(s)) {
        learned.scales.set_timezone("UTC")?;
    }
    Ok(learned)
}

struct Learner<'a> {
    options: &'a Options,
    profiles: HashMap<&'a str, Profile>,
}

impl Learner<'_> {
    /// The columns that can give attributes.
    fn data<'t>(&self, table: &'t Table) -> impl Iterator<Item = &'t str> {
        table.columns().filter(|column| match self.options.scale(column) {
            Some(scale) => !scale.is_role() && *scale != Scale::Skip,
            None => self.options.selects(column),
        })
    }

    fn are_marks<'t>(&self, mut columns: impl Iterator<Item = &'t str>) -> bool {
        columns.all(|column| !self.profiles[column].has_non_mark)
    }

    /// The column that names a table's objects, unless the options say which does.
    fn names<'t>(&self, table: &'t Table) -> Option<&'t str> {
        let is_given = |column| {
            matches!(self.options.scale(column), Some(Scale::Names | Scale::Object | Scale::Entity))
        };
        // A frame that was read from lines that end in a delimiter has a last column of nothing.
        let is_index = |name: &&str| name.is_empty() && self.profiles[*name].filled > 0;
        let first = table.columns().find(is_index).or(table.columns().next())?;
        if self.options.scales.get(first).is_some() || table.columns().any(is_given) {
            return None;
        }
        let profile = &self.profiles[first];
        let is_text = profile.word_cells > 0
            && !profile.has_list
            && !profile.is_measured
            && (is_id(first) || !has_bins(profile));
        let mut rest = self.data(table).filter(|&column| column != first).peekable();
        let is_before_crosses = rest.peek().is_some() && self.are_marks(rest);
        let is_before_degrees = profile.numbers.iter().all(|(number, _)| number.fract() == 0.0)
            && profile.numbers.iter().any(|&(number, _)| number > 1.0)
            && self.options.expects_degrees();
        // In a table of two rows, `true` and `false` are distinct too.
        let is_truths = profile.truth.is_some() && !profile.has_non_mark;
        let is_distinct = profile.rows > 0 && !is_truths && is_most(profile.distinct, profile.rows);
        (first.is_empty() || is_distinct && (is_text || is_before_crosses || is_before_degrees))
            .then_some(first)
    }
}

/// Whether a column is called `id`, `user_id`, `UserId` or the like.
pub(crate) fn is_id(column: &str) -> bool {
    let last = column.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let stem = last.strip_suffix("Id").or_else(|| last.strip_suffix("ID"));
    last.eq_ignore_ascii_case("id") || stem.is_some_and(|stem| stem.ends_with(char::is_lowercase))
}

/// Whether it is a column of many numbers, in which a word is a mistake.
fn has_bins(profile: &Profile) -> bool {
    profile.is_measured || profile.numbers.len() > MOST_VALUES && profile.is_mostly_numbers()
}

fn reason_to_skip(column: &str, profile: &Profile) -> Option<Remark> {
    if profile.distinct <= FEW_WORDS || !is_most(profile.distinct, profile.filled) {
        None
    } else if is_id(column) {
        Some(Remark::Id)
    } else if has_bins(profile) || profile.word_cells == 0 || profile.has_list {
        None
    } else if profile.has_non_time {
        stray_word(profile).or(Some(Remark::FreeText))
    } else {
        Some(Remark::Times)
    }
}

fn stray_word(profile: &Profile) -> Option<Remark> {
    let is_stray = !has_bins(profile) && profile.number_cells > profile.word_cells;
    let word = profile.first_word.clone().filter(|_| is_stray)?;
    Some(Remark::Word { text: word.text, table: word.table, line: word.line })
}

fn default(profile: &Profile) -> Scale {
    match profile.truth {
        _ if has_bins(profile) => quantiles(profile, 4),
        _ if profile.has_list => Scale::List(None),
        _ if profile.word_cells == 0 => Scale::Numbers,
        Some([yes, no]) if !profile.has_non_truth => Scale::Boolean(yes.into(), no.into()),
        _ if !profile.has_non_time && !profile.has_time_of_day => Scale::Time(vec![Part::Date]),
        _ => Scale::Nominal,
    }
}

fn quantiles(profile: &Profile, bins: u32) -> Scale {
    match quantile::limits(&profile.numbers, bins) {
        limits if limits.is_empty() => Scale::Numbers,
        limits => Scale::Bins(limits),
    }
}

/// A given scale, with what it leaves open filled in.
fn fixed(column: &str, scale: &Scale, profile: &Profile) -> Result<Scale, ScaleError> {
    let unsuited = |reason: String| ScaleError::Unsuited {
        column: column.into(),
        scale: scale.clone(),
        reason: printable(&reason).into(),
    };
    let levels = || match &profile.first_word {
        Some(word) if profile.numbers.is_empty() => Err(unsuited(format!(
            "words have no order of their own; list them, as in {scale}:{},…",
            word.text
        ))),
        _ if profile.numbers.len() > FEW_NUMBERS => Err(unsuited(format!(
            "it has over {FEW_NUMBERS} values; give limits, as in {scale}:32,50"
        ))),
        _ => Ok(profile.numbers.iter().map(|&(value, _)| Shown(value).to_string()).collect()),
    };
    let is_numbers = profile.word_cells == 0 && profile.number_cells > 0;
    Ok(match scale {
        _ if profile.number_cells + profile.word_cells == 0 => scale.clone(),
        &Scale::Quantiles(bins) => quantiles(profile, bins),
        Scale::Ordinal(_) if !scale.is_fixed() => Scale::Ordinal(levels()?),
        Scale::Interordinal(_) if !scale.is_fixed() => Scale::Interordinal(levels()?),
        Scale::Nominal if is_numbers => Scale::Numbers,
        Scale::Dichotomic(None) => match profile.truth {
            Some([yes, no]) if !profile.has_non_truth => Scale::Boolean(yes.into(), no.into()),
            _ if is_numbers && profile.numbers.len() <= 2 => Scale::Numbers,
            _ if profile.examples.len() <= 2 => Scale::Nominal,
            _ => Err(unsuited(format!(
                "it has more than two values; say which to tell from the rest, as in {scale}:{}",
                profile.examples[0]
            )))?,
        },
        _ => scale.clone(),
    })
}
