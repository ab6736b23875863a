import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { launch, serveSite } from "../support/browser.js";
import { openPage } from "../support/element.js";
import { inRepository } from "../support/paths.js";

const [site, browser] = await Promise.all([serveSite(), launch()]);
after(() => browser.close().then(site.close));

// The quick profile is not linked as a whole, and is never shipped.
const isRelease = readFileSync(inRepository("pkg/wasm/inputs"), "utf8").startsWith("release");
const MAX_BYTES = isRelease ? 827e3 : 1.5e6;

test(`the speed page gives each figure, for under ${MAX_BYTES / 1000} kB of gzipped code`, async (t) => {
  const { page, errors } = await openPage(browser);
  await page.goto(`${site.url}speed/index.html`);
  await page.locator("select[name=model]").selectOption("small");
  await page.getByRole("button").click();
  await page.getByRole("status").getByText(/^Done/).waitFor();
  const figures = await page.locator("tbody td:nth-child(2)").allTextContents();
  assert.deepEqual(
    figures.map((it) => parseFloat(it) > 0),
    Array(5).fill(true),
    `${figures}`,
  );
  // The browser logs the look for a tier that the site lacks.
  assert.deepEqual(
    errors.filter((it) => !it.includes("status of 404")),
    [],
  );

  const code = new Set(site.requests.filter((url) => url.startsWith("/sub/selfrag/")));
  const fileOf = (url) => readFileSync(inRepository("pkg/dist/browser", url.split("/").at(-1)));
  const bytes = [...code].reduce((sum, url) => sum + gzipSync(fileOf(url)).length, 0);
  t.diagnostic(`${(bytes / 1000).toFixed(1)} kB`);
  assert.ok(code.has("/sub/selfrag/selfrag.wasm") && bytes < MAX_BYTES);
});
