//! Tables of lists, for many rows that each have few of many columns.

use super::walk::Wanted;
use crate::kernel::prefetch;
use crate::lists::Lists;

pub(super) struct Sparse {
    /// The rows end to end, so that one fetch brings all of a row: its place in the root, its
    /// weight, its length, and then its columns in no order.
    pub rows: Vec<u32>,
    /// Where each column's rows start, rising.
    pub columns: Lists<usize>,
    pub tags: Vec<u64>,
    pub barred: usize,
}

/// The length of what comes before a row's columns.
pub(super) const HEAD: usize = 3;

/// How many columns ahead rows are fetched.
const AHEAD: usize = 4;

impl Sparse {
    pub fn columns(&self) -> usize {
        self.tags.len()
    }

    #[inline(always)]
    pub fn row(&self, start: usize) -> (u32, u32, &[u32]) {
        let (&[id, weight, len], rest) =
            self.rows[start..].split_first_chunk().expect("a row starts here");
        (id, weight, &rest[..len as usize])
    }

    pub fn starts(&self) -> impl Iterator<Item = usize> {
        let next = |&start: &usize| {
            Some(start + HEAD + self.row(start).2.len()).filter(|&next| next < self.rows.len())
        };
        std::iter::successors(Some(0), next)
    }

    /// Appends the keys of the lower covers of the concept with this table, key and intent length.
    pub fn lower_covers(
        &self,
        (key, intent_len): (u64, usize),
        wanted: Wanted,
        keys: &mut Vec<u64>,
    ) {
        // A row is stamped on each of its columns while it is being tested.
        let mut stamps = vec![usize::MAX; self.tags.len()];
        let mut containers = Vec::new();
        for (column, starts) in (0..).zip(self.columns.iter()) {
            // Its first two rows settle most columns.
            if column as usize + AHEAD < self.columns() {
                let later = self.columns.get(column as usize + AHEAD).iter().take(2);
                later.for_each(|&start| prefetch(&self.rows[start]));
            }
            // The columns that contain this one, itself among them.
            self.row(starts[0]).2.clone_into(&mut containers);
            for &start in &starts[1..] {
                if containers.len() == 1 {
                    break;
                }
                self.row(start).2.iter().for_each(|&held| stamps[held as usize] = start);
                // Whether one stays cannot be predicted, so it is not branched on.
                let mut kept = 0;
                for place in 0..containers.len() {
                    let other = containers[place];
                    containers[kept] = other;
                    kept += usize::from(stamps[other as usize] == start);
                }
                containers.truncate(kept);
            }
            // Of equal columns, the first speaks for all.
            let is_equal = |other: u32| self.columns.get(other as usize).len() == starts.len();
            if containers.iter().all(|&other| other >= column && is_equal(other)) {
                let class = containers.iter().map(|&other| self.tags[other as usize]);
                keys.push(class.fold(key, u64::wrapping_add));
            }
        }
        for (id, ..) in self.starts().map(|start| self.row(start)).filter(|row| row.2.is_empty()) {
            wanted.root.meet_or_cover(id, intent_len, wanted.min_support, keys);
        }
    }
}
