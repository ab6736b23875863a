import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import { test } from "node:test";
import { readShards } from "../../pkg/src/engine/models/shards.ts";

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
