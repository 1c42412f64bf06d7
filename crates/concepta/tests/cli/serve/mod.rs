//! `concepta serve`, asked over loopback, and what its tests share.

mod events;
mod safety;
mod tables;

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::harness::Folder;

const JSON: &str = "Content-Type: application/json\r\n";

/// It is killed when a test ends.
struct Server {
    child: Child,
    address: String,
}

struct Reply {
    status: u16,
    head: String,
    body: Vec<u8>,
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Folder {
    fn serve(&self, arguments: &str) -> Server {
        let mut child = self.command(&format!("serve --port 0 {arguments}")).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut url).unwrap();
        let port = url.strip_prefix("http://127.0.0.1:").and_then(|it| it.strip_suffix("/\n"));
        Server { child, address: format!("127.0.0.1:{}", port.expect(&url)) }
    }
}

impl Reply {
    fn of(mut stream: TcpStream) -> Self {
        let mut bytes = Vec::new();
        // A server that refuses a request unread may reset the connection after its answer.
        let _ = stream.read_to_end(&mut bytes);
        let end = bytes.windows(4).position(|four| four == b"\r\n\r\n").unwrap();
        let head = String::from_utf8(bytes[..end].into()).unwrap();
        Self { status: head[9..12].parse().unwrap(), head, body: bytes[end + 4..].into() }
    }

    #[track_caller]
    fn json(self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", String::from_utf8_lossy(&self.body));
        serde_json::from_slice(&self.body).unwrap()
    }

    #[track_caller]
    fn error(self, status: u16) -> String {
        self.json(status)["error"].as_str().unwrap().into()
    }
}

impl Server {
    /// Sends a request such as `GET /`, with the server's own `Host` unless the headers have one.
    fn send(&self, request: &str, headers: &str, body: &str) -> TcpStream {
        let host = format!("Host: {}\r\n", self.address);
        let (host, length) = (if headers.contains("Host:") { "" } else { &host }, body.len());
        let ending = format!("Connection: close\r\nContent-Length: {length}\r\n\r\n{body}");
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let _ =
            stream.write_all(format!("{request} HTTP/1.1\r\n{host}{headers}{ending}").as_bytes());
        stream
    }

    fn post(&self, name: &str, body: Value) -> Reply {
        Reply::of(self.send(&format!("POST /api/{name}"), JSON, &body.to_string()))
    }

    #[track_caller]
    fn ask(&self, name: &str, body: Value) -> Value {
        self.post(name, body).json(200)
    }

    fn info(&self) -> Value {
        Reply::of(self.send("GET /api/info", "", "")).json(200)
    }

    #[track_caller]
    fn wait_until(&self, holds: impl Fn(&Value) -> bool) {
        let start = Instant::now();
        while !holds(&self.info()) {
            assert!(start.elapsed() < Duration::from_secs(120), "it stayed at {}", self.info());
            sleep(Duration::from_millis(5));
        }
    }

    /// The key of the first attribute that a search finds.
    fn key(&self, attribute: &str) -> Value {
        self.ask("search", serde_json::json!({"text": attribute}))["attributes"]["items"][0]["key"]
            .take()
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

/// Names, sorted and joined by spaces.
fn joined<'a>(names: impl IntoIterator<Item = &'a Value>) -> String {
    let mut names: Vec<_> = names.into_iter().map(|name| name.as_str().unwrap()).collect();
    names.sort_unstable();
    names.join(" ")
}

/// Supports by intents, and pairs of a lower and an upper intent.
type Picture = (BTreeMap<String, u64>, Vec<[String; 2]>);

fn picture(
    intents: Vec<String>,
    nodes: &Value,
    edges: impl Iterator<Item = [Value; 2]>,
) -> Picture {
    let intent = |end: Value| intents[end.as_u64().unwrap() as usize].clone();
    let mut edges: Vec<_> = edges.map(|ends| ends.map(intent)).collect();
    edges.sort();
    let supports = items(nodes).iter().map(|node| node["support"].as_u64().unwrap());
    (intents.into_iter().zip(supports).collect(), edges)
}

fn shown(view: &Value) -> Picture {
    let intents = items(&view["nodes"]).iter().map(|node| joined(items(&node["attributes"])));
    let edges = items(&view["scene"]["edges"]).iter();
    picture(
        intents.collect(),
        &view["nodes"],
        edges.map(|it| [it["lower"].clone(), it["upper"].clone()]),
    )
}

/// What `concepta build` makes of an input.
fn built(folder: &Folder, input: &str) -> Picture {
    let export = folder.export(input);
    let name = |id: &Value| &export["attributes"][id.as_u64().unwrap() as usize];
    let intents =
        items(&export["concepts"]).iter().map(|it| joined(items(&it["intent"]).iter().map(name)));
    let edges = items(&export["edges"]).iter().map(|it| [it[0].clone(), it[1].clone()]);
    picture(intents.collect(), &export["concepts"], edges)
}
