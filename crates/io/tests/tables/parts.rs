//! A table that is learned from and summarised in parts, against the same table read whole.

use concepta_core::Summary;
use concepta_io::scale::Scale;
use concepta_io::table::{Census, CensusError, Options, Recipe, Record, Summariser, Uniter};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{scaled, seeded, try_read};

type Rows = Vec<Vec<String>>;

fn header(rows: &Rows) -> Vec<String> {
    ["a", "b", "user_id"][..rows[0].len()].iter().map(|&name| name.into()).collect()
}

fn whole(rows: &Rows, options: &Options) -> Option<Summary> {
    let line = |row: &Vec<String>| format!("\"{}\"\n", row.join("\",\""));
    let text: String = [header(rows)].iter().chain(rows).map(line).collect();
    let mut options = options.clone();
    (options.header, options.delimiter) = (Some(true), Some(b','));
    try_read("a.csv", text, options).ok().as_ref().map(Summary::of)
}

/// Deals the rows out in turn.
fn dealt(rows: &Rows, count: usize) -> impl Iterator<Item = impl Iterator<Item = Record>> {
    (0..count).map(move |part| rows.iter().skip(part).step_by(count).map(Record::from_iter))
}

fn census(rows: &Rows, count: usize, options: &Options) -> Census {
    let empty = Census::new(&header(rows), options);
    dealt(rows, count).fold(empty.clone(), |so_far, records| {
        let mut part = empty.clone();
        records.for_each(|record| part.add(&record).unwrap());
        part.merge(&Census::from_bytes(&so_far.to_bytes()).unwrap());
        part
    })
}

fn recipe(rows: &Rows, count: usize, options: &Options) -> Result<Recipe, CensusError> {
    let census = census(rows, count, options);
    Ok(census.learn(&census.table("parts", options)?, options)?.1)
}

fn in_parts(rows: &Rows, count: usize, options: &Options) -> Option<Summary> {
    let recipe = recipe(rows, count, options).ok()?.to_bytes();
    let (mut summary, mut shuffled) = (Summary::new(), Vec::<(String, Vec<String>)>::new());
    for mut records in dealt(rows, count) {
        let mut part = Summariser::new(Recipe::from_bytes(&recipe).unwrap()).unwrap();
        records.try_for_each(|record| part.add(&record)).ok()?;
        part.hand_over(|key, names| shuffled.push((key.into(), names.map(String::from).collect())));
        summary.merge(&part.finish()).unwrap();
    }
    shuffled.sort();
    let mut uniter = Uniter::default();
    for (key, names) in &shuffled {
        uniter.add(key, names.iter().map(String::as_str)).unwrap();
    }
    summary.merge(&uniter.finish().unwrap()).unwrap();
    Some(summary)
}

fn column(rows: usize) -> impl Strategy<Value = Vec<String>> {
    let kinds = vec![
        "red|blue| red |é|e\u{301}|",
        "[0-3]|4\\.0|NA|",
        "[0-9]{1,2}(\\.5)?|",
        "x|1|0|",
        "0",
        "Yes|No|",
        "[a-z]{8}",
        "[1-9][0-9]{5}",
        "2024-0[1-3]-0[1-3]",
        "(0[1-2]|2[0-1])/0[1-2]/2024",
        "0\\.[0-9]|1",
        "[0-9],5|\\?",
        "(\x1f[a-c])*",
        "",
    ];
    prop::sample::select(kinds).prop_flat_map(move |kind| vec(kind, rows))
}

fn tables() -> impl Strategy<Value = Rows> {
    let columns = (1..50_usize).prop_flat_map(|rows| vec(column(rows), 2..4));
    columns.prop_map(|all| {
        (0..all[0].len()).map(|row| all.iter().map(|it| it[row].clone()).collect()).collect()
    })
}

fn options() -> impl Strategy<Value = Options> {
    let given = [
        "a=object",
        "a=nominal",
        "a=skip",
        "a=names",
        "b=nominal",
        "b=quantiles:3",
        "b=ordinal",
        "b=dichotomic",
        "b=bins:2,30",
        "b=month",
        "b=degree",
        "b=fuzzy:low=0,high=50",
        "b=cross",
    ];
    let given = prop::sample::subsequence(given.to_vec(), 0..3);
    (given, prop::bool::weighted(0.2), prop::bool::weighted(0.2)).prop_map(
        |(given, misses, picks)| {
            let mut options = scaled(&given);
            options.columns = picks.then(|| vec!["b".into()]);
            if misses {
                options.scales.add_missing("?");
            }
            options
        },
    )
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn parts_give_what_the_whole_gives(mut rows in tables(), count in 1..6_usize, options in options()) {
        // Delimited text has no way to write a row with no values.
        rows.retain(|row| row.iter().any(|cell| !cell.trim().is_empty()));
        prop_assume!(!rows.is_empty());
        prop_assert_eq!(in_parts(&rows, count, &options), whole(&rows, &options));
    }
}

fn numbered(count: usize, cells: impl Fn(usize) -> [String; 2]) -> Rows {
    (0..count).map(|row| cells(row).into()).collect()
}

fn unlearned(rows: &Rows, options: &Options) -> Vec<(String, Scale)> {
    match recipe(rows, 3, options) {
        Err(CensusError::Unlearned(columns)) => columns,
        other => panic!("{other:?}"),
    }
}

#[test]
fn quantiles_are_learned_only_where_the_whole_would_take_no_sample() {
    let measured = |count| {
        numbered(count, |row| [format!("{}", row % 900), format!("{}.5", row * row % 7919)])
    };
    let (options, rows) = (Options::default(), measured(32_768));
    assert_eq!(in_parts(&rows, 3, &options).unwrap(), whole(&rows, &options).unwrap());
    let (options, rows) = (scaled(&["b=bins:9"]), measured(40_000));
    assert_eq!(in_parts(&rows, 3, &options).unwrap(), whole(&rows, &options).unwrap());
    let refused = unlearned(&rows, &Options::default());
    assert!(
        matches!(&refused[..], [(name, Scale::Bins(limits))] if name == "b" && limits.len() == 3)
    );
}

#[test]
fn a_column_of_too_many_values_needs_a_scale() {
    let code = |row| if row == 777 { "none".into() } else { format!("{row}.0") };
    let rows = numbered(Census::MOST_VALUES + 1, |row| [code(row), format!("text {row}")]);
    let options = scaled(&["a=nominal"]);
    assert_eq!(unlearned(&rows, &options), [("b".into(), Scale::Skip)]);
    assert_eq!(census(&rows, 1, &options), census(&rows, 4, &options));

    // The one word keeps `4.0` from being read as `4`, even if its hash leaves it uncounted.
    for word in ["none", "nil", "void", "blank"] {
        let (options, mut rows) = (scaled(&["a=nominal", "b=skip"]), rows.clone());
        rows[777][0] = word.into();
        assert_eq!(
            recipe(&rows, 2, &options).unwrap().scales().unwrap().get("a"),
            Some(&Scale::Nominal)
        );
    }
}
