//! All partitions of a Kafka topic.
//!
//! Partitions are assigned by hand and no offset is committed to the cluster. The offsets are in
//! the bookmark, and so in the same transaction as the events.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use concepta_io::printable;
use rdkafka::consumer::{BaseConsumer, Consumer, ConsumerContext};
use rdkafka::error::{KafkaError, RDKafkaErrorCode as Code};
use rdkafka::{ClientConfig, ClientContext, Message, Offset, TopicPartitionList};
use serde::{Deserialize, Serialize};

use super::{Poll, Source, SourceError, parse_bookmark};

/// Settings that a user can override. The library wants a group, though none is joined. Its own
/// pause after a full queue, a second, would leave a fast reader idle.
const DEFAULTS: [(&str, &str); 3] =
    [("group.id", "concepta"), ("client.id", "concepta"), ("fetch.queue.backoff.ms", "20")];

/// Settings on which reading exactly once depends.
const FIXED: [(&str, &str); 4] = [
    ("enable.auto.commit", "false"),
    ("enable.auto.offset.store", "false"),
    ("auto.offset.reset", "error"),
    ("enable.partition.eof", "true"),
];

const REQUEST: Duration = Duration::from_secs(2);
/// How often new partitions are looked for, and a lasting fault is told again.
const REFRESH: Duration = Duration::from_secs(30);

/// The messages of a Kafka topic, from the oldest on. It waits out a broker's absence.
pub struct KafkaSource {
    name: String,
    consumer: BaseConsumer<Reasons>,
    secrets: Vec<String>,
    bookmark: Bookmark,
    /// The offset to read next in each partition that has given a message.
    next: BTreeMap<i32, i64>,
    unacknowledged: VecDeque<(i32, i64)>,
    partitions: BTreeSet<i32>,
    /// Those whose end has not been seen.
    unfinished: BTreeSet<i32>,
    stops_at_end: bool,
    refresh_at: Instant,
    /// Whether an offset has turned out not to be in its partition.
    is_astray: bool,
    /// When the fault that is in force was last told.
    fault_told: Option<Instant>,
}

#[derive(Default, Serialize, Deserialize)]
struct Bookmark {
    topic: String,
    cluster: Option<String>,
    offsets: BTreeMap<i32, i64>,
}

/// Keeps the library's words for its last error, since a poll gives only a code.
#[derive(Default)]
struct Reasons(Mutex<String>);

impl ClientContext for Reasons {
    fn error(&self, _: KafkaError, reason: &str) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = reason.into();
    }
}

impl ConsumerContext for Reasons {}

impl KafkaSource {
    /// A source for brokers such as `a:9092,b:9092`, with librdkafka's settings, such as
    /// `security.protocol`. No setting is in the bookmark, and no secret one in any message.
    pub fn new(
        brokers: &str,
        topic: &str,
        settings: &[(String, String)],
    ) -> Result<Self, SourceError> {
        let is_secret = |key: &str| {
            ["password", "secret", "passphrase", ".pem", ".config"]
                .iter()
                .any(|it| key.contains(it))
        };
        let secrets = settings.iter().filter(|(key, value)| is_secret(key) && !value.is_empty());
        let secrets: Vec<_> = secrets.map(|(_, value)| value.clone()).collect();
        let given = settings.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        let mut config = ClientConfig::new();
        for (key, value) in DEFAULTS.into_iter().chain(given).chain(FIXED) {
            config.set(key, value);
        }
        let consumer =
            config.set("bootstrap.servers", brokers).create_with_context(Reasons::default());
        let consumer = consumer.map_err(|error| {
            let message = match error {
                // Its description can quote the value.
                KafkaError::ClientConfig(_, _, key, _) => {
                    format!("librdkafka has no setting `{key}`, or does not take its value")
                }
                error => error.to_string(),
            };
            SourceError::Failed(without(&secrets, message))
        })?;
        Ok(Self {
            name: printable(&format!("kafka://{brokers}/{topic}")).into(),
            consumer,
            secrets,
            bookmark: Bookmark { topic: topic.into(), ..Bookmark::default() },
            next: BTreeMap::new(),
            unacknowledged: VecDeque::new(),
            partitions: BTreeSet::new(),
            unfinished: BTreeSet::new(),
            stops_at_end: false,
            refresh_at: Instant::now(),
            is_astray: false,
            fault_told: None,
        })
    }

    /// Ends once the end of every partition has been seen.
    #[must_use]
    pub fn until_end(self) -> Self {
        Self { stops_at_end: true, ..self }
    }

    /// Takes on the topic's partitions. Where the cluster does not answer, a later poll tries again.
    fn refresh(&mut self) -> Result<Option<Poll>, SourceError> {
        let is_first = self.partitions.is_empty();
        self.refresh_at =
            Instant::now() + if is_first || self.is_astray { REQUEST * 2 } else { REFRESH };
        let metadata = self.consumer.fetch_metadata(Some(&self.bookmark.topic), REQUEST);
        let Some(topic) = metadata.as_ref().ok().and_then(|it| it.topics().first()) else {
            return Ok(None);
        };
        match topic.error().map(Code::from) {
            Some(Code::UnknownTopicOrPartition) if is_first => {
                return Err(SourceError::Failed("the cluster has no such topic".into()));
            }
            Some(code) => return self.fault(code, &code.to_string()),
            None if is_first => self.check_cluster()?,
            None => {}
        }
        let known = self.partitions.len();
        for partition in topic.partitions() {
            if self.partitions.insert(partition.id()) {
                self.unfinished.insert(partition.id());
            }
        }
        let was_astray = self.is_astray;
        let loss = if was_astray { self.realign()? } else { None };
        if was_astray || self.partitions.len() > known {
            self.assign().map_err(|error| SourceError::Failed(error.to_string()))?;
        }
        Ok(loss.map(Poll::Notice))
    }

    fn check_cluster(&mut self) -> Result<(), SourceError> {
        match (&self.bookmark.cluster, self.consumer.client().fetch_cluster_id(REQUEST)) {
            (Some(stored), Some(found)) if *stored != found => {
                let reason =
                    format!("it is in the cluster {found}, and the store has read {stored}");
                return Err(SourceError::Different(printable(&reason).into()));
            }
            (None, found) => self.bookmark.cluster = found,
            _ => {}
        }
        Ok(())
    }

    fn assign(&self) -> Result<(), KafkaError> {
        let mut list = TopicPartitionList::new();
        for partition in &self.partitions {
            let offset =
                self.next.get(partition).map_or(Offset::Beginning, |&at| Offset::Offset(at));
            list.add_partition_offset(&self.bookmark.topic, *partition, offset)?;
        }
        self.consumer.assign(&list)
    }

    /// Moves past the messages that the cluster has deleted, and says which they were.
    fn realign(&mut self) -> Result<Option<String>, SourceError> {
        let mut losses = Vec::new();
        self.is_astray = false;
        for (&partition, next) in &mut self.next {
            // Without an answer the offset is refused again, which leads back here.
            match self.consumer.fetch_watermarks(&self.bookmark.topic, partition, REQUEST) {
                Ok((_, end)) if *next > end => {
                    return Err(SourceError::Different(format!(
                        "partition {partition} ends at offset {end}, and the store has read it up \
                         to {next}: the topic was made anew, or has lost messages"
                    )));
                }
                Ok((start, _)) if *next < start => {
                    losses.push(format!("offsets {next}..{start} of partition {partition}"));
                    *next = start;
                }
                _ => {}
            }
        }
        let loss = || format!("the cluster deleted {} before they were read", losses.join(", "));
        Ok((!losses.is_empty()).then(loss))
    }

    /// Fails where waiting cannot help. Else the library retries, and this tells of it now and then.
    fn fault(&mut self, code: Code, reason: &str) -> Result<Option<Poll>, SourceError> {
        let reason = without(&self.secrets, reason.into());
        let is_refusal = matches!(code, Code::Authentication | Code::TopicAuthorizationFailed);
        if code == Code::Fatal || is_refusal && self.partitions.is_empty() {
            return Err(SourceError::Failed(reason));
        }
        if self.fault_told.is_some_and(|told| told.elapsed() < REFRESH) {
            return Ok(None);
        }
        self.fault_told = Some(Instant::now());
        Ok(Some(Poll::Notice(format!("{reason}; retrying"))))
    }

    fn receive(&mut self, wait: Duration) -> Result<Option<Poll>, SourceError> {
        let take = |it: rdkafka::message::BorrowedMessage| {
            (it.partition(), it.offset(), it.payload().unwrap_or_default().to_vec())
        };
        match self.consumer.poll(wait).map(|message| message.map(take)) {
            None => {}
            Some(Ok((partition, offset, payload))) => {
                self.next.insert(partition, offset + 1);
                self.unacknowledged.push_back((partition, offset));
                return Ok(Some(Poll::Message(payload)));
            }
            Some(Err(KafkaError::PartitionEOF(partition))) => {
                self.unfinished.remove(&partition);
                if self.fault_told.take().is_some() {
                    return Ok(Some(Poll::Notice("reading again".into())));
                }
            }
            Some(Err(KafkaError::MessageConsumption(Code::AutoOffsetReset))) => {
                (self.is_astray, self.refresh_at) = (true, Instant::now());
            }
            Some(Err(error)) => {
                let code = match error {
                    KafkaError::MessageConsumption(code) => code,
                    _ => Code::Fatal,
                };
                let reasons = self.consumer.context().0.lock();
                let reason = reasons.unwrap_or_else(PoisonError::into_inner).clone();
                return self.fault(code, &reason);
            }
        }
        Ok(None)
    }
}

fn without(secrets: &[String], message: String) -> String {
    printable(&secrets.iter().fold(message, |text, secret| text.replace(secret, "***"))).into()
}

impl Source for KafkaSource {
    fn name(&self) -> &str {
        &self.name
    }

    fn poll(&mut self, wait: Duration) -> Result<Poll, SourceError> {
        if self.stops_at_end && self.unfinished.is_empty() && !self.partitions.is_empty() {
            return Ok(Poll::End);
        }
        let is_due = Instant::now() >= self.refresh_at;
        Ok(if is_due { self.refresh()? } else { self.receive(wait)? }.unwrap_or(Poll::Quiet))
    }

    fn acknowledge(&mut self, _: &[u8]) {
        if let Some((partition, offset)) = self.unacknowledged.pop_front() {
            self.bookmark.offsets.insert(partition, offset + 1);
        }
    }

    fn bookmark(&self) -> Option<String> {
        serde_json::to_string(&self.bookmark).ok()
    }

    fn resume(&mut self, bookmark: &str) -> Result<(), SourceError> {
        let bookmark: Bookmark = parse_bookmark(bookmark)?;
        if bookmark.topic != self.bookmark.topic {
            let reason = format!("the store has read the topic `{}`", printable(&bookmark.topic));
            return Err(SourceError::Different(reason));
        }
        (self.next, self.bookmark) = (bookmark.offsets.clone(), bookmark);
        Ok(())
    }

    fn place(&self, _: u64) -> String {
        let (partition, offset) = self.unacknowledged.front().copied().unwrap_or_default();
        format!("{}, partition {partition}, offset {offset}", printable(&self.bookmark.topic))
    }
}
