//! The formats of other FCA tools.

use std::io::{self, Read};

use concepta_io::{Cause, Reader, limits};

use crate::samples::*;

#[test]
fn every_format_reads_the_same_under_any_name() {
    for (name, text) in SAMPLES {
        for name in [name, "-", "a.txt"] {
            assert_eq!(rows(&read(name, text)), ROWS, "{text}");
        }
    }
    for text in [CXT, SLF, CEX, CLJ_1_0, FCAPY, CONCEPTS, LATTICE] {
        for name in ["a.csv", "a.cxt", "a.dat", "a.xlsx"] {
            assert_eq!(rows(&read(name, text)), ROWS, "{text}");
        }
    }
}

#[test]
fn every_format_reads_the_same_however_it_is_saved() {
    for (name, text) in SAMPLES {
        let marked = format!("\u{feff}{text}");
        for bytes in [
            text.replace('\n', " \r\n\r\n").into_bytes(),
            format!("\n{text}\n\n").into_bytes(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.into_bytes(),
        ] {
            assert_eq!(rows(&read(name, bytes)), ROWS, "{text}");
        }
    }
    let declared = CEX.replace("UTF-8", "ISO-8859-1");
    assert_eq!(rows(&read("a.cex", declared.chars().map(|c| c as u8).collect::<Vec<_>>())), ROWS);
    let declared = format!("\u{feff}{}", CEX.replace("UTF-8", "UTF-16"));
    let bytes: Vec<_> = declared.encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert_eq!(rows(&read("a.cex", bytes)), ROWS);
}

#[test]
fn oal_has_quotes_escapes_and_unused_attributes() {
    let context = read("a.oal", "\"a:b\" : \" c;d \"; e\\;f ;;5\" disk;C:\\dos\nbare:\n:spare\n");
    assert_eq!(rows(&context), ["a:b:  c;d  e;f 5\" disk C:\\dos", "bare: "]);
    assert!(context.attribute("spare").is_some());
}

#[test]
fn pipe_tables_may_lack_borders_and_have_comments() {
    for text in [
        "name | a | b\n--- | --- | ---\np | x |\nq | | x\n",
        "|---+---+---|\n|   | a | b |\n|---+---+---|\n| p | X |   |\n| q |   | X |\n",
        "A title\nAnother|||\n```\n|a|b||\np|X| ||\n||||\nq| |X||\n```\n",
        "| name | a | b |\n| p | X | |\n| q | | X |\n",
        "# about\n |a|b|\np|X| | # the first\n#r|X|X|\nq| |X|",
    ] {
        assert_eq!(rows(&read("-", text)), ["p: a", "q: b"], "{text}");
    }
    assert_eq!(rows(&read("-", "|a|b|\n|X| |\n| |X|\n")), ["1: a", "2: b"]);
    assert_eq!(rows(&read("-", "|a\\|b|\nC#|X|\n")), ["C#: a|b"]);
}

#[test]
fn json_names_need_not_be_strings_and_a_context_may_be_wrapped() {
    let context = r#"{"objects":[1,[2,3]],"attributes":[true],"incidence":[[[2,3],true]]}"#;
    for text in [context, &format!(r#"{{"context":{context},"lattice":{{}}}}"#)] {
        assert_eq!(rows(&read("a.json", text)), ["1: ", "[2,3]: true"]);
    }
}

#[test]
fn lines_of_json_are_a_table_whatever_their_keys() {
    let text = "{\"attributes\":\"a\",\"context\":\"b\"}\n".repeat(2);
    assert_eq!(read("-", text).object_count(), 2);
}

#[test]
fn errors_have_a_name_a_place_and_a_cause() {
    for (text, from, to, message) in [
        (SLF, "0 0 1", "0 1", "a:13: expected 3 cells in the row of `Aal`, found 2"),
        (SLF, "0 0 1", "0 2 1", "a:13: expected `1` or `0` in column 2 of the row of `Aal`"),
        (SLF, "Aal\n", "Aal\nWal\n", "a:7: expected `[Attributes]`, found `Wal`"),
        (OAL, "Aal:", "Aal:\"", "a:2: expected a closing quote"),
        (PIPES, "| | |", "| |", "a:3: expected 3 cells in the row of `Aal`, found 2"),
        (PIPES, "| | |", "|red| |", "a:3: expected `X` or nothing in column 1 of the row of `Aal`"),
        (PIPES, "läuft", "fliegt", "a:1: attribute `fliegt` was already named"),
        (CEX, "\"7\"/>", "\"8\"/>", "a:9: expected the identifier of an attribute, found `8`"),
        (CEX, "\"1\"><Name>", "\"0\"><Name>", "a:6: expected an identifier that no other"),
        (CEX, "l&#228;uft", "fliegt", "a:5: attribute `fliegt` was already named on line 4"),
        (CEX, "</Context>", "</Context><Context/>", "a:11: expected one context, found a second"),
        (CEX, "</Attributes>", "</Objects>", "a:7: unreadable XML: "),
        (CEX, "<ConceptualSystem", "<html", "a:2: expected `ConceptualSystem`"),
        (CLJ_1_1, "[\"Aal\",", "[\"Aal\" ", "a:2: unreadable JSON: column 21: expected `,` or `]`"),
        (CLJ_1_1, "[\"Aal\",", "[\"Wal\",", "a: expected one of the `objects` in entry 1 of"),
        (CLJ_1_1, "\"Aal\"]", "\"Möwe\"]", "a: expected objects with different names"),
        (CLJ_1_0, "[\"schwimmt\"]", "[\"x\"]", "a: expected one of the `attributes` in entry 2"),
        (FCAPY, "[2]", "[3]", "a: expected attribute indexes below 3 in `Data` for `Aal`, found 3"),
        (FCAPY, "Params", "Other", "a: expected the JSON of concepta, conexp-clj, FCApy or"),
        (CONCEPTS, ", [2]]", "]", "a: expected 2 rows in `context`, one for each object, found 1"),
        (LATTICE, "[0,1],", "[0,4000000000],", "a: expected object indexes below 2"),
        (LATTICE, "[0,1,2]", "[1,2]", "a: expected a whole lattice, found only its top"),
        (LATTICE, "\"extent\":[0],", "", "a:3: unreadable JSON: column 31: the rows cannot be"),
    ] {
        let found = error("a", text.replace(from, to));
        assert!(found.starts_with(message), "{found}");
    }
    assert!(
        error("a.oal", "p:a\nq\n").starts_with("a.oal:2: expected an object's name and a colon")
    );
}

#[test]
fn a_document_cut_off_anywhere_is_an_error() {
    for (name, text) in [("a.slf", SLF), ("a.cex", CEX), ("a.json", CLJ_1_0), ("a.json", LATTICE)] {
        for length in 0..text.trim_end().len() {
            assert!(error(name, &text.as_bytes()[..length]).starts_with(name));
        }
    }
}

#[test]
fn declared_entities_are_not_expanded() {
    let doctype = "<!DOCTYPE ConceptualSystem [<!ENTITY e \"Wal\">]><ConceptualSystem>";
    let text = CEX.replace("<ConceptualSystem>", doctype);
    assert_eq!(rows(&read("a.cex", &text)), ROWS);
    assert!(error("a.cex", text.replace("Aal", "&e;")).contains("five entities"));
    assert_eq!(rows(&read("a.cex", text.replace("Aal", "&lt; &amp;")))[1], "< &: schwimmt");
}

#[test]
fn endless_documents_are_refused() {
    let limit_of = |start: &str, byte| {
        let error = Reader::new().read("a", start.as_bytes().chain(io::repeat(byte))).unwrap_err();
        let Cause::TooLarge { limit, .. } = error.cause else { panic!("{error}") };
        (error.line, limit)
    };
    assert_eq!(limit_of("{\"other\":\n", b'['), (Some(2), limits::NESTING));
    assert_eq!(limit_of("{\"objects\":[\"", b'a'), (Some(1), limits::LINE_BYTES));
    assert_eq!(limit_of("<ConceptualSystem>\n<a ", b'a'), (Some(2), limits::LINE_BYTES));
    let deep = format!("<ConceptualSystem>{}", "<a>".repeat(limits::NESTING));
    assert_eq!(limit_of(&deep, b' '), (Some(1), limits::NESTING));
}
