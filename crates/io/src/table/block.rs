//! The attributes of a block of rows.

use concepta_core::AttributeId;

/// Stands for the attribute of a cell that has none.
#[inline]
pub(super) fn none() -> AttributeId {
    AttributeId::new(u32::MAX as usize)
}

/// The attributes of a block's rows, filled in a column at a time.
#[derive(Default)]
pub(super) struct Block {
    pub count: usize,
    width: usize,
    /// For each row, one attribute or [`none`] for each column.
    grid: Vec<AttributeId>,
    /// For each row, those of the columns that can give several.
    more: Vec<Vec<AttributeId>>,
}

impl Block {
    pub fn reset(&mut self, count: usize, width: usize) {
        (self.count, self.width) = (count, width);
        self.grid.clear();
        self.grid.resize(count * width, none());
        self.more.iter_mut().for_each(Vec::clear);
        self.more.resize_with(count.max(self.more.len()), Vec::new);
    }

    #[inline]
    pub fn set_column(&mut self, place: usize, ids: impl Iterator<Item = AttributeId>) {
        self.grid.chunks_exact_mut(self.width).zip(ids).for_each(|(row, id)| row[place] = id);
    }

    pub fn add(&mut self, row: usize, ids: &[AttributeId]) {
        self.more[row].extend(ids);
    }

    /// The attributes of each row.
    pub fn finished(&mut self) -> impl Iterator<Item = &[AttributeId]> {
        let (mut grid, width) = (&mut self.grid[..], self.width);
        self.more[..self.count].iter_mut().map(move |more| {
            let cells = without_none(grid.split_off_mut(..width).unwrap_or_default());
            if more.is_empty() {
                return cells;
            }
            more.extend(cells);
            more.sort_unstable();
            more.dedup();
            &more[..]
        })
    }
}

#[inline]
fn without_none(ids: &mut [AttributeId]) -> &[AttributeId] {
    if !ids.iter().fold(false, |any, &id| any | (id == none())) {
        return ids;
    }
    let mut kept = 0;
    for at in 0..ids.len() {
        let id = ids[at];
        ids[kept] = id;
        kept += usize::from(id != none());
    }
    &ids[..kept]
}
