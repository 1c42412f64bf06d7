//! States, changes, shares and lengths of time, for a person to read.

use std::sync::OnceLock;

use crate::AttributeId;
use crate::stream::{Length, Reach, State, Timeline};
use console::{Alignment, measure_text_width, pad_str};
use indicatif::HumanCount;

use crate::cli::{json, table};

pub fn entities(count: u64) -> String {
    format!("{} {}", HumanCount(count), if count == 1 { "entity" } else { "entities" })
}

pub fn intent(timeline: &Timeline, attributes: &[AttributeId]) -> String {
    table::in_full(timeline.vocabulary(), attributes, "(nothing)")
}

pub fn json_intent(timeline: &Timeline, attributes: &[AttributeId]) -> String {
    json::attributes(timeline.vocabulary(), attributes)
}

/// The states' intents as JSON, each made when it is first needed.
pub struct JsonIntents<'a> {
    timeline: &'a Timeline,
    made: Vec<OnceLock<String>>,
}

impl<'a> JsonIntents<'a> {
    pub fn new(timeline: &'a Timeline) -> Self {
        Self { timeline, made: vec![OnceLock::new(); timeline.states().len()] }
    }

    pub fn get(&self, state: State) -> &str {
        let make = || json_intent(self.timeline, self.timeline.intent(state));
        self.made[state.index()].get_or_init(make)
    }
}

/// A row with a step's change in its last column, to stand under the concept that it leaves.
pub fn change_row<const N: usize>(timeline: &Timeline, from: State, to: State) -> [String; N] {
    let mut row = [const { String::new() }; N];
    row[N - 1] = format!("  then {}", change(timeline, from, to));
    row
}

/// What a step loses and gains.
fn change(timeline: &Timeline, from: State, to: State) -> String {
    let only = |this, other| {
        let attributes = table::without(timeline.intent(this), timeline.intent(other));
        (!attributes.is_empty()).then(|| intent(timeline, &attributes))
    };
    match (only(from, to), only(to, from)) {
        (None, None) => "stays".into(),
        (Some(lost), None) => format!("loses {lost}"),
        (None, Some(gained)) => format!("gains {gained}"),
        (Some(lost), Some(gained)) => format!("{lost} → {gained}"),
    }
}

/// It never rounds some to none, or most to all.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        percent if percent > 0.0 && percent < 0.05 => "<0.1%".into(),
        percent if (99.95..100.0).contains(&percent) => ">99.9%".into(),
        percent => format!("{percent:.1}%"),
    }
}

pub fn share(part: u64, whole: u64) -> String {
    percent(part as f64 / whole.max(1) as f64)
}

/// With at least two significant digits.
pub fn weight(weight: f64) -> String {
    let zeros = if weight > 0.0 { (-weight.log10()).floor().max(0.0) as usize } else { 0 };
    format!("{weight:.*}", zeros + 2)
}

/// A number of buckets as a time, in the largest unit that suits it.
pub fn duration(timeline: &Timeline, buckets: f64) -> String {
    const UNITS: [(f64, &str); 5] =
        [(864e8, "d"), (36e8, "h"), (6e7, "m"), (1e6, "s"), (1e3, "ms")];
    let time = buckets * timeline.bucket() as f64;
    let (unit, name) = UNITS.into_iter().find(|&(unit, _)| time >= unit).unwrap_or((1.0, "us"));
    format!("{:.1}{name}", time / unit)
}

/// `at_a_step` is what to say of [`Reach::Step`].
pub fn reach(timeline: &Timeline, reach: Reach, at_a_step: &str) -> String {
    match reach {
        Reach::Step => at_a_step.into(),
        Reach::All => "at any distance in time".into(),
        Reach::Within(buckets) => {
            let buckets = i64::try_from(buckets).unwrap_or(i64::MAX);
            format!("within {}", Length::Time(buckets.saturating_mul(timeline.bucket())))
        }
    }
}

/// After an empty line, the first `shown` rows under their heads, and the number left out. The
/// first `numbers` columns are aligned right. No rows give no text.
pub fn grid<const N: usize>(
    (heads, numbers): ([&str; N], usize),
    rows: impl ExactSizeIterator<Item = [String; N]>,
    shown: usize,
) -> String {
    let more = more(rows.len(), shown);
    let rows: Vec<_> = [heads.map(String::from)].into_iter().chain(rows.take(shown)).collect();
    if rows.len() == 1 {
        return String::new();
    }
    let width = |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max();
    let widths: [_; N] = std::array::from_fn(|column| width(column).unwrap_or_default());
    let mut text = String::from("\n");
    for row in &rows {
        let cell = |column: usize| {
            let side = if column < numbers { Alignment::Right } else { Alignment::Left };
            pad_str(&row[column], widths[column], side, None)
        };
        text += (0..N).map(cell).collect::<Vec<_>>().join("  ").trim_end();
        text.push('\n');
    }
    text + &more
}

/// A line with the number of rows that are left out, if any is.
pub fn more(total: usize, shown: usize) -> String {
    match total.saturating_sub(shown) {
        0 => String::new(),
        rest => format!("… {} more\n", HumanCount(rest as u64)),
    }
}
