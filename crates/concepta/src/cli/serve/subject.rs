//! The objects that a request is about, and how their concepts are named and told.

use std::sync::Mutex;

use crate::io::scale::Scales;
use crate::stream::{History, Model, Ranges, Trend};
use crate::{AttributeId, ClosedSet, Context};
use serde_json::{Value, json};

use super::key::Key;
use super::refusal::{Refusal, Result};
use super::scope::Side;
use super::steps::Steps;
use super::work::Stop;
use crate::cli::memory;

/// A longer intent is known by a generator, which can change as objects arrive.
const LONGEST_KEY: usize = 400;
const BRIEF_NAMES: usize = 24;

#[derive(Default)]
pub struct Subject {
    /// In a comparison, the objects before and then those after.
    pub context: Context,
    /// The contexts of a comparison.
    pub sides: Option<[Context; 2]>,
    pub steps: Option<Steps>,
    pub side: Side,
    pub version: String,
    pub notes: Vec<String>,
    /// The concepts that the last view started from, and the `top` that it asked for.
    pub start: Mutex<Option<(Option<usize>, Vec<ClosedSet>)>>,
    /// For each attribute, its id in the input's vocabulary.
    outer: Vec<AttributeId>,
    /// For each of the vocabulary, its id here.
    inner: Vec<Option<AttributeId>>,
}

pub fn page(total: usize, items: impl IntoIterator<Item = Value>) -> Value {
    json!({"total": total, "items": Value::from_iter(items)})
}

pub fn trend_name(trend: Option<Trend>) -> &'static str {
    match trend {
        Some(Trend::Appeared) => "appeared",
        Some(Trend::Vanished) => "vanished",
        Some(Trend::Grew) => "grew",
        Some(Trend::Shrank) => "shrank",
        None => "steady",
    }
}

impl Subject {
    pub fn of_table(context: Context) -> Self {
        let (outer, inner) =
            (context.attributes().collect(), context.attributes().map(Some).collect());
        Self { context, outer, inner, version: "0".into(), ..Self::default() }
    }

    pub fn of_events(
        history: &History,
        ranges: &Ranges,
        before: Option<&Ranges>,
        stop: &Stop,
    ) -> Result<Self> {
        let (after, vocabulary) =
            (history.context_within(ranges, memory::budget)?, history.vocabulary());
        let (context, sides) = match before {
            None => (after, None),
            Some(before) => {
                let before = history.context_within(before, memory::budget)?;
                (one_after_another(&before, &after, stop)?, Some([before, after]))
            }
        };
        let context = in_column_order(context, &history.settings().scales);
        let mut subject = Self {
            outer: ids_in(vocabulary, &context).flatten().collect(),
            inner: ids_in(&context, vocabulary).collect(),
            context,
            sides,
            ..Self::default()
        };
        if matches!(history.settings().model, Model::Temporal { .. }) {
            subject.steps = Some(Steps::new(&history.timeline(ranges)?, &subject));
        }
        if before.into_iter().chain([ranges]).any(|ranges| !history.pruned(ranges).is_empty()) {
            subject.notes.push(crate::cli::drawing::PRUNED.into());
        }
        Ok(subject)
    }

    /// Those of another context's attributes that are here, rising, by their names.
    pub fn adopted(&self, other: &Context, attributes: &[AttributeId]) -> Vec<AttributeId> {
        let own = |&id: &AttributeId| self.context.attribute(other.attribute_name(id));
        let mut adopted: Vec<_> = attributes.iter().filter_map(own).collect();
        adopted.sort_unstable();
        adopted
    }

    pub fn key(&self, concept: &ClosedSet) -> Key {
        let mut attributes = match concept.intent.len() {
            _ if concept.support == 0 => return Key::Bottom,
            ..=LONGEST_KEY => concept.intent.clone(),
            _ => self.context.minimal_generator(concept),
        };
        attributes.iter_mut().for_each(|id| *id = self.outer[id.index()]);
        attributes.sort_unstable();
        Key::Of(attributes)
    }

    /// A key's concept, unless no object has its attributes.
    pub fn find(&self, key: &Key) -> Option<ClosedSet> {
        let Key::Of(attributes) = key else {
            return Some(self.context.concept(&Vec::from_iter(self.context.attributes())));
        };
        let inner = attributes.iter().map(|id| *self.inner.get(id.index())?);
        Some(self.context.concept(&inner.collect::<Option<Vec<_>>>()?)).filter(|it| it.support > 0)
    }

    pub fn concept(&self, key: &Key) -> Result<ClosedSet> {
        self.find(key)
            .ok_or_else(|| Refusal::missing("no object here has this concept's attributes"))
    }

    pub fn names<'a>(&self, attributes: impl IntoIterator<Item = &'a AttributeId>) -> Vec<Value> {
        attributes.into_iter().map(|&id| self.context.attribute_name(id).into()).collect()
    }

    /// A concept in a list, told by some attributes.
    pub fn brief(&self, concept: &ClosedSet, attributes: &[AttributeId]) -> Value {
        json!({
            "key": self.key(concept), "support": concept.support,
            "attributes": self.names(attributes.iter().take(BRIEF_NAMES)),
            "more": attributes.len().saturating_sub(BRIEF_NAMES),
        })
    }

    /// How a concept fared, or null if nothing is compared.
    pub fn change(&self, concept: &ClosedSet) -> Value {
        let Some(sides) = &self.sides else { return Value::Null };
        let objects = sides.each_ref().map(|side| side.object_count() as u32);
        let extent = self.context.extent(&concept.intent);
        let before = extent.partition_point(|id| id.index() < objects[0] as usize) as u32;
        let after = concept.support - before;
        let trend = trend_name(Trend::of([before, after], objects));
        json!({"trend": trend, "before": before, "after": after})
    }
}

/// For each attribute of `of`, its id in a context.
fn ids_in<'a>(context: &'a Context, of: &'a Context) -> impl Iterator<Item = Option<AttributeId>> {
    of.attributes().map(|id| context.attribute(of.attribute_name(id)))
}

/// Unlike in a merge, an object of both sides is there twice.
fn one_after_another(before: &Context, after: &Context, stop: &Stop) -> Result<Context> {
    let (mut both, mut row) = (before.clone(), Vec::new());
    let ids = both.receive_attributes(after);
    for object in after.objects() {
        stop.check()?;
        row.clear();
        row.extend(after.object_intent(object).iter().map(|id| ids[id.index()]));
        both.restore_object(
            after.origin(object),
            after.given_name(object).unwrap_or_default(),
            &row,
        );
    }
    Ok(both)
}

/// A stream numbers attributes as they first occur, which scatters those of one column.
fn in_column_order(context: Context, scales: &str) -> Context {
    let scales: Scales = scales.parse().unwrap_or_default();
    let mut order: Vec<_> = context.attributes().collect();
    order.sort_by_cached_key(|&id| {
        scales.column_of(context.attribute_name(id)).unwrap_or(usize::MAX)
    });
    if order.is_sorted() { context } else { context.select_attributes(&order) }
}
