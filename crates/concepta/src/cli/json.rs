//! The one-line JSON that `--json` prints. Keys keep their order, and names are safe to print.

use std::fmt::{self, Display, Write};

use crate::io::json_string;
use crate::stream::{Span, Time, rfc_3339};
use crate::{AttributeId, Context};

#[derive(Default)]
pub struct Object(String);

impl Object {
    /// Adds a key, with a value that prints as JSON.
    pub fn with(mut self, key: &str, value: impl Display) -> Self {
        let gap = if self.0.is_empty() { "" } else { ", " };
        write!(self.0, "{gap}{}: {value}", json_string(key)).expect("a value prints");
        self
    }

    /// With a last key, whose value is not kept but printed straight to where the object goes.
    pub fn ending_in(self, key: &str, value: impl Display) -> impl Display {
        let start = self.with(key, "").0;
        fmt::from_fn(move |f| write!(f, "{{{start}{value}}}"))
    }
}

impl Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{{}}}", self.0)
    }
}

pub const NULL: &str = "null";

pub fn array(values: impl IntoIterator<Item: Display>) -> String {
    let mut text = String::new();
    write_array(&mut text, values).expect("a value prints");
    text
}

/// An array whose values are made one by one as it is printed.
pub fn long_array<I: IntoIterator<Item: Display>>(values: impl Fn() -> I) -> impl Display {
    fmt::from_fn(move |f| write_array(f, values()))
}

fn write_array(out: &mut impl Write, values: impl IntoIterator<Item: Display>) -> fmt::Result {
    out.write_char('[')?;
    for (place, value) in values.into_iter().enumerate() {
        write!(out, "{}{value}", if place == 0 { "" } else { ", " })?;
    }
    out.write_char(']')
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
