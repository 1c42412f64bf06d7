// Making elements and wording numbers. Text only ever enters a page as a text node.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | (() => unknown)>} Traits */

/**
 * @template {Element} Made
 * @param {Made} element
 * @param {Traits} traits Attributes or, where the value is a function, event listeners.
 * @param {Child[]} children
 */
function furnish(element, traits, children) {
  for (const [name, value] of Object.entries(traits)) {
    if (typeof value === "function") element.addEventListener(name, () => value());
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, String(value));
  }
  element.append(...present(children));
  return element;
}

/** @param {Child[]} children */
function present(children) {
  return children.filter((child) => typeof child === "string" || child instanceof Node);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Traits} traits
 * @param {Child[]} children
 */
export function el(tag, traits = {}, ...children) {
  return furnish(document.createElement(tag), traits, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Traits} traits
 * @param {Child[]} children
 */
export function svg(tag, traits = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), traits, children);
}

/**
 * Replaces an element's children. The focus passes to the child with the same `data-id` or, if
 * there is none, to the nearest element around that can hold it.
 * @param {Element} host
 * @param {Child[]} children
 */
export function fill(host, ...children) {
  const focused = host.contains(document.activeElement) ? document.activeElement : null;
  host.replaceChildren(...present(children));
  if (!focused || focused === document.activeElement) return;
  const id = CSS.escape(focused.getAttribute("data-id") ?? "");
  const heir = host.querySelector(`[data-id="${id}"]:enabled`) ?? host.closest("[tabindex]");
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/**
 * @param {string} label
 * @param {() => unknown} click
 * @param {Traits} traits
 */
export function button(label, click, traits = {}) {
  return el("button", { type: "button", "data-id": label, click, ...traits }, label);
}

const ICONS = {
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  close: "M4 4l8 8M12 4l-8 8",
  back: "M10 3.5L5.5 8l4.5 4.5",
  forth: "M6 3.5L10.5 8 6 12.5",
  moon: "M13.5 9.5A5.8 5.8 0 1 1 6.5 2.5a4.6 4.6 0 0 0 7 7z",
  help: "M5.5 5.5a2.5 2.5 0 1 1 3.7 2.2C8.4 8.2 8 8.7 8 9.7M8 12.7v.1",
  search: "M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0zM10.3 10.3L14 14",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const traits = { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" };
  return svg("svg", traits, svg("path", { d: ICONS[name] }));
}

/**
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {() => unknown} click
 * @param {Traits} traits
 */
export function iconButton(name, label, click, traits = {}) {
  const named = { "aria-label": label, title: label, "data-id": label };
  return el("button", { type: "button", class: "square", click, ...named, ...traits }, icon(name));
}

/** @param {number} value */
export function number(value) {
  return value.toLocaleString("en");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Says 0% and 100% only of none and all.
 * @param {number} share
 */
export function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share > 0.999 && share < 1) return ">99.9%";
  return `${Number((100 * share).toFixed(share < 0.1 || share > 0.99 ? 1 : 0))}%`;
}
