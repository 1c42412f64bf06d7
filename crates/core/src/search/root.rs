//! What all tasks of one search share: the context's distinct rows, and the concepts that they give.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::tags::key;
use super::{Found, Sink, Tags};
use crate::job::Job;
use crate::threshold::Threshold;
use crate::{AttributeId, Context};

/// The fewest crosses that are worth a thread, in a pass over all rows.
const CROSSES_PER_THREAD: Threshold<usize> = Threshold { shipped: 100_000, small: 50 };

pub(super) struct Row {
    pub weight: u32,
    /// Whether another row is known to contain this one.
    contained: AtomicBool,
}

pub(crate) struct Root<'a> {
    /// Shortest first. Tables keep this order, so an extent's first row is the only one that can
    /// equal the intent.
    pub(super) intents: Vec<&'a [AttributeId]>,
    pub(super) rows: Vec<Row>,
    /// Each row's key, once a search with edges has started.
    keys: OnceLock<Vec<u64>>,
    /// For each length, the number of rows that are no longer.
    ends: Vec<u32>,
    /// Each attribute's tag.
    pub(super) tags: Vec<u64>,
    pub(super) heaviest: u32,
    pub(super) objects: u32,
    bottom_key: u64,
}

impl<'a> Root<'a> {
    pub fn new(context: &'a Context, tags: Tags) -> Self {
        Self::tagged(context, context.attributes().map(|attribute| tags.tag(attribute)).collect())
    }

    /// With any tags, one for each attribute, that are distinct among those with enough support.
    /// They have no effect on the order of a walk.
    pub fn tagged(context: &'a Context, tags: Vec<u64>) -> Self {
        let longest = context.distinct_rows().map(|(row, _)| row.len()).max().unwrap_or(0);
        let by_length = context.distinct_rows().map(|(row, weight)| (row.len(), (row, weight)));
        let by_length = crate::lists::Lists::grouped(longest + 1, by_length);
        let row = |&(_, weight): &(_, u32)| Row { weight, contained: AtomicBool::new(false) };
        let rows: Vec<_> = by_length.items().iter().map(row).collect();
        let mut end = 0;
        let ends = by_length.iter().map(|rows| {
            end += rows.len() as u32;
            end
        });
        Self {
            keys: OnceLock::new(),
            ends: ends.collect(),
            intents: by_length.items().iter().map(|&(intent, _)| intent).collect(),
            heaviest: rows.iter().map(|row| row.weight).max().unwrap_or(0),
            objects: rows.iter().map(|row| row.weight).sum(),
            bottom_key: key(tags.iter().copied()),
            rows,
            tags,
        }
    }

    /// Cuts the rows into a stretch for each thread that is worth starting, at multiples of 64.
    pub(super) fn stretches(&self, job: &Job) -> Vec<Range<usize>> {
        let sizes =
            self.intents.chunks(64).map(|rows| rows.iter().map(|row| row.len()).sum::<usize>());
        let crosses: usize = sizes.clone().sum();
        // Each thread also takes time and memory for every column.
        let worth = crosses / (CROSSES_PER_THREAD.get() + 2 * self.tags.len());
        let threads = if worth > 1 { worth.min(job.threads()) } else { 1 };
        let (mut stretches, mut start, mut passed) = (Vec::new(), 0, 0);
        for (end, size) in (64..self.len()).step_by(64).zip(sizes) {
            passed += size;
            if passed * threads > crosses * (stretches.len() + 1) {
                stretches.push(std::mem::replace(&mut start, end)..end);
            }
        }
        stretches.push(start..self.len());
        stretches
    }

    /// Works out the rows' keys, which edges need again and again, unless that has been done.
    pub(super) fn find_keys(&self, job: &Job, stretches: &[Range<usize>]) {
        if self.keys.get().is_some() {
            return;
        }
        let keys = |rows: Range<usize>| Vec::from_iter(rows.map(|row| self.key(row)));
        let keys = job.share_out(stretches.iter().cloned(), keys).concat();
        if job.is_running() {
            self.keys.get_or_init(|| keys);
        }
    }

    #[inline(always)]
    fn key(&self, row: usize) -> u64 {
        match self.keys.get() {
            Some(keys) => keys[row],
            None => key(self.intents[row].iter().map(|attribute| self.tags[attribute.index()])),
        }
    }

    /// Whether a concept with a single distinct row can reach this support.
    #[inline(always)]
    pub(super) fn has_atoms(&self, min_support: u32) -> bool {
        min_support <= self.heaviest
    }

    /// The rows before this one could be the intent of a concept that has several rows and at most
    /// so many attributes. The longest cannot, since no other row contains them.
    #[inline(always)]
    pub(super) fn meeting_end(&self, len: usize) -> u32 {
        let longest = self.ends.len() - 1;
        longest.checked_sub(1).map_or(0, |shorter| self.ends[len.min(shorter)])
    }

    /// Notes a concept with several rows, by its first row and the length of its intent.
    #[inline(always)]
    pub(super) fn meet(&self, first: u32, intent_len: usize) {
        if first < self.meeting_end(intent_len) {
            self.rows[first as usize].contained.store(true, Relaxed);
        }
    }

    /// Takes a row that is in no column of the table of a concept with several rows.
    /// It is that concept's own row, or a lower cover by itself.
    #[inline(always)]
    pub(super) fn meet_or_cover(
        &self,
        id: u32,
        intent_len: usize,
        min_support: u32,
        covers: &mut Vec<u64>,
    ) {
        let row = &self.rows[id as usize];
        if id < self.meeting_end(intent_len) {
            row.contained.store(true, Relaxed);
        } else if row.weight >= min_support {
            covers.push(self.key(id as usize));
        }
    }

    /// Whether a row could still be a concept by itself, for all that the walks have met.
    pub(super) fn may_be_left(&self, row: usize, min_support: u32) -> bool {
        let row = self.rows.get(row);
        row.is_some_and(|row| !row.contained.load(Relaxed) && row.weight >= min_support)
    }

    /// The number of rows that [`Root::leftover`] can be asked about.
    pub(super) fn len(&self) -> usize {
        self.rows.len()
    }

    /// Once the search is over, reports the concept of one row if it has no other distinct row or,
    /// for the index after the last row, the bottom if it has no objects.
    pub(super) fn leftover<S: Sink>(
        &self,
        index: usize,
        intent: &mut Vec<u64>,
        sink: &mut S,
    ) -> bool {
        let full = self.intents.last().is_some_and(|row| row.len() == self.tags.len());
        let empty_bottom = !full && sink.min_support() == 0;
        intent.clear();
        let (support, key) = match self.rows.get(index) {
            Some(row) if self.may_be_left(index, sink.min_support()) => {
                intent.extend(self.intents[index].iter().map(|id| self.tags[id.index()]));
                if S::EDGES && empty_bottom {
                    sink.lower_covers().push(self.bottom_key);
                }
                (row.weight, if S::EDGES { self.key(index) } else { 0 })
            }
            None if empty_bottom => {
                intent.extend(&self.tags);
                (0, self.bottom_key)
            }
            _ => return false,
        };
        sink.concept(Found { key, ..Found::alone(intent, support) });
        true
    }
}
