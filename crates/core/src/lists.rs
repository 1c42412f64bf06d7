//! Many short lists in one allocation.
//!
//! A list that outgrows its place moves to the end of the arena, and the arena is packed again
//! once half of it is abandoned. So every change takes amortised constant time per item, and memory
//! stays within a constant factor of the live items however long the changes go on.

use crate::id::Id;

/// The capacity for an array that edits may extend. The slack is address space until it is used,
/// and spares the first edits a copy of the whole array.
pub(crate) fn with_slack(len: usize) -> usize {
    len + len / 8
}

/// An array of zeros, with slack. It comes untouched from the system, and costs nothing until filled.
pub(crate) fn zeroed<T: bytemuck::Zeroable>(len: usize) -> Vec<T> {
    let mut zeros = bytemuck::zeroed_vec(with_slack(len));
    zeros.truncate(len);
    zeros
}

/// Where one list lies in the arena.
#[derive(Clone, Copy, Debug, Default, bytemuck::Zeroable)]
pub(crate) struct Span {
    start: usize,
    len: u32,
    capacity: u32,
}

impl Span {
    #[inline]
    pub fn new(start: usize, len: usize) -> Self {
        let len = u32::at(len);
        Self { start, len, capacity: len }
    }

    #[inline]
    fn range(self) -> std::ops::Range<usize> {
        self.start..self.start + self.len as usize
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Lists<T> {
    spans: Vec<Span>,
    items: Vec<T>,
    abandoned: usize,
}

impl<T: Copy + Default> Lists<T> {
    pub fn from_parts(spans: Vec<Span>, items: Vec<T>) -> Self {
        Self { spans, items, abandoned: 0 }
    }

    /// Groups `(list, item)` pairs into `count` lists, keeping their order.
    pub fn grouped(count: usize, pairs: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut sizes = vec![0; count];
        pairs.clone().for_each(|(list, _)| sizes[list] += 1);
        Self::grouped_by_sizes(sizes, pairs)
    }

    /// The same, where the number of pairs for each list is known.
    pub fn grouped_by_sizes(sizes: Vec<u32>, pairs: impl Iterator<Item = (usize, T)>) -> Self {
        let mut total = 0;
        let mut spans = Vec::with_capacity(with_slack(sizes.len()));
        spans.extend(sizes.into_iter().map(|capacity| {
            total += capacity as usize;
            Span { start: total - capacity as usize, len: 0, capacity }
        }));
        let mut items = Vec::with_capacity(with_slack(total));
        items.resize(total, T::default());
        pairs.for_each(|(list, item)| {
            let span = &mut spans[list];
            items[span.start + span.len as usize] = item;
            span.len += 1;
        });
        Self::from_parts(spans, items)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// The arena: all items in order, if no list has been changed.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.spans[..]) + size_of_val(&self.items[..])
    }

    #[inline]
    pub fn get(&self, list: usize) -> &[T] {
        &self.items[self.spans[list].range()]
    }

    #[inline]
    pub fn get_mut(&mut self, list: usize) -> &mut [T] {
        &mut self.items[self.spans[list].range()]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> + Clone {
        self.spans.iter().map(|span| &self.items[span.range()])
    }

    /// Makes room for this many more lists, and items in all.
    pub fn reserve(&mut self, lists: usize, items: usize) {
        self.spans.reserve(lists);
        self.items.reserve(items);
    }

    /// Adds empty lists until there are `count`.
    #[inline]
    pub fn grow(&mut self, count: usize) {
        if self.spans.len() < count {
            self.spans.resize(count, Span::default());
        }
    }

    /// Replaces a list, or makes it if it is past the end.
    #[inline]
    pub fn set(&mut self, list: usize, items: impl IntoIterator<Item = T>) {
        self.grow(list + 1);
        self.clear(list);
        let start = self.items.len();
        self.items.extend(items);
        self.spans[list] = Span::new(start, self.items.len() - start);
    }

    /// Empties a list and gives up its space.
    #[inline]
    pub fn clear(&mut self, list: usize) {
        let span = std::mem::take(&mut self.spans[list]);
        self.abandon(span.capacity);
    }

    #[inline]
    pub fn push(&mut self, list: usize, item: T) {
        let span = self.spans[list];
        if span.len == span.capacity {
            self.relocate(list);
        }
        let span = &mut self.spans[list];
        self.items[span.start + span.len as usize] = item;
        span.len += 1;
    }

    #[inline]
    pub fn truncate(&mut self, list: usize, len: usize) {
        let span = &mut self.spans[list];
        span.len = span.len.min(len as u32);
    }

    #[inline]
    pub fn swap_remove(&mut self, list: usize, position: usize) {
        let items = self.get_mut(list);
        let last = items.len() - 1;
        items[position] = items[last];
        self.truncate(list, last);
    }

    /// Keeps, in order, the items that `keep` accepts.
    #[inline]
    pub fn retain(&mut self, list: usize, mut keep: impl FnMut(&mut T) -> bool) {
        let items = self.get_mut(list);
        let mut kept = 0;
        for position in 0..items.len() {
            let mut item = items[position];
            let stays = keep(&mut item);
            items[kept] = item;
            kept += usize::from(stays);
        }
        self.truncate(list, kept);
    }

    fn relocate(&mut self, list: usize) {
        let old = self.spans[list];
        let start = self.items.len();
        let capacity = old.len.saturating_add(old.len / 2 + 2);
        self.items.extend_from_within(old.range());
        self.items.resize(start + capacity as usize, T::default());
        self.spans[list] = Span { start, len: old.len, capacity };
        self.abandon(old.capacity);
    }

    #[inline]
    fn abandon(&mut self, capacity: u32) {
        self.abandoned += capacity as usize;
        if self.abandoned > self.items.len() / 2 + self.spans.len() {
            self.pack();
        }
    }

    #[cold]
    fn pack(&mut self) {
        let mut items = Vec::with_capacity(self.items.len());
        for span in &mut self.spans {
            let start = std::mem::replace(&mut span.start, items.len());
            items.extend_from_slice(&self.items[start..start + span.capacity as usize]);
        }
        self.items = items;
        self.abandoned = 0;
    }
}

impl<T: Id> Lists<T> {
    /// For each of `count` ids, the lists that hold it, in rising order.
    pub fn transposed<U: Id>(&self, count: usize) -> Lists<U> {
        if u32::try_from(self.items.len()).is_err() {
            return Lists::grouped(count, self.pairs());
        }
        // The places written to are scattered, and these take a quarter of the cache that spans do.
        let mut next = vec![0u32; count];
        self.pairs::<U>().for_each(|(list, _)| next[list] += 1);
        let (mut spans, mut total) = (Vec::with_capacity(with_slack(count)), 0);
        spans.extend(next.iter_mut().map(|next| {
            let len = std::mem::replace(next, total);
            total += len;
            Span::new(*next as usize, len as usize)
        }));
        let mut items = Vec::with_capacity(with_slack(total as usize));
        items.resize(total as usize, U::default());
        self.pairs().for_each(|(list, item)| {
            items[next[list] as usize] = item;
            next[list] += 1;
        });
        Lists::from_parts(spans, items)
    }

    /// Each item, as an index, with the list that holds it.
    pub fn pairs<U: Id>(&self) -> impl Iterator<Item = (usize, U)> + Clone {
        self.iter().enumerate().flat_map(|(list, items)| {
            let list = U::at(list);
            items.iter().map(move |item| (item.position(), list))
        })
    }

    /// Removes an item that the list holds, without keeping the order.
    #[inline]
    pub fn remove(&mut self, list: usize, item: T) {
        // A block at a time, which vectorises: the top can have a cover for every attribute.
        let items = self.get(list);
        let lacks =
            |block: &&[T; 16]| !block.iter().fold(false, |found, &held| found | (held == item));
        let start = 16 * items.as_chunks().0.iter().take_while(lacks).count();
        let position =
            items[start..].iter().position(|&held| held == item).map(|offset| start + offset);
        self.swap_remove(list, position.expect("the list holds the item"));
    }
}
