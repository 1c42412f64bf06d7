//! INPUT: a context in any format, or a `.concepta` file.

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::{IsTerminal, Read, stdin};
use std::path::{Path, PathBuf};
use std::slice;

use crate::Context;
use crate::io::scale::{Clock, Scales, learn};
use crate::io::{Input, Loaded, Reader, printable};
use crate::store::{self, Contents, Saved};
use crate::stream::{History, Model, Settings};
use anyhow::{Context as _, Result, anyhow, ensure};

use crate::cli::options::Running;
use crate::cli::ranges::RangeOptions;
use crate::cli::reading::TableOptions;
use crate::cli::selection::{Content, Selection};
use crate::cli::{progress, scaling};

pub const HELP: &str = "A table (.csv, .xlsx, .parquet, .jsonl), a context (.cxt, .dat and others), \
    a .concepta file, or - for standard input";

/// A file or standard input. It prints as its name.
#[derive(Clone)]
pub struct Source(PathBuf);

impl From<OsString> for Source {
    fn from(path: OsString) -> Self {
        Self(path.into())
    }
}

impl Source {
    /// `None` for standard input.
    pub fn path(&self) -> Option<&Path> {
        (self.0 != Path::new("-")).then_some(&self.0)
    }

    fn has_store_extension(&self) -> bool {
        self.0.extension().is_some_and(|given| given.eq_ignore_ascii_case(store::EXTENSION))
    }

    fn open(&self) -> Result<Input<'static>> {
        let name = self.to_string();
        Ok(match self.path() {
            Some(path) => Input::new(&name, File::open(path).context(name.clone())?)?,
            None => Input::new(&name, stdin().lock())?,
        })
    }

    /// What a `.concepta` file holds, if this is one that can be opened where it lies.
    fn in_place(&self) -> Option<Result<Content>> {
        let (path, mut start) =
            (self.path().filter(|path| path.is_file())?, [0; store::MAGIC.len()]);
        if store::is_in_use(path) {
            return Some(self.content(Contents::open(path)));
        }
        // Closing the file any later would drop the locks that SQLite takes on it.
        File::open(path).ok()?.read_exact(&mut start).ok()?;
        (start == *store::MAGIC).then(|| self.content(Contents::open(path)))
    }

    fn content(&self, contents: store::Result<Contents>) -> Result<Content> {
        Ok(match contents.with_context(|| self.to_string())? {
            Contents::Table(saved) => Content::Table(*saved),
            Contents::Events(log) => {
                Content::Events(History::new(log).with_context(|| self.to_string())?)
            }
        })
    }

    /// The events of a stream's store, or of a saved snapshot.
    pub fn history(&self) -> Result<History> {
        match self.in_place().unwrap_or_else(|| self.content(Contents::read(self.open()?)))? {
            Content::Events(history) => Ok(history),
            Content::Table(_) => Err(store::Error::NotEvents).context(self.to_string()),
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.path().map_or("<stdin>".into(), Path::to_string_lossy)))
    }
}

/// An input of which only the start has been read, unless it is a `.concepta` file.
enum Started {
    Saved(Box<Content>),
    /// A file is closed until its turn, but a pipe can be opened only once.
    Raw(Option<Box<Input<'static>>>),
}

#[derive(clap::Args)]
pub struct Reading {
    #[command(flatten)]
    tables: TableOptions,
    #[command(flatten)]
    pub ranges: RangeOptions,
}

impl Reading {
    /// What reads the times that are typed.
    pub fn clock(&self) -> Result<Clock> {
        let options = self.tables.options()?;
        Ok(options.scales.clock().order(options.notation.dates))
    }

    /// The context of the one input of a command.
    pub fn read(&self, source: &Source, running: &Running) -> Result<Saved> {
        self.select(source, running)?.into_saved()
    }

    /// Reads the one input of a command. Of a history it reads only the head.
    pub fn select(&self, source: &Source, running: &Running) -> Result<Selection> {
        let (mut inputs, scales) = self.select_all(slice::from_ref(source), None, running)?;
        let mut input = inputs.remove(0);
        input.check(&input.ranges, running)?;
        if let Content::Table(saved) = input.content {
            input.content = Content::Table(saved.with_scales(scales));
        }
        Ok(input)
    }

    /// Reads inputs that are to be united, with each other or with a named file that has these
    /// scales, and gives the scales of the union. One name must not stand for two attributes.
    pub fn select_all(
        &self,
        sources: &[Source],
        joined: Option<(&str, &str)>,
        running: &Running,
    ) -> Result<(Vec<Selection>, String)> {
        let from_stdin = sources.iter().filter(|source| source.path().is_none()).count();
        ensure!(from_stdin <= 1, "standard input can be only one of the inputs");
        let ranges = self.ranges.resolve(&self.clock()?)?;
        let (contents, scales) = self.contents(sources, joined, !ranges.is_all(), running)?;
        let selection = |(source, content): (&Source, _)| Selection {
            name: source.to_string(),
            content,
            ranges: ranges.clone(),
        };
        Ok((sources.iter().zip(contents).map(selection).collect(), scales))
    }

    fn contents(
        &self,
        sources: &[Source],
        joined: Option<(&str, &str)>,
        is_ranged: bool,
        running: &Running,
    ) -> Result<(Vec<Content>, String)> {
        // Saved scales come first, wherever they stand, since they bind the tables.
        let started: Vec<_> = sources.iter().map(|it| self.start(it)).collect::<Result<_>>()?;
        let saved = sources.iter().zip(&started).filter_map(|(source, input)| match input {
            Started::Saved(saved) => Some((source.to_string(), saved.scales())),
            Started::Raw(_) => None,
        });
        let joined = joined.map(|(name, scales)| (name.into(), scales));
        let earlier = united(joined.into_iter().chain(saved))?;
        // With no table to read, the zone is only that of the ranges, and may be any.
        let mut options = match started.iter().any(|input| matches!(input, Started::Raw(_))) {
            true => self.tables.options()?,
            false => self.tables.without_zone()?,
        };
        options.inherit(&earlier).context("the options differ from the saved scales")?;

        let reader = Reader::new().format(self.tables.format).tables(options.clone());
        let (mut inputs, mut tables) = (Vec::new(), Vec::new());
        for (source, input) in sources.iter().zip(started) {
            inputs.push(match input {
                Started::Saved(saved) => *saved,
                Started::Raw(input) => {
                    let input = input.map_or_else(|| source.open(), |input| Ok(*input))?;
                    match reader.load(input)? {
                        Loaded::Context(context, notes) => {
                            scaling::tell_notes(&source.to_string(), &notes, running);
                            let doubt = doubt(&context);
                            doubt.inspect(|it| running.note(format_args!("note: {source} {it}")));
                            Content::Table((*context).into())
                        }
                        Loaded::Table(table) => {
                            scaling::tell_notes(table.name(), table.notes(), running);
                            tables.push((inputs.len(), *table));
                            Content::Table(Context::new().into())
                        }
                    }
                }
            });
        }

        let all: Vec<_> = tables.iter().map(|(_, table)| table).collect();
        self.tables.check_columns(&all)?;
        if all.is_empty() {
            return self.tables.save(&earlier).map(|()| (inputs, earlier.to_string()));
        }
        let learned = learn(all.iter().copied(), &options)?;
        let summary = scaling::summary(&all, &learned);
        let models = inputs.iter().filter_map(Content::history).map(|it| it.settings().model);
        let mut buckets = models.filter_map(|model| match model {
            Model::Temporal { bucket } => Some(bucket),
            Model::Rows | Model::Pairs => None,
        });
        let bucket = self.tables.model.bucket.or_else(|| buckets.next());
        for (place, table) in tables {
            let has_column = |name: &str| table.columns().any(|column| column == name);
            let settings = Settings::from_scales(&learned.scales, bucket, has_column)?;
            inputs[place] = match settings.has_times || is_ranged && settings.model == Model::Pairs
            {
                true => Content::record(table, &learned.scales, &settings)?,
                false => Content::Table(table.into_context(&learned.scales)?.into()),
            };
        }
        running.note(summary);
        self.tables.save(&learned.scales).map(|()| (inputs, learned.scales.to_string()))
    }

    fn start(&self, source: &Source) -> Result<Started> {
        // Someone who is typing the input would have it written over.
        if source.path().is_some() || !stdin().is_terminal() {
            progress::reading();
        }
        if let Some(content) = source.in_place() {
            return Ok(Started::Saved(content?.into()));
        }
        let input = source.open()?;
        let file = source.path().filter(|path| path.is_file());
        // A `.concepta` file that has lost all its bytes must not pass for an empty table.
        let is_named = self.tables.format.is_none() && source.has_store_extension();
        if !is_named && !input.start().starts_with(store::MAGIC) {
            return Ok(Started::Raw(file.is_none().then(|| input.into())));
        }
        Ok(Started::Saved(source.content(Contents::read(input))?.into()))
    }
}

/// The scales of some named files together.
fn united<'a>(files: impl Iterator<Item = (String, &'a str)>) -> Result<Scales> {
    let (mut all, mut earlier) = (Scales::new(), Vec::<(String, Scales)>::new());
    for (name, text) in files {
        let scales = text.parse().with_context(|| format!("{name} has unreadable scales"))?;
        if let Err(error) = all.unite(&scales) {
            let differs = |(_, other): &&(_, Scales)| other.clone().unite(&scales).is_err();
            let other = earlier.iter().find(differs).map_or("the files before it", |it| &it.0);
            return Err(anyhow!(
                "{other} and {name} have different scales: {error}\n  \
                 build one with --save-scales FILE.toml, and the other with --scales FILE.toml"
            ));
        }
        earlier.push((name, scales));
    }
    Ok(all)
}

/// What is valid, but more often left by an editor or a failed export than meant.
fn doubt(context: &Context) -> Option<&'static str> {
    let Some(last) = context.objects().last() else { return Some("has no objects") };
    let is_blank = context.given_name(last).is_none() && context.object_intent(last).is_empty();
    is_blank.then_some("ends in a blank line; each one counts as an object with no attributes")
}
