// The state of the page: as a URL, and as a request.

/** @import { Axis, Places, Scope, State } from "./types.js" */

/** Which concepts are shown before the user has asked for any. */
export const OVERVIEW = { top: 0, focus: "", show: [], hide: [], down: {}, up: {}, moved: {} };

/** @type {State} */
export const START = {
  ...OVERVIEW,
  layout: "auto",
  labels: "reduced",
  counts: false,
  arrows: 0,
  events: [],
  during: [],
  compare: false,
  selected: "",
};

/** @type {Axis[]} */
export const AXES = ["during", "events"];

/**
 * The fragment of the URL. Keys have no dots or tildes, so those can separate.
 * @param {State} state
 */
export function toFragment(state) {
  const moved = Object.entries(state.moved).map(([key, { x, y }]) => [key, x, y].join("."));
  /** @param {Record<string, number>} counts */
  const counted = (counts) => Object.entries(counts).map((entry) => entry.join("."));
  const lists = { ...state, down: counted(state.down), up: counted(state.up), moved };
  const parts = Object.entries(lists).flatMap(([name, value]) => {
    if (value === START[/** @type {keyof State} */ (name)]) return [];
    if (!Array.isArray(value)) return [[name, String(value)]];
    if (name === "events" || name === "during") return value.map((range) => [name, range]);
    return value.length ? [[name, value.join("~")]] : [];
  });
  const text = new URLSearchParams(parts).toString();
  return `#${text.replaceAll("%3A", ":").replaceAll("%7E", "~")}`;
}

/**
 * The server judges the values, so that a damaged link gets its words.
 * @param {string} fragment
 * @returns {State}
 */
export function fromFragment(fragment) {
  const parts = new URLSearchParams(fragment.slice(1));
  /** @param {string} name */
  const list = (name) => (parts.get(name) ?? "").split("~").filter(Boolean);
  /** @param {string} name */
  const tuples = (name) => list(name).map((item) => item.split("."));
  /** @param {string} name */
  const counts = (name) => Object.fromEntries(tuples(name).map(([key, n]) => [key, Number(n)]));
  const moved = tuples("moved").map(([key, x, y]) => [key, { x: Number(x), y: Number(y) }]);
  return {
    top: Number(parts.get("top")),
    focus: parts.get("focus") ?? "",
    show: list("show"),
    hide: list("hide"),
    down: counts("down"),
    up: counts("up"),
    moved: Object.fromEntries(moved),
    layout: parts.get("layout") ?? START.layout,
    labels: parts.get("labels") ?? START.labels,
    counts: parts.get("counts") === "true",
    arrows: Number(parts.get("arrows")),
    events: parts.getAll("events"),
    during: parts.getAll("during"),
    compare: parts.get("compare") === "true",
    selected: parts.get("selected") ?? "",
  };
}

/**
 * The sort of range of which there are two, which can then be compared.
 * @param {State} state
 */
export function comparableAxis(state) {
  return AXES.find((axis) => state[axis].length === 2);
}

/**
 * @param {State} state
 * @returns {Scope}
 */
export function scopeOf(state) {
  const given = AXES.filter((axis) => state[axis].length > 0);
  const ranges = Object.fromEntries(given.map((axis) => [axis, state[axis]]));
  const axis = state.compare && comparableAxis(state);
  if (!axis) return ranges;
  const [before, after] = state[axis].map((range) => ({ ...ranges, [axis]: [range] }));
  return { ...after, before };
}

/**
 * @param {State} state
 * @param {Places} pins
 */
export function viewRequest(state, pins) {
  const { down, up, hide, layout, labels, counts, moved, arrows, selected } = state;
  const start = { top: state.top || undefined, focus: state.focus || undefined };
  const show = selected ? [...new Set([...state.show, selected])] : state.show;
  return {
    ...scopeOf(state),
    ...start,
    show,
    down,
    up,
    hide,
    layout,
    labels,
    counts,
    pins,
    moved,
    arrows,
  };
}
