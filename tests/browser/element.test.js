import assert from "node:assert/strict";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";
import axe from "axe-core";
import { SelfRag } from "selfrag";
import { ISOLATION, serveFolders } from "../../tools/static.js";
import { launch } from "../support/browser.js";
import { askFirst, buildSite, openPage, part, submit } from "../support/element.js";
import { NOTICE } from "../support/node.js";
import { SMALL } from "../support/paths.js";

const STRICT = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";
const MARKUP = "<img src=x onerror=alert(1)>";

let folder, browser;

before(async () => {
  folder = await mkdtemp(`${tmpdir()}/selfrag-`);
  await buildSite(folder);
  const rag = await SelfRag.open({ model: SMALL, preload: false });
  await rag.add({ name: `${MARKUP}.txt`, text: `The gate code is 4821. ${MARKUP} Shut the gate.` });
  await rag.add({ name: "javascript:alert(1)//.html", text: "<p>The gate is green.</p>" });
  await writeFile(`${folder}/markup.selfrag`, (await rag.export()).stream());
  await rag.close();
  browser = await launch();
});

after(async () => {
  await browser?.close();
  await rm(folder, { recursive: true });
});

async function serve(t, { headers = { "content-security-policy": STRICT }, intercept } = {}) {
  const requests = [];
  const { url, close } = await serveFolders(
    { "/sub/": folder },
    {
      headers,
      intercept: (request, response) =>
        requests.push(request.url) && intercept?.(request, response),
    },
  );
  t.after(close);
  return { url: `${url}sub/`, requests, shards: () => requests.filter((it) => /\.bin$/.test(it)) };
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

async function assertAccessible(page) {
  await page.evaluate(axe.source);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    assert.deepEqual(
      serious.map(({ id, nodes }) => `${colorScheme} ${id}: ${nodes[0].html}`),
      [],
    );
  }
}

test("a visitor of a plain page gets keywords, an offer, then an answer that links to its source", async (t) => {
  const site = await serve(t);
  const { page, errors } = await visit(t, site);
  assert.equal(await page.evaluate(() => crossOriginIsolated), false);
  await page.evaluate(() => {
    window.heard = new Set();
    for (const name of ["search", "offer", "progress", "answer"]) {
      document.addEventListener(`selfrag-${name}`, () => window.heard.add(name));
    }
  });

  await page.keyboard.press("Tab");
  await assertAccessible(page);
  const fetched = site.requests.filter((url) => url.startsWith("/sub/ask/"));
  const files = await Promise.all(fetched.map((url) => readFile(folder + url.slice(4))));
  const cost = files.reduce((sum, file) => sum + gzipSync(file).length, 0);
  t.diagnostic(`${cost} bytes gzipped before first use`);
  assert.ok(cost > 0 && cost <= 15_000, `${cost} bytes`);
  assert.equal(page.workers().length, 0);

  await page.keyboard.type("ferry crossing");
  await part(page, "match").getByText("crossing").waitFor();
  await page.keyboard.press("ArrowDown");
  const focused = await page.locator("a:focus").getAttribute("href");
  assert.equal(focused, `${site.url}getting%20here.html#by-ferry`);

  await submit(page, NOTICE);
  await part(page, "decline").click();
  await part(page, "input").and(page.locator(":focus")).press("Enter");
  await part(page, "offer").waitFor();
  const { generator, embedder, reranker } = JSON.parse(await readFile(`${SMALL}/manifest.json`));
  const bytes = [generator, embedder, reranker].flatMap(({ shards }) =>
    shards.map((it) => it.bytes),
  );
  const size = Math.ceil(bytes.reduce((sum, it) => sum + it) / 1e6);
  assert.match(await part(page, "offer").textContent(), new RegExp(` ${size} MB`));
  await assertAccessible(page);
  assert.deepEqual(site.shards(), []);

  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  assert.match(await part(page, "text").textContent(), /30 days/);
  assert.match(await part(page, "verdict").textContent(), /Supported/);
  await assertAccessible(page);
  const heard = await page.evaluate(() => [...window.heard]);
  assert.deepEqual(heard, ["search", "offer", "progress", "answer"]);

  await part(page, "citation").getByRole("link").click();
  assert.equal(await page.locator(":target").textContent(), "Notice");

  // The model is kept, so the next page neither asks nor downloads.
  await page.goto(site.url);
  await submit(page, "Who won the chess tournament?");
  assert.match(await part(page, "note").textContent(), /do not answer/);
  assert.equal(await part(page, "caption").textContent(), "Nearest passages");
  assert.equal(site.shards().length, bytes.length);
  assert.deepEqual(errors, []);
});

test("two boxes with a script from another origin share one model, and show HTML as text", async (t) => {
  const host = await serve(t, { headers: { "access-control-allow-origin": "*" } });
  const { origin } = new URL(host.url);
  const policy = `default-src 'self'; script-src ${origin} 'wasm-unsafe-eval'; connect-src ${origin}; worker-src blob: ${origin}`;
  const site = await serve(t, { headers: { "content-security-policy": policy, ...ISOLATION } });
  const { page, errors } = await visit(
    t,
    site,
    `<script type="module" src="${host.url}ask/element.js"></script>
     <selfrag-ask base="/sub"></selfrag-ask>
     <selfrag-ask library="${host.url}markup.selfrag"></selfrag-ask>`,
  );
  const [first, second] = await page.locator("selfrag-ask").all();
  assert.match(await askFirst(first, NOTICE), /30 days/);
  const link = await part(first, "citation").getByRole("link").getAttribute("href");
  assert.equal(link, `${site.url}lease/#notice`);

  const downloaded = host.shards().length;
  await submit(second, `What is the gate code? ${MARKUP}`);
  await part(second, "asked").getByText(MARKUP).waitFor();
  await submit(second, "What is the gate code?");
  assert.match(await part(second, "text").textContent(), /4821/);
  for (const name of ["source", "excerpt"]) {
    assert.ok((await part(second, name).first().textContent()).includes(MARKUP), name);
  }
  assert.equal(await second.locator("img").count(), 0);
  assert.ok((await second.locator("a").getAttribute("href")).startsWith("http://localhost"));

  assert.equal(host.shards().length, downloaded);
  assert.equal(host.requests.filter((url) => url.endsWith("/worker.js")).length, 1);
  assert.equal(host.requests.filter((url) => url.endsWith("/selfrag.wasm")).length, 1);
  assert.deepEqual(errors, []);
});

test("a failure is shown in the page's words, and Escape ends a download", async (t) => {
  let isLibraryThere = false;
  let onShard;
  const stalled = new Promise((resolve) => (onShard = resolve));
  const site = await serve(t, {
    intercept({ url }, response) {
      if (url.endsWith(".bin")) onShard(response);
      else if (url.endsWith(".selfrag") && !isLibraryThere) response.writeHead(404).end();
      else return false;
      return true;
    },
  });
  const { page } = await visit(
    t,
    site,
    `<script type="module" src="ask/element.js"></script>
     <selfrag-ask labels='{"error": "Oh dear: {message}", "stopped": "Halted"}'></selfrag-ask>`,
  );
  await submit(page, NOTICE);
  await page
    .getByRole("alert")
    .getByText(/^Oh dear: .*library\.selfrag.*404/)
    .waitFor();

  isLibraryThere = true;
  await submit(page, NOTICE);
  await part(page, "accept").click();
  const download = await stalled;
  const cut = new Promise((resolve) => download.on("close", resolve));
  await page.keyboard.press("Escape");
  await part(page, "status").getByText("Halted").waitFor();
  await cut;
  await part(page, "input").fill("ferry");
  await part(page, "source").getByText("By ferry").waitFor();
  assert.equal(await part(page, "error").textContent(), "");
});
