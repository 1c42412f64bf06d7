// Which part of the diagram is in sight.

/** @import { Point, Rect } from "./types.js" */
/** @typedef {Point & { scale: number }} Sight The place in the middle, and the magnification. */

const MARGIN = 28;
const LEAST_SCALE = 0.02;
const GREATEST_SCALE = 8;
const GREATEST_FITTED_SCALE = 1.35;

export class Camera {
  /** @type {Sight} */
  sight = { x: 0, y: 0, scale: 1 };
  /** @type {Rect} */
  bounds = { x: 0, y: 0, width: 0, height: 0 };
  /** Until the user moves it, the camera keeps the whole diagram in sight. */
  fitted = true;

  /**
   * @param {SVGSVGElement} surface
   * @param {SVGGElement} world
   */
  constructor(surface, world) {
    this.surface = surface;
    this.world = world;
    new ResizeObserver(() => (this.fitted ? this.fit() : this.look(this.sight))).observe(surface);
  }

  /** @param {Sight} sight */
  look(sight) {
    this.sight = sight;
    this.fitted = false;
    const { x, y, scale } = sight;
    const { width, height } = this.surface.getBoundingClientRect();
    const shift = `${width / 2 - x * scale} ${height / 2 - y * scale}`;
    this.world.setAttribute("transform", `translate(${shift}) scale(${scale})`);
  }

  fit() {
    const { x, y, width, height } = this.bounds;
    const room = this.surface.getBoundingClientRect();
    // Where there is room, the sides are left to the zoom buttons.
    const side = Math.min(2 * MARGIN, room.width / 18);
    const most = Math.min((room.width - 2 * side) / width, (room.height - 2 * MARGIN) / height);
    const scale = Math.max(LEAST_SCALE, Math.min(most, GREATEST_FITTED_SCALE));
    this.look({ x: x + width / 2, y: y + height / 2, scale });
    this.fitted = true;
  }

  /** Fits a diagram that has changed, unless it is still in sight or the user looks elsewhere. */
  follow() {
    const { x, y, width, height } = this.bounds;
    const corners = [this.beyond({ x, y }, 0), this.beyond({ x: x + width, y: y + height }, 0)];
    if (this.fitted && corners.some((gap) => gap.x || gap.y)) this.fit();
  }

  /**
   * @param {number} factor
   * @param {Point} about The place in the diagram that stays where it is.
   */
  zoom(factor, about = this.sight) {
    const { x, y, scale: old } = this.sight;
    const scale = Math.max(LEAST_SCALE, Math.min(old * factor, GREATEST_SCALE));
    const kept = old / scale;
    this.look({ x: about.x + (x - about.x) * kept, y: about.y + (y - about.y) * kept, scale });
  }

  /**
   * Moves the diagram by pixels of the screen.
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    const { x, y, scale } = this.sight;
    this.look({ x: x - right / scale, y: y - down / scale, scale });
  }

  /** @param {Point} place */
  reveal(place) {
    const gap = this.beyond(place, 0);
    if (!gap.x && !gap.y) return;
    const { x, y } = this.beyond(place, 3 * MARGIN);
    this.pan(-x, -y);
  }

  /**
   * By how many pixels a place lies outside the surface, less a margin.
   * @param {Point} place
   * @param {number} margin
   */
  beyond(place, margin) {
    const { width, height } = this.surface.getBoundingClientRect();
    /** @type {(offset: number, room: number) => number} */
    const excess = (offset, room) =>
      Math.sign(offset) * Math.max(0, Math.abs(offset) * this.sight.scale - room / 2 + margin);
    return { x: excess(place.x - this.sight.x, width), y: excess(place.y - this.sight.y, height) };
  }

  /**
   * The place in the diagram that is under a point of the window.
   * @param {Point} point
   */
  placeAt(point) {
    const room = this.surface.getBoundingClientRect();
    const { x, y, scale } = this.sight;
    return {
      x: x + (point.x - room.x - room.width / 2) / scale,
      y: y + (point.y - room.y - room.height / 2) / scale,
    };
  }
}
