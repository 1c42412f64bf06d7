//! Keyword arguments as the command's options. Its parser reads them, so they mean the same.

use std::any::TypeId;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsString;

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, Args, Command, value_parser};
use concepta::cli::input::Reading;
use concepta::cli::options::Size;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::named;
use crate::work::Call;

/// The options of most calls: `concepta._options.Options` without the running ones.
#[derive(Args)]
pub(crate) struct Mining {
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub size: Size,
}

thread_local! {
    /// Building a parser takes longer than a small call.
    static PARSERS: RefCell<HashMap<TypeId, Command>> = RefCell::default();
}

/// Reads keywords as any group of options, such as a struct that flattens some of the command's,
/// and `threads=` and `progress=` as a [`Call`].
///
/// `min_support=2` is `--min-support=2`; `concepta._options.words` spells the values. `None` is
/// no option, `True` a flag, and `False` its `--no-` twin if there is one. An unknown keyword is a
/// `TypeError`, and a wrong value a `UsageError`.
pub(crate) fn parse<T: Args + 'static>(keywords: &Bound<PyDict>) -> PyResult<(T, Call)> {
    // It is taken out, since spelling a value runs Python code, which could come back here.
    let kept = PARSERS.with_borrow_mut(|parsers| parsers.remove(&TypeId::of::<T>()));
    let mut parser = kept.unwrap_or_else(parser::<T>);
    let parsed = parse_with(&mut parser, keywords);
    PARSERS.with_borrow_mut(|parsers| parsers.insert(TypeId::of::<T>(), parser));
    parsed
}

fn parser<T: Args>() -> Command {
    let threads = Arg::new("threads").long("threads");
    let command = Command::new("concepta").no_binary_name(true).disable_help_flag(true);
    T::augment_args(command).arg(threads.value_parser(value_parser!(u16).range(1..=1024)))
}

fn parse_with<T: Args>(parser: &mut Command, keywords: &Bound<PyDict>) -> PyResult<(T, Call)> {
    let (py, mut arguments, mut call) = (keywords.py(), Vec::<OsString>::new(), Call::default());
    let option = |long: &str| parser.get_arguments().find(|it| it.get_long() == Some(long));
    for (keyword, value) in keywords {
        let keyword: String = keyword.extract()?;
        if keyword == "progress" {
            let reporter = py.import("concepta._progress")?.call_method1("reporter", (value,))?;
            call.reporter = (!reporter.is_none()).then(|| reporter.unbind());
            continue;
        }
        // A keyword that is one of Python's own ends in an underscore.
        let long = keyword.trim_end_matches('_').replace('_', "-");
        let Some(found) = option(&long).or_else(|| option(&format!("no-{long}"))) else {
            let known: Vec<_> = parser.get_arguments().filter_map(Arg::get_long).collect();
            let options = py.import("concepta._options")?;
            return Err(PyErr::from_value(options.call_method1("unknown", (keyword, known))?));
        };
        if value.is_none() {
        } else if matches!(found.get_action(), ArgAction::SetTrue) {
            let wrong = |_| PyTypeError::new_err(format!("{keyword}= takes True or False"));
            let flag = if value.extract().map_err(wrong)? { long } else { format!("no-{long}") };
            arguments.extend(option(&flag).map(|_| format!("--{flag}").into()));
        } else {
            let words = py.import("concepta._options")?.call_method1("words", (keyword, value))?;
            for word in words.extract::<Vec<OsString>>()? {
                arguments.push([format!("--{long}=").into(), word].into_iter().collect());
            }
        }
    }
    let mut matches = parser.try_get_matches_from_mut(arguments).map_err(refusal)?;
    call.threads = matches.remove_one("threads");
    Ok((T::from_arg_matches_mut(&mut matches).map_err(refusal)?, call))
}

fn refusal(error: clap::Error) -> PyErr {
    let part = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let options = |kind| {
        let text = part(kind);
        let longs = text.split([' ', ',']).filter(|word| word.starts_with("--"));
        longs.collect::<Vec<_>>().join(" and ")
    };
    let (option, other) = (options(ContextKind::InvalidArg), options(ContextKind::PriorArg));
    let value = concepta::io::printable(&part(ContextKind::InvalidValue)).into_owned();
    let message = match (error.kind(), std::error::Error::source(&error)) {
        (ErrorKind::ArgumentConflict, _) if option == other => format!("{option} takes one value"),
        (ErrorKind::ArgumentConflict, _) => format!("{option} cannot be used with {other}"),
        (ErrorKind::MissingRequiredArgument, _) => format!("{option} must be given too"),
        (_, Some(cause)) => format!("{option} cannot be `{value}`: {cause}"),
        _ => match part(ContextKind::ValidValue) {
            valid if valid.is_empty() => format!("{option} cannot be `{value}`"),
            valid => format!("{option} cannot be `{value}`: expected one of {valid}"),
        },
    };
    named("UsageError", &message)
}
