//! How the events lie in time, or by position.

use super::error::Result;
use super::tree::Span;
use super::{History, Ranges};

impl History {
    /// The number of events from each of these rising starts up to the next, and from the last on.
    /// The starts are times or, if the events have none, positions. Earlier events count as the first's.
    ///
    /// It reads only the blocks that a start cuts, and of those not the rows.
    pub fn histogram(&self, starts: &[i64]) -> Result<Vec<u64>> {
        let bin = |at: i64| starts.partition_point(|&start| start <= at).saturating_sub(1);
        let bins = |span: &Span| match self.settings().has_times {
            true => [span.earliest, span.newest].map(bin),
            false => [span.start as i64, span.end as i64 - 1].map(bin),
        };
        let is_uncut = |span: &Span| bins(span)[0] == bins(span)[1];
        let mut counts = vec![0; starts.len().max(1)];
        let mut count = |span: Span| counts[bins(&span)[0]] += span.events;
        for part in self.parts(&Ranges::all(), |label| is_uncut(&label.span))? {
            if is_uncut(&part.label.span) {
                count(part.label.span);
            } else {
                let outline = self.outline(part.node.index)?;
                (0..outline.len).for_each(|at| count(outline.span(at..at + 1)));
            }
        }
        counts.truncate(starts.len());
        Ok(counts)
    }
}
