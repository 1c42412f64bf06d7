//! The options that say which rules are wanted.

use crate::io::scale::Scales;
use crate::store::Saved;
use crate::{AttributeId, Lattice, Rules};
use anyhow::Result;

use crate::cli::input::Reading;
use crate::cli::measuring::{ratio, share};
use crate::cli::names;
use crate::cli::options::Running;

/// A `--top` up to this was probably meant as a number of rules.
const FEW: u64 = 100;

const FUZZY: &str =
    "--confidence is for fuzzy degrees, and filters no rules as --min-confidence does";

#[derive(clap::Args)]
pub struct RuleFilters {
    /// Keep the rules that hold for at least this share of the objects with the premise; 1 gives
    /// those that always hold
    #[arg(long, value_name = "X|P%", value_parser = share)]
    min_confidence: Option<f64>,

    /// Keep the rules whose premise makes the conclusion at least X times as frequent
    #[arg(long, value_name = "X", value_parser = ratio)]
    min_lift: Option<f64>,

    /// Keep the rules with this attribute, or any of this column, in the conclusion; repeat it to
    /// require several
    #[arg(long, visible_alias = "then", value_name = "ATTRIBUTE")]
    conclusion: Vec<String>,

    /// Add the rules that always hold: from each minimal generator to all that comes with it
    #[arg(long)]
    exact: bool,
}

impl RuleFilters {
    /// Passes on what was read, and says if `--confidence` seems meant for the rules.
    pub fn checked(
        &self,
        reading: &Reading,
        read: Result<Saved>,
        running: &Running,
    ) -> Result<Saved> {
        let is_doubtful = self.min_confidence.is_none()
            && reading.tables.options().is_ok_and(|options| options.expects_degrees());
        match read {
            Ok(saved) if is_doubtful && !saved.context().has_degrees() => {
                running.note(format_args!("note: {FUZZY}"));
                Ok(saved)
            }
            Err(error) if is_doubtful && format!("{error:#}").contains("degree") => {
                Err(error.context(FUZZY))
            }
            read => read,
        }
    }

    pub fn wanted(&self, input: &Saved, running: &Running) -> Result<Rules> {
        let mut wanted = Rules {
            min_confidence: self.min_confidence.unwrap_or_default(),
            min_lift: self.min_lift.unwrap_or_default(),
            exact: self.exact,
            ..Rules::default()
        };
        let context = input.context();
        for name in &self.conclusion {
            match names::attribute(context, name) {
                Ok(attribute) => wanted.concluding.push(attribute),
                Err(unknown) => wanted.concluding_any.push(of_column(input, name).ok_or(unknown)?),
            }
        }
        if wanted.concluding.len() > 1 && context.support(&wanted.concluding) == 0 {
            running.note(
                "note: a rule must conclude all that --conclusion names, and no object has all; \
                 the name of a column stands for any of its values",
            );
        }
        Ok(wanted)
    }
}

fn of_column(input: &Saved, column: &str) -> Option<Vec<AttributeId>> {
    let (context, scales) = (input.context(), input.scales().parse::<Scales>().ok()?);
    let place = scales.iter().position(|(name, _)| name == column)?;
    let is_of_it = |&id: &_| scales.column_of(context.attribute_name(id)) == Some(place);
    Some(Vec::from_iter(context.attributes().filter(is_of_it))).filter(|all| !all.is_empty())
}

/// Points out a small `--top` that has cut the lattice, for a call without `--show`.
pub fn doubt_top(lattice: &Lattice, running: &Running) {
    if lattice.size().top.is_some_and(|top| top <= FEW) && lattice.min_support() > 1 {
        running.note(format_args!(
            "note: --top counts concepts, and leaves the rules of support at least {}; \
             --show N keeps the N best of all rules",
            lattice.min_support()
        ));
    }
}
