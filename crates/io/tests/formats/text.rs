//! Burmeister and FIMI files, and what all text formats share: encodings, compression, limits.

use std::io::{self, Read};

use concepta_core::Context;
use concepta_io::{Cause, Format, Reader, limits};

use crate::samples::{CXT, ROWS, error, read, rows};

/// Gives one byte a call, so that every line ending is split across reads.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(1).read(buffer)
    }
}

#[test]
fn cxt_reads_the_same_however_it_is_laid_out() {
    for text in [
        CXT.to_owned(),
        CXT.trim_end().to_owned(),
        CXT.replace('\n', "\r\n"),
        CXT.replace('\n', "\r"),
        CXT.replace('\n', " \t\n"),
        CXT.replace('\n', "\n\n"),
        CXT.replace('X', "x"),
        CXT.replace("B\n\n", "B\nTiere\n"),
        CXT.replace("B\n\n", "B\n1984\n"),
        CXT.replace("B\n\n", "B\n"),
        CXT.replace("3\n\n", "3\n"),
        format!("\n{CXT}"),
    ] {
        assert_eq!(rows(&read("a.cxt", &text)), ROWS, "{text:?}");
    }
}

#[test]
fn cxt_reads_the_same_in_any_encoding() {
    let marked = format!("\u{feff}{CXT}");
    for bytes in [
        marked.bytes().collect::<Vec<u8>>(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        CXT.chars().map(|latin_1| latin_1 as u8).collect(),
    ] {
        assert_eq!(rows(&Reader::new().read("-", Trickle(&bytes)).unwrap()), ROWS);
    }
}

#[test]
fn the_encoding_is_found_from_few_lines_far_down_and_from_many() {
    use encoding_rs::{GBK, UTF_8, WINDOWS_1251, WINDOWS_1252};
    let cases = [
        (WINDOWS_1252, "läuft über", 5000),
        (WINDOWS_1251, "Большая птица летает над морем", 1),
        (GBK, "会飞的鸟", 1),
        (UTF_8, "飛ぶ", 1),
        (UTF_8, "a飛ぶ", 1),
        (UTF_8, "飛ぶ鳥", 1),
    ];
    for (encoding, word, every) in cases {
        let name = |row| if row % every == 0 { word } else { "a plain name" };
        let names: Vec<_> = (1..=10_000).map(name).collect();
        let text = format!("B\n\n10000\n1\n\n{}\nm\n{}", names.join("\n"), "X\n".repeat(10_000));
        let expected: Vec<_> = names.iter().map(|name| format!("{name}: m")).collect();
        assert!(rows(&read("a.cxt", encoding.encode(&text).0)) == expected, "{word}");
    }
}

#[test]
fn a_late_change_of_encoding_is_an_error() {
    let names = "a long and plain name\n".repeat(60_000);
    let bytes = [b"B\n\n60000\n1\n\n", names.as_bytes(), b"l\xe4uft\n"].concat();
    assert!(error("a.cxt", bytes).starts_with("a.cxt:60006: `l\u{fffd}uft` is not valid UTF-8"));
}

#[test]
fn cxt_may_have_no_objects_or_no_attributes() {
    for (text, size) in [
        ("B\n\n0\n0\n\n", (0, 0)),
        ("B\n\n2\n0\n\np\nq\n\n\n", (2, 0)),
        ("B\n\n0\n2\n\na\nb\n", (0, 2)),
    ] {
        let context = read("a.cxt", text);
        assert_eq!((context.object_count(), context.attribute_count()), size);
    }
}

#[test]
fn objects_with_one_name_stay_two() {
    let context = read("a.cxt", "B\n\n2\n1\n\np\np\na\nX\n.\n");
    assert_eq!(rows(&context), ["p: a", "p: "]);
}

#[test]
fn malformed_cxt_gets_its_name_line_and_cause() {
    let changed = |from, to| CXT.replace(from, to);
    for (text, message) in [
        (
            changed("B\n", "Burmeister\n"),
            "1: expected `B`, the first line of a .cxt file, found `Burmeister`",
        ),
        (changed("\n3\n", "\n-3\n"), "4: expected the number of attributes, found `-3`"),
        (changed("..X", ".X"), "12: expected 3 cells in the row of `Aal`, found 2"),
        (changed("..X", "..XX"), "12: expected 3 cells in the row of `Aal`, found 4"),
        (
            changed("..X", ".?X"),
            "12: expected `X` or `.` in column 2 of the row of `Aal`, found `?X`",
        ),
        (changed("..X\n", ""), "11: expected row 2 of 2, found the end of the file"),
        (
            changed("..X\n", "..X\nX..\n"),
            "13: expected the end of the file after the header's 2 rows, found `X..`",
        ),
        (
            changed("schwimmt", "fliegt"),
            "10: attribute `fliegt` was already named on line 8; rename one of the two",
        ),
        (
            changed("\n2\n", "\n1000000000\n"),
            "12: expected object name 8 of 1000000000, found the end of the file",
        ),
        (changed("\n3\n", "\n1000000000\n"), "4: more than the limit of 50000000 attributes"),
    ] {
        assert_eq!(error("a.cxt", text), format!("a.cxt:{message}"));
    }
}

#[test]
fn cxt_cut_off_anywhere_is_an_error() {
    for length in 0..CXT.trim_end().len() {
        assert!(error("a.cxt", &CXT.as_bytes()[..length]).starts_with("a.cxt:"));
    }
}

#[test]
fn fimi_attributes_are_the_distinct_numbers_rising() {
    let context = read("a.dat", "10 9\t9 \n\n  9999999999999999999 007 7\n100");
    assert_eq!(rows(&context), ["1: 9 10", "2: ", "3: 7 9999999999999999999", "4: 100"]);
    let names = context.attributes().map(|attribute| context.attribute_name(attribute));
    assert!(names.eq(["7", "9", "10", "100", "9999999999999999999"]));
    assert!(context.objects().all(|object| context.given_name(object).is_none()));
}

#[test]
fn crlf_is_one_line_ending_across_buffers() {
    assert_eq!(read("a.dat", "1\r\n".repeat(500_000)).object_count(), 500_000);
}

#[test]
fn malformed_fimi_gets_its_name_line_and_cause() {
    for word in ["x", "-1", "1.5", "1,2", "3x"] {
        let expected = "a.dat:2: expected whole numbers from 0 up, with spaces between them";
        assert_eq!(error("a.dat", format!("1\n2 {word} 4")), format!("{expected}, found `{word}`"));
    }
    let message = error("a.dat", "18446744073709551617");
    assert_eq!(message, "a.dat:1: more than the limit of 19 digits in a number");
}

#[test]
fn errors_quote_input_briefly_and_harmlessly() {
    let message = error("\x07.dat", format!("\x1b[2J{}", "x".repeat(10_000)));
    assert!(message.len() < 200 && !message.contains(char::is_control), "{message}");
}

#[test]
fn an_endless_line_is_refused() {
    let error = Reader::new().read("a.dat", io::repeat(b'1')).unwrap_err();
    assert!(matches!(error.cause, Cause::TooLarge { limit: limits::LINE_BYTES, .. }), "{error}");
}

#[test]
fn the_format_is_recognised_unless_given() {
    assert_eq!(rows(&read("misleading.dat", CXT)), ROWS);
    assert_eq!(rows(&read("no-extension", "1 2\n")), ["1: 1 2"]);
    assert_eq!(read("empty", "").object_count(), 0);
    assert!(error("A.CTX", "1 2\n").contains("expected `B`"));
    assert!(error("notes", "hello\n").contains("cannot tell the format"));
    assert!(Reader::new().format(Format::Fimi).read("a.cxt", CXT.as_bytes()).is_err());
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    flate2::read::GzEncoder::new(bytes, Default::default()).read_to_end(&mut packed).unwrap();
    packed
}

#[test]
fn compression_changes_neither_the_rows_nor_their_identity() {
    let (start, end) = CXT.as_bytes().split_at(9);
    let zstd = |bytes| zstd::encode_all(bytes, 0).unwrap();
    let origin = |context: &Context| context.origin(context.objects().next().unwrap());
    for packed in [[gzip(start), gzip(end)].concat(), [zstd(start), zstd(end)].concat()] {
        let context = Reader::new().read("-", Trickle(&packed)).unwrap();
        assert_eq!(rows(&context), ROWS);
        assert_eq!(origin(&context), origin(&read("a.cxt", CXT)));
        assert!(error("a", &packed[..packed.len() - 1]).starts_with("a: cannot decompress it as"));
    }
    assert!(error("a.CXT.gz", gzip(b"1 2\n")).contains("expected `B`"));
    assert!(error("a.csv.xz", b"\xfd7zXZ\0").contains("compressed with xz"));
}

#[test]
fn a_small_file_may_not_grow_without_end() {
    let blank_lines = zstd::encode_all(format!("{:9999}\n", "").repeat(100).as_bytes(), 0).unwrap();
    let error = Reader::new().read("a.dat", &blank_lines.repeat(10_000)[..]).unwrap_err();
    assert!(matches!(error.cause, Cause::Expansion), "{error}");
}

#[test]
fn rows_are_identified_by_the_bytes_of_their_file() {
    let origin = |name, text: &str| {
        let context = read(name, text);
        context.origin(context.objects().next().unwrap())
    };
    for text in ["1 2\n", "2 1\n", CXT] {
        assert_eq!(origin("a", text), origin("b", text));
        assert_ne!(origin("a", text), origin("a", &format!("{text}\n")));
    }
}

#[test]
fn a_symbol_on_every_line_does_not_hide_the_letters_that_tell_the_encoding() {
    let names = [vec!["£17 in London"; 5000], vec!["Besançon crème à côté"; 500]].concat();
    let text = format!("B\n\n5500\n1\n\n{}\nm\n{}", names.join("\n"), "X\n".repeat(5500));
    let found = rows(&read("a.cxt", encoding_rs::WINDOWS_1252.encode(&text).0));
    assert_eq!(found[5499], "Besançon crème à côté: m");
}
