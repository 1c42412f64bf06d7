//! Each scale against its definition.

use std::collections::BTreeSet;

use concepta_io::scale::{Scale, Scales};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;

use crate::{attributes, read, rows, scaled, seeded, table, try_read};

/// Whether a value has the attribute, going by the attribute's name alone.
fn holds(name: &str, value: i32) -> bool {
    let (before, after) = name.split_once('v').unwrap();
    let (sign, limit) = after.split_at(after.find(|c| !"<>=!".contains(c)).unwrap());
    let limit: i32 = limit.parse().unwrap();
    let above = before.strip_suffix("<=").is_none_or(|low| low.parse::<i32>().unwrap() <= value);
    above
        && match sign {
            "<" => value < limit,
            "<=" => value <= limit,
            ">=" => value >= limit,
            "=" => value == limit,
            _ => value != limit,
        }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn an_object_has_exactly_the_attributes_whose_names_are_true_of_it(
        values in vec(proptest::option::weighted(0.9, -9..9), 1..40),
        limits in btree_set(-9..9, 1..5),
    ) {
        let cell = |value: Option<i32>| value.map(|value| value.to_string()).unwrap_or_default();
        let text = table(",v", values.len(), |row| format!("{row},{}", cell(values[row])));
        let list = limits.iter().map(i32::to_string).collect::<Vec<_>>().join(",");
        let distinct: BTreeSet<_> = values.iter().flatten().copied().collect();
        let below = |levels: &BTreeSet<i32>, value| levels.range(..=value).count();
        let both = |levels: &BTreeSet<i32>, value| levels.len() + usize::from(levels.contains(&value));
        let scales: [(String, &dyn Fn(i32) -> usize); 8] = [
            ("nominal".into(), &|_| 1),
            ("quantiles:3".into(), &|_| 1),
            (format!("bins:{list}"), &|_| 1),
            (format!("dichotomic:{}", limits.first().unwrap()), &|_| 1),
            (format!("ordinal:{list}"), &|value| below(&limits, value)),
            ("ordinal".into(), &|value| below(&distinct, value)),
            (format!("interordinal:{list}"), &|value| both(&limits, value)),
            ("interordinal".into(), &|value| both(&distinct, value)),
        ];
        for (scale, count) in scales {
            let context = read(&text, &[&format!("v={scale}")]);
            for (object, value) in context.objects().zip(&values) {
                let has = context.object_intent(object);
                prop_assert_eq!(has.len(), value.map_or(0, count), "{}", scale);
                for id in context.attributes() {
                    let is_true = value.is_some_and(|value| holds(context.attribute_name(id), value));
                    prop_assert_eq!(has.contains(&id), is_true, "{}", scale);
                }
            }
            prop_assert!(context.attributes().all(|id| !context.extent(&[id]).is_empty()));
        }
    }
}

#[test]
fn words_in_order_lists_and_truths() {
    let sizes = read(",v\np,M\nq,S\n", &["v=interordinal:S,M,L"]);
    assert_eq!(rows(&sizes), ["p: v>=S v>=M v<=M v<=L", "q: v>=S v<=S v<=M v<=L"]);
    let text = ",v\np,a; b/c|a\nq,;\n";
    assert_eq!(rows(&read(text, &["v=list"])), ["p: v=a v=b/c", "q:"]);
    assert_eq!(attributes(&read(text, &["v=list:/"])), ["v=a; b", "v=c|a", "v=;"]);
    assert_eq!(
        rows(&read(",v\np,No\nq,TRUE\nr,\n", &["v=dichotomic"])),
        ["p: v=No", "q: v=Yes", "r:"]
    );
}

#[test]
fn parts_of_a_time_are_those_in_the_zone() {
    let mut options = scaled(&["t=weekday,hour,month"]);
    options.scales.set_timezone("America/New_York").unwrap();
    let text = ",t\np,2024-07-01T02:00Z\nq,2024-01-01 02:00\nr,NA\n";
    let expected = [
        "p: t.month=June t.weekday=Sunday t.hour=22",
        "q: t.month=January t.weekday=Monday t.hour=2",
        "r:",
    ];
    assert_eq!(rows(&try_read("a.csv", text, options).unwrap()), expected);
}

#[test]
fn wrong_scales_are_refused() {
    for text in [
        "",
        "bin",
        "bins:",
        "bins:2,1",
        "bins:1,1",
        "bins:a",
        "bins:nan",
        "quantiles:1",
        "ordinal:a,a",
        "ordinal:3,2",
        "list:",
        "hour:1",
        "hour,",
        "skip:x",
        "boolean:yes",
    ] {
        assert!(text.parse::<Scale>().is_err(), "{text}");
    }
    assert_eq!(Scale::assignment("a=b=list:="), Ok(("a=b".into(), Scale::List(Some("=".into())))));
    for text in ["temp = 'skip'", "[columns]\ntemp = 4", "timezone = 'Mars'", "missing = [1]", "["]
    {
        assert!(text.parse::<Scales>().is_err(), "{text}");
    }
}

#[test]
fn scales_unite_unless_a_name_would_change_its_meaning() {
    let united = |first: &str, second: &str| {
        let mut scales = scaled(&[first]).scales;
        scales.unite(&scaled(&[second]).scales).ok().map(|()| scales.get("v").unwrap().to_string())
    };
    for (first, second, expected) in [
        ("v=bins:1", "v=bins:1.0", Some("bins:1")),
        ("v=bins:1", "v=skip", Some("bins:1")),
        ("v=numbers", "v=nominal", Some("nominal")),
        ("v=bins:1", "v=bins:2", None),
        ("v=bins:1", "v=numbers", None),
        ("v=cross", "v=nominal", None),
    ] {
        assert_eq!(united(first, second).as_deref(), expected);
        assert_eq!(united(second, first).as_deref(), expected);
    }
}
