//! Finding attributes and objects by their names.

use std::cmp::Reverse;

use crate::AttributeId;
use serde::Deserialize;
use serde_json::{Value, json};

use super::explorer::Call;
use super::key::Key;
use super::refusal::{Result, within};
use super::subject::page;

const SHOWN: usize = 20;
const LONGEST_TEXT: usize = 1000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Search {
    text: String,
    within: Option<Key>,
}

/// 0 if a name is the lower-case text, 1 if it starts with it, and 2 if it has it elsewhere.
fn rank(name: &str, text: &str) -> Option<usize> {
    let name = name.to_lowercase();
    name.find(text).map(|at| if at > 0 { 2 } else { usize::from(name != text) })
}

pub fn search(call: &Call, search: Search) -> Result<Value> {
    within("text", search.text.len(), 0, LONGEST_TEXT)?;
    let (subject, text) = (call.subject()?, search.text.trim().to_lowercase());
    let context = &subject.context;
    let whole = search
        .within
        .as_ref()
        .map_or_else(|| Ok(context.concept(&[])), |key| subject.concept(key))?;
    let item = |name: &str, attributes: &[AttributeId]| {
        let concept = context.concept(attributes);
        json!({"name": name, "key": subject.key(&concept), "support": concept.support})
    };

    let supports = context.supports_within(&whole);
    let ranked = |id: AttributeId| {
        let support = Some(supports[id.index()]).filter(|&it| it > 0 || search.within.is_none())?;
        Some((rank(context.attribute_name(id), &text)?, Reverse(support), id))
    };
    let mut attributes: Vec<_> = context.attributes().filter_map(ranked).collect();
    attributes.sort_unstable();
    let joined = attributes
        .iter()
        .take(SHOWN)
        .map(|&(.., id)| item(context.attribute_name(id), &[&whole.intent[..], &[id]].concat()));

    let (mut total, mut by_rank) = (0, [const { Vec::new() }; 3]);
    for object in if text.is_empty() { Vec::new() } else { context.extent(&whole.intent) } {
        call.stop.check()?;
        if let Some(rank) = rank(&context.object_name(object), &text) {
            total += 1;
            if by_rank[rank].len() < SHOWN {
                by_rank[rank].push(object);
            }
        }
    }
    let objects = by_rank.into_iter().flatten().take(SHOWN);
    let objects = objects.map(|id| item(&context.object_name(id), context.object_intent(id)));
    Ok(json!({"attributes": page(attributes.len(), joined), "objects": page(total, objects)}))
}
