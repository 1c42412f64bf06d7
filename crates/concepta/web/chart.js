// Bars over time, and times in words.

/** @import { Bin } from "./types.js" */
import { number, svg } from "../../draw/web/dom.js";

/**
 * A time without the parts that are zero, or any other end of a range as it is.
 * @param {string} end
 */
export function moment(end) {
  const [, day, time, seconds] = /^(\d{4}-\d\d-\d\d)T(\d\d:\d\d)(:[\d.]+)Z$/.exec(end) ?? [];
  if (!day) return end;
  if (seconds !== ":00") return `${day} ${time}${seconds}`;
  return time === "00:00" ? day : `${day} ${time}`;
}

/**
 * A chart that fills its box, with one bar for each bin.
 * @param {Bin[]} bins
 * @param {number[]} values
 * @param {string} label
 */
export function bars(bins, values, label) {
  const most = Math.max(1, ...values);
  const shapes = values.map((value, at) => {
    const height = value && Math.max(3, (100 * value) / most);
    const title = svg("title", {}, `${moment(bins[at].from)}: ${number(value)}`);
    return svg("rect", { x: at + 0.08, y: 100 - height, width: 0.84, height }, title);
  });
  const frame = { viewBox: `0 0 ${bins.length} 100`, preserveAspectRatio: "none" };
  return svg("svg", { class: "bars", role: "img", "aria-label": label, ...frame }, ...shapes);
}
