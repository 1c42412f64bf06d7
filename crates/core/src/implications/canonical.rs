//! The canonical basis, distilled from any complete set of implications.
//!
//! Each pseudo-intent is what some premise of the complete set becomes under the implications of
//! the smaller pseudo-intents. So premises are taken by rising size. One that those implications
//! leave alone is a pseudo-intent, one that reaches its closure is dropped, and any other waits
//! for the turn of its new size. Premises of one size do not depend on each other.

use super::cover::Cover;
use super::index::Index;
use super::set::{Closing, Set};
use super::{Basis, Implication};
use crate::job::Job;
use crate::{AttributeId, Context};

const BATCH: usize = if cfg!(test) { 3 } else { 2048 };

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
    let mut implications =
        find(&context.projected_rows(&order), &order, min_support, max_premise, job);
    implications.sort_unstable_by(|a, b| {
        (b.support, a.premise.len(), &a.premise).cmp(&(a.support, b.premise.len(), &b.premise))
    });
    Basis { implications }
}

fn find<S: Set>(
    context: &Context,
    order: &[AttributeId],
    min_support: u32,
    max_premise: usize,
    job: &Job,
) -> Vec<Implication> {
    let attributes = order.len();
    if !job.found(0, (context.distinct_size().0 * (attributes / 8 + 32)) as u64) {
        return Vec::new();
    }
    let as_set = |(row, weight): (&[AttributeId], u32)| {
        (S::of(attributes, row.iter().map(|id| id.index())), weight)
    };
    let rows: Vec<_> = context.distinct_rows().map(as_set).collect();
    let mut waiting: Vec<Vec<Vec<Closing<S>>>> = vec![Vec::new(); attributes.min(max_premise) + 1];
    for found in (Cover { rows: &rows, attributes, min_support, max_premise }).find(job) {
        queue(&mut waiting, found);
    }

    let (mut index, mut implications) = (Index::new(attributes), Vec::new());
    for size in 0..waiting.len() {
        let batches = std::mem::take(&mut waiting[size]);
        let work = batches.iter().map(Vec::len).sum::<usize>() * 100;
        let outcomes = job.map(batches, work, |mut batch| {
            let mut settled = Vec::new();
            batch.retain_mut(|closing| {
                index.saturate(&mut closing.premise, &closing.closure);
                let is_pseudo_intent = closing.premise.len() == size;
                settled.extend(is_pseudo_intent.then(|| closing.clone()));
                !is_pseudo_intent && closing.premise != closing.closure
            });
            (settled, batch)
        });
        let mut settled = Vec::new();
        for (more, grown) in outcomes {
            settled.extend(more);
            queue(&mut waiting, grown);
        }
        settled.sort_unstable();
        settled.dedup();
        for Closing { premise, closure, support } in settled {
            let named = |set: &S| {
                let mut ids = Vec::with_capacity(set.len());
                set.members().for_each(|index| ids.push(order[index]));
                ids.sort_unstable();
                ids
            };
            let conclusion = named(&closure.without(&premise));
            job.spend(4 * (size + conclusion.len()) as u64);
            implications.push(Implication { premise: named(&premise), conclusion, support });
            index.insert(premise, closure);
        }
    }
    implications
}

/// Files implications by the size of their premise, in batches. Those past the last size go.
fn queue<S: Set>(waiting: &mut [Vec<Vec<Closing<S>>>], closings: Vec<Closing<S>>) {
    for closing in closings {
        if let Some(batches) = waiting.get_mut(closing.premise.len()) {
            match batches.last_mut() {
                Some(batch) if batch.len() < BATCH => batch.push(closing),
                _ => batches.push(vec![closing]),
            }
        }
    }
}
