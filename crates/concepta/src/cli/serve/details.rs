//! All about one concept.

use crate::{AttributeId, Bounds, ClosedSet, Measure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::explorer::Call;
use super::key::Key;
use super::refusal::{Result, within};
use super::subject::{Subject, page};
use crate::cli::table::without;

const NAMES: usize = 200;
const OBJECTS: usize = 50;
const COVERS: usize = 12;
const RULES: usize = 8;
const LONGEST_PAGE: usize = 500;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct About {
    pub key: Key,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct List {
    key: Key,
    of: Part,
    offset: Option<usize>,
    count: Option<usize>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Part {
    Objects,
    Attributes,
    Lower,
    Upper,
}

pub fn list(call: &Call, List { key, of, offset, count }: List) -> Result<Value> {
    let count = within("count", count.unwrap_or(OBJECTS), 1, LONGEST_PAGE)?;
    let subject = call.subject()?;
    Ok(part(&subject, &subject.concept(&key)?, of, offset.unwrap_or_default(), count))
}

fn part(subject: &Subject, concept: &ClosedSet, of: Part, offset: usize, count: usize) -> Value {
    let (context, intent) = (&subject.context, &concept.intent);
    match of {
        Part::Attributes => {
            page(intent.len(), subject.names(intent.iter().skip(offset).take(count)))
        }
        Part::Objects => {
            let some = context.extent(intent).into_iter().skip(offset).take(count);
            page(concept.support as usize, some.map(|id| context.object_name(id).into()))
        }
        Part::Lower => {
            let some = context.lower_covers(concept).skip(offset).take(count);
            let brief = |cover: ClosedSet| subject.brief(&cover, &without(&cover.intent, intent));
            page(context.lower_cover_count(concept), some.map(brief))
        }
        Part::Upper => {
            let all = context.broader(intent);
            let brief = |cover: &ClosedSet| subject.brief(cover, &without(intent, &cover.intent));
            page(all.len(), all.iter().skip(offset).take(count).map(brief))
        }
    }
}

pub fn concept(call: &Call, About { key }: About) -> Result<Value> {
    let subject = &*call.subject()?;
    let (context, concept) = (&subject.context, &subject.concept(&key)?);
    let first = |of, count| call.stop.check().map(|()| part(subject, concept, of, 0, count));
    let measure = |measure: Measure| {
        call.stop.check()?;
        let Bounds { lower, upper } = context.measure(measure, concept);
        Ok(json!({"name": measure.name(), "lower": lower, "upper": upper}))
    };
    let generator = context.minimal_generator(concept);
    Ok(json!({
        "key": subject.key(concept), "support": concept.support,
        "share": f64::from(concept.support) / context.object_count().max(1) as f64,
        "change": subject.change(concept), "generator": subject.names(&generator),
        "attributes": first(Part::Attributes, NAMES)?, "objects": first(Part::Objects, OBJECTS)?,
        "lower": first(Part::Lower, COVERS)?, "upper": first(Part::Upper, COVERS)?,
        "measures": Measure::ALL.into_iter().map(measure).collect::<Result<Vec<_>>>()?,
        "rules": rules(subject, concept, &generator),
    }))
}

fn rules(subject: &Subject, concept: &ClosedSet, generator: &[AttributeId]) -> Vec<Value> {
    let rule = |both: &ClosedSet, known: &[AttributeId]| {
        let conclusion = Some(without(&both.intent, known)).filter(|it| !it.is_empty())?;
        let figures = subject.context.association(generator, &conclusion)?;
        Some(json!({
            "premise": subject.names(generator), "key": subject.key(both),
            "conclusion": subject.names(conclusion.iter().take(NAMES)),
            "support": figures.support, "confidence": figures.confidence, "lift": figures.lift,
        }))
    };
    let covers = subject.context.lower_covers(concept).take(RULES);
    let approximate = covers.filter_map(|cover| rule(&cover, &concept.intent));
    rule(concept, generator).into_iter().chain(approximate).collect()
}
