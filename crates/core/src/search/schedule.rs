//! Runs a search's walks on one thread or many.
//!
//! A walk gives away half of its remaining work whenever a thread might otherwise go idle. Walks
//! share only a few counters, which they touch once a slice.

use std::ops::{ControlFlow, Range};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::walk::{SLICE, Walk};
use super::{Root, Sink};
use crate::job::Job;
use crate::threshold::Threshold;

/// Slices done before other threads are started: a small search is over sooner than they are up.
pub(super) const SLICES_ALONE: Threshold<usize> = Threshold { shipped: 10, small: 1 };
const ROWS_PER_SLICE: Threshold<usize> = Threshold { shipped: 4096, small: 16 };

/// Does a slice of a walk, and tells whether to go on with it.
pub(super) fn advance<S: Sink>(job: &Job, root: &Root, walk: &mut Walk, sink: &mut S) -> bool {
    let more = walk.advance(job, root, sink, SLICE.get());
    pause(job, std::mem::take(&mut walk.found), sink) && more
}

fn pause(job: &Job, found: u64, sink: &mut impl Sink) -> bool {
    match sink.pause() {
        ControlFlow::Continue(bytes) => job.found(found, bytes),
        ControlFlow::Break(()) => false,
    }
}

/// The indexes that [`Root::leftover`] takes, in slices.
pub(super) fn leftover_slices(root: &Root, min_support: u32) -> Vec<Range<usize>> {
    let end = if root.has_atoms(min_support) { root.len() + 1 } else { 0 };
    (0..end)
        .step_by(ROWS_PER_SLICE.get())
        .map(|row| row..end.min(row + ROWS_PER_SLICE.get()))
        .collect()
}

pub(super) fn leftovers(job: &Job, root: &Root, rows: Range<usize>, sink: &mut impl Sink) -> bool {
    let mut intent = Vec::new();
    sink.resume(&[]);
    let found = rows.filter(|&row| root.leftover(row, &mut intent, sink)).count();
    pause(job, found as u64, sink)
}

/// Reports every concept to one sink, on this thread, in an order fixed by the context.
fn search_alone(job: &Job, root: &Root, sink: &mut impl Sink) {
    let mut walk = Walk::whole(root, sink.min_support());
    sink.resume(&[]);
    while advance(job, root, &mut walk, sink) {}
    for rows in leftover_slices(root, sink.min_support()) {
        if !pause(job, 0, sink) || !leftovers(job, root, rows, sink) {
            break;
        }
    }
}

/// Reports every concept to one of several sinks. The concepts of the sinks, taken in turn, are in
/// the order of [`search_alone`]. The job tells whether the search was complete.
pub(crate) fn search<S: Sink + Send>(
    job: &Job,
    root: &Root,
    new_sink: impl Fn() -> S + Sync,
) -> Vec<S> {
    let mut sink = new_sink();
    if job.threads() == 1 {
        search_alone(job, root, &mut sink);
        return vec![sink];
    }
    let mut walk = Walk::whole(root, sink.min_support());
    sink.resume(&[]);
    let slices = leftover_slices(root, sink.min_support());
    if (0..SLICES_ALONE.get()).any(|_| !advance(job, root, &mut walk, &mut sink)) {
        slices.into_iter().all(|rows| job.is_running() && leftovers(job, root, rows, &mut sink));
        return vec![sink];
    }

    let tasks = Tasks { job, root, new_sink, unfinished: 1.into(), done: Mutex::default() };
    job.in_parallel(|| {
        rayon::scope(|scope| tasks.run(scope, Vec::new(), walk, sink));
        let mut done = std::mem::take(&mut *tasks.done.lock().expect("no task panicked"));
        done.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let mut sinks: Vec<_> = done.into_iter().map(|(_, sink)| sink).collect();
        sinks.par_extend(slices.into_par_iter().filter(|_| job.is_running()).map(|rows| {
            let mut sink = (tasks.new_sink)();
            leftovers(job, root, rows, &mut sink);
            sink
        }));
        sinks
    })
    .unwrap_or_default()
}

/// A task's place in the order of the search. A task comes after the one that gave it its work,
/// and before those to which that one gave work earlier.
type Place = Vec<std::cmp::Reverse<u32>>;

struct Tasks<'a, S, F> {
    job: &'a Job<'a>,
    root: &'a Root<'a>,
    new_sink: F,
    unfinished: AtomicUsize,
    done: Mutex<Vec<(Place, S)>>,
}

impl<S: Sink + Send, F: Fn() -> S + Sync> Tasks<'_, S, F> {
    fn run<'s>(&'s self, scope: &rayon::Scope<'s>, place: Place, mut walk: Walk, mut sink: S) {
        let mut gifts = 0;
        while advance(self.job, self.root, &mut walk, &mut sink) {
            // One task more than there are threads, so that whichever ends first finds work.
            if self.unfinished.load(Relaxed) <= self.job.threads()
                && let Some(gift) = walk.split()
            {
                self.unfinished.fetch_add(1, Relaxed);
                let place = [&place[..], &[std::cmp::Reverse(gifts)]].concat();
                gifts += 1;
                scope.spawn(move |scope| {
                    let mut sink = (self.new_sink)();
                    sink.resume(gift.intent());
                    self.run(scope, place, gift, sink);
                });
            }
        }
        self.unfinished.fetch_sub(1, Relaxed);
        self.done.lock().expect("no task panicked").push((place, sink));
    }
}
