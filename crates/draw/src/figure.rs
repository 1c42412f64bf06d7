//! What a picture shows, before anything has a place.

use std::sync::Arc;

use concepta_core::Diagram;

use crate::labels::{Content, contents};
use crate::layout::{self, Graph};
use crate::{Arrow, Edge, Labels, Layout, Node, Point, Roster, Scene, Style};

/// The radius of a node without objects, and that of the best-supported one.
const RADII: [f64; 2] = [4.5, 12.0];

/// A diagram with its labels, to which pins, arrows and notes can be added.
#[derive(Clone, Debug)]
pub struct Figure {
    style: Style,
    contents: Vec<Content>,
    counts: bool,
    edges: Vec<[u32; 2]>,
    pins: Vec<Option<Point>>,
    arrows: Vec<(usize, usize, u64)>,
    notes: Vec<String>,
    roster: Arc<Roster>,
}

impl Figure {
    /// All of a diagram, whose place `i` is node `i`. It takes time linear in the nodes' supports,
    /// and a bit of memory for each node and object.
    pub fn new(diagram: &dyn Diagram, style: &Style) -> Self {
        let (mut edges, mut covers) = (Vec::new(), Vec::new());
        for place in 0..diagram.node_count() {
            diagram.upper_covers_at(place, &mut covers);
            covers.sort_unstable();
            edges.extend(covers.iter().map(|&upper| [place as u32, upper]));
        }
        let (contents, counts) = contents(diagram, &edges, style);
        let pins = vec![None; contents.len()];
        let roster = Arc::new(if style.roster { Roster::new(diagram) } else { Roster::default() });
        Self {
            style: style.clone(),
            roster,
            contents,
            counts,
            edges,
            pins,
            arrows: vec![],
            notes: vec![],
        }
    }

    /// Keeps a node where an earlier picture had it, unless the order forbids that.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn pin(&mut self, place: usize, at: Point) -> &mut Self {
        self.pins[place] = Some(at);
        self
    }

    /// Adds an arrow, whose width shows its count. Its ends may be one node.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn arrow(&mut self, from: usize, to: usize, count: u64) -> &mut Self {
        assert!(from.max(to) < self.contents.len(), "an arrow joins nodes of the figure");
        self.arrows.push((from, to, count));
        self
    }

    /// Puts these attributes under a node, where they leave the space above it to arrows.
    pub(crate) fn spell_out(&mut self, place: usize, attributes: Vec<String>) {
        let content = &mut self.contents[place];
        (content.above, content.is_stacked) = (attributes, true);
    }

    /// Adds a line of text under the picture.
    pub fn note(&mut self, text: impl Into<String>) -> &mut Self {
        self.notes.push(text.into());
        self
    }

    /// The lines under the picture, which say what it leaves out.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Lays the figure out.
    pub fn scene(&self) -> Scene {
        let most = self.contents.iter().map(|it| it.support).max().unwrap_or(0).max(1);
        let sized = |(content, &pinned): (&Content, _)| {
            let (share, [above, below]) =
                (f64::from(content.support) / f64::from(most), content.sizes());
            let radius = RADII[0] + (RADII[1] - RADII[0]) * share.sqrt();
            layout::Node { radius, above, below, pinned }
        };
        let nodes = self.contents.iter().zip(&self.pins).map(sized).collect();
        let graph = Graph { nodes, edges: self.edges.clone() };
        let placement = self.style.layout.place(&graph);
        let node = |(place, content): (usize, &Content)| {
            let [above, below] = content.labels(placement.labels[place]);
            Node {
                x: placement.centres[place].x,
                y: placement.centres[place].y,
                radius: graph.nodes[place].radius,
                support: content.support,
                title: content.title.clone(),
                above,
                below,
                own_attributes: content.has_own_attributes,
                own_objects: content.has_own_objects,
            }
        };
        let nodes = self.contents.iter().enumerate().map(node).collect();
        let edge = |(&[lower, upper], points): (&[u32; 2], _)| Edge {
            lower: lower as usize,
            upper: upper as usize,
            points,
        };
        let arrow = |&(from, to, count): &_| Arrow { from, to, count, ..Arrow::default() };
        let mut scene = Scene {
            bounds: placement.bounds,
            nodes,
            edges: self.edges.iter().zip(placement.routes).map(edge).collect(),
            arrows: self.arrows.iter().map(arrow).collect(),
            legend: if self.style.legend { self.legend() } else { String::new() },
            notes: self.notes.clone(),
            roster: self.roster.clone(),
        };
        if (self.style.layout, placement.layout) == (Layout::Additive, Layout::Layered) {
            scene.notes.push("In layers, since no additive drawing was found.".into());
        }
        scene.route_arrows();
        scene
    }

    fn legend(&self) -> String {
        let reading = match (self.style.labels, self.counts) {
            (Labels::Reduced, false) => {
                "A node has the attributes at and above it, and the objects (italic) at and below it."
            }
            (Labels::Reduced, true) => {
                "A node has the attributes at and above it. The number at it counts its objects."
            }
            (Labels::Full, false) => "Over a node are its attributes, and under it its objects.",
            (Labels::Full, true) => "Over a node are its attributes, and under it its support.",
            (Labels::None, false) => "A larger node has more objects.",
            (Labels::None, true) => "The number at a node counts its objects.",
        };
        let arrows = if self.arrows.is_empty() { "" } else { " Arrows count transitions." };
        format!("{reading}{arrows}")
    }
}
