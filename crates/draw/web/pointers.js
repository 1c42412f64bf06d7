// The diagram by mouse, pen and fingers.

/** @import { Diagram } from "./diagram.js" */
/** @import { Point, Wishes } from "./types.js" */

/** A press that travels fewer pixels than this is a click. */
const CLICK_SLACK = 4;

/**
 * @param {Diagram} diagram
 * @param {Wishes} wishes
 */
export function watchPointers(diagram, wishes) {
  const { surface, camera } = diagram;
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  /** The latest press. It names its node by key, since a new scene may come while it lasts. */
  let press = { key: /** @type {string | null} */ (null), cue: "", travelled: false };
  /** @type {Point | null} From the pointer to the centre of the node that it holds. */
  let grip = null;
  /** @type {Point | null} */
  let dropped = null;

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !(event.target instanceof Element)) return;
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, { x: event.x, y: event.y });
    diagram.held = true;
    if (pointers.size > 1) {
      press.travelled = true;
      grip = null;
      return;
    }
    const key = event.target.closest(".node")?.getAttribute("data-key") ?? null;
    const cue = event.target.closest(".cue")?.getAttribute("data-open") ?? "";
    press = { key, cue, travelled: false };
    const [node, place] = [diagram.scene.nodes[diagram.indexOf(key)], camera.placeAt(event)];
    grip = node ? { x: node.x - place.x, y: node.y - place.y } : null;
  });

  surface.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last || (!press.travelled && distance(last, event) < CLICK_SLACK)) return;
    press.travelled = true;
    const other = [...pointers.values()].find((pointer) => pointer !== last);
    pointers.set(event.pointerId, { x: event.x, y: event.y });
    const index = diagram.indexOf(press.key);
    if (other) {
      const factor = distance(other, event) / Math.max(1, distance(other, last));
      camera.pan((event.x - last.x) / 2, (event.y - last.y) / 2);
      camera.zoom(
        factor,
        camera.placeAt({ x: (event.x + other.x) / 2, y: (event.y + other.y) / 2 }),
      );
    } else if (grip && index >= 0) {
      const place = camera.placeAt(event);
      dropped = diagram.move(index, { x: place.x + grip.x, y: place.y + grip.y });
    } else {
      camera.pan(event.x - last.x, event.y - last.y);
    }
  });

  /** @param {PointerEvent} event */
  const release = (event) => {
    if (!pointers.delete(event.pointerId) || pointers.size > 0) return;
    diagram.held = false;
    const { key, cue, travelled } = press;
    if (key !== null && dropped) wishes.move?.(key, dropped);
    dropped = null;
    if (travelled || event.type === "pointercancel") return;
    if (key !== null && (cue === "up" || cue === "down")) wishes.open?.(key, cue);
    else wishes.select(key, false);
  };
  surface.addEventListener("pointerup", release);
  surface.addEventListener("pointercancel", release);

  surface.addEventListener("dblclick", () => {
    if (press.key === null) camera.fit();
    else if (!press.cue) wishes.open?.(press.key, "down");
  });

  surface.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 30);
      // A pinch on a trackpad comes as small turns of the wheel with the control key.
      const power = Math.max(-0.4, Math.min(-pixels * (event.ctrlKey ? 0.01 : 0.002), 0.4));
      camera.zoom(Math.exp(power), camera.placeAt(event));
    },
    { passive: false },
  );
}

/**
 * @param {Point} one
 * @param {Point} other
 */
function distance(one, other) {
  return Math.hypot(one.x - other.x, one.y - other.y);
}
