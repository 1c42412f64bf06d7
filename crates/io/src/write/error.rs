//! Why an output is not complete.

use std::io;

use crate::escape::quoted;

/// Why an output is not complete.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The search stopped early.
    #[error(transparent)]
    Search(#[from] concepta_core::Error),
    /// The output failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The format cannot hold a name. Nothing has been written.
    #[error("{format} cannot hold the name {name}, which {fault}; rename it, or write JSON")]
    Name {
        /// The format.
        format: &'static str,
        /// The name, shortened and safe to print.
        name: String,
        /// What is the matter with it.
        fault: &'static str,
    },
}

/// Fails on the first name in which `fault` finds one.
pub(super) fn check_names(
    format: &'static str,
    names: impl IntoIterator<Item: AsRef<str>>,
    fault: impl Fn(&str) -> Option<&'static str>,
) -> Result<(), WriteError> {
    names.into_iter().try_for_each(|name| {
        let Some(fault) = fault(name.as_ref()) else { return Ok(()) };
        Err(WriteError::Name { format, name: quoted(name.as_ref()), fault })
    })
}
