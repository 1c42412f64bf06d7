//! The note that says what became of a table's rows and columns.

use std::collections::HashSet;

use crate::io::printable;
use crate::io::scale::{Learned, Remark, Scale};
use crate::io::table::{Note, Options, Table};
use indicatif::HumanCount;

use crate::cli::options::Running;
use crate::cli::table::{counted, list};

/// The most lines about scales, so that a wide table does not bury the result.
const LINES: usize = 16;
const WIDTH: usize = 72;

pub fn tell_notes(name: &str, notes: &[Note], running: &Running) {
    for note in notes {
        let advice = match note {
            Note::Title { .. } => "; --header takes the first row",
            Note::HeaderLikeData | Note::PairsHeader => "; --no-header makes it data",
            Note::PairLikeHeader => "; --header skips it",
            Note::Footer { .. } => "; without the empty row above them, they are objects",
            Note::Sheet { .. } => "; --sheet picks another",
            _ => "",
        };
        running.note(format_args!("note: {name}: {note}{advice}"));
    }
}

/// What a user should not miss: the remarks that have a way out, and the columns that were taken for
/// names but may be data: numbers, a column that was asked for, or one whose few values would unite
/// the rows of several tables.
pub fn doubts(tables: &[&Table], learned: &Learned, options: &Options) -> Vec<String> {
    const FEW_ROWS: u64 = 3;
    let are_small = tables.len() > 1 && tables.iter().all(|table| table.rows() <= FEW_ROWS);
    let is_doubted = |column: &str| {
        let is_listed = options.columns.iter().flatten().any(|name| name == column);
        are_small || is_listed || tables.iter().any(|table| table.has_quantities(column))
    };
    let names = learned.scales.iter().filter(|(_, scale)| **scale == Scale::Names);
    let guessed =
        names.filter(|(column, _)| !column.is_empty() && options.scales.get(column).is_none());
    let doubt = |(column, _)| {
        format!(
            "note: the column `{}` names the objects, and gives no attributes\n  \
             --scale COL=nominal  or another scale makes it data, and `names` confirms this",
            printable(column)
        )
    };
    guessed.filter(|(column, _)| is_doubted(column)).map(doubt).chain(advice(learned)).collect()
}

/// A note for the first few remarks that have a way out.
fn advice(learned: &Learned) -> impl Iterator<Item = String> {
    const NOTES: usize = 3;
    let note = |(column, remark): &(String, Remark)| {
        let way_out = way_out(column, remark)?;
        Some(format!("note: the column `{}`: {remark}\n  {way_out}", printable(column)))
    };
    learned.remarks.iter().filter_map(note).take(NOTES)
}

fn way_out(column: &str, remark: &Remark) -> Option<String> {
    let scale =
        |column: &str, scale: &str| format!("--scale {}", word(&format!("{column}={scale}")));
    Some(match remark {
        Remark::NoMark { text, .. } => {
            format!("mend the cell; --missing {}  reads it as empty", word(text))
        }
        Remark::NamesAfter(first) => {
            format!("{} {}  reads a cross table", scale(column, "names"), scale(first, "skip"))
        }
        Remark::Counts => "for has and has not, give 1 and 0, as `frame > 0` does in Python".into(),
        Remark::TwoCrosses(_) => format!("{}  keeps them apart", scale(column, "nominal")),
        Remark::BinnedId => format!(
            "--object {}  makes one object of the rows of each id; {}  leaves it out",
            word(column),
            scale(column, "skip")
        ),
        Remark::OneBin(bins) => {
            format!("{}  makes {bins} bins", scale(column, &format!("quantiles:{bins}")))
        }
        _ => return None,
    })
}

/// The text as one word of a command line.
fn word(text: &str) -> String {
    let text = printable(text);
    match text.chars().all(|c| c.is_alphanumeric() || "_-.,:=".contains(c)) {
        true => text.into(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}

/// The columns of the tables, in groups that were treated alike.
pub fn summary(tables: &[&Table], learned: &Learned) -> String {
    let name = match tables {
        [only] => only.name().into(),
        _ => format!("{} tables", tables.len()),
    };
    let mut columns: Vec<_> = tables.iter().flat_map(|table| table.columns()).collect();
    let mut seen = HashSet::new();
    columns.retain(|column| seen.insert(*column));
    let selected: HashSet<_> = tables.iter().flat_map(|table| table.selected()).collect();

    let mut groups: Vec<(String, Vec<&str>)> = Vec::new();
    let mut left_out = 0;
    for &column in &columns {
        let remark = learned.remarks.iter().find(|(name, _)| name == column).map(|(_, it)| it);
        let fate = match learned.scales.get(column) {
            Some(scale) if !scale.is_role() && !selected.contains(column) => {
                fate(Some(&Scale::Skip), None)
            }
            scale => fate(scale, remark),
        };
        let shown = if column.is_empty() { "the column without a name" } else { column };
        let has_room =
            groups.len() < LINES || !matches!(learned.scales.get(column), Some(Scale::Bins(_)));
        match groups.iter_mut().find(|(known, _)| *known == fate) {
            Some((_, members)) => members.push(shown),
            None if has_room => groups.push((fate, vec![shown])),
            None => left_out += 1,
        }
    }
    let rows = counted(tables.iter().map(|table| table.rows()).sum(), "row");
    let mut text = format!("note: {name}: {rows}, {}", counted(columns.len() as u64, "column"));
    for (fate, members) in groups {
        text += &format!("\n  {}: {}", list(members.iter(), WIDTH), printable(&fate));
    }
    if learned.scales.is_fuzzy() {
        let confidence = learned.scales.confidence();
        text += &format!("\n  a degree of {confidence} or more counts as having the attribute");
    }
    if left_out > 0 {
        text += &format!("\n  {} more: bins; --save-scales lists all", HumanCount(left_out));
    }
    let absent = learned
        .scales
        .iter()
        .filter(|(column, scale)| **scale != Scale::Skip && !seen.contains(column));
    let absent: Vec<_> = absent.map(|(column, _)| column).collect();
    if !absent.is_empty() {
        text += &format!("\n  {}: in the scales, but not in the input", list(absent.iter(), WIDTH));
    }
    advice(learned).fold(text, |text, note| format!("{text}\n{note}"))
}

fn fate(scale: Option<&Scale>, remark: Option<&Remark>) -> String {
    let fate = match scale {
        None => "no values".into(),
        Some(Scale::Names) => "names the objects".into(),
        Some(Scale::Object) => "one object for each value".into(),
        Some(Scale::Entity) => "one object for each value in each bucket".into(),
        Some(Scale::Clock) => "the events' times".into(),
        Some(Scale::Degree) => "degrees".into(),
        Some(Scale::Cross) => "crosses".into(),
        Some(Scale::Nominal | Scale::Numbers | Scale::Boolean(..)) => "by value".into(),
        Some(Scale::Skip) => "skipped".into(),
        Some(Scale::Time(_)) => format!("by {}", scale.map(Scale::to_string).unwrap_or_default()),
        Some(scale @ Scale::Fuzzy(_)) => scale.to_string(),
        Some(scale) => format!("{:.60}", scale.to_string()),
    };
    match remark {
        None => fate,
        Some(word @ Remark::Word { .. }) => format!("{fate}; {word} (see --missing)"),
        Some(alike @ Remark::Alike(_)) => format!("{fate}; {alike}"),
        Some(Remark::Times) => format!("{fate} as {} (see --scale COL=month)", Remark::Times),
        Some(Remark::Crosses) => format!("{fate}; --scale COL=cross gives the name alone"),
        Some(reason @ (Remark::Id | Remark::FreeText)) => format!("{fate} as {reason}"),
        Some(_) => fate,
    }
}
