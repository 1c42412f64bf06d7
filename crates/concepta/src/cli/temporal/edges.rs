//! The temporal edges between object concepts.

use std::fmt::{self, Display};
use std::io::{self, Write};

use crate::stream::{Edge, Reach, Timeline, Transitions};
use indicatif::HumanCount;

use super::words::JsonIntents;
use super::{Report, SHOWN, words};
use crate::cli::json;
use crate::cli::table::counted;

pub struct Edges<'a> {
    timeline: &'a Timeline,
    intents: JsonIntents<'a>,
    reach: Reach,
    pub kept: Transitions,
    /// The number of edges before `--min-tes`, if that is given.
    unfiltered: Option<usize>,
}

impl<'a> Edges<'a> {
    pub fn new(timeline: &'a Timeline, reach: Reach, min_tes: Option<f64>) -> Self {
        let all = timeline.transitions(reach);
        let unfiltered = min_tes.map(|_| all.edges.len());
        let kept = all.at_least(min_tes.unwrap_or(0.0));
        Self { timeline, intents: JsonIntents::new(timeline), reach, kept, unfiltered }
    }

    /// A table of the first edges. A change has a second line, so that long intents stay readable.
    fn table(&self, edges: &[&Edge], title: &str, shown: usize) -> String {
        let (timeline, mut rows) = (self.timeline, Vec::new());
        for &edge @ &Edge { from, to, count, weight, support } in edges.iter().take(shown) {
            rows.push([
                HumanCount(count).to_string(),
                words::percent(support),
                words::weight(weight),
                words::share(count, self.kept.tally(edge).leaving),
                words::intent(timeline, timeline.intent(from)),
            ]);
            rows.extend((from != to).then(|| words::change_row(timeline, from, to)));
        }
        let head = if self.reach == Reach::Step { "Steps" } else { "Pairs" };
        words::grid(([head, "TES", "Weight", "Share", title], 4), rows.into_iter(), usize::MAX)
            + &words::more(edges.len(), shown)
    }

    /// The changes, and the stays.
    fn by_sort(&self) -> (Vec<&Edge>, Vec<&Edge>) {
        self.kept.edges.iter().partition(|edge| edge.from != edge.to)
    }

    /// How many edges there are, and how much of the steps the changes and the stays have.
    pub fn summary(&self) -> String {
        let Self { timeline, kept: Transitions { total, edges, .. }, .. } = self;
        let part = |edges: &[&Edge]| words::share(edges.iter().map(|it| it.count).sum(), *total);
        let whole = match self.reach {
            Reach::Step => "the steps".into(),
            reach => counted(*total, "pair") + " " + &words::reach(timeline, reach, ""),
        };
        let passing = self.unfiltered.map(|all| format!(" of {} pass", HumanCount(all as u64)));
        let (changes, stays) = self.by_sort();
        format!(
            "{}{}; {} with {} of {whole}, and {} with {}",
            HumanCount(edges.len() as u64),
            passing.unwrap_or_default(),
            counted(changes.len() as u64, "change"),
            part(&changes),
            counted(stays.len() as u64, "stay"),
            part(&stays),
        )
    }

    pub fn json_array(&self, show: Option<usize>) -> impl Display {
        json::long_array(move || {
            let edges = self.kept.edges.iter().take(show.unwrap_or(usize::MAX));
            edges.map(|edge| json_edge([edge.from, edge.to].map(|it| self.intents.get(it)), edge))
        })
    }

    /// The commonest changes.
    pub fn changes(&self, shown: usize) -> String {
        self.table(&self.by_sort().0, "Change from", shown)
    }
}

/// An edge, given its two intents as JSON.
pub(super) fn json_edge<C>([from, to]: [&str; 2], edge: &Edge<C>) -> impl Display {
    let Edge { count, support, weight, .. } = *edge;
    fmt::from_fn(move |f| {
        write!(f, r#"{{"from": {from}, "to": {to}, "count": {count}, "#)?;
        write!(f, r#""support": {support}, "weight": {weight}}}"#)
    })
}

impl Report for Edges<'_> {
    fn json(
        &self,
        start: json::Object,
        show: Option<usize>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let start = start.with("pairs", self.kept.total);
        writeln!(out, "{}", start.ending_in("edges", self.json_array(show)))
    }

    fn text(&self, show: Option<usize>) -> String {
        let Self { timeline, kept: Transitions { total, edges, .. }, .. } = self;
        if *total == 0 {
            let within = words::reach(timeline, self.reach, "");
            return format!("No entity has two objects {within}").trim_end().to_owned() + ".\n";
        }
        let shown = show.unwrap_or(SHOWN);
        let mut text = format!("Temporal edges: {}\n", self.summary());
        if shown > 0 {
            text += &(self.changes(shown) + &self.table(&self.by_sort().1, "Stay in", shown));
        }
        if edges.len() > 10 * SHOWN && edges.len() as u64 > total / 2 {
            text += "\nFew edges repeat. Fewer --columns, or --top 50, give broader concepts.\n";
        }
        text
    }
}
