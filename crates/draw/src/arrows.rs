//! The curves of arrows. Each takes, of a few shapes, the one that hides the least.

use std::cmp::Reverse;
use std::f64::consts::PI;

use crate::render::{SMALL, curve_data};
use crate::{Arrow, Label, Node, Point, Rect, Scene, font, text};

/// The width of an arrow that counts nothing, and that of the strongest.
const WIDTHS: [f64; 2] = [0.7, 4.5];
/// The space between an arrow and its nodes.
const GAP: f64 = 1.5;
/// The angles at which an arrow may leave the straight line, the best first. Positive ones bend to
/// the left, so that the arrows there and back stay apart.
const BENDS: [f64; 10] = [0.35, 0.55, 0.2, 0.8, 0.08, 1.0, -0.35, -0.55, -0.75, -1.0];
/// The directions in which a loop may point, in eighths of a turn from the right.
const SIDES: [f64; 10] = [6.0, 6.5, 5.5, 7.0, 5.0, 0.0, 4.0, 1.0, 3.0, 2.0];
/// Where along an arrow its count may stand.
const STATIONS: [f64; 7] = [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8];
/// The distance between the points at which a curve is tested.
const STEP: f64 = 5.0;

type Curve = [Point; 4];

impl Scene {
    /// Gives each arrow its shape, and widens the bounds to hold them. The strongest choose first,
    /// but loops, which can point anywhere, last.
    pub(crate) fn route_arrows(&mut self) {
        let Some(most) = self.arrows.iter().map(|arrow| arrow.count.max(1)).max() else { return };
        let boxes = |node: &Node| node.labels().map(Label::rect).chain([node.square()]).collect();
        let mut taken: Vec<Rect> = self.nodes.iter().flat_map::<Vec<_>, _>(boxes).collect();
        let mut arrows: Vec<_> = self.arrows.iter_mut().collect();
        arrows.sort_by_key(|arrow| (arrow.from == arrow.to, Reverse(arrow.count)));
        let mut trails = Vec::<Vec<Point>>::new();
        for arrow in &mut arrows {
            let share = arrow.count as f64 / most as f64;
            arrow.width = WIDTHS[0] + (WIDTHS[1] - WIDTHS[0]) * share.powf(0.75);
            let (from, to) = (&self.nodes[arrow.from], &self.nodes[arrow.to]);
            let head = 6.0 + 1.5 * arrow.width;
            let shapes = match arrow.from == arrow.to {
                true => SIDES.map(|side| noose(from, side * PI / 4.0, head)).to_vec(),
                false => BENDS.map(|angle| bow(from, to, angle, head)).to_vec(),
            };
            let costs = shapes
                .iter()
                .zip(0..)
                .map(|(curve, rank)| (rank + cost(curve, &taken, &trails), curve));
            arrow.curve = *costs.min_by_key(|&(cost, _)| cost).expect("there are shapes").1;
            arrow.path = curve_data(&arrow.curve);
            let (base, angle) = (arrow.curve[3], direction(arrow.curve[2], arrow.curve[3]));
            let corner = |turn| step(base, angle + turn, 0.42 * head);
            arrow.head = [step(base, angle, head), corner(PI / 2.0), corner(-PI / 2.0)];
            taken.push(Rect::around(step(base, angle, 0.4 * head), 0.4 * head));
            trails.push(trail(&arrow.curve));
        }
        for (index, arrow) in arrows.iter_mut().enumerate() {
            arrow.label = count_label(arrow, index, &taken, &trails);
            taken.extend(arrow.label.as_ref().map(Label::rect));
        }
        let lines = trails.iter().flatten().map(|&point| Rect::around(point, WIDTHS[1]));
        self.bounds = lines.chain(taken).fold(self.bounds, Rect::union);
    }
}

fn direction(from: Point, to: Point) -> f64 {
    (to.y - from.y).atan2(to.x - from.x)
}

fn step(from: Point, angle: f64, length: f64) -> Point {
    Point { x: from.x + length * angle.cos(), y: from.y + length * angle.sin() }
}

/// A curve that leaves one node in one direction, and stops short of another in another.
fn between(from: &Node, to: &Node, [out, back]: [f64; 2], reach: f64, head: f64) -> Curve {
    let start = step(from.centre(), out, from.radius + GAP);
    let end = step(to.centre(), back, to.radius + GAP + head);
    [start, step(start, out, reach), step(end, back, (reach - head).max(1.0)), end]
}

fn bow(from: &Node, to: &Node, bend: f64, head: f64) -> Curve {
    let angle = direction(from.centre(), to.centre());
    let length = from.centre().distance(to.centre()) - from.radius - to.radius;
    between(from, to, [angle - bend, angle + PI + bend], length.max(0.0) / 3.0, head)
}

fn noose(node: &Node, side: f64, head: f64) -> Curve {
    between(node, node, [side - 0.5, side + 0.5], 22.0 + head, head)
}

fn at(curve: &Curve, t: f64) -> Point {
    let s = 1.0 - t;
    let weights = [s * s * s, 3.0 * s * s * t, 3.0 * s * t * t, t * t * t];
    let sum = |of: fn(&Point) -> f64| curve.iter().zip(weights).map(|(p, w)| of(p) * w).sum();
    Point { x: sum(|point| point.x), y: sum(|point| point.y) }
}

fn trail(curve: &Curve) -> Vec<Point> {
    let length: f64 = curve.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    let steps = ((length / STEP) as u32).clamp(4, 120);
    (1..=steps).map(|index| at(curve, f64::from(index) / f64::from(steps))).collect()
}

/// How much of a curve lies on nodes and labels, or along other arrows.
fn cost(curve: &Curve, taken: &[Rect], trails: &[Vec<Point>]) -> usize {
    let frame = curve
        .iter()
        .map(|&point| Rect::around(point, STEP))
        .reduce(Rect::union)
        .unwrap_or_default();
    let taken: Vec<_> = taken.iter().filter(|&&it| it.overlaps(frame)).collect();
    let others: Vec<_> = trails.iter().flatten().filter(|&&it| frame.distance(it) == 0.0).collect();
    let cost = |point| {
        let hides = taken.iter().any(|&&it| it.overlaps(Rect::around(point, 2.0)));
        let follows = others.iter().any(|&&it| it.distance(point) < 4.0);
        6 * usize::from(hides) + 2 * usize::from(follows)
    };
    trail(curve).into_iter().map(cost).sum()
}

/// An arrow's count, on its line where that hides no other text and the least of other arrows.
fn count_label(arrow: &Arrow, own: usize, taken: &[Rect], trails: &[Vec<Point>]) -> Option<Label> {
    let count = text::grouped(arrow.count);
    let (width, height) = (font::width(&count) * SMALL / font::SIZE + 2.0 * text::PADDING, 12.0);
    let place = |t| {
        let mut centre = at(&arrow.curve, t);
        // A loop is too short to be interrupted, so its count stands beyond it.
        if arrow.from == arrow.to {
            let mouth = [0, 0, 3, 3].map(|end| arrow.curve[end]);
            let outwards = direction(at(&mouth, 0.5), centre);
            centre.x += (width / 2.0 + arrow.width) * outwards.cos();
            centre.y += (height / 2.0 + arrow.width) * outwards.sin();
        }
        Rect { x: centre.x - width / 2.0, y: centre.y - height / 2.0, width, height }
    };
    let crossed = |&rect: &Rect| {
        let others = trails.iter().enumerate().filter(|&(index, _)| index != own);
        others.flat_map(|(_, trail)| trail).filter(|&&it| rect.distance(it) < 2.0).count()
    };
    let raised = |rise: f64| STATIONS.map(place).map(|it| Rect { y: it.y - rise * height, ..it });
    let places = [0.0, 0.4, -0.4].into_iter().flat_map(raised);
    let free = places.filter(|&it| !taken.iter().any(|other| other.overlaps(it)));
    free.min_by_key(crossed).map(|rect| Label::new(rect, vec![count]))
}
