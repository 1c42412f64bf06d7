//! Cuts a search into spans of about equal cost, by walking a sample of it.
//!
//! A step that is sampled with chance `p` stands for `1 / p` steps, so the sample's running total
//! estimates the search's without bias. A branch's chance follows its expected cost, which is
//! learnt on the way from the branches that looked alike. Heavy branches are thus always entered,
//! and a cut can fall at any depth in them. A poor estimate costs balance, but never a concept.

use super::cursor::Prospect;
use super::tags::scramble;
use super::{Cursor, Gather, Span};
use crate::Result;

/// Each share has this many spans from all over the search, so that errors of the estimate cancel.
const SPANS: usize = 8;

/// Each pass aims at this many sampled branches for each share.
const PASSES: [usize; 5] = [2, 8, 32, 128, 512];

/// From this pass on, there is no further one if it would be too large, or the passes so far have
/// cost more than `BUDGET` of the search.
const ENOUGH: usize = 32;
const MOST_SAMPLES: usize = 400_000;
const BUDGET: f64 = 0.005;

/// Branches that look alike.
#[derive(Clone, Copy, Default)]
struct Kind {
    entered: f64,
    finished: f64,
    cost: f64,
}

/// A sampled step, and the cost of those that it stands for.
struct Sample {
    depth: u32,
    column: u32,
    cost: f64,
}

/// A concept on the sampler's path.
struct Frame {
    kind: usize,
    /// One over the chance that it was reached.
    weight: f64,
    /// The estimate for its branch so far.
    cost: f64,
    /// The children before this place are still to be drawn.
    end: usize,
    /// The children's chances add up here, and each whole number reached takes a child.
    credit: f64,
}

#[derive(Default)]
struct Sampler {
    places: hashbrown::HashMap<[u16; 3], usize, foldhash::fast::FixedState>,
    kinds: Vec<Kind>,
    /// The rows of average weight that just reach the least support.
    least_rows: usize,
    draws: u64,
    spent: f64,
    samples: Vec<Sample>,
    total: f64,
}

/// The spans of each of so many shares, in the order of the search.
pub(crate) fn plan<S: Gather>(mut cursor: Cursor<S>, shares: usize) -> Result<Vec<Vec<Span>>> {
    let mut plan = vec![Vec::new(); shares];
    if cursor.children().is_empty() {
        return Ok(plan);
    }
    let mut sampler = Sampler::default();
    if shares > 1 {
        sampler.survey(&mut cursor, shares)?;
    }
    let stretch = sampler.total / (shares * SPANS) as f64;
    let (mut from, mut path, mut before, mut span) = (vec![0], vec![0], 0.0, 0);
    for sample in &sampler.samples {
        path.truncate(sample.depth as usize);
        path.push(sample.column);
        let own = ((before + sample.cost / 2.0) / stretch) as usize;
        if own > span {
            let from = std::mem::replace(&mut from, path.clone());
            plan[span % shares].push(Span { from, to: path.clone() });
            span = own;
        }
        before += sample.cost;
    }
    plan[span % shares].push(Span { from, to: Vec::new() });
    Ok(plan)
}

impl Sampler {
    fn survey<S: Gather>(&mut self, cursor: &mut Cursor<S>, shares: usize) -> Result<()> {
        let (root, sink) = (&cursor.tracks[0].root, &cursor.tracks[0].sink);
        let rows = u64::from(sink.min_support()) * root.len() as u64 / u64::from(root.objects);
        self.least_rows = rows as usize;
        cursor.enter(0, true);
        cursor.clear();
        for each in PASSES {
            let dear = self.spent > BUDGET * self.total || each * shares > MOST_SAMPLES;
            if each > ENOUGH && dear {
                break;
            }
            self.pass(cursor, (each * shares) as f64)?;
        }
        Ok(())
    }

    /// Samples about this many branches below the top.
    fn pass<S: Gather>(&mut self, cursor: &mut Cursor<S>, branches: f64) -> Result<()> {
        let expected = std::mem::take(&mut self.total);
        self.samples.clear();
        let mut frames = vec![self.frame(cursor, 0, 1.0, 0.0)];
        loop {
            let depth = frames.len();
            let frame = frames.last_mut().expect("the top is the last to go");
            if frame.end == 0 {
                let done = frames.pop().expect("it was just seen");
                let Some(parent) = frames.last_mut() else { return Ok(()) };
                self.kinds[done.kind].finished += 1.0;
                self.kinds[done.kind].cost += done.cost;
                parent.cost += done.cost * done.weight / parent.weight;
                cursor.rise(depth - 1);
                continue;
            }
            frame.end -= 1;
            let prospect = cursor.prospect(frame.end);
            let kind = self.kind(prospect);
            let Kind { entered, finished, cost } = self.kinds[kind];
            let grain = (expected.max(self.total) / branches).max(1.0);
            // A kind that has seldom been entered may cost anything.
            let chance =
                (cost / finished.max(1.0) * frame.weight / grain).clamp(1.0 / (1.0 + entered), 1.0);
            frame.credit += chance;
            if frame.credit < 1.0 {
                continue;
            }
            frame.credit -= 1.0;
            self.kinds[kind].entered += 1.0;
            let (weight, column) = (frame.weight / chance, cursor.children()[frame.end] as u32);
            cursor.enter(frame.end, false);
            let handing = cursor.tracks[0].sink.cost();
            let walking = (prospect.cost + 2 * cursor.clear() as usize) as f64;
            let cost = walking + handing as f64;
            // Steering and drawing take time too.
            self.spent += walking + (100 + 15 * cursor.children().len()) as f64;
            self.total += weight * cost;
            self.samples.push(Sample { depth: depth as u32, column, cost: weight * cost });
            frames.push(self.frame(cursor, kind, weight, cost));
            if self.samples.len() % 64 == 1 && !cursor.job.found(0, 0) {
                cursor.job.outcome()?;
            }
        }
    }

    fn frame<S: Gather>(
        &mut self,
        cursor: &Cursor<S>,
        kind: usize,
        weight: f64,
        cost: f64,
    ) -> Frame {
        self.draws += 1;
        let credit = f64::from(scramble(scramble(self.draws)) as u32) / (1u64 << 32) as f64;
        Frame { kind, weight, cost, end: cursor.children().len(), credit }
    }

    /// Branches look alike if they have about as many open columns, as many rows to lose, and as
    /// dense a table. Open columns count most, since each can double the concepts.
    fn kind(&mut self, Prospect { later, rows, parent_rows, .. }: Prospect) -> usize {
        let spare = rows.saturating_sub(self.least_rows);
        let looks = [rounded(later, 3), rounded(spare, 1), (4 * rows / parent_rows) as u16];
        *self.places.entry(looks).or_insert_with(|| {
            self.kinds.push(Kind::default());
            self.kinds.len() - 1
        })
    }
}

/// A number's place on a scale with `1 << bits` marks for each doubling.
fn rounded(number: usize, bits: u32) -> u16 {
    let dropped = number.max(1).ilog2().saturating_sub(bits);
    ((dropped << bits) as usize + (number >> dropped)) as u16
}
