// The panel: the selected concept or, without one, the input or the comparison.

/** @import { Child } from "../../draw/web/dom.js" */
/** @import { Explorer } from "./explorer.js" */
/** @import { Answers, Brief, Concept } from "./types.js" */
import { button, counted, el, fill } from "../../draw/web/dom.js";
import { chips, headline, Pager, primer } from "../../draw/web/lists.js";
import { Search } from "../../draw/web/search.js";
import { isFailure, Line, UNANSWERED } from "./api.js";
import * as rows from "./rows.js";

const RETRY_MILLISECONDS = 250;

/** A part of the panel that one request fills. */
class Part {
  element = el("div");
  line = new Line();

  /** @param {Explorer} explorer */
  constructor(explorer) {
    this.explorer = explorer;
  }

  /**
   * @template {keyof Answers} Call
   * @param {Call} call
   * @param {object} body
   * @param {(answer: Answers[Call]) => Child[]} draw
   * @param {Child[]} failed What stands before the words of a failure.
   */
  async load(call, body, draw, ...failed) {
    this.element.setAttribute("aria-busy", "true");
    try {
      fill(this.element, ...draw(await this.line.ask(call, body)));
    } catch (error) {
      if (!isFailure(error)) return;
      if (error.status === UNANSWERED) this.explorer.fail(error);
      fill(this.element, ...failed, el("p", { class: "failure", role: "alert" }, error.message));
    }
    this.element.removeAttribute("aria-busy");
  }

  /** @param {Child[]} children */
  set(...children) {
    this.line.abort();
    this.element.removeAttribute("aria-busy");
    fill(this.element, ...children);
  }
}

export class Panel {
  /** The key, scope and version that are described. */
  subject = { key: "", scope: "", version: "" };
  postponed = 0;
  actions = el("div", { class: "actions" });
  measures = el("div");
  rules = el("div");

  /**
   * @param {Explorer} explorer
   * @param {HTMLElement} host
   */
  constructor(explorer, host) {
    this.explorer = explorer;
    this.host = host;
    this.visit = (/** @type {string} */ key) => explorer.visit(key);
    this.head = new Part(explorer);
    this.history = new Part(explorer);
    this.steps = new Part(explorer);
    /** @type {(word: string) => (covers: Brief[]) => Node} */
    const covers = (word) => (items) => rows.coverRows(items, word, this.visit);
    this.pagers = {
      attributes: new Pager("Attributes", 50, (/** @type {string[]} */ it) =>
        chips(it, "attributes"),
      ),
      objects: new Pager(
        "Objects",
        explorer.info.transitions ? 6 : 20,
        (/** @type {string[]} */ it) => chips(it, "objects"),
      ),
      lower: new Pager("Narrower", 6, covers("with")),
      upper: new Pager("Broader", 6, covers("without")),
    };
    const searches = new Line();
    const narrow = new Search(
      "Narrow by an attribute",
      async (text) => {
        const found = await searches.ask("search", {
          ...explorer.scope,
          text,
          within: this.subject.key,
        });
        return { ...found, objects: { total: 0, items: [] } };
      },
      ({ key }) => this.visit(key),
    );
    const { attributes, objects, lower, upper } = this.pagers;
    this.details = el(
      "div",
      { class: "details", hidden: true },
      this.actions,
      attributes.element,
      narrow.element,
      this.history.element,
      this.steps.element,
      objects.element,
      this.measures,
      lower.element,
      upper.element,
      this.rules,
    );
    host.append(this.head.element, this.details);
    explorer.on("view", () => this.update());
    explorer.on("selection", () => this.update());
  }

  update() {
    const { explorer, subject: old } = this;
    const { view, scope, drawn } = explorer;
    if (!view) return;
    const key = drawn.selected;
    this.offerActions(key);
    this.subject = { key, scope: JSON.stringify(scope), version: view.version };
    const same = key === old.key && this.subject.scope === old.scope;
    // An answer under way is not given up for a newer one, or a fast stream would starve the panel.
    clearTimeout(this.postponed);
    if (same && this.host.querySelector("[aria-busy]")) {
      this.subject = old;
      this.postponed = setTimeout(() => this.update(), RETRY_MILLISECONDS);
      return;
    }
    if (same && view.version === old.version && !this.host.querySelector(".failure")) return;
    if (key !== old.key) this.host.scrollTop = 0;
    if (key) this.describe(key, same);
    else this.summarise();
  }

  /** @param {boolean} shown */
  showDetails(shown) {
    if (!shown && this.details.contains(document.activeElement)) this.host.focus();
    this.details.hidden = !shown;
  }

  summarise() {
    const { view, scope, info } = this.explorer;
    this.showDetails(false);
    this.history.set();
    this.steps.set();
    /** @param {string} text */
    const title = (text) => el("div", { class: "headline" }, el("h2", {}, text));
    if (scope.before) {
      const head = title("What changed");
      this.head.load(
        "compare",
        scope,
        (it) => [head, ...rows.comparisonSections(it, this.visit)],
        head,
      );
      return;
    }
    const events = info.span ? `. The input has ${counted(info.span.events, "event")}.` : "";
    this.head.set(
      title(counted(view?.objects ?? 0, "object")),
      el(
        "p",
        { class: "muted" },
        `With ${counted(view?.attributes ?? 0, "attribute")}${events || "."}`,
      ),
      primer(),
    );
  }

  /**
   * @param {string} key
   * @param {boolean} same Whether only the data is newer.
   */
  async describe(key, same) {
    const { scope, info, view } = this.explorer;
    const deselect = () => {
      this.explorer.diagram.surface.focus();
      this.explorer.select("");
    };
    if (view?.keys[key] === null && !this.explorer.node(key)) {
      this.showDetails(false);
      this.head.set(
        headline(0, 0, deselect),
        el("p", { class: "change" }, "No object here has the selected attributes."),
      );
      return;
    }
    if (info.span)
      this.history.load("timeline", { key, bins: 60 }, (it) => [rows.historySection(it)]);
    if (info.transitions) {
      this.steps.load("transitions", { ...scope, key }, ({ next, previous }) => [
        rows.stepSection("Next", next, this.visit),
        rows.stepSection("Before", previous, this.visit),
      ]);
    }
    await this.head.load("concept", { ...scope, key }, (concept) => {
      this.list(concept, same);
      return [
        headline(concept.support, concept.share, deselect),
        concept.change && rows.changeLine(concept.change),
      ];
    });
    if (this.head.element.querySelector(".failure")) this.showDetails(false);
  }

  /**
   * @param {Concept} concept
   * @param {boolean} same
   */
  list(concept, same) {
    const { key } = concept;
    for (const of of /** @type {const} */ (["attributes", "objects", "lower", "upper"])) {
      const line = new Line();
      /** @type {Pager<any>} */
      const pager = this.pagers[of];
      pager.show(
        concept[of],
        (offset, count) => line.ask("list", { ...this.explorer.scope, key, of, offset, count }),
        same,
      );
    }
    fill(this.measures, rows.measureSection(concept.measures));
    fill(this.rules, rows.ruleSection(concept, this.visit));
    this.showDetails(true);
  }

  /** @param {string} key */
  offerActions(key) {
    const { explorer } = this;
    const node = explorer.node(key);
    const hasBelow = explorer.diagram.neighbours(explorer.diagram.indexOf(key), "down").length > 0;
    fill(
      this.actions,
      button("Open below", () => explorer.open(key, "down"), { disabled: !node?.moreBelow }),
      button("Open above", () => explorer.open(key, "up"), { disabled: !node?.moreAbove }),
      button("Close below", () => explorer.close(key), {
        disabled: !hasBelow,
        title: "Hide the concepts below this one",
      }),
      button("Focus", () => explorer.walkFrom(key), {
        title: "Show only this concept and its neighbours",
      }),
    );
  }
}
