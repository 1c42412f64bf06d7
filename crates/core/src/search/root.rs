//! What all tasks of one search share: the context's distinct rows, and the concepts that they give.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::tags::key;
use super::{Found, Sink, Tags};
use crate::{AttributeId, Context};

pub(super) struct Row {
    pub weight: u32,
    key: u64,
    /// Whether another row is known to contain this one.
    contained: AtomicBool,
}

pub(crate) struct Root<'a> {
    /// Shortest first. Tables keep this order, so an extent's first row is the only one that can
    /// equal the intent.
    pub(super) intents: Vec<&'a [AttributeId]>,
    pub(super) rows: Vec<Row>,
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
        let row = |&(intent, weight): &(&[AttributeId], u32)| Row {
            weight,
            key: key(intent.iter().map(|attribute| tags[attribute.index()])),
            contained: AtomicBool::new(false),
        };
        let rows: Vec<_> = by_length.items().iter().map(row).collect();
        let mut end = 0;
        let ends = by_length.iter().map(|rows| {
            end += rows.len() as u32;
            end
        });
        Self {
            ends: ends.collect(),
            intents: by_length.items().iter().map(|&(intent, _)| intent).collect(),
            heaviest: rows.iter().map(|row| row.weight).max().unwrap_or(0),
            objects: rows.iter().map(|row| row.weight).sum(),
            bottom_key: key(tags.iter().copied()),
            rows,
            tags,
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
            covers.push(row.key);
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
                (row.weight, row.key)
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
