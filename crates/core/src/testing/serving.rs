//! Shares that are run in turn on one set of tables, against the same shares run alone.

use std::ops::ControlFlow;

use proptest::prelude::*;

use super::oracle::{Picture, Set};
use super::seeded;
use super::tables::{self, Table, name};
use crate::{AttributeId, Batch, ContentId, Context, Error, Miner, Product, Share, ShareHost};

#[derive(Debug, Default, PartialEq)]
struct Yield {
    count: u64,
    concepts: Vec<(ContentId, u32, Vec<AttributeId>)>,
    edges: Vec<(ContentId, ContentId)>,
}

struct Host<'a> {
    waiting: &'a [Share],
    open: Yield,
    done: Vec<Yield>,
}

impl ShareHost for Host<'_> {
    fn take(&mut self, batch: &Batch) -> ControlFlow<()> {
        let concepts = batch.concepts().map(|(id, support, intent)| (id, support, intent.into()));
        self.open.concepts.extend(concepts);
        self.open.edges.extend(batch.edges());
        ControlFlow::Continue(())
    }

    fn next(&mut self, count: u64) -> Option<Share> {
        self.done.push(Yield { count, ..std::mem::take(&mut self.open) });
        self.waiting.split_off_first().cloned()
    }
}

fn served(shares: &[Share], context: &Context) -> Result<Vec<Yield>, Error> {
    let mut host = Host { waiting: &shares[1..], open: Yield::default(), done: Vec::new() };
    shares[0].serve(context, &mut host).map(|()| host.done)
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_share_gives_the_same_after_any_others(
        table in tables::any_shape(),
        min_support in prop_oneof![Just(0), 1..8u64],
        turns in prop::collection::vec((1..12usize, 0..12usize), 2..8),
    ) {
        let (context, miner) = (table.context(), Miner::new().min_support(min_support));
        for product in [Product::Count, Product::Concepts, Product::Edges] {
            let share = |&(count, turn): &(usize, usize)| {
                miner.shares(&context, product, count).unwrap().remove(turn % count)
            };
            let shares = Vec::from_iter(turns.iter().map(share));
            let alone = shares.chunks(1).flat_map(|share| served(share, &context).unwrap());
            prop_assert_eq!(served(&shares, &context).unwrap(), Vec::from_iter(alone));
        }
    }
}

/// Neighbouring pairs of so many attributes, each in two rows that have a further one of their own.
fn ring(size: usize) -> Context {
    let rows = (0..2 * size).map(|row| [row % size, (row + 1) % size, size + row].into());
    Table { attributes: 3 * size, rows: rows.collect() }.context()
}

#[test]
fn edges_are_right_on_both_sides_of_a_word_of_frequent_attributes() {
    for size in [63, 64, 65] {
        let (context, id) = (ring(size), |set: &Set| ContentId::of(set.iter().copied().map(name)));
        let expected = Picture::of_context(&context).iceberg(2, None).edges;
        let mut expected = Vec::from_iter(expected.iter().map(|(low, high)| (id(low), id(high))));
        let shares = Miner::new().min_support(2).shares(&context, Product::Edges, 3).unwrap();
        let parts = served(&shares, &context).unwrap();
        let mut found = Vec::from_iter(parts.into_iter().flat_map(|part| part.edges));
        expected.sort();
        found.sort();
        assert_eq!((found.len(), found), (3 * size, expected));
    }
}

#[test]
fn a_share_of_another_search_is_refused() {
    let share = |size, least, product| {
        Miner::new().min_support(least).shares(&ring(size), product, 1).unwrap().remove(0)
    };
    let (edges, count) = (Product::Edges, Product::Count);
    for other in [share(6, 2, edges), share(5, 3, edges), share(5, 2, count)] {
        let outcome = served(&[share(5, 2, edges), other], &ring(5));
        assert!(matches!(outcome, Err(Error::Unshareable(_))));
    }
}
