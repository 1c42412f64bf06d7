//! The options that show, sort and select concepts by their measures.

use std::str::FromStr;

use crate::{Criteria, Lattice, Listing, Measure};
use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::cli::options::Running;
use crate::cli::table::counted;

#[derive(clap::Args)]
#[command(next_help_heading = "Measures")]
pub struct Measuring {
    /// Show these measures with each concept
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = measure_or("all"))]
    measure: Vec<Named>,

    /// Put the concepts with the highest values first, and show the values [default: support]
    #[arg(long, value_name = "MEASURE", value_parser = measure_or("support"))]
    sort: Option<Named>,

    /// Keep the concepts that surely have this stability, from 0 to 1
    #[arg(long, value_name = "X", value_parser = share)]
    min_stability: Option<f64>,

    /// Keep the concepts that must lose at least N objects to gain an attribute
    #[arg(long, value_name = "N")]
    min_delta: Option<u32>,

    /// Keep the concepts with at least this separation, from 0 to 1
    #[arg(long, value_name = "X", value_parser = share)]
    min_separation: Option<f64>,

    /// Keep the concepts with at least X times as many objects as chance would give
    #[arg(long, value_name = "X", value_parser = ratio)]
    min_lift: Option<f64>,

    /// Keep only the first N concepts [default: 12 in a summary, else all]
    #[arg(long, value_name = "N|all")]
    show: Option<Count>,
}

/// A measure, or the option's other word.
#[derive(Clone, Copy)]
struct Named(Option<Measure>);

fn measure_or(other: &'static str) -> impl TypedValueParser<Value = Named> {
    let names = Measure::ALL.map(Measure::name).into_iter().chain([other]);
    let named = |name: String| Named(Measure::ALL.into_iter().find(|it| it.name() == name));
    PossibleValuesParser::new(names).map(named)
}

/// A number of lines. `all` is the greatest.
#[derive(Clone, Copy)]
pub struct Count(pub usize);

impl FromStr for Count {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let count = if text == "all" { Some(usize::MAX) } else { text.parse().ok() };
        count.filter(|&count| count > 0).map(Self).ok_or("expected a number from 1, or `all`")
    }
}

pub fn share(text: &str) -> Result<f64, &'static str> {
    // Dividing by 100 would round a second time.
    let share = text.strip_suffix('%').map_or(text.into(), |it| format!("{}e-2", it.trim_end()));
    let share = share.parse().ok().filter(|share| (0.0..=1.0).contains(share));
    share.ok_or("expected a share from 0 to 1 such as 0.8, or a percentage such as 80%")
}

pub fn ratio(text: &str) -> Result<f64, &'static str> {
    let ratio = text.parse().ok().filter(|ratio| (0.0..f64::INFINITY).contains(ratio));
    ratio.ok_or("expected a number from 0, such as 1.5")
}

impl Measuring {
    /// Whether any of the options is given.
    pub fn is_given(&self) -> bool {
        self.shows() || self.sorts() || self.selects()
    }

    /// Whether measures are asked for by name.
    pub fn shows(&self) -> bool {
        !self.measure.is_empty()
    }

    /// Whether an order is asked for that does not just choose the first few.
    pub fn sorts(&self) -> bool {
        self.sort.is_some() && self.show.is_none_or(|Count(count)| count == usize::MAX)
    }

    /// Whether some concepts may be left out.
    pub fn selects(&self) -> bool {
        self.show.is_some() || !self.least().is_empty()
    }

    fn least(&self) -> Vec<(Measure, f64)> {
        // The cheapest first, since a concept that fails one is spared the others.
        let least = [
            (Measure::Lift, self.min_lift),
            (Measure::Delta, self.min_delta.map(f64::from)),
            (Measure::Stability, self.min_stability),
            (Measure::Separation, self.min_separation),
        ];
        least.into_iter().filter_map(|(measure, least)| Some((measure, least?))).collect()
    }

    /// What the options ask for, with this count unless they give one.
    pub fn criteria(&self, count: Option<usize>) -> Criteria {
        let (least, order) = (self.least(), self.sort.and_then(|Named(measure)| measure));
        let is_shown = |&measure: &Measure| {
            self.measure.iter().any(|Named(named)| named.is_none_or(|named| named == measure))
                || order == Some(measure)
                || least.iter().any(|&(selecting, _)| selecting == measure)
        };
        let shown = Measure::ALL.into_iter().filter(is_shown).collect();
        Criteria { least, order, count: self.show.map(|Count(count)| count).or(count), shown }
    }

    pub fn select<'a>(
        &self,
        lattice: &'a Lattice,
        count: Option<usize>,
        running: &Running,
    ) -> Result<Listing<'a>> {
        let listing = running.pool()?.install(|| lattice.select(&self.criteria(count)));
        if listing.undecided() > 0 {
            running.note(format_args!(
                "note: left out {} whose stability is known only to lie around --min-stability; \
                 --min-delta is always exact",
                counted(listing.undecided() as u64, "concept")
            ));
        }
        Ok(listing)
    }
}
