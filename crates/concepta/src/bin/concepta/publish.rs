//! What becomes of a lattice that `build` or `merge` has made: a summary, its sizes, or a file.

use std::io::{Write, stdout};
use std::mem::ManuallyDrop;

use anyhow::Result;
use concepta::io::{LatticeFormat, Writer};
use concepta::stream::{History, Ranges};
use concepta::{Lattice, store};

use crate::input::Source;
use crate::options::Running;
use crate::output::{self, Extents, Force, Output, Target};
use crate::progress;
use crate::summary::{Sizes, View};
use crate::timings::Timings;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Store,
    Export(LatticeFormat),
}

fn extensions() -> Vec<(&'static str, Format)> {
    let exports = LatticeFormat::EXTENSIONS.iter();
    let exports = exports.map(|&(extension, format)| (extension, Format::Export(format)));
    [(store::EXTENSION, Format::Store)].into_iter().chain(exports).collect()
}

#[derive(clap::Args)]
#[command(mut_arg("extents", |extents| extents.requires("output")))]
pub struct Destination {
    /// In place of the summary, save the lattice as FILE.concepta, export it as .json or .graphml,
    /// or list its concepts in .csv, .jsonl, .parquet or .txt
    #[arg(short, long, value_name = "FILE", value_parser = output::parser(extensions()))]
    output: Option<Target<Format>>,

    #[command(flatten)]
    extents: Extents,
    #[command(flatten)]
    force: Force,
}

impl Destination {
    pub fn open<'a>(self, inputs: &[Source], running: &'a Running) -> Result<Publisher<'a>> {
        let file = self.output.map(|target| target.create(inputs, self.force, running));
        let writer = self.extents.writer(running);
        Ok(Publisher { file: file.transpose()?, writer, running, ea: false, events: None })
    }
}

pub struct Publisher<'a> {
    file: Option<(Output, Format)>,
    writer: Writer,
    running: &'a Running,
    ea: bool,
    events: Option<(History, Ranges)>,
}

impl Publisher<'_> {
    /// Whether to show the EA-lattice.
    pub fn ea(self, ea: bool) -> Self {
        Self { ea, ..self }
    }

    /// The events that the lattice is of, if any. A `.concepta` file is then their snapshot.
    pub fn events(self, events: Option<(History, Ranges)>) -> Self {
        let is_saved = matches!(self.file, Some((_, Format::Store)));
        Self { events: events.filter(|_| is_saved), ..self }
    }

    pub fn publish(
        self,
        name: &str,
        lattice: Lattice,
        scales: &str,
        mut timings: Timings,
    ) -> Result<()> {
        // The system takes the memory back faster than freeing it would.
        let lattice = ManuallyDrop::new(lattice);
        let ea = timings.compute.add(|| self.ea.then(|| lattice.ea()));
        let view = View { lattice: &lattice, ea };
        timings.write.add(|| -> Result<()> {
            if let Some((file, format)) = &self.file {
                self.write(&view, scales, file, *format)?;
            }
            progress::hide();
            if self.running.json {
                writeln!(stdout(), "{}", view.sizes().json())?;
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
        if let Some((history, ranges)) = &self.events {
            file.write(|out| Ok(history.save(ranges, view.lattice.size(), out)?))?;
        } else {
            running.pool()?.install(|| {
                file.write(|out| match (format, &view.ea) {
                    (Format::Store, _) => Ok(store::write(out, view.lattice, scales)?),
                    (Format::Export(format), Some(ea)) => Ok(writer.ea_lattice(ea, format, out)?),
                    (Format::Export(format), None) => {
                        Ok(writer.lattice(view.lattice, format, out)?)
                    }
                })
            })?;
        }
        if format == Format::Store && self.ea {
            running.note(format_args!("Wrote {} to {file}", View::of(view.lattice).sizes()));
            running.note("note: the EA-lattice is a view of those; --ea shows it again");
        } else if let Format::Export(LatticeFormat::Concepts(_)) = format {
            let sizes = Sizes::without_edges(view.lattice.context(), view.sizes().concepts);
            running.note(format_args!("Wrote {sizes} to {file}"));
        } else {
            running.note(format_args!("Wrote {} to {file}", view.sizes()));
        }
        Ok(())
    }
}
