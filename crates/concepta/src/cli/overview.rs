//! A few rules on one screen, with how to read them and how to get the rest.

use std::io::Write;

use crate::io::{RuleFormat, Writer, percent_text, ratio_text};
use crate::{Lattice, RankedRules, Rule};
use anyhow::Result;
use indicatif::HumanCount;

use crate::cli::table::{counted, in_full};

pub const RULES: usize = 10;

const EXACT: &str = "`concepta implications` lists the rules that have no exception.";

pub struct Overview<'a> {
    pub lattice: &'a Lattice,
    pub ranked: RankedRules,
    pub is_filtered: bool,
}

impl Overview<'_> {
    pub fn text(&self, name: &str, writer: &Writer) -> Result<Vec<u8>> {
        let (mut text, RankedRules { rules, passed }) = (Vec::new(), &self.ranked);
        let objects = counted(self.lattice.context().object_count() as u64, "object");
        write!(text, "{name}: {objects}, {}", counted(*passed as u64, "rule"))?;
        if self.lattice.min_support() > 1 {
            write!(text, " of support at least {}", HumanCount(self.lattice.min_support().into()))?;
        }
        writeln!(text, "{}\n", if self.is_filtered { " within the filters" } else { "" })?;

        if let Some(first) = rules.first() {
            writer.rules(self.lattice, rules, RuleFormat::Text, &mut text)?;
            writeln!(text, "\n{}\n", self.reading(first))?;
        }
        match (rules.len(), HumanCount((passed - rules.len()) as u64)) {
            (0, HumanCount(0)) => {}
            (_, HumanCount(0)) => writeln!(text, "--show all gives the premises in full.")?,
            (0, _) => writeln!(text, "None stands out from chance. --show all lists them.")?,
            (_, rest) => writeln!(
                text,
                "These are highlights, with shortened premises. Left out: {rest} weaker or similar.\n\
                 --show all lists every rule; --sort confidence, lift or support ranks them;\n\
                 --conclusion ATTRIBUTE asks what leads to one attribute; -o FILE.csv saves them."
            )?,
        }
        writeln!(text, "{EXACT}")?;
        Ok(text)
    }

    fn reading(&self, rule: &Rule) -> String {
        let (lattice, context) = (self.lattice, self.lattice.context());
        let premise =
            in_full(context, &lattice.concept(rule.upper).minimal_generator(), "anything");
        format!(
            "The first says: of the {} with `{premise}`, {} also {} `{}`.\n\
             That is {} (confidence), against {} of all objects: {} times as many (lift).",
            counted(rule.premise_support.into(), "object"),
            HumanCount(rule.support.into()),
            if rule.support == 1 { "has" } else { "have" },
            in_full(context, &rule.conclusion(lattice), ""),
            percent_text(rule.support, rule.premise_support),
            percent_text(rule.conclusion_support, context.object_count() as u32),
            ratio_text(rule.lift()),
        )
    }
}
