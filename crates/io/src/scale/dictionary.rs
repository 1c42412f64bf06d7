//! A quick look-up of a cell by its bytes, so that each distinct one is interpreted only once.

use foldhash::HashMap;

use crate::table::Cell;

#[derive(Default)]
pub(crate) struct Dictionary<T> {
    /// Most cells fit in a number, which hashes and compares without a loop.
    short: HashMap<u128, T>,
    long: HashMap<Box<[u8]>, T>,
}

impl<T: Copy> Dictionary<T> {
    #[inline(always)]
    pub fn get(&self, cell: Cell) -> Option<T> {
        match cell.packed() {
            Some(key) => self.short.get(&key).copied(),
            None => self.long.get(cell.bytes()).copied(),
        }
    }

    pub fn insert(&mut self, cell: Cell, value: T) {
        match cell.packed() {
            Some(key) => self.short.insert(key, value),
            None => self.long.insert(cell.bytes().into(), value),
        };
    }

    pub fn len(&self) -> usize {
        self.short.len() + self.long.len()
    }
}
