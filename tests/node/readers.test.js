// FUZZ_RUNS raises the number of cases, for a search outside CI.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { readArchive, writeArchive } from "../../pkg/src/engine/library/archive.ts";
import { fetchManifest, MAX_SHARD_BYTES } from "../../pkg/src/engine/models/manifest.ts";
import { SMALL } from "../support/paths.js";

const SEEDED = { seed: 11, numRuns: Number(process.env.FUZZ_RUNS ?? 500) };

test("a manifest with any value in any place is sound, or is refused by name", async () => {
  const whole = readFileSync(`${SMALL}/manifest.json`, "utf8");
  async function check(place, value) {
    let count = 0;
    const text = JSON.stringify(JSON.parse(whole), (_, it) => (count++ === place ? value : it));
    const platform = { fetch: async () => new Response(text) };
    const { generator } = await fetchManifest(platform, "file:///model/", "generator").catch(
      (error) => {
        assert.match(error.code, /^model_/);
        return {};
      },
    );
    for (const { file, bytes, sha256 } of generator?.shards ?? []) {
      assert.equal(new URL(file, "file:///model/").href, `file:///model/${file}`);
      assert.ok([file, sha256].every((it) => typeof it === "string") && bytes <= MAX_SHARD_BYTES);
    }
  }
  const hostile = fc.constantFrom("../secret", "//host/x", ["a.bin"], { toString: 1 }, 2 ** 40);
  await fc.assert(fc.asyncProperty(fc.nat(40), fc.oneof(hostile, fc.jsonValue()), check), SEEDED);
});

test("whatever an archive's table says, its files hold no more bytes than it does", () => {
  const lengths = fc.array(fc.oneof(fc.constantFrom(64, -64, 0), fc.jsonValue({ maxDepth: 0 })), {
    maxLength: 5,
  });
  function check(lengths) {
    const table = Buffer.from(JSON.stringify(lengths.map((length, at) => [`${at}.index`, length])));
    const archive = Buffer.concat([
      writeArchive(new Map()).subarray(0, 16),
      table,
      Buffer.alloc(64),
    ]);
    archive.writeUInt32LE(table.length, 12);
    let files;
    try {
      files = readArchive("It", archive);
    } catch (error) {
      return assert.equal(error.code, "library_corrupt");
    }
    assert.equal(Buffer.concat([...files.values()]).length, 64);
  }
  fc.assert(fc.property(lengths, check), { ...SEEDED, examples: [[[64, -64, 64]]] });
});
