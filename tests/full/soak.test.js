import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { launch, openBlank, serveSite } from "../support/browser.js";

const KINDS = [..."aaaasssssrrdde", ..."qvx"];
const ROUNDS = 5;

/** Runs in the page. Each operation is a kind and a document's number. */
async function operate(operations) {
  const { rag, held } = window;
  for (const [kind, number] of operations) {
    const [name, code] = [`${number}.txt`, 1000 + window.count++];
    const question = `What is the code of locker ${number}?`;
    const brief = { limits: { passages: 1, retrievals: 1 } };
    const operation = {
      a: () =>
        held.add(name) && rag.add({ name, text: `The code of locker ${number} is ${code}.` }),
      r: async () => {
        if ((await rag.remove(name)) !== held.delete(name)) throw new Error(`${name} was lost`);
      },
      s: () => rag.search(`locker ${code}`),
      d: () => rag.documents(),
      e: () => rag.export(),
      q: () => rag.ask(question, brief).answer,
      v: () => rag.verify(`The code is ${code}.`, { passage: question }),
      x: async () => {
        for await (const { step } of rag.ask(`${question} Is it ${code}?`, brief)) if (step) break;
      },
    };
    await operation[kind]();
  }
  const ids = (await rag.documents()).map(({ id }) => id);
  return { ids, expected: [...held].sort(), wasm: (await rag.status()).memoryBytes };
}

test("memory is flat over 1,000 mixed operations in one page", async (t) => {
  const [site, browser] = await Promise.all([serveSite(), launch()]);
  t.after(() => browser.close().then(site.close));
  const context = await browser.newContext();
  const page = await openBlank(context, site);
  await page.evaluate(async () => {
    const rag = await window.SelfRag.open({ model: "small", library: "soak" });
    Object.assign(window, { rag, held: new Set(), count: 0 });
  });
  const devtools = await context.newCDPSession(page);
  const operation = fc.tuple(fc.constantFrom(...KINDS), fc.nat(39));
  const sizes = [];
  for (let seed = 0; seed < ROUNDS; seed++) {
    const operations = fc.sample(operation, { seed, numRuns: 1000 / ROUNDS, unbiased: true });
    const { ids, expected, wasm } = await page.evaluate(operate, operations);
    assert.deepEqual(ids, expected);
    await devtools.send("HeapProfiler.collectGarbage");
    sizes.push({ wasm, heap: (await devtools.send("Runtime.getHeapUsage")).usedSize });
  }
  t.diagnostic(JSON.stringify(sizes));
  assert.ok(sizes.at(-1).wasm < 1.02 * sizes[1].wasm);
  assert.ok(sizes.at(-1).heap < sizes[1].heap + 500_000);
});
