import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { test } from "node:test";
import { cli } from "../support/node.js";
import { BASE, inShared, needsShared, scratchFolder } from "../support/paths.js";
import { assertMatchesPyTorch } from "../support/pytorch.js";
import { loadPasses } from "../support/wasm.js";

const HANDBOOK = inShared("documents/clef-handbook");

test("the packed base gives PyTorch's tokens and logits", async () =>
  assertMatchesPyTorch("base", (await loadPasses(BASE)).generator));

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
