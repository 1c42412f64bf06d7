//! What the formats share: the colours, and where each line of text goes.

use crate::text::{PADDING, visible, wrapped};
use crate::{Label, Point, Rect, Scene, font};

/// The size of captions and of arrows' counts.
pub(crate) const SMALL: f64 = 10.0;
const SMALL_LINE: f64 = 13.0;
const MARGIN: f64 = 10.0;
/// Captions widen a narrower picture up to this.
const CAPTION_WIDTH: f64 = 400.0;

// The two halves of a node differ in lightness too, and so in grey print.
pub(super) const UPPER_HALF: &str = "2F5F9E";
pub(super) const LOWER_HALF: &str = "F0BE62";
pub(super) const OUTLINE: &str = "2B2F36";
pub(super) const EDGE: &str = "8A9099";
/// Edges step back where there are arrows.
const FAINT_EDGE: &str = "C3C7CD";
pub(super) const ARROW: &str = "B5432E";
/// That of the white plate behind a line of text, through which an edge can still be followed.
pub(super) const PLATE_OPACITY: f64 = 0.85;

/// A kind of text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Attribute,
    Object,
    Count,
    Caption,
}

impl Role {
    pub const ALL: [Self; 4] = [Self::Attribute, Self::Object, Self::Count, Self::Caption];

    pub fn name(self) -> &'static str {
        ["attributes", "objects", "counts", "captions"][self as usize]
    }

    pub fn colour(self) -> &'static str {
        ["1D4580", "33302B", "8F2F1E", "555B64"][self as usize]
    }

    pub fn size(self) -> f64 {
        if matches!(self, Self::Attribute | Self::Object) { font::SIZE } else { SMALL }
    }
}

/// A line of text.
pub(super) struct Line {
    pub role: Role,
    pub text: String,
    pub centre: Point,
    pub width: f64,
}

impl Line {
    fn new(role: Role, text: &str, centre: Point) -> Self {
        let text = visible(text);
        Self { role, width: font::width(&text) * role.size() / font::SIZE, text, centre }
    }

    pub fn baseline(&self) -> f64 {
        self.centre.y + 0.35 * self.role.size()
    }

    /// The plate that keeps it readable over lines.
    pub fn plate(&self) -> Option<Rect> {
        let (width, height) = (self.width + PADDING, self.role.size() + 1.0);
        let (x, y) = (self.centre.x - width / 2.0, self.centre.y - height / 2.0);
        (self.role != Role::Caption).then_some(Rect { x, y, width, height })
    }
}

/// A scene with margins and captions.
pub(super) struct Page {
    pub frame: Rect,
    pub lines: Vec<Line>,
}

impl Page {
    pub fn of(scene: &Scene) -> Self {
        let mut lines = Vec::new();
        for node in &scene.nodes {
            lines.extend(node.above.iter().flat_map(|it| label_lines(it, Role::Attribute)));
            lines.extend(node.below.iter().flat_map(|it| label_lines(it, Role::Object)));
        }
        let counts = scene.arrows.iter().flat_map(|arrow| &arrow.label);
        lines.extend(counts.flat_map(|it| label_lines(it, Role::Count)));

        let Rect { x, y, mut width, mut height } = scene.bounds;
        let (middle, room) = (x + width / 2.0, width.max(CAPTION_WIDTH) * font::SIZE / SMALL);
        let captions = captions(scene).flat_map(|caption| wrapped(caption, room));
        for (index, caption) in captions.enumerate() {
            height += SMALL_LINE + if index == 0 { MARGIN } else { 0.0 };
            let centre = Point { x: middle, y: y + height - SMALL_LINE / 2.0 };
            let line = Line::new(Role::Caption, &caption, centre);
            width = width.max(line.width);
            lines.push(line);
        }
        let (width, height) = ((width + 2.0 * MARGIN).ceil(), (height + 2.0 * MARGIN).ceil());
        Self { frame: Rect { x: middle - width / 2.0, y: y - MARGIN, width, height }, lines }
    }
}

/// The notes, and then the legend.
pub(super) fn captions(scene: &Scene) -> impl Iterator<Item = &String> {
    scene.notes.iter().chain([&scene.legend]).filter(|caption| !caption.is_empty())
}

pub(super) fn edge_colour(scene: &Scene) -> &'static str {
    if scene.arrows.is_empty() { EDGE } else { FAINT_EDGE }
}

fn label_lines(label: &Label, role: Role) -> impl Iterator<Item = Line> {
    let (x, pitch) = (label.x + label.width / 2.0, label.height / label.lines.len() as f64);
    label.lines.iter().zip(0..).map(move |(text, index)| {
        Line::new(role, text, Point { x, y: label.y + pitch * (f64::from(index) + 0.5) })
    })
}
