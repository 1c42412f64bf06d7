// The page of a saved HTML file, which holds all that it shows.

/** @import { Match, Scene } from "./types.js" */
import { Diagram } from "./diagram.js";
import { counted, el, fill, number } from "./dom.js";
import { Frame } from "./frame.js";
import { chips, headline, Pager, primer } from "./lists.js";
import { Search } from "./search.js";

/** @typedef {"attributes" | "objects"} Kind */
/**
 * @typedef {object} Roll
 * @property {string[]} names
 * @property {string[]} members For each node, a hexadecimal digit for every four names.
 */

const MOST_MATCHES = 20;

/** @type {{ scene: Scene, roster: Record<Kind, Roll> & { total: number } }} */
const { scene, roster } = JSON.parse(document.getElementById("lattice")?.textContent ?? "");

const diagram = new Diagram({ select: describe });
const search = new Search(
  "Find an attribute or object",
  async (text) => ({ attributes: named("attributes", text), objects: named("objects", text) }),
  ({ key }) => {
    describe(key);
    diagram.reveal(key);
    diagram.surface.focus();
  },
);
const frame = new Frame(diagram, search);

/**
 * @param {Kind} kind
 * @param {number} node
 * @param {number} id
 */
function holds(kind, node, id) {
  return Boolean((parseInt(roster[kind].members[node]?.[id >> 2], 16) >> (id & 3)) & 1);
}

/**
 * The names that have a text, each with the node that it labels. Nodes come by falling support, so
 * that is the first to list an attribute, and the last to list an object.
 * @param {Kind} kind
 * @param {string} text
 */
function named(kind, text) {
  const wanted = text.toLowerCase();
  const names = roster[kind].names.map((name) => name.toLowerCase());
  /** @param {number} id */
  const rank = (id) => Number(names[id] !== wanted) + Number(!names[id].startsWith(wanted));
  const found = [...names.keys()].filter((id) => names[id].includes(wanted));
  found.sort((one, other) => rank(one) - rank(other));
  /** @type {Match[]} */
  const items = found.slice(0, MOST_MATCHES).map((id) => {
    const listed = scene.nodes.map((_, node) => holds(kind, node, id));
    const node = kind === "attributes" ? listed.indexOf(true) : listed.lastIndexOf(true);
    return {
      name: roster[kind].names[id],
      key: `${node}`,
      support: scene.nodes[node].support,
    };
  });
  return { total: found.length, items };
}

/**
 * @param {string} title
 * @param {Kind} kind
 * @param {string[]} names
 */
function nameList(title, kind, names) {
  const pager = new Pager(title, 50, (/** @type {string[]} */ items) => chips(items, kind));
  const total = names.length;
  pager.show({ total, items: names }, async (from) => ({ total, items: names.slice(from) }), false);
  return pager.element;
}

/** @param {string | null} key */
function describe(key) {
  diagram.select(key);
  if (key === null) {
    const size = `${counted(scene.nodes.length, "concept")} of ${counted(roster.total, "object")}`;
    fill(frame.panel, el("div", { class: "headline" }, el("h2", {}, size)), primer());
    return;
  }
  const node = Number(key);
  const { support } = scene.nodes[node];
  /** @param {Kind} kind */
  const names = (kind) => roster[kind].names.filter((_, id) => holds(kind, node, id));
  const left = support - names("objects").length;
  fill(
    frame.panel,
    headline(support, roster.total ? support / roster.total : 1, () => describe(null)),
    nameList("Attributes", "attributes", names("attributes")),
    nameList("Objects", "objects", names("objects")),
    left > 0 &&
      el("p", { class: "muted" }, `This file leaves out the names of ${number(left)} more.`),
  );
}

frame.entitle("Concept lattice");
frame.explain(scene);
diagram.show(
  scene,
  scene.nodes.map((_, node) => ({ key: `${node}` })),
);
diagram.camera.fit();
describe(null);
