//! The form of a table in which a [small branch with edges](super::small_lattice) is searched.
//!
//! The table has at most 64 columns, and its rows are words as in [`by_row`](super::by_row). Each row
//! is *spread* into one word for each column: the row itself if it has that column, and otherwise all
//! ones. The AND of a concept's spread rows then tells, for all columns at once, which contain which.
//!
//! Rows that agree in the open columns are in the same concepts of the branch. So a tall table is
//! folded into at most 64 *groups* of such rows. In a short one, each row is a group by itself.

use super::dense::Dense;
use super::few_rows::{self, FewRows};
use crate::bits;
use crate::kernel::{Block, Kernel, LANES};

/// With fewer open columns than this, a tall table has too few concepts to pay for spreading it.
const FEWEST_OPEN: usize = 3;

/// Ends a group's chain of rows.
const NO_ROW: u32 = u32::MAX;

/// Starts at a cache line, so that no vector is split between two.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Aligned<T>(pub T);

/// Each column's own bit.
pub(super) const BITS: [Block; 8] = {
    let (mut blocks, mut bit) = ([[0; LANES]; 8], 0);
    while bit < 64 {
        blocks[bit / LANES][bit % LANES] = 1 << bit;
        bit += 1;
    }
    blocks
};

/// What is known of some rows.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    /// The columns that are in all of them, in at least one, and in at least two.
    pub all: u64,
    pub once: u64,
    pub twice: u64,
    pub support: u64,
}

impl Tally {
    pub const EMPTY: Self = Self { all: u64::MAX, once: 0, twice: 0, support: 0 };

    #[inline(always)]
    fn of(row: u64, id: u64) -> Self {
        Self { all: row, once: row, twice: 0, support: id >> 32 }
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        self.all &= other.all;
        self.twice |= other.twice | self.once & other.once;
        self.once |= other.once;
        self.support += other.support;
    }
}

/// The rows of a table, and their entries of [`Rows::ids`](super::dense::Rows::ids).
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub rows: &'a [u64],
    pub ids: &'a [u64],
}

#[derive(Default)]
pub(super) struct Spread {
    /// The number of blocks of columns. Only a few numbers occur, so that loops can be unrolled.
    pub blocks: usize,
    /// The number of open columns, which are the lowest bits.
    pub open: usize,
    pub tags: Aligned<[Block; 8]>,
    /// In the order of their first rows.
    pub groups: Vec<Tally>,
    /// For each group in turn, the blocks of the AND of its spread rows.
    pub containers: Vec<Aligned<Block>>,
    /// Likewise each column's support within the group, if the search needs it.
    pub supports: Vec<Aligned<Block>>,
    /// For each column, the groups whose rows all have it.
    pub extents: Aligned<[Block; 8]>,
    /// No row has fewer crosses, if the table was folded.
    pub shortest: u32,
    /// For each row its group and the next row in that group, and for each group its first row.
    /// They are empty unless the table was folded.
    links: Vec<(u8, u32)>,
    firsts: Vec<u32>,
    /// For each subset of the open columns, its group's number counted from 1, or 0.
    numbers: Vec<u8>,
}

impl Spread {
    /// Becomes this short table.
    #[inline(always)]
    pub fn take_few_rows<'a>(&mut self, table: &'a FewRows) -> Source<'a> {
        let source = Source { rows: &table.cells[..table.height], ids: &table.ids[..table.height] };
        self.reset(table.columns, table.open);
        self.tags.0.as_flattened_mut().copy_from_slice(&table.tags);
        self.groups
            .extend(source.rows.iter().zip(source.ids).map(|(&row, &id)| Tally::of(row, id)));
        source
    }

    /// Whether a table is worth folding.
    #[inline(always)]
    pub fn suits(table: &Dense) -> bool {
        table.columns <= 64 && table.columns - table.barred >= FEWEST_OPEN
    }

    /// Becomes a table that has its copy by rows, with as many of its last columns open as leave
    /// at most 64 groups.
    #[inline(always)]
    pub fn fold<'a>(&mut self, table: &'a Dense) -> Source<'a> {
        let (rows, ids) = (&table.by_row[..table.height], &table.rows.ids[..table.height]);
        let mut open = (table.columns - table.barred).min(few_rows::SMALL.get());
        self.numbers.clear();
        self.numbers.resize(1 << open, 0);
        rows.iter().for_each(|row| self.numbers[(row & bits::lowest(open)) as usize] = 1);
        while self.numbers[..1 << open].iter().map(|&is| u16::from(is)).sum::<u16>() > 64 {
            open -= 1;
            let (without, with) = self.numbers.split_at_mut(1 << open);
            without.iter_mut().zip(with).for_each(|(without, with)| *without |= *with);
        }
        self.reset(table.columns, open);
        let tags = table.tags[..table.columns].iter().rev();
        self.tags.0.as_flattened_mut().iter_mut().zip(tags).for_each(|(to, from)| *to = *from);

        let (numbers, mut lasts) = (&mut self.numbers[..1 << open], [0; 64]);
        numbers.fill(0);
        self.shortest = u32::MAX;
        self.links.resize(rows.len(), (0, NO_ROW));
        for (place, (&row, &id)) in rows.iter().zip(ids).enumerate() {
            let number = &mut numbers[(row & bits::lowest(open)) as usize];
            if *number == 0 {
                self.groups.push(Tally::EMPTY);
                self.firsts.push(place as u32);
                *number = self.groups.len() as u8;
            } else {
                self.links[lasts[usize::from(*number - 1) % 64]].1 = place as u32;
            }
            let group = usize::from(*number - 1) % 64;
            self.groups[group].add(&Tally::of(row, id));
            (self.links[place].0, lasts[group]) = (group as u8, place);
            self.shortest = self.shortest.min(row.count_ones());
        }
        Source { rows, ids }
    }

    #[inline(always)]
    fn reset(&mut self, columns: usize, open: usize) {
        self.blocks = match columns.div_ceil(LANES) {
            few @ ..=4 => few.max(1),
            many => many.next_multiple_of(2),
        };
        (self.open, self.shortest) = (open, 0);
        self.groups.clear();
        self.links.clear();
        self.firsts.clear();
    }

    /// Spreads the rows of the table that this has become.
    #[inline(always)]
    pub fn spread<K: Kernel>(&mut self, k: K, source: Source, with_supports: bool) {
        let (blocks, len) = (self.blocks, self.blocks * self.groups.len());
        if self.containers.len() < len {
            self.containers.resize(len, Aligned::default());
        }
        for (block, extents) in self.extents.0[..blocks].iter_mut().enumerate() {
            let (own, mut holders) = (k.load(&BITS[block]), k.splat(0));
            for (place, group) in self.groups.iter().enumerate().rev() {
                let lacks = k.lacking(group.all, own);
                self.containers[place * blocks + block].0 =
                    k.store(k.or(k.splat(group.all), lacks));
                holders = k.or(k.add(holders, holders), k.without(k.splat(1), lacks));
            }
            *extents = k.store(holders);
            for (&row, &(group, _)) in source.rows.iter().zip(&self.links) {
                let containers = &mut self.containers[usize::from(group) * blocks + block].0;
                *containers =
                    k.store(k.and(k.load(containers), k.or(k.splat(row), k.lacking(row, own))));
            }
        }
        self.supports.clear();
        if with_supports {
            self.supports.resize(len, Aligned::default());
            for (place, (&row, &id)) in source.rows.iter().zip(source.ids).enumerate() {
                let group = self.links.get(place).map_or(place, |link| link.0.into());
                for (supports, own) in
                    self.supports[group * blocks..][..blocks].iter_mut().zip(&BITS)
                {
                    let weights = k.without(k.splat(id >> 32), k.lacking(row, k.load(own)));
                    supports.0 = k.store(k.add(k.load(&supports.0), weights));
                }
            }
        }
    }

    /// The place of a group's first row in the source.
    #[inline(always)]
    pub fn first_row(&self, group: usize) -> usize {
        self.firsts.get(group).map_or(group, |&row| row as usize)
    }

    /// The place of the next row of the same group.
    #[inline(always)]
    pub fn next_row(&self, row: usize) -> Option<usize> {
        self.links.get(row).filter(|link| link.1 != NO_ROW).map(|link| link.1 as usize)
    }
}
