//! Tables with too many distinct cells for codes, or too many rows for memory.

use concepta_io::table::Options;

use crate::{attributes, error, read, rows, table, try_read};

const ROWS: usize = 150_000;

#[test]
fn quartiles_of_sorted_numbers_come_from_all_of_them() {
    let context = read(table("n,m", ROWS, |row| format!("{row}.5,{}", row % 2 * row)), &[]);
    for name in &attributes(&context)[..4] {
        let share = context.extent(&[context.attribute(name).unwrap()]).len() * 100 / ROWS;
        assert!((22..28).contains(&share), "{name} has {share}%");
    }
}

#[test]
fn late_values_take_their_place_and_late_words_are_reported() {
    let text = table("n,k", ROWS, |row| format!("{},k", ROWS - row));
    let context = read(&text, &["n=bins:2,3,9000"]);
    assert_eq!(attributes(&context), ["n<2", "2<=n<3", "3<=n<9000", "n>=9000", "k=k"]);
    assert_eq!(rows(&context)[ROWS - 2], format!("{}: 2<=n<3 k=k", ROWS - 1));
    assert_eq!(read(format!("{text}NA,k\n"), &[]).object_count(), ROWS + 1);
    let message = error(format!("{text}\nsix,k\n"), &[]);
    assert!(
        message.starts_with(&format!("a.csv:{}: column `n` holds `six`", ROWS + 3)),
        "{message}"
    );
}

#[test]
fn names_ids_and_values_outlast_the_codes() {
    let filler = "words ".repeat(20);
    let text = table("name,order_id,remark,half", ROWS, |row| {
        format!("p{row},{row},{filler}{row},h{}", row / 2)
    });
    let context = read(text, &[]);
    assert_eq!(context.attribute_count(), ROWS / 2);
    assert!(
        rows(&context).into_iter().eq((0..ROWS).map(|row| format!("p{row}: half=h{}", row / 2)))
    );

    let crosses = read(table("n,a", ROWS, |row| format!("0{row},x")), &[]);
    assert!(rows(&crosses).into_iter().eq((0..ROWS).map(|row| format!("0{row}: a"))));
}

#[test]
fn a_key_of_json_lines_can_come_late() {
    let text = "{\"a\": 2}\n".repeat(5000) + "{\"b\": \"new\"}\n";
    let rows = rows(&try_read("a.jsonl", text, Options::default()).unwrap());
    assert_eq!(rows[4999..], ["5000: a=2", "5001: b=new"]);
}

#[test]
fn many_numbers_fall_into_their_bins_however_they_are_spelled() {
    let number = |row: usize| (row * 37 % 4001) as f64 / 8.0 - 250.0;
    let bin = |row| match number(row) {
        ..-0.125 => "n<-0.125",
        ..12.5 => "-0.125<=n<12.5",
        _ => "n>=12.5",
    };
    let spelled = |row| match (row % 4, number(row)) {
        (0, n) => format!("{n}"),
        (1, n) => format!("{n:.7}"),
        (2, n) => format!("{n:e}"),
        (_, n) => format!(" {n:+}"),
    };
    let text = table("n;k", 20_000, |row| spelled(row) + ";k");
    for text in [text.replace('.', ","), text] {
        let expected = (0..20_000).map(|row| format!("{}: {} k=k", row + 1, bin(row)));
        let found = rows(&read(text, &["n=bins:-0.125,12.5", "k=nominal"]));
        assert!(found.into_iter().eq(expected));
    }
}

#[test]
fn cells_of_one_byte_keep_their_values_before_and_after_a_longer_one() {
    for cells in [
        ["", "z", "a", "z", "", "za", "z", "b", "a"],
        ["ab", "a", "", "b", "a", "", "ab", "b", "c"],
    ] {
        let context = read(table("c,k", 9, |row| format!("{},k", cells[row])), &["c=nominal"]);
        let expected = cells.iter().zip(1..).map(|(cell, row)| match *cell {
            "" => format!("{row}: k=k"),
            _ => format!("{row}: c={cell} k=k"),
        });
        assert_eq!(rows(&context), expected.collect::<Vec<_>>());
        assert_eq!(context.attribute_count(), 5);
    }
}

#[test]
fn the_delimiter_of_very_long_rows_is_found() {
    let line = |cell: &dyn Fn(usize) -> String| (0..3000).map(cell).collect::<Vec<_>>().join(";");
    let header = line(&|column| format!("depth in metres, at place {column}"));
    let text = table(&header, 12, |row| line(&|column| ["x", ""][(row + column) % 2].into()));
    let context = read(text.replace('\n', "\r\n"), &[]);
    assert_eq!((context.object_count(), context.attribute_count()), (12, 3000));
}

#[test]
fn cells_of_many_lines_do_not_hide_the_delimiter() {
    let long = "one, two, three\n".repeat(1000);
    let text = table("k;x;y", 8, |row| format!("k{row};\"{long}end\";{}", row % 2));
    assert_eq!(read(text, &[]).object_count(), 8);
}
