//! Rows of attributes: how they compare, and how a list of them is encoded.
//!
//! Rows of a table have at most one attribute from each of its columns. The columns are not known
//! here, but attributes that never meet serve as well: they share a *lane*, which takes a few bits
//! a row. Baskets have no such shape, and are written as sets.

use concepta_core::AttributeId;

use super::codec::{Decoder, Encoder};
use super::dictionary::Sequences;
use super::error::{Result, ensure};

pub(super) type Rows = Sequences<AttributeId>;

/// With more attributes than this, looking for lanes would cost more than it could save.
const MOST_IN_LANES: usize = 4096;

/// Whether a row has all of some attributes. Both rise.
#[inline]
pub(crate) fn includes(row: &[AttributeId], attributes: &[AttributeId]) -> bool {
    let mut row = row.iter();
    attributes.iter().all(|wanted| row.find(|&held| held >= wanted) == Some(wanted))
}

/// The attributes, rising and without repeats.
pub(crate) fn rising(attributes: &[AttributeId]) -> Vec<AttributeId> {
    let mut rising = attributes.to_vec();
    rising.sort_unstable();
    rising.dedup();
    rising
}

/// Adds attributes to a row. Both rise.
pub(super) fn unite(row: &mut Vec<AttributeId>, attributes: &[AttributeId]) {
    for attribute in attributes {
        if let Err(place) = row.binary_search(attribute) {
            row.insert(place, *attribute);
        }
    }
}

struct Lane {
    members: Vec<u32>,
    /// The rows that have a member, as bits.
    taken: Vec<u64>,
}

/// Lanes for the attributes that occur, unless they would be mostly empty.
fn lanes(rows: &Rows, attributes: usize) -> Option<Vec<Lane>> {
    let (words, mut columns, mut used) = (rows.len().div_ceil(64), vec![Vec::new(); attributes], 0);
    for (number, row) in rows.iter().enumerate() {
        for attribute in row {
            let column = &mut columns[attribute.index()];
            if column.is_empty() {
                (*column, used) = (vec![0_u64; words], used + 1);
                if used > MOST_IN_LANES {
                    return None;
                }
            }
            column[number / 64] |= 1 << (number % 64);
        }
    }
    let mut columns: Vec<_> = (0..).zip(columns).filter(|(_, bits)| !bits.is_empty()).collect();
    // Common attributes go first, since they can miss one another only by design.
    columns.sort_by_cached_key(|(_, bits)| bits.iter().map(|word| word.count_zeros()).sum::<u32>());
    let mut lanes = Vec::<Lane>::new();
    for (attribute, bits) in columns {
        let fits = |lane: &&mut Lane| {
            lane.members.len() < 255 && lane.taken.iter().zip(&bits).all(|(a, b)| a & b == 0)
        };
        if let Some(lane) = lanes.iter_mut().find(fits) {
            lane.members.push(attribute);
            lane.taken.iter_mut().zip(bits).for_each(|(taken, word)| *taken |= word);
        } else if lanes.len() * rows.len() > 3 * rows.items().len() {
            return None;
        } else {
            lanes.push(Lane { members: vec![attribute], taken: bits });
        }
    }
    Some(lanes)
}

pub(super) fn encode(rows: &Rows, out: &mut Encoder) {
    out.count(rows.len());
    let attributes = rows.items().iter().max().map_or(0, |last| last.index() + 1);
    let lanes = lanes(rows, attributes).unwrap_or_default();
    out.count(lanes.len());
    if lanes.is_empty() {
        out.column(&rows.iter().map(|row| row.len() as u32).collect::<Vec<_>>());
        // Whole ids keep the skew of popular items, which gaps would blur.
        out.column(&rows.items().iter().map(|id| id.index() as u32).collect::<Vec<_>>());
        return;
    }
    let mut codes = vec![(0, 0); attributes];
    for (number, lane) in lanes.iter().enumerate() {
        for (code, &member) in (0..=u8::MAX).zip(&lane.members) {
            codes[member as usize] = (number * rows.len(), code);
        }
    }
    let absent = lanes.iter().map(|lane| vec![lane.members.len() as u8; rows.len()]);
    let mut cells = absent.collect::<Vec<_>>().concat();
    for (number, row) in rows.iter().enumerate() {
        for attribute in row {
            let (start, code) = codes[attribute.index()];
            cells[start + number] = code;
        }
    }
    for (lane, cells) in lanes.iter().zip(cells.chunks(rows.len())) {
        out.count(lane.members.len());
        out.column(&lane.members);
        out.column(cells);
    }
}

/// At most `most` rows, over so many attributes.
pub(super) fn decode(input: &mut Decoder, most: usize, attributes: usize) -> Result<Rows> {
    let count = input.count(most)?;
    match input.count(MOST_IN_LANES)? {
        0 => decode_sets(input, count, attributes),
        lanes => decode_lanes(input, count, lanes, attributes),
    }
}

pub(super) fn ids(
    input: &mut Decoder,
    count: usize,
    attributes: usize,
) -> Result<Vec<AttributeId>> {
    let ids = input.column::<u32>(count)?;
    ensure(ids.iter().all(|&id| (id as usize) < attributes))?;
    Ok(ids.into_iter().map(|id| AttributeId::new(id as usize)).collect())
}

fn decode_sets(input: &mut Decoder, count: usize, attributes: usize) -> Result<Rows> {
    let lengths = input.column::<u32>(count)?;
    let ids = ids(input, lengths.iter().map(|&length| length as usize).sum(), attributes)?;
    let rows = Rows::from_lengths(ids, &lengths);
    ensure(rows.iter().all(|row| row.is_sorted_by(|a, b| a < b)))?;
    Ok(rows)
}

fn decode_lanes(
    input: &mut Decoder,
    count: usize,
    lanes: usize,
    attributes: usize,
) -> Result<Rows> {
    let lane = |_| {
        let members = input.count(255)?;
        Ok((ids(input, members, attributes)?, input.column::<u8>(count)?))
    };
    let lanes = (0..lanes).map(lane).collect::<Result<Vec<_>>>()?;
    let mut used: Vec<_> = lanes.iter().flat_map(|(members, _)| members).copied().collect();
    used.sort_unstable();
    ensure(used.len() <= MOST_IN_LANES && used.is_sorted_by(|a, b| a < b))?;

    // A row passes through a set of bits, which sorts it.
    let words = used.len().div_ceil(64).max(1);
    let mut sets = vec![0_u64; count * words];
    for (members, cells) in &lanes {
        let mut bits = [(0, 0); 256];
        for (bit, member) in bits.iter_mut().zip(members) {
            let rank = used.partition_point(|other| other < member);
            *bit = (rank / 64, 1 << (rank % 64));
        }
        for (set, &cell) in sets.chunks_exact_mut(words).zip(cells) {
            let (word, bit) = bits[usize::from(cell)];
            set[word] |= bit;
        }
    }
    let length = |set: &[u64]| set.iter().map(|word| word.count_ones()).sum();
    let lengths: Vec<u32> = sets.chunks_exact(words).map(length).collect();
    let mut items = Vec::with_capacity(lengths.iter().map(|&length| length as usize).sum());
    for set in sets.chunks_exact(words) {
        for (used, &word) in used.chunks(64).zip(set) {
            items.extend(ones(word).map(|bit| used[bit]));
        }
    }
    Ok(Rows::from_lengths(items, &lengths))
}

/// The places of a word's set bits, rising.
#[inline]
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    (0..word.count_ones()).map(move |_| {
        let place = word.trailing_zeros();
        word &= word - 1;
        place as usize
    })
}
