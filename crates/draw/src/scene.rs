//! A picture in which everything has its place. Lengths are in CSS pixels.

use serde::{Deserialize, Serialize};

use crate::{Point, Rect};

/// A laid-out picture, which every format and the explorer draw alike.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    /// What holds the nodes, edges, arrows and labels. The legend and the notes go under it.
    pub bounds: Rect,
    /// The nodes, in the order of the diagram's places.
    pub nodes: Vec<Node>,
    /// The cover pairs.
    pub edges: Vec<Edge>,
    /// The transitions.
    pub arrows: Vec<Arrow>,
    /// How to read the picture, or nothing.
    pub legend: String,
    /// What the picture leaves out.
    pub notes: Vec<String>,
    /// The names that the HTML format lists for each node.
    #[serde(skip)]
    pub roster: std::sync::Arc<crate::Roster>,
}

/// A concept's circle.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Node {
    /// Its centre, from the left.
    pub x: f64,
    /// Its centre, from the top.
    pub y: f64,
    /// It grows with the support.
    pub radius: f64,
    /// Its number of objects.
    pub support: u32,
    /// Its intent, or the start of a long one.
    pub title: String,
    /// The label of its attributes.
    pub above: Option<Label>,
    /// The label of its objects.
    pub below: Option<Label>,
    /// Whether it has an attribute that no node above it has. Its upper half is then filled.
    pub own_attributes: bool,
    /// Whether it has an object that no node below it has. Its lower half is then filled.
    pub own_objects: bool,
}

/// Lines of 12 px text, 15 px apart and centred in a box.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Label {
    /// The box's left edge.
    pub x: f64,
    /// The box's top edge.
    pub y: f64,
    /// The box's width.
    pub width: f64,
    /// The box's height.
    pub height: f64,
    /// The text, not yet escaped for any format.
    pub lines: Vec<String>,
}

/// The line between a node and one of its upper covers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Edge {
    /// The lower node.
    pub lower: usize,
    /// The upper node.
    pub upper: usize,
    /// Its corners, from the lower centre to the upper one.
    pub points: Vec<Point>,
}

/// A curved arrow between two nodes, or a loop at one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Arrow {
    /// The node that it leaves.
    pub from: usize,
    /// The node that it points to.
    pub to: usize,
    /// The number of transitions.
    pub count: u64,
    /// The width of its line, which grows with the count.
    pub width: f64,
    /// Its line as a cubic Bézier curve.
    pub curve: [Point; 4],
    /// The same as SVG path data.
    pub path: String,
    /// The triangle at its end, tip first.
    pub head: [Point; 3],
    /// The count as text, where there is room for it. Its size is 10 px.
    pub label: Option<Label>,
}

impl Node {
    /// The centre of its circle.
    pub fn centre(&self) -> Point {
        Point { x: self.x, y: self.y }
    }

    pub(crate) fn labels(&self) -> impl Iterator<Item = &Label> {
        self.above.iter().chain(&self.below)
    }

    /// The square around its circle.
    pub(crate) fn square(&self) -> Rect {
        Rect::around(self.centre(), self.radius)
    }
}

impl Label {
    pub(crate) fn new(Rect { x, y, width, height }: Rect, lines: Vec<String>) -> Self {
        Self { x, y, width, height, lines }
    }

    /// Its box.
    pub fn rect(&self) -> Rect {
        Rect { x: self.x, y: self.y, width: self.width, height: self.height }
    }
}

impl Scene {
    /// Moves a node with its labels, edges and arrows, and widens the bounds to hold them. Its
    /// edges become straight.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn move_node(&mut self, place: usize, to: Point) {
        let node = &mut self.nodes[place];
        for label in node.above.iter_mut().chain(&mut node.below) {
            label.x += to.x - node.x;
            label.y += to.y - node.y;
        }
        (node.x, node.y) = (to.x, to.y);
        self.bounds =
            node.labels().map(Label::rect).chain([node.square()]).fold(self.bounds, Rect::union);
        for edge in self.edges.iter_mut().filter(|it| it.lower == place || it.upper == place) {
            edge.points = vec![self.nodes[edge.lower].centre(), self.nodes[edge.upper].centre()];
        }
        self.route_arrows();
    }
}
