//! The formats that can be read, and how each is recognised.

use std::path::Path;
use std::str::FromStr;

use super::{Cause, Fault, cxt, fimi};
use crate::escape::excerpt;

/// A file format for contexts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Burmeister's format: counts, names, and rows of `X` and `.`.
    Cxt,
    /// One object a line, as the numbers of its attributes.
    Fimi,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Cxt, Self::Fimi];

    /// The name that [`FromStr`] accepts.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cxt => "cxt",
            Self::Fimi => "fimi",
        }
    }

    pub(super) fn list() -> String {
        Self::ALL.iter().map(|format| format.name()).collect::<Vec<_>>().join(", ")
    }

    fn from_extension(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "cxt" | "ctx" => Some(Self::Cxt),
            "dat" | "fimi" => Some(Self::Fimi),
            _ => None,
        }
    }

    /// A signature outranks the extension, which outranks a line that merely fits a format.
    pub(super) fn recognise(path: &Path, first_line: &[u8]) -> Result<Self, Fault> {
        cxt::is_signature(first_line)
            .then_some(Self::Cxt)
            .or_else(|| Self::from_extension(path))
            .or_else(|| fimi::is_row(first_line).then_some(Self::Fimi))
            .ok_or_else(|| Cause::UnknownFormat { first_line: excerpt(first_line) }.at(1))
    }
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.iter().find(|format| format.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| format!("expected one of {}", Self::list()))
    }
}
