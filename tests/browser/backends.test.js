import assert from "node:assert/strict";
import { after, test } from "node:test";
import { ISOLATION } from "../../tools/static.js";
import { beforeWorker, launch, openBlank, serveSite } from "../support/browser.js";

const site = await serveSite();
after(site.close);

const NOTE = { name: "ferry.txt", text: "The ferry leaves from the north pier at noon." };

async function blankPage(t, options) {
  const browser = await launch(options);
  t.after(() => browser.close());
  return openBlank(await browser.newContext(), site);
}

function answerOn(page, backend) {
  const answer = async ({ backend, note }) => {
    const rag = await window.SelfRag.open({ model: "small", backend });
    await rag.add(note);
    const result = await rag.ask("Where does the ferry leave from?").answer;
    const { reason } = await rag.status();
    await rag.close();
    return { ...result, reason };
  };
  return page.evaluate(answer, { backend, note: NOTE });
}

test("an isolated page gets threads, any other gets one, and both answer alike", async (t) => {
  const isolated = await serveSite({ headers: ISOLATION });
  const browser = await launch();
  t.after(() => browser.close().then(isolated.close));
  async function answerWithThreads({ note, expected }) {
    const rag = await window.SelfRag.open({ model: "small", backend: "cpu", threads: 3 });
    while ((await rag.status()).threads < expected);
    await rag.add(note);
    const { sentences } = await rag.ask("Where does the ferry leave from?").answer;
    return { sentences, threads: (await rag.status()).threads };
  }
  async function answerAt(where, expected) {
    const page = await openBlank(await browser.newContext(), where);
    return page.evaluate(answerWithThreads, { note: NOTE, expected });
  }
  const [one, three] = [await answerAt(site, 1), await answerAt(isolated, 3)];
  assert.deepEqual([one.threads, three.threads], [1, 3]);
  assert.match(one.sentences[0].text, /north pier/);
  assert.deepEqual(three.sentences, one.sentences);
});

test("the CPU and WebGPU give the same answer and verdicts", async (t) => {
  const page = await blankPage(t, { webgpu: true });
  const [cpu, gpu] = [await answerOn(page, "cpu"), await answerOn(page, "webgpu")];
  assert.deepEqual([cpu.stats.backend, gpu.stats.backend], ["cpu", "webgpu"]);
  assert.match(cpu.reason, /relaxed SIMD/);
  assert.match(cpu.text, /north pier/);
  const verdicts = ({ text, trace, sentences }) => ({
    text,
    steps: trace.map((it) => [it.step, it.retrieve, it.relevant, it.support, it.next]),
    citations: sentences.map(({ citations }) => citations),
  });
  assert.deepEqual(verdicts(gpu), verdicts(cpu));
  for (const [name, score] of Object.entries(cpu.sentences[0].scores)) {
    // The CPU rounds weights to 7 bits and activations to 8, which shows most near an even chance.
    const gap = Math.abs(gpu.sentences[0].scores[name] - score);
    t.diagnostic(`${name} differs by ${gap}`);
    assert.ok(gap < 0.1, name);
  }
});

test("with no adapter, auto takes the CPU and says why, and webgpu is refused", async (t) => {
  const page = await blankPage(t);
  const { stats, reason } = await answerOn(page, "auto");
  assert.equal(stats.backend, "cpu");
  assert.match(reason, /no adapter/);
  await assert.rejects(answerOn(page, "webgpu"), /no adapter/);
});

test("auto tries a real GPU, but not a software one", async (t) => {
  const page = await blankPage(t, { webgpu: true });
  const isSoftware = await page.evaluate(
    async () => (await navigator.gpu.requestAdapter()).info.isFallbackAdapter,
  );
  const { stats, reason } = await answerOn(page, "auto");
  assert.equal(stats.backend, /trial the GPU/.test(reason) ? "webgpu" : "cpu");
  assert.match(reason, isSoftware ? /software adapter/ : /In a trial/);
});

/** Opens the package in a worker that first runs `script`, and says what it chose. */
async function chooser(t, script, headers) {
  const altered = await serveSite({ headers, intercept: beforeWorker(script) });
  const browser = await launch({ webgpu: true });
  t.after(() => browser.close().then(altered.close));
  const page = await openBlank(await browser.newContext(), altered);
  return async (options) => {
    const [worker, status] = await Promise.all([
      page.waitForEvent("worker"),
      page.evaluate(async (options) => {
        const rag = await window.SelfRag.open({ model: "small", preload: "none", ...options });
        while ((await rag.status()).threads < (options?.threads ?? 1));
        return rag.status();
      }, options),
    ]);
    return { ...status, devices: await worker.evaluate(() => self.devices) };
  };
}

const AS_HARDWARE = `
  Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { get: () => false });
  const { requestDevice } = GPUAdapter.prototype;
  self.devices = 0;
  GPUAdapter.prototype.requestDevice = function (descriptor) {
    self.devices++;
    return requestDevice.call(this, descriptor);
  };`;

/** By this clock, a span in which the GPU is read from takes `gpuMs`, and any other `cpuMs`. */
const clockOf = ({ gpuMs, cpuMs }) => `
  let [time, hasRead, hasWork] = [0, false, false];
  const { mapAsync } = GPUBuffer.prototype;
  GPUBuffer.prototype.mapAsync = function (...args) {
    hasRead = true;
    return mapAsync.apply(this, args);
  };
  const { dispatchWorkgroups } = GPUComputePassEncoder.prototype;
  GPUComputePassEncoder.prototype.dispatchWorkgroups = function (...args) {
    hasWork = true;
    return dispatchWorkgroups.apply(this, args);
  };
  performance.now = () => {
    time += hasRead ? (hasWork ? ${gpuMs} : 0) : ${cpuMs};
    hasRead = hasWork = false;
    return time;
  };`;

for (const [backend, clock, devices] of [
  ["cpu", { gpuMs: 1000, cpuMs: 1 }, 0],
  ["webgpu", { gpuMs: 20, cpuMs: 1e6 }, 1],
]) {
  test(`auto takes ${backend} where a trial finds it faster, and remembers that`, async (t) => {
    const open = await chooser(t, AS_HARDWARE + clockOf(clock));
    const [first, second] = [await open(), await open()];
    assert.deepEqual([first.backend, first.devices], [backend, 1]);
    assert.match(first.reason, /In a trial the .PU was [\d.]+ times as fast/);
    assert.deepEqual([second.reason, second.devices], [first.reason, devices]);
  });
}

test("an older browser, which knows fewer limits and no adapter's info, gets WebGPU", async (t) => {
  const older = `
    delete GPUAdapter.prototype.info;
    GPUAdapter.prototype.isFallbackAdapter = true;
    const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = async function (descriptor) {
      if ("maxStorageBuffersInVertexStage" in descriptor.requiredLimits) {
        throw new DOMException("The limit is not recognized.", "OperationError");
      }
      return requestDevice.call(this, descriptor);
    };`;
  const open = await chooser(t, older);
  assert.equal((await open({ backend: "webgpu" })).backend, "webgpu");
});

test("a phone that refuses to share 4 GB still gets its threads", async (t) => {
  const phone = `
    WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
      construct(Memory, [limits]) {
        if (limits.shared && limits.maximum > 16384) throw new RangeError("Out of memory");
        return new Memory(limits);
      },
    });`;
  const open = await chooser(t, phone, ISOLATION);
  const { reason } = await open({ backend: "cpu", threads: 2 });
  assert.match(reason, /2 threads/);
});

test("on WebGPU, a document's passages share one read-back, and each is found", async (t) => {
  const page = await blankPage(t, { webgpu: true });
  await page.evaluate(async () => {
    window.rag = await window.SelfRag.open({ model: "small", backend: "webgpu", preload: false });
  });
  const [worker] = page.workers();
  await worker.evaluate(() => {
    const { mapAsync } = GPUBuffer.prototype;
    self.reads = 0;
    GPUBuffer.prototype.mapAsync = function (...args) {
      self.reads++;
      return mapAsync.apply(this, args);
    };
  });
  const text =
    "# A\n\nThe ferry sails at noon.\n\n# B\n\nDogs bark.\n\n# C\n\nRent is due monthly.";
  await page.evaluate((text) => window.rag.add({ name: "a.md", text }), text);
  assert.equal(await worker.evaluate(() => self.reads), 1);
  const best = (query) => window.rag.search(query).then(({ passages }) => passages[0].text);
  assert.equal(await page.evaluate(best, "puppy"), "Dogs bark.");
  assert.equal(await page.evaluate(best, "landlord"), "Rent is due monthly.");
});

test("when the device is lost, the answer is finished on the CPU", async (t) => {
  const page = await blankPage(t, { webgpu: true });
  const [worker] = await Promise.all([
    page.waitForEvent("worker"),
    page.evaluate(async () => {
      window.rag = await window.SelfRag.open({ model: "small", backend: "webgpu" });
    }),
  ]);
  await page.evaluate((note) => window.rag.add(note), NOTE);
  await worker.evaluate(() => {
    const { createCommandEncoder } = GPUDevice.prototype;
    let passes = 0;
    GPUDevice.prototype.createCommandEncoder = function (...args) {
      if (++passes === 3) this.destroy();
      return createCommandEncoder.apply(this, args);
    };
  });
  const { text, stats } = await page.evaluate(
    () => window.rag.ask("Where does the ferry leave from?").answer,
  );
  assert.match(text, /north pier/);
  assert.equal(stats.backend, "cpu");
});

test("nothing leaves the page while it reads and answers", async (t) => {
  const page = await blankPage(t);
  const seen = [];
  page.context().on("request", (request) => seen.push(`${request.method()} ${request.url()}`));
  await page.evaluate(async () => {
    window.rag = await window.SelfRag.open({ model: "small", library: "private" });
    await window.rag.add({ name: "first.txt", text: "This loads the importer." });
  });
  assert.ok(
    seen.some((request) => request.endsWith(".bin")),
    "the worker's requests are not seen",
  );
  assert.deepEqual(
    seen.filter((request) => !request.startsWith(`GET ${site.url}`)),
    [],
  );

  const before = [seen.length, site.requests.length];
  const text = await page.evaluate(async (note) => {
    await window.rag.add(note);
    await window.rag.verify(note.text);
    return (await window.rag.ask("When does the ferry leave?").answer).text;
  }, NOTE);
  assert.match(text, /noon/);
  assert.deepEqual([seen.length, site.requests.length], before);
});
