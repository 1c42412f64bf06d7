// The diagram by keyboard.

/** @import { Diagram } from "./diagram.js" */
/** @import { Point, Wishes } from "./types.js" */

export const ZOOM_STEP = 1.3;
const PAN_STEP = 80;
const MOVE_STEP = 10;

/** @type {Record<string, Point | undefined>} */
const HEADINGS = {
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
};

/** The keys that every diagram has, and what they do. */
export const DIAGRAM_KEYS = [
  ["/", "Search"],
  ["↑ ↓", "Select a broader, or narrower, concept"],
  ["← →", "Select the concept to the left, or right"],
  ["Home", "Select the top"],
  ["Esc", "Select nothing"],
  ["+ − 0", "Zoom in, zoom out, fit"],
  ["Shift+arrows", "Pan"],
  ["Alt+Shift+arrows", "Move the selected concept"],
];

/**
 * @param {Diagram} diagram
 * @param {Wishes} wishes
 */
export function watchKeys(diagram, wishes) {
  const { camera } = diagram;

  /** @param {number | undefined} index */
  const go = (index) => {
    const key = diagram.keys[index ?? -1];
    if (key === undefined) return;
    wishes.select(key, true);
    diagram.reveal(key);
  };

  /**
   * @param {KeyboardEvent} event
   * @param {Point} heading
   */
  const steer = (event, { x, y }) => {
    const index = diagram.indexOf(diagram.selected);
    const node = diagram.scene.nodes[index];
    if (!event.shiftKey) go(node ? nearest(diagram, index, { x, y }) : 0);
    else if (!event.altKey) camera.pan(-x * PAN_STEP, -y * PAN_STEP);
    else if (node) {
      const place = diagram.move(index, { x: node.x + x * MOVE_STEP, y: node.y + y * MOVE_STEP });
      wishes.move?.(diagram.keys[index], place);
    }
  };

  diagram.surface.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || (event.altKey && !event.shiftKey)) return;
    const [{ key }, { selected }] = [event, diagram];
    const heading = HEADINGS[key];
    if (heading) steer(event, heading);
    else if (key === "Home") go(0);
    else if (key === "Escape") wishes.select(null, false);
    else if (key === "+" || key === "=") camera.zoom(ZOOM_STEP);
    else if (key === "-") camera.zoom(1 / ZOOM_STEP);
    else if (key === "0") camera.fit();
    else if (selected === null) return;
    else if (key === "Enter") wishes.open?.(selected, event.shiftKey ? "up" : "down");
    else if (key === "Backspace" || key === "Delete") wishes.close?.(selected);
    else return;
    event.preventDefault();
  });
}

/**
 * Where an arrow key leads: up and down along an edge, and sideways to a node at about that height.
 * @param {Diagram} diagram
 * @param {number} from
 * @param {Point} heading
 * @returns {number | undefined}
 */
function nearest(diagram, from, heading) {
  const { nodes } = diagram.scene;
  /** @param {number} to */
  const across = (to) => nodes[to].x - nodes[from].x;
  /** @param {number} to */
  const cost = (to) =>
    Math.abs(across(to)) + Math.abs(nodes[to].y - nodes[from].y) * (heading.y ? 1 : 30);
  const candidates = heading.y
    ? diagram.neighbours(from, heading.y < 0 ? "up" : "down")
    : [...nodes.keys()].filter((to) => (across(to) || to - from) * heading.x > 0);
  return candidates.sort((one, other) => cost(one) - cost(other))[0];
}
