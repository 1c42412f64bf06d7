//! `--events` and `--during`.

use std::fmt;
use std::ops::Bound;

use crate::io::printable;
use crate::io::scale::{Clock, Scales};
use crate::stream::{Ranges, Span, Time, parse_duration, rfc_3339};
use anyhow::Result;
use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};

use crate::cli::failure::Usage;
use crate::cli::model::Zone;
use crate::cli::options::Running;
use crate::cli::table::counted;

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Range")]
pub struct RangeOptions {
    /// Only the events from position FROM up to, but not at, TO; the first is 0, and goes by
    /// the name #1, which will do too. Either end can be left out; repeatable
    #[arg(long, value_name = "FROM..TO", value_parser = positions)]
    pub events: Vec<Ends<u64>>,

    /// Only the events from one time up to another: 2017-01-01..2017-04-01. Either end can be left
    /// out, or be so long ago: 30d.. A lone year, month or day is that period; repeatable
    #[arg(long, value_name = "FROM..TO", value_parser = times)]
    pub during: Vec<Ends<String>>,
}

/// A half-open range as it was typed.
#[derive(Clone)]
pub struct Ends<T>([Option<T>; 2]);

impl<T: fmt::Display> fmt::Display for Ends<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [from, to] =
            self.0.each_ref().map(|end| end.as_ref().map_or(String::new(), T::to_string));
        f.write_str(&printable(&format!("{from}..{to}")))
    }
}

fn ends<T>(text: &str, parse: impl Fn(&str) -> Result<T, String>) -> Result<Ends<T>, String> {
    let (from, to) = text.split_once("..").ok_or("expected FROM..TO, FROM.. or ..TO")?;
    let end = |text: &str| Some(text.trim()).filter(|it| !it.is_empty()).map(&parse).transpose();
    Ok(Ends([end(from)?, end(to)?]))
}

pub fn positions(text: &str) -> Result<Ends<u64>, String> {
    let position = |end: &str| {
        let (digits, first) = end.strip_prefix('#').map_or((end, 0), |number| (number, 1));
        let position =
            digits.replace('_', "").parse().ok().and_then(|it: u64| it.checked_sub(first));
        position.ok_or_else(|| format!("`{end}` is not a position; --during takes times"))
    };
    match text.starts_with('#') && !text.contains("..") {
        true => position(text).map(|only| Ends([Some(only), Some(only + 1)])),
        false => ends(text, position),
    }
}

/// Times stay text until the zone is known.
pub fn times(text: &str) -> Result<Ends<String>, String> {
    match period(text) {
        Some([_, next]) => {
            Ok(Ends([Some(text.into()), Some(next.to_string()[..text.len()].into())]))
        }
        None if text.contains("..") => ends(text, |end| Ok(end.into())),
        None => {
            Err("expected FROM..TO, FROM.., ..TO, or one of 2024, 2024-03 and 2024-03-31".into())
        }
    }
}

/// The first day of a year, month or day, and that of the next.
fn period(text: &str) -> Option<[Date; 2]> {
    let shape: String = text.chars().map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    let (rest, length) = match &*shape {
        "0000" => ("-01-01", 1.year()),
        "0000-00" => ("-01", 1.month()),
        "0000-00-00" => ("", 1.day()),
        _ => return None,
    };
    let first: Date = format!("{text}{rest}").parse().ok()?;
    Some([first, first.saturating_add(length)])
}

/// A year or a month stands for its first day, and a length of time for so long before `now`.
fn instant(text: &str, clock: &Clock, now: Time) -> Result<Time, Usage> {
    let wrong =
        |cause: &dyn fmt::Display| Usage(format!("--during: `{}` {cause}", printable(text)));
    // Whoever means months by it would prune nearly everything.
    if text.strip_suffix('m').is_some_and(|count| count.parse::<u64>().is_ok()) {
        return Err(wrong(&"could be minutes or months; write 6min, or days as in 180d"));
    }
    // A time of day would pass for a length too.
    if let Some(length) = parse_duration(text).ok().filter(|_| !text.contains(':')) {
        return Ok(now.saturating_sub(length));
    }
    let whole = period(text).map_or_else(|| text.into(), |[first, _]| first.to_string());
    clock.parse(whole.as_bytes()).map(|time| time.as_microsecond()).map_err(|error| wrong(&error))
}

fn bounds<T: Ord>(
    [from, to]: [Option<T>; 2],
    typed: impl fmt::Display,
) -> Result<(Bound<T>, Bound<T>), Usage> {
    if to.is_some() && from > to {
        return Err(Usage(format!("the range {typed} ends before it starts")));
    }
    Ok((
        from.map_or(Bound::Unbounded, Bound::Included),
        to.map_or(Bound::Unbounded, Bound::Excluded),
    ))
}

impl RangeOptions {
    pub fn resolve(&self, clock: &Clock) -> Result<Ranges, Usage> {
        let (mut ranges, now) = (Ranges::all(), Timestamp::now().as_microsecond());
        for range in &self.events {
            ranges = ranges.events(bounds(range.0, range)?);
        }
        for range in &self.during {
            let [from, to] =
                range.0.each_ref().map(|end| end.as_ref().map(|it| instant(it, clock, now)));
            ranges = ranges.during(bounds([from.transpose()?, to.transpose()?], range)?);
        }
        Ok(ranges)
    }

    /// For a command that reads no tables, and so has no other source of a zone.
    pub fn in_zone(&self, zone: &Zone, running: &Running) -> Result<Ranges> {
        if zone.is_given() && self.during.is_empty() {
            running.note("note: --timezone changes nothing here; it is for --during");
        }
        let mut scales = Scales::new();
        zone.apply(&mut scales)?;
        Ok(self.resolve(&scales.clock())?)
    }
}

/// The ranges in words, or nothing.
impl fmt::Display for RangeOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn sort(title: &str, ranges: &[Ends<impl fmt::Display>]) -> Option<String> {
            let all = ranges.iter().map(ToString::to_string).reduce(|a, b| format!("{a} and {b}"));
            Some(format!("{title} {}", all?))
        }
        let sorts = [sort("events", &self.events), sort("during", &self.during)];
        f.write_str(&sorts.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}

/// How many events, and where they lie.
pub fn described(span: Span, has_times: bool) -> String {
    let mut text = counted(span.events, "event");
    if span.events > 0 {
        text += &format!(" in {}..{}", span.start, span.end);
    }
    if span.events > 0 && has_times {
        text += &format!(", from {} to {}", rfc_3339(span.earliest), rfc_3339(span.newest));
    }
    text
}
