//! The shares of a search against the oracle.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use proptest::prelude::*;

use super::oracle::{Picture, Set};
use super::seeded;
use super::tables::{self, Table, name};
use crate::kernel::AnyKernel;
use crate::{Batch, ContentId, Context, Error, Miner, Product, Share};

#[derive(Debug, Default, PartialEq)]
struct Yield {
    count: u64,
    concepts: Vec<(ContentId, u32, Set)>,
    edges: Vec<(ContentId, ContentId)>,
}

/// What the shares give, each after a trip as bytes and on the next of the kernels.
fn gathered(shares: &[Share], context: &Context, first_kernel: usize) -> Yield {
    let (mut all, kernels) = (Yield::default(), Vec::from_iter(AnyKernel::available()));
    for (share, &kernel) in shares.iter().zip(kernels.iter().cycle().skip(first_kernel)) {
        let share = Share::from_bytes(&share.to_bytes()).unwrap();
        let mut take = |batch: &Batch| {
            for (id, support, intent) in batch.concepts() {
                assert!(intent.is_sorted());
                all.concepts.push((id, support, intent.iter().map(|id| id.index()).collect()));
            }
            all.edges.extend(batch.edges());
            ControlFlow::Continue(())
        };
        all.count +=
            share.run_with(Miner::new().kernel(kernel).resources, context, &mut take).unwrap();
    }
    all
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort();
    items
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn each_concept_and_edge_comes_from_exactly_one_share(
        table in tables::searched(),
        min_support in prop_oneof![3 => Just(0), 2 => 1..8u32, 1 => 8..150u32],
        top in prop::option::weighted(0.2, 0..120u64),
        count in prop_oneof![4 => 1..8usize, 1 => 8..70usize],
    ) {
        let context = table.context();
        let expected = Picture::of_context(&context).iceberg(min_support, top);
        let id = |intent: &Set| ContentId::of(intent.iter().copied().map(name));
        let concepts = expected.supports.iter().map(|(intent, &support)| (id(intent), (support, intent)));
        let concepts: BTreeMap<_, _> = concepts.collect();
        prop_assert_eq!(concepts.len(), expected.supports.len());
        let miner = Miner::new().min_support(u64::from(min_support));
        let miner = top.map_or(miner, |top| miner.top(top));
        for product in [Product::Count, Product::Concepts, Product::Edges] {
            let shares = miner.shares(&context, product, count).unwrap();
            prop_assert_eq!(shares.len(), count);
            let portable = miner.kernel(AnyKernel::available().last().unwrap());
            prop_assert_eq!(&shares, &portable.shares(&context, product, count).unwrap());
            let found = gathered(&shares, &context, 0);
            prop_assert_eq!(&found, &gathered(&shares, &context, 1));
            prop_assert_eq!(found.count, concepts.len() as u64);
            let concepts = concepts.iter().map(|(&id, &(support, intent))| (id, support, intent.clone()));
            let edges = expected.edges.iter().map(|(lower, upper)| (id(lower), id(upper)));
            prop_assert_eq!(sorted(found.concepts), sorted(concepts.filter(|_| product == Product::Concepts)));
            prop_assert_eq!(sorted(found.edges), sorted(edges.filter(|_| product == Product::Edges)));
        }
    }
}

fn contranominal(size: usize) -> Context {
    let rows = (0..size).map(|row| (0..size).filter(|&column| column != row).collect());
    Table { attributes: size, rows: rows.collect() }.context()
}

fn go_on(_: &Batch) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

#[test]
fn a_branch_with_half_of_the_concepts_is_cut_further() {
    let context = contranominal(20);
    let shares = Miner::new().shares(&context, Product::Count, 64).unwrap();
    let counts = sorted(shares.iter().map(|share| share.run(&context, go_on).unwrap()));
    assert_eq!(counts.iter().sum::<u64>(), 1 << 20);
    assert!(counts[63] < 2 * (1 << 20) / 64, "{counts:?}");
}

#[test]
fn a_search_far_too_large_to_run_is_planned_and_can_be_stopped() {
    let context = contranominal(50);
    let shares = Miner::new().shares(&context, Product::Concepts, 4).unwrap();
    let mut batches = 0..1000;
    let take = |batch: &Batch| {
        assert!(batch.concepts().len() < 10_000);
        batches.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
    };
    assert_eq!(shares[2].run(&context, take), Err(Error::Cancelled));
    let stop = |_| ControlFlow::Break(());
    assert_eq!(
        Miner::new().on_progress(&stop).shares(&context, Product::Count, 4),
        Err(Error::Cancelled)
    );
}

#[test]
fn damaged_shares_and_other_contexts_are_refused() {
    let context = contranominal(6);
    let share = Miner::new().shares(&context, Product::Edges, 3).unwrap().remove(1);
    assert!(matches!(share.run(&contranominal(7), go_on), Err(Error::Unshareable(_))));
    let bytes = share.to_bytes();
    for place in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[place] ^= 1;
        assert!(
            Share::from_bytes(&changed).is_err() && Share::from_bytes(&bytes[..place]).is_err()
        );
    }
    for count in [0, Share::MOST + 1] {
        assert!(Miner::new().shares(&context, Product::Count, count).is_err());
    }
    let limited = Miner::new().limit(63).shares(&context, Product::Count, 2);
    assert_eq!(limited, Err(Error::TooManyConcepts { limit: 63 }));
}

#[test]
fn ids_stay_the_same_between_versions() {
    // XXH3's published hash of no bytes.
    assert_eq!(ContentId::of([""]).to_string(), "99aa06d3014798d86001c324468d497f");
    assert_eq!(ContentId::of([""; 0]).to_bytes(), [0; 16]);
}
