// Puts the explorer together, and keeps it in step with the server.

/** @import { Failure } from "./api.js" */
import { button, el } from "../../draw/web/dom.js";
import { Frame } from "../../draw/web/frame.js";
import { Search } from "../../draw/web/search.js";
import { info, isFailure, Line, pause, UNANSWERED } from "./api.js";
import { exportMenu, liveSwitch, viewMenu, walkBar } from "./controls.js";
import { Explorer } from "./explorer.js";
import { Panel } from "./panel.js";
import { trendLegend } from "./rows.js";
import { START, toFragment } from "./state.js";
import { Status } from "./status.js";
import { Timeline } from "./timeline.js";

const POLL_MILLISECONDS = 1000;
const GONE =
  "The server does not answer. This page carries on as soon as concepta serve runs again.";
const KEYS = [
  ["Enter", "Open more below the selected concept"],
  ["Shift+Enter", "Open more above it"],
  ["Backspace", "Close what is below it"],
];

const status = new Status();
let isLost = false;

/** @param {Failure} failure */
function fail(failure) {
  isLost ||= failure.status === UNANSWERED;
  if (explorer.view) status.warn(isLost ? GONE : failure.message);
  else if (isLost) status.replace("No connection", GONE);
  else {
    const restart = button("Start again", () => explorer.go(START));
    status.replace("This view cannot be shown", failure.message, restart);
  }
}

async function firstInfo() {
  document.body.append(status.cover);
  status.replace("Loading…", "");
  for (;;) {
    try {
      return await info();
    } catch (error) {
      if (isFailure(error)) status.replace("No connection", error.message);
      await pause(POLL_MILLISECONDS);
    }
  }
}

const explorer = new Explorer(await firstInfo(), fail);
const searches = new Line();
const search = new Search(
  "Find an attribute or object",
  (text) => searches.ask("search", { ...explorer.scope, text }),
  ({ key }) => {
    explorer.diagram.surface.focus();
    explorer.find(key);
  },
);
const frame = new Frame(explorer.diagram, search, KEYS);
const live = liveSwitch(explorer);
frame.entitle(explorer.info.name);
frame.tools.prepend(...viewMenu(explorer), ...exportMenu(explorer));
frame.main.prepend(walkBar(explorer));
frame.stage.append(...status.elements);
if (explorer.info.live) frame.identity.append(live.element);
if (explorer.info.span) frame.main.append(new Timeline(explorer).element);
new Panel(explorer, frame.panel);

explorer.on("busy", () => {
  status.progress.hidden = !explorer.busy;
  frame.stage.setAttribute("aria-busy", String(explorer.busy));
  if (explorer.busy && !isLost) status.calm();
});
explorer.on("view", () => {
  const { view, drawn } = explorer;
  if (!view) return;
  const isEmpty = !view.nodes.length || (view.objects === 0 && view.attributes === 0);
  status.cover.hidden = true;
  frame.caption.hidden = isEmpty;
  const dashes =
    view.covers.includes(false) && "A dashed line passes over concepts that are not shown.";
  const cues =
    !drawn.arrows &&
    view.nodes.some((node) => node.moreBelow) &&
    "The button beside a node opens more below it.";
  const hints = el("p", {}, [cues, dashes].filter(Boolean).join(" "));
  frame.explain(view.scene, hints, ...(explorer.scope.before ? [trendLegend()] : []));
  if (!isEmpty) return;
  if (drawn.events.length + drawn.during.length > 0) {
    const clear = button("Clear the ranges", () =>
      explorer.go({ events: [], during: [], compare: false }),
    );
    status.replace("Nothing happened then", "No event lies in the chosen ranges.", clear);
  } else if (view.objects > 0) {
    status.replace(
      "Every concept is closed",
      "",
      button("Start again", () => explorer.go(START)),
    );
  } else if (explorer.info.live) {
    status.replace("No events yet", "The diagram appears as soon as the stream writes some.");
  } else {
    status.replace("Nothing to show", "This input has no objects.");
  }
});

addEventListener("popstate", () => explorer.restore());
// A page that is being left can no longer write to the history, so each gesture's end does.
let settling = 0;
for (const gesture of ["pointerup", "wheel", "keyup"]) {
  addEventListener(gesture, () => {
    clearTimeout(settling);
    settling = setTimeout(() => explorer.busy || explorer.remember(), 150);
  });
}
await explorer.restore();

for (;;) {
  await pause(POLL_MILLISECONDS);
  if (document.hidden) continue;
  const { name } = explorer.info;
  try {
    explorer.info = await info();
  } catch (error) {
    if (isFailure(error) && !isLost) fail(error);
    continue;
  }
  live.show();
  const { view, busy, diagram } = explorer;
  if (isLost || name !== explorer.info.name) {
    // A server that is back may have other data, so nothing on the page is kept but the wanted view.
    const wanted = name === explorer.info.name ? toFragment(explorer.state) : "#";
    history.replaceState(wanted === location.hash ? history.state : null, "", wanted);
    location.reload();
    break;
  }
  if (view && view.version !== explorer.info.version && live.isOn() && !busy && !diagram.held) {
    await explorer.amend();
  }
}
