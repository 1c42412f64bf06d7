//! TikZ, with a named style for each kind of thing so that a paper can restyle it.

use concepta_io::latex_text;

use super::page::{self, Page, Role};
use super::short;
use crate::{Point, Rect, Scene};

const POINTS_PER_PIXEL: f64 = 0.75;
/// TeX has no length above 16,383 pt, and PDF no page above 14,400.
const LONGEST_SIDE: f64 = 14_000.0;

/// The points for each pixel.
pub(super) fn unit(frame: Rect) -> f64 {
    POINTS_PER_PIXEL.min(LONGEST_SIDE / frame.width.max(frame.height))
}

/// The picture for a paper, where it shrinks if it is wider than the line. TikZ loads graphicx.
pub(super) fn fitted(scene: &Scene) -> String {
    let width = r"\ifdim\width>\linewidth\linewidth\else\width\fi";
    format!("\\noindent\\resizebox{{{width}}}{{!}}{{%\n{}}}%\n", picture(scene).trim_end())
}

pub(super) fn picture(scene: &Scene) -> String {
    let Page { frame, lines } = Page::of(scene);
    let unit = unit(frame);
    let at = |point: Point| {
        format!("({},{})", short((point.x - frame.x) * unit), short((point.y - frame.y) * unit))
    };
    let length = |pixels: f64| format!("{}pt", short(pixels * unit));
    let joined =
        |points: &[Point]| points.iter().map(|&it| at(it)).collect::<Vec<_>>().join(" -- ");
    let rectangle = |Rect { x, y, width, height }| {
        format!("{} rectangle {}", at(Point { x, y }), at(Point { x: x + width, y: y + height }))
    };
    let mut tex = vec![r"\begin{tikzpicture}[x=1pt, y=-1pt,".to_owned()];
    tex.extend(styles(scene, unit));
    tex.push(format!("]\n\\useasboundingbox {};", rectangle(frame)));
    tex.extend(scene.edges.iter().map(|edge| format!(r"\path[cover] {};", joined(&edge.points))));
    for arrow in &scene.arrows {
        let ([start, out, back, end], width) = (arrow.curve.map(at), length(arrow.width));
        tex.push(format!(
            r"\draw[transition, line width={width}] {start} .. controls {out} and {back} .. {end};"
        ));
        tex.push(format!(r"\fill[transition] {} -- cycle;", joined(&arrow.head)));
    }
    for node in &scene.nodes {
        let (centre, radius) = (at(node.centre()), length(node.radius));
        let right = at(Point { x: node.x + node.radius, y: node.y });
        let half =
            |style, angle| format!(r"\path[{style}] {right} arc (0:{angle}:{radius}) -- cycle;");
        tex.push(format!(r"\fill[white] {centre} circle ({radius});"));
        tex.extend(node.own_attributes.then(|| half("own attributes", 180)));
        tex.extend(node.own_objects.then(|| half("own objects", -180)));
        tex.push(format!(r"\path[concept outline] {centre} circle ({radius});"));
    }
    tex.extend(lines.iter().map(|line| {
        let place = at(Point { y: line.baseline(), ..line.centre });
        format!(r"\node[{}] at {place} {{{}}};", line.role.name(), latex_text(&line.text))
    }));
    tex.join("\n") + "\n\\end{tikzpicture}\n"
}

fn styles(scene: &Scene, unit: f64) -> Vec<String> {
    let line = format!("line width={}pt", short(unit));
    let mut styles = vec![
        ("cover", format!("draw={}, {line}, line join=round", colour(page::edge_colour(scene)))),
        ("concept outline", format!("draw={}, {line}", colour(page::OUTLINE))),
        ("own attributes", format!("fill={}", colour(page::UPPER_HALF))),
        ("own objects", format!("fill={}", colour(page::LOWER_HALF))),
        ("transition", format!("color={}, line cap=round", colour(page::ARROW))),
        (
            "plate",
            format!(
                "fill=white, fill opacity={}, text opacity=1, rounded corners=2pt",
                page::PLATE_OPACITY
            ),
        ),
    ];
    styles.extend(Role::ALL.map(|role| {
        let (size, text) = (short(role.size() * unit), colour(role.colour()));
        let plate = if role == Role::Caption { "" } else { "plate, " };
        let slant = if role == Role::Object { r"\itshape" } else { "" };
        let font = format!(r"\sffamily\fontsize{{{size}}}{{{size}}}\selectfont{slant}");
        (role.name(), format!("{plate}anchor=base, inner sep=1pt, text={text}, font={font}"))
    }));
    styles.iter().map(|(name, style)| format!("  {name}/.style={{{style}}},")).collect()
}

/// A colour as an expression of xcolor, which needs no definition outside the picture.
fn colour(hex: &str) -> String {
    let [_, red, green, blue] =
        u32::from_str_radix(hex, 16).expect("colours are hex").to_be_bytes();
    format!("{{rgb,255:red,{red};green,{green};blue,{blue}}}")
}
