import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { beforeWorker, inDist, launch, openBlank, serveSite } from "../support/browser.js";
import { LEASE, NOTICE } from "../support/node.js";
import { SMALL } from "../support/paths.js";

const browser = await launch({ webgpu: true });
after(() => browser.close());

async function start(t, intercept) {
  const [site, context] = await Promise.all([serveSite({ intercept }), browser.newContext()]);
  t.after(() => context.close().then(site.close));
  return { site, context, page: await openBlank(context, site) };
}

const nameOf = (url) => url.split("/").at(-1);

function answer(page, options) {
  const run = async ([options, lease, question]) => {
    const progress = [];
    const onProgress = ({ name, done }) => name === "small" && progress.push(done);
    const rag = await window.SelfRag.open({ model: "small", ...options, onProgress });
    await rag.add(lease);
    return { ...(await rag.ask(question).answer), ...(await rag.status()), progress };
  };
  return page.evaluate(run, [options, LEASE, NOTICE]);
}

test("a download that drops at 40% and at 97%, or whose tab closes, goes on from where it was", async (t) => {
  const [first, second, third] = JSON.parse(readFileSync(`${SMALL}/manifest.json`)).generator
    .shards;
  const shares = [0.4, 0.97];
  let onStall;
  const stalled = new Promise((resolve) => (onStall = resolve));
  const { site, context, page } = await start(t, ({ url }, response) => {
    if (nameOf(url) === second.file && onStall) return (onStall(), (onStall = undefined), true);
    if (nameOf(url) !== third.file || shares.length === 0) return false;
    const part = readFileSync(`${SMALL}/${third.file}`).subarray(0, shares.shift() * third.bytes);
    response
      .writeHead(200, { "content-length": third.bytes })
      .write(part, () => response.destroy());
    return true;
  });
  answer(page).catch(() => undefined);
  await stalled;
  await page.close();
  const { text, progress } = await answer(await openBlank(context, site));
  assert.match(text, /30 days/);
  assert.deepEqual(
    progress,
    progress.toSorted((a, b) => a - b),
  );
  const fetches = ({ file }) => site.requests.filter((url) => nameOf(url) === file).length;
  assert.deepEqual([first, third].map(fetches), [1, 3]);
});

test("it starts from a server that gives wasm the wrong type", async (t) => {
  const { page } = await start(t, ({ url }, response) => {
    return (
      url.endsWith(".wasm") &&
      response.writeHead(200, { "content-type": "text/plain" }).end(inDist(url))
    );
  });
  assert.match((await answer(page)).text, /30 days/);
});

test("a driver that computes wrong numbers is caught at start-up, and the CPU answers", async (t) => {
  const driver = `
    Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { get: () => false });
    const { createShaderModule } = GPUDevice.prototype;
    GPUDevice.prototype.createShaderModule = function (shader) {
      return createShaderModule.call(this, { ...shader, code: shader.code.replaceAll("exp(", "exp2(") });
    };`;
  const { text, backend, reason } = await answer((await start(t, beforeWorker(driver))).page);
  assert.match(text, /30 days/);
  assert.equal(backend, "cpu");
  assert.match(reason, /wrong|differs/);
});

test("a trap in the middle of a pass rejects every pending call", async (t) => {
  const trapping = `
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = async (...args) => {
      const instance = await instantiate(...args);
      if (!instance.exports.multiply) return instance;
      const gelu = (...args) => (self.isDoomed ? instance.exports.gelu(-16, 0, 64) : instance.exports.gelu(...args));
      return { exports: { ...instance.exports, gelu } };
    };`;
  const { page } = await start(t, beforeWorker(trapping));
  await page.evaluate(async () => (window.rag = await window.SelfRag.open({ model: "small" })));
  await page.workers()[0].evaluate(() => (self.isDoomed = true));
  const codes = await page.evaluate(async (lease) => {
    const calls = [window.rag.ask("Why?").answer, window.rag.add(lease), window.rag.search("rent")];
    const settled = await Promise.allSettled(calls);
    settled.push(...(await Promise.allSettled([window.rag.status()])));
    return settled.map(({ reason }) => reason?.code);
  }, LEASE);
  assert.deepEqual(codes, Array(4).fill("internal"));
});
