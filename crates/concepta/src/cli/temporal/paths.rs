//! The frequent paths, and one entity's track.

use std::io::{self, Write};

use crate::io::{json_string, printable};
use crate::stream::{Path, State, Stay, Time, Timeline, rfc_3339};
use indicatif::HumanCount;

use super::words::JsonIntents;
use super::{Report, SHOWN, words};
use crate::cli::json;
use crate::cli::table::counted;

pub struct Paths<'a> {
    timeline: &'a Timeline,
    steps: usize,
    folded: bool,
    paths: Vec<Path>,
}

impl<'a> Paths<'a> {
    pub fn new(timeline: &'a Timeline, steps: usize, folded: bool) -> Self {
        Self { timeline, steps, folded, paths: timeline.paths(steps, folded) }
    }
}

impl Report for Paths<'_> {
    fn json(
        &self,
        start: json::Object,
        show: Option<usize>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let intents = JsonIntents::new(self.timeline);
        let intent = |state: &State| intents.get(*state);
        let path = |Path { states, count, entities, duration }: &Path| {
            let path = json::Object::default().with("path", json::array(states.iter().map(intent)));
            path.with("count", count).with("entities", entities).with("duration", duration)
        };
        let paths = || self.paths.iter().take(show.unwrap_or(usize::MAX)).map(path);
        writeln!(out, "{}", start.ending_in("paths", json::long_array(paths)))
    }

    fn text(&self, show: Option<usize>) -> String {
        let Self { timeline, paths, .. } = self;
        let (shown, mut rows) = (show.unwrap_or(SHOWN), Vec::new());
        for Path { states, count, entities, duration } in paths.iter().take(shown) {
            let [count, entities] = [count, entities].map(|&it| HumanCount(it).to_string());
            let start = words::intent(timeline, timeline.intent(states[0]));
            rows.push([count, entities, words::duration(timeline, *duration), start]);
            rows.extend(
                states.windows(2).map(|step| words::change_row(timeline, step[0], step[1])),
            );
        }
        let length = counted(self.steps as u64, if self.folded { "change" } else { "step" });
        let taken = counted(paths.iter().map(|path| path.count).sum(), "time");
        format!("Paths of {length}: {}, taken {taken}\n", HumanCount(paths.len() as u64))
            + &words::grid(
                (["Times", "Entities", "Takes", "Path"], 3),
                rows.into_iter(),
                usize::MAX,
            )
            + &words::more(paths.len(), shown)
    }
}

pub struct Track<'a> {
    timeline: &'a Timeline,
    entity: &'a str,
    pub stays: Vec<Stay>,
}

impl<'a> Track<'a> {
    pub fn new(timeline: &'a Timeline, entity: &'a str, folded: bool) -> Option<Self> {
        Some(Self { timeline, entity, stays: timeline.track(entity, folded)? })
    }

    /// When a stay's first bucket starts, and when its last ends.
    pub fn times(&self, stay: &Stay) -> [Time; 2] {
        [stay.first, stay.last.saturating_add(1)]
            .map(|at| at.saturating_mul(self.timeline.bucket()))
    }
}

impl Report for Track<'_> {
    fn json(
        &self,
        start: json::Object,
        show: Option<usize>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let stay = |stay: &Stay| {
            let [start, end] = self.times(stay).map(|time| json::time(Some(time)));
            let intent = words::json_intent(self.timeline, self.timeline.intent(stay.state));
            let times = json::Object::default().with("start", start).with("end", end);
            times.with("objects", stay.objects).with("intent", intent)
        };
        let stays = || self.stays.iter().take(show.unwrap_or(usize::MAX)).map(stay);
        let start = start.with("entity", json_string(self.entity));
        writeln!(out, "{}", start.ending_in("track", json::long_array(stays)))
    }

    fn text(&self, show: Option<usize>) -> String {
        let row = |stay: &Stay| {
            let [start, end] = self.times(stay).map(rfc_3339);
            let intent = words::intent(self.timeline, self.timeline.intent(stay.state));
            [start, end, HumanCount(stay.objects).to_string(), intent]
        };
        let heads = (["From", "Until", "Objects", "Concept"], 3);
        format!(
            "Track of {}: {}\n",
            printable(self.entity),
            counted(self.stays.len() as u64, "stop")
        ) + &words::grid(heads, self.stays.iter().map(row), show.unwrap_or(usize::MAX))
    }
}
