import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, openBlank, serveSite } from "../support/browser.js";
import { nextModel } from "../support/next-model.js";
import { LEASE, NOTICE } from "../support/node.js";

const browser = await launch();
after(() => browser.close());

async function start(t, intercept) {
  const [site, context] = await Promise.all([serveSite({ intercept }), browser.newContext()]);
  t.after(() => context.close().then(site.close));
  return { site, context, page: await openBlank(context, site) };
}

/** Opens the model, checks that it answers, and gives its status. */
async function use(page) {
  const run = async ([lease, question]) => {
    const rag = await window.SelfRag.open({ model: "small" });
    await rag.add(lease);
    const [{ text }, { model }] = [await rag.ask(question).answer, await rag.status()];
    await rag.close();
    return { text, ...model };
  };
  const { text, ...model } = await page.evaluate(run, [LEASE, NOTICE]);
  assert.match(text, /30 days/);
  return model;
}

test("the stored model answers until the site's new one is stored whole, and is then cleared away", async (t) => {
  const next = nextModel(["generator", "embedder"], { embedder: { id: "another" } });
  let isReachable = true;
  const { site, context, page } = await start(t, (request, response) =>
    isReachable || !request.url.includes("/models/")
      ? next.intercept(request, response)
      : response.destroy(),
  );
  async function hashUnreached() {
    isReachable = false;
    const { hash, stored } = await use(page);
    isReachable = true;
    return stored && hash;
  }
  const old = await use(page);
  assert.deepEqual([old.stored, old.setback], [true, undefined]);

  next.state = "broken";
  const { hash, setback } = await use(page);
  assert.equal(hash, old.hash);
  assert.match(setback, /next-\w+\.bin: the server answered 404\. Tell whoever runs the site\.$/);
  assert.equal(await hashUnreached(), old.hash);

  // The new one arrives, but there is no room to keep it.
  next.state = "whole";
  const devtools = await context.newCDPSession(page);
  const { origin } = new URL(site.url);
  const { usage } = await devtools.send("Storage.getUsageAndQuota", { origin });
  await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: usage + 1e6 });
  assert.notEqual((await use(page)).hash, old.hash);
  assert.equal(await hashUnreached(), old.hash);

  await devtools.send("Storage.overrideQuotaForOrigin", { origin });
  const fresh = await use(page);
  assert.notEqual(fresh.hash, old.hash);
  assert.equal(await hashUnreached(), fresh.hash);
  const keys = await page.evaluate(async () =>
    (await (await caches.open("selfrag-models")).keys()).map(({ url }) => url.slice(-64)),
  );
  assert.deepEqual(
    next.replaced.filter((it) => keys.includes(it)),
    [],
  );
});

test("a model that did not fit answers, but is not said to be stored", async (t) => {
  const { site, context, page } = await start(t);
  const devtools = await context.newCDPSession(page);
  const { origin } = new URL(site.url);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 30e6 });
  assert.equal((await use(page)).stored, false);
});
