//! What `query` says about a set of attributes over a stream's history.

use std::cmp::Reverse;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::AttributeId;
use crate::io::{json_string, printable};
use crate::stream::period::{self, Calendar};
use crate::stream::{
    Finding, History, HistoryError, Match, PeriodCount, Ranges, Settings, Time, parse_duration,
    rfc_3339,
};
use console::{Alignment, measure_text_width, pad_str};
use indicatif::HumanCount;
use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::cli::json;
use crate::cli::table::{self, Table, counted};

const SHOWN_COMPANIONS: usize = 8;
const SHOWN_MATCHES: usize = 10;
const OTHERS_WIDTH: usize = 80;
const BAR_WIDTH: u64 = 30;

/// What `--per` takes.
#[derive(Clone, Copy)]
pub enum Per {
    Length(Time),
    Calendar(Calendar),
}

impl FromStr for Per {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Self::Calendar(match text {
            "day" => Calendar::Day,
            "week" => Calendar::Week,
            "month" => Calendar::Month,
            "year" => Calendar::Year,
            _ => {
                let expected = "expected day, week, month, year, or a length such as 15m, 6h or 7d";
                return parse_duration(text).map(Self::Length).map_err(|_| expected);
            }
        }))
    }
}

impl Per {
    pub fn period(self, zone: &TimeZone, time: Time) -> RangeInclusive<Time> {
        match self {
            Self::Length(length) => period::of_length(length)(time),
            Self::Calendar(unit) => unit.period(zone, time),
        }
    }

    /// A calendar's period goes by its local date.
    fn name(self, zone: &TimeZone, start: Time) -> String {
        let (Self::Calendar(unit), Ok(instant)) = (self, Timestamp::from_microsecond(start)) else {
            return rfc_3339(start);
        };
        let format = match unit {
            Calendar::Day | Calendar::Week => "%F",
            Calendar::Month => "%Y-%m",
            Calendar::Year => "%Y",
        };
        zone.to_datetime(instant).strftime(format).to_string()
    }
}

pub struct Report<'a> {
    history: &'a History,
    asked: Vec<AttributeId>,
    /// The names asked for that no event has had.
    unseen: Vec<String>,
    finding: Finding,
    latest: Vec<Match>,
    shown_companions: usize,
    /// Each with its name.
    periods: Option<Vec<(String, PeriodCount)>>,
    is_pruned: bool,
}

impl<'a> Report<'a> {
    pub fn new(
        history: &'a History,
        ranges: &Ranges,
        (mut asked, unseen): (Vec<AttributeId>, Vec<String>),
        per: Option<(Per, &TimeZone)>,
        shown: Option<usize>,
    ) -> Result<Self, HistoryError> {
        asked.sort_unstable();
        asked.dedup();
        let beyond =
            unseen.first().map(|_| AttributeId::new(history.vocabulary().attribute_count()));
        let all: Vec<_> = asked.iter().copied().chain(beyond).collect();
        let count = |(per, zone): (Per, _)| {
            let counts = history.per_period(ranges, &all, |time| per.period(zone, time))?;
            let named = counts.into_iter().map(|count| (per.name(zone, count.start), count));
            Ok::<_, HistoryError>(named.collect())
        };
        let periods = per.map(count).transpose()?;
        let (finding, latest) = history.find(ranges, &all, shown.unwrap_or(SHOWN_MATCHES))?;
        let shown_companions = shown.unwrap_or(SHOWN_COMPANIONS);
        let is_pruned = !history.pruned(ranges).is_empty();
        Ok(Self { history, asked, unseen, finding, latest, shown_companions, periods, is_pruned })
    }

    /// A match's name, as its object has it, and its time.
    fn identify(&self, found: &Match) -> (String, Option<Time>) {
        let Settings { model, has_times, .. } = *self.history.settings();
        let name = match found.position {
            Some(position) => (position + 1).to_string(),
            None => model.object_name(&found.key, model.bucket_of(found.time)),
        };
        (name, has_times.then_some(found.time))
    }

    fn name(&self, attribute: AttributeId) -> &str {
        self.history.vocabulary().attribute_name(attribute)
    }

    fn follows(&self) -> Option<Vec<AttributeId>> {
        let intent = self.finding.intent()?.into_iter();
        Some(intent.filter(|attribute| !self.asked.contains(attribute)).collect())
    }

    /// The attributes that some matches have but not all, the commonest first.
    fn companions(&self) -> Vec<(AttributeId, u64)> {
        let counts =
            self.history.vocabulary().attributes().zip(self.finding.counts.iter().copied());
        let mut some: Vec<_> =
            counts.filter(|(_, n)| (1..self.finding.support).contains(n)).collect();
        some.sort_by_key(|&(attribute, count)| (Reverse(count), self.name(attribute)));
        some
    }

    pub fn json(&self) -> json::Object {
        let names = |ids: Option<Vec<AttributeId>>| {
            ids.map_or(json::NULL.into(), |ids| {
                json::names(ids.into_iter().map(|id| self.name(id)))
            })
        };
        let companions = self.companions().into_iter().map(|(attribute, support)| {
            let name = json_string(self.name(attribute));
            json::Object::default().with("attribute", name).with("support", support)
        });
        let latest = self.latest.iter().map(|found| {
            let (name, time) = self.identify(found);
            json::Object::default()
                .with("name", json_string(&name))
                .with("position", found.position.map_or(json::NULL.into(), |it| it.to_string()))
                .with("time", json::time(time))
                .with("attributes", json::attributes(self.history.vocabulary(), &found.attributes))
        });
        let seen = self.finding.seen.as_ref();
        let answer = json::Object::default()
            .with("support", self.finding.support)
            .with("intent", names(self.finding.intent()))
            .with("first", json::time(seen.map(|seen| *seen.start())))
            .with("last", json::time(seen.map(|seen| *seen.end())))
            .with("follows", names(self.follows()))
            .with("objects", self.finding.objects)
            .with("with", json::array(companions))
            .with("latest", json::array(latest))
            .with("pruned", self.is_pruned);
        let Some(periods) = &self.periods else { return answer };
        let period = |&(_, PeriodCount { start, objects, support }): &(_, _)| {
            let start = json::Object::default().with("start", json::time(Some(start)));
            start.with("support", support).with("objects", objects)
        };
        answer.with("periods", json::array(periods.iter().map(period)))
    }

    fn companion_table(&self) -> Table {
        let (mut table, companions) = (Table::default(), self.companions());
        if !companions.is_empty() {
            table.heading("Of those", "Also have", "");
        }
        for &(attribute, count) in companions.iter().take(self.shown_companions) {
            let name = table::attributes(self.history.vocabulary(), &[attribute]);
            table.row(count, self.finding.support as usize, [name, String::new()]);
        }
        table.more(companions.len(), self.shown_companions);
        table
    }

    /// The latest matches, each with what not all of the matches have.
    fn write_latest(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(first) = self.latest.first() else { return Ok(()) };
        let intent = self.finding.intent().unwrap_or_default();
        let row = |found: &Match| {
            let (name, time) = self.identify(found);
            let mark = if found.position.is_some() { "#" } else { "" };
            let others = table::without(&found.attributes, &intent);
            let others = others.into_iter().map(|attribute| self.name(attribute));
            let mut cells = vec![format!("{mark}{}", printable(&name))];
            cells.extend(found.position.map(|position| position.to_string()));
            cells.extend(time.map(rfc_3339));
            cells.push(table::list(others, OTHERS_WIDTH));
            cells
        };
        let mut heading = vec!["Latest".to_owned()];
        heading.extend(first.position.map(|_| "Position".into()));
        heading.extend(self.history.settings().has_times.then(|| "Time".into()));
        heading.push("Also has".into());
        let rows: Vec<_> = [heading].into_iter().chain(self.latest.iter().map(row)).collect();
        let width = |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max();
        let widths: Vec<_> = (0..rows[0].len()).filter_map(width).collect();
        writeln!(f)?;
        for row in &rows {
            let cells = row.iter().zip(&widths);
            let cells = cells.map(|(cell, &width)| pad_str(cell, width, Alignment::Left, None));
            writeln!(f, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        match self.finding.support.saturating_sub(self.latest.len() as u64) {
            0 => Ok(()),
            more => writeln!(f, "… {} more", HumanCount(more)),
        }
    }

    fn period_table(&self) -> Table {
        let (mut table, periods) = (Table::default(), self.periods.as_deref().unwrap_or_default());
        if let Some(most) = periods.iter().map(|(_, count)| count.support.max(1)).max() {
            table.heading("Support", "Period", "");
            for (name, count) in periods {
                let bar = "▇".repeat((count.support * BAR_WIDTH).div_ceil(most) as usize);
                table.row(count.support, count.objects as usize, [name.clone(), bar]);
            }
        }
        table
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (vocabulary, Finding { objects, support, seen, .. }) =
            (self.history.vocabulary(), &self.finding);
        let seen_names = self.asked.iter().map(|&attribute| self.name(attribute));
        let asked: Vec<_> = seen_names.chain(self.unseen.iter().map(String::as_str)).collect();
        let asked = if asked.is_empty() { "(anything)".into() } else { asked.join(", ") };
        writeln!(f, "Has:      {}", printable(&asked))?;
        write!(f, "Support:  {} of {}", HumanCount(*support), counted(*objects, "object"))?;
        if let Some((share, follows)) =
            table::share(*support, *objects as usize).zip(self.follows())
        {
            write!(
                f,
                " ({share})\nFollows:  {}",
                table::in_full(vocabulary, &follows, "(nothing)")
            )?;
        }
        if let Some(seen) = seen {
            write!(
                f,
                "\nFirst:    {}\nLast:     {}",
                rfc_3339(*seen.start()),
                rfc_3339(*seen.end())
            )?;
        }
        if !self.unseen.is_empty() {
            write!(f, "\nNever:    {}", printable(&self.unseen.join(", ")))?;
        }
        write!(f, "\n{}", self.companion_table())?;
        self.write_latest(f)?;
        self.period_table().fmt(f)
    }
}
