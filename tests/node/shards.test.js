import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { readShards } from "../../pkg/src/engine/models/shards.ts";
import { fetchAnywhere } from "../../pkg/src/node/files.ts";
import { checksumOf, readLocalShard } from "../../pkg/src/node/shards.ts";
import { scratchFolder } from "../support/paths.js";

const FILES = { a: randomBytes(1003), b: randomBytes(1003) };
const SHARDS = Object.entries(FILES).map(([file, bytes]) => ({
  file,
  bytes: bytes.length,
  sha256: createHash("sha256").update(bytes).digest("hex"),
}));
const [A, B] = SHARDS.map(({ sha256 }) => sha256);

/** A site and a cache. `open` checks the bytes that it gets, and tells what getting them took. */
function start(t) {
  const [cache, fetched, digest] = [new Map(), [], t.mock.method(crypto.subtle, "digest")];
  const platform = {
    fetch: async (url) => new Response(FILES[fetched[fetched.push(url.at(-1)) - 1]]),
    downloads: {
      get: async (key) => cache.get(key)?.slice(),
      put: async (key, bytes) => void cache.set(key, bytes.slice()),
      delete: async (key) => void cache.delete(key),
      exclusive: (_, work) => work(),
    },
  };
  async function open() {
    digest.mock.resetCalls();
    const [call, read] = [{ signal: new AbortController().signal, notify() {} }, []];
    for await (const bytes of readShards(platform, "https://site.test/", "base", SHARDS, call)) {
      read.push(Buffer.from(bytes));
    }
    assert.deepEqual(read, Object.values(FILES));
    return { fetched: fetched.splice(0).join(""), hashed: digest.mock.callCount() };
  }
  return { cache, open };
}

test("a shard's SHA-256 is taken once, as it arrives", async (t) => {
  const { open } = start(t);
  assert.deepEqual(await open(), { fetched: "ab", hashed: 2 });
  assert.deepEqual(await open(), { fetched: "", hashed: 0 });
});

test("a cached shard is fetched again if a bit flips, it is cut, or it is another's", async (t) => {
  const { cache, open } = start(t);
  await open();
  for (const at of [0, 7, 500, 991, 992, 1002, 1003, cache.get(A).length - 1]) {
    cache.get(A)[at] ^= 0x80;
    assert.equal((await open()).fetched, "a", `a flip at ${at}`);
  }
  for (const damaged of [cache.get(A).slice(0, 500), cache.get(B), new Uint8Array(1019)]) {
    cache.set(A, damaged);
    assert.equal((await open()).fetched, "a");
  }
});

test("shards that release 0.1.0 cached are hashed once more, and fetched only if damaged", async (t) => {
  const { cache, open } = start(t);
  cache.set(A, new Uint8Array(FILES.a)).set(B, new Uint8Array(FILES.b).fill(0, 9, 30));
  assert.equal((await open()).fetched, "b");
  assert.deepEqual(await open(), { fetched: "", hashed: 0 });
});

test("a packed folder is checked by its checksums, and by SHA-256 where it has none", async (t) => {
  const [folder, digest] = [await scratchFolder(t), t.mock.method(crypto.subtle, "digest")];
  const summed = { ...SHARDS[0], checksum: checksumOf(new Uint8Array(FILES.a), SHARDS[0]) };
  async function hashesToRead(shard, bytes) {
    await writeFile(`${folder}/a`, bytes);
    digest.mock.resetCalls();
    const call = { signal: new AbortController().signal, notify() {} };
    const [platform, url] = [{ fetch: fetchAnywhere, readLocalShard }, pathToFileURL(folder)];
    const { value } = await readShards(platform, `${url}/`, "base", [shard], call).next();
    assert.deepEqual(Buffer.from(value), FILES.a);
    return digest.mock.callCount();
  }
  assert.equal(await hashesToRead(summed, FILES.a), 0);
  assert.equal(await hashesToRead(SHARDS[0], FILES.a), 1);
  const flipped = FILES.a.map((byte, at) => (at === 500 ? byte ^ 1 : byte));
  for (const damaged of [flipped, FILES.a.subarray(0, 1002), FILES.b]) {
    await assert.rejects(hashesToRead(summed, damaged), { code: "model_corrupt" });
  }
});
