import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { readdir, readFile, stat } from "node:fs/promises";
import { request as forward } from "node:http";
import { test } from "node:test";
import { promisify } from "node:util";
import { fetchSource } from "../../pkg/src/node/pack/hub.ts";
import { inRepository, scratchFolder, SMALL } from "../support/paths.js";
import { listen } from "../support/server.js";

const bytes = randomBytes(300_000);
const sha256 = createHash("sha256").update(bytes).digest("hex");
const source = {
  repository: "a/b",
  revision: "c",
  files: { weights: { bytes: bytes.length, sha256 } },
};

/** The machine's own settings would send these requests elsewhere. */
const OUTSIDE = /^(HF_|(https?|all|no)_proxy$)/i;

/** Fetches from a hub that gives `replies` in turn, and the last from then on. */
async function fetchFrom(t, replies, variables = () => ({})) {
  const [requests, progress] = [[], []];
  const { url } = await listen(t, (request, response) => {
    const reply = replies[Math.min(requests.push(request), replies.length) - 1];
    reply(response, Number(/\d+/.exec(request.headers.range)?.[0] ?? 0));
  });
  for (const name of Object.keys(process.env)) if (OUTSIDE.test(name)) delete process.env[name];
  Object.assign(process.env, { HF_ENDPOINT: url }, variables(url));
  const folder = await scratchFolder(t);
  const call = { signal: new AbortController().signal, notify: ({ done }) => progress.push(done) };
  const error = await fetchSource(source, folder, call).catch((error) => error);
  const ranges = requests.map(({ headers }) => headers.range);
  const isWhole = bytes.equals(await readFile(`${folder}/weights`).catch(() => Buffer.of()));
  return { folder, requests, ranges, progress, error, isWhole };
}

/** Skips the waits between attempts, and gives their lengths. */
function skipWaits(t) {
  const [waits, { setTimeout }] = [[], globalThis];
  t.mock.method(globalThis, "setTimeout", (callback, ms, ...rest) => {
    const isWait = new Error().stack.includes("es-toolkit");
    if (isWait) waits.push(ms);
    return setTimeout(callback, isWait ? 0 : ms, ...rest);
  });
  return waits;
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

for (const [name, cut] of Object.entries({
  drops: (response) => response.socket.end(),
  "ends early, with no length to show it": (response) => response.end(),
})) {
  test(`a download that ${name}, fifteen times, is finished if each got further`, async (t) => {
    skipWaits(t);
    const piece = (response, start) => {
      response.writeHead(start > 0 ? 206 : 200);
      response.write(bytes.subarray(start, start + 20_000), () => setTimeout(cut, 30, response));
    };
    const { isWhole, requests } = await fetchFrom(t, [piece]);
    assert.ok(isWhole && requests.length >= 15);
  });
}

test("a hub that falls silent, before its headers or in a file, is asked again", async (t) => {
  skipWaits(t);
  const stalling = (response) => response.writeHead(200).write(bytes.subarray(0, 1000));
  const impatient = () => ({ HF_HUB_DOWNLOAD_TIMEOUT: "1" });
  const { isWhole, ranges } = await fetchFrom(t, [() => undefined, stalling, rest], impatient);
  assert.ok(isWhole);
  assert.equal(ranges.at(-1), "bytes=1000-");

  const { error } = await fetchFrom(t, [() => undefined], () => ({
    HF_HUB_DOWNLOAD_TIMEOUT: "0.1",
  }));
  assert.match(error.message, /nothing arrived for 0.1 s\. Run again to resume/);
});

test("a busy hub is left alone for as long as it asks, or the wait is named", async (t) => {
  const waits = skipWaits(t);
  const busy = (status, headers) => (response) => response.writeHead(status, headers).end();
  const inAMinute = (response) =>
    busy(503, { "retry-after": new Date(Date.now() + 61_000).toUTCString() })(response);
  const limited = busy(429, { ratelimit: '"resolvers";r=0;t=55' });
  const replies = [busy(429, { "retry-after": 20 }), limited, inAMinute, whole];
  assert.ok((await fetchFrom(t, replies)).isWhole);
  assert.deepEqual(waits.slice(0, 2), [20_000, 55_000]);
  assert.ok(waits[2] > 30_000 && waits[2] <= 61_000);

  const { error, requests } = await fetchFrom(t, [busy(429, { "retry-after": 3600 })]);
  assert.match(error.message, /429, and asks for a wait of 3600 s/);
  assert.equal(requests.length, 1);
});

test("HF_ENDPOINT may end in a slash", async (t) => {
  const { requests } = await fetchFrom(t, [whole], (url) => ({ HF_ENDPOINT: `${url}/mirror/` }));
  assert.equal(requests[0].url, "/mirror/a/b/resolve/c/weights");
});

test("HF_TOKEN goes to the hub, but not where it redirects, nor into a message", async (t) => {
  const tokens = [];
  const store = await listen(t, ({ headers }, response) => {
    tokens.push(headers.authorization);
    whole(response);
  });
  const redirecting = (response) => response.writeHead(302, { location: store.url }).end();
  const { isWhole, requests } = await fetchFrom(t, [redirecting], () => ({ HF_TOKEN: "hf_x\n" }));
  assert.deepEqual(
    [isWhole, requests[0].headers.authorization, tokens],
    [true, "Bearer hf_x", [undefined]],
  );

  const refusing = (response) => response.writeHead(401).end();
  assert.match((await fetchFrom(t, [refusing])).error.message, /401.*set HF_TOKEN/);
  const { error } = await fetchFrom(t, [whole], () => ({ HF_TOKEN: "hf_\nsecret" }));
  assert.equal(error.code, "invalid_input");
  assert.doesNotMatch(error.message, /secret/);
});

test("the proxy variables are followed, with a password, and NO_PROXY is spared", async (t) => {
  skipWaits(t);
  const seen = [];
  const proxy = await listen(t, ({ url, headers }, response) => {
    seen.push(headers["proxy-authorization"]);
    forward(url, (reply) => reply.pipe(response.writeHead(reply.statusCode))).end();
  });
  proxy.server.on("connect", ({ url }, socket) => {
    seen.push(url);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  const http_proxy = proxy.url.replace("http://", "ana:pass@");
  assert.ok((await fetchFrom(t, [whole], () => ({ http_proxy }))).isWhole);
  assert.deepEqual(seen.splice(0), [`Basic ${btoa("ana:pass")}`]);

  assert.ok((await fetchFrom(t, [whole], () => ({ http_proxy, NO_PROXY: "127.0.0.1" }))).isWhole);
  assert.deepEqual(seen, []);

  const secure = (url) => ({ HTTPS_PROXY: proxy.url, HF_ENDPOINT: url.replace("http", "https") });
  const { error } = await fetchFrom(t, [whole], secure);
  assert.equal(seen[0], new URL(process.env.HF_ENDPOINT).host);
  assert.match(error.message, /Proxy response \(403\)/);
});

test("the command line, as it is bundled, goes through a proxy", async (t) => {
  const hub = await listen(t, (_, response) => response.writeHead(404).end());
  const proxy = await listen(t, (_, response) => response.writeHead(403).end());
  const XDG_CACHE_HOME = await scratchFolder(t);
  const env = {
    PATH: process.env.PATH,
    XDG_CACHE_HOME,
    HF_ENDPOINT: hub.url,
    HTTP_PROXY: proxy.url,
  };
  const command = [inRepository("pkg/dist/cli.js"), "model", "pack", "small"];
  await assert.rejects(
    promisify(execFile)(process.execPath, command, { env }),
    /Cannot download .*answered 403/,
  );
});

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
