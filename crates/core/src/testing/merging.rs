//! Merges against the definition, and their laws.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use super::oracle::Picture;
use super::seeded;
use super::tables::name;
use crate::{Algorithm, Context, Error, Lattice, Miner};

/// Named rows, and an order for all the attributes of the table.
type Part = (BTreeMap<usize, BTreeSet<usize>>, Vec<usize>, u64);

/// Parts draw from few objects and attributes, so they share some, and now and then all or none.
fn part() -> impl Strategy<Value = Part> {
    let rows =
        prop::collection::btree_map(0..9usize, prop::collection::btree_set(0..7usize, 0..5), 0..6);
    let order = prop::sample::subsequence((0..8).collect::<Vec<_>>(), 0..8).prop_shuffle();
    (rows, order, prop_oneof![3 => Just(0), 1 => 1..4u64])
}

fn lattice((rows, order, min_support): &Part) -> Lattice {
    let mut context = Context::new();
    context.add_attributes(order.iter().copied().map(name));
    for (object, row) in rows {
        let row = context.add_attributes(row.iter().copied().map(name));
        context.add_object(&format!("g{object}"), &row);
    }
    Miner::new().min_support(*min_support).lattice(context).unwrap()
}

type Crosses = (BTreeSet<String>, BTreeMap<String, BTreeSet<String>>);

/// The attributes and each object's, by name.
fn crosses(lattice: &Lattice) -> Crosses {
    let context = lattice.context();
    let names = |ids: &[_]| ids.iter().map(|&id| context.attribute_name(id).to_owned()).collect();
    let row =
        |object| (context.object_name(object).into_owned(), names(context.object_intent(object)));
    let rows: BTreeMap<_, _> = context.objects().map(row).collect();
    assert_eq!(rows.len(), context.object_count());
    (names(&context.attributes().collect::<Vec<_>>()), rows)
}

fn miner() -> impl Strategy<Value = (Algorithm, u64)> {
    let algorithms = vec![Algorithm::Auto, Algorithm::Batch, Algorithm::AddAtom];
    (prop::sample::select(algorithms), prop_oneof![3 => Just(0), 1 => 1..4u64])
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_merge_is_the_lattice_of_the_union(parts in prop::collection::vec(part(), 0..4), (algorithm, least) in miner()) {
        let lattices: Vec<_> = parts.iter().map(lattice).collect();
        let mut union = Crosses::default();
        for (attributes, rows) in lattices.iter().map(crosses) {
            union.0.extend(attributes);
            rows.into_iter().for_each(|(object, row)| union.1.entry(object).or_default().extend(row));
        }
        let merged = Miner::new().algorithm(algorithm).min_support(least).merge(lattices).unwrap();
        prop_assert_eq!(crosses(&merged), union);
        prop_assert_eq!(Picture::of(&merged), Picture::of_context(merged.context()).iceberg(least as u32, None));
    }

    #[test]
    fn merging_is_commutative_associative_and_idempotent(a in part(), b in part(), c in part(), (algorithm, _) in miner()) {
        let [a, b, c] = [&a, &b, &c].map(lattice);
        let merge = |x: &Lattice, y: &Lattice| Miner::new().algorithm(algorithm).merge([x.clone(), y.clone()]).unwrap();
        let facts = |lattice: &Lattice| (crosses(lattice), lattice.len(), lattice.edge_count());
        prop_assert_eq!(facts(&merge(&a, &b)), facts(&merge(&b, &a)));
        prop_assert_eq!(facts(&merge(&merge(&a, &b), &c)), facts(&merge(&a, &merge(&b, &c))));
        let both = merge(&a, &b);
        prop_assert_eq!(Picture::of(&merge(&both, &both)), Picture::of(&both));
    }
}

fn from_file(source: u64, rows: &[(&str, &str)]) -> Context {
    let mut context =
        Context::from_rows(rows.iter().map(|&(name, row)| (name, row.split_whitespace())));
    context.set_source(source);
    context
}

fn merged(mut a: Context, b: &Context) -> Result<usize, Error> {
    a.merge(b).map(|()| a.object_count())
}

#[test]
fn rows_without_names_are_the_same_only_in_the_same_file() {
    let rows = [("", "a"), ("", "b")];
    assert_eq!(merged(from_file(1, &rows), &from_file(1, &rows)), Ok(2));
    assert_eq!(merged(from_file(1, &rows), &from_file(2, &rows)), Ok(4));
    let mut twice = from_file(1, &rows);
    twice.append(&from_file(1, &rows)).unwrap();
    assert_eq!(merged(twice.clone(), &twice), Ok(4));
}

#[test]
fn objects_added_to_two_copies_are_different() {
    let mut a = Context::from_rows([("", ["x"])]);
    let mut b = a.clone();
    a.add_object("", &[]);
    b.add_object("", &[]);
    assert_eq!(merged(a, &b), Ok(3));
}

#[test]
fn a_removed_row_comes_back_once() {
    let file = from_file(1, &[("", "a"), ("", "b"), ("", "c")]);
    let mut edited = file.clone();
    edited.remove_object(file.objects_named("2")[0]);
    edited.add_object("", &[]);
    edited.merge(&file).unwrap();
    assert_eq!(merged(edited.clone(), &file), Ok(4));
    assert_eq!(edited.object_intent(edited.objects_named("2")[0]), [file.attribute("b").unwrap()]);
}

#[test]
fn a_shared_name_is_ambiguous_only_against_another_table() {
    let frogs = from_file(1, &[("frog", "a"), ("frog", "b")]);
    let ambiguous = Err(Error::AmbiguousName { name: "frog".into() });
    assert_eq!(merged(frogs.clone(), &frogs), Ok(2));
    assert_eq!(merged(frogs.clone(), &from_file(2, &[("toad", "a")])), Ok(3));
    assert_eq!(merged(frogs.clone(), &from_file(2, &[("frog", "c")])), ambiguous);
    assert_eq!(merged(from_file(2, &[("frog", "c")]), &frogs), ambiguous);
}

/// Tables 1 to 3 of the paper on merging lattices.
#[test]
fn the_papers_example_has_its_six_concepts() {
    let first = from_file(1, &[("television", "screen"), ("phone", "screen battery")]);
    let second = from_file(2, &[("remote", "battery"), ("notebook", "battery camera")]);
    let lattice =
        Miner::new().merge([first, second].map(|part| Lattice::build(part).unwrap())).unwrap();
    let told = |id| {
        let concept = lattice.concept(id);
        let objects: Vec<_> =
            concept.extent().iter().map(|&id| lattice.context().object_name(id)).collect();
        format!(
            "{}: {}",
            concept.attribute_names().collect::<Vec<_>>().join(" "),
            objects.join(" ")
        )
    };
    let expected = [
        ": television phone remote notebook",
        "battery: phone remote notebook",
        "screen: television phone",
        "screen battery: phone",
        "battery camera: notebook",
        "screen battery camera: ",
    ];
    assert_eq!(lattice.listing().into_iter().map(told).collect::<Vec<_>>(), expected);
    assert_eq!(lattice.edge_count(), 7);
}
