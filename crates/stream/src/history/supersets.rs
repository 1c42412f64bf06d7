//! A set of rows that answers "does any include this one?" in bounded memory.
//!
//! A row is listed under each of its attributes with a 64-bit signature, so a question scans the
//! list of its rarest attribute and looks at few rows. Only a longer row can include another
//! properly, so rows of one length, as a full table has, need a hash look-up alone. When the rows
//! outgrow their budget they move to disk, in the same shape.

use concepta_core::AttributeId;
use concepta_store::{Result, Spill};

use super::dictionary::Dictionary;
use super::rows::includes;

/// The first byte of a key on disk: a row, a row's number, or an attribute and a number.
const ROW: u8 = 0;
const NUMBER: u8 = 1;
const LIST: u8 = 2;

/// What a row counts for in a budget, beyond one for each attribute.
const ROW_COST: usize = 2;

fn signature(row: &[AttributeId]) -> u64 {
    row.iter().fold(0, |bits, attribute| bits | 1 << (attribute.index() % 64))
}

pub(super) fn to_bytes(row: &[AttributeId]) -> Vec<u8> {
    row.iter().flat_map(|attribute| (attribute.index() as u32).to_be_bytes()).collect()
}

pub(super) fn from_bytes(bytes: &[u8]) -> Vec<AttributeId> {
    let ids = bytes.as_chunks().0.iter();
    ids.map(|&id| AttributeId::new(u32::from_be_bytes(id) as usize)).collect()
}

fn cost(rows: &Dictionary<AttributeId>) -> usize {
    rows.sequences.items().len() + ROW_COST * rows.sequences.len()
}

pub(super) struct Supersets {
    /// The most crosses to hold in memory.
    budget: usize,
    /// Rows that were asked about lately, and so are known to be included.
    asked: Dictionary<AttributeId>,
    recent: Recent,
    old: Option<Old>,
}

impl Supersets {
    pub fn new(budget: usize) -> Self {
        Self { budget, asked: Dictionary::default(), recent: Recent::default(), old: None }
    }

    /// Adds a row unless one includes it, and returns whether it did.
    pub fn insert(&mut self, row: &[AttributeId]) -> Result<bool> {
        if self.asked.has(row) {
            return Ok(false);
        }
        if cost(&self.asked) > self.budget / 2 {
            self.asked = Dictionary::default();
        }
        self.asked.add(row);
        let is_known = self.recent.includes(row)
            || self.old.as_ref().map_or(Ok(false), |old| old.includes(row))?;
        if !is_known {
            self.recent.add(row);
        }
        if cost(&self.recent.rows) > self.budget {
            let old = self.old.take().map_or_else(Old::new, Ok)?;
            self.old.insert(old).take(std::mem::take(&mut self.recent))?;
        }
        Ok(!is_known)
    }
}

#[derive(Default)]
struct Recent {
    rows: Dictionary<AttributeId>,
    longest: usize,
    /// For each attribute, the signatures and the numbers of its rows.
    lists: Vec<(Vec<u64>, Vec<u32>)>,
}

impl Recent {
    fn includes(&self, row: &[AttributeId]) -> bool {
        if row.len() >= self.longest {
            return self.rows.has(row);
        }
        let lists = row.iter().map(|attribute| self.lists.get(attribute.index()));
        match lists.min_by_key(|list| list.map(|(_, numbers)| numbers.len())) {
            None => true,
            Some(None) => false,
            Some(Some((signatures, numbers))) => {
                let wanted = signature(row);
                signatures.iter().zip(numbers).any(|(bits, &number)| {
                    wanted & !bits == 0 && includes(self.rows.sequences.get(number), row)
                })
            }
        }
    }

    fn add(&mut self, row: &[AttributeId]) {
        let (number, bits) = (self.rows.add(row), signature(row));
        self.longest = self.longest.max(row.len());
        let end = row.last().map_or(0, |last| last.index() + 1);
        self.lists.resize_with(end.max(self.lists.len()), Default::default);
        for attribute in row {
            let (signatures, numbers) = &mut self.lists[attribute.index()];
            signatures.push(bits);
            numbers.push(number);
        }
    }
}

struct Old {
    disk: Spill,
    rows: u64,
    longest: usize,
    /// For each attribute, the number of its rows.
    counts: Vec<u64>,
}

fn row_key(row: &[AttributeId]) -> Vec<u8> {
    [&[ROW][..], &to_bytes(row)].concat()
}

fn number_key(number: [u8; 8]) -> Vec<u8> {
    [&[NUMBER][..], &number].concat()
}

fn list_key(attribute: AttributeId, number: u64) -> Vec<u8> {
    [&[LIST][..], &to_bytes(&[attribute]), &number.to_be_bytes()].concat()
}

impl Old {
    fn new() -> Result<Self> {
        Ok(Self { disk: Spill::new()?, rows: 0, longest: 0, counts: Vec::new() })
    }

    fn take(&mut self, recent: Recent) -> Result<()> {
        let rows = &recent.rows.sequences;
        let mut sorted: Vec<_> = rows.iter().collect();
        sorted.sort_unstable();
        sorted.into_iter().try_for_each(|row| self.disk.put(&row_key(row), &[]))?;
        for (number, row) in (self.rows..).zip(rows.iter()) {
            self.disk.put(&number_key(number.to_be_bytes()), &to_bytes(row))?;
        }
        self.counts.resize(recent.lists.len().max(self.counts.len()), 0);
        for (index, (signatures, numbers)) in recent.lists.iter().enumerate() {
            let entries = signatures.iter().zip(numbers).map(|(bits, &number)| {
                [bits.to_ne_bytes(), (self.rows + u64::from(number)).to_be_bytes()]
            });
            // SQLite reads all of a long entry to compare its key, so entries stay within a page.
            for chunk in entries.collect::<Vec<_>>().chunks(56) {
                let key = list_key(AttributeId::new(index), self.counts[index]);
                self.disk.put(&key, chunk.as_flattened().as_flattened())?;
                self.counts[index] += chunk.len() as u64;
            }
        }
        self.rows += rows.len() as u64;
        self.longest = self.longest.max(recent.longest);
        Ok(())
    }

    fn includes(&self, row: &[AttributeId]) -> Result<bool> {
        let count = |attribute: &AttributeId| self.counts.get(attribute.index()).map_or(0, |&n| n);
        let Some(rarest) = row.iter().copied().min_by_key(count) else { return Ok(true) };
        if count(&rarest) == 0 || row.len() > self.longest {
            return Ok(false);
        }
        let is_held = self.disk.get(&row_key(row))?.is_some();
        if is_held || row.len() == self.longest {
            return Ok(is_held);
        }
        let wanted = signature(row);
        self.disk.any([&list_key(rarest, 0), &list_key(rarest, u64::MAX)], |list| {
            for &[bits, number] in list.as_chunks().0.as_chunks().0 {
                if wanted & !u64::from_ne_bytes(bits) == 0 {
                    let held = self.disk.get(&number_key(number))?.unwrap_or_default();
                    if includes(&from_bytes(&held), row) {
                        return Ok(true);
                    }
                }
            }
            Ok(false)
        })
    }
}
