import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { open } from "../support/node.js";
import { inRepository } from "../support/paths.js";

const TUNING = inRepository("train/data/tuning");
// Buffers grow with the longest prompt so far, so the second round has the same questions. They are
// more than the caches hold, and are read anew.
test("memory is flat over a second round of 110 questions", async (t) => {
  const rag = await open(t);
  for (const name of readdirSync(`${TUNING}/documents/brewery`)) {
    await rag.add(`${TUNING}/documents/brewery/${name}`);
  }
  const lines = readFileSync(`${TUNING}/questions.jsonl`, "utf8").trim().split("\n").slice(-110);
  async function megabytesAfterRound() {
    for (const { question, history } of lines.map(JSON.parse)) {
      await rag.ask(question, { history, limits: { passages: 2, retrievals: 1 } }).answer;
    }
    return (await rag.status()).memoryBytes / 1e6;
  }
  const [first, second] = [await megabytesAfterRound(), await megabytesAfterRound()];
  t.diagnostic(`${first.toFixed(1)} MB after one round, ${second.toFixed(1)} MB after two`);
  assert.ok(second < 1.01 * first);
});
