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
    /// For each row, room for one attribute from each column.
    grid: Vec<AttributeId>,
    /// How much of that room each row has taken.
    lens: Vec<u32>,
    /// For each row, those of the columns that can give several.
    more: Vec<Vec<AttributeId>>,
}

impl Block {
    pub fn reset(&mut self, count: usize, width: usize) {
        (self.count, self.width) = (count, width);
        self.grid.resize(count * width, none());
        self.lens.clear();
        self.lens.resize(count, 0);
        self.more.iter_mut().for_each(Vec::clear);
        self.more.resize_with(count.max(self.more.len()), Vec::new);
    }

    /// Gives each row one attribute, or [`none`]. Which it is cannot be predicted.
    #[inline]
    pub fn add_column(&mut self, ids: impl Iterator<Item = AttributeId>) {
        for ((row, len), id) in self.grid.chunks_exact_mut(self.width).zip(&mut self.lens).zip(ids)
        {
            row[*len as usize] = id;
            *len += u32::from(id != none());
        }
    }

    pub fn add(&mut self, row: usize, ids: &[AttributeId]) {
        self.more[row].extend(ids);
    }

    /// The attributes of each row.
    pub fn finished(&mut self) -> impl Iterator<Item = &[AttributeId]> {
        let (mut grid, width) = (&self.grid[..], self.width);
        self.more.iter_mut().zip(&self.lens).map(move |(more, &len)| {
            let cells = &grid.split_off(..width).unwrap_or_default()[..len as usize];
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
