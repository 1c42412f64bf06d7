//! The options for pictures, and writing one.

use crate::draw::{self, Figure, Format, Style};
use anyhow::{Result, ensure};
use clap::builder::RangedU64ValueParser;

use crate::cli::failure::Usage;
use crate::cli::options::Running;
use crate::cli::output::Output;
use crate::cli::summary::View;
use crate::cli::table::counted;

pub const PRUNED: &str = "Some events were pruned, and do not count.";

#[derive(clap::Args)]
#[command(next_help_heading = "Pictures")]
pub struct Drawing {
    #[arg(long, value_name = "N", value_parser = up_to(Style::MOST_NODES), help = draw_help())]
    draw: Option<usize>,

    /// How to place the concepts [default: auto]
    #[arg(long, value_name = "NAME", value_enum)]
    layout: Option<Layout>,

    /// Which names stand at a concept [default: reduced]
    #[arg(long, value_name = "WHICH", value_enum)]
    labels: Option<Labels>,

    #[arg(long, value_name = "N", value_parser = up_to(Style::MOST_NAMES), help = names_help())]
    names: Option<usize>,

    /// Put each concept's number of objects under it, in place of their names
    #[arg(long)]
    counts: bool,

    /// Leave out the line that says how to read the picture
    #[arg(long)]
    no_legend: bool,
}

fn up_to(most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most as u64)
}

fn draw_help() -> String {
    format!(
        "Draw at most the N best-supported concepts, up to {} [default: all of up to {}, else {}]",
        Style::MOST_NODES,
        Style::WHOLE_NODES,
        Style::PART_NODES
    )
}

fn names_help() -> String {
    format!("End a label in \"+… more\" after N names [default: {}]", Style::default().names)
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Layout {
    /// Additive for a small lattice, and layered otherwise
    Auto,
    /// In rows, ordered so that few edges cross
    Layered,
    /// With parallel edges, so that cubes and chains look like such
    Additive,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Labels {
    /// An attribute at the highest concept that has it, and an object at the lowest
    Reduced,
    /// Each concept's whole intent and extent
    Full,
    /// No names
    None,
}

impl Drawing {
    fn first_given(&self) -> Option<&'static str> {
        let options = [
            ("--draw", self.draw.is_some()),
            ("--layout", self.layout.is_some()),
            ("--labels", self.labels.is_some()),
            ("--names", self.names.is_some()),
            ("--counts", self.counts),
            ("--no-legend", self.no_legend),
        ];
        options.into_iter().find_map(|(name, is_given)| is_given.then_some(name))
    }

    /// Refuses options that would have no effect.
    pub fn check(&self, is_picture: bool) -> Result<()> {
        if let Some(option) = self.first_given().filter(|_| !is_picture) {
            let known: Vec<_> = Format::EXTENSIONS.iter().map(|(it, _)| format!(".{it}")).collect();
            let known = known.join(", ");
            return Err(
                Usage(format!("{option} is for pictures; add -o with one of {known}")).into()
            );
        }
        let is_idle = self.names.is_some() && self.labels == Some(Labels::None);
        ensure!(!is_idle, Usage("--names has no effect with --labels none".into()));
        Ok(())
    }

    /// The style. Who asks for the `top` so many concepts wants to see them all.
    pub fn style(&self, top: Option<u64>) -> Style {
        let usual = Style::default();
        Style {
            layout: match self.layout {
                None | Some(Layout::Auto) => draw::Layout::Auto,
                Some(Layout::Layered) => draw::Layout::Layered,
                Some(Layout::Additive) => draw::Layout::Additive,
            },
            labels: match self.labels {
                None | Some(Labels::Reduced) => draw::Labels::Reduced,
                Some(Labels::Full) => draw::Labels::Full,
                Some(Labels::None) => draw::Labels::None,
            },
            counts: self.counts,
            names: self.names.unwrap_or(usual.names),
            legend: !self.no_legend,
            nodes: self.draw.or(top
                .and_then(|top| top.try_into().ok())
                .filter(|&top| top <= Style::MOST_NODES)),
            ..usual
        }
    }
}

/// All of a view, or its best part.
pub fn figure(view: &View, style: &Style) -> Figure {
    let mut figure = view.with_diagram(None, |diagram| Figure::best(diagram, style));
    figure.note_iceberg(view.lattice().map_or(0, |it| it.min_support().into()));
    figure
}

/// Writes a figure and tells what it leaves out, with the `advice` on how to see more. Gives its
/// numbers of nodes and edges.
pub fn write(
    figure: &Figure,
    (file, format): (&Output, Format),
    advice: &str,
    running: &Running,
) -> Result<[usize; 2]> {
    let scene = figure.scene();
    file.write(|out| Ok(scene.write(format, out)?))?;
    let [nodes, edges, arrows] = [scene.nodes.len(), scene.edges.len(), scene.arrows.len()];
    let lines = match arrows {
        0 => counted(edges as u64, "edge"),
        _ => counted(arrows as u64, "arrow"),
    };
    running
        .confirm(format_args!("Drew {} and {lines} in {file}", counted(nodes as u64, "concept")));
    if !scene.notes.is_empty() {
        running.confirm(format_args!("note: {}\n  {advice}", scene.notes.join(" ")));
    }
    Ok([nodes, edges])
}
