//! `concepta completions`.

use std::io::{Write, stdout};

use anyhow::Result;
use clap::builder::ValueParser;
use clap::{Arg, CommandFactory, ValueHint, value_parser};
use clap_complete::Shell;

use crate::cli::Cli;
use crate::cli::input::Source;

/// Print the script with which a shell completes concepta's commands and options
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    /// The shell
    shell: Shell,
}

const EXAMPLES: &str = "\
Examples:
  eval \"$(concepta completions bash)\"   In ~/.bashrc
  eval \"$(concepta completions zsh)\"    In ~/.zshrc, after compinit
  concepta completions fish | source    In ~/.config/fish/config.fish";

impl Completions {
    pub fn run(self) -> Result<()> {
        let mut command = Cli::command().mut_subcommands(|command| command.mut_args(hinted));
        // The generator panics if it cannot write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "concepta", &mut script);
        Ok(stdout().write_all(&script)?)
    }
}

/// clap knows only a `PathBuf` for a path, and not an input or an output.
fn hinted(argument: Arg) -> Arg {
    let is_input =
        argument.get_value_parser().type_id() == ValueParser::from(value_parser!(Source)).type_id();
    if is_input || argument.get_id() == "output" || argument.get_value_hint() == ValueHint::AnyPath
    {
        return argument.value_hint(ValueHint::FilePath);
    }
    argument
}
