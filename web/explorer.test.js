// The explorer on tables.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { becomes, eventually, explore, file, INSTRUMENTS, open, serve } from "./harness.js";
import { centre, choose, count, drag, find, headline, intents, listed } from "./page.js";
import { node, part, places, press, selected, sight } from "./page.js";

/** Each object lacks one attribute, which gives 2⁴⁰ concepts. */
function vast() {
  const all = [...Array(40).keys()];
  const rows = all.map((own) => [`o${own}`, ...all.map((it) => (it === own ? "" : "x"))]);
  return file("vast.csv", [["", ...all.map((it) => `a${it}`)], ...rows].join("\n"));
}

test("a concept has measures, rules and covers to follow", async (t) => {
  const page = await explore(t, [INSTRUMENTS]);
  await choose(page, "keyboard, plays chords");
  await becomes(() => headline(page), "4 objects");
  // Nine of the sixteen subsets have both a strung and a blown instrument.
  assert.match(await part(page, "Measures").textContent(), /stability0\.563(–0\.75)?delta2/);
  assert.match((await listed(page, "Rules"))[0], /^keyboard → plays chords.*always$/);
  assert.deepEqual(await listed(page, "Broader"), ["without keyboard8"]);
  await part(page, "Narrower").getByRole("button", { name: "with blown" }).click();
  await becomes(() => listed(page, "Objects"), ["organ", "accordion"]);
  await find(page, "reed", "Narrow by an attribute");
  await becomes(() => listed(page, "Objects"), ["accordion"]);
});

test("a lattice too large to build is walked, and nodes keep their places", async (t) => {
  const page = await explore(t, [vast()]);
  await page.getByText("best-supported concepts").waitFor();
  await press(page, "Walk from the top");
  await becomes(() => count(page), 7);
  const [first, child] = [await places(page), (await intents(page)).at(-1)];
  await node(page, child).locator('[data-open="down"]').click();
  await becomes(() => count(page), 13);
  const opened = await places(page);
  for (const key in first) assert.equal(opened[key], first[key]);

  await page.keyboard.press("Enter");
  await becomes(() => count(page), 19);
  await page.keyboard.press("Backspace");
  await becomes(() => places(page), first);
  await press(page, "Open below");
  await becomes(() => count(page), 13);

  await find(page, "a39");
  await becomes(() => selected(page), ["a39"]);
  await find(page, "o7");
  await becomes(() => headline(page), "1 object");
  assert.ok((await page.locator(".edge.skips").count()) > 0);
  const shown = await count(page);
  await page.keyboard.press("Shift+Enter");
  await becomes(() => count(page), shown + 6);
});

test("the view is in the URL, and in the history", async (t) => {
  const page = await explore(t, [INSTRUMENTS]);
  await press(page, "Walk from the top");
  await becomes(() => count(page), 6);
  await node(page, "blown").locator(".rim").dblclick({ force: true });
  await becomes(() => count(page), 9);
  await drag(page, await centre(node(page, "blown, reed")), 20, 20);
  await press(page, "Zoom out");
  await page.waitForFunction(() => history.state.sight);
  const state = async (it) => [
    await intents(it),
    await selected(it),
    await places(it),
    await sight(it),
  ];
  const before = await state(page);

  await page.reload();
  await becomes(() => state(page), before);
  await press(page, "Overview");
  await becomes(() => count(page), 24);
  await page.goBack();
  await becomes(() => state(page), before);
  await becomes(() => headline(page), "7 objects");

  const other = await page.context().newPage();
  await other.goto(page.url());
  await becomes(async () => (await state(other)).slice(0, 2), before.slice(0, 2));
  const key = await node(page, "blown, reed").getAttribute("data-key");
  assert.equal((await places(other))[key], before[2][key]);
  await other.close();
  await page.goForward();
  await becomes(() => count(page), 24);
});

test("options change the picture, and the export is what is shown", async (t) => {
  const page = await explore(t, [INSTRUMENTS]);
  const labels = (kind) => page.locator(`.node text.${kind}`).count();
  assert.equal(await labels("attributes"), 9);
  await press(page, "View");
  await page.getByLabel("Labels").selectOption("full");
  await becomes(() => labels("attributes"), 23);
  await page.getByLabel("Count objects").check();
  await becomes(() => node(page, "blown").locator("text.objects").textContent(), "7");
  await page.getByLabel("Layout").selectOption("additive");
  await page.waitForURL(/layout=additive/);
  const additive = await places(page);
  await page.getByLabel("Layout").selectOption("layered");
  await page.waitForURL(/layout=layered/);
  assert.notDeepEqual(await places(page), additive);
  await page.getByRole("combobox", { name: "Concepts" }).selectOption("10");
  await becomes(() => count(page), 10);
  await page.keyboard.press("Escape");
  await drag(page, await centre(node(page, "blown")), 30, 0);

  const save = async (name) => {
    await press(page, "Export");
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
    await download.saveAs(file(download.suggestedFilename()));
  };
  for (const name of ["SVG", "PDF", "HTML that works offline"]) await save(name);
  assert.match(readFileSync(file("instruments.svg"), "utf8"), /^<svg[^]*>blown</);
  assert.match(readFileSync(file("instruments.pdf"), "latin1"), /^%PDF/);
  const saved = await open(t, pathToFileURL(file("instruments.html")).href);
  await becomes(async () => Object.values(await places(saved)), Object.values(await places(page)));
});

test("a wait is shown, and a superseded request is aborted", async (t) => {
  const page = await explore(t, [INSTRUMENTS]);
  await page.route("**/api/view", () => {}, { times: 1 });
  const [held] = await Promise.all([page.waitForRequest("**/api/view"), press(page, "Tidy")]);
  await page.getByRole("progressbar").waitFor();
  await press(page, "Walk from the top");
  await becomes(() => count(page), 6);
  await eventually(() => assert.equal(held.failure().errorText, "net::ERR_ABORTED"));
  assert.ok(await page.getByRole("progressbar").isHidden());
});

test("a damaged link and a server that goes away are told of, and got over", async (t) => {
  const { url, stop } = await serve(t, INSTRUMENTS);
  const page = await open(t, `${url}#layout=spiral`, { failures: true });
  await page.getByText("not `spiral`").waitFor();
  await press(page, "Start again");
  await becomes(() => count(page), 24);

  await stop();
  await press(page, "Walk from the top");
  await page.getByRole("alert").getByText("The server does not answer.").waitFor();
  assert.equal(await count(page), 24);
  const { port } = new URL(url);
  const again = await serve(t, INSTRUMENTS, "--port", port);
  await becomes(() => count(page), 6);
  await becomes(() => page.getByRole("alert").count(), 0);

  await again.stop();
  await serve(t, file("other.dat", "1\n2\n"), "--port", port);
  await becomes(() => count(page), 4);
  assert.equal(await page.title(), "other.dat · concepta");
});
