//! Keeping absurd times away from the live lattice.
//!
//! An event that is too far ahead of now is held back, until so many come in a row that the jump
//! must be real. The first events have no now to be judged by, so they are judged afterwards, by
//! those that follow them.

use concepta_core::{AttributeId, Graded};

use super::error::Result;
use super::observer::{Notice, Observer};
use crate::{Event, History, HistoryError, Ranges, Recorder, Time};

/// So many events in a row confirm a jump in time.
pub const JUMP_RUN: usize = 5;

#[derive(Clone)]
pub(super) struct OwnedEvent {
    position: u64,
    time: Option<Time>,
    key: String,
    attributes: Vec<AttributeId>,
    partial: Vec<Graded>,
}

impl From<Event<'_>> for OwnedEvent {
    fn from(Event { position, time, key, attributes, partial }: Event) -> Self {
        Self {
            position,
            time,
            key: key.into(),
            attributes: attributes.into(),
            partial: partial.into(),
        }
    }
}

impl OwnedEvent {
    pub fn event(&self) -> Event<'_> {
        let Self { position, time, key, attributes, partial } = self;
        Event { position: *position, time: *time, key, attributes, partial }
    }

    fn time(&self) -> Time {
        self.time.unwrap_or_default()
    }
}

/// What recording an event means for the live lattice.
pub(super) enum Verdict {
    Live,
    HeldBack,
    /// It was held back, and has confirmed a jump that lets these events in.
    Release(Vec<OwnedEvent>),
    /// It is live, and has shown the first events to be absurd. Only these are left.
    Retract(Vec<OwnedEvent>),
}

pub(super) struct Gate {
    max_jump: Time,
    pub now: Option<Time>,
    /// The latest events, as far as all are held back and may yet be let in.
    run: Vec<OwnedEvent>,
    /// The live events, while the stream has fewer than a run.
    opening: Vec<OwnedEvent>,
}

impl Gate {
    /// The gate after a history that ends in a run of this length.
    pub fn after(history: &History, run: usize, max_jump: Time) -> Result<Self> {
        let (count, held) = (history.next_position(), history.held_back()?);
        let mut gate = Self { max_jump, now: history.now()?, run: Vec::new(), opening: Vec::new() };
        let is_opening = count < JUMP_RUN as u64;
        let start = count.saturating_sub(run as u64);
        history.events(&Ranges::all().events(if is_opening { 0 } else { start }..), |event| {
            match held.binary_search(&event.position) {
                Ok(_) => gate.run.extend((event.position >= start).then(|| event.into())),
                Err(_) => gate.opening.extend(is_opening.then(|| event.into())),
            }
            Ok::<_, HistoryError>(())
        })?;
        Ok(gate)
    }

    pub fn run_length(&self) -> usize {
        self.run.len()
    }

    #[inline]
    fn is_ahead(&self, time: Time, of: Time) -> bool {
        time.saturating_sub(of) > self.max_jump
    }

    /// Records the event that is next.
    #[inline]
    pub fn record(
        &mut self,
        event: Event,
        recorder: &mut Recorder,
        observer: &mut impl Observer,
    ) -> Result<Verdict> {
        let Event { position, time, key, attributes, partial } = event;
        if !partial.is_empty() {
            recorder.graded(partial);
        }
        if let (Some(time), Some(now)) = (time, self.now)
            && self.is_ahead(time, now)
        {
            recorder.push_held_back(event.time, key, attributes)?;
            self.run.push(event.into());
            if self.run.len() >= JUMP_RUN {
                return self.confirm(now, recorder, observer);
            }
            observer.notice(Notice::HeldBack { position, time, now });
            return Ok(Verdict::HeldBack);
        }
        recorder.push(time, key, attributes)?;
        self.now = self.now.max(time);
        self.run.clear();
        if position < JUMP_RUN as u64 && time.is_some() {
            self.opening.push(event.into());
            if position + 1 == JUMP_RUN as u64 {
                return self.review_opening(recorder, observer);
            }
        }
        Ok(Verdict::Live)
    }

    /// Lets a run in, but for the events that are too far ahead even of a later one in it. The last
    /// has no later one, and is judged by the new now.
    #[cold]
    fn confirm(
        &mut self,
        from: Time,
        recorder: &mut Recorder,
        observer: &mut impl Observer,
    ) -> Result<Verdict> {
        let (run, mut now, mut released) = (std::mem::take(&mut self.run), from, Vec::new());
        for (index, event) in run.iter().enumerate() {
            let earliest_later = run[index + 1..].iter().map(OwnedEvent::time).min();
            if !self.is_ahead(event.time(), earliest_later.unwrap_or(now)) {
                recorder.release(event.position)?;
                now = now.max(event.time());
                released.push(event.clone());
            } else if earliest_later.is_none() {
                let (position, time) = (event.position, event.time());
                observer.notice(Notice::HeldBack { position, time, now });
                self.run.push(event.clone());
            }
        }
        if !released.is_empty() {
            observer.notice(Notice::Jumped { from, to: now });
        }
        self.now = Some(now);
        Ok(Verdict::Release(released))
    }

    /// Holds back the first events, if they are a minority that is too far ahead of the others.
    #[cold]
    fn review_opening(
        &mut self,
        recorder: &mut Recorder,
        observer: &mut impl Observer,
    ) -> Result<Verdict> {
        let mut opening = std::mem::take(&mut self.opening);
        let absurd = (1..opening.len().div_ceil(2)).rev().find_map(|count| {
            let (first, rest) = opening.split_at(count);
            let now = rest.iter().map(OwnedEvent::time).max()?;
            first.iter().all(|event| self.is_ahead(event.time(), now)).then_some((count, now))
        });
        let Some((count, now)) = absurd else { return Ok(Verdict::Live) };
        for event in opening.drain(..count) {
            recorder.hold_back(event.position, now)?;
            observer.notice(Notice::HeldBack { position: event.position, time: event.time(), now });
        }
        self.now = Some(now);
        Ok(Verdict::Retract(opening))
    }
}
