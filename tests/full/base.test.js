import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { test } from "node:test";
import { cli, DOCUMENTS, NOTICE } from "../support/node.js";
import { BASE, inShared, needsShared, scratchFolder, SMALL } from "../support/paths.js";
import { assertMatchesPyTorch } from "../support/pytorch.js";
import { loadPasses } from "../support/wasm.js";

const HANDBOOK = inShared("documents/clef-handbook");

test("packed at eight bits, base gives PyTorch's tokens and logits", async (t) => {
  const out = await scratchFolder(t);
  const flags = ["--bits", "8", "--out", out, "--sources", process.env.MODEL_SOURCES];
  assert.equal((await cli(["model", "pack", "base", ...flags])).status, 0);
  await assertMatchesPyTorch("base", (await loadPasses(out)).generator);
});

test("packed at four bits, a model is smaller, in memory too, and still answers", async (t) => {
  const out = await scratchFolder(t);
  const flags = ["--bits", "4", "--out", out, "--sources", process.env.MODEL_SOURCES];
  assert.equal((await cli(["model", "pack", "small", ...flags])).status, 0);
  const bytesOf = (folder) =>
    JSON.parse(readFileSync(`${folder}/manifest.json`)).generator.shards.reduce(
      (sum, it) => sum + it.bytes,
      0,
    );
  assert.ok(bytesOf(out) < 0.8 * bytesOf(SMALL));
  const memoryOf = async (folder) =>
    (await loadPasses(folder)).wasm.cpu.kernels.memory.buffer.byteLength;
  assert.ok((await memoryOf(out)) < 0.8 * (await memoryOf(SMALL)));
  const { generator } = JSON.parse((await cli(["model", "check", out, "--json"])).stdout);
  assert.ok(generator > 0 && generator < 0.005, `it is ${generator} from candle's`);
  assert.match((await cli(["ask", NOTICE, "--docs", DOCUMENTS, "--model", out])).stdout, /30 days/);
});

test("base gets at least 38 of the 65 handbook rows right", needsShared, async (t) => {
  const file = `${await scratchFolder(t)}/handbook.jsonl`;
  const lines = readFileSync(inShared("questions/dev.jsonl"), "utf8").trim().split("\n");
  await writeFile(
    file,
    lines.filter((line) => JSON.parse(line).docs === "clef-handbook").join("\n"),
  );
  const { stdout } = await cli(["eval", file, "--docs", HANDBOOK, "--model", BASE, "--json"]);
  const { right, wrong, declined } = JSON.parse(stdout).total;
  t.diagnostic(`${right} right, ${wrong} wrong, ${declined} declined`);
  assert.ok(right + wrong + declined === 65 && right >= 38);
});
