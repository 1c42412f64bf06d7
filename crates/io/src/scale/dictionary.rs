//! A quick look-up of a cell by its bytes, so that each distinct one is interpreted only once.

use foldhash::HashMap;

use crate::table::Cell;

#[derive(Default)]
pub(crate) struct Dictionary<T> {
    /// While no cell has more than one byte, as in a cross table: all of them again, by [`place`].
    tiny: Vec<Option<T>>,
    /// Most cells fit in a number, which hashes and compares without a loop.
    short: HashMap<u128, T>,
    long: HashMap<Box<[u8]>, T>,
}

impl<T: Copy> Dictionary<T> {
    #[inline(always)]
    pub fn get(&self, cell: Cell) -> Option<T> {
        match cell.packed() {
            Some(key) if !self.tiny.is_empty() => *self.tiny.get(place(key)?)?,
            Some(key) => self.short.get(&key).copied(),
            None => self.long.get(cell.bytes()).copied(),
        }
    }

    pub fn insert(&mut self, cell: Cell, value: T) {
        match cell.packed().and_then(place) {
            Some(place) if self.len() == 0 || !self.tiny.is_empty() => {
                self.tiny.resize(self.tiny.len().max(place + 1), None);
                self.tiny[place] = Some(value);
            }
            _ => self.tiny = Vec::new(),
        }
        match cell.packed() {
            Some(key) => self.short.insert(key, value),
            None => self.long.insert(cell.bytes().into(), value),
        };
    }

    pub fn len(&self) -> usize {
        self.short.len() + self.long.len()
    }
}

/// 0 for the empty cell, and one more than its byte for a cell of one.
#[inline(always)]
fn place(packed: u128) -> Option<usize> {
    let length = (packed >> 120) as usize;
    (length <= 1).then_some(usize::from(packed as u8) + length)
}
