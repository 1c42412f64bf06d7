//! Whatever the input, there is a result or a short, harmless message.

use concepta_io::scale::{Clock, DateOrder, Scale, Scales};
use concepta_io::{Format, Reader};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::{scaled, seeded, typed};

const PIECES: &[&str] = &[
    "\n",
    "\n",
    "\r",
    ",",
    ",",
    ",",
    ";",
    "\t",
    "\"",
    " ",
    "a",
    "b",
    "x",
    "é",
    "0",
    "1",
    "12",
    "2024",
    "99999999999",
    ".",
    "-",
    "+",
    "/",
    ":",
    "(",
    ")",
    "=",
    "e",
    "e308",
    "inf",
    "NA",
    "true",
    "Jan",
    "T",
    "Z",
    "pm",
    "2024-01-31",
    "07:30:00",
    "\u{1f}",
    "\u{a0}",
    "\u{1b}",
    "\0",
    "'",
];
const SCALES: &[&str] = &[
    "nominal",
    "numbers",
    "cross",
    "boolean",
    "bins",
    "bins:1",
    "quantiles:3",
    "ordinal",
    "ordinal:a,b",
    "interordinal",
    "dichotomic",
    "dichotomic:1",
    "list",
    "date,hour",
    "names",
    "object",
    "skip",
];

fn text(most: usize) -> impl Strategy<Value = String> {
    vec(select(PIECES), 0..most).prop_map(|pieces| pieces.concat())
}

fn check(format: Format, bytes: &[u8], scales: &[&str]) {
    if let Err(error) = Reader::new().format(format).tables(scaled(scales)).read("a", bytes) {
        let message = error.to_string();
        assert!(message.len() < 1200 && !message.contains(char::is_control), "{message}");
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn any_text_as_a_table(text in text(40), scale in select(SCALES)) {
        for format in [Format::Csv, Format::Pairs, Format::Baskets, Format::JsonLines] {
            check(format, text.as_bytes(), &[]);
        }
        check(Format::Csv, format!("a,b\n{text}").as_bytes(), &[&format!("b={scale}")]);
    }

    #[test]
    fn any_cells_under_any_scale(cells in vec(text(4), 0..30), scale in select(SCALES)) {
        let line = |cell| format!("{{\"a\": {}}}\n", serde_json::Value::from(cell));
        let lines: String = cells.into_iter().map(line).collect();
        check(Format::JsonLines, lines.as_bytes(), &[]);
        check(Format::JsonLines, lines.as_bytes(), &[&format!("a={scale}")]);
    }

    #[test]
    fn a_changed_byte_in_a_binary_file(at: Index, byte: u8) {
        for (format, bytes) in [(Format::Xlsx, typed::BOOK), (Format::Parquet, typed::PARQUET)] {
            let mut bytes = bytes.to_vec();
            *at.get_mut(&mut bytes) = byte;
            check(format, &bytes, &[]);
        }
    }

    #[test]
    fn any_text_as_a_time(start in "|2024-01-31|1/2/2024 7:30|1706729400|Wed, 3 ", text in text(8)) {
        for order in [None, Some(DateOrder::DayFirst)] {
            let _ = Clock::default().order(order).parse(format!("{start}{text}").as_bytes());
        }
    }

    #[test]
    fn a_scale_that_parses_reads_back_from_toml(
        column in text(4),
        kind in select(SCALES),
        rest in text(6),
    ) {
        for text in [format!("{column}={kind}{rest}"), format!("{column}={kind}:{rest}")] {
            if let Ok((column, scale)) = Scale::assignment(&text) {
                let mut scales = Scales::new();
                scales.add_missing(&rest);
                scales.set(column, scale);
                prop_assert_eq!(scales.to_string().parse(), Ok(scales));
            }
        }
    }
}
