//! What has to be known of a column's values to choose its scale.

use super::time::order_shown;
use super::{Clock, DateOrder, Decimal, Notation, cell, number};

/// A column of one table, or the columns of one name in several.
#[derive(Clone, Default)]
pub(crate) struct Profile {
    pub rows: u64,
    /// The cells that are neither empty nor missing.
    pub filled: u64,
    /// The distinct values. They are counted in each table, since objects recur from one to the next.
    pub distinct: u64,
    /// The numbers with their weights. Past [`FEW_NUMBERS`] they are a sample.
    pub numbers: Vec<(f64, u64)>,
    pub number_cells: u64,
    /// It had so many distinct numbers that their text was not kept.
    pub is_measured: bool,
    /// The cells that are neither numbers nor [null](cell::is_null).
    pub word_cells: u64,
    pub first_word: Option<Word>,
    /// Up to three distinct values.
    pub examples: Vec<String>,
    /// Two values that look like spellings of one.
    pub alike: Option<[String; 2]>,
    pub has_non_mark: bool,
    pub first_non_mark: Option<Word>,
    pub mark_cells: u64,
    pub has_non_truth: bool,
    /// The spelling of the first true or false.
    pub truth: Option<[&'static str; 2]>,
    pub has_non_time: bool,
    pub has_time_of_day: bool,
    pub has_list: bool,
}

#[derive(Clone)]
pub(crate) struct Word {
    pub text: String,
    pub table: String,
    pub line: u64,
}

/// The most distinct cells of a number column that are certain to be counted one by one.
pub(crate) const FEW_NUMBERS: usize = 1000;

/// Whether a part is at least 90% of its whole.
pub(crate) fn is_most(part: u64, whole: u64) -> bool {
    part * 10 >= whole * 9
}

impl Profile {
    /// Counts a value that occurs this many times, and tells whether it is a word.
    pub fn count(&mut self, value: &str, cells: u64, notation: Notation) -> bool {
        self.filled += cells;
        self.example(value);
        match cell::mark(value) {
            Some(_) => self.mark_cells += cells,
            None => self.has_non_mark = true,
        }
        self.has_non_truth = self.has_non_truth || cell::truth(value).is_none();
        self.truth = self.truth.or_else(|| cell::truth_words(value));
        self.has_list |= value.as_bytes().first() == Some(&cell::ITEM);
        if let Some(number) = number::parse(value.as_bytes(), notation.decimal.unwrap_or_default())
        {
            self.numbers.push((number, cells));
            self.number_cells += cells;
            self.has_non_time = true;
            return false;
        }
        if cell::is_null(value) {
            return false;
        }
        self.word_cells += cells;
        let is_time = || Clock::default().order(notation.dates).parse(value.as_bytes()).is_ok();
        self.has_non_time = self.has_non_time || !is_time();
        self.has_time_of_day |= value.contains(':');
        true
    }

    fn example(&mut self, value: &str) {
        if self.examples.len() < 3 && !self.examples.iter().any(|known| known == value) {
            self.examples.push(value.into());
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        self.rows += other.rows;
        self.filled += other.filled;
        self.distinct += other.distinct;
        self.numbers.extend(&other.numbers);
        self.number_cells += other.number_cells;
        self.is_measured |= other.is_measured;
        self.word_cells += other.word_cells;
        self.first_word = self.first_word.take().or_else(|| other.first_word.clone());
        other.examples.iter().for_each(|value| self.example(value));
        self.alike = self.alike.take().or_else(|| other.alike.clone());
        self.has_non_mark |= other.has_non_mark;
        self.first_non_mark = self.first_non_mark.take().or_else(|| other.first_non_mark.clone());
        self.mark_cells += other.mark_cells;
        self.has_non_truth |= other.has_non_truth;
        self.truth = self.truth.or(other.truth);
        self.has_non_time |= other.has_non_time;
        self.has_time_of_day |= other.has_time_of_day;
        self.has_list |= other.has_list;
    }

    /// Sorts the numbers, and makes them distinct.
    pub fn tidy(&mut self) {
        self.numbers.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        self.numbers
            .dedup_by(|later, first| (later.0 == first.0).then(|| first.1 += later.1).is_some());
    }

    pub fn is_mostly_numbers(&self) -> bool {
        self.number_cells > 0 && is_most(self.number_cells, self.number_cells + self.word_cells)
    }
}

/// What some values show of their notation.
#[derive(Clone, Default)]
pub(crate) struct Evidence {
    /// The values that are numbers only with a decimal point, and only with a comma.
    decimals: [u64; 2],
    /// The values that are dates only with the day first, and only with the month.
    dates: [u64; 2],
    /// The values that are not numbers under either mark.
    words: u64,
}

impl Evidence {
    /// Takes in a value, and tells whether it is two different numbers under the two marks.
    pub fn count(&mut self, value: &str) -> bool {
        match [Decimal::Point, Decimal::Comma].map(|mark| number::parse(value.as_bytes(), mark)) {
            [Some(point), Some(comma)] => return point != comma,
            [Some(_), None] => self.decimals[0] += 1,
            [None, Some(_)] => self.decimals[1] += 1,
            [None, None] => {
                self.words += u64::from(!cell::is_null(value));
                order_shown(value.as_bytes()).inspect(|&order| self.dates[order as usize] += 1);
            }
        }
        false
    }

    /// Takes in what another column shows, unless that is text in which a number is a coincidence.
    pub fn absorb(&mut self, other: &Self) {
        let is_text = other.words > other.decimals.iter().sum();
        for side in 0..2 {
            self.decimals[side] += if is_text { 0 } else { other.decimals[side] };
            self.dates[side] += other.dates[side];
        }
    }

    /// The notation that most values call for, so that the others are the ones to be reported.
    pub fn notation(&self) -> Notation {
        fn most<T>([first, second]: [u64; 2], [a, b]: [T; 2]) -> Option<T> {
            (first + second > 0).then_some(if first >= second { a } else { b })
        }
        Notation {
            decimal: most(self.decimals, [Decimal::Point, Decimal::Comma]),
            dates: most(self.dates, [DateOrder::DayFirst, DateOrder::MonthFirst]),
        }
    }
}
