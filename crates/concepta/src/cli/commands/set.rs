use crate::io::printable;
use anyhow::Result;
use clap::builder::NonEmptyStringValueParser;

use crate::cli::edit::Edit;
use crate::cli::names::{self, object_help};

/// Give objects of a saved lattice an attribute, or take it away
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Set {
    #[arg(long, value_name = "NAME", required = true, help = object_help("An object to change"))]
    object: Vec<String>,

    /// The attribute; a new name adds one
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    attribute: String,

    /// Take the attribute away
    #[arg(long)]
    clear: bool,

    #[command(flatten)]
    edit: Edit,
}

const EXAMPLES: &str = "\
Examples:
  concepta set instruments.concepta --object violin --attribute 'plays chords'
  concepta set instruments.concepta --object cello --attribute plucked --clear
  concepta set instruments.concepta --object harp --object piano --attribute pedals";

impl Set {
    pub fn run(self) -> Result<()> {
        let (file, name) = (self.edit.open()?, &self.attribute);
        let objects = names::objects(file.context(), &self.object)?;
        if self.clear {
            let attribute = names::attribute(file.context(), name)?;
            return file.change(|mut lattice, steps| {
                for object in objects {
                    steps.record(lattice.set_cell(object, attribute, false), &lattice)?;
                }
                Ok(lattice)
            });
        }
        if file.context().attribute(name).is_none() {
            let like = names::like_attribute(file.context(), name);
            let like = like.map(|like| format!(", not {like}")).unwrap_or_default();
            file.running()
                .note(format_args!("note: `{}` is a new attribute{like}", printable(name)));
        }
        file.change(|mut lattice, steps| {
            steps.record(lattice.add_attribute(name, &objects).1, &lattice).map(|()| lattice)
        })
    }
}
