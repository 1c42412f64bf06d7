//! Contexts in JSON: our own lattice, and those of conexp-clj, FCApy and `concepts`.
//!
//! Names and indexes can be checked against each other only once the whole document is read. Such
//! an error has no line, and says which key and which entry it is in.

mod bounded;
mod shapes;

use std::io::{self, BufReader, Read};

use concepta_core::{AttributeId, Context};
use foldhash::HashMap;
use serde::de::IgnoredAny;

use super::header::within_limits;
use super::{Cause, Fault};
use crate::escape::quoted;
use bounded::Bounded;
use shapes::{Adjacency, Either, FcapyPart, Keyed, Name, ObjectConcepts};

/// Whether a text starts as JSON with keys in it does, which no header of a table would.
pub(super) fn is_start(text: &[u8]) -> bool {
    let mut marks = text.iter().filter(|byte| !byte.is_ascii_whitespace());
    matches!(
        (marks.next(), marks.next()),
        (Some(b'{'), Some(b'"' | b'}')) | (Some(b'['), Some(b'{'))
    )
}

/// Whether a line of JSON is the row of a table, and not a whole context or the start of one.
pub(super) fn is_record(line: &[u8], is_followed: bool) -> bool {
    serde_json::from_slice::<HashMap<String, IgnoredAny>>(line).is_ok_and(|record| {
        let has = |key| record.contains_key(key);
        let has_names = has("attributes") || has("properties") || has("lattice");
        let has_rows = ["context", "incidence", "adjacency-list", "concepts"].into_iter().any(has);
        is_followed || !(has_names && has_rows || record.len() == 1 && has("context"))
    })
}

pub(super) fn parse(text: impl Read) -> Result<Context, Fault> {
    let document = serde_json::from_reader(BufReader::new(Bounded::new(text))).map_err(invalid)?;
    let context = match document {
        Either::Array(parts) => from_fcapy(parts)?,
        Either::Object(keyed) => from_keyed(keyed)?,
    };
    within_limits(&context)?;
    Ok(context)
}

fn invalid(error: serde_json::Error) -> Fault {
    let (line, column) = (error.line(), error.column());
    let cause = if error.is_io() {
        io::Error::from(error).into()
    } else {
        let message = error.to_string();
        let problem = message.trim_end_matches(&format!(" at line {line} column {column}"));
        let problem = problem.replace("expected u32", "expected an index from 0 up");
        Cause::invalid("JSON", format_args!("column {column}: {problem}"))
    };
    cause.at(line.max(1) as u64)
}

fn unknown(found: &str) -> Cause {
    let expected = "the JSON of concepta, conexp-clj, FCApy or concepts".into();
    Cause::Malformed { expected, found: found.into() }
}

fn from_keyed(keyed: Keyed) -> Result<Context, Cause> {
    let rows = match keyed.context {
        Some(Either::Object(wrapped)) => return from_keyed(*wrapped),
        Some(Either::Array(rows)) => Some(rows),
        None => None,
    };
    let context = with_attributes(keyed.attributes.ok_or_else(|| unknown("no `attributes`"))?)?;
    if let Some(list) = keyed.adjacency_list {
        return from_adjacency(context, list);
    }
    let objects = keyed.objects.ok_or_else(|| unknown("no `objects`"))?;
    match (rows, keyed.incidence, keyed.concepts) {
        (Some(rows), ..) => from_indexes(context, &objects, "context", rows.iter()),
        (_, Some(pairs), _) => from_pairs(context, &objects, pairs),
        (.., Some(concepts)) => from_concepts(context, &objects, concepts),
        _ => Err(unknown("no `context`, `incidence` or `concepts`")),
    }
}

fn from_fcapy(parts: Vec<FcapyPart>) -> Result<Context, Cause> {
    let Ok([FcapyPart { obj_names, params: Some(params), .. }, FcapyPart { data: Some(rows), .. }]) =
        <[_; 2]>::try_from(parts)
    else {
        return Err(unknown("another array; save the rows of a table as JSON Lines"));
    };
    let objects = obj_names.unwrap_or_else(|| rows.iter().map(|_| Name("".into())).collect());
    let context = with_attributes(params.attr_names)?;
    from_indexes(context, &objects, "Data", rows.iter().map(|row| &row.inds))
}

fn with_attributes(names: Vec<Name>) -> Result<Context, Cause> {
    let mut context = Context::new();
    for (index, Name(name)) in names.iter().enumerate() {
        if context.add_attribute(name).index() != index {
            return Err(twice("attributes", name));
        }
    }
    Ok(context)
}

fn twice(what: &str, name: &str) -> Cause {
    let found = format!("{} twice", quoted(name));
    Cause::Malformed { expected: format!("{what} with different names"), found }
}

fn from_indexes(
    mut context: Context,
    objects: &[Name],
    key: &str,
    rows: impl ExactSizeIterator<Item = impl AsRef<[u32]>>,
) -> Result<Context, Cause> {
    if rows.len() != objects.len() {
        let expected = format!("{} rows in `{key}`, one for each object", objects.len());
        return Err(Cause::Malformed { expected, found: rows.len().to_string() });
    }
    let attributes = context.attribute_count();
    for (Name(object), row) in objects.iter().zip(rows) {
        let row: Vec<_> = row.as_ref().iter().map(|&id| AttributeId::new(id as usize)).collect();
        if let Some(beyond) = row.iter().find(|id| id.index() >= attributes) {
            let object = quoted(object);
            let expected = format!("attribute indexes below {attributes} in `{key}` for {object}");
            return Err(Cause::Malformed { expected, found: beyond.index().to_string() });
        }
        context.add_object(object, &row);
    }
    Ok(context)
}

fn from_concepts(
    context: Context,
    objects: &[Name],
    ObjectConcepts { rows, largest_intent }: ObjectConcepts,
) -> Result<Context, Cause> {
    // What is written of a lattice is closed upwards, so with the bottom it is all there.
    if largest_intent < Some(context.attribute_count()) {
        let found = "only its top, which has lost some of the rows; a .concepta file keeps them";
        return Err(Cause::Malformed { expected: "a whole lattice".into(), found: found.into() });
    }
    if let Some(beyond) = rows.keys().max().filter(|&&last| last as usize >= objects.len()) {
        let expected = format!("object indexes below {} in `concepts`", objects.len());
        return Err(Cause::Malformed { expected, found: beyond.to_string() });
    }
    let row = |object| rows.get(&(object as u32)).map_or(&[][..], |row| row);
    from_indexes(context, objects, "concepts", (0..objects.len()).map(row))
}

fn listed(
    context: &Context,
    Name(name): &Name,
    key: &str,
    index: usize,
) -> Result<AttributeId, Cause> {
    context.attribute(name).ok_or_else(|| unlisted("attributes", name, key, index))
}

fn unlisted(list: &str, name: &str, key: &str, index: usize) -> Cause {
    Cause::expected(
        format!("one of the `{list}` in entry {} of `{key}`", index + 1),
        name.as_bytes(),
    )
}

fn from_adjacency(mut context: Context, list: Vec<Adjacency>) -> Result<Context, Cause> {
    for (index, Adjacency { object, attributes }) in list.into_iter().enumerate() {
        let row = attributes.iter().map(|name| listed(&context, name, "adjacency-list", index));
        let row = row.collect::<Result<Vec<_>, _>>()?;
        context.add_object(&object.0, &row);
    }
    Ok(context)
}

fn from_pairs(
    mut context: Context,
    objects: &[Name],
    pairs: Vec<(Name, Name)>,
) -> Result<Context, Cause> {
    let mut rows = HashMap::<&str, Vec<AttributeId>>::default();
    for Name(object) in objects {
        // A pair could not say which of two namesakes it means.
        if rows.insert(object, Vec::new()).is_some() {
            return Err(twice("objects", object));
        }
    }
    for (index, (Name(object), attribute)) in pairs.into_iter().enumerate() {
        let row = rows.get_mut(&*object);
        let row = row.ok_or_else(|| unlisted("objects", &object, "incidence", index))?;
        row.push(listed(&context, &attribute, "incidence", index)?);
    }
    for Name(object) in objects {
        context.add_object(object, &rows[&**object]);
    }
    Ok(context)
}
