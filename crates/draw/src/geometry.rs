//! Places and sizes, in CSS pixels. `y` grows downwards.

use serde::{Deserialize, Serialize};

/// A place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// From the left.
    pub x: f64,
    /// From the top.
    pub y: f64,
}

/// The room that something takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Size {
    /// From left to right.
    pub width: f64,
    /// From top to bottom.
    pub height: f64,
}

/// An upright rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    /// Its left edge.
    pub x: f64,
    /// Its top edge.
    pub y: f64,
    /// From left to right.
    pub width: f64,
    /// From top to bottom.
    pub height: f64,
}

impl Point {
    pub(crate) fn distance(self, other: Point) -> f64 {
        let (dx, dy) = (other.x - self.x, other.y - self.y);
        (dx * dx + dy * dy).sqrt()
    }

    pub(crate) fn moved(self, dx: f64, dy: f64) -> Point {
        Point { x: self.x + dx, y: self.y + dy }
    }

    /// The point that lies a share of the way to another.
    pub(crate) fn towards(self, other: Point, share: f64) -> Point {
        self.moved((other.x - self.x) * share, (other.y - self.y) * share)
    }
}

impl Rect {
    /// The square that holds a circle.
    pub(crate) fn around(centre: Point, radius: f64) -> Rect {
        Rect { x: centre.x, y: centre.y, width: 0.0, height: 0.0 }.grown(radius)
    }

    pub(crate) fn moved(self, dx: f64, dy: f64) -> Rect {
        Rect { x: self.x + dx, y: self.y + dy, ..self }
    }

    pub(crate) fn right(self) -> f64 {
        self.x + self.width
    }

    pub(crate) fn bottom(self) -> f64 {
        self.y + self.height
    }

    /// With a margin on each side.
    pub(crate) fn grown(self, margin: f64) -> Rect {
        let (width, height) = (self.width + 2.0 * margin, self.height + 2.0 * margin);
        Rect { x: self.x - margin, y: self.y - margin, width, height }
    }

    pub(crate) fn union(self, other: Rect) -> Rect {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let (right, bottom) = (self.right().max(other.right()), self.bottom().max(other.bottom()));
        Rect { x, y, width: right - x, height: bottom - y }
    }

    pub(crate) fn overlaps(self, other: Rect) -> bool {
        self.x < other.right()
            && other.x < self.right()
            && self.y < other.bottom()
            && other.y < self.bottom()
    }

    /// Zero for a point inside.
    pub(crate) fn distance(self, point: Point) -> f64 {
        let x = point.x.max(self.x).min(self.right());
        point.distance(Point { x, y: point.y.max(self.y).min(self.bottom()) })
    }
}

/// The straight line between two points.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment(pub Point, pub Point);

impl Segment {
    /// The pieces of a line with corners.
    pub fn all(route: &[Point]) -> impl Iterator<Item = Segment> {
        route.windows(2).map(|ends| Segment(ends[0], ends[1]))
    }

    pub fn length(self) -> f64 {
        self.0.distance(self.1)
    }

    /// How far along the endless line a point's foot is: 0 at the start, and 1 at the end.
    pub fn share(self, point: Point) -> f64 {
        let (dx, dy) = (self.1.x - self.0.x, self.1.y - self.0.y);
        let along = (point.x - self.0.x) * dx + (point.y - self.0.y) * dy;
        along / (dx * dx + dy * dy).max(f64::MIN_POSITIVE)
    }

    pub fn distance(self, point: Point) -> f64 {
        point.distance(self.0.towards(self.1, self.share(point).clamp(0.0, 1.0)))
    }

    /// Positive on one side of the line and negative on the other.
    pub fn side(self, point: Point) -> f64 {
        (self.1.x - self.0.x) * (point.y - self.0.y) - (self.1.y - self.0.y) * (point.x - self.0.x)
    }

    /// Where the endless line, which must not be level, is at a height.
    pub fn x_at(self, y: f64) -> f64 {
        self.0.x + (self.1.x - self.0.x) * (y - self.0.y) / (self.1.y - self.0.y)
    }

    /// The length of the part that is in a rectangle.
    pub fn length_in(self, rect: Rect) -> f64 {
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for (from, to, low, high) in [
            (self.0.x, self.1.x, rect.x, rect.right()),
            (self.0.y, self.1.y, rect.y, rect.bottom()),
        ] {
            if from.max(to) <= low || from.min(to) >= high {
                return 0.0;
            }
            let (a, b) = ((low - from) / (to - from), (high - from) / (to - from));
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        }
        (leave - enter).max(0.0) * self.length()
    }
}
