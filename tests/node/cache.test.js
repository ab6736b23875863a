// The index that `--docs` keeps in the user's cache.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { test } from "node:test";
import { project } from "../support/folders.js";
import { poster, until } from "../support/server.js";

const FILES = { "docs/code.txt": "The door code is 4711.", "docs/rent.txt": "The rent is 950." };
const SEARCH = ["search", "door code", "--docs", "docs", "--keywords"];
const INDEXES = ".cache/selfrag/indexes";

async function contentsOf(folder, part = "") {
  const names = (await readdir(folder, { recursive: true })).filter((it) => it.includes(part));
  const read = (name) => readFile(`${folder}/${name}`, "latin1").catch(() => "");
  return (await Promise.all(names.map(read))).join();
}

test("a second question embeds nothing, and the index is the user's alone", async (t) => {
  const { at, run } = await project(t, FILES);
  await run("search", "door code", "--docs", "docs");
  const stored = await contentsOf(at(INDEXES), "library");
  assert.match((await run("search", "way in", "--docs", at("docs"))).stdout, /4711/);
  // Vectors that were made again would be stored under a new number.
  assert.equal(await contentsOf(at(INDEXES), "library"), stored);
  await run("search", "way in", "--docs", "docs/rent.txt", "--no-cache");
  assert.equal((await readdir(at(INDEXES))).length, 1);

  for (const name of await readdir(at(INDEXES), { recursive: true })) {
    assert.equal((await stat(at(`${INDEXES}/${name}`))).mode & 0o077, 0, name);
  }
});

test("what is changed or deleted leaves the cache, and one command clears it", async (t) => {
  const { at, run, write } = await project(t, { ...FILES, "other/gym.txt": "The gym is free." });
  await run(...SEARCH);
  await run("search", "gym", "--docs", "other");
  assert.match(await contentsOf(at(INDEXES)), /rent is 950/);
  assert.match(await contentsOf(at(INDEXES)), /gym is free/);

  await write({ "docs/code.txt": "The door code is 2580." });
  await rm(at("docs/rent.txt"));
  await rm(at("other"), { recursive: true });
  assert.match((await run(...SEARCH)).stdout, /2580/);
  assert.doesNotMatch(await contentsOf(at(INDEXES)), /is 4711|rent|gym/);

  assert.equal((await run("cache", "clear")).status, 0);
  assert.deepEqual(await readdir(at(INDEXES)), []);
});

test("a cache that is damaged, or cannot be written, does not stop the answer", async (t) => {
  const { at, run } = await project(t, FILES);
  await run(...SEARCH);
  const [key] = await readdir(at(INDEXES));
  await writeFile(at(`${INDEXES}/${key}/library/manifest`), "not a manifest");
  assert.match((await run(...SEARCH)).stdout, /4711/);

  await rm(at(".cache"), { recursive: true });
  await writeFile(at(".cache"), "a file in the way");
  const { stdout, stderr } = await run(...SEARCH);
  assert.match(stdout, /4711/);
  assert.match(stderr, /Cannot keep an index/);
});

test("eval keeps no index", async (t) => {
  const { at, run } = await project(t, { ...FILES, "rows.jsonl": '{"question": "hi there"}' });
  assert.equal((await run("eval", "rows.jsonl", "--docs", "docs")).status, 0);
  assert.equal(existsSync(at(INDEXES)), false);
});

test("serve --watch answers from the files as they are now", async (t) => {
  const { at, start, run, write } = await project(t, FILES);
  const server = start("serve", "--docs", "docs", "--watch", "--search-only", "--port", "0");
  await server.says(/Listening on \S+\n/);
  const post = poster(/http\S+/.exec(server.stdout)[0]);
  const finds = (wanted) =>
    until(async () => {
      const { status, body } = await post("/v1/search", { query: "door code" });
      assert.equal(status, 200);
      return body.passages.map(({ source, text }) => `${source}: ${text}`).join() === wanted;
    });
  await rm(at("docs/rent.txt"));
  await write({ "docs/code.txt": "The door code is 2580." });
  await finds("code.txt: The door code is 2580.");

  assert.match((await run("cache", "clear")).stderr, /open in process/);
  await rename(at("docs"), at("unplugged"));
  await server.says(/Cannot read docs/);
  await finds("code.txt: The door code is 2580.");
  await rename(at("unplugged/code.txt"), at("unplugged/door.txt"));
  await rename(at("unplugged"), at("docs"));
  await finds("door.txt: The door code is 2580.");
  server.child.kill("SIGTERM");
  assert.equal((await server.ended).status, 0);
});
