//! Which reading options are of use with which inputs. One that is of use with none is refused,
//! unless the result is what it asks for all the same; then a note says that it is needless.

use crate::io::Format;
use anyhow::{Result, bail};

use crate::cli::failure::Usage;
use crate::cli::options::Running;

/// What an input is, as far as options go.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    File(Format),
    /// A program's table or rows, which are yet to be read.
    Memory,
    SavedTable,
    SavedEvents,
}

impl Kind {
    pub fn is_file(self) -> bool {
        matches!(self, Self::File(_))
    }

    pub fn is_saved(self) -> bool {
        matches!(self, Self::SavedTable | Self::SavedEvents)
    }

    /// Whether it has columns that are yet to be scaled.
    pub fn is_table(self) -> bool {
        use Format::{Csv, Tsv, Xlsx};
        matches!(self, Self::File(Csv | Tsv | Xlsx)) || self.names_its_columns()
    }

    pub fn names_its_columns(self) -> bool {
        matches!(self, Self::Memory | Self::File(Format::Parquet | Format::JsonLines))
    }

    /// Whether its cells are the names of attributes.
    pub fn is_list(self) -> bool {
        matches!(self, Self::File(Format::Pairs | Format::Baskets))
    }

    pub fn is_delimited(self) -> bool {
        matches!(self, Self::File(Format::Csv | Format::Tsv)) || self.is_list()
    }

    pub fn may_have_times(self) -> bool {
        self.is_table() || self == Self::SavedEvents
    }

    fn described(self) -> String {
        match self {
            Self::File(format) => format!("is read as {}", format.name()),
            Self::Memory => "is not a file".into(),
            Self::SavedTable => "is a saved table, which is scaled already".into(),
            Self::SavedEvents => {
                "has saved events, and keeps the model and scales that it was made with".into()
            }
        }
    }
}

/// The inputs of a command, by name.
pub struct Inputs<'a> {
    pub kinds: Vec<(String, Kind)>,
    pub running: &'a Running,
}

impl Inputs<'_> {
    /// Checks an option, if it is given. It is for `what`, which are the inputs that `uses` accepts.
    pub fn check(
        &self,
        option: Option<&str>,
        what: &str,
        uses: impl Fn(Kind) -> bool,
        is_harmless: impl Fn(Kind) -> bool,
    ) -> Result<()> {
        let is_used = self.kinds.iter().any(|&(_, kind)| uses(kind));
        let Some(option) = option.filter(|_| !is_used) else { return Ok(()) };
        if let Some((name, kind)) = self.kinds.iter().find(|&&(_, kind)| !is_harmless(kind)) {
            bail!(Usage(format!("{option} is for {what}, but {name} {}", kind.described())));
        }
        self.running.note(format_args!("note: {option} changes nothing here; it is for {what}"));
        Ok(())
    }
}
