//! What the server refuses, and how its work and its life end.

use std::io::Read;
use std::net::TcpStream;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Map, json};

use super::{JSON, Reply, Server, items};
use crate::harness::{Folder, INSTRUMENTS};

fn instruments() -> Server {
    Folder::with("a.cxt", INSTRUMENTS).serve("a.cxt")
}

#[test]
fn other_hosts_and_other_sites_are_refused() {
    let server = instruments();
    let status = |request, headers: &str| Reply::of(server.send(request, headers, "")).status;
    for host in
        ["site.example", "localhost.example", "127.0.0.1.example", "a@localhost", "192.0.2.1", ""]
    {
        let headers = format!("Host: {host}\r\n");
        assert_eq!(
            [status("GET /", &headers), status("GET /api/info", &headers)],
            [403; 2],
            "{host}"
        );
    }
    for host in ["localhost:9", "[::1]:9", "127.0.0.1"] {
        assert_eq!(
            status("GET /api/info", &format!("Host: {host}\r\nOrigin: http://{host}\r\n")),
            200
        );
    }
    for header in [
        "Origin: http://site.example",
        "Origin: null",
        "Origin: http://127.0.0.1",
        "Sec-Fetch-Site: same-site",
    ] {
        assert_eq!(status("GET /api/info", &format!("{header}\r\n")), 403, "{header}");
    }
    assert_eq!(status("GET /", "Sec-Fetch-Site: cross-site\r\n"), 200);
    assert_eq!(status("POST /api/view", "Content-Type: text/plain\r\n"), 415);
    for request in ["PUT /api/view", "DELETE /", "OPTIONS /api/view", "GET /api/view"] {
        assert_eq!(status(request, ""), 405);
    }
    assert_eq!([status("GET /a.cxt", ""), status("GET /../a.cxt", "")], [404; 2]);
}

#[test]
fn every_answer_has_the_protective_headers() {
    let server = instruments();
    for request in ["GET /", "GET /api/info", "GET /none"] {
        let head = Reply::of(server.send(request, "", "")).head;
        assert!(head.contains("content-security-policy: default-src 'none'; script-src 'self';"));
        assert!(head.contains("x-content-type-options: nosniff") && !head.contains("unsafe"));
    }
}

#[test]
fn a_bad_request_is_told_what_is_wrong() {
    let server = instruments();
    for (name, body, cause) in [
        ("view", json!([]), "cannot be read"),
        ("view", json!({"tpo": 3}), "unknown field `tpo`"),
        ("view", json!({"top": 0}), "from 1 to 500"),
        ("view", json!({"show": ["k________________A"]}), "not the key"),
        ("view", json!({"show": vec!["k"; 1001]}), "`keys`"),
        ("view", json!({"layout": "round"}), "auto, layered"),
        ("view", json!({"moved": {"k": {"x": 1e300, "y": 0}}}), "place"),
        ("view", json!({"arrows": 3}), "--entity"),
        ("view", json!({"events": ["1..2"]}), "no events"),
        ("view", json!({"before": {"typo": []}}), "unknown field"),
        ("export/exe", json!({}), "svg, "),
        ("list", json!({"key": "k", "of": "objects", "count": 501}), "from 1 to 500"),
        ("compare", json!({}), "`before`"),
        ("timeline", json!({}), "no events"),
    ] {
        let error = server.post(name, body).error(400);
        assert!(error.contains(cause), "{error}");
    }
    server.post("concept", json!({"key": "k__A"})).error(404);
    assert!(
        server.post("search", json!({"text": "a".repeat(263_000)})).error(413).contains("256 KiB")
    );
    let top = server.ask("view", json!({"top": 1}))["nodes"][0]["key"].take();
    assert_eq!(server.ask("view", json!({"top": 1, "hide": [top]}))["nodes"], json!([]));
}

/// A server, and a view that takes it hundreds of passes over many rows.
fn laborious() -> (Server, impl Fn(&Server) -> TcpStream) {
    let row = |row: u64| format!("{} {} {}\n", row % 149, 200 + row % 151, 400 + row % 157);
    let server = Folder::with("a.dat", &(0..200_000).map(row).collect::<String>()).serve("a.dat");
    let covers = server.ask("list", json!({"key": "k", "of": "lower", "count": 450}));
    let keys =
        items(&covers["items"]).iter().map(|it| (it["key"].as_str().unwrap().into(), json!(1)));
    let view = json!({"up": Map::from_iter(keys)}).to_string();
    (server, move |server: &Server| server.send("POST /api/view", JSON, &view))
}

#[test]
fn work_stops_when_its_client_leaves() {
    let (server, start) = laborious();
    let client = start(&server);
    server.wait_until(|info| info["work"]["running"] == 1);
    drop(client);
    server.wait_until(|info| info["work"]["running"] == 0);
    assert_eq!(server.info()["work"]["stopped"], 1);
}

#[test]
fn only_so_many_requests_work_or_wait() {
    let (server, start) = laborious();
    let clients: Vec<_> = (0..33).map(|_| start(&server)).collect();
    clients.iter().for_each(|client| client.set_nonblocking(true).unwrap());
    let answered = || clients.iter().find(|client| client.peek(&mut [0]).is_ok());
    server.wait_until(|info| info["work"]["running"] == 4 && answered().is_some());
    let refused = answered().unwrap().try_clone().unwrap();
    refused.set_nonblocking(false).unwrap();
    assert!(Reply::of(refused).error(503).contains("busy"));
    drop(clients);
    assert_eq!(server.ask("view", json!({"top": 1}))["objects"], 200_000);
}

#[test]
fn ctrl_c_ends_it_cleanly_while_it_works() {
    let (mut server, start) = laborious();
    let _client = start(&server);
    server.wait_until(|info| info["work"]["running"] == 1);
    kill_process(Pid::from_child(&server.child), Signal::INT).unwrap();
    let mut log = String::new();
    server.child.stderr.take().unwrap().read_to_string(&mut log).unwrap();
    assert_eq!(server.child.wait().unwrap().code(), Some(0));
    assert_eq!(log, "Open that address in a browser. Ctrl-C stops the server.\n");
}
