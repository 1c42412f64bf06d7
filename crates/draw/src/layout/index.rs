//! Finds the boxes near a place or a line. The work follows their number, whatever the distances.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::geometry::Segment;
use crate::{Point, Rect};

const BAND: f64 = 64.0;

/// Numbered boxes. A search gives a tall one several times.
#[derive(Default)]
pub struct Index {
    bands: BTreeMap<i64, Band>,
}

/// The boxes that reach into a level strip, by their left edges.
#[derive(Default)]
struct Band {
    boxes: Vec<(Rect, usize)>,
    widest: f64,
}

impl Band {
    fn between(&self, left: f64, right: f64) -> impl Iterator<Item = (Rect, usize)> {
        let first = self.boxes.partition_point(|(rect, _)| rect.x < left - self.widest);
        self.boxes[first..].iter().copied().take_while(move |(rect, _)| rect.x <= right)
    }
}

fn bands(top: f64, bottom: f64) -> RangeInclusive<i64> {
    (top / BAND).floor() as i64..=(bottom / BAND).floor() as i64
}

impl Index {
    pub fn new(boxes: impl Iterator<Item = (usize, Rect)>) -> Index {
        let mut boxes: Vec<_> = boxes.collect();
        boxes.sort_by(|a, b| a.1.x.total_cmp(&b.1.x));
        let mut index = Index::default();
        for (id, rect) in boxes {
            index.insert(id, rect);
        }
        index
    }

    pub fn insert(&mut self, id: usize, rect: Rect) {
        for band in bands(rect.y, rect.bottom()) {
            let band = self.bands.entry(band).or_default();
            let at = band.boxes.partition_point(|(other, _)| other.x <= rect.x);
            band.boxes.insert(at, (rect, id));
            band.widest = band.widest.max(rect.width);
        }
    }

    pub fn remove(&mut self, id: usize, rect: Rect) {
        for (_, band) in self.bands.range_mut(bands(rect.y, rect.bottom())) {
            band.boxes.retain(|&(_, other)| other != id);
        }
    }

    /// The boxes that overlap an area.
    pub fn within(&self, area: Rect) -> impl Iterator<Item = (Rect, usize)> {
        let bands = self.bands.range(bands(area.y, area.bottom()));
        let near = bands.flat_map(move |(_, band)| band.between(area.x, area.right()));
        near.filter(move |(rect, _)| rect.overlaps(area))
    }

    /// The boxes that a line touches, and some that it passes.
    pub fn along(&self, line: Segment) -> impl Iterator<Item = usize> {
        let Segment(Point { x: x0, y: y0 }, Point { x: x1, y: y1 }) = line;
        let (top, bottom) = (y0.min(y1), y0.max(y1));
        self.bands.range(bands(top, bottom)).flat_map(move |(&number, band)| {
            let x = |number: i64| line.x_at((number as f64 * BAND).clamp(top, bottom));
            let (a, b) = if top == bottom { (x0, x1) } else { (x(number), x(number + 1)) };
            band.between(a.min(b), a.max(b)).map(|(_, id)| id)
        })
    }
}
