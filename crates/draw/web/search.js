// A box that finds attributes and objects as one types.

/** @import { Match, Matches, Page } from "./types.js" */
import { el, icon, number } from "./dom.js";

let searchBoxes = 0;

export class Search {
  /** @type {{ match: Match, row: HTMLElement }[]} */
  options = [];
  active = 0;
  /** Settles when the list is that of the latest text. */
  listed = Promise.resolve();
  turn = 0;

  /**
   * @param {string} label
   * @param {(text: string) => Promise<Matches>} find
   * @param {(match: Match) => void} pick
   */
  constructor(label, find, pick) {
    this.find = find;
    this.pick = pick;
    const id = `matches-${++searchBoxes}`;
    this.list = el("div", {
      id,
      class: "matches",
      role: "listbox",
      "aria-label": "Matches",
      hidden: true,
    });
    this.input = el("input", {
      type: "text",
      role: "combobox",
      placeholder: label,
      autocomplete: "off",
      spellcheck: "false",
      "aria-label": label,
      "aria-controls": id,
      "aria-autocomplete": "list",
      "aria-expanded": "false",
      input: () => this.open(),
      click: () => this.open(),
      blur: () => this.close(),
    });
    this.input.addEventListener("keydown", (event) => this.press(event));
    // The box keeps the focus during a click on the list.
    this.list.addEventListener("mousedown", (event) => event.preventDefault());
    this.element = el("div", { class: "search" }, icon("search"), this.input, this.list);
  }

  open() {
    const turn = ++this.turn;
    /** @param {() => HTMLElement[]} rows */
    const show = (rows) => {
      if (turn !== this.turn) return;
      this.options = [];
      this.list.replaceChildren(...rows());
      this.list.hidden = false;
      this.input.setAttribute("aria-expanded", "true");
      this.activate(0);
    };
    this.listed = this.find(this.input.value.trim()).then(
      (matches) => show(() => this.groups(matches)),
      (error) => show(() => [el("p", { role: "alert" }, error.message)]),
    );
  }

  close() {
    this.turn++;
    this.options = [];
    this.list.hidden = true;
    this.input.setAttribute("aria-expanded", "false");
    this.input.removeAttribute("aria-activedescendant");
  }

  /** @param {Matches} matches */
  groups({ attributes, objects }) {
    const groups = [...this.group("Attributes", attributes), ...this.group("Objects", objects)];
    return groups.length ? groups : [el("p", { role: "status" }, "Nothing has that in its name.")];
  }

  /**
   * @param {string} title
   * @param {Page<Match>} page
   */
  group(title, { total, items }) {
    if (!items.length) return [];
    const rows = items.map((match) => {
      const id = `${this.list.id}-${this.options.length}`;
      const row = el(
        "div",
        { id, role: "option", click: () => this.choose(match) },
        el("bdi", {}, match.name),
        el("span", { class: "figure", title: "Objects in its concept" }, number(match.support)),
      );
      this.options.push({ match, row });
      return row;
    });
    const part = total > items.length ? `, ${items.length} of ${number(total)}` : "";
    const heading = el("div", { class: "heading", "aria-hidden": "true" }, title + part);
    return [el("div", { role: "group", "aria-label": title }, heading, ...rows)];
  }

  /** @param {number} index */
  activate(index) {
    if (!this.options.length) return;
    this.active = (index + this.options.length) % this.options.length;
    this.options.forEach(({ row }, at) =>
      row.setAttribute("aria-selected", `${at === this.active}`),
    );
    const { row } = this.options[this.active];
    this.input.setAttribute("aria-activedescendant", row.id);
    row.scrollIntoView({ block: "nearest" });
  }

  /** @param {Match} match */
  choose(match) {
    this.input.value = "";
    this.close();
    this.pick(match);
  }

  /** @param {KeyboardEvent} event */
  async press(event) {
    if (event.isComposing) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      if (this.list.hidden) this.open();
      else this.activate(this.active + (event.key === "ArrowDown" ? 1 : -1));
    } else if (event.key === "Escape") {
      if (this.list.hidden) this.input.value = "";
      this.close();
    } else if (event.key === "Enter") {
      await this.listed;
      const option = this.options[this.active];
      if (option) this.choose(option.match);
    }
  }
}
