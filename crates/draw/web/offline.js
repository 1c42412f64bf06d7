// The page of a saved HTML file, which holds all that it shows.

/** @import { Match, Scene } from "./types.js" */
import { Diagram } from "./diagram.js";
import { counted, el, fill, number } from "./dom.js";
import { Frame } from "./frame.js";
import { chips, headline, Pager, primer } from "./lists.js";
import { Search } from "./search.js";

/** @typedef {"attributes" | "objects"} Kind */
/**
 * @typedef {object} Saved
 * @property {Scene} scene
 * @property {number} total The number of objects, of which `names` may have only some.
 * @property {Record<Kind, string[]>} names
 * @property {Record<Kind, number[]>[]} concepts For each node, its names by their numbers.
 */

const MOST_MATCHES = 20;

/** @type {Saved} */
const saved = JSON.parse(document.getElementById("lattice")?.textContent ?? "");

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
 * The names that have a text, each with the node that it labels. Nodes come by falling support, so
 * that is the first to list an attribute, and the last to list an object.
 * @param {Kind} kind
 * @param {string} text
 */
function named(kind, text) {
  const wanted = text.toLowerCase();
  const names = saved.names[kind].map((name) => name.toLowerCase());
  /** @param {number} id */
  const rank = (id) => Number(names[id] !== wanted) + Number(!names[id].startsWith(wanted));
  const found = [...names.keys()].filter((id) => names[id].includes(wanted));
  found.sort((one, other) => rank(one) - rank(other));
  /** @type {Match[]} */
  const items = found.slice(0, MOST_MATCHES).map((id) => {
    const listed = saved.concepts.map((concept) => concept[kind].includes(id));
    const node = kind === "attributes" ? listed.indexOf(true) : listed.lastIndexOf(true);
    return {
      name: saved.names[kind][id],
      key: `${node}`,
      support: saved.scene.nodes[node].support,
    };
  });
  return { total: found.length, items };
}

/**
 * @param {string} title
 * @param {Kind} kind
 * @param {number} node
 */
function nameList(title, kind, node) {
  const names = saved.concepts[node][kind].map((id) => saved.names[kind][id]);
  const pager = new Pager(title, 50, (/** @type {string[]} */ items) => chips(items, kind));
  const total = names.length;
  pager.show({ total, items: names }, async (from) => ({ total, items: names.slice(from) }), false);
  return pager.element;
}

/** @param {string | null} key */
function describe(key) {
  diagram.select(key);
  if (key === null) {
    const size = `${counted(saved.scene.nodes.length, "concept")} of ${counted(saved.total, "object")}`;
    fill(frame.panel, el("div", { class: "headline" }, el("h2", {}, size)), primer());
    return;
  }
  const node = Number(key);
  const { support } = saved.scene.nodes[node];
  const left = support - saved.concepts[node].objects.length;
  fill(
    frame.panel,
    headline(support, saved.total ? support / saved.total : 1, () => describe(null)),
    nameList("Attributes", "attributes", node),
    nameList("Objects", "objects", node),
    left > 0 &&
      el("p", { class: "muted" }, `This file leaves out the names of ${number(left)} more.`),
  );
}

frame.entitle("Concept lattice");
frame.explain(saved.scene);
diagram.show(
  saved.scene,
  saved.scene.nodes.map((_, node) => ({ key: `${node}` })),
);
diagram.camera.fit();
describe(null);
