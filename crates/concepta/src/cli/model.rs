//! The options that make a table's rows events, and say what an object is.

use crate::io::printable;
use crate::io::scale::{Scale, ScaleError, Scales, time_zone};
use crate::stream::{Time, parse_duration};

#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
pub struct ModelOptions {
    /// Make each value of this column one object, with the attributes of all its rows
    #[arg(id = "key", long = "object", value_name = "COL", conflicts_with = "entity")]
    key: Option<String>,

    /// Make each value of this column one object in each --bucket, as its latest row there has it
    #[arg(long, value_name = "COL", requires_all = ["time", "bucket"])]
    entity: Option<String>,

    /// The column of the rows' times
    #[arg(long, value_name = "COL")]
    time: Option<String>,

    /// The length of a time bucket: 30s, 15m, 1h, 7d
    #[arg(long, value_name = "D", requires = "entity", value_parser = parse_duration)]
    #[arg(conflicts_with = "key")]
    pub bucket: Option<Time>,

    #[command(flatten)]
    pub zone: Zone,
}

#[derive(clap::Args)]
pub struct Zone {
    /// The zone of times that have none, and of hours and days: Europe/Paris, +05:30 [default: UTC]
    #[arg(long, value_name = "ZONE", allow_hyphen_values = true, value_parser = zone)]
    timezone: Option<String>,
}

fn zone(name: &str) -> Result<String, ScaleError> {
    time_zone(name).map(|_| name.into())
}

impl Zone {
    pub fn is_given(&self) -> bool {
        self.timezone.is_some()
    }

    pub fn apply(&self, scales: &mut Scales) -> Result<(), ScaleError> {
        self.timezone.as_ref().map_or(Ok(()), |zone| scales.set_timezone(zone))
    }
}

impl ModelOptions {
    /// The columns that are named, each with the scale that marks its part in the model.
    pub fn roles(&self) -> impl Iterator<Item = (&String, Scale)> {
        let roles =
            [(&self.key, Scale::Object), (&self.entity, Scale::Entity), (&self.time, Scale::Clock)];
        roles.into_iter().filter_map(|(column, role)| Some((column.as_ref()?, role)))
    }
}

/// The options that would give the model of some scales, in words.
pub fn flags(scales: &Scales) -> String {
    let roles = scales.iter().filter(|(_, scale)| is_of_model(scale));
    let flags: Vec<_> = roles.map(|(column, role)| format!("--{role} {column}")).collect();
    if flags.is_empty() { "none".into() } else { format!("`{}`", printable(&flags.join(" "))) }
}

pub fn is_of_model(scale: &Scale) -> bool {
    matches!(scale, Scale::Object | Scale::Entity | Scale::Clock)
}
