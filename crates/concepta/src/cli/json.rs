//! The one-line JSON that `--json` prints. Keys keep their order, and names are safe to print.

use std::fmt::{self, Display};

use crate::io::json_string;
use crate::stream::{Span, Time, rfc_3339};
use crate::{AttributeId, Context};

#[derive(Default)]
pub struct Object(Vec<String>);

impl Object {
    /// Adds a key, with a value that prints as JSON.
    pub fn with(mut self, key: &str, value: impl Display) -> Self {
        self.0.push(format!("{}: {value}", json_string(key)));
        self
    }
}

impl Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{{}}}", self.0.join(", "))
    }
}

pub const NULL: &str = "null";

pub fn array(values: impl IntoIterator<Item: Display>) -> String {
    let values: Vec<_> = values.into_iter().map(|value| value.to_string()).collect();
    format!("[{}]", values.join(", "))
}

pub fn names(names: impl IntoIterator<Item: AsRef<str>>) -> String {
    array(names.into_iter().map(|name| json_string(name.as_ref())))
}

pub fn attributes(context: &Context, attributes: &[AttributeId]) -> String {
    names(attributes.iter().map(|&attribute| context.attribute_name(attribute)))
}

pub fn concept(intent: impl IntoIterator<Item: AsRef<str>>, support: u32) -> Object {
    Object::default().with("intent", names(intent)).with("support", support)
}

pub fn time(time: Option<Time>) -> String {
    time.map_or(NULL.into(), |time| json_string(&rfc_3339(time)))
}

pub fn span(span: Span, has_times: bool) -> Object {
    let [first, last] =
        [span.earliest, span.newest].map(|at| (has_times && span.events > 0).then_some(at));
    let positions = Object::default().with("events", span.events).with("from", span.start);
    positions.with("to", span.end).with("first", time(first)).with("last", time(last))
}
