//! Files that grow, are rotated, are half written, or hold bad events.

use std::fs;

use rustix::process::Signal;

use super::assert_says;
use crate::harness::Folder;

const FOLLOW: &str = "a.csv --follow --json";

fn rotate(folder: &Folder, to: &str) {
    fs::rename(folder.path("a.csv"), folder.path(to)).unwrap();
}

#[test]
fn a_second_run_takes_only_what_is_new() {
    let folder = Folder::with("a.dat", "1 2\n\n2 3");
    assert_eq!(folder.stream("a.dat --json").sizes(), [3, 3, 5, 5]);
    assert_eq!(folder.stream("a.dat --json").json()["new"], 0);
    folder.append("a.dat", "\n4\n");
    fs::rename(folder.path("a.dat"), folder.path("b.dat")).unwrap();
    let report = folder.stream("b.dat --json").json();
    assert_eq!([&report["events"], &report["new"]], [4, 1]);
    assert_eq!(folder.events(), ["1 2", "", "2 3", "4"]);
}

#[test]
fn a_different_file_is_refused_unless_it_is_called_new() {
    let text = "1 2\n".repeat(5000);
    let folder = Folder::with("a.dat", &text);
    folder.stream("a.dat").text();
    for other in ["1 2\n".into(), format!("{}1 3\n{}", &text[..10_000], &text[10_000..])] {
        folder.write("a.dat", &other);
        assert_says(&folder.stream("a.dat").failure(1), &["different file", "--new-source"]);
    }
    assert_eq!(folder.stream("a.dat --new-source --json").json()["events"], 10_001);
    assert_eq!(folder.stream("a.dat --json").json()["new"], 0);
}

#[test]
fn a_half_written_line_waits_or_is_kept_as_bad() {
    let folder = Folder::with("a.csv", "sky,wind\nfog,calm\nfog,gale\nsu");
    assert_says(&folder.stream("a.csv").stderr, &["line 4 is half written"]);
    // Nothing tells that this one is not whole.
    folder.append("a.csv", "n,ca");
    folder.stream("a.csv").text();
    folder.append("a.csv", "lm\nsun,gale\n");
    assert_says(&folder.stream("a.csv").stderr, &["a.csv:4", "half written"]);
    assert_eq!(folder.events()[2..], ["sky=sun wind=ca", "sky=sun wind=gale"]);
    assert_eq!(folder.bad_events(), ["a.csv:4 lm"]);
}

#[test]
fn a_followed_file_grows_is_rotated_and_is_truncated() {
    let folder = Folder::with("a.csv", "");
    let stream = folder.start(FOLLOW);
    folder.append("a.csv", "sky,wind\nfog,calm\nsun,ca");
    folder.await_events(1);
    assert_eq!(folder.events().len(), 1);
    folder.append("a.csv", "lm\n");
    rotate(&folder, "a.csv.1");
    folder.append("a.csv.1", "rain,calm\n");
    folder.append("a.csv", "wind,sky,sea\ngale,fog,rough\n");
    folder.await_events(4);
    // It is longer than before at once, so its size tells nothing.
    folder.write("a.csv", "breeze,snow,smooth\nbreeze,hail,smooth\n");
    folder.await_events(6);
    let outcome = stream.signal(Signal::TERM);
    assert_says(
        &outcome.stderr,
        &["rotated", "header has changed", "truncated", "without a header"],
    );
    assert_eq!(outcome.json()["bad"], 0);
    let calm = ["fog", "sun", "rain"].map(|sky| format!("sky={sky} wind=calm"));
    let smooth = ["snow", "hail"].map(|sky| format!("sea=smooth sky={sky} wind=breeze"));
    assert_eq!(
        folder.events(),
        [&calm[..], &["sea=rough sky=fog wind=gale".into()], &smooth].concat()
    );
    assert_eq!(folder.stream("a.csv --json").json()["new"], 0);
}

#[test]
fn bad_events_are_counted_reported_and_kept() {
    let good = "2024-01-01,u,5,é é\n";
    let bad: [&[u8]; 7] = [
        b"2024-01-01,u,5,a,b,c,d,e,f,g",
        b"2024-01-01,u",
        b"2024-01-01,u,hot,a",
        b"someday,u,5,a",
        b"2024-01-01,,5,a",
        b"2024-01-01,u,5,\xff",
        b"2024-01-01,u,5,\"a",
    ];
    let folder = Folder::with("a.csv", "at,unit,temp,note\n");
    bad.iter()
        .for_each(|line| folder.append("a.csv", [line, &b"\n"[..], good.as_bytes()].concat()));
    folder.append("a.csv", format!("{}\n{good}", "x".repeat(9 << 20)));
    let outcome = folder.stream("a.csv --time at --object unit --scale temp=bins:10 --json");
    assert_says(
        &outcome.stderr,
        &["a.csv:2: expected 4 cells", "a.csv:6: column `temp`", "a.csv:14: a quote"],
    );
    let report = outcome.json();
    assert_eq!([&report["events"], &report["bad"]], [8, 8]);
    assert!(folder.events().iter().all(|event| event.ends_with("u note=é é temp<10")));
    let kept =
        (1..).zip(bad).map(|(at, it)| format!("a.csv:{} {}", 2 * at, String::from_utf8_lossy(it)));
    assert_eq!(folder.bad_events()[..7], kept.collect::<Vec<_>>());
}

#[test]
fn json_lines_bring_new_attributes_at_any_time() {
    let folder =
        Folder::with("a.log", "starting\n{\"sky\": \"fog\"}\n{\"sky\": \"fog\"}\n{\"sky\n");
    folder.stream("a.log").text();
    folder.append("a.log", "{\"wind\": {\"from\": \"west\"}, \"tags\": [\"a\", \"b\"]}\n{}\n");
    folder.stream("a.log").text();
    assert_eq!(folder.events(), ["sky=fog", "sky=fog", "tags=a tags=b wind.from=west", ""]);
    assert_eq!(folder.bad_events(), ["a.log:1 starting", "a.log:4 {\"sky"]);
}

#[test]
fn a_file_is_scaled_as_build_scales_it() {
    let row = |n: u64| format!("{}.1.2024;{},5;k{}\r\n", n % 28 + 1, n * 37 % 101, n % 3);
    let text = format!(
        "\u{feff}Readings\r\n\r\nday;temp;kind\r\n{}",
        (0..200).map(row).collect::<String>()
    );
    let folder = Folder::with("a.csv", &text);
    let built = folder.run("build a.csv --time day --json --save-scales built.toml").sizes();
    assert_eq!(folder.stream("a.csv --time day --json --save-scales s.toml").sizes(), built);
    assert_eq!(folder.read("s.toml"), folder.read("built.toml"));
    // Its notation is remembered too.
    folder.append("a.csv", "2.3.2024;1,5;k0\r\n");
    assert_eq!(folder.stream("a.csv --time day --json").json()["now"], "2024-03-02T00:00:00Z");
}

#[test]
fn a_file_in_utf_16_is_resumed_but_not_followed() {
    let utf_16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let folder = Folder::with("a.csv", "");
    for text in ["\u{feff}sky,wind\nfög,calm\nfög,gale\n", "sun,calm\n"] {
        folder.append("a.csv", utf_16(text));
        folder.stream("a.csv").text();
    }
    assert_eq!(folder.events(), ["sky=fög wind=calm", "sky=fög wind=gale", "sky=sun wind=calm"]);
    assert_says(&folder.stream(FOLLOW).failure(1), &["UTF-8"]);
}

#[test]
fn a_file_with_a_byte_order_mark_is_the_same_file_once_compressed() {
    let text = "\u{feff}k,v\na,x\nb,y\n";
    let folder = Folder::with("a.csv", text);
    assert_eq!(folder.stream("a.csv --json").json()["events"], 2);
    let file = std::fs::File::create(folder.path("a.csv.gz")).unwrap();
    let mut packed = flate2::write::GzEncoder::new(file, flate2::Compression::fast());
    std::io::Write::write_all(&mut packed, format!("{text}c,x\n").as_bytes()).unwrap();
    packed.finish().unwrap();
    assert_eq!(folder.stream("a.csv.gz --json").json()["events"], 3);
}

#[test]
fn a_compression_that_is_not_read_is_refused_by_name() {
    let message = Folder::with("unused", "").pipe("BZh91AY&SY\n", "--format fimi").failure(1);
    assert!(message.contains("bzip2"), "{message}");
}
