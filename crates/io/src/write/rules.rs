//! Implications and association rules, one to a row.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;

use concepta_core::{AttributeId, Basis, Context, Lattice, Rule};

use super::figures::{percent_text, push_float, ratio_text};
use super::names::{LIST_SEPARATOR, Names, csv_member};
use super::ordered::{self, BATCH_ITEMS};
use super::{RuleFormat, latex, push_number};
use crate::escape::{json_string, printable};

/// What readable forms say in place of a conclusion of all other attributes.
const UNSUPPORTED: &str = "(no object has this)";

/// A generous guess at the names in a row.
const NAMES_PER_ROW: usize = 64;

#[derive(Clone, Copy)]
pub(super) enum Rows<'a> {
    Implications(&'a Context, &'a Basis),
    Rules { lattice: &'a Lattice, rules: &'a [Rule], generators: bool },
}

pub(super) struct Row<'a> {
    premise: Cow<'a, [AttributeId]>,
    /// Left out of a readable form if no object has the premise.
    conclusion: Option<Cow<'a, [AttributeId]>>,
    pub support: u32,
    rule: Option<&'a Rule>,
}

impl Row<'_> {
    pub fn sides(&self) -> [impl ExactSizeIterator<Item = usize>; 2] {
        let conclusion = self.conclusion.as_deref().unwrap_or_default();
        [&self.premise[..], conclusion].map(|side| side.iter().map(|id| id.index()))
    }

    pub fn figures(&self) -> impl Iterator<Item = f64> {
        self.rule.into_iter().flat_map(|rule| [rule.confidence(), rule.lift(), rule.leverage()])
    }

    fn readable_figures(&self) -> Option<[String; 2]> {
        let rule = self.rule?;
        Some([percent_text(rule.support, rule.premise_support), ratio_text(rule.lift())])
    }
}

const FIGURES: [&str; 3] = ["confidence", "lift", "leverage"];

impl<'a> Rows<'a> {
    pub fn context(self) -> &'a Context {
        match self {
            Self::Implications(context, _) => context,
            Self::Rules { lattice, .. } => lattice.context(),
        }
    }

    pub fn len(self) -> usize {
        match self {
            Self::Implications(_, basis) => basis.len(),
            Self::Rules { rules, .. } => rules.len(),
        }
    }

    fn are_rules(self) -> bool {
        matches!(self, Self::Rules { .. })
    }

    pub fn figure_titles(self) -> &'static [&'static str] {
        if self.are_rules() { &FIGURES } else { &[] }
    }

    pub fn row(self, place: usize, is_readable: bool) -> Row<'a> {
        match self {
            Self::Implications(_, basis) => {
                let implication = basis.implication(place);
                let (premise, support) = (implication.premise.into(), implication.support);
                let conclusion = (support > 0 || !is_readable).then(|| implication.conclusion());
                Row { premise, conclusion, support, rule: None }
            }
            Self::Rules { lattice, rules, generators } => {
                let rule = &rules[place];
                let premise =
                    if generators { rule.short_premise(lattice) } else { rule.premise(lattice) };
                let conclusion = Some(rule.conclusion(lattice).into());
                Row { premise: premise.into(), conclusion, support: rule.support, rule: Some(rule) }
            }
        }
    }

    pub fn write(
        self,
        format: RuleFormat,
        threads: usize,
        out: &mut (dyn Write + Send),
    ) -> io::Result<()> {
        let mut table = Table { rows: self, threads, out };
        match format {
            RuleFormat::Text => table.text(),
            RuleFormat::Csv => table.csv(),
            RuleFormat::Json => table.json(),
            RuleFormat::JsonLines => table.json_objects(|_| "", "\n"),
            RuleFormat::Latex => table.latex(),
            RuleFormat::Parquet => self.parquet(&mut *table.out),
        }?;
        table.out.flush()
    }
}

struct Table<'a> {
    rows: Rows<'a>,
    threads: usize,
    out: &'a mut (dyn Write + Send),
}

impl Table<'_> {
    fn names(&self, separator: &str, escape: fn(&str) -> String) -> Names {
        Names::attributes(self.rows.context(), separator, escape)
    }

    fn text(&mut self) -> io::Result<()> {
        let names = self.names(", ", |name| printable(name).into_owned());
        let titles = if self.rows.are_rules() { "  Confidence   Lift" } else { "" };
        let width = self.rows.context().object_count().to_string().len().max("Support".len());
        writeln!(self.out, "{:>width$}{titles}  If → then", "Support")?;
        self.each(true, |text, _, row| {
            let figures = row.readable_figures();
            let figures = figures.map(|[share, lift]| format!("  {share:>10} {lift:>6}"));
            text.extend(format!("{:width$}{}  ", row.support, figures.unwrap_or_default()).bytes());
            let [premise, conclusion] = row.sides();
            names.push_or(text, premise, b"(anything)");
            text.extend_from_slice(" → ".as_bytes());
            names.push_or(text, conclusion, UNSUPPORTED.as_bytes());
            text.push(b'\n');
        })
    }

    fn latex(&mut self) -> io::Result<()> {
        let names = self.names(", ", latex::text);
        let numbers =
            &["Support", "Confidence", "Lift"][..if self.rows.are_rules() { 3 } else { 1 }];
        latex::start(&mut *self.out, numbers, &["Premise", "Conclusion"])?;
        let unsupported = format!(r"\emph{{{UNSUPPORTED}}}");
        self.each(true, |text, _, row| {
            push_number(text, row.support);
            for figure in row.readable_figures().into_iter().flatten() {
                text.extend(format!(" & {}", latex::text(&figure)).bytes());
            }
            let [premise, conclusion] = row.sides();
            text.extend_from_slice(b" & ");
            names.push_or(text, premise, latex::EMPTY_SET);
            text.extend_from_slice(br" & $\rightarrow$ ");
            names.push_or(text, conclusion, unsupported.as_bytes());
            text.extend_from_slice(latex::ROW_END);
        })?;
        latex::end(&mut *self.out)
    }

    fn csv(&mut self) -> io::Result<()> {
        let names = self.names(LIST_SEPARATOR, csv_member);
        let titles = [&["premise", "conclusion", "support"], self.rows.figure_titles()].concat();
        writeln!(self.out, "{}", titles.join(","))?;
        self.each(false, |text, _, row| {
            for side in row.sides() {
                names.push_cell(text, side);
                text.push(b',');
            }
            push_number(text, row.support);
            for figure in row.figures() {
                text.push(b',');
                push_float(text, figure);
            }
            text.push(b'\n');
        })
    }

    fn json(&mut self) -> io::Result<()> {
        let key = if self.rows.are_rules() { "rules" } else { "implications" };
        write!(self.out, "{{\"{key}\":[")?;
        self.json_objects(|place| if place == 0 { "\n" } else { ",\n" }, "")?;
        self.out.write_all(b"\n]}\n")
    }

    fn json_objects(&mut self, before: fn(usize) -> &'static str, after: &str) -> io::Result<()> {
        let names = self.names(",", json_string);
        let keys = FIGURES.map(|name| format!(",\"{name}\":"));
        self.each(false, |text, place, row| {
            let [premise, conclusion] = row.sides();
            text.extend_from_slice(before(place).as_bytes());
            text.extend_from_slice(b"{\"premise\":[");
            names.push(text, premise);
            text.extend_from_slice(b"],\"conclusion\":[");
            names.push(text, conclusion);
            text.extend_from_slice(b"],\"support\":");
            push_number(text, row.support);
            for (key, figure) in keys.iter().zip(row.figures()) {
                text.extend_from_slice(key.as_bytes());
                push_float(text, figure);
            }
            text.push(b'}');
            text.extend_from_slice(after.as_bytes());
        })
    }

    /// Writes what `push` makes of each row and its place.
    fn each(
        &mut self,
        is_readable: bool,
        push: impl Fn(&mut Vec<u8>, usize, Row) + Sync,
    ) -> io::Result<()> {
        let rows = self.rows;
        let format = |batch: Range<usize>, text: &mut Vec<u8>| {
            batch.for_each(|place| push(text, place, rows.row(place, is_readable)));
        };
        let workers = if self.threads == 1 { 0 } else { self.threads };
        let step = BATCH_ITEMS / NAMES_PER_ROW;
        ordered::write_ranges(&mut *self.out, workers, rows.len(), step, format)
    }
}
