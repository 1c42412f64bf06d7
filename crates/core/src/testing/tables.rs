//! Random contexts, in the shapes that reach each part of the engine.

use proptest::prelude::*;

use super::oracle::Set;
use crate::{AttributeId, Context};

#[derive(Clone, Debug)]
pub struct Table {
    pub attributes: usize,
    pub rows: Vec<Set>,
}

pub fn name(attribute: usize) -> String {
    format!("m{attribute}")
}

impl Table {
    pub fn context(&self) -> Context {
        let mut context = Context::new();
        context.add_attributes((0..self.attributes).map(name));
        for row in &self.rows {
            context.add_object("", &row.iter().copied().map(AttributeId::new).collect::<Vec<_>>());
        }
        context
    }
}

/// Each of `columns` is a cross with this probability.
pub fn row(columns: usize, density: f64) -> impl Strategy<Value = Set> + Clone {
    let cells = prop::collection::vec(prop::bool::weighted(density), columns);
    cells.prop_map(|cells| {
        (0..).zip(cells).filter(|&(_, cross)| cross).map(|(index, _)| index).collect()
    })
}

/// Tables whose rows are now and then empty, full or repeated.
fn tables(
    objects: impl Strategy<Value = usize>,
    attributes: impl Strategy<Value = usize>,
    density: impl Strategy<Value = f64>,
) -> impl Strategy<Value = Table> {
    (objects, attributes, density).prop_flat_map(|(objects, attributes, density)| {
        let odd = 1 + objects as u32 / 2;
        let row = prop_oneof![
            4 * odd => row(attributes, density),
            1 => Just(Set::new()),
            1 => Just((0..attributes).collect()),
        ];
        let copies = prop_oneof![8 => Just(1), 1 => 2..7usize];
        prop::collection::vec((row, copies), objects).prop_map(move |rows| {
            let rows = rows.into_iter().flat_map(|(row, copies)| std::iter::repeat_n(row, copies));
            Table { attributes, rows: rows.collect() }
        })
    })
}

pub fn small() -> impl Strategy<Value = Table> {
    tables(0..9usize, 0..8usize, 0.1..0.9)
}

/// Few rows, and widths on both sides of each change in how intents are stored.
pub fn wide() -> impl Strategy<Value = Table> {
    let width = prop::sample::select(vec![63, 64, 65, 127, 128, 129, 255, 256, 257, 330, 700]);
    tables(0..7usize, width, prop_oneof![0.01..0.12, 0.12..0.95])
}

/// Enough distinct rows for several words a column.
pub fn tall() -> impl Strategy<Value = Table> {
    tables(60..500usize, 7..10usize, 0.3..0.8)
}

/// Thin enough for tables of lists, also below the top, since some attributes are common.
pub fn sparse() -> impl Strategy<Value = Table> {
    let row = (row(3, 0.6), prop::collection::btree_set(3..200usize, 0..4));
    let rows = prop::collection::vec(row.prop_map(|(common, rare)| &common | &rare), 150..330);
    (rows, any::<bool>()).prop_map(|(mut rows, twins)| {
        // Equal and nested columns are otherwise too rare.
        for row in rows.iter_mut().filter(|_| twins) {
            let copies: Vec<_> = row.range(3..60).map(|attribute| 200 + attribute % 50).collect();
            row.extend(copies);
        }
        Table { attributes: 270, rows }
    })
}

/// More rows than make a table wide, over several words of attributes.
pub fn broad() -> impl Strategy<Value = Table> {
    tables(30..50usize, 65..85usize, 0.03..0.1)
}

/// Enough columns for branches that are too large to be searched in one step.
pub fn medium() -> impl Strategy<Value = Table> {
    prop_oneof![
        tables(14..18usize, 14..17usize, 0.55..0.75),
        tables(66..90usize, 11..14usize, 0.3..0.5)
    ]
}

/// A few long rows among short ones, as in a graph with hubs. They share their columns in few ways.
pub fn hubs() -> impl Strategy<Value = Table> {
    let short = prop::collection::btree_set(0..12usize, 0..4);
    let (hubs, short) =
        (prop::collection::vec(row(300, 0.6), 3..6), prop::collection::vec(short, 0..110));
    (hubs, short).prop_map(|(hubs, short)| Table { attributes: 300, rows: [hubs, short].concat() })
}

/// The shapes that reach each part of the batch search.
pub fn searched() -> impl Strategy<Value = Table> {
    prop_oneof![6 => any_shape(), 1 => medium(), 1 => hubs()]
}

pub fn any_shape() -> impl Strategy<Value = Table> {
    prop_oneof![6 => small(), 3 => wide(), 1 => broad(), 2 => tall(), 1 => sparse()]
}
