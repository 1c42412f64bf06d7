//! From Rust's errors and panics to the exceptions of `concepta._errors`.

use std::error::Error as StdError;
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;

use concepta::cli::failure::{self, TooLarge, Unknown, Usage};
use concepta::draw::DrawError;
use concepta::io::{Cause, ReadError, WriteError};
use concepta::stream::HistoryError;
use concepta::stream::ingest::IngestError;
use concepta::stream::source::SourceError;
use concepta::{Error, store};
use pyo3::prelude::*;

/// Where the latest panic happened. It may be caught on another thread.
static PANIC_PLACE: Mutex<String> = Mutex::new(String::new());

/// A concept is asked for that is no longer held.
#[derive(Debug, thiserror::Error)]
#[error("an edit has removed this concept from its lattice")]
pub(crate) struct Stale;

/// The exception for an error, with the command's advice in keywords. A `PyErr` stays as it is.
///
/// Wrap a message in `Usage`, `Unknown` or `TooLarge` of [`failure`] to choose its class. A bare
/// message is an `InputError`.
pub(crate) fn exception(error: impl Into<anyhow::Error>) -> PyErr {
    let error = match error.into().downcast::<PyErr>() {
        Ok(raised) => return raised,
        Err(error) => error,
    };
    let message = format!("{error:#}{}", failure::advice(&error));
    let (class, errno) = error.chain().find_map(class_of).unwrap_or(("InputError", None));
    let read = error.chain().find_map(|cause| match cause.downcast_ref() {
        Some(IngestError::Read(read)) => Some(read),
        _ => cause.downcast_ref::<ReadError>(),
    });
    let place = read.map(|read| {
        let column = if let Cause::Cell(cell) = &read.cause { Some(&*cell.column) } else { None };
        (&*read.name, read.line, column)
    });
    raise(class, &message, errno, place)
}

/// An exception of the class of this name in `concepta._errors`.
pub(crate) fn named(class: &str, message: &str) -> PyErr {
    raise(class, message, None, None)
}

type Place<'a> = (&'a str, Option<u64>, Option<&'a str>);

fn raise(class: &str, message: &str, errno: Option<i32>, place: Option<Place>) -> PyErr {
    Python::attach(|py| {
        let errors = py.import("concepta._errors");
        let made = errors.and_then(|it| it.call_method1("made", (class, message, errno, place)));
        made.map_or_else(|failure| failure, PyErr::from_value)
    })
}

/// The class's name, and the system's number for the error. Transparent errors hide what they wrap
/// from `source`, so they are opened here.
fn class_of(error: &(dyn StdError + 'static)) -> Option<(&'static str, Option<i32>)> {
    let class = if let Some(error) = error.downcast_ref::<io::Error>() {
        let class = match error.kind() {
            io::ErrorKind::NotFound => "MissingFileError",
            io::ErrorKind::PermissionDenied => "FilePermissionError",
            io::ErrorKind::InvalidData | io::ErrorKind::UnexpectedEof => "InputError",
            _ => "FileError",
        };
        return Some((class, error.raw_os_error()));
    } else if let Some(error) = error.downcast_ref::<Error>() {
        match error {
            Error::TooManyConcepts { .. }
            | Error::OutOfMemory { .. }
            | Error::TooManyObjects { .. } => "TooLargeError",
            Error::Inconsistent(_) => "DamagedStoreError",
            Error::AmbiguousName { .. } | Error::NotASummary(_) => "InputError",
            _ => "ConceptaError",
        }
    } else if let Some(error) = error.downcast_ref::<store::Error>() {
        match error {
            store::Error::Io(cause) | store::Error::Scratch(cause) => return class_of(cause),
            store::Error::Busy => "BusyStoreError",
            store::Error::Damaged(_) | store::Error::Truncated { .. } => "DamagedStoreError",
            store::Error::Unwritable(_) => "FileError",
            _ => "StoreError",
        }
    } else if let Some(error) = error.downcast_ref::<HistoryError>() {
        match error {
            HistoryError::Store(cause) => return class_of(cause),
            HistoryError::TooManyObjects | HistoryError::OutOfMemory(_) => "TooLargeError",
            HistoryError::Stopped => "StoreError",
            HistoryError::Unmergeable(_) => "InputError",
            _ => "UsageError",
        }
    } else if let Some(error) = error.downcast_ref::<IngestError>() {
        match error {
            IngestError::Store(cause) => return class_of(cause),
            IngestError::Read(cause) => return class_of(cause),
            IngestError::Lattice(cause) => return class_of(cause),
            IngestError::Source(SourceError::Io(cause)) => return class_of(cause),
            IngestError::NoColumn { .. } => "UnknownNameError",
            _ => "InputError",
        }
    } else if let Some(ReadError { cause, .. }) = error.downcast_ref() {
        match cause {
            Cause::Io(cause) if cause.raw_os_error().is_some() => return class_of(cause),
            Cause::TooLarge { .. } | Cause::Expansion => "TooLargeError",
            _ => "InputError",
        }
    } else if let Some(WriteError::Search(cause)) = error.downcast_ref() {
        return class_of(cause);
    } else if let Some(WriteError::Io(cause)) = error.downcast_ref() {
        return class_of(cause);
    } else if let Some(DrawError::Io(cause)) = error.downcast_ref() {
        return class_of(cause);
    } else if error.is::<Stale>() {
        "StaleConceptError"
    } else if error.is::<Usage>() {
        "UsageError"
    } else if error.is::<Unknown>() {
        "UnknownNameError"
    } else if error.is::<TooLarge>() {
        "TooLargeError"
    } else {
        return None;
    };
    Some((class, None))
}

/// Keeps panics off standard error. The module has its own copy of `std`, and so its own hook.
pub(crate) fn silence_panics() {
    panic::set_hook(Box::new(|panic| {
        if let (Some(location), Ok(mut place)) = (panic.location(), PANIC_PLACE.lock()) {
            *place = location.to_string();
        }
    }));
}

/// Runs something that takes no noticeable time, here and now. A panic is an `InternalError`.
pub(crate) fn quick<T>(run: impl FnOnce() -> anyhow::Result<T>) -> PyResult<T> {
    let panic = match panic::catch_unwind(AssertUnwindSafe(run)) {
        Ok(result) => return result.map_err(exception),
        Err(panic) => panic,
    };
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
    let place = PANIC_PLACE.lock().map(|place| place.clone()).unwrap_or_default();
    Err(named("InternalError", &format!("a bug in concepta, at {place}: {text}")))
}
