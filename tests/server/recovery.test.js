import assert from "node:assert/strict";
import { once } from "node:events";
import { rename } from "node:fs/promises";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { after, test } from "node:test";
import { getRequestListener } from "@hono/node-server";
import { createHandler } from "selfrag/edge";
import { startIssuer } from "../support/issuer.js";
import { cli, DOCUMENTS } from "../support/node.js";
import { scratchFolder, SMALL } from "../support/paths.js";
import { listen, parseLines, poster, startServer } from "../support/server.js";

const folder = await scratchFolder({ after });
const library = `${folder}/all.selfrag`;
await cli(["index", DOCUMENTS, "--out", library, "--model", SMALL]);

const search = async ({ post }) => (await post("/v1/search", { query: "rent" })).status;
const health = async ({ url }) => (await fetch(`${url}/healthz`)).status;

async function startHandler(t, options) {
  const handler = createHandler({ model: SMALL, library, searchOnly: true, ...options });
  t.after(handler.close);
  await handler.ready();
  const { url } = await listen(
    t,
    getRequestListener(handler.fetch, { overrideGlobalObjects: false }),
  );
  return { handler, url, post: poster(url) };
}

test("in an overlapping restart both servers write one chain, and /healthz follows the log", async (t) => {
  const audit = `${folder}/audit.jsonl`;
  const start = () => startServer(t, ["--library", library, "--search-only", "--audit", audit]);
  const [old, fresh] = await Promise.all([start(), start()]);
  const load = Array.from({ length: 40 }, (_, at) => search(at % 2 ? old : fresh));
  assert.deepEqual(new Set(await Promise.all(load)), new Set([200]));
  assert.equal(await search(old), 200);
  old.child.kill("SIGTERM");
  await old.exited;
  assert.deepEqual([await health(fresh), await search(fresh)], [200, 200]);
  assert.match((await cli(["audit", "verify", audit])).stdout, /^126 lines, unbroken/);

  await rename(audit, `${audit}.away`);
  assert.deepEqual([await health(fresh), await search(fresh)], [503, 503]);
  await rename(`${audit}.away`, audit);
  assert.deepEqual([await health(fresh), await search(fresh)], [200, 200]);
  assert.match((await cli(["audit", "verify", audit])).stdout, /^130 lines, unbroken/);
});

test("/healthz fails while the log's disk is full, and recovers with no search to prompt it", async (t) => {
  t.mock.method(console, "error", () => undefined);
  let [isFull, log] = [false, ""];
  const audit = (lines) => (isFull ? Promise.reject(new Error("disk full")) : (log += lines));
  const server = await startHandler(t, { audit });
  isFull = true;
  assert.deepEqual([await search(server), await health(server)], [503, 503]);
  isFull = false;
  assert.deepEqual([await health(server), await health(server)], [200, 200]);
  assert.deepEqual(
    parseLines(log).map(({ event }) => event),
    ["resumed"],
  );
});

test("a flood without tokens takes a few lines of the log, is counted whole, and hides nothing", async (t) => {
  const issuer = await startIssuer(t);
  let log = "";
  const server = await startHandler(t, { issuer: issuer.url, audit: (lines) => (log += lines) });
  for (let count = 0; count < 200; count++) assert.equal(await search(server), 401);
  await server.post("/v1/search", { query: "rent" }, { token: await issuer.sign({ exp: 1 }) });
  await server.handler.close();
  assert.deepEqual(
    parseLines(log).map(({ reason, count }) => [/none|expired/.exec(reason)[0], count]),
    [...Array(10).fill(["none", undefined]), ["expired", undefined], ["none", 190]],
  );
});

test("an upload that stalls or never ends is refused, and its connection is closed", async (t) => {
  const server = await startHandler(t, { timeoutMs: 1500 });
  for (const [headers, sent, status, code] of [
    [{ "content-length": 100 }, '{"query":', 408, "timeout"],
    [{ "transfer-encoding": "chunked" }, '{"query":', 408, "timeout"],
    [{ "transfer-encoding": "chunked" }, " ".repeat(1_000_001), 413, "too_large"],
  ]) {
    const upload = request(`${server.url}/v1/search`, { method: "POST", headers });
    const closed = once(upload, "close");
    upload.write(sent);
    const [response] = await once(upload, "response");
    assert.deepEqual([response.statusCode, (await json(response)).error.code], [status, code]);
    await closed;
  }
});
