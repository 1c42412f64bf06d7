//! An input that has been read, with the ranges of it that a command is about.

use crate::io::scale::{Scale, Scales};
use crate::io::table::Table;
use crate::store::Saved;
use crate::stream::{History, Ranges, Recorder, Settings};
use crate::{AttributeId, Context, Size, sort_partial};
use anyhow::{Context as _, Result, ensure};

use crate::cli::failure::Usage;
use crate::cli::options::Running;
use crate::cli::ranges::described;

#[expect(clippy::large_enum_variant, reason = "there is one for each input")]
pub enum Content {
    Table(Saved),
    Events(History),
}

impl Content {
    pub fn scales(&self) -> &str {
        match self {
            Self::Table(saved) => saved.scales(),
            Self::Events(history) => &history.settings().scales,
        }
    }

    /// The criterion that it was saved with.
    pub fn size(&self) -> Size {
        match self {
            Self::Table(saved) => saved.size(),
            Self::Events(history) => history.size(),
        }
    }

    pub fn history(&self) -> Option<&History> {
        if let Self::Events(history) = self { Some(history) } else { None }
    }

    /// A context that has every attribute, in any range or none.
    pub fn vocabulary(&self) -> &Context {
        match self {
            Self::Table(saved) => saved.context(),
            Self::Events(history) => history.vocabulary(),
        }
    }

    /// Records a table's rows as a stream would, so that all else treats the two alike.
    pub fn record(table: Table, scales: &Scales, settings: &Settings) -> Result<Self> {
        let mut recorder = Recorder::temporary(settings, table.hash())?;
        let (mut ids, mut row) = (Vec::<Option<AttributeId>>::new(), Vec::new());
        let (mut partial, mut outcome) = (Vec::new(), Ok(0));
        table.into_events(scales, |event| {
            ids.resize(event.vocabulary.attribute_count(), None);
            let mut renumbered = |&id: &AttributeId| {
                let add =
                    || recorder.vocabulary_mut().add_attribute(event.vocabulary.attribute_name(id));
                *ids[id.index()].get_or_insert_with(add)
            };
            row.clear();
            row.extend(event.attributes.iter().map(&mut renumbered));
            row.sort_unstable();
            row.dedup();
            partial.clear();
            partial.extend(event.partial.iter().map(|(id, degree)| (renumbered(id), *degree)));
            sort_partial(&mut partial);
            if outcome.is_ok() {
                let time = event.time.map(|time| time.as_microsecond());
                outcome = recorder.graded(&partial).push(time, event.key, &row);
            }
        })?;
        Ok(Self::Events(outcome.and_then(|_| recorder.into_history())?))
    }
}

pub struct Selection {
    pub name: String,
    pub content: Content,
    pub ranges: Ranges,
}

impl Selection {
    /// The context of some ranges, which need not be the selection's own.
    pub fn context_of(&self, ranges: &Ranges) -> Result<Context> {
        let context = match &self.content {
            Content::Table(saved) => ranges.rows_of(saved.context()),
            Content::Events(history) => history.context_within(ranges, crate::cli::memory::budget),
        };
        context.with_context(|| self.name.clone())
    }

    /// The context of the ranges, with the input's scales and criterion, and any history behind it.
    pub fn into_parts(self) -> Result<(Saved, Option<(History, Ranges)>)> {
        let size = match self.content {
            Content::Table(saved) if self.ranges.is_all() => return Ok((saved, None)),
            ref content => content.size(),
        };
        let saved = Saved::from(self.context_of(&self.ranges)?);
        let saved = saved.resized(size).with_scales(self.content.scales().into());
        Ok(match self.content {
            Content::Table(_) => (saved, None),
            Content::Events(history) => (saved, Some((history, self.ranges))),
        })
    }

    pub fn into_saved(self) -> Result<Saved> {
        self.into_parts().map(|(saved, _)| saved)
    }

    /// A table with keys but no times is recorded only so that ranges count its rows. This applies
    /// them, and leaves the table that it would be without them.
    pub(super) fn cut_if_untimed(self, running: &Running) -> Result<Self> {
        if self.content.history().is_none_or(|history| history.settings().has_times) {
            return Ok(self);
        }
        self.check(&self.ranges, running)?;
        let name = self.name.clone();
        Ok(Self { name, content: Content::Table(self.into_saved()?), ranges: Ranges::all() })
    }

    /// Refuses ranges of a saved table whose objects are each made of several rows.
    pub(super) fn check_rows(&self) -> Result<()> {
        if self.ranges.is_all() || self.ranges.needs_times() {
            return Ok(());
        }
        let scales: Scales = self.content.scales().parse()?;
        let has_keys = scales.iter().any(|(_, it)| matches!(it, Scale::Object | Scale::Entity));
        let reason = "has only the objects that they made; give the range with the table itself";
        ensure!(!has_keys, Usage(format!("--events counts rows, but {} {reason}", self.name)));
        Ok(())
    }

    /// Says if some ranges have lost events to pruning, or lie where there are none.
    pub fn check(&self, ranges: &Ranges, running: &Running) -> Result<()> {
        let (name, Some(history)) = (&self.name, self.content.history()) else { return Ok(()) };
        let (pruned, has_times) = (history.pruned(ranges), history.settings().has_times);
        if let Some(span) = pruned.into_iter().reduce(|all, span| all.join(span)) {
            let gone = described(span, has_times);
            running.note(format_args!("note: {name} was pruned of {gone}; they do not count"));
        } else if !history.may_have(ranges).with_context(|| name.clone())? {
            let all = described(history.span(), has_times);
            running.note(format_args!("note: no event is asked about; {name} has {all}"));
        }
        Ok(())
    }
}

/// The inputs, with one in the place of all that are events: a model applies to their union.
pub fn with_events_united(mut inputs: Vec<Selection>, scales: &str) -> Result<Vec<Selection>> {
    let has_events = |input: &Selection| input.content.history().is_some();
    let Some(place) = inputs.iter().position(has_events) else { return Ok(inputs) };
    let streams: Vec<_> = inputs.extract_if(.., |input| has_events(input)).collect();
    let name = streams.iter().map(|input| &*input.name).collect::<Vec<_>>().join(" and ");
    let parts = streams.iter().filter_map(|input| Some((input.content.history()?, &input.ranges)));
    let united = History::merge(&parts.collect::<Vec<_>>(), scales);
    let content = Content::Events(united.with_context(|| format!("cannot merge {name}"))?);
    inputs.insert(place, Selection { name, content, ranges: Ranges::all() });
    Ok(inputs)
}
