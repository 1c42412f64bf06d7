//! Recording what a source has given, event by event, and acknowledging it.

use std::time::{Duration, Instant};

use super::Ingest;
use super::decode::Decoded;
use super::error::Result;
use super::layout::Syntax;
use super::observer::{Notice, Observer};
use super::split::{Ending, as_lines, is_line_break};
use crate::BadEvent;

/// How long a quote can stay open across lines: where the rows after it would be lost in a crash,
/// and where they would not.
const OPEN_QUOTE: [Duration; 2] = [Duration::from_millis(400), Duration::from_secs(5)];
/// How much of a bad event is kept.
pub(super) const KEPT_BYTES: usize = 64 << 10;

impl Ingest {
    pub(super) fn take_running_text(
        &mut self,
        is_quiet: bool,
        observer: &mut impl Observer,
    ) -> Result<()> {
        let patience = OPEN_QUOTE[usize::from(self.replays)];
        let is_overdue = self.stuck_since.is_some_and(|since| since.elapsed() >= patience);
        let before = self.text.len();
        let ending =
            if is_overdue && (is_quiet || !self.replays) { Ending::Overdue } else { Ending::Open };
        self.take_text(ending, observer)?;
        let is_stuck =
            self.text.trim_ascii_end().iter().any(is_line_break) || self.text.ends_with(b"\n");
        let since = self.stuck_since.filter(|_| self.text.len() == before);
        self.stuck_since = is_stuck.then(|| since.unwrap_or_else(Instant::now));
        Ok(())
    }

    pub(super) fn take_end(&mut self, observer: &mut impl Observer) -> Result<()> {
        self.take_text(if self.replays { Ending::Paused } else { Ending::Closed }, observer)?;
        if !self.text.is_empty() {
            let line = self.decoder().cursor.line;
            let notice = format!("line {line} is half written, and is left for the next run");
            observer.notice(Notice::Source(&notice));
        }
        Ok(())
    }

    /// Keeps what a pipe has given of an event, since the rest will not be read.
    pub(super) fn end_pipe(&mut self, observer: &mut impl Observer) -> Result<()> {
        if self.replays {
            return Ok(());
        }
        self.take_text(Ending::Overdue, observer)?;
        let (text, line) = (std::mem::take(&mut self.text), self.decoder().cursor.line);
        match text.trim_ascii() {
            [] => Ok(()),
            _ => self.reject(
                line,
                "the stream was stopped in the middle of it".into(),
                &text,
                observer,
            ),
        }
    }

    /// Records the whole events in the text, and leaves the rest.
    pub(super) fn take_text(&mut self, ending: Ending, observer: &mut impl Observer) -> Result<()> {
        let (mut text, mut acknowledged, mut taken) = (std::mem::take(&mut self.text), 0, 0);
        let tells_at_once = self.replays && self.watch.is_some();
        let mut take = || {
            while let Some(length) = self.take_event(&text[taken..], ending, observer)? {
                taken += length;
                if tells_at_once {
                    // An event can be slow now, so the clock and the observer are minded after each.
                    self.tell(observer)?;
                    if ending == Ending::Open && observer.is_done() {
                        break;
                    }
                    if self.is_commit_due() {
                        self.source.acknowledge(&text[acknowledged..taken]);
                        acknowledged = taken;
                        self.commit(observer)?;
                    }
                }
            }
            Ok(())
        };
        let outcome = take();
        // For a source of messages an acknowledgement would mean one of those.
        if taken > acknowledged || ending == Ending::Closed {
            self.source.acknowledge(&text[acknowledged..taken]);
        }
        text.drain(..taken);
        self.text = text;
        outcome
    }

    pub(super) fn take_message(
        &mut self,
        message: Vec<u8>,
        observer: &mut impl Observer,
    ) -> Result<()> {
        let (text, mut taken) = (as_lines(message), 0);
        if text.trim_ascii().is_empty() && self.decoder().layout.syntax != Syntax::Fimi {
            self.reject(1, "the message is empty".into(), &[], observer)?;
        }
        while let Some(length) = self.take_event(&text[taken..], Ending::Closed, observer)? {
            taken += length;
        }
        self.source.acknowledge(&text);
        if self.replays { self.tell(observer) } else { Ok(()) }
    }

    /// Records the event at the start of a text, and returns its length, unless it is unfinished.
    #[inline]
    fn take_event(
        &mut self,
        text: &[u8],
        ending: Ending,
        observer: &mut impl Observer,
    ) -> Result<Option<usize>> {
        let Self { decoder: Some(decoder), recorder, .. } = self else { return Ok(None) };
        let line = decoder.cursor.line;
        let Some((length, decoded)) = decoder.next(text, ending, recorder.vocabulary_mut()) else {
            return Ok(None);
        };
        if decoder.cursor.known > 0 {
            decoder.cursor.known = decoder.cursor.known.saturating_sub(length as u64);
            return Ok(Some(length));
        }
        self.dirty_since.get_or_insert_with(Instant::now);
        if let Some(notice) = decoder.notice.take() {
            observer.notice(Notice::Source(notice));
        }
        match decoded {
            Decoded::Event(time) => {
                let event = decoder.event(recorder.next_position(), time);
                let verdict = self.gate.record(event, recorder, observer)?;
                if let Some(watch) = &mut self.watch {
                    watch.backlog.push_back((event.into(), verdict));
                }
            }
            Decoded::Bad(cause) => self.reject(line, cause, &text[..length], observer)?,
            Decoded::Nothing => {}
        }
        Ok(Some(length))
    }

    #[cold]
    fn reject(
        &mut self,
        line: u64,
        cause: String,
        text: &[u8],
        observer: &mut impl Observer,
    ) -> Result<()> {
        let end = text.iter().rposition(|byte| !is_line_break(byte)).map_or(0, |last| last + 1);
        let (before, place) = (self.recorder.next_position(), self.source.place(line));
        let bad = BadEvent { before, place, cause, text: text[..end.min(KEPT_BYTES)].into() };
        self.recorder.reject(&bad.place, &bad.cause, &bad.text)?;
        self.dirty_since.get_or_insert_with(Instant::now);
        observer.notice(Notice::Bad(&bad));
        Ok(())
    }
}
