import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { ISOLATION } from "../../tools/static.js";
import { size } from "../../www/words.ts";
import * as given from "../support/answers.js";
import { beforeWorker } from "../support/browser.js";
import {
  askFirst,
  part,
  siteWithBox,
  submit,
  violations,
  writeLibrary,
} from "../support/element.js";
import { NOTICE } from "../support/node.js";
import { SMALL } from "../support/paths.js";

const MARKUP = "<img src=x onerror=alert(1)>";

const { folder, serve, visit } = await siteWithBox();
await writeLibrary(`${folder}/markup.selfrag`, [
  { name: `${MARKUP}.txt`, text: `The gate code is 4821. ${MARKUP} Shut the gate.` },
  { name: "javascript:alert(1)//.html", text: "<p>The gate is green.</p>" },
]);

async function assertAccessible(page) {
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    assert.deepEqual(await violations(page), [], colorScheme);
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
  const asInApp = size(bytes.reduce((sum, it) => sum + it));
  assert.match(await part(page, "offer").textContent(), new RegExp(` ${asInApp},`));
  await assertAccessible(page);
  assert.deepEqual(site.shards(), []);

  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  assert.match(await part(page, "text").textContent(), /30 days/);
  await assertAccessible(page);
  const heard = await page.evaluate(() => [...window.heard]);
  assert.deepEqual(heard, ["search", "offer", "progress", "answer"]);

  await part(page, "citation").getByRole("link").click();
  assert.equal(await page.locator(":target").textContent(), "Notice");

  // The model is kept, so the next page neither asks nor downloads.
  await page.goto(site.url);
  await submit(page, "Who won the chess tournament?");
  assert.match(await part(page, "note").textContent(), /do not answer/);
  assert.match(await part(page, "next").textContent(), /ask again/);
  assert.equal(await part(page, "caption").textContent(), "Nearest passages");
  assert.equal(await part(page, "whole").count(), 3);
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

const SCRIPT = '<script type="module" src="ask/element.js"></script>';

test("what is typed in the box sets off none of the page's shortcuts, in either phase", async (t) => {
  const { page } = await visit(t, await serve(t), `${SCRIPT}<selfrag-ask></selfrag-ask>`);
  await page.evaluate(() => {
    window.heard = [];
    for (const type of ["keydown", "keypress", "keyup"]) {
      const shortcut = (event) => window.heard.push(event.key) && event.preventDefault();
      for (const capture of [true, false]) document.addEventListener(type, shortcut, capture);
    }
  });
  const heard = () => page.evaluate(() => [...new Set(window.heard.splice(0))]);
  await part(page, "input").click();
  await page.keyboard.type("is it s/?");
  for (const key of ["ArrowLeft", "Backspace", "ArrowRight", "ArrowUp"])
    await page.keyboard.press(key);
  assert.deepEqual([await part(page, "input").inputValue(), await heard()], ["is it s?", []]);

  // A dialog around the box needs these, and a site's own search its chord.
  for (const key of ["Escape", "Tab", "Control+k"]) await page.keyboard.press(key);
  assert.deepEqual(await heard(), ["Escape", "Tab", "k"]);
  await page.mouse.click(600, 500);
  await page.keyboard.press("s");
  assert.deepEqual(await heard(), ["s"]);
});

test("neither a long section nor a page under two names fills the list", async (t) => {
  const rows = Array.from(
    { length: 40 },
    (_, at) => `<tr><td>permit ${at}<td>${"permit ".repeat(90)}`,
  );
  const others = ["Cars", "Vans"].map((it) => `<h2>${it}</h2><p>${it} need a permit to stay.</p>`);
  const long = `<title>Fees</title><h2>All</h2><table><tr><th>Kind<th>Note${rows.join("")}</table>`;
  const text = `<title>Parking</title>${others.join("")}`;
  const documents = [
    { name: "fees.html", text: long },
    { name: "index.html", text },
    { name: "parking.html", text },
  ];
  await writeLibrary(`${folder}/long.selfrag`, documents);
  const { page } = await visit(
    t,
    await serve(t),
    `${SCRIPT}<selfrag-ask library="long.selfrag"></selfrag-ask>`,
  );
  await part(page, "input").fill("permit");
  await part(page, "result").first().waitFor();
  assert.deepEqual((await part(page, "source").allTextContents()).toSorted(), [
    "Fees › All",
    "Parking › Cars",
    "Parking › Vans",
  ]);
});

/** Changes the model's real answer as `self.change` says, since `small` is seldom sure. */
const CHANGING = `
  const post = self.postMessage;
  self.postMessage = (reply) => {
    if (reply.r?.outcome) self.change?.(reply.r);
    post(reply);
  };`;

test("the edited question is answered: if unsure as a passage, if sure as a fact, on any theme", async (t) => {
  const site = await serve(t, { intercept: beforeWorker(CHANGING) });
  const { page } = await visit(
    t,
    site,
    `<html lang="en"><title>Box</title>${SCRIPT}<selfrag-ask></selfrag-ask>`,
  );
  async function assertLegible() {
    for (const [color, background] of [
      ["#ccc", "#181818"],
      ["#98a3ad", "#141617"],
      ["#666", "#fff"],
      ["#000", "#e1e1db"],
    ]) {
      await page.evaluate((it) => Object.assign(document.body.style, it), { color, background });
      assert.deepEqual(await violations(page), [], `${color} on ${background}`);
    }
  }
  const beSure = (sure) =>
    page.workers()[0].evaluate((sure) => {
      self.change = (answer) => {
        for (const it of [answer, ...answer.sentences]) it.sure = sure;
        answer.sentences[0].support = sure ? "full" : "partial";
        if (sure) answer.sentences[0].citations[0].ocr = true;
      };
    }, sure);

  await submit(page, "x".repeat(1001));
  assert.match(await page.getByRole("alert").getByText(/./).textContent(), /too long/);
  await submit(page, "When does the ferry leave?");
  await part(page, "offer").waitFor();
  await assertLegible();
  await beSure(false);
  await part(page, "input").fill(NOTICE);
  await part(page, "accept").click();
  assert.equal(await part(page, "asked").textContent(), NOTICE);
  assert.match(
    await part(page, "answer").innerText(),
    /\?\s+Unsure[^\n]+\s+The tenant must give 30 days.* back to the agent\.\s+Lease[^\n]+Notice\s+Unconfirmed guess: .*30 days[^✓]*$/,
  );
  assert.match(await part(page, "candidate").textContent(), /30 days(?!.*agent)/);
  await assertLegible();

  await beSure(true);
  await submit(page, NOTICE);
  assert.equal(await part(page, "full").textContent(), "✓ Supported by the source");
  assert.match(
    await part(page, "answer").innerText(),
    /\?\s+[^\n]*30 days[^]*Notice \(read by OCR/,
  );
  assert.equal(await part(page, "unsure").or(part(page, "guess")).count(), 0);
  await assertLegible();

  await page.workers()[0].evaluate(() => (self.change = undefined));
  await submit(page, "Сколько стоит аренда квартиры?");
  assert.match(await part(page, "note").textContent(), /English only/);
});

test("parts, totals, sections and choices each show in their own way", async (t) => {
  const site = await serve(t, { intercept: beforeWorker(CHANGING) });
  const body = `<html lang="en"><title>Box</title>${SCRIPT}<selfrag-ask></selfrag-ask>`;
  const { page } = await visit(t, site, body);
  await askFirst(page, NOTICE);
  const all = (name) => part(part(page, "answer"), name).allInnerTexts();
  async function show(answer) {
    await page.workers()[0].evaluate((answer) => {
      self.change = (real) => Object.assign(real, answer);
    }, answer);
    await page.locator("selfrag-ask").evaluate((box, question) => box.ask(question), NOTICE);
  }

  await show(given.halfAnswered());
  assert.deepEqual(await all("heading"), ["What does Ash charge?", "What does Elm charge?"]);
  assert.deepEqual(await all("candidate"), ["£900", "£1,200"]);
  assert.deepEqual(await all("note"), ["No answer was found for “What does *Oak* charge?”."]);
  await assertAccessible(page);

  await show(given.total(false));
  assert.match(
    await part(page, "answer").innerText(),
    /Check that[^]*is 400[^]*20 of the 40 rows · sales\.csv$/,
  );
  await part(page, "rows").getByText("20 of").press("Enter");
  assert.equal(await part(page, "quote").filter({ visible: true }).count(), 20);

  await show(given.section(true));
  assert.deepEqual([await all("text"), await all("quote")], [[given.section(true).text], []]);
  await show(given.ambiguous());
  assert.deepEqual(await all("note"), [given.ambiguous().text]);
});
