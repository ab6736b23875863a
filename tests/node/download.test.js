import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import { readdir, readFile, stat } from "node:fs/promises";
import { test } from "node:test";
import { fetchSource } from "../../pkg/src/node/pack/hub.ts";
import { serveFolders } from "../../tools/static.js";
import { scratchFolder, SMALL } from "../support/paths.js";

const bytes = randomBytes(300_000);
const sha256 = createHash("sha256").update(bytes).digest("hex");
const source = {
  repository: "a/b",
  revision: "c",
  files: { weights: { bytes: bytes.length, sha256 } },
};

/** Fetches from a hub that gives `replies` in turn. */
async function fetchFrom(t, replies) {
  const [ranges, progress] = [[], []];
  const intercept = (request, response) => {
    ranges.push(request.headers.range);
    replies.shift()(response, Number(/\d+/.exec(request.headers.range)?.[0] ?? 0));
    return true;
  };
  const hub = await serveFolders({}, { intercept });
  t.after(hub.close);
  process.env.HF_ENDPOINT = hub.url.slice(0, -1);
  const folder = await scratchFolder(t);
  const call = { signal: new AbortController().signal, notify: ({ done }) => progress.push(done) };
  const error = await fetchSource(source, folder, call).catch((error) => error);
  return { folder, ranges, progress, error };
}

const failing = (response) => response.writeHead(500).end();
const whole = (response) => response.end(bytes);
const rest = (response, start) => response.writeHead(206).end(bytes.subarray(start));
const dropping = (response) => {
  response.writeHead(200, { "content-length": bytes.length });
  response.write(bytes.subarray(0, 120_000), () => setTimeout(() => response.destroy(), 300));
};

for (const [name, last] of Object.entries({
  "is resumed": rest,
  "starts again if the range is ignored": whole,
})) {
  test(`a dropped download ${name}, and progress never runs backwards`, async (t) => {
    const { folder, ranges, progress } = await fetchFrom(t, [failing, dropping, last]);
    assert.deepEqual(await readFile(`${folder}/weights`), bytes);
    assert.match(ranges[2], /^bytes=[1-9]\d*-$/);
    assert.deepEqual(
      progress,
      progress.toSorted((a, b) => a - b),
    );
  });
}

test("a page in the place of the weights is refused, and not kept", async (t) => {
  const { folder, error } = await fetchFrom(t, [
    (response) => response.end("<html>Sign in</html>"),
  ]);
  assert.equal(error.code, "model_corrupt");
  assert.deepEqual(await readdir(folder), []);
});

test("a packed folder's shards fit a static host, and join into one GGUF file", async () => {
  const { generator, embedder, reranker } = JSON.parse(await readFile(`${SMALL}/manifest.json`));
  for (const { shards } of [generator, embedder, reranker]) {
    assert.equal((await readFile(`${SMALL}/${shards[0].file}`)).toString("latin1", 0, 4), "GGUF");
    for (const { file } of shards) assert.ok((await stat(`${SMALL}/${file}`)).size <= 25 * 2 ** 20);
  }
});
