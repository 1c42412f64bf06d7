//! SVG, from which PDF and PNG are made too. It has no style sheet and no ids, so that several can
//! stand in one page.

use concepta_io::xml_text;

use super::page::{self, Line, Page, Role};
use super::short;
use crate::text::{grouped, visible};
use crate::{Arrow, Node, Point, Rect, Scene};

/// None of the later ones is wider than the first, by which the text was measured.
const FAMILIES: &str = "'DejaVu Sans Condensed', Helvetica, Arial, 'Liberation Sans', sans-serif";

pub(super) fn element(scene: &Scene) -> String {
    let Page { frame, lines } = Page::of(scene);
    let [x, y, width, height] = [frame.x, frame.y, frame.width, frame.height].map(short);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"{x} {y} {width} {height}\" font-family=\"{FAMILIES}\" text-anchor=\"middle\">\n\
         <rect {} fill=\"#fff\"/>\n",
        placed(frame)
    );
    let mut group = |class: &str, look: String, members: Vec<String>| {
        if !members.is_empty() {
            svg += &format!("<g class=\"{class}\" {look}>\n{}\n</g>\n", members.join("\n"));
        }
    };
    let edges = scene.edges.iter().map(|it| format!("<polyline points=\"{}\"/>", list(&it.points)));
    let look = format!("fill=\"none\" stroke=\"#{}\"", page::edge_colour(scene));
    group("edges", look + " stroke-linejoin=\"round\"", edges.collect());
    group("arrows", format!("fill=\"#{}\"", page::ARROW), scene.arrows.iter().map(arrow).collect());
    let plates = lines.iter().filter_map(Line::plate);
    let plates = plates.map(|plate| format!("<rect {} rx=\"3\"/>", placed(plate))).collect();
    group("plates", format!("fill=\"#fff\" fill-opacity=\"{}\"", page::PLATE_OPACITY), plates);
    group("nodes", "fill=\"#fff\"".into(), scene.nodes.iter().map(node).collect());
    for role in Role::ALL {
        let slant = if role == Role::Object { " font-style=\"italic\"" } else { "" };
        let look = format!("fill=\"#{}\" font-size=\"{}\"{slant}", role.colour(), role.size());
        group(role.name(), look, lines.iter().filter(|it| it.role == role).map(text).collect());
    }
    svg + "</svg>\n"
}

/// A cubic Bézier curve as path data.
pub(crate) fn curve_data(curve: &[Point; 4]) -> String {
    format!("M{}C{}", list(&curve[..1]), list(&curve[1..]))
}

fn list(points: &[Point]) -> String {
    let pairs = points.iter().map(|point| format!("{},{}", short(point.x), short(point.y)));
    pairs.collect::<Vec<_>>().join(" ")
}

fn placed(rect: Rect) -> String {
    let [x, y, width, height] = [rect.x, rect.y, rect.width, rect.height].map(short);
    format!("x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\"")
}

fn arrow(arrow: &Arrow) -> String {
    format!(
        "<g><title>{}</title><path d=\"{}\" fill=\"none\" stroke=\"#{}\" stroke-width=\"{}\" \
         stroke-linecap=\"round\"/><polygon points=\"{}\"/></g>",
        grouped(arrow.count),
        curve_data(&arrow.curve),
        page::ARROW,
        short(arrow.width),
        list(&arrow.head)
    )
}

fn node(node: &Node) -> String {
    let [x, y, r, left, across] =
        [node.x, node.y, node.radius, node.x - node.radius, 2.0 * node.radius].map(short);
    let circle = format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{r}\"");
    let half = |is_filled, sweep, colour| match is_filled {
        true => {
            format!("<path d=\"M{left},{y}a{r},{r} 0 0 {sweep} {across},0z\" fill=\"#{colour}\"/>")
        }
        false => String::new(),
    };
    format!(
        "<g><title>{{{}}}, support {}</title>{circle}/>{}{}{circle} fill=\"none\" stroke=\"#{}\"/></g>",
        xml_text(&visible(&node.title)),
        grouped(node.support.into()),
        half(node.own_attributes, 1, page::UPPER_HALF),
        half(node.own_objects, 0, page::LOWER_HALF),
        page::OUTLINE
    )
}

fn text(line: &Line) -> String {
    let (x, y) = (short(line.centre.x), short(line.baseline()));
    format!("<text x=\"{x}\" y=\"{y}\">{}</text>", xml_text(&line.text))
}
