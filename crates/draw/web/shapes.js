// The SVG elements of a scene's nodes, edges and arrows.

/** @import { Arrow, Direction, Label, Mark, Point, SceneNode } from "./types.js" */
import { counted, svg } from "./dom.js";

const CUE_RADIUS = 5.5;
const CUE_ANGLES = [0.35, Math.PI - 0.35, Math.PI / 2];

/** @param {Point[]} points */
export function pointList(points) {
  return points.map(({ x, y }) => `${x},${y}`).join(" ");
}

/** @param {Arrow} arrow */
export function arrowShape(arrow) {
  return svg(
    "g",
    { class: "arrow" },
    svg("title", {}, counted(arrow.count, "step")),
    svg("path", { d: arrow.path, "stroke-width": arrow.width }),
    svg("polygon", { points: pointList(arrow.head) }),
    arrow.label && labelShape(arrow.label, { x: 0, y: 0 }, "count"),
  );
}

/**
 * A node with its labels, drawn around its own centre.
 * @param {SceneNode} node
 * @param {Mark} mark
 */
export function nodeShape(node, mark) {
  const r = node.radius;
  const title = `${node.title || "No attributes"}: ${counted(node.support, "object")}`;
  /** @type {(kind: string, sweep: number) => SVGElement} */
  const half = (kind, sweep) =>
    svg("path", { class: kind, d: `M${-r} 0A${r} ${r} 0 0 ${sweep} ${r} 0z` });
  return svg(
    "g",
    {
      class: "node",
      role: "option",
      "aria-label": [title, mark.trend, mark.moreBelow && "more below"].filter(Boolean).join("; "),
      "data-key": mark.key,
      "data-trend": mark.trend,
      transform: `translate(${node.x} ${node.y})`,
    },
    svg("title", {}, title),
    svg("circle", { class: "halo", r: r + 4 }),
    node.above && labelShape(node.above, node, "attributes"),
    node.below && labelShape(node.below, node, "objects"),
    svg("circle", { class: "disc", r }),
    node.own_attributes && half("attributes", 1),
    node.own_objects && half("objects", 0),
    svg("circle", { class: "rim", r }),
    mark.moreAbove && cueShape(node, "up"),
    mark.moreBelow && cueShape(node, "down"),
  );
}

/**
 * @param {Label} label
 * @param {Point} centre
 * @param {string} kind
 */
function labelShape(label, centre, kind) {
  const x = label.x + label.width / 2 - centre.x;
  const pitch = label.height / label.lines.length;
  const lines = label.lines.map((line, row) =>
    svg("tspan", { x, y: label.y + (row + 0.5) * pitch + 4 - centre.y }, line),
  );
  return svg("text", { class: kind }, ...lines);
}

/**
 * The handle that opens a node's covers on one side. It goes where the node's labels leave room.
 * @param {SceneNode} node
 * @param {Direction} direction
 */
function cueShape(node, direction) {
  const sign = direction === "down" ? 1 : -1;
  const reach = sign * (node.radius + CUE_RADIUS);
  const spots = CUE_ANGLES.map((angle) => ({
    x: reach * Math.cos(angle),
    y: reach * Math.sin(angle),
  }));
  /** @type {(spot: Point, label: Label | null) => boolean} */
  const touches = ({ x, y }, label) =>
    label !== null &&
    Math.abs(node.x + x - label.x - label.width / 2) < label.width / 2 + CUE_RADIUS - 2 &&
    Math.abs(node.y + y - label.y - label.height / 2) < label.height / 2 + CUE_RADIUS - 2;
  const { x, y } =
    spots.find((it) => !touches(it, node.above) && !touches(it, node.below)) ?? spots[0];
  return svg(
    "g",
    { class: "cue", "data-open": direction, transform: `translate(${x} ${y}) scale(${sign})` },
    svg("title", {}, `Open ${direction === "down" ? "narrower" : "broader"} concepts`),
    svg("circle", { r: CUE_RADIUS }),
    svg("path", { d: "M-2.5-1l2.5 2.5 2.5-2.5" }),
  );
}

/**
 * Turns and scales an arrow so that it joins its nodes again after one has moved.
 * @param {SVGElement} shape
 * @param {Point[]} drawn The centres between which it was drawn.
 * @param {Point[]} now
 */
export function carryArrow(shape, drawn, now) {
  /** @param {Point[]} ends */
  const frame = ([from, to]) => {
    const [x, y] = from === to ? [1, 0] : [to.x - from.x, to.y - from.y];
    return new DOMMatrix([x, y, -y, x, from.x, from.y]);
  };
  shape.setAttribute("transform", frame(now).multiply(frame(drawn).inverse()).toString());
}
