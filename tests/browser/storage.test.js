import assert from "node:assert/strict";
import { test } from "node:test";
import { launch, openBlank, serveSite } from "../support/browser.js";
import { FERRY, LEASE } from "../support/node.js";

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
  assert.deepEqual(library, { documents: 1, passages: 2, storage: "opfs", persisted });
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
