//! What `implications` says about one implication, or about one set of attributes.

use std::fmt;

use crate::{AttributeId, Context, ObjectId};
use indicatif::HumanCount;

use crate::cli::json;
use crate::cli::table::{self, counted, in_full, without};

const LINE_WIDTH: usize = 80;

pub struct Verdict<'a> {
    context: &'a Context,
    premise: Vec<AttributeId>,
    conclusion: Vec<AttributeId>,
    support: u32,
    counterexamples: Vec<ObjectId>,
}

impl<'a> Verdict<'a> {
    pub fn new(
        context: &'a Context,
        premise: Vec<AttributeId>,
        conclusion: Vec<AttributeId>,
    ) -> Self {
        let counterexamples = context.counterexamples(&premise, &conclusion);
        Self { context, support: context.support(&premise), premise, conclusion, counterexamples }
    }

    pub fn json(&self) -> json::Object {
        let objects = self.counterexamples.iter().map(|&id| self.context.object_name(id));
        json::Object::default()
            .with("premise", json::attributes(self.context, &self.premise))
            .with("conclusion", json::attributes(self.context, &self.conclusion))
            .with("holds", self.counterexamples.is_empty())
            .with("premise_support", self.support)
            .with("support", self.support as usize - self.counterexamples.len())
            .with("counterexamples", json::names(objects))
    }
}

impl fmt::Display for Verdict<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [premise, conclusion] =
            [&self.premise, &self.conclusion].map(|side| in_full(self.context, side, "(anything)"));
        writeln!(f, "{premise} → {conclusion}")?;
        let objects = counted(self.support.into(), "object");
        match (self.support, self.counterexamples.len()) {
            (0, _) => writeln!(f, "Holds, but only because no object has the premise."),
            (_, 0) => writeln!(f, "Holds: no exception among the {objects} with the premise."),
            (_, failing) => {
                let failing = HumanCount(failing as u64);
                writeln!(
                    f,
                    "Does not hold: fails for {failing} of the {objects} with the premise."
                )?;
                let names =
                    table::objects(self.context, &self.premise, &self.counterexamples, LINE_WIDTH);
                writeln!(f, "Counterexamples: {names}")
            }
        }
    }
}

pub struct Closure<'a> {
    context: &'a Context,
    asked: Vec<AttributeId>,
    closed: Vec<AttributeId>,
    support: u32,
}

impl<'a> Closure<'a> {
    pub fn new(context: &'a Context, asked: Vec<AttributeId>, closed: Vec<AttributeId>) -> Self {
        Self { context, support: context.support(&asked), asked, closed }
    }

    pub fn json(&self) -> json::Object {
        json::Object::default()
            .with("closure", json::attributes(self.context, &self.closed))
            .with("follows", json::attributes(self.context, &without(&self.closed, &self.asked)))
            .with("support", self.support)
    }
}

impl fmt::Display for Closure<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let follows = match self.support {
            0 if self.closed.len() == self.context.attribute_count() => {
                "(every attribute, since no object has this)".into()
            }
            _ => in_full(self.context, &without(&self.closed, &self.asked), "(nothing)"),
        };
        writeln!(f, "Has:      {}", in_full(self.context, &self.asked, "(anything)"))?;
        writeln!(f, "Support:  {}", counted(self.support.into(), "object"))?;
        writeln!(f, "Follows:  {follows}")
    }
}
