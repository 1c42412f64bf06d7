//! A lattice as a JSON document.

use std::io::{self, Write};
use std::ops::{ControlFlow, Range};

use super::diagram::Diagram;
use super::json::Document;
use super::ordered::{self, BATCH_ITEMS, Submit};
use super::push_number;

/// A generous guess at the size of an intent, or of a concept's upper covers.
const ITEMS_PER_CONCEPT: usize = 16;

pub(super) fn write_json(
    lattice: &impl Diagram,
    threads: usize,
    mut out: impl Write + Send,
) -> io::Result<()> {
    // This thread only deals out the batches, so it is not counted.
    let workers = if threads > 1 { threads } else { 0 };

    let document = Document::start(lattice.context(), &mut out)?;
    let concepts = |batch: Range<usize>, text: &mut Vec<u8>| {
        batch.for_each(|place| {
            document.push_concept(text, place == 0, &lattice.intent(place), &lattice.extent(place))
        });
    };
    let size = |place| ITEMS_PER_CONCEPT + lattice.support(place) as usize;
    ordered::write(&mut out, workers, concepts, |submit| deal(lattice.len(), size, submit))?;

    let edges = |batch: Range<usize>, text: &mut Vec<u8>| {
        let mut uppers = Vec::new();
        for lower in batch {
            uppers.clear();
            uppers.extend(lattice.upper_covers(lower));
            uppers.sort_unstable();
            push_edges(text, lower, &uppers);
        }
    };
    out.write_all(b"\n],\n\"edges\":[")?;
    let size = |_| ITEMS_PER_CONCEPT;
    ordered::write(&mut out, workers, edges, |submit| deal(lattice.len(), size, submit))?;
    document.end(out)
}

/// Submits the places `0..count` in runs of about equal total size.
fn deal(count: usize, size: impl Fn(usize) -> usize, submit: Submit<Range<usize>>) {
    let (mut start, mut total) = (0, 0);
    for end in 1..=count {
        total += size(end - 1);
        if total >= BATCH_ITEMS || end == count {
            if submit(start..end) == ControlFlow::Break(()) {
                return;
            }
            (start, total) = (end, 0);
        }
    }
}

/// Appends the edges up from one concept, on a line of their own.
fn push_edges(text: &mut Vec<u8>, lower: usize, uppers: &[u32]) {
    for (index, &upper) in uppers.iter().enumerate() {
        text.extend_from_slice(match (lower, index) {
            // The top is listed first and alone has no upper cover, so this edge is the first.
            (1, 0) => b"\n[",
            (_, 0) => b",\n[",
            _ => b",[",
        });
        push_number(text, lower);
        text.push(b',');
        push_number(text, upper);
        text.push(b']');
    }
}
