//! Which concepts a view has, and its picture.

use std::collections::BTreeMap;

use crate::draw::{Figure, Format, Layout, Point, Scene, Style};
use crate::{ClosedSet, Excerpt, MinSupport};
use clap::{Args, FromArgMatches};
use serde::Deserialize;
use serde_json::{Value, json};

use super::explorer::{Call, locked};
use super::key::Key;
use super::refusal::{Refusal, Result, within};
use super::subject::Subject;
use crate::cli::drawing::Drawing;
use crate::cli::table::counted;

pub const MOST_NODES: usize = 500;
const MOST_ARROWS: usize = 200;

/// A lattice of up to so many concepts is first shown whole, and a larger one by [`PART`] of them.
const WHOLE: usize = 70;
const PART: usize = 24;

/// So many covers on each side are shown with a focus.
const NEAR: usize = 6;

/// No place is further than this from the origin.
const FAR: f64 = 1e6;

/// The parser of the command's options for pictures, so that a view takes the same names.
fn drawing() -> clap::Command {
    Drawing::augment_args(clap::Command::new("view").no_binary_name(true))
}

/// The names that one of those options takes.
pub fn choices(option: &str) -> Vec<String> {
    let parser = drawing();
    let found = parser.get_arguments().filter(|it| it.get_id() == option);
    found.flat_map(clap::Arg::get_possible_values).map(|it| it.get_name().into()).collect()
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct View {
    top: Option<usize>,
    focus: Option<Key>,
    show: Vec<Key>,
    down: BTreeMap<Key, usize>,
    up: BTreeMap<Key, usize>,
    hide: Vec<Key>,
    layout: Option<String>,
    labels: Option<String>,
    counts: bool,
    pins: BTreeMap<Key, Point>,
    moved: BTreeMap<Key, Point>,
    arrows: usize,
}

struct Picture<'a> {
    excerpt: Excerpt<'a>,
    scene: Scene,
    /// What each key in the request is called here.
    keys: BTreeMap<Key, Option<Key>>,
    is_whole: bool,
    /// For each node, what the page is told of it.
    nodes: Vec<Value>,
}

pub fn view(call: &Call, view: View) -> Result<Value> {
    let (subject, version) = call.versioned_subject()?;
    let Picture { excerpt, scene, keys, is_whole, nodes } = view.picture(call, &subject, false)?;
    let covers = scene.edges.iter().map(|edge| excerpt.is_cover(edge.lower, edge.upper));
    Ok(json!({
        "nodes": nodes, "covers": Value::from_iter(covers), "keys": keys, "whole": is_whole,
        "objects": subject.context.object_count(), "attributes": subject.context.attribute_count(),
        "version": version, "events": subject.side.events, "during": subject.side.during,
        "notes": scene.notes, "scene": scene,
    }))
}

/// A media type and a file.
pub fn export(call: &Call, view: View, extension: &str) -> Result<(&'static str, Vec<u8>)> {
    let (format, mut file) = (named("format", Format::EXTENSIONS, extension)?, Vec::new());
    view.picture(call, &*call.subject()?, format == Format::Html)?
        .scene
        .write(format, &mut file)?;
    let media_type = match extension {
        "svg" => "image/svg+xml",
        "pdf" => "application/pdf",
        "png" => "image/png",
        "html" | "htm" => "text/html; charset=utf-8",
        _ => "text/plain; charset=utf-8",
    };
    Ok((media_type, file))
}

fn named<T: Copy>(what: &str, choices: &[(&str, T)], name: &str) -> Result<T> {
    choices.iter().find(|choice| choice.0 == name).map(|choice| choice.1).ok_or_else(|| {
        let all = choices.iter().map(|choice| choice.0).collect::<Vec<_>>().join(", ");
        Refusal::bad(format!("the {what} must be one of {all}, not `{name:.40}`"))
    })
}

/// The concepts of a view, while they are gathered.
struct Gathering<'a> {
    call: &'a Call<'a>,
    subject: &'a Subject,
    concepts: Vec<ClosedSet>,
    hidden: Vec<ClosedSet>,
    keys: BTreeMap<Key, Option<Key>>,
}

impl Gathering<'_> {
    fn add(&mut self, concepts: impl IntoIterator<Item = ClosedSet>) -> Result<()> {
        for concept in concepts {
            self.call.stop.check()?;
            if !self.concepts.contains(&concept) && !self.hidden.contains(&concept) {
                self.concepts.push(concept);
            }
            if self.concepts.len() > MOST_NODES {
                let advice = "close some, or start again from one";
                return Err(Refusal::bad(format!(
                    "a view has at most {MOST_NODES} concepts; {advice}"
                )));
            }
        }
        Ok(())
    }

    /// Adds a key's concept, with so many of its lower and of its upper covers.
    fn open(&mut self, key: &Key, lower: usize, upper: usize) -> Result<()> {
        let (context, found) = (&self.subject.context, self.subject.find(key));
        self.keys.insert(key.clone(), found.as_ref().map(|concept| self.subject.key(concept)));
        let Some(concept) = found else { return self.call.stop.check() };
        if lower > 0 {
            self.add(context.lower_covers(&concept).take(lower))?;
        }
        if upper > 0 {
            self.add(context.broader(&concept.intent).into_iter().take(upper))?;
        }
        self.add([concept])
    }
}

impl View {
    fn check(&self) -> Result<Style> {
        within("top", self.top.unwrap_or(1), 1, MOST_NODES)?;
        within("arrows", self.arrows, 0, MOST_ARROWS)?;
        let keys = self.show.len() + self.down.len() + self.up.len() + self.hide.len();
        within("keys", keys.max(self.pins.len()).max(self.moved.len()), 0, 2 * MOST_NODES)?;
        if self.pins.values().chain(self.moved.values()).any(|at| at.x.abs().max(at.y.abs()) > FAR)
        {
            return Err(Refusal::bad(format!("a node's place must be from -{FAR} to {FAR}")));
        }
        if self.top.is_some() && self.focus.is_some() {
            return Err(Refusal::bad("a view starts from `top` or from `focus`, not both"));
        }
        let mut arguments = Vec::new();
        for (option, name) in [("layout", &self.layout), ("labels", &self.labels)] {
            let Some(name) = name else { continue };
            let known = choices(option);
            named(option, &Vec::from_iter(known.iter().map(|it| (&**it, ()))), name)?;
            arguments.push(format!("--{option}={name}"));
        }
        let given = drawing().try_get_matches_from(arguments);
        let given = given.and_then(|it| Drawing::from_arg_matches(&it));
        let style = given.map_err(|error| Refusal::bad(error.to_string()))?.style(None);
        Ok(Style { counts: self.counts, ..style })
    }

    /// The best-supported concepts. Each step asks for the same again, so they are kept.
    fn leading(&self, call: &Call, subject: &Subject) -> Result<Vec<ClosedSet>> {
        if let Some((_, concepts)) = locked(&subject.start).as_ref().filter(|it| it.0 == self.top) {
            return Ok(concepts.clone());
        }
        let (count, least) = match (self.top, call.explorer.size) {
            (Some(top), _) => (Some(top), MinSupport::default()),
            // Each distinct row has a concept of its own.
            (None, None) => {
                (subject.context.distinct_rows().nth(WHOLE).map(|_| PART), MinSupport::default())
            }
            (None, Some(size)) => (
                Some(size.top.map_or(MOST_NODES, |top| MOST_NODES.min(top as usize))),
                size.min_support,
            ),
        };
        let hook = call.stop.hook();
        let miner = call.explorer.miner.on_progress(&hook).min_support(least);
        let mut concepts = miner.leading(&subject.context, count.unwrap_or(WHOLE + 1))?;
        if count.is_none() && concepts.len() > WHOLE {
            concepts.truncate(PART);
        }
        *locked(&subject.start) = Some((self.top, concepts.clone()));
        Ok(concepts)
    }

    /// The concepts, and whether they are just the best-supported ones.
    fn gather<'a>(&self, call: &'a Call, subject: &'a Subject) -> Result<(Gathering<'a>, bool)> {
        let find = |key| call.stop.check().map(|()| subject.find(key)).transpose();
        let hidden = self.hide.iter().filter_map(find).collect::<Result<_>>()?;
        let mut all =
            Gathering { call, subject, concepts: Vec::new(), hidden, keys: BTreeMap::new() };
        let leading = match &self.focus {
            Some(key) => all.open(key, NEAR, NEAR).map(|()| vec![subject.context.concept(&[])]),
            None => self.leading(call, subject),
        }?;
        all.add(leading.clone())?;
        self.show.iter().try_for_each(|key| all.open(key, 0, 0))?;
        self.down.iter().try_for_each(|(key, &count)| all.open(key, count, 0))?;
        self.up.iter().try_for_each(|(key, &count)| all.open(key, 0, count))?;
        let is_leading = all.concepts == leading;
        Ok((all, is_leading))
    }

    fn picture<'a>(&self, call: &Call, subject: &'a Subject, roster: bool) -> Result<Picture<'a>> {
        let mut style = Style { roster, ..self.check()? };
        let (Gathering { concepts, keys, .. }, is_leading) = self.gather(call, subject)?;
        let excerpt = Excerpt::new(&subject.context, concepts);
        let (mut nodes, mut is_whole) = (Vec::new(), !excerpt.concepts().is_empty());
        for (place, concept) in excerpt.concepts().iter().enumerate() {
            call.stop.check()?;
            let (around, mut node) =
                (excerpt.surroundings(place), subject.brief(concept, &concept.intent));
            is_whole &= !around.has_more_below && !around.has_more_above;
            (node["moreBelow"], node["moreAbove"]) =
                (around.has_more_below.into(), around.has_more_above.into());
            (node["shownBelow"], node["shownAbove"]) = (around.below.into(), around.above.into());
            node["change"] = subject.change(concept);
            nodes.push(node);
        }

        // A part grows step by step, and rows leave room for that.
        if !is_whole && style.layout == Layout::Auto {
            style.layout = Layout::Layered;
        }
        let mut figure = Figure::new(&excerpt, &style);
        let shown = counted(
            nodes.len() as u64,
            if is_leading { "best-supported concept" } else { "concept" },
        );
        if !is_whole {
            figure.note(format!("Part of the lattice: {shown}."));
        }
        subject.notes.iter().for_each(|note| _ = figure.note(note));
        if self.arrows > 0 {
            let arrows = subject.steps()?.among(&excerpt, call.stop)?;
            if arrows.len() > self.arrows {
                figure.note(format!(
                    "The {} most frequent of {} arrows.",
                    self.arrows,
                    arrows.len()
                ));
            }
            for ([from, to], count) in arrows.into_iter().take(self.arrows) {
                figure.arrow(from, to, count);
            }
        }
        let names: Vec<_> = excerpt.concepts().iter().map(|concept| subject.key(concept)).collect();
        let placed = |places: &BTreeMap<Key, Point>| -> Vec<_> {
            names.iter().enumerate().filter_map(|(at, key)| Some((at, *places.get(key)?))).collect()
        };
        placed(&self.pins).into_iter().for_each(|(place, at)| _ = figure.pin(place, at));
        call.stop.check()?;
        let mut scene = figure.scene();
        for (place, to) in placed(&self.moved) {
            call.stop.check()?;
            scene.move_node(place, to);
        }
        Ok(Picture { excerpt, scene, keys, is_whole, nodes })
    }
}
