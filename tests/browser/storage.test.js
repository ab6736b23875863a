import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { readArchive } from "../../pkg/src/engine/library/archive.ts";
import { launchFirefox } from "../../tools/firefox.js";
import { launch, openBlank, serveSite } from "../support/browser.js";
import { FERRY, LEASE } from "../support/node.js";
import { inRepository } from "../support/paths.js";

async function start(t, options) {
  const [site, browser] = [await serveSite(options), await launch()];
  t.after(() => browser.close().then(site.close));
  const context = await browser.newContext();
  async function openTab() {
    const page = await openBlank(context, site);
    await page.evaluate(async () => {
      window.rag = await window.SelfRag.open({ model: "small", library: "notes", preload: false });
    });
    return page;
  }
  const shardRequests = () => site.requests.filter((url) => url.endsWith(".bin"));
  return { site, context, openTab, shardRequests };
}

const add = (page, document) => page.evaluate((document) => window.rag.add(document), document);
const ids = (page) => page.evaluate(async () => (await window.rag.documents()).map(({ id }) => id));

test("documents outlive a tab that is closed in the middle of an addition", async (t) => {
  const { openTab } = await start(t);
  const first = await openTab();
  await add(first, LEASE);
  await first.evaluate(() => {
    const text = "Row,Note\n" + "1,a note\n".repeat(3000);
    return new Promise((resolve) => {
      const onProgress = ({ stage, done }) => stage === "embed" && done > 0 && resolve();
      window.rag.add({ name: "long.csv", text }, { onProgress });
    });
  });
  await first.close();
  const second = await openTab();
  assert.deepEqual(await ids(second), [LEASE.name]);
  const { library } = await second.evaluate(() => window.rag.status());
  const persisted = await second.evaluate(() => navigator.storage.persisted());
  assert.deepEqual(library, { documents: 1, passages: 2, waiting: 0, storage: "opfs", persisted });
});

test("two tabs share one download and one library", async (t) => {
  const { openTab, shardRequests } = await start(t);
  const tabs = await Promise.all([openTab(), openTab()]);
  assert.equal(new Set(shardRequests()).size, shardRequests().length);
  await Promise.all([add(tabs[0], LEASE), add(tabs[1], FERRY)]);
  assert.deepEqual(await ids(tabs[0]), [LEASE.name, FERRY.name]);
  await tabs[1].evaluate((id) => window.rag.remove(id), LEASE.name);
  const { passages } = await tabs[0].evaluate(() => window.rag.search("rent"));
  assert.deepEqual(
    passages.map(({ source }) => source),
    [FERRY.name],
  );
});

test("a library that one tab erases is never corrupted by another that has it open", async (t) => {
  const { openTab } = await start(t);
  const [first, stale] = [await openTab(), await openTab()];
  for (let n = 0; n < 4; n++) await add(stale, { name: `${n}.txt`, text: "Old." });
  await first.evaluate(() => window.rag.close().then(() => window.SelfRag.erase("notes")));
  const code = await stale.evaluate((it) => window.rag.add(it).catch(({ code }) => code), FERRY);
  assert.equal(code, "library_missing");

  await add(await openTab(), LEASE);
  await add(stale, FERRY);
  await stale.evaluate(() => window.rag.close());
  assert.deepEqual(await ids(await openTab()), [LEASE.name, FERRY.name]);
});

/** Writes files into the library "notes", and gives its manifest. */
const onFiles = (page, written = {}) =>
  page
    .evaluate(
      async (written) => {
        const root = await navigator.storage.getDirectory();
        const folder = await root.getDirectoryHandle("selfrag-notes", { create: true });
        for (const [name, base64] of Object.entries(written)) {
          const stream = await (
            await folder.getFileHandle(name, { create: true })
          ).createWritable();
          await stream.write(Uint8Array.from(atob(base64), (it) => it.charCodeAt(0)));
          await stream.close();
        }
        const manifest = await (await folder.getFileHandle("manifest")).getFile();
        return Array.from(new Uint8Array(await manifest.arrayBuffer()));
      },
      Object.fromEntries(
        Object.entries(written).map(([name, it]) => [name, Buffer.from(it).toString("base64")]),
      ),
    )
    .then(Buffer.from);

test("a tab that dies while it replaces the manifest loses nothing", async (t) => {
  const page = await (await start(t)).openTab();
  await add(page, LEASE);
  const manifest = await onFiles(page);
  const journal = Buffer.concat([
    Buffer.from(createHash("sha256").update(manifest).digest("hex")),
    manifest,
  ]);
  await onFiles(page, { "manifest.next": journal.subarray(0, -3) });
  assert.deepEqual(await ids(page), [LEASE.name]);
  await onFiles(page, { "manifest.next": journal, manifest: manifest.subarray(0, 5) });
  assert.deepEqual(await ids(page), [LEASE.name]);
  await add(page, FERRY);
  assert.deepEqual(await ids(page), [LEASE.name, FERRY.name]);
});

test("a stored library of format 1 opens whole, and is upgraded", async (t) => {
  const { site, context, openTab } = await start(t);
  const blank = await openBlank(context, site);
  const files = readArchive("v1", readFileSync(inRepository("tests/fixtures/v1.selfrag")));
  await onFiles(blank, Object.fromEntries(files));
  const page = await openTab();
  const { passages } = await page.evaluate(() =>
    window.rag.search("crossi", { keywordsOnly: true }),
  );
  assert.equal(passages[0].source, FERRY.name);
  assert.deepEqual(await ids(page), [LEASE.name, "stock.csv", FERRY.name]);
  assert.equal((await onFiles(blank))[4], 2);
});

test("a returning visitor gets the site's new library, though it sends only Last-Modified", async (t) => {
  let file = "v1.selfrag";
  const intercept = ({ url }, response) => {
    if (!url.endsWith("library.selfrag")) return false;
    const modified = new Date(file === "v1.selfrag" ? "2020-01-01" : "2021-01-01").toUTCString();
    response.writeHead(200, { "last-modified": modified });
    return response.end(readFileSync(inRepository(`tests/fixtures/${file}`)));
  };
  const { site, context } = await start(t, { intercept });
  const count = async () =>
    (await openBlank(context, site)).evaluate(async () => {
      const options = { model: "small", library: "library.selfrag", preload: "none" };
      return (await (await window.SelfRag.open(options)).documents()).length;
    });
  assert.equal(await count(), 3);
  file = "v2.selfrag";
  assert.equal(await count(), 2);
});

test("in Firefox too, two tabs write one library, and it outlives them", async (t) => {
  const [site, browser] = [await serveSite(), await launchFirefox()];
  t.after(() => browser.close().then(site.close));
  async function openTab() {
    const page = await openBlank(browser, site);
    await page.evaluate(async () => {
      window.rag = await window.SelfRag.open({ model: "small", library: "notes", preload: "none" });
    });
    return page;
  }
  const addSome = (page, tab) =>
    page.evaluate(async (tab) => {
      for (let n = 0; n < 5; n++) {
        await window.rag.add({ name: `${tab}-${n}.txt`, text: "A note." }, { embed: "later" });
        await window.rag.search("note", { keywordsOnly: true });
      }
      await window.rag.close();
    }, tab);
  await Promise.all([await openTab(), await openTab()].map(addSome));
  assert.equal((await ids(await openTab())).length, 10);
});

test("a full disk gives a named error, and leaves the library as it was", async (t) => {
  const { site, context, openTab } = await start(t);
  const page = await openTab();
  await add(page, LEASE);
  const devtools = await context.newCDPSession(page);
  await devtools.send("Storage.overrideQuotaForOrigin", {
    origin: new URL(site.url).origin,
    quotaSize: 1,
  });
  const code = await page.evaluate((it) => window.rag.add(it).catch(({ code }) => code), FERRY);
  assert.equal(code, "storage_full");
  assert.deepEqual(await ids(page), [LEASE.name]);
});

test("a failing server is tried again, and a wrong shard is refused and never kept", async (t) => {
  const replies = [
    (response) => response.writeHead(500).end(),
    (response) =>
      response.writeHead(200, { "content-length": 99999 }).write("GGUF", () => response.destroy()),
    (response) => response.end("<html>Sign in</html>"),
  ];
  const intercept = ({ url }, response) => {
    const reply = url.endsWith(".bin") && replies.shift();
    if (reply) reply(response);
    return Boolean(reply);
  };
  const { openTab } = await start(t, { intercept });
  await assert.rejects(openTab(), /does not match its hash/);
  assert.equal((await add(await openTab(), LEASE)).passages, 2);
});

test("a shard that was altered in the cache is fetched again, and no other", async (t) => {
  const { openTab, shardRequests } = await start(t);
  const page = await openTab();
  await page.evaluate(async () => {
    const cache = await caches.open("selfrag-models");
    const shard = (await cache.keys()).find(({ url }) => /[\da-f]{64}$/.test(url));
    await cache.put(shard, new Response("altered"));
  });
  const before = shardRequests().length;
  await openTab();
  assert.equal(shardRequests().length, before + 1);
});
