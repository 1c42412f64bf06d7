//! The commands, one to a file.

mod add;
pub mod build;
pub mod compare;
mod completions;
mod concepts;
mod convert;
mod expand;
pub mod implications;
mod merge;
pub mod prune;
mod query;
mod remove;
pub mod rules;
mod serve;
mod set;
mod snapshots;
mod stream;
mod transitions;

#[derive(clap::Subcommand)]
pub enum Command {
    Build(build::Build),
    Concepts(concepts::Concepts),
    Query(query::Query),
    Serve(serve::Serve),
    Rules(rules::Rules),
    Implications(implications::Implications),
    Add(add::Add),
    Remove(remove::Remove),
    Set(set::Set),
    Expand(expand::Expand),
    Merge(merge::Merge),
    Compare(compare::Compare),
    Transitions(transitions::Transitions),
    Stream(stream::Stream),
    Snapshots(snapshots::Snapshots),
    Prune(prune::Prune),
    Convert(convert::Convert),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Build(command) => command.run(),
            Self::Concepts(command) => command.run(),
            Self::Query(command) => command.run(),
            Self::Serve(command) => command.run(),
            Self::Rules(command) => command.run(),
            Self::Implications(command) => command.run(),
            Self::Add(command) => command.run(),
            Self::Remove(command) => command.run(),
            Self::Set(command) => command.run(),
            Self::Expand(command) => command.run(),
            Self::Merge(command) => command.run(),
            Self::Compare(command) => command.run(),
            Self::Transitions(command) => command.run(),
            Self::Stream(command) => command.run(),
            Self::Snapshots(command) => command.run(),
            Self::Prune(command) => command.run(),
            Self::Convert(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
