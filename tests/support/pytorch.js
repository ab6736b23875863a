import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { inRepository } from "./paths.js";

export const storedOutputs = (name) =>
  JSON.parse(readFileSync(inRepository(`tests/fixtures/pytorch/${name}.json`)));

/** What all the logits of a row share changes no probability. */
function centred(row) {
  const mean = row.reduce((sum, logit) => sum + logit) / row.length;
  return row.map((logit) => logit - mean);
}

/** Compares a packed generator with what `python -m recipe.reference` stored for its tier. */
export async function assertMatchesPyTorch(tier, generator) {
  const { adapter, cases } = storedOutputs(tier);
  const shipped = readFileSync(inRepository(`models/${tier}/adapter.safetensors`));
  const hash = createHash("sha256").update(shipped).digest("hex");
  assert.equal(adapter, hash, "the adapter has changed: run python -m recipe.reference");
  for (const { prompt, ids, output, columns, logits } of cases) {
    assert.deepEqual([...generator.tokenize(prompt)], ids);
    const all = await generator.logits(ids, output);
    const width = all.length / output.length;
    const rows = output.map((_, row) => columns.map((column) => all[row * width + column]));
    const [found, expected] = [rows.flatMap(centred), logits.flatMap(centred)];
    const error = Math.hypot(...found.map((it, at) => it - expected[at])) / Math.sqrt(found.length);
    assert.ok(error < 0.5, `the logits are off by ${error} for: ${prompt}`);
  }
}
