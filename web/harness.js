// Runs the real command and a real browser. $CONCEPTA and $CHROMIUM name other binaries.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const PATIENCE = 15_000;
const root = resolve(import.meta.dirname, "..");
const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
const binary = process.env.CONCEPTA ?? join(target, "debug/concepta");
const folder = mkdtempSync(join(tmpdir(), "concepta-web-"));
const stops = [];
let launched;

// A test's later hooks do not run once one has failed.
after(async () => {
  await Promise.all(stops.map((stop) => stop()));
  await (await launched)?.close();
  rmSync(folder, { recursive: true });
});

export const INSTRUMENTS = join(root, "examples/instruments.cxt");

/** A path in the test's own folder, with this content if any is given. */
export function file(name, content) {
  if (content !== undefined) writeFileSync(join(folder, name), content);
  return join(folder, name);
}

export function run(...args) {
  return execFileSync(binary, args, { encoding: "utf8", stdio: "pipe" });
}

/** Starts the command, and stops it at the end of the test, or of the file if none is given. */
export function start(t, ...args) {
  const child = spawn(binary, [...args, "--quiet"], { stdio: ["pipe", "pipe", "inherit"] });
  const ended = once(child, "exit");
  const stop = () => (child.kill(), ended);
  stops.push(stop);
  t?.after(stop);
  return { child, stop };
}

export async function serve(t, ...args) {
  const { child, stop } = start(
    t,
    "serve",
    ...args,
    ...(args.includes("--port") ? [] : ["--port", "0"]),
  );
  for await (const url of createInterface(child.stdout)) return { url, stop };
  assert.fail("the server printed no address");
}

function launch() {
  const folders = process.env.PATH.split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const found = names.flatMap((name) => folders.map((it) => join(it, name))).find(existsSync);
  const executablePath = process.env.CHROMIUM ?? found;
  assert.ok(executablePath, "install chromium, or name it in $CHROMIUM");
  const quiet = ["gpu", "quic", "background-networking", "component-update", "sync"];
  return chromium.launch({ executablePath, args: quiet.map((it) => `--disable-${it}`) });
}

/**
 * Opens a page. The test fails on a dialog, an exception, a request to anywhere else, or an error
 * in the console. With `failures`, the browser may report requests that failed.
 */
export async function open(t, url, { failures = false, ...options } = {}) {
  const browser = await (launched ??= launch());
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  const page = await context.newPage();
  page.setDefaultTimeout(PATIENCE);
  const problems = [];
  const home = url.split("#")[0];
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("dialog", (dialog) => (problems.push(dialog.message()), dialog.dismiss()));
  page.on("request", (it) => it.url().startsWith(home) || problems.push(it.url()));
  page.on("console", (message) => {
    const isExpected = failures && message.text().startsWith("Failed to load resource");
    if (message.type() === "error" && !isExpected) problems.push(message.text());
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(url);
  return page;
}

/** Serves an input, and waits for its first view. The page is closed before the server. */
export async function explore(t, args, options) {
  const { url, stop } = await serve(null, ...args);
  const page = await open(t, url, options);
  t.after(stop);
  await page.locator(".node").first().waitFor();
  return page;
}

/** Repeats a check until it passes. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE; ; await sleep(25)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export function becomes(read, expected) {
  return eventually(async () => assert.deepEqual(await read(), expected));
}
