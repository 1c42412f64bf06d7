use crate::{AttributeId, Lattice};
use anyhow::{Result, anyhow};

use crate::cli::edit::Edit;
use crate::cli::names;
use crate::cli::table::{self, counted};

/// Open a saved iceberg below one concept: add its lower covers, and all above them
///
/// The concepts that this adds stay in the file until its next edit.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Expand {
    /// An attribute of the concept; repeatable [default: the top concept]
    #[arg(long, value_name = "ATTRIBUTE")]
    has: Vec<String>,

    #[command(flatten)]
    edit: Edit,
}

const EXAMPLES: &str = "\
Examples:
  concepta build chess.dat --top 10000 -o chess.concepta
  concepta expand chess.concepta --has 4 --has 33";

impl Expand {
    pub fn run(self) -> Result<()> {
        let file = self.edit.open()?;
        let has = names::attributes(file.context(), &self.has)?;
        file.change(|mut lattice, steps| {
            let concept = lattice.find(&has).ok_or_else(|| not_held(&lattice, &has))?.id();
            steps.record(steps.miner.expand(&mut lattice, concept)?, &lattice).map(|()| lattice)
        })
    }
}

fn not_held(lattice: &Lattice, has: &[AttributeId]) -> anyhow::Error {
    const SHOWN: usize = 5;
    let context = lattice.context();
    let concept = context.closure(has);
    if concept.support == 0 {
        return anyhow!(
            "no object has all of those attributes; `concepta query` shows the nearest"
        );
    }
    let above = lattice.eir(&concept.intent, None).into_iter().take(SHOWN).map(|id| {
        format!(
            "\n  {}",
            table::in_full(context, &lattice.concept(id).intent(), "(the top: give no --has)")
        )
    });
    let advice = match lattice.is_empty() {
        true => "lower --min-support".into(),
        false => format!("first expand one above it:{}", String::from_iter(above)),
    };
    let objects = counted(concept.support.into(), "object");
    anyhow!("the file does not hold that concept, which has {objects}; {advice}")
}
