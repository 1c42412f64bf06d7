//! Clarifying and reducing, against their definitions.

use proptest::prelude::*;

use super::oracle::Set;
use super::seeded;
use super::tables::{Table, any_shape, name};
use crate::{Context, Lattice};

fn columns(table: &Table) -> Vec<Set> {
    let holders = |m| (0..table.rows.len()).filter(|&g| table.rows[g].contains(&m)).collect();
    (0..table.attributes).map(holders).collect()
}

fn firsts(sets: &[Set], _universe: usize) -> Vec<usize> {
    (0..sets.len()).filter(|&place| !sets[..place].contains(&sets[place])).collect()
}

fn irreducibles(sets: &[Set], universe: usize) -> Vec<usize> {
    let meet_above = |set: &Set| {
        let above = sets.iter().filter(|other| *other != set && other.is_superset(set));
        above.fold((0..universe).collect::<Set>(), |meet, other| &meet & other)
    };
    firsts(sets, universe).into_iter().filter(|&p| meet_above(&sets[p]) != sets[p]).collect()
}

/// Checks that `part` is the table cut down to the rows and columns that `keep` picks.
fn check(table: &Table, part: &Context, keep: fn(&[Set], usize) -> Vec<usize>) {
    let objects = keep(&table.rows, table.attributes);
    let attributes = keep(&columns(table), table.rows.len());
    assert!(
        part.attributes().map(|id| part.attribute_name(id)).eq(attributes.iter().map(|&m| name(m)))
    );
    assert!(part.objects().map(|id| part.origin(id).position as usize).eq(objects.iter().copied()));
    for (object, &place) in part.objects().zip(&objects) {
        let held = part.object_intent(object).iter().map(|id| attributes[id.index()]);
        assert!(held.eq(attributes.iter().copied().filter(|m| table.rows[place].contains(m))));
    }
    let size = |context| Lattice::build(context).map(|l| (l.len(), l.edge_count())).unwrap();
    assert_eq!(size(part.clone()), size(table.context()));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn clarifying_keeps_the_first_of_equal_rows_and_columns(table in any_shape()) {
        check(&table, &table.context().clarified(), firsts);
    }

    #[test]
    fn reducing_keeps_the_irreducible_rows_and_columns(table in any_shape()) {
        check(&table, &table.context().reduced(), irreducibles);
    }
}
