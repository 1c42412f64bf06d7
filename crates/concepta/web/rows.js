// The sections of the panel that only draw what they are given.

/** @import { Child } from "../../draw/web/dom.js" */
/** @import { Brief, Change, Comparison, Concept, Measure, Periods, Steps, Trend } from "./types.js" */
import { button, counted, el, number, percent } from "../../draw/web/dom.js";
import { section } from "../../draw/web/lists.js";
import { bars, moment } from "./chart.js";

/** @typedef {(key: string) => unknown} Visit */

/** @type {Trend[]} */
const TRENDS = ["appeared", "vanished", "grew", "shrank"];
const MOST_NAMES = 6;
const FIRST_ROWS = 4;

/** @type {Record<string, string | undefined>} */
const MEANINGS = {
  stability:
    "The share of the subsets of its objects that still have just these attributes in common",
  delta: "The fewest objects that it loses with a further attribute",
  separation: "Its share of the incidences of its objects and attributes",
  lift: "Its support over what independent attributes would give",
};

/**
 * @param {string[]} names
 * @param {number} more How many further names were left out.
 */
function nameList(names, more = 0) {
  const rest = more + Math.max(0, names.length - MOST_NAMES);
  const shown = names
    .slice(0, MOST_NAMES)
    .flatMap((name, at) => [at > 0 && ", ", el("bdi", {}, name)]);
  return el("span", { class: "names" }, ...shown, rest > 0 && ` and ${number(rest)} more`);
}

/**
 * A line that leads to a concept.
 * @param {string} key
 * @param {Visit} visit
 * @param {string} figure
 * @param {Child[]} text
 */
function row(key, visit, figure, ...text) {
  const traits = { type: "button", "data-id": key, click: () => visit(key) };
  const figured = el("span", { class: "figure" }, figure);
  return el("li", {}, el("button", traits, el("span", {}, ...text), figured));
}

/** @param {Child[]} rows */
function rowList(rows) {
  return el("ul", { class: "rows" }, ...rows);
}

/**
 * The first few rows, and a button for the rest.
 * @param {HTMLElement[]} rows
 */
function shortList(rows) {
  if (rows.length <= FIRST_ROWS + 1) return rowList(rows);
  const expand = () => {
    last.replaceWith(...rows.slice(FIRST_ROWS));
    rows[FIRST_ROWS].querySelector("button")?.focus();
  };
  const last = el(
    "li",
    {},
    button(`Show ${rows.length - FIRST_ROWS} more`, expand, { class: "more" }),
  );
  return rowList([...rows.slice(0, FIRST_ROWS), last]);
}

/** @param {Brief} brief */
function briefNames({ attributes, more }) {
  return attributes.length ? nameList(attributes, more) : "No attributes";
}

/**
 * @param {Brief[]} covers
 * @param {string} word What a cover does with the attributes that it lists.
 * @param {Visit} visit
 */
export function coverRows(covers, word, visit) {
  const lead = () => el("span", { class: "muted" }, `${word} `);
  return rowList(
    covers.map((it) => row(it.key, visit, number(it.support), lead(), briefNames(it))),
  );
}

/** @param {number} value */
function rounded(value) {
  if (Number.isInteger(value) && value < 1e6) return number(value);
  return value >= 1e6 || value < 1e-3
    ? value.toExponential(1)
    : number(Number(value.toPrecision(3)));
}

/** @param {Measure[]} measures */
export function measureSection(measures) {
  const cells = measures.map(({ name, lower, upper }) => {
    const bounds = new Set([lower, upper].map((bound) => (bound === null ? "∞" : rounded(bound))));
    return el(
      "div",
      { title: MEANINGS[name] },
      el("dt", {}, name),
      el("dd", {}, [...bounds].join("–")),
    );
  });
  return section("Measures", null, el("dl", { class: "measures" }, ...cells));
}

/**
 * @param {Concept} concept
 * @param {Visit} visit
 */
export function ruleSection({ rules }, visit) {
  const rows = rules.map(({ key, premise, conclusion, confidence, support, lift }) =>
    row(
      key,
      visit,
      confidence === 1 ? "always" : percent(confidence),
      premise.length ? nameList(premise) : "Any object",
      " → ",
      el("strong", {}, nameList(conclusion)),
      el("small", {}, `${counted(support, "object")}, lift ${rounded(lift)}`),
    ),
  );
  return rows.length > 0 && section("Rules", null, rowList(rows));
}

/** @param {Periods} periods */
export function historySection({ bins, unit, first, last }) {
  if (!bins.length) return null;
  const supports = bins.map((bin) => bin.support ?? 0);
  const peak = `Up to ${counted(Math.max(...supports), "object")} per ${unit}`;
  const ends = [bins[0].from, bins[bins.length - 1].to].map((end) => el("span", {}, moment(end)));
  return section(
    "History",
    null,
    el(
      "div",
      { class: "history" },
      bars(bins, supports, peak),
      el("div", { class: "ends" }, ...ends),
    ),
    el(
      "p",
      { class: "muted" },
      `${peak}.`,
      first && last && ` First on ${moment(first)}, and last on ${moment(last)}.`,
    ),
  );
}

/**
 * @param {string} title
 * @param {Steps} steps
 * @param {Visit} visit
 */
export function stepSection(title, { steps, stays, items }, visit) {
  const rows = items.map((it) => row(it.key, visit, number(it.count), briefNames(it)));
  const others = items.length ? " The commonest others:" : "";
  const summary = steps
    ? `${percent(stays / steps)} of ${counted(steps, "step")} stay within this concept.${others}`
    : "No steps.";
  return section(title, null, el("p", { class: "muted" }, summary), shortList(rows));
}

/** @param {string} trend */
function trendMark(trend) {
  return el("span", { class: "trend", "data-trend": trend }, trend);
}

export function trendLegend() {
  return el("p", { class: "trends" }, ...[...TRENDS, "steady"].map(trendMark));
}

/** @param {Change} change */
export function changeLine({ trend, before, after }) {
  return el(
    "p",
    { class: "change" },
    trendMark(trend),
    `${number(before)} before, ${number(after)} after`,
  );
}

/**
 * @param {Comparison} comparison
 * @param {Visit} visit
 */
export function comparisonSections(comparison, visit) {
  const [before, after] = comparison.objects;
  const steady = `${counted(comparison.steady, "concept")} kept the same share.`;
  const sections = TRENDS.filter((trend) => comparison[trend].total > 0).map((trend) => {
    const { total, items } = comparison[trend];
    const rows = items.map((it) =>
      row(
        it.key,
        visit,
        `${number(it.change.before)} → ${number(it.change.after)}`,
        briefNames(it),
      ),
    );
    const made = section(trend[0].toUpperCase() + trend.slice(1), total, shortList(rows));
    made.dataset.trend = trend;
    return made;
  });
  const sizes = `${counted(before, "object")} before, and ${number(after)} after.`;
  return [el("p", { class: "muted" }, [sizes, steady, ...comparison.notes].join(" ")), ...sections];
}
