//! The degrees of a block's events.

use concepta_core::{AttributeId, Degree, Graded};

use super::codec::{Decoder, Encoder};
use super::dictionary::Sequences;
use super::error::{Result, damaged, ensure};

/// Each event's partial attributes. It reaches only as far as the last event that has any.
#[derive(Clone, Default)]
pub(super) struct Degrees(Sequences<Graded>);

impl Degrees {
    #[inline]
    pub fn get(&self, event: usize) -> &[Graded] {
        if event < self.0.len() { self.0.get(event as u32) } else { &[] }
    }

    /// Sets those of an event that follows all the others.
    #[inline]
    pub fn push(&mut self, event: usize, partial: &[Graded]) {
        if !partial.is_empty() {
            (self.0.len()..event).for_each(|_| self.0.push(&[]));
            self.0.push(partial);
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.0.items())
    }

    /// Writes nothing if there are none, so they have to come last. Measurements repeat, and the
    /// bytes of a float compress badly, so each distinct degree is written once.
    pub fn encode(&self, out: &mut Encoder) {
        let all = self.0.items();
        if all.is_empty() {
            return;
        }
        let mut distinct: Vec<_> = all.iter().map(|&(_, degree)| degree).collect();
        distinct.sort_unstable();
        distinct.dedup();
        let place = |(_, degree): &Graded| distinct.partition_point(|it| it < degree) as u32;
        out.count(self.0.len());
        out.column(&self.0.iter().map(|partial| partial.len() as u32).collect::<Vec<_>>());
        out.column(&all.iter().map(|(id, _)| id.index() as u32).collect::<Vec<_>>());
        out.count(distinct.len());
        out.column(&distinct.iter().map(|degree| degree.get().to_bits()).collect::<Vec<_>>());
        out.column(&all.iter().map(place).collect::<Vec<_>>());
    }

    /// Those of at most so many events, over so many attributes.
    pub fn decode(input: &mut Decoder, events: usize, attributes: usize) -> Result<Self> {
        if input.0.is_empty() {
            return Ok(Self::default());
        }
        let lengths = input.count(events).and_then(|count| input.column::<u32>(count))?;
        let total = lengths.iter().map(|&length| length as usize).sum();
        let ids = super::rows::ids(input, total, attributes)?;
        let distinct = input.count(total).and_then(|count| input.column::<u64>(count))?;
        let graded = |(id, place): (AttributeId, u32)| {
            Some((id, Degree::new(f64::from_bits(*distinct.get(place as usize)?))?))
        };
        let all: Option<Vec<_>> = ids.into_iter().zip(input.column(total)?).map(graded).collect();
        let all = all.ok_or_else(|| damaged("a degree is out of range"))?;
        let all = Sequences::from_lengths(all, &lengths);
        ensure(all.iter().all(|partial| partial.is_sorted_by(|a, b| a.0 < b.0)))?;
        Ok(Self(all))
    }
}
