// The explorer on events and stores.

import assert from "node:assert/strict";
import { test } from "node:test";
import { becomes, explore, file, open, run, serve, start } from "./harness.js";
import { addRange, choose, count, drag, headline, intents, listed } from "./page.js";
import { node, part, places, press, selected } from "./page.js";

/** Sixty days. In the first thirty, sun and fog alternate; then sun and rain do. */
function store(name, ...model) {
  const rows = Array.from({ length: 60 }, (_, day) => {
    const time = new Date(Date.UTC(2024, 0, 1 + day)).toISOString();
    return `port,${time},${day % 2 ? (day < 30 ? "fog" : "rain") : "sun"}`;
  });
  const table = file("sky.csv", ["place,day,sky", ...rows].join("\n"));
  run("stream", table, "--store", file(name), "--time", "day", "--columns", "sky", ...model);
  return file(name);
}

test("ranges are dragged or typed, and unite", async (t) => {
  const page = await explore(t, [store("ranges.concepta")], { failures: true });
  await becomes(() => page.locator(".plot rect").count(), 60);
  const { x, y, width } = await page.locator(".plot").boundingBox();
  const day = width / 60;
  await drag(page, { x: x + 2.2 * day, y: y + 30 }, 9.5 * day, 0);
  await becomes(() => headline(page), "10 objects");
  assert.deepEqual(await page.locator(".range").allTextContents(), ["2024-01-03 – 2024-01-13"]);
  assert.equal(await node(page, "sky=rain").count(), 0);

  await addRange(page, "2024-02-10", "2024-02-14");
  await becomes(() => headline(page), "14 objects");
  assert.equal(await node(page, "sky=rain").count(), 1);
  const span = await page.locator(".span:visible").last().boundingBox();
  assert.ok(Math.abs(span.x - x - 40 * day) < day, `${span.x}`);
  await page.reload();
  await becomes(() => headline(page), "14 objects");

  await addRange(page, "last tuesday", "");
  await page.getByRole("alert").getByText("last tuesday").waitFor();
  await press(page, "Remove 2024-01-03 – 2024-01-13");
  await becomes(() => headline(page), "4 objects");
  await page.getByLabel("Sort of range").selectOption("events");
  await addRange(page, "0", "5");
  await page.getByText("No event lies in the chosen ranges.").waitFor();
  await press(page, "Clear the ranges");
  await becomes(() => headline(page), "60 objects");
});

test("the command line's range applies until it is removed", async (t) => {
  const page = await explore(t, [store("default.concepta"), "--events", "0..7"]);
  await becomes(() => headline(page), "7 objects");
  await page.getByRole("button", { name: "Remove events" }).click();
  await becomes(() => headline(page), "60 objects");
  await addRange(page, "2024-02", "");
  await becomes(() => headline(page), "29 objects");
});

test("two ranges are compared, and a concept has a history", async (t) => {
  const page = await explore(t, [store("compare.concepta")]);
  await addRange(page, "2024-02-10", "");
  await becomes(() => headline(page), "20 objects");
  await addRange(page, "", "2024-01-21");
  await press(page, "Compare");
  await becomes(() => listed(page, "Appeared"), ["sky=rain0 → 10"]);
  assert.deepEqual(await listed(page, "Vanished"), ["sky=fog10 → 0"]);
  assert.deepEqual(await intents(page, '.node[data-trend="appeared"]'), ["sky=rain"]);

  await part(page, "Vanished").getByRole("button").click();
  await page.getByText("10 before, 0 after").waitFor();
  await part(page, "History").getByText("First on 2024-01-02, and last on 2024-01-30.").waitFor();
  assert.equal(await part(page, "History").locator('rect:not([height="0"])').count(), 15);
});

test("transitions are drawn, listed and followed", async (t) => {
  const page = await explore(t, [store("steps.concepta", "--entity", "place", "--bucket", "1d")]);
  await press(page, "Transitions");
  const arrows = async (kind) => (await page.locator(`${kind} > title`).allTextContents()).sort();
  await becomes(() => arrows(".arrow"), ["14 steps", "15 steps", "15 steps", "15 steps"]);
  await choose(page, "sky=rain");
  assert.deepEqual(await arrows(".arrow.lit"), ["14 steps", "15 steps"]);
  await becomes(() => listed(page, "Next"), ["sky=sun14"]);
  assert.deepEqual(await listed(page, "Before"), ["sky=sun15"]);
  await part(page, "Next").getByRole("button").click();
  await becomes(() => selected(page), ["sky=sun"]);
  await becomes(async () => (await listed(page, "Next")).sort(), ["sky=fog15", "sky=rain15"]);
});

test("the page follows a stream as it writes, and nodes keep their places", async (t) => {
  const path = file("live.concepta");
  const { stdin } = start(t, "stream", "-", "--format", "fimi", "--store", path).child;
  stdin.write("1 2\n2 3\n1\n");
  const stored = () => JSON.parse(run("snapshots", path, "--json")).events;
  await becomes(stored, 3);
  const page = await explore(t, [path]);
  await becomes(() => headline(page), "3 objects");
  await choose(page, "2");
  await becomes(() => headline(page), "2 objects");
  const before = await places(page);

  stdin.write("2 4\n3\n");
  await becomes(() => headline(page), "3 objects");
  assert.equal(await count(page), Object.keys(before).length + 2);
  const after = await places(page);
  for (const key in before) assert.equal(after[key], before[key], key);
  assert.deepEqual(await selected(page), ["2"]);

  await press(page, "Live");
  stdin.write("2\n");
  await becomes(stored, 6);
  await page.waitForResponse("**/api/info");
  await page.waitForResponse("**/api/info");
  assert.equal(await headline(page), "3 objects");
  await press(page, "Paused");
  await becomes(() => headline(page), "4 objects");

  stdin.end();
  await page.getByRole("button", { name: "Not recording" }).waitFor();
});

test("a store without events says so, until it has some", async (t) => {
  const [path, source] = [file("empty.concepta"), file("empty.dat", "")];
  run("stream", source, "--store", path);
  const page = await open(t, (await serve(t, path)).url, { failures: true });
  await page.getByText("No events yet").waitFor();
  run("stream", file("empty.dat", "1\n2\n"), "--store", path);
  await becomes(() => count(page), 4);
  assert.ok(await page.getByText("No events yet").isHidden());
});
