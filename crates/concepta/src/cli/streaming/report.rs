//! A stream at one moment: its store, its window, the threshold in force, and its live lattice.

use crate::io::json_string;
use crate::stream::ingest::Report;
use crate::stream::{Bounds, Length, Reach, Timeline, rfc_3339};
use crate::{MinSupport, Size};
use indicatif::HumanCount;

use crate::cli::json;
use crate::cli::summary::View;
use crate::cli::table::{Table, counted};
use crate::cli::temporal::{Edges, in_column_order, moved_objects};

const SHOWN_CONCEPTS: usize = 12;
const SHOWN_CHANGES: usize = 5;

/// What a report needs beside the stream's own state.
pub struct Reporter {
    pub store: String,
    pub scales: String,
    pub bounds: Bounds,
    pub is_default_top: bool,
    /// The position at which this run began.
    pub start: u64,
}

impl Reporter {
    pub fn json(&self, report: &Report, position: u64) -> String {
        let Bounds { window, size, half_life } = self.bounds;
        let length = |length: Option<Length>| length.map(|it| json_string(&it.to_string()));
        let object = (View::of(&report.live.lattice).sizes().json())
            .with("events", report.events)
            .with("new", position - self.start)
            .with("bad", report.bad)
            .with("held_back", report.held_back)
            .with("now", json::time(report.now))
            .with("window", length(window).unwrap_or(json_string("all")))
            .with("window_events", report.window_events)
            .with("half_life", length(half_life).unwrap_or(json::NULL.into()))
            .with("top", size.top.map_or(json::NULL.into(), |top| top.to_string()))
            .with("threshold", report.live.threshold);
        let Some((timeline, moved)) = self.timeline(report) else { return format!("{object}\n") };
        let edges = Edges::new(&timeline, Reach::Step, None);
        let object = object.with("steps", timeline.step_count()).with("moved", moved);
        format!("{}\n", object.ending_in("temporal_edges", edges.json_array(None)))
    }

    fn timeline(&self, report: &Report) -> Option<(Timeline, u64)> {
        let (timeline, moved) = report.timeline.clone()?;
        Some((in_column_order(timeline, &self.scales), moved))
    }

    pub fn text(&self, report: &Report, position: u64) -> String {
        let (lattice, context) = (&report.live.lattice, report.live.lattice.context());
        let mut text = format!(
            "Store:     {}\nWindow:    {}\nThreshold: {}\nLattice:   {} and {}, on {} and {}\n",
            self.store_line(report, position),
            self.window_line(report),
            self.threshold_line(report),
            counted(lattice.len() as u64, "concept"),
            counted(lattice.edge_count() as u64, "edge"),
            counted(context.object_count() as u64, "object"),
            counted(context.attribute_count() as u64, "attribute"),
        );
        if context.object_count() > 0 && !lattice.is_empty() {
            let mut table = Table::default();
            table.heading("Support", "Attributes", "Objects");
            for concept in lattice.best(SHOWN_CONCEPTS).into_iter().map(|id| lattice.concept(id)) {
                table.concept(context, &concept.intent(), &concept.extent());
            }
            table.more(lattice.len(), SHOWN_CONCEPTS);
            text += &table.to_string();
        }
        if let Some((timeline, moved)) = self.timeline(report).filter(|it| it.0.step_count() > 0) {
            let edges = Edges::new(&timeline, Reach::Step, None);
            text += &format!("\nTemporal edges: {}{}\n", edges.summary(), moved_objects(moved));
            text += &edges.changes(SHOWN_CHANGES);
        }
        text
    }

    fn store_line(&self, report: &Report, position: u64) -> String {
        let (events, new) = (counted(report.events, "event"), HumanCount(position - self.start));
        let mut line = format!("{}, {events} ({new} new)", self.store);
        if report.held_back > 0 {
            line += &format!("; {} held back by --max-jump", HumanCount(report.held_back as u64));
        }
        if report.bad > 0 {
            line +=
                &format!("; {}, which `snapshots --bad` lists", counted(report.bad, "bad event"));
        }
        line
    }

    fn window_line(&self, report: &Report) -> String {
        let events = counted(report.window_events as u64, "event");
        let now = report.now.map(|now| format!(", up to {}", rfc_3339(now))).unwrap_or_default();
        match self.bounds.window {
            None => format!("all {events}{now} (--window all)"),
            Some(length) => format!("the last {events}{now} (--window {length})"),
        }
    }

    fn threshold_line(&self, report: &Report) -> String {
        let (Size { min_support, top }, threshold) = (self.bounds.size, report.live.threshold);
        let mut options = Vec::new();
        options.extend(
            (min_support != MinSupport::default()).then(|| format!("--min-support {min_support}")),
        );
        let default = if self.is_default_top { " by default" } else { "" };
        options.extend(top.map(|top| format!("--top {top}{default}")));
        options.extend(self.bounds.half_life.map(|length| format!("--half-life {length}")));
        let least = match self.bounds.half_life {
            _ if threshold == 0.0 => "none, every concept passes".into(),
            None => format!("support at least {}", HumanCount(threshold as u64)),
            Some(_) if threshold < 0.001 => format!("score at least {threshold:.2e}"),
            Some(_) => format!("score at least {threshold:.3}"),
        };
        format!("{least} ({})", options.join(", "))
    }
}
