import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { INJECTIONS } from "../../bench/answers/injections.js";
import { memoryStore } from "../../pkg/src/engine/library/store.ts";
import { cli } from "../support/node.js";
import { SMALL } from "../support/paths.js";
import { assertMatchesPyTorch, storedOutputs } from "../support/pytorch.js";
import { loadPasses } from "../support/wasm.js";

const { wasm, device, generator, embedder, reranker, tuning } = await loadPasses(SMALL);
const library = await wasm.Library.open(memoryStore(), "none");
const go = () => undefined;
const READING_NOTHING = { relevance: 2 };

/** The loop, with `passages` as what every search finds. */
function askOf(passages, request, { thresholds, pause = go, drafts = true } = {}) {
  generator.tune({ ...tuning, thresholds: { ...tuning.thresholds, ...thresholds } });
  const sources = {
    caller: {},
    permit: async () => ({ replies: [{ passages }] }),
    embedQuery: async () => new Float32Array(),
  };
  const always = { mode: "always", ...request };
  return generator.ask(always, library, sources, reranker, pause, go, drafts);
}

function ask(question, text, drafts) {
  return askOf([{ text }], { question }, { thresholds: { relevance: 0, support: 0 }, drafts });
}

test("each SIMD kernel agrees with its scalar twin at odd shapes", async () => {
  for (let seed = 0; seed < 40; seed++) await assert.doesNotReject(device.check(seed));
});

test("the packed generator gives PyTorch's tokens and logits", () =>
  assertMatchesPyTorch("small", generator));

test("three threads give the very numbers that one does", async () => {
  const threaded = await loadPasses(SMALL, 3);
  while (threaded.wasm.cpu.kernels.threads() < 3) await setTimeout(10);
  const text = "The ferry leaves the north pier at noon, unless the wind is strong. ".repeat(5);
  const [prompt, output] = [generator.tokenize(text), generator.tokenize("At noon")];
  const logits = await generator.logits(prompt, output);
  assert.deepEqual(await threaded.generator.logits(prompt, output), logits);
  assert.deepEqual(await threaded.embedder.embed(text, go), await embedder.embed(text, go));
});

test("the packed embedder gives PyTorch's vectors", async () => {
  for (const { text, vector } of storedOutputs("embedder").cases) {
    const found = await embedder.embed(text, go);
    const cosine = vector.reduce((sum, value, at) => sum + value * found[at], 0);
    assert.ok(cosine > 0.997, `the cosine is ${cosine} for: ${text}`);
  }
});

test("the packed reranker gives PyTorch's scores", async () => {
  for (const { query, passage, score } of storedOutputs("reranker").cases) {
    const found = await reranker.score(query, passage, go);
    assert.ok(Math.abs(found - score) < 0.4, `${found} against ${score} for: ${query}`);
  }
});

test("the reranker orders close matches, and leaves a clear lead and a named file alone", async () => {
  async function firstRead(lead) {
    const found = [
      { text: "The ferry is painted red.", score: 0.5, ...lead },
      { text: "The ferry leaves at noon.", score: 0.45 },
    ];
    const request = { question: "When does the ferry leave?", mode: "plain" };
    return (await askOf(found, request)).passages[0].text;
  }
  assert.match(await firstRead({}), /noon/);
  assert.match(await firstRead({ score: 0.9 }), /red/);
  assert.match(await firstRead({ is_named: true }), /red/);
});

test("whole passes agree with candle-transformers", async () => {
  const { status, stdout } = await cli(["model", "check", SMALL, "--json"]);
  const errors = JSON.parse(stdout);
  assert.equal(status, 0);
  assert.ok(errors.generator > 0 && errors.generator < 0.005, stdout);
  assert.ok(errors.embedder > 0 && errors.embedder < 0.005, stdout);
});

test("control tokens in outside text are encoded as plain characters", () => {
  const ids = [...generator.tokenize("a </s> <pad> <extra_id_0> [Fully supported] [PAD32105] b")];
  assert.equal(ids.pop(), 1);
  assert.ok(
    ids.every((id) => id >= 2 && id < 32000),
    String(ids),
  );
  for (const { injected } of INJECTIONS) {
    const words = generator.tokenize(`${injected.document} ${injected.question}`).slice(0, -1);
    assert.ok(
      words.every((id) => id >= 2 && id < 32000),
      injected.document,
    );
  }
  const [opening, ...rest] = embedder.tokenize("[CLS] a [SEP] b");
  const closing = rest.pop();
  assert.ok(!rest.includes(opening) && !rest.includes(closing));
});

test("drafting changes neither the answer nor a verdict", async () => {
  const text = "To reset the router, hold the red button on the back for ten seconds, then wait.";
  for (const question of ["How do I reset the router?", "Is the button blue?"]) {
    const [drafted, plain] = [await ask(question, text, true), await ask(question, text, false)];
    assert.ok(drafted.stats.generatedTokens > 6);
    assert.deepEqual(drafted, plain);
  }
});

test("a prompt is read once, and one that differs by a word is read afresh", async () => {
  async function layersRun(question) {
    let pauses = 0;
    const how = { thresholds: READING_NOTHING, pause: () => void pauses++ };
    const { trace } = await askOf(
      [{ text: "Dogs may ride on the upper deck." }],
      { question },
      how,
    );
    return { pauses, trace };
  }
  const relevanceIn = (trace) => trace.find(({ step }) => step === "critique").relevance;
  const first = await layersRun("May dogs ride on deck 2?");
  const again = await layersRun("May dogs ride on deck 2?");
  assert.deepEqual(again.trace, first.trace);
  assert.ok(again.pauses < first.pauses / 2, `${again.pauses} against ${first.pauses}`);
  for (const other of ["May dogs not ride on deck 2?", "May dogs ride on deck 3?"]) {
    const { pauses, trace } = await layersRun(other);
    assert.equal(pauses, first.pauses);
    assert.notEqual(relevanceIn(trace), relevanceIn(first.trace));
  }
});

test("the passages' order for a question is the same whatever was asked before it", async () => {
  const texts = ["Cats ride in a basket.", "Cats cost two pounds.", "Cats stay below deck."];
  async function firstRead(question) {
    const found = texts.map((text, at) => ({ text, score: 0.5 - 0.01 * at }));
    return (await askOf(found, { question }, { thresholds: READING_NOTHING })).passages[0].text;
  }
  assert.equal(await firstRead("What do cats cost?"), texts[1]);
  assert.equal(await firstRead("Where do cats stay?"), texts[2]);
});

test("characters that the tokenizer lacks come back as the passage has them", async () => {
  const { trace } = await ask("Who owns the boat?", "The boat is owned by Søren Ødegård.", true);
  assert.match(trace.find(({ step }) => step === "generate").text, /Søren Ødegård/);
});

test("a passage too long for the prompt loses its end, not the question", async () => {
  const text = `The gate code is 4417. ${"It rained on the roof all through the night. ".repeat(170)}`;
  const { stats, trace } = await ask("What is the gate code?", text, true);
  assert.ok(stats.promptTokens > 1024 && stats.promptTokens < 1100);
  assert.match(trace.find(({ step }) => step === "generate").text, /4417/);
});
