//! What becomes of a lattice that `build` or `merge` has made: a summary, its sizes, or a file.

use std::borrow::Cow;
use std::io::{Write, stdout};
use std::mem::ManuallyDrop;

use crate::draw::{self, BestPart, Figure, Style};
use crate::io::{LatticeFormat, Writer};
use crate::store::{self, Saved};
use crate::stream::{History, Ranges};
use crate::{Context, Diagram, Error, Lattice, Miner};
use anyhow::{Result, bail, ensure};

use crate::cli::drawing::{self, Drawing};
use crate::cli::failure::Usage;
use crate::cli::input::Source;
use crate::cli::measuring::Measuring;
use crate::cli::options::{Running, Size};
use crate::cli::output::{self, Extents, Force, Output, Target};
use crate::cli::progress;
use crate::cli::summary::{SHOWN_CONCEPTS, Sizes, View};
use crate::cli::table::counted;
use crate::cli::timings::Timings;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Store,
    Export(LatticeFormat),
    Picture(draw::Format),
}

impl Format {
    fn has_edges(self) -> bool {
        !matches!(self, Self::Export(LatticeFormat::Concepts(_)))
    }
}

fn extensions() -> Vec<(&'static str, Format)> {
    let exports = LatticeFormat::EXTENSIONS.iter();
    let exports = exports.map(|&(extension, format)| (extension, Format::Export(format)));
    let pictures = draw::Format::EXTENSIONS.iter();
    let pictures = pictures.map(|&(extension, format)| (extension, Format::Picture(format)));
    [(store::EXTENSION, Format::Store)].into_iter().chain(exports).chain(pictures).collect()
}

#[derive(clap::Args)]
#[command(mut_arg("extents", |extents| extents.requires("output")))]
pub struct Destination {
    /// In place of the summary, save the lattice as FILE.concepta, export it as .json or .graphml,
    /// list its concepts in .csv, .jsonl, .parquet or .txt, or draw it as .svg, .pdf, .png, .html,
    /// .tex, .tikz or .dot
    #[arg(short, long, value_name = "FILE", value_parser = output::parser(extensions()))]
    output: Option<Target<Format>>,

    #[command(flatten)]
    extents: Extents,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    drawing: Drawing,
}

impl Destination {
    /// For an option that shows something in place of the concept lattice.
    pub fn refuse_measures(&self, option: &str) -> Result<()> {
        let reason = "measures are those of the concept lattice, which it does not show";
        let refusal = Usage(format!("{option} takes none of the options for measures: {reason}"));
        ensure!(!self.measuring.is_given(), refusal);
        Ok(())
    }

    pub fn open<'a>(
        self,
        inputs: &[Source],
        size: &'a Size,
        running: &'a Running,
    ) -> Result<Publisher<'a>> {
        let Self { output, extents, force, measuring, drawing } = self;
        let file = output.map(|target| target.create(inputs, force, running)).transpose()?;
        match file {
            Some((ref file, Format::Store)) if measuring.shows() => bail!(Usage(format!(
                "{file} cannot hold measures; give --measure to the command that reads it"
            ))),
            Some((ref file, format)) if format.has_edges() && measuring.sorts() => {
                bail!(Usage(format!(
                    "{file} has edges, and so lists concepts by support; add --show N to keep the \
                     first N by --sort, or write .csv, .jsonl, .parquet or .txt"
                )))
            }
            Some((ref file, Format::Picture(_))) if extents.is_given() => bail!(Usage(format!(
                "{file} is a picture, which takes neither --extents nor --no-extents; --labels \
                 and --counts say what it shows"
            ))),
            _ => drawing.check(matches!(file, Some((_, Format::Picture(_)))))?,
        }
        match file {
            Some((_, Format::Store)) => extents.check_fixed("a .concepta file", true, running)?,
            None if running.json => extents.check_fixed("the JSON of sizes", false, running)?,
            None => extents.check_fixed("a summary", true, running)?,
            Some(_) => {}
        }
        // A cut by support would drop the very concepts that measures have selected.
        let selected = measuring.selects().then_some(Style::MOST_NODES as u64);
        let style = drawing.style(selected.or(size.criterion().and_then(|size| size.top)));
        let writer = extents.writer(running);
        Ok(Publisher {
            file,
            writer,
            style,
            measuring,
            size,
            running,
            ea: false,
            is_pruned: false,
            events: None,
        })
    }
}

pub struct Publisher<'a> {
    file: Option<(Output, Format)>,
    writer: Writer,
    style: Style,
    measuring: Measuring,
    size: &'a Size,
    running: &'a Running,
    ea: bool,
    is_pruned: bool,
    events: Option<(History, Ranges)>,
}

impl Publisher<'_> {
    /// Whether to show the EA-lattice.
    pub fn ea(self, ea: bool) -> Self {
        Self { ea, ..self }
    }

    /// The events that the lattice is of, if any. A `.concepta` file is then their snapshot.
    pub fn events(self, events: Option<(History, Ranges)>) -> Self {
        let is_pruned = events.as_ref().is_some_and(|(all, ranges)| !all.pruned(ranges).is_empty());
        let is_saved = matches!(self.file, Some((_, Format::Store)));
        Self { events: events.filter(|_| is_saved), is_pruned, ..self }
    }

    /// Builds as much of the input's lattice as the destination needs, and shows it.
    pub fn publish(
        self,
        name: &str,
        input: Saved,
        miner: &Miner,
        mut timings: Timings,
    ) -> Result<()> {
        let (input, size) = (self.size.applied_to(input), self.size);
        let needs_all = self.measuring.is_given() || size.has_limit() || input.shaped().is_some();
        if let Some(picture) = self.picture().filter(|_| !needs_all) {
            progress::searching(input.context());
            let (size, context) = (input.size(), input.into_context());
            let best = timings.compute.add(|| BestPart::new(context, miner, size, &self.style))?;
            let figure = || if self.ea { best.ea_figure() } else { best.figure() };
            return self.draw(figure, best.context(), picture, timings);
        }
        let scales = &input.scales().to_owned();
        let lattice = timings.compute.add(|| size.lattice(input, miner))?;
        // The system takes the memory back faster than freeing it would.
        let mut lattice = ManuallyDrop::new(Cow::Owned(lattice));
        let view = timings.compute.add(|| self.view(&mut lattice))?;
        self.show(name, &view, scales, timings)
    }

    /// What to show of a lattice. One that is to be saved is cut down to the concepts selected.
    pub fn view<'a>(&self, lattice: &'a mut Cow<Lattice>) -> Result<View<'a>> {
        let Self { measuring, running, .. } = self;
        if self.ea {
            let lattice: &'a Lattice = lattice;
            let (ea, limit) = (running.pool()?.install(|| lattice.ea()), self.size.limit());
            let is_within = !self.size.has_limit() || ea.node_count() as u64 <= limit;
            ensure!(is_within, Error::TooManyConcepts { limit });
            return Ok(View::Ea(ea));
        } else if !measuring.is_given() {
            return Ok(View::of(lattice));
        }
        let format = self.file.as_ref().map(|&(_, format)| format);
        if format == Some(Format::Store) {
            let reason =
                "a snapshot holds events, not a choice of concepts; write .json or .graphml";
            ensure!(self.events.is_none(), Usage(reason.into()));
            let listing = measuring.select(lattice, None, running)?;
            self.tell_of_ancestors(listing.node_count());
            let is_listed = listing.membership();
            lattice.to_mut().retain(is_listed);
            return Ok(View::of(lattice));
        }
        let count = format.is_none().then_some(SHOWN_CONCEPTS);
        let mut listing = measuring.select(lattice, count, running)?;
        if format.is_some_and(Format::has_edges) && measuring.selects() {
            self.tell_of_ancestors(listing.node_count());
            listing = listing.with_ancestors();
        }
        Ok(View::Chosen(lattice, listing))
    }

    fn tell_of_ancestors(&self, chosen: usize) {
        let chosen = counted(chosen as u64, "concept");
        self.running.note(format_args!("note: selected {chosen}; all above them stay too"));
    }

    fn picture(&self) -> Option<(&Output, draw::Format)> {
        match &self.file {
            Some((file, Format::Picture(format))) => Some((file, *format)),
            _ => None,
        }
    }

    fn draw(
        &self,
        figure: impl FnOnce() -> Figure + Send,
        context: &Context,
        picture: (&Output, draw::Format),
        mut timings: Timings,
    ) -> Result<()> {
        let (running, pool) = (self.running, self.running.pool()?);
        let mut figure = timings.compute.add(|| pool.install(figure));
        if self.is_pruned {
            figure.note(drawing::PRUNED);
        }
        let advice = "--draw N  sets how many are drawn, and `concepta serve` walks through all";
        let [concepts, edges] =
            timings.write.add(|| drawing::write(&figure, picture, advice, running))?;
        progress::hide();
        if running.json {
            let sizes = Sizes::without_edges(context, concepts as u64).json().with("edges", edges);
            writeln!(stdout(), "{}", sizes.with("whole", figure.notes().is_empty()))?;
        }
        running.report(&timings);
        Ok(())
    }

    pub fn show(&self, name: &str, view: &View, scales: &str, mut timings: Timings) -> Result<()> {
        if let Some(picture) = self.picture() {
            let style = &self.style;
            return self.draw(|| drawing::figure(view, style), view.context(), picture, timings);
        }
        timings.write.add(|| -> Result<()> {
            if let Some((file, format)) = &self.file {
                self.write(view, scales, file, *format)?;
            }
            progress::hide();
            if self.running.json {
                writeln!(stdout(), "{}", view.json(self.file.is_none()))?;
            } else if self.file.is_none() {
                stdout().write_all(view.summary(name).as_bytes())?;
            }
            Ok(())
        })?;
        self.running.report(&timings);
        Ok(())
    }

    fn write(&self, view: &View, scales: &str, file: &Output, format: Format) -> Result<()> {
        let (running, writer) = (self.running, &self.writer);
        let Format::Export(export) = format else { return self.save(view, scales, file) };
        let write =
            |diagram: &dyn Diagram| file.write(|out| Ok(writer.diagram(diagram, export, out)?));
        running.pool()?.install(|| view.with_diagram(None, write))?;
        let sizes = view.listed_sizes();
        let sizes = match format.has_edges() {
            true => sizes,
            false => Sizes::without_edges(view.context(), sizes.concepts),
        };
        running.confirm(format_args!("Wrote {sizes} to {file}"));
        Ok(())
    }

    fn save(&self, view: &View, scales: &str, file: &Output) -> Result<()> {
        let running = self.running;
        match (&self.events, view.lattice()) {
            (Some((history, ranges)), _) => {
                file.write(|out| Ok(history.save(ranges, view.size(), out)?))
            }
            (None, Some(lattice)) => running
                .pool()?
                .install(|| file.write(|out| Ok(store::write(out, lattice, scales)?))),
            (None, None) => file
                .write(|out| Ok(store::write_unbuilt(out, view.context(), view.size(), scales)?)),
        }?;
        let written = match view.lattice() {
            Some(lattice) => View::of(lattice).sizes().to_string(),
            None => counted(view.context().object_count() as u64, "object"),
        };
        running.confirm(format_args!("Wrote {written} to {file}"));
        match view {
            View::Ea(_) => {
                running.note("note: the EA-lattice is a view of those; --ea shows it again")
            }
            View::Aoc(..) => {
                running.note("note: the AOC-poset is a view of those; --aoc shows it again")
            }
            View::Lattice(_) | View::Chosen(..) => {}
        }
        Ok(())
    }
}
