//! What `transitions` says, in words and as JSON.

mod edges;
mod paths;
mod question;
mod words;

use std::fmt;
use std::io::{self, Write};

use crate::draw::Style;
use crate::io::scale::Scales;
use crate::stream::{HistoryError, Length, Timeline};
use crate::{Lattice, Size};
use anyhow::{Context as _, Result, anyhow, bail, ensure};

use crate::cli::failure::Usage;
use crate::cli::json;
use crate::cli::options::Running;
use crate::cli::selection::{Selection, with_events_united};
use crate::cli::table::counted;
pub use edges::Edges;
pub use paths::{Paths, Track};
pub use question::Question;

/// The longest path.
pub const MOST_STEPS: i64 = 1000;
const SHOWN: usize = 10;

/// The timeline of the inputs, and the criterion of one that was saved with any.
pub fn timeline(
    mut inputs: Vec<Selection>,
    scales: &str,
    running: &Running,
) -> Result<(Timeline, Size)> {
    let advice = "transitions need a table with --entity, --time and --bucket, \
            or a store or snapshot that was made with them";
    for input in &inputs {
        input.check(&input.ranges, running)?;
        if input.content.history().is_none() {
            bail!("{} has no entities or times\n  {advice}", input.name);
        }
    }
    if inputs.len() > 1 {
        inputs = with_events_united(inputs, scales)?;
    }
    let (input, history) = (&inputs[0], inputs[0].content.history().expect("it was checked"));
    let timeline = match history.timeline(&input.ranges) {
        Err(error @ HistoryError::NotTemporal(_)) => {
            bail!("{}: {error}\n  {advice}", input.name)
        }
        timeline => timeline.with_context(|| input.name.clone())?,
    };
    Ok((in_column_order(timeline, scales), history.size()))
}

/// The timeline among a lattice's concepts, and the number of objects that are not in their own.
pub fn held_in(timeline: Timeline, lattice: &Lattice) -> Result<(Timeline, u64)> {
    let none = || anyhow!("no concept has that many objects; lower --min-support");
    timeline.held_in(lattice).ok_or_else(none)
}

/// The style of a picture that has so many changes, if that is given.
pub fn style(style: Style, show: Option<usize>) -> Result<Style> {
    ensure!(!style.counts, Usage("--counts: a picture of transitions always has them".into()));
    let (arrows, most) = (show.unwrap_or(style.arrows), Style::MOST_ARROWS);
    let refusal = Usage(format!("--show: a picture has from 1 to {most} changes"));
    ensure!((1..=most).contains(&arrows), refusal);
    Ok(Style { arrows, ..style })
}

/// So that intents can be compared by eye, and print alike however the events came.
pub fn in_column_order(timeline: Timeline, scales: &str) -> Timeline {
    let scales: Scales = scales.parse().unwrap_or_default();
    timeline.with_attributes_by(|name| scales.column_of(name).unwrap_or(usize::MAX))
}

/// One of the answers. `show` is the most rows that were asked for.
pub trait Report {
    fn json(&self, start: json::Object, show: Option<usize>, out: &mut dyn Write)
    -> io::Result<()>;
    fn text(&self, show: Option<usize>) -> String;
}

/// What every answer starts with.
pub struct Heading {
    name: String,
    entities: u64,
    objects: u64,
    steps: u64,
    bucket: Length,
    /// Its concepts, and the objects whose own are not among them.
    pub iceberg: Option<(u64, u64)>,
}

impl Heading {
    pub fn new(name: String, timeline: &Timeline) -> Self {
        Self {
            name,
            entities: timeline.entities().len() as u64,
            objects: timeline.object_count(),
            steps: timeline.step_count(),
            bucket: Length::Time(timeline.bucket()),
            iceberg: None,
        }
    }

    pub fn json(&self) -> json::Object {
        let start = json::Object::default().with("steps", self.steps);
        let start = start.with("entities", self.entities).with("objects", self.objects);
        start.with("moved", self.iceberg.map_or(0, |(_, moved)| moved))
    }
}

impl fmt::Display for Heading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (objects, steps) = (counted(self.objects, "object"), counted(self.steps, "step"));
        let (name, entities) = (&self.name, words::entities(self.entities));
        writeln!(f, "{name}: {entities}, {objects} in buckets of {}, {steps}", self.bucket)?;
        let Some((concepts, moved)) = self.iceberg else { return Ok(()) };
        writeln!(f, "Iceberg: {}{}", counted(concepts, "concept"), moved_objects(moved))
    }
}

/// A further line that says where the objects of dropped concepts count, if there are any.
pub fn moved_objects(moved: u64) -> String {
    let rule = "counted in the least supported kept concept above it";
    match moved {
        0 => String::new(),
        _ => format!("\n  {} whose own concept is dropped: {rule}", counted(moved, "object")),
    }
}
