//! The temporal edges between object concepts.

use concepta::AttributeId;
use concepta::stream::{Edge, Reach, Timeline, Transitions};
use indicatif::HumanCount;

use super::{Report, SHOWN, words};
use crate::json;
use crate::table::counted;

pub struct Edges<'a> {
    timeline: &'a Timeline,
    reach: Reach,
    kept: Transitions,
    /// The number of edges before `--min-tes`, if that is given.
    unfiltered: Option<usize>,
}

impl<'a> Edges<'a> {
    pub fn new(timeline: &'a Timeline, reach: Reach, min_tes: Option<f64>) -> Self {
        let all = timeline.transitions(reach);
        let unfiltered = min_tes.map(|_| all.edges.len());
        Self { timeline, reach, kept: all.at_least(min_tes.unwrap_or(0.0)), unfiltered }
    }

    /// The figures of an edge: its count, TES, weight, and share of what leaves its concept.
    fn figures(&self, edge: &Edge) -> [String; 4] {
        let Edge { count, support, weight, .. } = *edge;
        let onward = words::share(count, self.kept.tally(edge).leaving);
        [HumanCount(count).to_string(), words::percent(support), words::weight(weight), onward]
    }
}

pub(super) fn json_edge<C>(
    timeline: &Timeline,
    [from, to]: [&[AttributeId]; 2],
    edge: &Edge<C>,
) -> json::Object {
    let [from, to] = [from, to].map(|intent| words::json_intent(timeline, intent));
    let ends = json::Object::default().with("from", from).with("to", to);
    ends.with("count", edge.count).with("support", edge.support).with("weight", edge.weight)
}

impl Report for Edges<'_> {
    fn json(&self, start: json::Object, show: Option<usize>) -> json::Object {
        let Self { timeline, kept, .. } = self;
        let edge = |edge: &Edge| {
            json_edge(timeline, [edge.from, edge.to].map(|state| timeline.intent(state)), edge)
        };
        let edges = kept.edges.iter().take(show.unwrap_or(usize::MAX)).map(edge);
        start.with("pairs", kept.total).with("edges", json::array(edges))
    }

    fn text(&self, show: Option<usize>) -> String {
        let Self { timeline, kept: Transitions { total, edges, .. }, .. } = self;
        if *total == 0 {
            let within = words::reach(timeline, self.reach, "");
            return format!("No entity has two objects {within}").trim_end().to_owned() + ".\n";
        }
        let (stays, changes): (Vec<&Edge>, Vec<_>) = edges.iter().partition(|it| it.from == it.to);
        let part = |edges: &[&Edge]| words::share(edges.iter().map(|it| it.count).sum(), *total);
        let (head, whole) = match self.reach {
            Reach::Step => ("Steps", "the steps".into()),
            reach => ("Pairs", counted(*total, "pair") + " " + &words::reach(timeline, reach, "")),
        };
        let passing = self.unfiltered.map(|all| format!(" of {} pass", HumanCount(all as u64)));
        let summary = format!(
            "Temporal edges: {}{}; {} with {} of {whole}, and {} with {}\n",
            HumanCount(edges.len() as u64),
            passing.unwrap_or_default(),
            counted(changes.len() as u64, "change"),
            part(&changes),
            counted(stays.len() as u64, "stay"),
            part(&stays),
        );
        let from = |edge: &Edge| words::intent(timeline, timeline.intent(edge.from));
        let change = |edge: &&Edge| {
            let [count, support, weight, onward] = self.figures(edge);
            [
                count,
                support,
                weight,
                onward,
                from(edge),
                words::change(timeline, edge.from, edge.to),
            ]
        };
        let stay = |edge: &&Edge| {
            let [count, support, weight, onward] = self.figures(edge);
            [count, support, weight, onward, from(edge)]
        };
        let change_heads = [head, "TES", "Weight", "Share", "From", "Change"];
        let stay_heads = [head, "TES", "Weight", "Share", "Stay in"];
        summary
            + &words::grid((change_heads, 4), changes.iter().map(change), show.unwrap_or(SHOWN))
            + &words::grid((stay_heads, 4), stays.iter().map(stay), show.unwrap_or(SHOWN))
    }
}
