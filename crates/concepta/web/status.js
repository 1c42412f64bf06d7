// Loading, errors and emptiness, in words.

/** @import { Child } from "../../draw/web/dom.js" */
import { el, fill, iconButton } from "../../draw/web/dom.js";

export class Status {
  progress = el("div", {
    class: "progress",
    role: "progressbar",
    "aria-label": "Loading",
    hidden: true,
  });
  banner = el("div", { class: "banner", role: "alert", hidden: true });
  cover = el("div", { class: "cover", role: "status", hidden: true });
  elements = [this.cover, this.progress, this.banner];

  /**
   * Says something over a diagram that still holds.
   * @param {string} message
   */
  warn(message) {
    this.banner.hidden = false;
    fill(
      this.banner,
      el("span", {}, message),
      iconButton("close", "Dismiss", () => this.calm()),
    );
  }

  calm() {
    this.banner.hidden = true;
  }

  /**
   * Says something in place of a diagram.
   * @param {string} title
   * @param {string} text
   * @param {Child} action
   */
  replace(title, text, action = null) {
    this.cover.hidden = false;
    fill(this.cover, el("h2", {}, title), el("p", { class: "muted" }, text), action);
  }
}
