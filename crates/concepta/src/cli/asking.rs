//! The question of `query`, put to a table or to events.

use std::fmt;

use crate::io::scale::Clock;
use crate::stream::HistoryError;
use crate::{AttributeId, Context};
use anyhow::{Context as _, Result};

use crate::cli::answer::Answer;
use crate::cli::finding::{Per, Report};
use crate::cli::input::{Purpose, Reading, Source};
use crate::cli::measuring::Count;
use crate::cli::names::{self, object_help};
use crate::cli::options::Running;
use crate::cli::selection::Selection;
use crate::cli::{hints, json};

#[derive(clap::Args)]
pub struct Asking {
    /// An attribute that the objects have; repeatable
    #[arg(long, value_name = "ATTRIBUTE")]
    has: Vec<String>,

    #[arg(long, value_name = "NAME", help = object_help("Ask for what these objects share"))]
    like: Vec<String>,

    /// Count in each day, week, month or year, or in periods of a length such as 6h
    #[arg(long, value_name = "PERIOD")]
    per: Option<Per>,

    /// List N of the latest events, or of a table's objects, and N of what goes with them [default:
    /// 10 and 8]
    #[arg(long, value_name = "N|all")]
    show: Option<Count>,
}

pub enum Reply<'a> {
    Table(Answer<'a>),
    Events(Report<'a>),
}

impl Reply<'_> {
    pub fn json(&self) -> json::Object {
        match self {
            Self::Table(answer) => answer.json(),
            Self::Events(report) => report.json(),
        }
    }
}

impl fmt::Display for Reply<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Table(answer) => answer.fmt(f),
            Self::Events(report) => report.fmt(f),
        }
    }
}

impl Asking {
    pub fn read(&self, source: &Source, reading: &Reading, running: &Running) -> Result<Selection> {
        let purpose = if self.per.is_some() { Purpose::Periods } else { Purpose::Once };
        reading.select_one(purpose, source, running)
    }

    /// Gives the reply, which borrows from the input, to a function.
    pub fn answer<T>(
        &self,
        input: Selection,
        clock: &Clock,
        running: &Running,
        take: impl FnOnce(Reply) -> T,
    ) -> Result<T> {
        let Some(history) = input.content.history() else {
            return self.answer_of_table(input, take);
        };
        let (vocabulary, mut asked, mut unseen) = (history.vocabulary(), Vec::new(), Vec::new());
        for name in &self.has {
            if vocabulary.attribute(name).is_none()
                && let Some(note) =
                    hints::never_seen(vocabulary, &input.content.scales().parse()?, name)
            {
                running.note(note);
                unseen.push(name.clone());
            } else {
                asked.push(names::attribute(vocabulary, name)?);
            }
        }
        if !self.like.is_empty() {
            let context = input.context_of(&input.ranges)?;
            let shared = self.shared(&context)?.into_iter().map(|id| context.attribute_name(id));
            asked.extend(shared.filter_map(|name| history.vocabulary().attribute(name)));
        }
        let per = self.per.zip(Some(clock.zone()));
        let report = Report::new(history, &input.ranges, (asked, unseen), per, self.shown());
        Ok(take(Reply::Events(report.with_context(|| input.name.clone())?)))
    }

    fn answer_of_table<T>(&self, input: Selection, take: impl FnOnce(Reply) -> T) -> Result<T> {
        names::attributes(input.content.vocabulary(), &self.has)?;
        if self.per.is_some() {
            return Err(HistoryError::NoTimes).context(input.name);
        }
        let mut context = input.into_saved()?.into_context();
        // An attribute of the table may be absent from the ranges.
        let mut asked: Vec<_> = self.has.iter().map(|name| context.add_attribute(name)).collect();
        if !self.like.is_empty() {
            asked.extend(self.shared(&context)?);
        }
        Ok(take(Reply::Table(Answer::new(&context, asked, self.shown()))))
    }

    fn shown(&self) -> Option<usize> {
        self.show.map(|Count(count)| count)
    }

    fn shared(&self, context: &Context) -> Result<Vec<AttributeId>> {
        Ok(context.common_attributes(names::objects(context, &self.like)?))
    }
}
