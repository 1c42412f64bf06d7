// What surrounds a diagram on every page: the bar, the zoom buttons, the legend and the help.

/** @import { Diagram } from "./diagram.js" */
/** @import { Search } from "./search.js" */
/** @import { Scene } from "./types.js" */
import { el, fill, iconButton, svg } from "./dom.js";
import { DIAGRAM_KEYS, ZOOM_STEP } from "./keys.js";

const THEME_ITEM = "concepta-theme";

export class Frame {
  name = el("h1", { dir: "auto" });
  identity = el("div", { class: "identity" }, logo(), this.name);
  tools = el("div", { class: "tools" });
  caption = el("div", { class: "caption" });
  main = el("main");
  panel = el("aside", { class: "panel", "aria-label": "Details", tabindex: -1 });

  /**
   * Fills the document's body.
   * @param {Diagram} diagram
   * @param {Search} search
   * @param {string[][]} keys Further keys for the help, each with what it does.
   */
  constructor(diagram, search, keys = []) {
    const { camera, surface } = diagram;
    const help = helpDialog([...DIAGRAM_KEYS, ...keys, ["?", "This list"]]);
    const zoom = el(
      "div",
      { class: "zoom", role: "group", "aria-label": "Zoom" },
      iconButton("plus", "Zoom in", () => camera.zoom(ZOOM_STEP)),
      iconButton("minus", "Zoom out", () => camera.zoom(1 / ZOOM_STEP)),
      iconButton("fit", "Fit to the window", () => camera.fit()),
    );
    this.stage = el("div", { class: "stage" }, surface, zoom);
    this.main.append(this.stage, this.caption);
    this.tools.append(
      themeSwitch(),
      iconButton("help", "Keys", () => help.showModal()),
    );
    const bar = el("header", {}, this.identity, search.element, this.tools);
    document.body.replaceChildren(bar, this.main, this.panel, help);

    document.addEventListener("keydown", (event) => {
      const typing = event.target instanceof HTMLInputElement && event.target.type === "text";
      if (typing || help.open || event.ctrlKey || event.metaKey) return;
      if (event.key === "/") search.input.focus();
      else if (event.key === "?") help.showModal();
      else if (event.target === document.body && event.key.startsWith("Arrow") && !event.altKey) {
        surface.focus();
        surface.dispatchEvent(
          new KeyboardEvent("keydown", event.shiftKey ? {} : { key: event.key }),
        );
      } else return;
      event.preventDefault();
    });
  }

  /** @param {string} name */
  entitle(name) {
    this.name.textContent = name;
    document.title = `${name} · concepta`;
  }

  /**
   * @param {Pick<Scene, "legend" | "notes">} scene
   * @param {Node[]} more
   */
  explain({ legend, notes }, ...more) {
    const noted = notes.length > 0 && el("p", { class: "notes" }, notes.join(" "));
    fill(this.caption, noted, el("p", {}, legend), ...more);
  }
}

function logo() {
  const dots = [
    [12, 4],
    [4, 12],
    [20, 12],
    [12, 20],
  ];
  return svg(
    "svg",
    { class: "logo", viewBox: "0 0 24 24", role: "img", "aria-label": "concepta" },
    svg("path", { d: "M12 4l8 8-8 8-8-8z" }),
    ...dots.map(([cx, cy]) => svg("circle", { cx, cy, r: 3 })),
  );
}

/** The system's colours apply until the user chooses the other ones. */
function themeSwitch() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const systemTheme = () => (system.matches ? "dark" : "light");
  let chosen = remembered((storage) => storage.getItem(THEME_ITEM));
  const apply = () => {
    document.documentElement.dataset.theme = chosen || systemTheme();
    toggle.setAttribute("aria-pressed", String((chosen || systemTheme()) === "dark"));
  };
  const toggle = iconButton("moon", "Dark colours", () => {
    const other = (chosen || systemTheme()) === "dark" ? "light" : "dark";
    chosen = other === systemTheme() ? "" : other;
    remembered((storage) => storage.setItem(THEME_ITEM, chosen ?? ""));
    apply();
  });
  system.addEventListener("change", apply);
  apply();
  return toggle;
}

/**
 * A browser may deny its storage to a file, or to every page. The choice then lasts for the visit.
 * @template Result
 * @param {(storage: Storage) => Result} use
 */
function remembered(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

/** @param {string[][]} keys */
function helpDialog(keys) {
  const rows = keys.flatMap(([names, effect]) => [
    el("dt", {}, ...names.split(" ").map((name) => el("kbd", {}, name))),
    el("dd", {}, effect),
  ]);
  const dialog = el("dialog", { "aria-label": "Keys", closedby: "any" });
  dialog.append(
    el(
      "div",
      { class: "headline" },
      el("h2", {}, "Keys"),
      iconButton("close", "Close", () => dialog.close()),
    ),
    el("p", { class: "muted" }, "Tab moves between the controls and the diagram."),
    el("dl", {}, ...rows),
  );
  return dialog;
}
