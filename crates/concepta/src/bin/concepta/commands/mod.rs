//! The commands, one to a file.

mod build;
mod concepts;

#[derive(clap::Subcommand)]
pub enum Command {
    Build(build::Build),
    Concepts(concepts::Concepts),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Build(command) => command.run(),
            Self::Concepts(command) => command.run(),
        }
    }
}
