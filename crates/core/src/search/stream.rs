//! Runs a search on many threads, and hands its concepts over in order as they are found.
//!
//! The search is a queue of *pieces* in its own order. A thread walks a piece for a short time, and
//! puts in its place what it found and the two halves of what is left. Only pieces near the front are
//! started, so the concepts that wait for their turn take bounded memory.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, channel};

use super::schedule::{SLICES_ALONE, advance, leftover_slices, leftovers};
use super::walk::{Scratch, Walk};
use super::{Root, Sink};
use crate::job::Job;

/// The slices for which a piece is walked.
const SLICES: usize = 2;

/// For each thread, the pieces at the front that may be started.
const NEAR: usize = 4;

/// For each thread, the walked pieces that may wait before only the first piece is started.
const MOST_WAITING: usize = 32;

enum Piece<S> {
    Unstarted(Box<Walk>),
    Running(Receiver<Vec<Self>>),
    Found(S),
}

/// Gives `take` one sink after another, on this thread, until it breaks. Their concepts, taken in
/// turn, are in the order of [`search`](super::search).
pub(crate) fn stream<S: Sink + Send>(
    job: &Job,
    root: &Root,
    new_sink: impl Fn() -> S + Sync,
    mut take: impl FnMut(S) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let min_support = new_sink().min_support();
    let mut walk = Walk::whole(root, min_support);
    for slice in 0.. {
        if slice == SLICES_ALONE.get() && job.threads() > 1 {
            let Some(pool) = job.pool() else { break };
            pool.in_place_scope_fifo(|scope| {
                on_threads(job, root, scope, walk, &new_sink, &mut take)
            })?;
            break;
        }
        let mut sink = new_sink();
        let is_left = advance(job, root, &mut walk, &mut sink);
        take(sink)?;
        if !is_left {
            break;
        }
    }
    for rows in leftover_slices(root, min_support).into_iter().take_while(|_| job.is_running()) {
        let mut sink = new_sink();
        leftovers(job, root, rows, &mut sink);
        take(sink)?;
    }
    ControlFlow::Continue(())
}

fn on_threads<'s, S: Sink + Send + 's>(
    job: &'s Job,
    root: &'s Root,
    scope: &rayon::ScopeFifo<'s>,
    walk: Walk,
    new_sink: &'s (impl Fn() -> S + Sync),
    take: &mut impl FnMut(S) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let spare = std::sync::Arc::new(Mutex::new(Vec::<Scratch>::new()));
    let start = |mut walk: Box<Walk>| {
        let ((sender, receiver), spare) = (channel(), spare.clone());
        scope.spawn_fifo(move |_| {
            let spare = || spare.lock().expect("no piece panicked");
            walk.scratch = spare().pop().unwrap_or_default();
            let mut sink = new_sink();
            let is_left = (0..SLICES).all(|_| advance(job, root, &mut walk, &mut sink));
            spare().push(std::mem::take(&mut walk.scratch));
            let mut pieces = vec![Piece::Found(sink)];
            if is_left {
                let later = walk.split().map(Box::new);
                pieces.extend([walk].into_iter().chain(later).map(Piece::Unstarted));
            }
            // Nobody listens once `take` has ended the search.
            let _ = sender.send(pieces);
        });
        Piece::Running(receiver)
    };
    let mut queue = VecDeque::from([Piece::Unstarted(Box::new(walk))]);
    while job.is_running() {
        let waiting = queue.iter().filter(|piece| !matches!(piece, Piece::Unstarted(_))).count();
        let may_start = if waiting < MOST_WAITING * job.threads() { usize::MAX } else { 1 };
        let mut front = Vec::new();
        while front.len() < NEAR * job.threads()
            && let Some(piece) = queue.pop_front()
        {
            match piece {
                Piece::Unstarted(walk) if front.len() < may_start => front.push(start(walk)),
                Piece::Running(ref result) if let Ok(pieces) = result.try_recv() => {
                    pieces.into_iter().rev().for_each(|piece| queue.push_front(piece));
                }
                piece => front.push(piece),
            }
        }
        front.into_iter().rev().for_each(|piece| queue.push_front(piece));
        match queue.pop_front() {
            Some(Piece::Found(sink)) => take(sink)?,
            Some(Piece::Running(result)) => {
                let pieces = result.recv().expect("no piece panicked");
                pieces.into_iter().rev().for_each(|piece| queue.push_front(piece));
            }
            Some(Piece::Unstarted(_)) => unreachable!("the first piece is always started"),
            None => break,
        }
    }
    ControlFlow::Continue(())
}
