// A tier with a second reader, as `large` is packed. Both readers here are `small`.
import assert from "node:assert/strict";
import { copyFile, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { test } from "node:test";
import { shardsOf } from "../../pkg/src/engine/models/manifest.ts";
import { cli, LEASE, NOTICE, open } from "../support/node.js";
import { scratchFolder, SMALL } from "../support/paths.js";

/** Only the second reader is ever sure, which tells whose verdict is given. */
async function packWithReader(t) {
  const folder = await scratchFolder(t);
  const manifest = JSON.parse(await readFile(`${SMALL}/manifest.json`));
  for (const { file } of shardsOf(manifest)) await symlink(`${SMALL}/${file}`, `${folder}/${file}`);
  const biased = (bias) => {
    const fit = { bias, weights: {}, sure: 0.9 };
    return { ...manifest.generator, tier: "large", calibration: { answer: fit, claim: fit } };
  };
  const shards = structuredClone(manifest.generator.shards);
  const original = `${SMALL}/${shards.at(-1).file}`;
  const last = `${folder}/${(shards.at(-1).file = "reader.bin")}`;
  const reader = { ...biased(5), passages: 3, settled: 0.97, shards };
  await writeFile(
    `${folder}/manifest.json`,
    JSON.stringify({ ...manifest, generator: biased(0), reader }),
  );
  const mend = () => copyFile(original, last);
  await mend();
  return { folder, last, mend };
}

test("the second reader has its say on an answer, and gives the verdict on a claim", async (t) => {
  const rag = await open(t, { model: (await packWithReader(t)).folder, threads: 1 });
  await rag.add(LEASE);
  const { text, sure, trace } = await rag.ask(NOTICE).answer;
  assert.match(text, /30 days/);
  assert.ok(trace.some(({ step }) => step === "reread"));
  assert.ok(sure);
  const [claim] = (await rag.verify(text)).sentences;
  assert.deepEqual([claim.finding, claim.sure], ["supported", true]);
  assert.equal((await rag.status()).model.tier, "large");
});

test("while the reader cannot be loaded nothing answers, and no memory is lost", async (t) => {
  const { folder, last, mend } = await packWithReader(t);
  const rag = await open(t, { model: folder, threads: 1, preload: false });
  await rag.add(LEASE);
  await writeFile(last, (await readFile(last)).fill(0, 1000, 1100));
  await assert.rejects(rag.ask(NOTICE).answer, { code: "model_corrupt", message: /reader\.bin/ });
  const before = await rag.status();
  await rm(last);
  await assert.rejects(rag.verify("Notice takes 30 days."), { code: "model_unavailable" });
  const after = await rag.status();
  assert.equal(after.model.loaded, false);
  // Either reader is over 80 MB.
  assert.ok(after.memoryBytes - before.memoryBytes < 30e6);

  await mend();
  assert.ok((await rag.ask(NOTICE).answer).trace.some(({ step }) => step === "reread"));
});

test("model check compares the reader too", async (t) => {
  const { folder } = await packWithReader(t);
  const { generator, reader } = JSON.parse(
    (await cli(["model", "check", folder, "--json"])).stdout,
  );
  assert.ok(reader > 0);
  assert.equal(reader, generator);
});
