//! Kafka over its wire protocol, against librdkafka's mock cluster on loopback.

use std::ops::Range;
use std::thread::sleep;
use std::time::Duration;

use rdkafka::ClientConfig;
use rdkafka::mocking::MockCluster;
use rdkafka::producer::{BaseProducer, BaseRecord, DefaultProducerContext, Producer};
use rdkafka::types::{RDKafkaApiKey, RDKafkaRespErr};
use rustix::process::Signal;

use super::{STORE, assert_says, random};
use crate::harness::Folder;

struct Cluster {
    producer: BaseProducer,
    mock: MockCluster<'static, DefaultProducerContext>,
    address: String,
}

impl Cluster {
    /// Two brokers, and the topic `t` in three partitions.
    fn new() -> Self {
        let mock = MockCluster::new(2).unwrap();
        mock.create_topic("t", 3, 1).unwrap();
        let mut config = ClientConfig::new();
        config.set("bootstrap.servers", mock.bootstrap_servers()).set("enable.idempotence", "true");
        let address = format!("kafka://{}/t", mock.bootstrap_servers());
        Self { producer: config.create().unwrap(), mock, address }
    }

    fn send(&self, messages: impl IntoIterator<Item = (i32, String)>) {
        for (partition, text) in messages {
            let record = BaseRecord::<(), _>::to("t").partition(partition).payload(&text);
            self.producer.send(record).unwrap();
        }
        self.producer.flush(Duration::from_secs(60)).unwrap();
    }

    fn send_numbered(&self, numbers: Range<i32>) {
        self.send(numbers.map(|it| (it % 3, format!(r#"{{"key": "{it:05}", "sky": "fog"}}"#))));
    }

    fn options(&self, more: &str) -> String {
        format!("{} --object key --json {more}", self.address)
    }
}

#[track_caller]
fn assert_each_once(folder: &Folder, count: i32) {
    let mut events = folder.events();
    events.sort();
    assert!(events == (0..count).map(|it| format!("{it:05} sky=fog")).collect::<Vec<_>>());
}

#[test]
fn all_partitions_are_read_exactly_once_through_kills() {
    let (cluster, folder, mut next) = (Cluster::new(), Folder::with("empty", ""), random(9));
    for round in 0..10 {
        let stream = folder.start(&cluster.options(""));
        cluster.send_numbered(round * 1000..round * 1000 + 500);
        sleep(Duration::from_millis(next(1000)));
        cluster.send_numbered(round * 1000 + 500..round * 1000 + 1000);
        assert_eq!(stream.signal(Signal::KILL).code, None);
    }
    assert_eq!(folder.stream(&cluster.options("--until-end")).json()["events"], 10_000);
    assert_each_once(&folder, 10_000);
}

#[test]
fn brokers_that_go_away_and_return_are_waited_for() {
    let (cluster, folder) = (Cluster::new(), Folder::with("empty", ""));
    let outage = |seconds| {
        (1..=2).for_each(|broker| cluster.mock.broker_down(broker).unwrap());
        sleep(Duration::from_secs(seconds));
        (1..=2).for_each(|broker| cluster.mock.broker_up(broker).unwrap());
    };
    let stream = folder.start(&cluster.options(""));
    outage(3);
    cluster.send_numbered(0..100);
    folder.await_events(100);
    outage(2);
    cluster.mock.partition_leader("t", 0, Some(2)).unwrap();
    let refusal = RDKafkaRespErr::RD_KAFKA_RESP_ERR_NOT_LEADER_FOR_PARTITION;
    cluster.mock.request_errors(RDKafkaApiKey::Fetch, &[refusal; 3]);
    cluster.send_numbered(100..200);
    folder.await_events(200);

    cluster.mock.broker_down(-1).unwrap();
    let outcome = stream.signal(Signal::TERM);
    assert_says(&outcome.stderr, &["retrying", "reading again"]);
    assert_eq!(outcome.json()["events"], 200);
    assert_each_once(&folder, 200);
}

#[test]
fn messages_are_events_good_or_bad() {
    let (cluster, folder) = (Cluster::new(), Folder::with("empty", ""));
    let texts =
        ["{\n  \"sky\": \"fog\"\n}", "{\"sky\"", "", "{\"sky\": \"sun\"}\n{\"sky\": \"hail\"}\n"];
    cluster.send(texts.map(|text| (1, text.into())));
    folder.stream(&format!("{} --until-end", cluster.address)).text();
    assert_eq!(folder.events(), ["sky=fog", "sky=sun", "sky=hail"]);
    assert_eq!(
        folder.bad_events(),
        ["t, partition 1, offset 1 {\"sky\"", "t, partition 1, offset 2 "]
    );
}

#[test]
fn messages_that_the_cluster_has_deleted_are_reported() {
    let (cluster, folder) = (Cluster::new(), Folder::with("empty", ""));
    let options = format!("{} --until-end --fields sky,filler --columns sky", cluster.address);
    cluster.send([(0, "fog,".into())]);
    folder.stream(&options).text();
    // The mock keeps 5 MB of each partition.
    cluster.send((0..12).map(|_| (0, format!("sun,{}", "x".repeat(600_000)))));
    assert_says(&folder.stream(&options).stderr, &["deleted offsets 1..", "partition 0"]);
    assert!((2..13).contains(&folder.events().len()));
}

#[test]
fn another_topic_or_cluster_is_refused() {
    let (cluster, other, folder) = (Cluster::new(), Cluster::new(), Folder::with("a.dat", "1\n"));
    cluster.send_numbered(0..3);
    folder.stream(&cluster.options("--until-end")).text();
    for (options, cause) in [
        (cluster.options("").replace("/t ", "/u "), "the topic `t`"),
        (other.options(""), "cluster"),
        ("a.dat --object key".into(), "another kind of source"),
    ] {
        assert_says(&folder.stream(&options).failure(1), &["does not continue", cause]);
    }
}

#[test]
fn settings_reach_the_client_and_secrets_reach_nothing_else() {
    let (cluster, folder) =
        (Cluster::new(), Folder::with("k", "# mine\nsasl.password = hunter2\n"));
    cluster.send_numbered(0..3);
    let outcome = folder.stream(&cluster.options("--until-end --kafka-config k"));
    assert!(!outcome.stderr.contains("hunter2") && !outcome.text().contains("hunter2"));
    assert!(!folder.bytes(STORE).windows(7).any(|bytes| bytes == b"hunter2"));
    for (setting, cause) in [
        ("sasl.pasword=hunter2", "`sasl.pasword`"),
        ("security.protocol=hunter2", "`security.protocol`"),
        ("security.protocol=ssl -X ssl.ca.location=absent.pem", "ssl.ca.location"),
        // The mock has no SASL, so the handshake is refused.
        ("security.protocol=sasl_plaintext -X sasl.mechanism=PLAIN -X sasl.username=ann", "SASL"),
    ] {
        let message =
            folder.stream(&cluster.options(&format!("--kafka-config k -X {setting}"))).failure(1);
        assert!(message.contains(cause) && !message.contains("hunter2"), "{message}");
    }
}
