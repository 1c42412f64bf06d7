// The events over time, on which ranges are picked.

/** @import { Explorer } from "./explorer.js" */
/** @import { Axis, Periods } from "./types.js" */
import { button, el, fill, iconButton } from "../../draw/web/dom.js";
import { isFailure, Line } from "./api.js";
import { bars, moment } from "./chart.js";
import { AXES, comparableAxis } from "./state.js";

const TICK_PIXELS = 150;
const EVERYTHING = "..";

export class Timeline {
  /** @type {Periods} */
  periods = { axis: "events", unit: "", first: null, last: null, bins: [] };
  /** @type {string | null} That of the store when the bins were asked for. */
  version = null;
  line = new Line();
  chart = el("div");
  spans = el("div");
  brush = el("div", { class: "span brush", hidden: true });
  plot = el("div", { class: "plot" }, this.chart, this.spans, this.brush);
  ticks = el("div", { class: "ticks", "aria-hidden": "true" });
  chosen = el("div", { class: "chosen" });

  /** @param {Explorer} explorer */
  constructor(explorer) {
    this.explorer = explorer;
    const bar = el("div", { class: "ranges" }, this.chosen, this.form());
    this.element = el(
      "section",
      { class: "timeline", "aria-label": "Timeline" },
      bar,
      this.plot,
      this.ticks,
    );
    this.watchDrags();
    explorer.on("view", () => this.update());
    new ResizeObserver(() => this.drawTicks()).observe(this.plot);
  }

  async update() {
    const { explorer } = this;
    this.drawRanges();
    if (this.version === explorer.view?.version) return;
    try {
      this.periods = await this.line.ask("timeline", { bins: 100 });
    } catch (error) {
      if (isFailure(error)) explorer.fail(error);
      return;
    }
    this.version = explorer.view?.version ?? null;
    const { bins, unit } = this.periods;
    fill(
      this.chart,
      bins.length > 0 &&
        bars(
          bins,
          bins.map((bin) => bin.count),
          `Events per ${unit}`,
        ),
    );
    this.drawTicks();
    this.drawRanges();
  }

  drawTicks() {
    const { bins } = this.periods;
    const stride = Math.ceil((bins.length * TICK_PIXELS) / Math.max(1, this.plot.clientWidth));
    const ticks = bins.flatMap((bin, at) => {
      if (at % stride || at + 0.7 * stride > bins.length) return [];
      const tick = el("span", {}, moment(bin.from));
      tick.style.left = `${(100 * at) / bins.length}%`;
      return [tick];
    });
    fill(this.ticks, ...ticks);
  }

  drawRanges() {
    const { explorer } = this;
    const { drawn, view } = explorer;
    // While none is picked, the server may apply ranges of its own.
    const isPicked = AXES.some((axis) => drawn[axis].length > 0);
    const [during, events] = AXES.map((axis) =>
      (isPicked || !view ? drawn : view)[axis].filter((range) => range !== EVERYTHING),
    );
    const ranges = { during, events };
    const compared = drawn.compare && comparableAxis(drawn);
    /** @type {(axis: Axis, at: number) => string | undefined} */
    const side = (axis, at) => (axis === compared ? ["Before", "After"][at] : undefined);
    const spans = ranges[this.periods.axis].map((range, at) => {
      const name = side(this.periods.axis, at);
      return this.lay(el("div", { class: "span", "data-side": name }, name), this.extent(range));
    });
    fill(this.spans, ...spans);

    const chips = AXES.flatMap((axis) =>
      ranges[axis].map((range, at) => {
        const [from, to] = range.split("..").map(moment);
        const words = `${axis === "events" ? "events " : ""}${from || "start"} – ${to || "end"}`;
        const rest = { ...ranges, [axis]: ranges[axis].filter((_, other) => other !== at) };
        const isLastDefault = !isPicked && during.length + events.length === 1;
        const remove = () =>
          this.choose(isLastDefault ? { during: [], events: [EVERYTHING] } : rest);
        const remover = iconButton("close", `Remove ${words}`, remove);
        return el("span", { class: "range", "data-side": side(axis, at) }, words, remover);
      }),
    );
    const compare = button("Compare", () => explorer.go({ compare: !compared }), {
      disabled: !comparableAxis(drawn),
      title: "Compare two ranges",
      "aria-pressed": String(Boolean(compared)),
    });
    const hint = el(
      "span",
      { class: "muted" },
      "Drag over the bars to pick a range, or two to compare.",
    );
    fill(this.chosen, ...(chips.length ? [...chips, compare] : [hint]));
  }

  /**
   * @param {HTMLElement} span
   * @param {number[]} extent Its ends, in bins.
   */
  lay(span, [from, to]) {
    const count = this.periods.bins.length;
    span.hidden = !(to > from);
    span.style.left = `${(100 * from) / count}%`;
    span.style.width = `${(100 * (to - from)) / count}%`;
    return span;
  }

  /**
   * Where a range lies, in bins. Only the server reads every spelling of a time, so this can be NaN.
   * @param {string} range
   */
  extent(range) {
    const { axis, bins } = this.periods;
    return range.split("..").map((end, isLast) => {
      if (!end) return isLast * bins.length;
      const at = valueOf(axis, end);
      const shares = bins.map((bin) => {
        const [from, to] = [valueOf(axis, bin.from), valueOf(axis, bin.to)];
        return Math.max(0, Math.min((at - from) / (to - from), 1));
      });
      return shares.reduce((sum, share) => sum + share, 0);
    });
  }

  /** @param {Record<Axis, string[]>} ranges */
  choose(ranges) {
    const state = { ...this.explorer.state, ...ranges };
    return this.explorer.go({
      ...ranges,
      compare: state.compare && Boolean(comparableAxis(state)),
    });
  }

  /**
   * Picks one more range. Ranges are kept in order, so the earlier of two is the one before.
   * @param {Axis} axis
   * @param {string} range
   * @param {(picked: string) => boolean} stays
   */
  add(axis, range, stays = () => true) {
    const [during, events] = AXES.map((it) =>
      this.explorer.state[it].filter((old) => old !== EVERYTHING),
    );
    const ranges = { during, events };
    /** @param {string} it */
    const start = (it) => (it.startsWith("..") ? -Infinity : valueOf(axis, it.split("..")[0]));
    const all = [...new Set([...ranges[axis].filter(stays), range])];
    return this.choose({ ...ranges, [axis]: all.sort((one, other) => start(one) - start(other)) });
  }

  /** A drag adds a range, in place of those that it overlaps. */
  watchDrags() {
    const { plot, brush } = this;
    /** @type {number | null} */
    let anchor = null;
    /** @param {PointerEvent} event */
    const covered = (event) => {
      const [{ x, width }, { length }] = [plot.getBoundingClientRect(), this.periods.bins];
      const bin = Math.max(0, Math.min(Math.floor(((event.x - x) / width) * length), length - 1));
      anchor ??= bin;
      return [Math.min(anchor, bin), Math.max(anchor, bin) + 1];
    };
    const end = () => {
      anchor = null;
      brush.hidden = true;
    };
    plot.addEventListener("pointerdown", (event) => {
      if (event.button !== 0 || !this.periods.bins.length) return;
      plot.setPointerCapture(event.pointerId);
      this.lay(brush, covered(event));
    });
    plot.addEventListener(
      "pointermove",
      (event) => anchor !== null && this.lay(brush, covered(event)),
    );
    plot.addEventListener("pointercancel", end);
    plot.addEventListener("pointerup", (event) => {
      if (anchor === null) return;
      const [[from, to], { axis, bins }] = [covered(event), this.periods];
      end();
      /** @param {string} range */
      const isApart = (range) => {
        const [start, stop] = this.extent(range);
        return !(start < to && from < stop);
      };
      // A range that reaches the end of a live store takes in what is still to come.
      const isOpen = to === bins.length && this.explorer.info.live;
      this.add(axis, `${bins[from].from}..${isOpen ? "" : bins[to - 1].to}`, isApart);
    });
  }

  form() {
    const [from, to] = ["From", "Up to"].map((name) =>
      el("input", { type: "text", "aria-label": name, placeholder: name }),
    );
    const axis = el(
      "select",
      { "aria-label": "Sort of range" },
      new Option("Times", "during"),
      new Option("Positions", "events"),
    );
    const form = el("form", {}, axis, from, to, el("button", {}, "Add"));
    this.explorer.on("view", () => (axis.hidden = !this.explorer.info.span?.newest));
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const sort = axis.hidden || axis.value === "events" ? "events" : "during";
      const range = `${from.value.trim()}..${to.value.trim()}`;
      if (await this.add(sort, range)) from.value = to.value = "";
    });
    return form;
  }
}

/**
 * An end of a range as a number that orders it. A time without a zone is taken as UTC.
 * @param {Axis} axis
 * @param {string} end
 */
function valueOf(axis, end) {
  if (axis === "events") return Number(end);
  return Date.parse(end.replace(/[ T](\d\d:[\d:.]+)$/, "T$1Z"));
}
