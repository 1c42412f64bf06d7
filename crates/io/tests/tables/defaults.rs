//! What becomes of a table that is given no options.

use concepta_io::table::Options;
use concepta_io::{Format, Reader};

use crate::{attributes, error, read, rows, scaled, table, try_read};

#[test]
fn a_cross_table_keeps_its_columns_even_if_empty() {
    let context = read("n,a,b,c\n1,X,no,.\n2,TRUE,yes,0\n", &[]);
    assert_eq!(attributes(&context), ["a", "b", "c"]);
    assert_eq!(rows(&context), ["1: a", "2: a b"]);
    assert_eq!(rows(&read("a,b\n1,0\n1,1\n0,0\n", &[])), ["1: a", "2: a b", "3:"]);
}

#[test]
fn the_first_column_names_the_objects_if_it_is_distinct_text_or_has_no_header() {
    assert_eq!(rows(&read("n,c\np,red\nq,red\n", &[])), ["p: c=red", "q: c=red"]);
    assert_eq!(rows(&read("n,c\np,red\np,red\n", &[])), ["1: n=p c=red", "2: n=p c=red"]);
    assert_eq!(rows(&read("n,c\n7,red\n8,red\n", &[])), ["1: n=7 c=red", "2: n=8 c=red"]);
    for header in [",c", "c"] {
        assert_eq!(rows(&read(format!("{header}\n7,red\n7,tan\n"), &[])), ["7: c=red", "7: c=tan"]);
    }
}

#[test]
fn up_to_ten_numbers_are_values_and_more_are_quartiles() {
    let numbers = |count| read(table("n", 100, |row| format!("{}", row % count + 1)), &[]);
    assert_eq!(numbers(10).attribute_count(), 10);
    assert_eq!(attributes(&numbers(100)), ["n<26", "26<=n<50", "50<=n<76", "n>=76"]);
    assert_eq!(attributes(&read("n\n10\n4.0\n4\nNA\n007\n", &[])), ["n=4", "n=10", "n=007"]);
}

#[test]
fn words_for_nothing_are_values_only_among_text() {
    let text = "k,n,t\nk,1,None\nk,NaN,NA\nk,null,?\n";
    assert_eq!(attributes(&read(text, &[])), ["k=k", "n=1", "t=None", "t=NA", "t=?"]);
    let mut options = Options::default();
    options.scales.add_missing("?");
    assert_eq!(try_read("a.csv", text, options).unwrap().attribute("t=?"), None);
}

#[test]
fn ids_and_free_text_are_skipped_unless_asked_for() {
    let text = table("UserId,k,remark", 30, |row| format!("{row},a,said {row}"));
    assert_eq!(attributes(&read(&text, &[])), ["k=a"]);
    assert_eq!(read(&text, &["remark=nominal"]).attribute_count(), 31);
    let mut options = Options::default();
    options.columns = Some(vec!["REMARK".into()]);
    assert_eq!(try_read("a.csv", text, options).unwrap().attribute_count(), 30);
}

#[test]
fn a_word_among_many_numbers_is_an_error_and_among_few_a_value() {
    let with_word = |count| {
        table("k,n", 40, |row| match row {
            30 => "k,more".into(),
            _ => format!("k,{}", row % count),
        })
    };
    assert_eq!(
        error(with_word(20), &[]),
        "a.csv:32: column `n` holds `more`, which is not a number"
    );
    assert_eq!(attributes(&read(with_word(2), &[])), ["k=k", "n=0", "n=1", "n=more"]);
}

#[test]
fn rows_with_one_key_are_one_object() {
    let text = "who,item\nann,tea\nbob,tea\nann,jam\nann,tea\ncy,\n";
    assert_eq!(
        rows(&read(text, &["who=object"])),
        ["ann: item=tea item=jam", "bob: item=tea", "cy:"]
    );
    assert!(
        error("who,item\nann,tea\n,jam\n", &["who=object"]).starts_with("a.csv:3: column `who`")
    );
}

#[test]
fn pairs_and_baskets() {
    let read = |format, text: &str| Reader::new().format(format).read("a", text.as_bytes());
    for start in ["", "object,attribute\n", "Orders\n\nuser_id,bought\n"] {
        let context = read(Format::Pairs, &format!("{start}p,a\nq,b\np,b\nr,\n")).unwrap();
        assert_eq!(rows(&context), ["p: a b", "q: b", "r:"]);
    }
    for bad in ["p,a\nq,b,c\n", "p,a\n,b\n"] {
        assert_eq!(read(Format::Pairs, bad).unwrap_err().line, Some(2));
    }
    for delimiter in [",", ";", "\t"] {
        let text = "whole milk,rye bread\ntea\nrye bread, tea,tea,\n".replace(',', delimiter);
        let expected = ["1: whole milk rye bread", "2: tea", "3: rye bread tea"];
        assert_eq!(rows(&read(Format::Baskets, &text).unwrap()), expected, "{text}");
    }
}

#[test]
fn a_scale_that_does_not_suit_says_why() {
    let text = "k,c\nk,red\nk,tan\nk,blue\n";
    for (scale, why) in [
        ("c=ordinal", "list them"),
        ("c=ordinal:red,tan", "a.csv:4: column `c` holds `blue`"),
        ("c=dichotomic", "more than two values"),
        ("c=quantiles", "a.csv:2: column `c` holds `red`, which is not a number"),
        ("c=cross", "not a cross mark"),
        ("c=hour", "not a date"),
    ] {
        let message = try_read("a.csv", text, scaled(&[scale])).unwrap_err().to_string();
        assert!(message.contains(why), "{message}");
    }
}
