//! Several inputs as one.

use std::ops::Range;

use crate::io::scale::{ScaleError, Scales};
use crate::store::Saved;
use crate::stream::{History, Ranges};
use crate::{Context, Error};
use anyhow::{Context as _, Result, anyhow, bail};

use crate::cli::input::{Reading, Source};
use crate::cli::model::{flags, is_of_model};
use crate::cli::names;
use crate::cli::options::Running;
use crate::cli::selection::with_events_united;
use crate::cli::timings::Timings;

pub struct United {
    pub name: String,
    pub saved: Saved,
    /// The events that it is of, if all the inputs are events.
    pub events: Option<(History, Ranges)>,
}

pub fn unite(
    inputs: &[Source],
    reading: &Reading,
    running: &Running,
    timings: &mut Timings,
) -> Result<United> {
    let (read, scales) = timings.read.add(|| reading.select_all(inputs, None, running))?;
    read.iter().try_for_each(|input| input.check(&input.ranges, running))?;
    let parts = timings.read.add(|| with_events_united(read, &scales))?;
    let (mut union, mut events, is_one) = (Union::default(), None, parts.len() == 1);
    for part in parts {
        let (name, (saved, history)) = (part.name.clone(), timings.read.add(|| part.into_parts())?);
        timings.compute.add(|| union.add(name, saved.context()))?;
        events = history.filter(|_| is_one);
    }
    let saved = Saved::from(union.context).with_scales(scales);
    let name = match inputs {
        [first, second] => format!("{first} and {second}"),
        _ => format!("{} inputs", inputs.len()),
    };
    Ok(United { name, saved, events })
}

#[derive(Default)]
struct Union {
    context: Context,
    /// Each input so far, with the ids of the objects that it was the first to bring.
    parts: Vec<(String, Range<usize>)>,
}

impl Union {
    fn add(&mut self, source: String, context: &Context) -> Result<()> {
        let start = self.context.object_count();
        self.context.merge(context).map_err(|error| match error {
            Error::AmbiguousName { name } => {
                let earlier = self.parts.iter().map(|(source, ids)| {
                    let bearers = names::bearers(&self.context, &name);
                    (source.to_string(), bearers.filter(|id| ids.contains(&id.index())).count())
                });
                let this = (source.to_string(), names::bearers(context, &name).count());
                names::unmatched(&name, earlier.chain([this]))
            }
            error => anyhow!(error),
        })?;
        self.parts.push((source, start..self.context.object_count()));
        Ok(())
    }
}

/// The scales of some named files together.
pub fn scales_of_all<'a>(files: impl Iterator<Item = (String, &'a str)>) -> Result<Scales> {
    let (mut all, mut earlier) = (Scales::new(), Vec::<(String, Scales)>::new());
    for (name, text) in files {
        let scales = text.parse().with_context(|| format!("{name} has unreadable scales"))?;
        if let Err(error) = all.unite(&scales) {
            let differs = |(_, other): &&(_, Scales)| other.clone().unite(&scales).is_err();
            let (other, its) = earlier
                .iter()
                .find(differs)
                .map_or(("the files before it", &all), |it| (&it.0, &it.1));
            if let ScaleError::Conflict { first, second, .. } = &error
                && (is_of_model(first) || is_of_model(second))
            {
                let (first, second) = (flags(its), flags(&scales));
                bail!(
                    "{other} and {name} have different models; their flags are {first} and {second}"
                );
            }
            bail!(
                "{other} and {name} have different scales: {error}\n  \
                 build one with --save-scales FILE.toml, and the other with --scales FILE.toml"
            );
        }
        earlier.push((name, scales));
    }
    Ok(all)
}
