//! All the events in bins of time or of positions, and a concept's history in those bins.

use std::iter::successors;

use crate::AttributeId;
use crate::stream::{History, Length, Model, Ranges, Span, Time, rfc_3339};
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_json::{Value, json};

use super::explorer::Call;
use super::key::Key;
use super::refusal::{Refusal, Result, within};
use crate::cli::finding::Per;
use crate::cli::table::counted;

const UNITS: [&str; 16] = [
    "1s", "5s", "15s", "1m", "5m", "15m", "30m", "1h", "3h", "6h", "12h", "day", "2d", "week",
    "month", "year",
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Timeline {
    key: Option<Key>,
    bins: Option<usize>,
}

struct Bins {
    unit: String,
    per: Per,
    /// Where each starts, and then where the last ends.
    bounds: Vec<i64>,
}

impl Bins {
    /// The shortest round bins, of which at most so many hold all the events.
    fn new(history: &History, most: usize, zone: &TimeZone) -> Self {
        let (settings, Span { start, end, earliest, newest, .. }) =
            (history.settings(), history.span());
        let (first, last) =
            if settings.has_times { (earliest, newest) } else { (start as i64, end as i64 - 1) };
        let fitted = |(unit, per): (String, Per)| {
            let next =
                |&at: &i64| (at <= last).then(|| per.period(zone, at).end().saturating_add(1));
            let bounds = successors(Some(*per.period(zone, first).start()), next);
            let bounds: Vec<_> = bounds.take(most + 2).collect();
            (bounds.len() <= most + 1).then_some(Self { unit, per, bounds })
        };
        // A bin shorter than a bucket would show gaps that mean nothing.
        let is_long_enough = |(_, per): &(String, Per)| match (settings.model, per) {
            (Model::Temporal { bucket }, &Per::Length(length)) => length >= bucket,
            _ => true,
        };
        let named = UNITS.iter().filter_map(|&unit| Some((unit.into(), unit.parse().ok()?)));
        let named = named.filter(|_| settings.has_times).filter(is_long_enough);
        let round = (0..19).flat_map(|power| [1, 2, 5].map(|lead| lead * 10_i64.pow(power)));
        let round = round.chain([Time::MAX]).map(|length| match settings.has_times {
            true => (Length::Time(length).to_string(), Per::Length(length)),
            false => (counted(length as u64, "event"), Per::Length(length)),
        });
        let none = || Self { unit: String::new(), per: Per::Length(1), bounds: vec![0] };
        let found = named.chain(round).find_map(fitted);
        found.filter(|_| history.span().events > 0).unwrap_or_else(none)
    }

    fn starts(&self) -> &[i64] {
        &self.bounds[..self.bounds.len() - 1]
    }

    /// For each bin, its objects, and those that have the attributes.
    fn supports(
        &self,
        history: &History,
        asked: &[AttributeId],
        zone: &TimeZone,
    ) -> Result<Vec<[u64; 2]>> {
        if !history.settings().has_times {
            let ask = |ends: &[i64]| {
                let found =
                    history.ask(&Ranges::all().events(ends[0] as u64..ends[1] as u64), asked)?;
                Ok([found.objects, found.support])
            };
            return self.bounds.windows(2).map(ask).collect();
        }
        let counts =
            history.per_period(&Ranges::all(), asked, |time| self.per.period(zone, time))?;
        let at = |start: &Time| {
            let found = counts.binary_search_by_key(start, |count| count.start);
            found.map_or([0, 0], |place| [counts[place].objects, counts[place].support])
        };
        Ok(self.starts().iter().map(at).collect())
    }
}

pub fn timeline(call: &Call, Timeline { key, bins }: Timeline) -> Result<Value> {
    let (most, zone) = (within("bins", bins.unwrap_or(100), 2, 500)?, call.explorer.clock.zone());
    call.with_history(|history| {
        let (bins, has_times) = (Bins::new(history, most, zone), history.settings().has_times);
        let (counts, seen): (Vec<_>, _) = match key {
            None => {
                (history.histogram(bins.starts())?.into_iter().map(|it| (it, None)).collect(), None)
            }
            Some(key) => {
                let asked = attributes(history, key)?;
                let supports = bins.supports(history, &asked, zone)?.into_iter();
                let seen = if has_times { history.ask(&Ranges::all(), &asked)?.seen } else { None };
                (supports.map(|[objects, support]| (objects, Some(support))).collect(), seen)
            }
        };
        let text = |at: i64| if has_times { rfc_3339(at) } else { at.to_string() };
        let all = bins.bounds.windows(2).zip(counts).map(|(ends, (count, support))| {
            json!({"from": text(ends[0]), "to": text(ends[1]), "count": count, "support": support})
        });
        Ok(json!({
            "axis": if has_times { "during" } else { "events" }, "unit": bins.unit,
            "first": seen.as_ref().map(|seen| text(*seen.start())),
            "last": seen.as_ref().map(|seen| text(*seen.end())), "bins": Value::from_iter(all),
        }))
    })
}

fn attributes(history: &History, key: Key) -> Result<Vec<AttributeId>> {
    let vocabulary = history.vocabulary();
    match key {
        Key::Bottom => Ok(vocabulary.attributes().collect()),
        Key::Of(ids) if ids.iter().all(|id| id.index() < vocabulary.attribute_count()) => Ok(ids),
        Key::Of(_) => Err(Refusal::missing("no event has this concept's attributes")),
    }
}
