use crate::{Context, Error, ObjectId};
use anyhow::{Result, anyhow};

use crate::cli::edit::Edit;
use crate::cli::input::{self, Reading, Source};
use crate::cli::names;

/// Add an input's objects and attributes to a saved lattice
///
/// An object whose name is already there gains the input's attributes. Rows without names are
/// always added.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Add {
    #[arg(index = 2, help = input::HELP)]
    input: Source,

    #[command(flatten)]
    edit: Edit,
    #[command(flatten)]
    reading: Reading,
}

const EXAMPLES: &str = "\
Examples:
  concepta add instruments.concepta brass.cxt
  echo 1 2 7 | concepta add baskets.concepta -";

impl Add {
    pub fn run(self) -> Result<()> {
        let mut file = self.edit.open()?;
        let more = file.read(&self.input, &self.reading)?;
        // Trying the union first costs little beside the lattice, and shows what the input brings.
        let mut united = file.context().clone();
        united.append(&more).map_err(|error| match error {
            Error::AmbiguousName { name } => {
                let count = |context: &Context| names::bearers(context, &name).count();
                let inputs =
                    [(file.name(), count(file.context())), (self.input.to_string(), count(&more))];
                names::unmatched(&name, inputs)
            }
            error => anyhow!(error),
        })?;
        let columns = only_new_columns(file.context(), united);

        file.change(|mut lattice, steps| {
            let Some(columns) = columns else {
                let (lattice, changes) = steps.miner.extend(lattice, &more)?;
                return steps.record(changes, &lattice).map(|()| lattice);
            };
            for (name, objects) in columns {
                steps.record(lattice.add_attribute(&name, &objects).1, &lattice)?;
            }
            Ok(lattice)
        })
    }
}

/// The new attributes with their objects, if they are all that the union adds: AddCoatom's case.
fn only_new_columns(old: &Context, united: Context) -> Option<Vec<(String, Vec<ObjectId>)>> {
    // Each column is an edit of its own, so many are quicker by one search.
    let is_few = united.attribute_count() <= old.attribute_count() + 4;
    // AddCoatom is given only the objects, and would lose their degrees.
    if united.object_count() > old.object_count() || !is_few || united.has_degrees() {
        return None;
    }
    let column = |attribute| (united.attribute_name(attribute).into(), united.extent(&[attribute]));
    let columns: Vec<_> = united.attributes().skip(old.attribute_count()).map(column).collect();
    let crosses: u64 = columns.iter().map(|(_, objects)| objects.len() as u64).sum();
    (old.incidence_count() + crosses == united.incidence_count()).then_some(columns)
}
