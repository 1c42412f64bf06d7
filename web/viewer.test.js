// What the explorer and the offline file have in common, tested on both.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { becomes, eventually, explore, file, INSTRUMENTS, open, run } from "./harness.js";
import {
  background,
  centre,
  choose,
  count,
  drag,
  find,
  headline,
  intents,
  listed,
} from "./page.js";
import { node, part, places, press, scale, selected, sight } from "./page.js";

async function offline(t, args, options) {
  run("build", ...args, "-o", file("lattice.html"));
  const page = await open(t, pathToFileURL(file("lattice.html")).href, options);
  await page.locator(".node").first().waitFor();
  return page;
}

const ODD_NAMES = [
  "<script>alert(1)</script>",
  "</script><!--",
  "<img src=x onerror=alert(2)>",
  `"double" 'single' &amp;`,
  "100% \\ %41 #",
  "概念格",
  "مفهوم",
];

for (const [kind, show] of [
  ["explorer", explore],
  ["offline file", offline],
]) {
  test(`${kind}: selecting and searching`, async (t) => {
    const page = await show(t, [INSTRUMENTS]);
    assert.equal(await count(page), 24);
    assert.equal(await page.locator(".edge").count(), 41);

    await choose(page, "keyboard, plays chords");
    await becomes(() => listed(page, "Objects"), ["harpsichord", "piano", "organ", "accordion"]);
    assert.deepEqual((await listed(page, "Attributes")).sort(), ["keyboard", "plays chords"]);
    const below = (await intents(page)).filter((it) => it.includes("keyboard"));
    const lit = [...below, "plays chords", "No attributes"].sort();
    assert.deepEqual(await intents(page, ".node.lit"), lit);
    assert.equal(await page.locator(".edge.above").count(), 2);

    await find(page, "REE");
    await becomes(() => selected(page), ["blown, reed"]);
    await find(page, "timpani");
    await becomes(() => selected(page), ["struck, metal body"]);
    await becomes(() => headline(page), "1 object");
    await find(page, "theremin");
    await page.getByText("Nothing has that in its name.").waitFor();
    await page.getByRole("combobox").first().fill("harp");
    await page.getByRole("listbox", { name: "Matches" }).getByText("harpsichord").click();
    await becomes(() => listed(page, "Objects"), ["harpsichord"]);
    await press(page, "Select nothing");
    assert.deepEqual(await intents(page, ".node.lit"), []);
  });

  test(`${kind}: panning, zooming and dragging`, async (t) => {
    const page = await show(t, [INSTRUMENTS], { hasTouch: true });
    const [fitted, size, blown] = [await sight(page), await scale(page), node(page, "blown")];
    const near = async (x, y) => {
      const at = await centre(blown);
      assert.ok(Math.hypot(at.x - x, at.y - y) < 2, `${at.x},${at.y} is not ${x},${y}`);
    };
    const { x, y } = await centre(blown);
    await drag(page, { x: 10, y: 300 }, 40, 30);
    await near(x + 40, y + 30);
    await page.mouse.move(x + 40, y + 30);
    await page.mouse.wheel(0, -120);
    await eventually(async () => assert.ok((await scale(page)) > size));
    await near(x + 40, y + 30);
    await press(page, "Fit to the window");
    assert.equal(await sight(page), fitted);
    await press(page, "Zoom out");
    assert.ok((await scale(page)) < size);
    await press(page, "Zoom in");

    const touch = await page.context().newCDPSession(page);
    const fingers = (type, ...xs) =>
      touch.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: xs.map((x, id) => ({ x, y: 300, id })),
      });
    await fingers("touchStart", 300, 400);
    await fingers("touchMove", 250, 450);
    await fingers("touchEnd");
    await eventually(async () => assert.ok(Math.abs((await scale(page)) / size - 2) < 0.01));
    await press(page, "Fit to the window");

    const before = await places(page);
    await drag(page, { x, y }, 35, 5);
    await near(x + 35, y + 5);
    const moved = Object.entries(await places(page)).filter(([key, at]) => before[key] !== at);
    assert.equal(moved.length, 1);
    const end = moved[0][1].slice("translate(".length, -1).replace(" ", ",");
    assert.equal(await page.locator(`.edge[points^="${end} "]`).count(), 1);
    assert.deepEqual(await selected(page), []);
    await drag(page, await centre(blown), 0, -y + 5);
    assert.ok((await centre(blown)).y > (await centre(node(page, "No attributes"))).y);
  });

  test(`${kind}: the keyboard, and light and dark`, async (t) => {
    const page = await show(t, [INSTRUMENTS], { colorScheme: "dark" });
    const keys = async (...names) => {
      for (const name of names) await page.keyboard.press(name);
    };
    const diagram = page.getByRole("listbox", { name: "Concepts" });
    await eventually(async () => {
      await keys("Tab");
      assert.equal(await page.locator(".diagram:focus-visible").count(), 1);
    });
    assert.equal(await diagram.evaluate((it) => getComputedStyle(it).outlineStyle), "solid");
    await keys("ArrowDown");
    assert.deepEqual(await selected(page), ["No attributes"]);
    await keys("/");
    await page.keyboard.type("reed");
    await keys("Enter");
    await becomes(() => selected(page), ["blown, reed"]);
    await keys("ArrowUp");
    const blown = node(page, "blown");
    assert.equal(
      await diagram.getAttribute("aria-activedescendant"),
      await blown.getAttribute("id"),
    );
    const [{ x }, fitted] = [await centre(blown), await sight(page)];
    await keys("Alt+Shift+ArrowRight");
    assert.ok((await centre(blown)).x > x);
    await keys("ArrowLeft");
    assert.ok(
      (await centre(page.locator('.node[aria-selected="true"]'))).x < (await centre(blown)).x,
    );
    for (const key of ["+", "-", "Shift+ArrowLeft"]) {
      await keys(key);
      assert.notEqual(await sight(page), fitted);
      await keys("0");
      assert.equal(await sight(page), fitted);
    }
    await keys("Escape");
    assert.deepEqual(await selected(page), []);
    await keys("?");
    await page.getByRole("dialog", { name: "Keys" }).getByText("Zoom in, zoom out, fit").waitFor();
    await keys("Escape");

    assert.equal(await background(page), "rgb(20, 23, 28)");
    await press(page, "Dark colours");
    assert.equal(await background(page), "rgb(255, 255, 255)");
    await page.reload();
    await becomes(() => background(page), "rgb(255, 255, 255)");
  });

  test(`${kind}: names stay text, in a narrow window`, async (t) => {
    const quoted = ODD_NAMES.map((name) => `"${name.replaceAll('"', '""')}"`);
    const rows = quoted.map((name, row) => [
      name,
      ...quoted.map((_, at) => (at === row ? "x" : "")),
    ]);
    const table = file("<b>&.csv", [["", ...quoted], ...rows].join("\n"));
    const page = await show(t, [table], { viewport: { width: 375, height: 700 } });
    for (const name of ODD_NAMES) {
      await find(page, name);
      await becomes(() => listed(page, "Attributes"), [name]);
      assert.deepEqual(await listed(page, "Objects"), [name]);
    }
    const labels = await page.locator(".node text.attributes").allTextContents();
    assert.ok(labels.includes("</script><!--") && labels.includes("概念格"), labels.join());
    assert.equal(await page.locator("body :is(script, img, b)").count(), 0);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
  });

  test(`${kind}: objects come in pages`, async (t) => {
    const names = Array.from({ length: 130 }, (_, at) => `thing ${at}`);
    const rows = names.map((name, at) => `${name},${at < 115 ? "x," : ",x"}`);
    const page = await show(t, [file("many.csv", [",most,few", ...rows].join("\n"))]);
    await choose(page, "most");
    await becomes(() => headline(page), "115 objects");
    const seen = await listed(page, "Objects");
    while (await page.getByRole("button", { name: "Next objects" }).isEnabled()) {
      await press(page, "Next objects");
      await part(page, "Objects")
        .getByText(`${seen.length + 1}–`)
        .waitFor();
      seen.push(...(await listed(page, "Objects")));
    }
    assert.deepEqual(seen, names.slice(0, 115));
  });
}

test("offline file: it says which names of a large table it leaves out", async (t) => {
  const rows = Array.from({ length: 30_000 }, (_, at) => (at < 29_997 ? "1" : "1 2"));
  const page = await offline(t, [file("large.dat", rows.join("\n"))]);
  await choose(page, "1");
  assert.equal(await headline(page), "30,000 objects");
  await page.getByText("This file leaves out the names of 24,997 more.").waitFor();
  await choose(page, "1, 2");
  assert.equal((await listed(page, "Objects")).length, 3);
  assert.ok(readFileSync(file("lattice.html")).length < 200_000);
});
