//! The live lattice of a store: restored from it when asked for, or followed event by event.

use std::collections::VecDeque;

use concepta_core::Context;

use super::Plan;
use super::error::Result;
use super::gate::{OwnedEvent, Verdict};
use super::observer::Observer;
use crate::{Change, Event, History, HistoryError, Length, Live, Novelty, Ranges};

/// The window as it stands after a history.
pub(super) fn restore(history: &History, plan: &Plan) -> Result<Live<'static>> {
    let (held, now) = (history.held_back()?, history.now()?);
    let ranges = match (plan.bounds.window, now) {
        (Some(Length::Events(count)), _) => {
            // Events that are held back take no room in the window.
            let start = history.next_position().saturating_sub(count);
            let earlier = |start: u64, &at: &u64| start.saturating_sub(u64::from(at >= start));
            Ranges::all().events(held.iter().rev().fold(start, earlier)..)
        }
        (Some(Length::Time(length)), Some(now)) => {
            Ranges::all().during(now.saturating_sub(length)..)
        }
        _ => Ranges::all(),
    };
    let mut live = Live::new(history.settings().model, plan.bounds).with_miner(plan.miner);
    history.events(&ranges, |event| {
        if held.binary_search(&event.position).is_err() {
            live.push(event);
        }
        Ok::<_, HistoryError>(())
    })?;
    live.let_time_pass(now);
    let newest = (0..history.next_position()).rev().find(|at| held.binary_search(at).is_err());
    live.let_positions_pass(newest.unwrap_or(0));
    Ok(live)
}

pub(super) struct Watch {
    live: Live<'static>,
    novelty: Novelty,
    /// The events that are recorded, and have not been told of.
    pub backlog: VecDeque<(OwnedEvent, Verdict)>,
}

impl Watch {
    pub fn after(history: &History, plan: &Plan) -> Result<Self> {
        let (live, novelty) = (restore(history, plan)?, Novelty::after(history)?);
        Ok(Self { live, novelty, backlog: VecDeque::new() })
    }

    /// Tells of the oldest event in the backlog, and returns whether there was one.
    pub fn tell_next(
        &mut self,
        vocabulary: &Context,
        observer: &mut impl Observer,
    ) -> Result<bool> {
        let Some((event, verdict)) = self.backlog.pop_front() else { return Ok(false) };
        let event = event.event();
        if let Some(intent) = self.novelty.see(event)? {
            observer.novel(&event, intent, vocabulary);
        }
        match verdict {
            Verdict::Live => self.track(event, vocabulary, observer)?,
            Verdict::HeldBack => {}
            Verdict::Release(events) => {
                events.iter().try_for_each(|it| self.track(it.event(), vocabulary, observer))?;
            }
            Verdict::Retract(left) => {
                let left = left.iter().map(OwnedEvent::event);
                self.live.replace(vocabulary, left, |change| observer.change(&event, change))?;
            }
        }
        Ok(true)
    }

    fn track(
        &mut self,
        event: Event,
        vocabulary: &Context,
        observer: &mut impl Observer,
    ) -> Result<()> {
        // The one concept of no events was never told as born, so it is not told as gone.
        let is_first = self.live.events() == 0;
        Ok(self.live.track(vocabulary, event, |change: Change| {
            if change.is_born || !is_first {
                observer.change(&event, change);
            }
        })?)
    }
}
