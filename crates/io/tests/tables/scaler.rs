//! Records one at a time, as a stream has them.

use concepta_core::Context;
use concepta_io::scale::{Notation, Scaler, learn};
use concepta_io::table::{CsvParser, JsonParser, Record};
use concepta_io::{Input, Loaded, Reader};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{attributes, scaled, seeded};

const HIKES: &str = include_str!("../../../../examples/hikes.csv");

/// The records of some text that arrives in pieces of this size.
fn records(text: &[u8], piece: usize) -> Vec<Record> {
    let (mut parser, mut record, mut records) = (CsvParser::new(b','), Record::new(), Vec::new());
    let mut start = 0;
    for end in (0..text.len()).step_by(piece).chain([text.len()]) {
        while let Some(taken) =
            parser.parse(&text[start..end], end == text.len(), &mut record).unwrap()
        {
            records.push(record.clone());
            start += taken.bytes;
        }
    }
    records
}

#[test]
fn a_scaler_agrees_with_the_whole_table() {
    let options = scaled(&["features=list", "walked=month,weekday", "climb=interordinal:100,520"]);
    let input = Input::new("a.csv", HIKES.as_bytes()).unwrap();
    let Ok(Loaded::Table(table)) = Reader::new().tables(options.clone()).load(input) else {
        panic!()
    };
    let scales = learn([&*table], &options).unwrap().scales;
    let whole = table.into_context(&scales).unwrap();

    let mut scaler = Scaler::new(scales.to_string().parse().unwrap(), Notation::default()).unwrap();
    let (records, mut row) = (records(HIKES.as_bytes(), 7), Vec::new());
    let header: Vec<_> = records[0].iter().map(String::from_utf8_lossy).collect();
    for (record, object) in records[1..].iter().zip(whole.objects()) {
        scaler.scale(&header, record, |name| whole.attribute(name).unwrap(), &mut row).unwrap();
        row.sort();
        assert_eq!(row, whole.object_intent(object));
    }
}

#[test]
fn a_bad_record_leaves_no_trace() {
    let mut scaler = Scaler::new(scaled(&["n=bins:5"]).scales, Notation::default()).unwrap();
    let (mut parser, mut record) = (JsonParser::new(), Record::new());
    let (mut context, mut row) = (Context::new(), Vec::new());
    let mut take = |line: &str| {
        parser.parse(line.as_bytes(), &mut record)?;
        scaler.scale(parser.header(), &record, |name| context.add_attribute(name), &mut row)
    };
    assert!(take(r#"{"c": "lost", "n": "six"}"#).is_err());
    assert!(take(r#"{"broken": 1"#).is_err());
    take(r#"{"c": "a,b", "n": 6, "later": ["x", "y"]}"#).unwrap();
    assert_eq!(attributes(&context), ["c=a,b", "n>=5", "later=x", "later=y"]);
    assert!(Scaler::new(scaled(&["n=quantiles"]).scales, Notation::default()).is_err());
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_cells_come_back_however_the_bytes_arrive(
        rows in vec(vec(("[a, \"\r\né]{0,5}", any::<bool>()), 1..4), 1..5),
        ending in "\n|\r\n",
        piece in 1..20_usize,
    ) {
        let cell = |(text, is_quoted): &(String, bool)| {
            match *is_quoted || text.contains([',', '"', '\r', '\n', ' ']) {
                true => format!("\"{}\"", text.replace('"', "\"\"")),
                false => text.clone(),
            }
        };
        let line = |row: &Vec<_>| row.iter().map(cell).collect::<Vec<_>>().join(",") + &ending;
        let found = records(rows.iter().map(line).collect::<String>().as_bytes(), piece);
        prop_assert_eq!(found.len(), rows.len());
        for (record, row) in found.iter().zip(&rows) {
            prop_assert!(record.iter().eq(row.iter().map(|(text, _)| text.as_bytes())));
        }
    }
}
