import assert from "node:assert/strict";
import { cp, writeFile } from "node:fs/promises";
import { after } from "node:test";
import axe from "axe-core";
import { SelfRag } from "selfrag";
import { serveFolders } from "../../tools/static.js";
import { launch, STRICT } from "./browser.js";
import { cli } from "./node.js";
import { inRepository, scratchFolder, SMALL } from "./paths.js";

export const SITE = inRepository("tests/fixtures/site");

/** Copies the fixture's site to `folder`, and bundles the element into its `ask`. */
export async function buildSite(folder) {
  await cp(SITE, folder, { recursive: true });
  const options = ["--docs", folder, "--out", `${folder}/ask`, "--model", SMALL];
  const result = await cli(["bundle", "element", ...options]);
  assert.equal(result.status, 0, result.stderr);
  return result;
}

export const part = (within, name) => within.locator(`[part~=${name}]`);

export async function submit(box, question) {
  await part(box, "input").fill(question);
  await part(box, "input").press("Enter");
}

/** Asks as a first visitor does, and gives the answer's text. */
export async function askFirst(box, question) {
  await submit(box, question);
  await part(box, "accept").click();
  return part(box, "text").first().textContent();
}

/** A page with patience for a loaded machine, and the errors that it has logged. */
export async function openPage(browser, options) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(90_000);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  return { page, errors };
}

/** The fixture's site with its box, and a browser, for all the tests of a file. */
export async function siteWithBox() {
  const folder = await scratchFolder({ after });
  await buildSite(folder);
  const browser = await launch();
  after(() => browser.close());

  async function serve(t, { headers = { "content-security-policy": STRICT }, intercept } = {}) {
    const requests = [];
    const noting = (request, response) =>
      requests.push(request.url) && intercept?.(request, response);
    const { url, close } = await serveFolders({ "/sub/": folder }, { headers, intercept: noting });
    t.after(close);
    return {
      url: `${url}sub/`,
      requests,
      shards: () => requests.filter((it) => /\.bin$/.test(it)),
    };
  }

  /** Opens the site's own first page, or one that holds `body`. */
  async function visit(t, site, body) {
    const { page, errors } = await openPage(browser);
    t.after(() => page.close());
    const head = '<!doctype html><meta charset="utf-8"><link rel="icon" href="assets/icon.svg">';
    if (body) await writeFile(`${folder}/test.html`, head + body);
    await page.goto(body ? `${site.url}test.html` : site.url);
    return { page, errors };
  }
  return { folder, serve, visit };
}

export async function writeLibrary(file, documents) {
  const rag = await SelfRag.open({ model: SMALL, preload: false });
  for (const document of documents) await rag.add(document);
  await writeFile(file, (await rag.export()).stream());
  await rag.close();
}

/** What axe finds serious in `within`. A contrast that it could not work out counts too. */
export async function violations(page, within = "html") {
  await page.evaluate(axe.source);
  const found = await page.evaluate((it) => window.axe.run(it, { preload: false }), within);
  const unknown = found.incomplete.filter(({ id }) => id === "color-contrast");
  return [...found.violations, ...unknown]
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ nodes }) => nodes.filter(({ html }) => !html.includes("aria-hidden")))
    .map(({ html, failureSummary }) => `${html}: ${failureSummary}`);
}
