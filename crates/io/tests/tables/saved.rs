//! Files as people save them give the clean file's context, or an error with its line.

use concepta_io::scale::{DateOrder, Decimal};
use concepta_io::table::{Note, Options};
use concepta_io::{Input, Loaded, Reader, limits};

use crate::{attributes, error, read, rows, try_read};

const CLEAN: &str = "name,town,size,open,since\n\
                     Zoë,Besançon,1.5,true,2024-01-31\n\
                     Léa,Orléans,1200,false,2024-02-01\n\
                     René,Besançon,-3,true,2024-02-01\n";

fn notes(text: &str) -> Vec<Note> {
    match Reader::new().load(Input::new("a.csv", text.as_bytes()).unwrap()).unwrap() {
        Loaded::Table(table) => table.notes().into(),
        Loaded::Context(_, notes) => notes,
    }
}

#[test]
fn other_spellings_of_one_table() {
    let semicolons = CLEAN.replace(',', ";");
    let dates = |first, second| CLEAN.replace("2024-01-31", first).replace("2024-02-01", second);
    let quoted = |line: &str| format!("\"{}\"\n", line.replace(',', "\", \""));
    let texts = [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.trim_end().into(),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " , "),
        CLEAN.replace('\n', ",\n"),
        CLEAN.replace('\n', "\n\n,,,,\n"),
        CLEAN.lines().map(quoted).collect(),
        CLEAN.replacen("name,", "", 1),
        CLEAN.replace("1200", "\"1,200\""),
        CLEAN.replace("-3,true", "−3.0,YES"),
        CLEAN.replacen("ç", "c\u{327}", 1),
        semicolons.replace("1.5", "1,5").replace("1200", "1.200"),
        format!("sep=;\n{semicolons}"),
        format!("Shops\n\n{CLEAN}"),
        format!("Shops,,,,\nExported:,2024-03-01,,,\n{CLEAN}"),
        format!("# all shops, large, small\n{CLEAN}"),
        dates("31/01/2024", "01/02/2024"),
        dates("1/31/2024", "2/1/2024"),
        dates("31.01.2024", "1 Feb 2024"),
    ];
    let utf_16 = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows_1252 = CLEAN.chars().map(|c| c as u8).collect();
    let expected = rows(&read(CLEAN, &[]));
    assert_eq!(expected[0], "Zoë: town=Besançon size=1.5 open=true since=2024-01-31");
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf_16, windows_1252]) {
        let found = try_read("a.csv", &bytes, Options::default());
        let found = found.map(|context| rows(&context)).map_err(|error| error.to_string());
        assert_eq!(found, Ok(expected.clone()), "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn what_is_passed_over_is_noted() {
    assert_eq!(notes(CLEAN), []);
    let expected = [
        Note::Title { header: 3 },
        Note::EmptyRows { count: 2, first: 2 },
        Note::Total { line: 8 },
    ];
    assert_eq!(notes(&format!("Shops\n\n{CLEAN},,,,\nTotal,,1198.5,,\n")), expected);
    assert_eq!(notes("5.1,3.5,iris\n4.9,3,iris\n"), [Note::HeaderLikeData]);
}

#[test]
fn a_bad_row_is_reported_with_its_line() {
    for ending in ["\n", "\r\n", "\r"] {
        for (row, problem) in [
            ("p,q", "expected 3 cells, found 2"),
            ("p,q,r,s", "expected 3 cells, found 4"),
            ("p,q,\"r", "expected a closing quote"),
            ("p,q,\"r\nk,l,\"m\"", "expected a closing quote"),
        ] {
            let text = format!("a,b,c\nk,\"two\nlines\",m\n\nk,l,m\n{row}\nk,l,m\nk,l,m\n");
            let message = error(text.replace('\n', ending), &[]);
            assert!(message.starts_with(&format!("a.csv:6: {problem}")), "{message}");
        }
    }
    assert!(error("a,b,a\nk,l,m\n", &[]).contains("`a` twice"));
}

#[test]
fn a_long_row_is_refused() {
    for start in ["", "\""] {
        let text = format!("a,b\nk,l\n{start}{}", "x".repeat(limits::LINE_BYTES + 1));
        assert!(error(text, &[]).starts_with("a.csv:3: more than the limit"));
    }
}

#[test]
fn what_can_be_read_in_two_ways_needs_an_option() {
    let (numbers, dates) = ("k;n\nk;1.200\nk;800\n", "k,d\nk,01/02/2024\nk,\n");
    assert!(error(numbers, &[]).contains(":2: column `n` holds `1.200`, which can have a decimal"));
    assert!(error(dates, &["d=month"]).contains("day or the month first"));

    let mut options = crate::scaled(&["d=month"]);
    options.notation.decimal = Some(Decimal::Comma);
    options.notation.dates = Some(DateOrder::DayFirst);
    let read = |text| try_read("a.csv", text, options.clone()).unwrap();
    assert_eq!(attributes(&read(numbers)), ["k=k", "n=800", "n=1200"]);
    assert_eq!(attributes(&read(dates)), ["k=k", "d.month=February"]);
}

#[test]
fn other_delimiters_inside_cells_do_not_mislead() {
    for (text, last) in [
        ("name,tags\np,a;b;c\nq,d;e;f\nr,g;h;i\n", "tags=g;h;i"),
        ("full name;home town\nAnn Lee;New York\nBo Ek;San Jose\n", "home town=San Jose"),
        ("k;a;b\nk;1,5;2,5\nk;3,5;4,5\n", "b=4.5"),
        ("k;day\nk;a/b/c\nk;d/e/f\n", "day=d/e/f"),
        ("k\tplace\nk\tRome, Italy\nk\tOslo, Norway\n", "place=Oslo, Norway"),
        ("k,tags\nk,a|b\nk,c|d\n", "tags=c|d"),
        ("k,size\nk,5\" nail\nk,it's\n", "size=it's"),
    ] {
        assert_eq!(attributes(&read(text, &[])).last(), Some(&last), "{text}");
    }
}

#[test]
fn other_spellings_of_marks_count_only_in_a_cross_table() {
    for (yes, no) in [("•", ""), ("x", "–"), ("oui", "non"), ("WAHR", "FALSCH"), ("ü", "-")] {
        let text = format!("n;a;b\np;{yes};{no}\nq;{no};{yes}\n");
        assert_eq!(rows(&read(text, &[])), ["p: a", "q: b"]);
    }
    let context = read("n,a,b\np,yes,red\nq,-,red\nr,no,red\n", &[]);
    assert_eq!(attributes(&context), ["a=yes", "a=-", "a=no", "b=red"]);
}

#[test]
fn names_that_all_read_as_captions_stay_objects_after_a_gap() {
    assert_eq!(rows(&read(",a,b\np:,x,\n\nq:,,x\n", &[])), ["p:: a", "q:: b"]);
}

#[test]
fn a_legend_is_no_object_only_under_an_empty_row() {
    let table = ",a,b\np,x,\nq,,x\n";
    for footer in ["Source: a book,,\n", "Legend:,x,applies\n\nx = applies\n"] {
        let text = format!("{table}\n{footer}");
        assert_eq!(rows(&read(&text, &[])), ["p: a", "q: b"]);
        assert!(matches!(notes(&text)[0], Note::Footer { line: 5, .. }));
    }
    for (rest, objects) in [
        ("\nOther:,x,x\n", 3),
        ("\nOther:,red,tall\n", 3),
        ("\"r\ns\",x,\nt: u,,\n", 4),
        ("\nr,,\n", 3),
        ("\nBirds:,,\nr,x,\n", 4),
        ("\nr,x,\n\ns: t,,\n", 4),
    ] {
        assert_eq!(read(format!("{table}{rest}"), &[]).object_count(), objects, "{rest}");
    }
    assert_eq!(notes(&format!("{table}Source: a book,,\n")), [Note::Caption { line: 4 }]);
}

#[test]
fn a_row_of_groups_above_a_cross_table_is_a_title() {
    let text = "name,motion,,size,,old\n,flows,stands,big,small,\np,x,,x,,x\nq,,x,,x,\n";
    assert_eq!(rows(&read(text, &[])), ["p: flows big old", "q: stands small"]);
    assert_eq!(notes(text), [Note::Title { header: 2 }]);
    let text = "name,size,,age,\n,low,high,low,high\np,x,,,x\nq,,x,x,\n";
    assert_eq!(rows(&read(text, &[])), ["p: size low age high", "q: size high age low"]);
}
