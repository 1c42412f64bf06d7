// A scene on the screen, with its selection. It follows the edges that it is given, and no more.

/** @import { Direction, Mark, Point, Scene, Wishes } from "./types.js" */
import { Camera } from "./camera.js";
import { svg } from "./dom.js";
import { watchKeys } from "./keys.js";
import { watchPointers } from "./pointers.js";
import { arrowShape, carryArrow, nodeShape, pointList } from "./shapes.js";

/** How far a dragged node stays below its upper covers, and above its lower ones. */
const LEAST_DROP = 12;

export class Diagram {
  world = svg("g");
  surface = svg(
    "svg",
    { class: "diagram", role: "listbox", tabindex: 0, "aria-label": "Concepts" },
    this.world,
  );
  camera = new Camera(this.surface, this.world);
  /** @type {Pick<Scene, "nodes" | "edges" | "arrows">} */
  scene = { nodes: [], edges: [], arrows: [] };
  /** @type {string[]} */
  keys = [];
  /** @type {Point[]} Where the scene had its nodes, before any was dragged. */
  drawnAt = [];
  /** @type {Record<"nodes" | "edges" | "arrows", SVGElement[]>} */
  shapes = { nodes: [], edges: [], arrows: [] };
  /** @type {string | null} */
  selected = null;
  /** Whether a pointer is down on it. */
  held = false;

  /** @param {Wishes} wishes */
  constructor(wishes) {
    watchPointers(this, wishes);
    watchKeys(this, wishes);
  }

  /**
   * @param {Scene} scene
   * @param {Mark[]} marks One for each node.
   * @param {boolean[]} covers For each edge, false if it passes over concepts that are not shown.
   */
  show(scene, marks, covers = []) {
    const known = new Set(this.keys);
    this.scene = scene;
    this.drawnAt = scene.nodes.map(({ x, y }) => ({ x, y }));
    this.keys = marks.map((mark) => mark.key);
    const nodes = scene.nodes.map((node, index) => {
      const shape = nodeShape(node, marks[index]);
      shape.id = `concept-${marks[index].key}`;
      shape.classList.toggle("new", known.size > 0 && !known.has(marks[index].key));
      return shape;
    });
    const edges = scene.edges.map((edge, index) => {
      const kind = covers[index] === false ? "edge skips" : "edge";
      return svg("polyline", { class: kind, points: pointList(edge.points) });
    });
    const arrows = scene.arrows.map(arrowShape);
    this.shapes = { nodes, edges, arrows };
    const lines = svg("g", { "aria-hidden": "true" });
    for (const line of [...edges, ...arrows]) lines.append(line);
    this.world.replaceChildren(lines, ...nodes);
    this.surface.classList.toggle("with-arrows", arrows.length > 0);
    this.camera.bounds = scene.bounds;
    this.select(this.selected);
  }

  /**
   * Marks a node, and lights those above and below it.
   * @param {string | null} key
   */
  select(key) {
    this.selected = key;
    const chosen = this.indexOf(key);
    const [above, below] = [this.reach(chosen, "up"), this.reach(chosen, "down")];
    this.surface.classList.toggle("with-selection", chosen >= 0);
    if (chosen < 0) this.surface.removeAttribute("aria-activedescendant");
    else this.surface.setAttribute("aria-activedescendant", this.shapes.nodes[chosen].id);

    const linked = new Set();
    this.scene.arrows.forEach(({ from, to }, index) => {
      const lit = from === chosen || to === chosen;
      this.shapes.arrows[index].classList.toggle("lit", lit);
      if (lit) linked.add(from).add(to);
    });
    this.shapes.nodes.forEach((shape, index) => {
      shape.setAttribute("aria-selected", String(index === chosen));
      shape.classList.toggle("lit", above.has(index) || below.has(index) || linked.has(index));
    });
    this.scene.edges.forEach(({ lower, upper }, index) => {
      this.shapes.edges[index].classList.toggle("above", above.has(lower));
      this.shapes.edges[index].classList.toggle("below", below.has(upper));
    });
  }

  /** @param {string | null} key */
  indexOf(key) {
    return key === null ? -1 : this.keys.indexOf(key);
  }

  /**
   * The nodes at the other end of a node's edges on one side.
   * @param {number} index
   * @param {Direction} direction
   */
  neighbours(index, direction) {
    return this.scene.edges.flatMap(({ lower, upper }) => {
      const [from, to] = direction === "up" ? [lower, upper] : [upper, lower];
      return from === index ? [to] : [];
    });
  }

  /**
   * A node, and all to which edges lead from it in one direction.
   * @param {number} index
   * @param {Direction} direction
   */
  reach(index, direction) {
    const reached = new Set([index]);
    for (const node of reached)
      for (const next of this.neighbours(node, direction)) reached.add(next);
    return reached;
  }

  /** @param {string | null} key */
  reveal(key) {
    const node = this.scene.nodes[this.indexOf(key)];
    if (node) this.camera.reveal(node);
  }

  /**
   * Where each node is.
   * @returns {Record<string, Point>}
   */
  places() {
    return Object.fromEntries(this.scene.nodes.map(({ x, y }, at) => [this.keys[at], { x, y }]));
  }

  /**
   * Moves a node as near to a place as keeps its edges pointing the right way.
   * @param {number} index
   * @param {Point} place
   * @returns {Point} Where it now is.
   */
  move(index, place) {
    const { nodes, edges, arrows } = this.scene;
    const node = nodes[index];
    /** @param {Direction} direction */
    const heights = (direction) => this.neighbours(index, direction).map((other) => nodes[other].y);
    const least = Math.max(...heights("up")) + LEAST_DROP;
    const most = Math.min(...heights("down")) - LEAST_DROP;
    node.x = Math.round(place.x);
    node.y = Math.round(Math.max(least, Math.min(place.y, most)));
    this.shapes.nodes[index].setAttribute("transform", `translate(${node.x} ${node.y})`);
    edges.forEach(({ lower, upper }, edge) => {
      if (lower !== index && upper !== index) return;
      this.shapes.edges[edge].setAttribute("points", pointList([nodes[lower], nodes[upper]]));
    });
    arrows.forEach((arrow, at) => {
      if (arrow.from !== index && arrow.to !== index) return;
      const ends = [arrow.from, arrow.to];
      carryArrow(
        this.shapes.arrows[at],
        ends.map((end) => this.drawnAt[end]),
        ends.map((end) => nodes[end]),
      );
    });
    const { x, y, width, height } = this.camera.bounds;
    const [left, top] = [Math.min(x, node.x), Math.min(y, node.y)];
    const [right, bottom] = [Math.max(x + width, node.x), Math.max(y + height, node.y)];
    this.camera.bounds = { x: left, y: top, width: right - left, height: bottom - top };
    return { x: node.x, y: node.y };
  }
}
