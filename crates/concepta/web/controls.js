// The buttons and menus that change what is drawn, and how.

/** @import { Child } from "../../draw/web/dom.js" */
/** @import { Explorer } from "./explorer.js" */
import { button, counted, el } from "../../draw/web/dom.js";
import { isFailure, request } from "./api.js";
import { OVERVIEW, viewRequest } from "./state.js";

const FIRST_ARROWS = 10;

/** @type {Record<string, string | undefined>} */
const FORMAT_NAMES = {
  svg: "SVG",
  pdf: "PDF",
  png: "PNG",
  tex: "LaTeX document",
  tikz: "TikZ picture",
  dot: "Graphviz DOT",
  html: "HTML that works offline",
};

/**
 * @param {string} name
 * @param {Child[]} content
 * @returns {[HTMLElement, HTMLElement]} A button, and what it opens.
 */
function menu(name, ...content) {
  const id = `${name.toLowerCase()}-menu`;
  return [
    el("button", { type: "button", popovertarget: id }, name),
    el("div", { id, class: "menu", popover: true, role: "group", "aria-label": name }, ...content),
  ];
}

/** @param {Explorer} explorer */
export function viewMenu(explorer) {
  /**
   * @param {"layout" | "labels" | "top" | "arrows"} field
   * @param {string} label
   * @param {[string | number, string][]} options
   * @param {(value: string) => unknown} change
   */
  const choice = (field, label, options, change) => {
    const select = el("select", { "aria-label": label });
    select.addEventListener("change", () => change(select.value));
    select.append(...options.map(([value, text]) => el("option", { value }, text)));
    explorer.on("busy", () => {
      const value = String(explorer.state[field]);
      // A link may ask for a number that is not on offer.
      if (![...select.options].some((it) => it.value === value)) select.add(new Option(value));
      select.value = value;
    });
    return el("label", {}, label, select);
  };
  /** @type {(counts: number[]) => [number, string][]} */
  const best = (counts) => counts.map((count) => [count, `The top ${count}`]);
  /** @type {[string, string][]} */
  const layouts = explorer.info.layouts.map((it) => [
    it,
    it === "auto" ? "Automatic" : it[0].toUpperCase() + it.slice(1),
  ]);
  const counts = el("input", { type: "checkbox" });
  counts.addEventListener("change", () => explorer.go({ counts: counts.checked }));
  explorer.on("busy", () => (counts.checked = explorer.state.counts));
  return menu(
    "View",
    choice("top", "Concepts", [[0, "Automatic"], ...best([10, 25, 50, 100, 200, 400])], (top) =>
      explorer.go({ ...OVERVIEW, top: Number(top), selected: "" }),
    ),
    choice("layout", "Layout", layouts, (layout) => explorer.go({ layout })),
    choice(
      "labels",
      "Labels",
      [
        ["reduced", "Each name once"],
        ["full", "All names"],
        ["none", "None"],
      ],
      (labels) => explorer.go({ labels }),
    ),
    explorer.info.transitions &&
      choice(
        "arrows",
        "Arrows",
        [[0, "None"], ...best([FIRST_ARROWS, 20, 50, 100, 200])],
        (arrows) => explorer.amend({ arrows: Number(arrows) }),
      ),
    el("label", {}, "Count objects", counts),
  );
}

/** @param {Explorer} explorer */
export function exportMenu(explorer) {
  /** @param {string} format */
  const save = async (format) => {
    formats.hidePopover();
    try {
      const view = viewRequest(explorer.drawn, explorer.diagram.places());
      const href = URL.createObjectURL(await request(`export/${format}`, view));
      const download = `${explorer.info.name.replace(/\.\w+$/, "")}.${format}`;
      el("a", { href, download }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      if (isFailure(error)) explorer.fail(error);
    }
  };
  const [opener, formats] = menu(
    "Export",
    ...explorer.info.formats.map((it) => button(FORMAT_NAMES[it] ?? it, () => save(it))),
  );
  return [opener, formats];
}

/** @param {Explorer} explorer */
export function walkBar(explorer) {
  const walk = () => explorer.view?.nodes[0] && explorer.walkFrom(explorer.view.nodes[0].key);
  const toggleArrows = () => explorer.amend({ arrows: explorer.state.arrows ? 0 : FIRST_ARROWS });
  const arrows = button("Transitions", toggleArrows, {
    title: "Draw the most frequent steps as arrows",
  });
  const size = el("span", { class: "figure", role: "status" });
  explorer.on("view", () => {
    const { view, drawn } = explorer;
    arrows.setAttribute("aria-pressed", String(drawn.arrows > 0));
    const count = counted(view?.nodes.length ?? 0, "concept");
    const text = view?.whole ? `${count}, the whole lattice` : `${count} shown`;
    size.hidden = !view?.objects;
    if (size.textContent !== text) size.textContent = text;
  });
  return el(
    "nav",
    { class: "walk", "aria-label": "What is shown" },
    button("Overview", () => explorer.go({ ...OVERVIEW, selected: "" }), {
      title: "Show the best-supported concepts",
    }),
    button("Walk from the top", walk, { title: "Start small, and open concepts one by one" }),
    button("Tidy", () => explorer.go({}), { title: "Lay the shown concepts out afresh" }),
    explorer.info.transitions && arrows,
    size,
  );
}

/** @param {Explorer} explorer */
export function liveSwitch(explorer) {
  let isOn = true;
  const show = () => {
    const { recording } = explorer.info;
    const label = !isOn ? "Paused" : recording ? "Live" : "Not recording";
    if (element.textContent !== label) element.textContent = label;
    element.classList.toggle("paused", !isOn || !recording);
  };
  const toggle = () => {
    isOn = !isOn;
    show();
  };
  const element = button("", toggle, {
    class: "live",
    title: "Pause or resume the updates from the stream",
  });
  show();
  return { element, show, isOn: () => isOn };
}
