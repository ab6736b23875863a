import assert from "node:assert/strict";
import { test } from "node:test";
import { questionMs } from "../../pkg/src/engine/models/trial.ts";

/** A back end with a clock of its own. With `pollMs`, a result is seen only at the next poll. */
async function estimate({ promptMs, stepMs, pollMs = 0, compileMs = 0 }) {
  let time = 0;
  const compiled = new Set();
  async function run(rows, products) {
    if (products > 0 && !compiled.has(rows) && compiled.add(rows)) time += compileMs;
    time += products * (rows > 1 ? promptMs : stepMs);
    if (pollMs) time = (Math.floor(time / pollMs) + 1) * pollMs;
  }
  return { ms: await questionMs(run, () => time), spent: time };
}

const CPU = { promptMs: 2, stepMs: 0.05 };
const GPU = { promptMs: 0.25, stepMs: 0.01 };

test("a fast GPU wins, unless its browser takes 100 ms over each read-back", async () => {
  const cpu = await estimate(CPU);
  assert.ok((await estimate({ ...GPU, pollMs: 2 })).ms < cpu.ms);
  assert.ok((await estimate({ ...GPU, pollMs: 100 })).ms > cpu.ms);
});

test("a slow GPU's work is not hidden in the wait for a read-back", async () => {
  const slow = { promptMs: 60, stepMs: 0.5 };
  const [prompt, polled] = [await estimate(slow), await estimate({ ...slow, pollMs: 100 })];
  assert.ok(polled.ms > 0.8 * prompt.ms);
  assert.ok(polled.spent < polled.ms / 3, "the trial is far shorter than a question");
});

test("the time that a driver takes to compile a kernel does not count", async () => {
  const [ready, late] = [await estimate(GPU), await estimate({ ...GPU, compileMs: 500 })];
  assert.equal(Math.round(late.ms), Math.round(ready.ms));
});
