import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { open } from "../support/node.js";
import { inRepository } from "../support/paths.js";

const TUNING = inRepository("train/data/tuning");
/** By then the caches are full: the largest holds 256 prompts, and a question adds a few. */
const SETTLING = 120;

test("memory is flat over 200 different questions", async (t) => {
  const rag = await open(t);
  for (const name of readdirSync(`${TUNING}/documents/brewery`)) {
    await rag.add(`${TUNING}/documents/brewery/${name}`);
  }
  const lines = readFileSync(`${TUNING}/questions.jsonl`, "utf8").split("\n").slice(0, 200);
  const megabytes = [];
  for (const { question, history } of lines.map(JSON.parse)) {
    await rag.ask(question, { history, limits: { passages: 2, retrievals: 1 } }).answer;
    megabytes.push((await rag.status()).memoryBytes / 1e6);
  }
  const [settled, last] = [megabytes[SETTLING], megabytes.at(-1)];
  t.diagnostic(`${settled.toFixed(1)} MB after ${SETTLING}, ${last.toFixed(1)} MB after 200`);
  assert.ok(last < 1.01 * settled);
});
