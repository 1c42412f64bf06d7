//! INPUT: a context in any format, or a `.concepta` file.

use std::io::{IsTerminal, stdin};
use std::slice;

use crate::Context;
use crate::io::scale::{Clock, Scales, learn};
use crate::io::{Format, Input, Loaded, Reader};
use crate::store::{self, Contents, Saved};
use crate::stream::{Model, Settings};
use anyhow::{Context as _, Result, ensure};

use crate::cli::failure::Usage;
use crate::cli::fitness::{Inputs, Kind};
use crate::cli::options::Running;
use crate::cli::ranges::RangeOptions;
use crate::cli::reading::TableOptions;
use crate::cli::selection::{Content, Selection};
pub use crate::cli::source::Source;
use crate::cli::source::{Load, Loading, Made};
use crate::cli::union::scales_of_all;
use crate::cli::{progress, scaling};

pub const HELP: &str = "A table (.csv, .xlsx, .parquet, .jsonl), a context (.cxt, .dat and others), \
    a .concepta file, or - for standard input";

/// An input of which only the start has been read, unless it is a `.concepta` file.
enum Started {
    Saved(Box<Content>),
    /// A file is closed until its turn, but a pipe can be opened only once.
    Raw(Format, Option<Box<Input<'static>>>),
    Made(Load),
}

impl Started {
    fn kind(&self) -> Kind {
        match self {
            Self::Saved(saved) if saved.history().is_some() => Kind::SavedEvents,
            Self::Saved(_) => Kind::SavedTable,
            Self::Raw(format, _) => Kind::File(*format),
            Self::Made(_) => Kind::Memory,
        }
    }
}

/// What a command does with ranges and times.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// It takes the events of the ranges given.
    Once,
    /// It also counts them in periods.
    Periods,
    /// It takes each range apart from the others.
    Sides,
    /// It takes any ranges that are typed later.
    Exploring,
}

#[derive(clap::Args)]
pub struct Reading {
    #[command(flatten)]
    pub tables: TableOptions,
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
        self.select_one(Purpose::Once, source, running)
    }

    pub fn select_one(
        &self,
        purpose: Purpose,
        source: &Source,
        running: &Running,
    ) -> Result<Selection> {
        let sources = slice::from_ref(source);
        let (mut inputs, scales) = self.select_for(purpose, sources, None, running)?;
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
        self.select_for(Purpose::Once, sources, joined, running)
    }

    pub fn select_for(
        &self,
        purpose: Purpose,
        sources: &[Source],
        joined: Option<(&str, &str)>,
        running: &Running,
    ) -> Result<(Vec<Selection>, String)> {
        let from_stdin = sources.iter().filter(|source| source.is_stdin()).count();
        ensure!(from_stdin <= 1, "standard input can be only one of the inputs");
        let ranges = self.ranges.resolve(&self.clock()?)?;
        let started: Vec<_> =
            sources.iter().map(|it| self.start(it, running)).collect::<Result<_>>()?;
        let names = sources.iter().map(Source::to_string);
        let inputs =
            Inputs { kinds: names.zip(started.iter().map(Started::kind)).collect(), running };
        // Saved scales come first, wherever they stand, since they bind the tables.
        let saved = sources.iter().zip(&started).filter_map(|(source, input)| match input {
            Started::Saved(saved) => Some((source.to_string(), saved.scales())),
            Started::Raw(..) | Started::Made(_) => None,
        });
        let joined = joined.map(|(name, scales)| (name.into(), scales));
        let earlier = scales_of_all(joined.into_iter().chain(saved))?;
        self.check_use(purpose, &inputs, &earlier)?;

        let (contents, scales) =
            self.contents(sources, started, earlier, !ranges.is_all(), running)?;
        self.tables.save(&scales)?;
        self.tables.tell(running);
        let selection = |((name, kind), mut content): ((String, Kind), _)| {
            running.watch(&mut content);
            let input = Selection { name, content, ranges: ranges.clone() };
            match kind {
                Kind::SavedTable => input.check_rows().map(|()| input),
                _ if kind.is_table() && purpose == Purpose::Once => input.cut_if_untimed(running),
                _ => Ok(input),
            }
        };
        let selections = inputs.kinds.into_iter().zip(contents).map(selection);
        Ok((selections.collect::<Result<_>>()?, scales.to_string()))
    }

    fn check_use(&self, purpose: Purpose, inputs: &Inputs, saved: &Scales) -> Result<()> {
        let during = self.ranges.during.first().map(|_| "--during");
        let timed = during.or((purpose == Purpose::Periods).then_some("--per"));
        inputs.check(timed, "events, or a table with --time", Kind::may_have_times, |_| false)?;
        self.tables.check_use(inputs, saved, timed.is_some() || purpose == Purpose::Exploring)
    }

    fn contents(
        &self,
        sources: &[Source],
        started: Vec<Started>,
        mut earlier: Scales,
        is_ranged: bool,
        running: &Running,
    ) -> Result<(Vec<Content>, Scales)> {
        // With no table to read, the zone is only that of the ranges, and may be any.
        let mut options = match started.iter().any(|input| !matches!(input, Started::Saved(_))) {
            true => self.tables.options()?,
            false => self.tables.without_zone()?,
        };
        options.inherit(&earlier).context("the options differ from the saved scales")?;

        let reader = |format: Format| Reader::new().format(format).tables(options.clone());
        let (mut inputs, mut tables) = (Vec::new(), Vec::new());
        for (source, input) in sources.iter().zip(started) {
            let loaded = match input {
                Started::Saved(saved) => {
                    inputs.push(*saved);
                    continue;
                }
                Started::Raw(format, Some(input)) => reader(format).load(*input)?,
                Started::Raw(format, None) => {
                    reader(format).load(source.open(running.stop_flag())?)?
                }
                Started::Made(load) => load(Loading {
                    options: &options,
                    stop: running.stop_flag(),
                    scales: &mut earlier,
                })?,
            };
            inputs.push(match loaded {
                Loaded::Context(context, notes) => {
                    scaling::tell_notes(&source.to_string(), &notes, running);
                    // Only a file can have been left so by accident.
                    let doubt =
                        doubt(&context).filter(|_| source.path().is_some() || source.is_stdin());
                    doubt.inspect(|it| running.note(format_args!("note: {source} {it}")));
                    Content::Table((*context).into())
                }
                Loaded::Table(table) => {
                    scaling::tell_notes(table.name(), table.notes(), running);
                    tables.push((inputs.len(), *table));
                    Content::Table(Context::new().into())
                }
            });
        }

        let all: Vec<_> = tables.iter().map(|(_, table)| table).collect();
        self.tables.check_columns(&all)?;
        if all.is_empty() {
            let refusal = Usage("--save-scales is for tables, but no input has scales".into());
            ensure!(!self.tables.saves_scales() || earlier != Scales::new(), refusal);
            return Ok((inputs, earlier));
        }
        let learned = learn(all.iter().copied(), &options)?;
        let summary = scaling::summary(&all, &learned);
        let doubts = scaling::doubts(&all, &learned, &options);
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
        running.explain(summary);
        running.add_doubts(doubts);
        Ok((inputs, learned.scales))
    }

    fn start(&self, source: &Source, running: &Running) -> Result<Started> {
        if let Some(made) = source.take_made() {
            return Ok(match made? {
                Made::Raw(load) => Started::Made(load),
                Made::Saved(open) => Started::Saved(open()?.into()),
            });
        }
        // Someone who is typing the input would have it written over.
        if source.path().is_some() || !stdin().is_terminal() {
            progress::reading();
        }
        if let Some(content) = source.in_place() {
            return Ok(Started::Saved(content?.into()));
        }
        let input = source.open(running.stop_flag())?;
        let file = source.path().filter(|path| path.is_file());
        // A `.concepta` file that has lost all its bytes must not pass for an empty table.
        let is_named = self.tables.format.is_none() && source.has_store_extension();
        if !is_named && !input.start().starts_with(store::MAGIC) {
            let format = self.tables.format.map_or_else(|| input.format(), Ok)?;
            return Ok(Started::Raw(format, file.is_none().then(|| input.into())));
        }
        Ok(Started::Saved(source.content(Contents::read(input))?.into()))
    }
}

/// What is valid, but more often left by an editor or a failed export than meant.
fn doubt(context: &Context) -> Option<&'static str> {
    let Some(last) = context.objects().last() else { return Some("has no objects") };
    let is_blank = context.given_name(last).is_none() && context.object_intent(last).is_empty();
    is_blank.then_some("ends in a blank line; each one counts as an object with no attributes")
}
