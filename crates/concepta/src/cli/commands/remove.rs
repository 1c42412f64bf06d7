use anyhow::Result;
use clap::ArgGroup;

use crate::cli::edit::Edit;
use crate::cli::names::{self, object_help};

/// Remove objects or attributes from a saved lattice
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = ArgGroup::new("names").args(["object", "attribute"]).multiple(true).required(true))]
pub struct Remove {
    #[arg(long, value_name = "NAME", help = object_help("An object to remove"))]
    object: Vec<String>,

    /// An attribute to remove; repeatable
    #[arg(long, value_name = "NAME")]
    attribute: Vec<String>,

    #[command(flatten)]
    edit: Edit,
}

const EXAMPLES: &str = "\
Examples:
  concepta remove instruments.concepta --object harp --object organ
  concepta remove instruments.concepta --attribute 'metal body'
  concepta remove baskets.concepta --object 3";

impl Remove {
    pub fn run(self) -> Result<()> {
        let file = self.edit.open()?;
        let objects = names::objects(file.context(), &self.object)?;
        let attributes = names::attributes(file.context(), &self.attribute)?;
        file.change(|mut lattice, steps| {
            for object in objects {
                steps.record(lattice.remove(object), &lattice)?;
            }
            // The last first, since removing an attribute renumbers the later ones.
            for attribute in attributes.into_iter().rev() {
                steps.record(lattice.remove_attribute(attribute), &lattice)?;
            }
            Ok(lattice)
        })
    }
}
