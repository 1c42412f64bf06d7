//! Graphviz's language. `dot` lays the graph out anew, and `neato -n` keeps the scene's places.

use concepta_io::xml_text;

use super::page::{self, Role};
use super::short;
use crate::text::{grouped, visible};
use crate::{Label, Node, Scene};

pub(super) fn graph(scene: &Scene) -> String {
    let captions: Vec<_> = page::captions(scene).cloned().collect();
    let mut dot = vec![
        "digraph lattice {".to_owned(),
        format!(
            "graph [rankdir=BT, fontname=Helvetica, fontsize=10, label=<{}>];",
            lines(&captions)
        ),
        format!(
            "node [shape=box, style=\"rounded,filled\", fillcolor=white, color=\"#{}\", width=0.2, \
             height=0.2, margin=\"0.06,0.04\", fontname=Helvetica, fontsize=11];",
            page::OUTLINE
        ),
        format!(
            "edge [dir=none, color=\"#{}\", fontname=Helvetica, fontsize=10];",
            page::edge_colour(scene)
        ),
    ];
    dot.extend(scene.nodes.iter().enumerate().map(|(place, node)| {
        let (x, y, support) = (short(node.x), short(-node.y), node.support);
        format!("c{place} [label={}, support={support}, pos=\"{x},{y}\"];", label(node))
    }));
    dot.extend(scene.edges.iter().map(|edge| format!("c{} -> c{};", edge.lower, edge.upper)));
    dot.extend(scene.arrows.iter().map(|arrow| {
        let (from, to, colour) = (arrow.from, arrow.to, page::ARROW);
        format!(
            "c{from} -> c{to} [dir=forward, constraint=false, color=\"#{colour}\", \
             fontcolor=\"#{colour}\", penwidth={}, label=\"{}\"];",
            short(arrow.width),
            grouped(arrow.count)
        )
    }));
    dot.join("\n") + "\n}\n"
}

fn label(node: &Node) -> String {
    let part = |label: &Option<Label>, role: Role| {
        let text = lines(&label.as_ref()?.lines);
        let text = if role == Role::Object { format!("<I>{text}</I>") } else { text };
        Some(format!("<FONT COLOR=\"#{}\">{text}</FONT>", role.colour()))
    };
    let parts = [part(&node.above, Role::Attribute), part(&node.below, Role::Object)];
    match parts.into_iter().flatten().collect::<Vec<_>>().join("<BR/>") {
        text if text.is_empty() => "\"\"".into(),
        text => format!("<{text}>"),
    }
}

/// Lines for an HTML-like label. Graphviz expands `\N` and its like even there, and refuses an
/// element with no text.
fn lines(lines: &[String]) -> String {
    let escaped = |line: &String| match xml_text(&visible(line)).replace('\\', r"\\") {
        line if line.is_empty() => " ".into(),
        line => line,
    };
    lines.iter().map(escaped).collect::<Vec<_>>().join("<BR/>")
}
