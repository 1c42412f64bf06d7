// What a user sees and does on a page.

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const count = (page) => page.locator(".node").count();
export const headline = (page) => page.locator(".panel h2").textContent();
export const part = (page, name) => page.getByRole("region", { name, exact: true });
export const listed = (page, name) => part(page, name).getByRole("listitem").allTextContents();
export const sight = (page) => page.locator(".diagram > g").getAttribute("transform");
export const scale = async (page) => Number(/scale\((.*)\)/.exec(await sight(page))[1]);
export const background = (page) =>
  page.evaluate(() => getComputedStyle(document.body).backgroundColor);

/** The node of exactly these attributes, in the order of the input. */
export function node(page, attributes) {
  return page.locator(`.node[aria-label^=${JSON.stringify(`${attributes}: `)}]`);
}

/** The attributes of the nodes that a selector matches, sorted. */
export async function intents(page, selector = ".node") {
  const labels = await page.locator(selector).evaluateAll((all) => all.map((it) => it.ariaLabel));
  return labels.map((label) => label.slice(0, label.lastIndexOf(": "))).sort();
}

export const selected = (page) => intents(page, '.node[aria-selected="true"]');

/** Each node's place in the diagram, by its key. */
export async function places(page) {
  const read = (all) =>
    all.map((it) => [
      it.dataset.key,
      it.getAttribute("transform").replace(/-?\d[\d.e-]*/g, (n) => Math.round(n * 100) / 100),
    ]);
  return Object.fromEntries(await page.locator(".node").evaluateAll(read));
}

export async function centre(node) {
  const { x, y, width, height } = await node.locator(".rim").boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

export const choose = (page, attributes) =>
  node(page, attributes).locator(".rim").click({ force: true });

export async function drag(page, from, right, down) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(from.x + right, from.y + down, { steps: 3 });
  await page.mouse.up();
}

export async function find(page, text, box = "Find an attribute or object") {
  await page.getByRole("combobox", { name: box }).fill(text);
  await page.keyboard.press("Enter");
}

export async function addRange(page, from, to) {
  await page.getByLabel("From", { exact: true }).fill(from);
  await page.getByLabel("Up to", { exact: true }).fill(to);
  await press(page, "Add");
}
