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
