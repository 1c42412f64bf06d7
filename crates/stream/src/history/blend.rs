//! How the events of one object combine, in the models where it has several.

use concepta_core::AttributeId;

use super::dictionary::Dictionary;
use super::rows::{Rows, ones, unite};
use crate::Time;

pub(super) trait Blend: Default {
    type State;
    /// Whether an object may have events of several streams.
    const SPANS_STREAMS: bool;

    /// Prepares for the rows of the next block.
    fn enter(&mut self, rows: &Rows);
    fn start(&mut self, rows: &Rows, row: u32, time: Time) -> Self::State;
    fn add(&mut self, state: &mut Self::State, rows: &Rows, row: u32, time: Time);
    /// The number of its row, if rows are numbered.
    fn row(_: &Self::State) -> u32 {
        0
    }
    /// The bytes that unfinished states hold outside themselves.
    fn heap(&self) -> usize {
        0
    }
    /// The attributes, and the least and greatest time.
    fn finish(&mut self, state: Self::State) -> (&[AttributeId], Time, Time);
}

/// The pairs model. The first 64 attributes, which are often all, unite as one word.
#[derive(Default)]
pub(super) struct Union {
    /// For each row of the block, its word.
    words: Vec<u64>,
    /// Whether any row of the block has more.
    has_others: bool,
    /// The room for others in all unfinished states.
    capacity: usize,
    row: Vec<AttributeId>,
}

pub(super) struct United {
    word: u64,
    others: Vec<AttributeId>,
    first: Time,
    last: Time,
}

impl Blend for Union {
    type State = United;
    const SPANS_STREAMS: bool = true;

    fn enter(&mut self, rows: &Rows) {
        let word = |row: &[AttributeId]| {
            let low = row.iter().take_while(|attribute| attribute.index() < 64);
            low.fold(0, |word, attribute| word | 1 << attribute.index())
        };
        self.words = rows.iter().map(word).collect();
        self.has_others = rows.items().iter().any(|attribute| attribute.index() >= 64);
    }

    fn start(&mut self, rows: &Rows, row: u32, time: Time) -> United {
        let mut state = United { word: 0, others: Vec::new(), first: time, last: time };
        self.add(&mut state, rows, row, time);
        state
    }

    #[inline]
    fn add(&mut self, state: &mut United, rows: &Rows, row: u32, time: Time) {
        let word = self.words[row as usize];
        state.word |= word;
        if self.has_others {
            self.capacity -= state.others.capacity();
            unite(&mut state.others, &rows.get(row)[word.count_ones() as usize..]);
            self.capacity += state.others.capacity();
        }
        (state.first, state.last) = (state.first.min(time), state.last.max(time));
    }

    fn heap(&self) -> usize {
        self.capacity * size_of::<AttributeId>()
    }

    fn finish(&mut self, state: United) -> (&[AttributeId], Time, Time) {
        self.capacity -= state.others.capacity();
        self.row.clear();
        self.row.extend(ones(state.word).map(AttributeId::new).chain(state.others));
        (&self.row, state.first, state.last)
    }
}

/// The temporal model.
#[derive(Default)]
pub(super) struct Latest {
    rows: Dictionary<AttributeId>,
    /// For each row of the block, its number among all.
    numbers: Vec<u32>,
}

impl Blend for Latest {
    type State = (Time, u32);
    const SPANS_STREAMS: bool = false;

    fn enter(&mut self, rows: &Rows) {
        self.numbers = self.rows.add_all(rows);
    }

    #[inline]
    fn start(&mut self, _: &Rows, row: u32, time: Time) -> (Time, u32) {
        (time, self.numbers[row as usize])
    }

    #[inline]
    fn add(&mut self, state: &mut (Time, u32), rows: &Rows, row: u32, time: Time) {
        if time >= state.0 {
            *state = self.start(rows, row, time);
        }
    }

    #[inline]
    fn row(&(_, row): &(Time, u32)) -> u32 {
        row
    }

    #[inline]
    fn finish(&mut self, (time, row): (Time, u32)) -> (&[AttributeId], Time, Time) {
        (self.rows.sequences.get(row), time, time)
    }
}
