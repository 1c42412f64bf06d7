//! Both algorithms against the oracle.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use proptest::prelude::*;

use super::oracle::{Picture, Set, intent, rows};
use super::seeded;
use super::tables::{self, Table, name};
use crate::kernel::AnyKernel;
use crate::threshold::Threshold;
use crate::{Algorithm, Context, Error, Lattice, MinSupport, Miner, Progress};

fn streamed(miner: Miner, context: &Context) -> Vec<(Vec<usize>, u32)> {
    let mut found = Vec::new();
    let visit = |intent: &[crate::AttributeId], support| {
        found.push((intent.iter().map(|id| id.index()).collect(), support));
        ControlFlow::Continue(())
    };
    miner.for_each(context, visit).unwrap();
    found
}

fn listed<'a>(concepts: impl Iterator<Item = crate::Concept<'a>>) -> Vec<(Vec<usize>, u32)> {
    concepts.map(|concept| (intent(concept).into_iter().collect(), concept.support())).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_kernel_and_thread_count_finds_the_defined_lattice(
        table in tables::searched(),
        min_support in prop_oneof![3 => Just(0), 2 => 1..8u32, 1 => 8..150u32],
        top in prop::option::weighted(0.3, 0..120u64),
    ) {
        let context = table.context();
        let expected = Picture::of_context(&context).iceberg(min_support, top);
        let sized = Miner::new().algorithm(Algorithm::Batch).min_support(u64::from(min_support));
        let sized = top.map_or(sized, |top| sized.top(top));
        let order = streamed(sized.threads(1), &context);
        let by_id = listed(sized.threads(1).lattice(context.clone()).unwrap().concepts());
        let sorted = |mut concepts: Vec<_>| { concepts.sort(); concepts };
        prop_assert_eq!(sorted(order.clone()), sorted(by_id.clone()));
        for (kernel, threads) in AnyKernel::available().zip([1, 3, 2].into_iter().cycle()).chain([(AnyKernel::chosen(), 4)]) {
            let miner = sized.kernel(kernel).threads(threads);
            let lattice = miner.lattice(context.clone()).unwrap();
            prop_assert_eq!(&Picture::of(&lattice), &expected);
            prop_assert_eq!(miner.count(&context).unwrap(), expected.supports.len() as u64);
            prop_assert_eq!(&streamed(miner, &context), &order);
            let parts = miner.list(&context).unwrap();
            let plain = |(intent, support): (&[crate::AttributeId], u32)| (intent.iter().map(|id| id.index()).collect(), support);
            prop_assert_eq!(&Vec::from_iter(parts.iter().flat_map(|part| part.iter()).map(plain)), &order);
            prop_assert_eq!(&listed(lattice.concepts()), &by_id);
        }
    }

    #[test]
    fn add_atom_is_exact_after_every_insertion(
        table in prop_oneof![tables::small(), tables::wide()],
        batch in 0..5usize,
    ) {
        // Attributes arrive with the first object that has them.
        let named = |row: &Set| row.iter().copied().map(name).collect::<Vec<_>>();
        let (first, rest) = table.rows.split_at(batch.min(table.rows.len()));
        let mut lattice = Lattice::build(Context::from_rows(first.iter().map(|row| ("", named(row))))).unwrap();
        for row in rest {
            lattice.insert("", named(row));
            prop_assert_eq!(Picture::of(&lattice), Picture::of_context(lattice.context()));
        }
    }

    #[test]
    fn add_atom_builds_what_the_batch_search_does(
        table in tables::searched(),
        min_support in prop_oneof![3 => Just(0), 1 => 1..20u64],
    ) {
        let build = |algorithm| Miner::new().algorithm(algorithm).min_support(min_support).lattice(table.context()).unwrap();
        prop_assert_eq!(Picture::of(&build(Algorithm::AddAtom)), Picture::of(&build(Algorithm::Batch)));
    }

    #[test]
    fn the_listing_is_by_falling_support_then_intent(table in tables::any_shape(), count in 0..20usize) {
        let lattice = Lattice::build(table.context()).unwrap();
        let mut expected = listed(lattice.concepts());
        expected.sort_by_key(|(intent, support)| (std::cmp::Reverse(*support), intent.clone()));
        let listing = lattice.listing();
        prop_assert_eq!(listed(listing.iter().map(|&id| lattice.concept(id))), expected);
        prop_assert_eq!(lattice.best(count), &listing[..count.min(listing.len())]);
    }

    #[test]
    fn an_extent_is_the_objects_that_have_the_intent(table in tables::any_shape()) {
        let lattice = Lattice::build(table.context()).unwrap();
        let rows = rows(lattice.context());
        for concept in lattice.concepts() {
            let intent = intent(concept);
            let expected: Vec<_> = (0..rows.len()).filter(|&row| intent.is_subset(&rows[row])).collect();
            prop_assert_eq!(concept.extent().iter().map(|id| id.index()).collect::<Vec<_>>(), expected);
        }
    }
}

const ALGORITHMS: [Algorithm; 3] = [Algorithm::Auto, Algorithm::Batch, Algorithm::AddAtom];

fn contranominal(size: usize) -> Context {
    let rows = (0..size).map(|missing| (0..size).filter(|&index| index != missing).collect());
    Table { attributes: size, rows: rows.collect() }.context()
}

#[test]
fn the_empty_context_has_one_concept() {
    for algorithm in ALGORITHMS {
        let lattice = Miner::new().algorithm(algorithm).lattice(Context::new()).unwrap();
        assert_eq!((lattice.len(), lattice.edge_count()), (1, 0));
        assert_eq!(lattice.top(), lattice.bottom());
    }
}

#[test]
fn a_full_column_is_the_intent_of_the_top() {
    for algorithm in ALGORITHMS {
        let context = Context::from_rows([("p", vec!["a", "b"]), ("q", vec!["b"])]);
        let lattice = Miner::new().algorithm(algorithm).lattice(context).unwrap();
        assert_eq!(lattice.len(), 2);
        assert_eq!(lattice.top().unwrap().attribute_names().collect::<Vec<_>>(), ["b"]);
    }
}

#[test]
fn the_limit_is_the_largest_size_allowed() {
    for algorithm in ALGORITHMS {
        let build =
            |limit| Miner::new().algorithm(algorithm).limit(limit).lattice(contranominal(8));
        assert_eq!(build(256).unwrap().len(), 256);
        assert_eq!(build(255).unwrap_err(), Error::TooManyConcepts { limit: 255 });
    }
    let visit = |_: &[_], _| panic!("nothing is streamed from a lattice that is refused");
    assert!(Miner::new().limit(255).for_each(&contranominal(8), visit).is_err());
}

#[test]
fn a_lattice_beyond_the_memory_budget_is_refused() {
    for algorithm in ALGORITHMS {
        let refused = Miner::new().algorithm(algorithm).memory(100_000).lattice(contranominal(40));
        assert_eq!(refused.unwrap_err(), Error::OutOfMemory { bytes: 100_000 });
    }
}

#[test]
fn the_hook_sees_progress_and_can_cancel() {
    let seen = AtomicU64::new(0);
    let hook = |progress: Progress| {
        seen.fetch_max(progress.concepts, Relaxed);
        if progress.concepts < 1000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    for algorithm in ALGORITHMS {
        let miner = Miner::new().algorithm(algorithm).threads(3).on_progress(&hook);
        assert_eq!(miner.lattice(contranominal(60)).unwrap_err(), Error::Cancelled);
        assert_eq!(miner.count(&contranominal(60)), Err(Error::Cancelled));
        assert!(seen.swap(0, Relaxed) >= 1000);
    }
}

#[test]
fn a_visitor_can_stop_the_search() {
    for (threads, wanted) in [(1, 5), (3, 5), (3, 200_000)] {
        let mut visits = 0;
        let visit = |_: &[_], _| {
            visits += 1;
            if visits < wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        assert_eq!(Miner::new().threads(threads).for_each(&contranominal(60), visit), Ok(()));
        assert_eq!(visits, wanted);
    }
}

#[test]
fn a_long_stream_has_one_order_on_any_number_of_threads() {
    let context = contranominal(17);
    let alone = streamed(Miner::new().threads(1), &context);
    assert_eq!(std::collections::HashSet::<_>::from_iter(&alone).len(), 1 << 17);
    assert!(streamed(Miner::new().threads(4), &context) == alone);
}

#[test]
fn a_stream_finds_only_so_much_ahead_of_its_visitor() {
    let (found, mut visits) = (AtomicU64::new(0), 0);
    let hook = |progress: Progress| {
        found.fetch_max(progress.concepts, Relaxed);
        ControlFlow::Continue(())
    };
    let visit = |_: &[_], _| {
        visits += 1;
        assert!(found.load(Relaxed) < visits + 1_000_000);
        if visits < 2_000_000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let miner = Miner::new().threads(2).on_progress(&hook);
    assert_eq!(miner.for_each(&contranominal(26), visit), Ok(()));
}

#[test]
fn a_dense_lattice_past_the_limit_is_refused_before_much_of_it_is_built() {
    // Each row lacks one or two of 26 columns, so every set of columns is an intent.
    let lacking = (0..26).flat_map(|first| (first..26).map(move |second| [first, second]));
    let rows = lacking.map(|gaps| (0..26).filter(|column| !gaps.contains(column)).collect());
    let context = Table { attributes: 26, rows: rows.collect() }.context();
    // With the shipped thresholds, a quarter of the limit would take more memory than there is.
    let limit = Threshold { shipped: 8_000_000, small: 8_000 }.get();
    let miner = Miner::new().threads(1).limit(limit).memory(300_000_000);
    assert_eq!(miner.lattice(context).unwrap_err(), Error::TooManyConcepts { limit });
}

#[test]
fn a_percentage_is_rounded_up_exactly() {
    let least = |text: &str, objects| text.parse::<MinSupport>().unwrap().of(objects);
    assert_eq!(
        [least("7%", 100), least("7.1%", 100), least("0%", 9), least("100%", 9)],
        [7, 8, 0, 9]
    );
    assert!(
        ["-1", "1.5", "101%", "NaN%", ""].iter().all(|text| text.parse::<MinSupport>().is_err())
    );
}
