//! The canonical basis, distilled from any complete set of implications.
//!
//! Each pseudo-intent is what some premise of the complete set becomes under the implications of
//! the smaller pseudo-intents. So premises are taken by rising size. One that those implications
//! leave alone is a pseudo-intent, one that reaches its closure is dropped, and any other waits
//! for the turn of its new size. Premises of one size do not depend on each other.

use super::Basis;
use super::cover::Cover;
use super::index::{Index, Shard};
use super::queue::Queue;
use super::set::{Closing, Set};
use crate::job::Job;
use crate::{AttributeId, Context};

pub(super) fn basis(context: &Context, min_support: u32, max_premise: usize, job: &Job) -> Basis {
    // Rare attributes first, which prunes both the search and the index soonest.
    let supports = context.attribute_supports();
    let mut order: Vec<_> =
        context.attributes().filter(|id| supports[id.index()] >= min_support).collect();
    order.sort_by_key(|id| supports[id.index()]);
    let find = match order.len().div_ceil(64) {
        ..=1 => find::<[u64; 1]>,
        2 => find::<[u64; 2]>,
        3 | 4 => find::<[u64; 4]>,
        _ => find::<Box<[u64]>>,
    };
    let none = Basis::new(context.attribute_count(), min_support);
    let mut basis = find(&context.projected_rows(&order), &order, &none, max_premise, job);
    basis.sort();
    basis
}

/// The context has the attributes in this order, and `none` is the basis to start from.
fn find<S: Set>(
    context: &Context,
    order: &[AttributeId],
    none: &Basis,
    max_premise: usize,
    job: &Job,
) -> Basis {
    let (attributes, min_support, mut basis) = (order.len(), none.min_support(), none.clone());
    if !job.found(0, (context.distinct_size().0 * (attributes / 8 + 32)) as u64) {
        return basis;
    }
    let as_set = |(row, weight): (&[AttributeId], u32)| {
        (S::of(attributes, row.iter().map(|id| id.index())), weight)
    };
    let rows: Vec<_> = context.distinct_rows().map(as_set).collect();
    let mut waiting = Cover { rows: &rows, attributes, min_support, max_premise }.find(job);

    let mut index = Index::new(attributes);
    for size in 0.. {
        let Some(batches) = waiting.take(size) else { break };
        let work = batches.iter().map(Vec::len).sum::<usize>() * 100;
        let outcomes = job.map(batches, work, |mut batch| {
            let mut grown = Queue::new(max_premise);
            batch.retain_mut(|closing| {
                index.saturate(&mut closing.premise, &closing.closure);
                let is_pseudo_intent = closing.premise.len() == size;
                if !is_pseudo_intent && closing.premise != closing.closure {
                    grown.push(closing.clone());
                }
                is_pseudo_intent
            });
            batch.sort_unstable_by_key(|closing| Index::shard_of(&closing.premise));
            (batch, grown)
        });
        let (settled, grown): (Vec<_>, Vec<_>) = outcomes.into_iter().unzip();
        grown.into_iter().for_each(|grown| waiting.append(grown));

        let mut shares: Vec<_> = index.shards().map(|shard| (shard, Vec::new())).collect();
        let together = |a: &Closing<S>, b: &Closing<S>| {
            Index::shard_of(&a.premise) == Index::shard_of(&b.premise)
        };
        for run in settled.iter().flat_map(|batch| batch.chunk_by(together)) {
            shares[Index::shard_of(&run[0].premise)].1.push(run);
        }
        shares.retain(|(_, runs)| !runs.is_empty());
        let parts = job.map(shares, work, |(shard, runs)| {
            let part = settle(runs.concat(), shard, order, none.clone());
            job.spend(2 * part.bytes() as u64);
            part
        });
        parts.into_iter().for_each(|part| basis.append(part));
    }
    basis
}

/// Enters pseudo-intents, some of them found more than once, in their shard and in a basis.
fn settle<S: Set>(
    mut found: Vec<Closing<S>>,
    shard: &mut Shard<S>,
    order: &[AttributeId],
    mut basis: Basis,
) -> Basis {
    found.sort_unstable_by(|a, b| a.premise.cmp(&b.premise));
    found.dedup_by(|a, b| a.premise == b.premise);
    let id = |index| order[index];
    for Closing { premise, closure, support } in found {
        basis.push(premise.members().map(id), closure.without(&premise).members().map(id), support);
        shard.insert(order.len(), premise, closure);
    }
    basis
}
