//! Formats whose cells have types. openpyxl wrote the workbook, and pyarrow the Parquet file.

use concepta_io::table::Options;

use crate::{rows, scaled, try_read};

pub const BOOK: &[u8] = include_bytes!("book.xlsx");
pub const PARQUET: &[u8] = include_bytes!("typed.parquet");

#[test]
fn a_workbook_gives_its_first_table_or_the_sheet_asked_for() {
    let read = |sheet: Option<&str>| {
        let mut options = Options::default();
        options.sheet = sheet.map(String::from);
        try_read("a", BOOK, options).map(|context| rows(&context))
    };
    let expected = ["pen: price=1.5 paid=true on=2024-01-31", "ink: price=2 paid=false"];
    assert_eq!(read(None).unwrap(), expected);
    assert_eq!(read(Some("crosses")).unwrap(), ["p: a"]);
    assert_eq!(read(Some("3")).unwrap(), ["p: a"]);
    assert!(read(Some("4")).unwrap_err().to_string().contains("`About`, `Data`, `Crosses`"));
}

#[test]
fn parquet_has_lists_structs_nulls_and_times_with_and_without_a_zone() {
    let mut options = scaled(&["ns=hour", "utc=hour"]);
    options.scales.set_timezone("Europe/Paris").unwrap();
    let expected = [
        "1: tags=a tags=b, c ns.hour=0 utc.hour=1 wind.dir=N wind.speed=1.5 kind=p price=1.5 ok=true",
        "2: ns.hour=0 utc.hour=1 kind=q price=2",
        "3: kind=p ok=false",
    ];
    assert_eq!(rows(&try_read("a", PARQUET, options).unwrap()), expected);
}

#[test]
fn json_lines_have_keys_in_any_order() {
    let text = r#"{"tags": ["a,b", 1], "wind": {"speed": 2.0}, "ok": null}

        {"ok": true, "wind": null, "tags": []}
        {}"#;
    let expected = ["1: tags=a,b tags=1 wind.speed=2", "2: ok=true", "3:"];
    assert_eq!(rows(&try_read("a.jsonl", text, Options::default()).unwrap()), expected);

    let deep = "{\"a\":".repeat(200);
    for bad in ["[1]", "{\"a\": 1, \"a\": 2}", "{\"a\": 1} 2", "{\"a\"", &deep] {
        let result = try_read("a.jsonl", format!("{{\"a\": 1}}\n{bad}\n"), Options::default());
        assert_eq!(result.unwrap_err().line, Some(2), "{bad}");
    }
}

#[test]
fn typed_numbers_keep_their_point_under_a_decimal_comma() {
    // Past its first block, a column of many numbers is no longer kept as codes.
    let many: String = (0..6000).map(|row| format!("{{\"w\": {}.125}}\n", row % 3000)).collect();
    let mut options = Options::default();
    options.notation.decimal = Some(concepta_io::scale::Decimal::Comma);
    for (name, bytes) in [("a", BOOK), ("a", PARQUET), ("a.jsonl", many.as_bytes())] {
        let read = |options| rows(&try_read(name, bytes, options).unwrap());
        assert_eq!(read(options.clone()), read(Options::default()));
    }
}

#[test]
fn an_item_of_lists_means_the_same_each_time_and_in_each_spelling() {
    let text = r#"{"t": ["é", "?", " b"]}
        {"t": ["b", "e\u0301", "?", null]}
        {"t": ["?", " b"]}"#;
    let mut options = Options::default();
    options.scales.add_missing("?");
    let expected = ["1: t=é t=b", "2: t=é t=b", "3: t=b"];
    assert_eq!(rows(&try_read("a.jsonl", text, options).unwrap()), expected);
}
