//! Formats batches on several threads and writes them in their order.
//!
//! The output is a baton: whoever formats a batch waits to be handed it by the batch before,
//! writes, and hands it on. Batches leave the queue in order, so the oldest unwritten one is always
//! with a worker and the wait ends. After a failure the error travels in place of the output.

use std::io::{self, Write};
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use crossbeam_channel::{Receiver, Sender, bounded};

/// Numbers or names in a batch: enough to make a hand-over cheap, few enough to stay in cache.
pub(super) const BATCH_ITEMS: usize = 1 << 15;

/// Takes the next batch, and breaks once the output has failed.
pub(super) type Submit<'a, B> = &'a mut dyn FnMut(B) -> ControlFlow<()>;

struct Job<B, W> {
    batch: B,
    from_previous: Receiver<io::Result<W>>,
    to_next: Sender<io::Result<W>>,
}

/// Writes the text of each batch that `produce` submits, holding at most two batches a worker.
/// With no workers, or if none can be started, all is done on the calling thread.
pub(super) fn write<B: Send, T>(
    out: impl Write + Send,
    workers: usize,
    format: impl Fn(B, &mut Vec<u8>) + Sync,
    produce: impl FnOnce(Submit<B>) -> T,
) -> io::Result<T> {
    let (start, mut last) = bounded(1);
    let _ = start.send(Ok(out));
    let failed = AtomicBool::new(false);
    let run = |job: Job<B, _>, text: &mut Vec<u8>| {
        text.clear();
        format(job.batch, text);
        // Only a panic loses the baton, and the scope passes that on.
        let baton = job.from_previous.recv().unwrap_or_else(|lost| Err(io::Error::other(lost)));
        let baton = baton.and_then(|mut out| Write::write_all(&mut out, text).map(|()| out));
        failed.fetch_or(baton.is_err(), Relaxed);
        let _ = job.to_next.send(baton);
    };

    let produced = thread::scope(|scope| {
        let (queue, jobs) = bounded(workers);
        let mut jobs = std::iter::repeat_n(jobs, workers);
        let (mut started, mut text) = (false, Vec::new());
        produce(&mut |batch| {
            // One more worker a batch, so that a short output starts few threads.
            if let Some(jobs) = jobs.next() {
                let (run, mut text) = (&run, Vec::new());
                let work = move || jobs.iter().for_each(|job| run(job, &mut text));
                started |= thread::Builder::new().spawn_scoped(scope, work).is_ok();
            }
            let (to_next, next) = bounded(1);
            let job = Job { batch, from_previous: std::mem::replace(&mut last, next), to_next };
            if !started {
                run(job, &mut text);
            } else if queue.send(job).is_err() {
                return ControlFlow::Break(());
            }
            if failed.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    });
    last.recv().expect("the last batch hands the baton on").map(|_| produced)
}

/// The same, where a batch is `step` of the places below `count`.
pub(super) fn write_ranges(
    out: impl Write + Send,
    workers: usize,
    count: usize,
    step: usize,
    format: impl Fn(Range<usize>, &mut Vec<u8>) + Sync,
) -> io::Result<()> {
    let mut batches = (0..count).step_by(step).map(|at| at..count.min(at + step));
    write(out, workers, format, |submit| batches.try_for_each(submit)).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn digits(number: u32, text: &mut Vec<u8>) {
        write!(text, "{number} ").unwrap();
    }

    #[test]
    fn batches_keep_their_order() {
        let expected: String = (0..2000).map(|number| format!("{number} ")).collect();
        for workers in [0, 1, 2, 7] {
            let mut out = Vec::new();
            let flow = write(&mut out, workers, digits, |submit| (0..2000).try_for_each(submit));
            assert!(flow.unwrap().is_continue());
            assert_eq!(out, expected.as_bytes());
        }
    }

    #[test]
    fn a_failed_output_stops_an_endless_producer() {
        for workers in [0, 1, 3] {
            let full = &mut [0; 100][..];
            let result = write(full, workers, digits, |submit| (0..).try_for_each(submit));
            assert_eq!(result.unwrap_err().kind(), io::ErrorKind::WriteZero);
        }
    }
}
