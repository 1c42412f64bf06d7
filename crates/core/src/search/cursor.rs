//! A walk that is steered: it goes down by chosen columns, and visits chosen children.
//!
//! The cursor holds the children of the concepts on the path, and the walk has only those that it
//! is sent to. So the walk ends when they do, and leaves the path's tables as they were.

use super::walk::{Node, SLICE, Walk};
use super::{Gather, Root};
use crate::context::Columns;
use crate::job::Job;

/// One walk of a search, and where its concepts go.
pub(crate) struct Track<'a, S> {
    pub(super) root: Root<'a>,
    walk: Walk,
    pub sink: S,
}

impl<'a, S: Gather> Track<'a, S> {
    pub fn new(root: Root<'a>, sink: S) -> Self {
        Self { walk: Walk::default(), root, sink }
    }
}

/// A concept on the path.
struct Level {
    /// The length of the walk's path there.
    len: usize,
    /// The columns that may lead on, rising.
    children: Vec<u64>,
    rows: usize,
}

/// What is known of a child before the descent to it.
#[derive(Clone, Copy)]
pub(super) struct Prospect {
    /// The columns that may stay open in it.
    pub later: usize,
    pub rows: usize,
    pub parent_rows: usize,
    /// The rough nanoseconds that the descent takes.
    pub cost: usize,
}

/// Tracks that differ only in their tags, and so keep in step.
pub(crate) struct Cursor<'a, S> {
    pub(super) job: &'a Job<'a>,
    pub(super) tracks: Vec<Track<'a, S>>,
    /// The first is the parent of the top.
    levels: Vec<Level>,
    /// The column that leads to each level after the first.
    path: Vec<u32>,
    /// The root's rows by attribute, once they have been needed.
    pub(super) columns: Option<Columns>,
}

impl Walk {
    fn last(&mut self) -> &mut Node {
        &mut self.path[self.len - 1].node
    }
}

impl<'a, S: Gather> Cursor<'a, S> {
    pub fn new(job: &'a Job<'a>, tracks: Vec<Track<'a, S>>) -> Self {
        let mut cursor = Self { job, tracks, levels: Vec::new(), path: Vec::new(), columns: None };
        cursor.restart();
        cursor
    }

    /// Empties the path. A walk visits the top only once, so that takes new walks.
    fn restart(&mut self) {
        for Track { root, walk, sink } in &mut self.tracks {
            *walk = Walk::whole(root, sink.min_support());
        }
        let Track { root, walk, .. } = &mut self.tracks[0];
        let children = std::mem::take(&mut walk.last().children);
        self.levels = vec![Level { len: 1, children, rows: root.len() }];
        self.path.clear();
    }

    pub(super) fn path(&self) -> &[u32] {
        &self.path
    }

    fn level(&self) -> &Level {
        self.levels.last().expect("the first level stays")
    }

    /// The columns that may lead on from the end of the path, rising. A walk takes the last first.
    pub(super) fn children(&self) -> &[u64] {
        &self.level().children
    }

    /// Shortens the path to this many columns.
    pub(super) fn rise(&mut self, len: usize) {
        if len == 0 {
            return self.restart();
        }
        self.path.truncate(len);
        self.levels.truncate(len + 1);
    }

    /// Makes some of [`Cursor::children`] all that is left to walk.
    pub(super) fn aim(&mut self, places: std::ops::Range<usize>) {
        let level = self.levels.last().expect("the first level stays");
        for Track { walk, .. } in &mut self.tracks {
            walk.len = level.len;
            walk.last().children.clear();
            walk.last().children.extend(&level.children[places.clone()]);
        }
    }

    /// Does a slice of the walk that was aimed, and tells whether any is left.
    pub(super) fn advance(&mut self) -> bool {
        self.work(SLICE.get())
    }

    fn work(&mut self, budget: usize) -> bool {
        let mut more = false;
        for Track { root, walk, sink } in &mut self.tracks {
            more = walk.advance(self.job, root, sink, budget);
        }
        more
    }

    /// Visits one of [`Cursor::children`], and adds it to the path. If it is only `passing`, what
    /// the sinks are given is incomplete.
    pub(super) fn enter(&mut self, place: usize, passing: bool) {
        let (column, rows) = (self.children()[place], self.prospect(place).rows);
        let before = self.level().len;
        self.aim(place..place + 1);
        self.tracks.iter_mut().for_each(|track| track.walk.passing = passing);
        self.work(1);
        let mut level = Level { len: before, children: Vec::new(), rows };
        for Track { walk, .. } in &mut self.tracks {
            walk.passing = false;
            if walk.len > before {
                level.len = walk.len;
                level.children = std::mem::take(&mut walk.last().children);
            }
        }
        self.levels.push(level);
        self.path.push(column as u32);
    }

    /// Empties the sinks, and returns the number of concepts that have been found for them.
    pub(super) fn clear(&mut self) -> u64 {
        let mut found = 0;
        for Track { walk, sink, .. } in &mut self.tracks {
            sink.clear();
            found = std::mem::take(&mut walk.found);
        }
        found
    }

    pub(super) fn prospect(&self, place: usize) -> Prospect {
        let (walk, level) = (&self.tracks[0].walk, self.level());
        let column = level.children[place] as usize;
        let frame = &walk.path[level.len - 1];
        let (columns, rows, cost) = match (level.len, &frame.sparse) {
            (1, _) => (1, level.rows, 50 * level.rows),
            (_, Some(table)) => {
                let rows = table.columns.get(column).len();
                (table.columns(), rows, 100 + rows * (20 + 6 * table.rows.len() / level.rows))
            }
            (_, None) => {
                let table = &frame.dense;
                (table.columns, table.sizes[column] as usize, 60 + table.cells.len() / 2)
            }
        };
        Prospect { later: columns - column - 1, rows, parent_rows: level.rows, cost }
    }
}
