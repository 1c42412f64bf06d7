//! What follows or precedes some attributes.

use std::io::{self, Write};

use crate::AttributeId;
use crate::stream::{Direction, Edge, Outcome, Reach, Timeline};
use indicatif::HumanCount;

use super::edges::json_edge;
use super::{Report, SHOWN, words};
use crate::cli::json;
use crate::cli::table::counted;

pub struct Question<'a> {
    timeline: &'a Timeline,
    from: Vec<AttributeId>,
    to: Vec<AttributeId>,
    reach: Reach,
    direction: Direction,
    /// The outcome that was asked for or else, the most telling first, each attribute that occurs.
    pub outcomes: Vec<(Vec<AttributeId>, Outcome)>,
    /// If both ends were given.
    pub edge: Option<Edge<()>>,
}

impl<'a> Question<'a> {
    pub fn new(
        timeline: &'a Timeline,
        from: Vec<AttributeId>,
        to: Vec<AttributeId>,
        reach: Reach,
    ) -> Self {
        let direction = if from.is_empty() { Direction::Before } else { Direction::After };
        let (outcomes, edge) = if from.is_empty() || to.is_empty() {
            let telling = timeline.telling_outcomes(&[&from[..], &to].concat(), direction, reach);
            (telling.into_iter().map(|(id, outcome)| (vec![id], outcome)).collect(), None)
        } else {
            let Edge { count, weight, support, .. } = timeline.edge(&from, &to, reach);
            let edge = Edge { from: (), to: (), count, weight, support };
            (vec![(to.clone(), timeline.outcome(&from, &to, direction, reach))], Some(edge))
        };
        Self { timeline, from, to, reach, direction, outcomes, edge }
    }

    fn line(&self, title: &str, attributes: &[AttributeId]) -> String {
        if attributes.is_empty() {
            return String::new();
        }
        let (support, all) = (self.timeline.support(attributes), self.timeline.object_count());
        let (names, share) = (words::intent(self.timeline, attributes), words::share(support, all));
        format!("{title:7}{names} ({}, {share})\n", counted(support, "object"))
    }
}

impl Report for Question<'_> {
    fn json(
        &self,
        start: json::Object,
        show: Option<usize>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let Self { timeline, from, to, .. } = self;
        let or_null = |number: Option<f64>| number.map_or(json::NULL.into(), |it| it.to_string());
        let outcome = |(attributes, outcome): &(Vec<_>, Outcome)| {
            json::Object::default()
                .with("attributes", words::json_intent(timeline, attributes))
                .with("cases", outcome.cases)
                .with("hits", outcome.hits)
                .with("share", outcome.share())
                .with("chance", outcome.chance)
                .with("lift", or_null(outcome.lift()))
                .with("wait", or_null((outcome.hits > 0).then_some(outcome.wait)))
        };
        let outcomes = self.outcomes.iter().take(show.unwrap_or(usize::MAX)).map(outcome);
        let key = if self.direction == Direction::After { "follows" } else { "precedes" };
        let answer = start.with(key, json::array(outcomes));
        let Some(edge) = &self.edge else { return writeln!(out, "{answer}") };
        let [from, to] = [from, to].map(|intent| words::json_intent(timeline, intent));
        writeln!(out, "{}", answer.with("edges", json::array([json_edge([&from, &to], edge)])))
    }

    fn text(&self, show: Option<usize>) -> String {
        let timeline = self.timeline;
        let (head, side, step) = match self.direction {
            Direction::After => ("Followed", "After", "at the next step"),
            Direction::Before => ("Preceded", "Before", "at the step before"),
        };
        let reach = words::reach(timeline, self.reach, step);
        let mut text = self.line("From:", &self.from) + &self.line("To:", &self.to);
        if let Some(Edge { count, weight, support, .. }) = self.edge {
            let count = counted(count, if self.reach == Reach::Step { "step" } else { "pair" });
            text += &format!(
                "Edge:  {count}, TES {}, weight {}\n",
                words::percent(support),
                words::weight(weight)
            );
        }
        if self.outcomes.iter().all(|(_, outcome)| outcome.cases == 0) {
            return text + &format!("\n{head} by nothing {reach}.\n");
        }
        let row = |(attributes, outcome): &(Vec<_>, Outcome)| {
            let wait = (outcome.hits > 0).then(|| words::duration(timeline, outcome.wait));
            [
                HumanCount(outcome.hits).to_string(),
                words::percent(outcome.share()),
                words::percent(outcome.chance),
                outcome.lift().map(|lift| format!("{lift:.1}×")).unwrap_or_default(),
                wait.unwrap_or_default(),
                words::intent(timeline, attributes),
            ]
        };
        let by = format!("{head} {reach} by");
        let heads = (["Times", "Share", "Usually", "Lift", side, &by], 5);
        text + &words::grid(heads, self.outcomes.iter().map(row), show.unwrap_or(SHOWN))
    }
}
