// The parts of a concept's panel that list things.

/** @import { Child } from "./dom.js" */
/** @import { Page } from "./types.js" */
import { counted, el, fill, iconButton, number, percent } from "./dom.js";

/**
 * @param {string} title
 * @param {number | null} total
 * @param {Child[]} children
 */
export function section(title, total, ...children) {
  return el("section", { "aria-label": title }, sectionHeading(title, total), ...children);
}

/**
 * @param {string} title
 * @param {number | null} total
 */
function sectionHeading(title, total) {
  return el("h3", {}, title, total !== null && el("span", { class: "figure" }, number(total)));
}

/**
 * @param {string[]} names
 * @param {"attributes" | "objects"} kind
 */
export function chips(names, kind) {
  return el(
    "ul",
    { class: `chips ${kind}` },
    ...names.map((name) => el("li", { dir: "auto" }, name)),
  );
}

/**
 * The head of a concept's panel.
 * @param {number} support
 * @param {number} share
 * @param {() => void} deselect
 */
export function headline(support, share, deselect) {
  const bar = el("div");
  bar.style.width = `${100 * share}%`;
  return el(
    "div",
    { class: "headline" },
    el("h2", {}, counted(support, "object")),
    el("span", { class: "muted" }, `${percent(share)} of all`),
    iconButton("close", "Select nothing", deselect),
    el("div", { class: "meter" }, bar),
  );
}

/** What a newcomer needs to read a line diagram. */
export function primer() {
  return section(
    "How to read it",
    null,
    el(
      "p",
      {},
      "Each circle is a concept: a group of objects, with all the attributes that they share. Larger circles have more objects.",
    ),
    el(
      "p",
      {},
      "Going down a line adds ",
      el("span", { class: "attributes" }, "attributes"),
      " and leaves fewer ",
      el("span", { class: "objects" }, "objects"),
      ".",
    ),
    el("p", {}, "Click a concept to see what it holds. Drag to move things, and scroll to zoom."),
  );
}

/**
 * A section that shows a long list a page at a time.
 * @template Item
 */
export class Pager {
  offset = 0;
  turn = 0;

  /**
   * @param {string} title
   * @param {number} size
   * @param {(items: Item[]) => Node} draw
   */
  constructor(title, size, draw) {
    this.title = title;
    this.size = size;
    this.draw = draw;
    this.element = el("section", { "aria-label": title, tabindex: -1 });
  }

  /**
   * @param {Page<Item>} first The list's start, which fills a page if it can.
   * @param {(offset: number, count: number) => Promise<Page<Item>>} load
   * @param {boolean} same Whether it is a newer state of the list that is shown.
   */
  show(first, load, same) {
    /** @param {number} offset */
    const turnTo = async (offset) => {
      const turn = ++this.turn;
      this.offset = offset;
      try {
        const page = offset ? await load(offset, this.size) : first;
        if (turn === this.turn) this.render(page, turnTo);
      } catch (error) {
        if (turn !== this.turn || !(error instanceof Error)) return;
        this.render({ total: first.total, items: [] }, turnTo, error.message);
      }
    };
    turnTo(same && this.offset < first.total ? this.offset : 0);
  }

  /**
   * @param {Page<Item>} page
   * @param {(offset: number) => unknown} turnTo
   * @param {string} [failure]
   */
  render({ total, items }, turnTo, failure) {
    const { offset, size, title } = this;
    const end = Math.min(offset + size, total);
    const name = title.toLowerCase();
    const turner = el(
      "div",
      { class: "turner" },
      el("span", { class: "muted" }, `${number(offset + 1)}–${number(end)}`),
      iconButton("back", `Previous ${name}`, () => turnTo(offset - size), { disabled: !offset }),
      iconButton("forth", `Next ${name}`, () => turnTo(end), { disabled: end === total }),
    );
    fill(
      this.element,
      total > size && turner,
      sectionHeading(title, total),
      failure && el("p", { role: "alert" }, failure),
      total ? this.draw(items.slice(0, size)) : el("p", { class: "muted" }, "None"),
    );
  }
}
