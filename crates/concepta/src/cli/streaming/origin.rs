//! SOURCE: a file, standard input or a Kafka topic, and the options for reading it.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, stdin};
use std::path::{Path, PathBuf, absolute};

use crate::io::printable_path;
use crate::store::{MAGIC, is_in_use};
use crate::stream::ingest::Plan;
use crate::stream::source::{FileSource, PipeSource, Source};
use anyhow::{Context as _, Result, bail, ensure};

use crate::cli::failure::Usage;
use crate::cli::input;

const KAFKA: &str = "kafka://";

#[derive(clap::Args)]
pub struct Origin {
    /// Wait for the file to appear and to grow, and go on after it is rotated or truncated
    #[arg(short, long, help_heading = "Source")]
    follow: bool,

    /// Take SOURCE as further events, though the store has read another. What it has of a file
    /// already is passed over
    #[arg(long, help_heading = "Source")]
    new_source: bool,

    /// The names of the columns, for CSV that has no header
    #[arg(long, value_name = "A,B", value_delimiter = ',', help_heading = "Source")]
    #[arg(conflicts_with = "header")]
    fields: Option<Vec<String>>,

    /// Stop at the end of the Kafka topic, rather than wait for more
    #[arg(long, conflicts_with = "follow", help_heading = "Source")]
    until_end: bool,

    /// A file of librdkafka's settings, such as those for TLS and SASL, as KEY=VALUE lines
    #[arg(long, value_name = "FILE", help_heading = "Source")]
    kafka_config: Option<PathBuf>,

    /// One such setting; repeatable. Other users can see it, so put secrets in the file
    #[arg(long, short = 'X', value_name = "KEY=VALUE", help_heading = "Source")]
    kafka: Vec<String>,
}

impl Origin {
    /// The plan, with what these options say of reading.
    pub fn apply(&self, plan: Plan) -> Plan {
        Plan { fields: self.fields.clone(), is_new_source: self.new_source, ..plan }
    }

    /// A note on an option that asks for what happens anyway.
    pub fn needless(&self, source: &input::Source) -> Option<&'static str> {
        (self.until_end && !source.to_string().starts_with(KAFKA))
            .then_some("--until-end is for Kafka; a file or a pipe is read to its end without it")
    }

    pub fn open(&self, source: &input::Source, store: &Path) -> Result<Box<dyn Source>> {
        let name = source.to_string();
        if let Some(address) = name.strip_prefix(KAFKA) {
            return self.open_kafka(address);
        }
        if self.kafka_config.is_some() || !self.kafka.is_empty() {
            bail!(Usage(format!(
                "Kafka's settings are for a SOURCE such as {KAFKA}HOST:PORT/TOPIC"
            )));
        }
        let Some(path) = source.path() else {
            return Ok(Box::new(PipeSource::new(&name, stdin())?));
        };
        let open = || -> Result<Box<dyn Source>> {
            ensure!(absolute(path)? != absolute(store)?, "it is the store");
            let kind = match fs::metadata(path) {
                Err(error) if error.kind() == ErrorKind::NotFound && self.follow => {
                    return Ok(Box::new(FileSource::follow(path)?));
                }
                kind => kind?,
            };
            ensure!(!kind.is_dir(), "it is a folder");
            if !kind.is_file() {
                return Ok(Box::new(PipeSource::new(&name, File::open(path)?)?));
            }
            let is_store = match is_in_use(store) {
                true => fs::canonicalize(path)? == fs::canonicalize(store)?,
                false => same_file::is_same_file(path, store).unwrap_or(false),
            };
            ensure!(!is_store, "it is the store");
            ensure!(
                !is_saved(path)?,
                "it is a .concepta file or another database, not a text of events\n  \
                 `concepta merge` unites .concepta files; `concepta snapshots --copy` copies a store"
            );
            let open = if self.follow { FileSource::follow } else { FileSource::open };
            Ok(Box::new(open(path)?))
        };
        open().context(name.clone())
    }

    fn open_kafka(&self, address: &str) -> Result<Box<dyn Source>> {
        // The address is never quoted, since it may hold a password.
        let parts = address.split_once('/').filter(|(brokers, topic)| {
            !brokers.is_empty() && !topic.is_empty() && !address.contains(['@', '?'])
        });
        let Some((brokers, topic)) = parts else {
            bail!(Usage(format!(
                "expected {KAFKA}HOST:PORT[,…]/TOPIC; a user and password go in --kafka-config"
            )));
        };
        kafka(brokers, topic, &self.settings()?, self.until_end)
    }

    fn settings(&self) -> Result<Vec<(String, String)>> {
        let split = |text: &str| {
            text.split_once('=').map(|(key, value)| (key.trim().into(), value.trim().into()))
        };
        let mut settings = Vec::new();
        if let Some(path) = &self.kafka_config {
            let name = printable_path(path);
            let text = fs::read_to_string(path).context(name.clone())?;
            for (number, line) in (1..).zip(text.lines().map(str::trim)) {
                if !line.is_empty() && !line.starts_with('#') {
                    settings.push(
                        split(line)
                            .with_context(|| format!("{name}:{number}: expected KEY=VALUE"))?,
                    );
                }
            }
        }
        for setting in &self.kafka {
            settings.push(split(setting).ok_or_else(|| Usage("--kafka takes KEY=VALUE".into()))?);
        }
        Ok(settings)
    }
}

/// A store that is in use must not be opened, or this process would lose its locks on it.
fn is_saved(path: &Path) -> std::io::Result<bool> {
    let mut start = Vec::new();
    Ok(is_in_use(path)
        || File::open(path)?
            .take(MAGIC.len() as u64)
            .read_to_end(&mut start)
            .map(|_| start == MAGIC)?)
}

#[cfg(feature = "kafka")]
fn kafka(
    brokers: &str,
    topic: &str,
    settings: &[(String, String)],
    until_end: bool,
) -> Result<Box<dyn Source>> {
    let source = crate::stream::source::KafkaSource::new(brokers, topic, settings)?;
    Ok(Box::new(if until_end { source.until_end() } else { source }))
}

#[cfg(not(feature = "kafka"))]
fn kafka(_: &str, _: &str, _: &[(String, String)], _: bool) -> Result<Box<dyn Source>> {
    bail!(
        "this concepta was built without Kafka. With make, pkg-config and OpenSSL's headers, run\n  \
         cargo install --locked --path crates/concepta --features kafka"
    )
}
