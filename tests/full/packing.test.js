// Packing a tier with two readers, from a hub on this machine. `small` stands in for both.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { createReadStream } from "node:fs";
import { cp, readdir, readFile, writeFile } from "node:fs/promises";
import { test } from "node:test";
import { promisify } from "node:util";
import { bytesOf } from "../../pkg/src/engine/models/manifest.ts";
import { inRepository, scratchFolder } from "../support/paths.js";
import { listen } from "../support/server.js";

const readJson = async (file) => JSON.parse(await readFile(file));

test("each reader has its own bits unless told, and a download stays until it is packed", async (t) => {
  const root = await scratchFolder(t);
  const filter = (file) => !/dist\/(app|browser|types)$/.test(file);
  for (const it of ["package.json", "pkg/dist", "models"]) {
    await cp(inRepository(it), `${root}/${it}`, { recursive: true, filter });
  }
  await cp(`${root}/models/small`, `${root}/models/large`, { recursive: true });
  const small = await readJson(`${root}/models/small/manifest.json`);
  const large = { ...small, tier: "large", firstReader: "small", bits: 4 };
  await writeFile(`${root}/models/large/manifest.json`, JSON.stringify(large));

  const fetched = [];
  const hub = await listen(t, ({ url }, response) => {
    fetched.push(url);
    createReadStream(process.env.MODEL_SOURCES + url.replace(/resolve\/\w+\//, "")).pipe(response);
  });
  async function pack(...args) {
    const env = { XDG_CACHE_HOME: `${root}/cache`, HF_ENDPOINT: hub.url };
    const command = [`${root}/pkg/dist/cli.js`, "model", "pack", ...args];
    const { stdout } = await promisify(execFile)(process.execPath, command, { env });
    return readJson(`${stdout.trim()}/manifest.json`);
  }

  await writeFile(`${root}/broken`, "no adapter");
  await assert.rejects(pack("small", "--adapter", `${root}/broken`), /model_corrupt/);
  fetched.length = 0;
  const eight = (await pack("small")).generator.shards;
  assert.deepEqual(fetched, []);
  assert.deepEqual(await readdir(`${root}/cache/selfrag/sources/google`), []);

  const own = await pack("large");
  assert.deepEqual([own.generator.tier, own.generator.shards], ["large", eight]);
  assert.ok(bytesOf(own.reader.shards) < 0.8 * bytesOf(eight));
  const told = await pack("large", "--bits", "4");
  assert.equal(bytesOf(told.generator.shards), bytesOf(own.reader.shards));
});
