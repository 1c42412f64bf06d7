//! From the names that a user types to a context's attributes and objects.

use std::collections::BTreeSet;

use crate::io::printable;
use crate::{AttributeId, Context, ObjectId};
use anyhow::{Result, anyhow, bail};

use crate::cli::failure::Unknown;
use crate::cli::{hints, table};

const SUGGESTIONS: usize = 3;
const SHOWN_NAMESAKES: usize = 5;

/// The help of an `--object` option.
pub fn object_help(start: &str) -> String {
    format!(
        "{start}; repeatable. Of several with one name, NAME@2 is the second and NAME@all is all"
    )
}

/// The attributes, rising and without repeats.
pub fn attributes(context: &Context, names: &[String]) -> Result<Vec<AttributeId>> {
    let found = names.iter().map(|name| attribute(context, name));
    Ok(Vec::from_iter(found.collect::<Result<BTreeSet<_>>>()?))
}

pub fn attribute(context: &Context, name: &str) -> Result<AttributeId> {
    context.attribute(name).ok_or_else(|| match hints::for_attribute(context, name) {
        Some(hint) => Unknown(format!("{}{hint}", unknown("attribute", name, None))).into(),
        None => unknown("attribute", name, like_attribute(context, name)),
    })
}

/// The names of the attributes that this one may be a slip for.
pub fn like_attribute(context: &Context, name: &str) -> Option<String> {
    nearest(name, context.attributes().map(|id| context.attribute_name(id)))
}

/// The objects, rising and without repeats.
pub fn objects(context: &Context, names: &[String]) -> Result<Vec<ObjectId>> {
    let mut found = BTreeSet::new();
    for name in names {
        found.extend(meant_by(context, name)?);
    }
    Ok(Vec::from_iter(found))
}

fn meant_by(context: &Context, text: &str) -> Result<Vec<ObjectId>> {
    match named(context, text)[..] {
        [] => {}
        [only] => return Ok(vec![only]),
        ref namesakes => bail!(ambiguity(context, text, namesakes)),
    }
    let (name, which) = text.rsplit_once('@').unwrap_or((text, ""));
    let namesakes = named(context, name);
    match which.parse::<usize>() {
        _ if which == "all" && !namesakes.is_empty() => Ok(namesakes),
        Ok(number) if (1..=namesakes.len()).contains(&number) => Ok(vec![namesakes[number - 1]]),
        Ok(_) if namesakes.len() > 1 => bail!(ambiguity(context, name, &namesakes)),
        _ if is_row_number(context, text) => bail!(Unknown(format!(
            "{}; those without names are numbered from #1, which is at position 0",
            unknown("object", text, None)
        ))),
        _ => {
            let names = context.objects().filter_map(|id| context.given_name(id));
            Err(unknown("object", text, nearest(text, names)))
        }
    }
}

/// An object without a name goes by its row number, with or without the `#` that tables show.
fn named(context: &Context, name: &str) -> Vec<ObjectId> {
    let mut found = context.objects_named(name);
    if let Some(number) = name.strip_prefix('#').filter(|_| found.is_empty()) {
        found = context.objects_named(number);
        found.retain(|&object| context.given_name(object).is_none());
    }
    found
}

fn is_row_number(context: &Context, name: &str) -> bool {
    name.trim_start_matches('#').parse::<u64>().is_ok()
        && context.objects().any(|object| context.given_name(object).is_none())
}

fn ambiguity(context: &Context, name: &str, namesakes: &[ObjectId]) -> String {
    let name = printable(name);
    let mut text = format!("{} objects are named `{name}`; say which", namesakes.len());
    for (number, &object) in (1..=SHOWN_NAMESAKES).zip(namesakes) {
        let has = table::attributes(context, context.object_intent(object));
        text += &format!("\n  {name}@{number}    has {has}");
    }
    text + &format!("\n  {name}@all  is all of them")
}

/// The objects that were given this name.
pub fn bearers(context: &Context, name: &str) -> impl Iterator<Item = ObjectId> {
    context.objects_named(name).into_iter().filter(|&object| context.given_name(object).is_some())
}

/// The error for a name that keeps inputs from being united, given its bearers in each.
pub fn unmatched(name: &str, inputs: impl IntoIterator<Item = (String, usize)>) -> anyhow::Error {
    let places = inputs.into_iter().filter(|&(_, count)| count > 0);
    let places: Vec<_> = places
        .map(|(input, count)| format!("{} in {input}", table::counted(count as u64, "object")))
        .collect();
    anyhow!(
        "the name `{}` is ambiguous: it stands for {}; give each object a name of its own",
        printable(name),
        places.join(" and ")
    )
}

pub fn unknown_column(name: &str, columns: Vec<&str>) -> anyhow::Error {
    match nearest(name, columns.iter().copied()) {
        None => {
            let columns = table::list(columns.iter(), 200);
            Unknown(format!("{}; the columns are {columns}", unknown("column", name, None))).into()
        }
        nearest => unknown("column", name, nearest),
    }
}

pub fn unknown_entity<'a>(name: &str, entities: impl Iterator<Item = &'a str>) -> anyhow::Error {
    unknown("entity", name, nearest(name, entities))
}

fn unknown(noun: &str, name: &str, nearest: Option<String>) -> anyhow::Error {
    let advice = nearest.map(|nearest| format!("; did you mean {nearest}?")).unwrap_or_default();
    Unknown(format!("no {noun} is named `{}`{advice}", printable(name))).into()
}

/// The few names most like this one, in words, if any is like it at all.
fn nearest<'a>(name: &str, names: impl Iterator<Item = &'a str>) -> Option<String> {
    const ALIKE: f64 = 0.75;
    let name = name.to_lowercase();
    let likeness = |other: &str| {
        let other = other.to_lowercase();
        // Part of a name, such as the value in `colour=red`, can be far from it letter by letter.
        let least = if name.len() > 2 && other.contains(&name) { ALIKE } else { 0.0 };
        let by_edits = strsim::normalized_damerau_levenshtein(&name, &other);
        strsim::jaro_winkler(&name, &other).max(by_edits + 0.1).max(least)
    };
    let scored = names.map(|other| (likeness(other), other));
    let mut alike: Vec<_> = scored.filter(|&(likeness, _)| likeness >= ALIKE).collect();
    alike.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(b.1)));
    alike.dedup();
    let best = alike.iter().take(SUGGESTIONS).map(|(_, name)| format!("`{}`", printable(name)));
    best.reduce(|text, name| format!("{text} or {name}"))
}
