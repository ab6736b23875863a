import assert from "node:assert/strict";
import { test } from "node:test";
import { beforeWorker, launch, openBlank, serveSite } from "../support/browser.js";

test("a stop during reranking leaves the GPU fit for the next call", async (t) => {
  // The query's embedding is the first read. The stop comes as the first passage's score is read.
  const stopping = `
    let call;
    addEventListener("message", ({ data }) => (call = data.a[0].call));
    self.stopAtRead = (count) => {
      performance.now = () => 0;
      const { mapAsync } = GPUBuffer.prototype;
      GPUBuffer.prototype.mapAsync = function (...args) {
        if (--count === 0) self.onmessage({ data: { t: "q", m: "abort", a: [call] } });
        return mapAsync.apply(this, args);
      };
    };`;
  const site = await serveSite({ intercept: beforeWorker(stopping) });
  const browser = await launch({ webgpu: true });
  t.after(() => browser.close().then(site.close));
  const page = await openBlank(await browser.newContext(), site);
  await page.evaluate(async () => {
    window.rag = await window.SelfRag.open({ model: "small", backend: "webgpu" });
    for (const pier of ["north", "south"]) {
      await window.rag.add({ name: `${pier}.txt`, text: `A ferry leaves the ${pier} pier.` });
    }
  });
  await page.workers()[0].evaluate(() => self.stopAtRead(2));
  const outcomes = await page.evaluate(async () => {
    const verify = () => window.rag.verify("A ferry leaves the pier.");
    return [await verify().catch(({ code }) => code), (await verify()).stats.backend];
  });
  assert.deepEqual(outcomes, ["aborted", "webgpu"]);
});
