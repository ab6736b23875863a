import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { driveApp, textOf } from "../support/app.js";
import { launch, serveSite } from "../support/browser.js";
import { SMALL } from "../support/paths.js";

const BORROW = "How long can I borrow a tool for?";

test("the app says why it cannot start, and does not load again what killed the tab", async (t) => {
  let failing = /manifest\.json$/;
  const site = await serveSite({
    intercept: ({ url }, response) =>
      failing.test(url) ? response.writeHead(404).end() : url.endsWith(".bin"),
  });
  const browser = await launch();
  t.after(() => browser.close().then(site.close));
  const { page, button, download } = driveApp(await browser.newPage());
  const alert = () => page.getByRole("alert").textContent();

  await page.goto(site.url);
  assert.match(await alert(), /no model in models\/large\/ or models\/base\/ or models\/small\//);
  failing = /\.bin$/;
  await button("Try again").click();
  await download();
  assert.match(await alert(), /models\/small\/.*\.bin: the server answered 404/);

  // From now on shards never arrive. A killed tab gets no `pagehide`, and nor does this one.
  failing = /^$/;
  await page.addInitScript(() =>
    addEventListener("pagehide", (it) => it.stopImmediatePropagation()),
  );
  await page.reload();
  await page.locator(".model.loading").waitFor();
  await page.reload();
  assert.match(await alert(), /stopped while it loaded the small model/);
});

test("the app recommends the first tier that the site has and the device can hold", async (t) => {
  const small = JSON.parse(readFileSync(`${SMALL}/manifest.json`));
  const readers = { base: 200e6, large: 600e6 };
  const site = await serveSite({
    intercept({ url }, response) {
      const [, tier] = /models\/(base|large)\/manifest/.exec(url) ?? [];
      if (!readers[tier]) return tier && response.writeHead(404).end();
      return response.end(
        JSON.stringify({ ...small, reader: { shards: [{ bytes: readers[tier] }] } }),
      );
    },
  });
  const browser = await launch();
  t.after(() => browser.close().then(site.close));
  async function offer(memory) {
    const { page, complaints } = driveApp(await browser.newPage());
    await page.addInitScript(
      (value) => Object.defineProperty(navigator, "deviceMemory", { value }),
      memory,
    );
    await page.goto(site.url);
    const advised = await textOf(page, ".tiers label:has(.tag) strong");
    assert.deepEqual([complaints, await page.locator(".error, .warnings li").count()], [[], 0]);
    return [advised, await page.getByRole("radio").count()];
  }
  assert.deepEqual(await offer(8), ["large", 3]);
  assert.deepEqual(await offer(4), ["base", 3]);
  delete readers.large;
  assert.deepEqual(await offer(8), ["base", 2]);
});

test("the app says so, and still answers, in a browser that refuses it storage", async (t) => {
  const [site, browser] = [await serveSite(), await launch()];
  t.after(() => browser.close().then(site.close));
  const app = driveApp(await browser.newPage());
  await app.page.addInitScript(() => {
    const get = () => {
      throw new DOMException("Access is denied.", "SecurityError");
    };
    for (const name of ["indexedDB", "localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, { get });
    }
  });
  await app.page.goto(site.url);
  assert.match(await textOf(app.page, ".warnings"), /refuses storage/);
  await app.download();
  assert.match(await textOf(await app.ask(BORROW), ".sentence blockquote"), /three days/);
  assert.deepEqual(app.complaints, []);
});
