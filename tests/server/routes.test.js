import assert from "node:assert/strict";
import { get } from "node:http";
import { after, test } from "node:test";
import { writeFile } from "node:fs/promises";
import * as schemas from "../../pkg/src/server/schemas.ts";
import { cli, DOCUMENTS, NOTICE } from "../support/node.js";
import { scratchFolder } from "../support/paths.js";
import { metric, mockApi, readAudit, startServer, until } from "../support/server.js";

const { url, post } = await startServer({ after }, ["--docs", DOCUMENTS]);

test("each route takes a batch row, and gives what its OpenAPI document says", async () => {
  const answer = schemas.ANSWER.parse((await post("/v1/ask", { id: 1, question: NOTICE })).body);
  assert.deepEqual([answer.id, answer.sentences[0].citations[0].source], [1, "home/lease.md"]);
  const found = schemas.FOUND.parse((await post("/v1/search", { query: "boat", k: 1 })).body);
  assert.deepEqual(
    found.passages.map(({ source }) => source),
    ["travel/ferry.txt"],
  );
  const row = { claim: "The sky is blue.", passage: "The sky is blue." };
  assert.equal(
    schemas.VERIFICATION.parse((await post("/v1/verify", row)).body).sentences[0].finding,
    "supported",
  );

  const { paths } = await (await fetch(`${url}/openapi.json`)).json();
  for (const [route, methods] of Object.entries(paths)) {
    const status = methods.post
      ? (await post(route, {})).status
      : (await fetch(url + route)).status;
    assert.equal(status, methods.post ? 400 : 200, route);
  }
});

test("it streams the loop's events, and then the result", async () => {
  const headers = { accept: "text/event-stream" };
  const { body } = await post("/v1/ask", { question: NOTICE }, { headers });
  const events = [...body.matchAll(/^event: (\w+)\ndata: (.*)\n\n/gm)];
  assert.match(events.map(([, name]) => name).join(" "), /^step .*draft .*sentence result$/);
  assert.match(JSON.parse(events.at(-1)[2]).text, /30 days/);
  assert.equal((await post("/v1/ask", { question: " " }, { headers })).status, 400);
});

test("a bad request gets a status and a message that name the cause", async () => {
  const cases = [
    ["/v1/ask", "{", 400, /not JSON/],
    ["/v1/ask", { question: 5 }, 400, /question.*string/],
    ["/v1/ask", { question: "x".repeat(1001) }, 413, /1000/],
    ["/v1/ask", { question: NOTICE, limits: { beam: 99 } }, 400, /limits\.beam/],
    ["/v1/search", { query: "x", filter: { domains: "home" } }, 400, /domains/],
    ["/v1/search", Array(17).fill({ query: "x" }), 400, /16/],
    ["/v1/verify", { claim: "x".repeat(1_000_000) }, 413, /1000000 bytes/],
    ["/healthz", {}, 405, /GET/],
    ["/v2", {}, 404, /openapi/],
  ];
  for (const [route, row, status, message] of cases) {
    const response = await post(route, row);
    assert.equal(response.status, status, message.source);
    assert.match(response.body.error.message, message);
  }
});

test("the metrics count tokens, retrievals, outcomes, cache hits and latency", async () => {
  const names = [
    'reflection_tokens_total{token="[Retrieval]"}',
    'retrievals_per_question_bucket{le="1"}',
    'outcomes_total{outcome="answered"}',
    "cache_hits_total",
    'request_seconds_count{route="/v1/ask"}',
    'requests_total{route="/v1/ask",status="200"}',
  ];
  await post("/v1/ask", { question: NOTICE });
  const read = () => Promise.all(names.map((name) => metric(url, name)));
  const before = await read();
  await post("/v1/ask", { question: NOTICE });
  for (const [at, value] of (await read()).entries()) assert.ok(value > before[at], names[at]);
});

test("with no issuer it serves this machine alone", async () => {
  assert.match(url, /^http:\/\/127\.0\.0\.1:/);
  const wide = await cli(["serve", "--docs", DOCUMENTS, "--host", "0.0.0.0"]);
  assert.match(wide.stderr, /--issuer URL, or --allow-anonymous/);
  const headers = { origin: "https://elsewhere.example" };
  assert.equal((await post("/v1/search", { query: "rent" }, { headers })).status, 403);
  const renamed = await new Promise((resolve) =>
    get(`${url}/healthz`, { headers: { host: "elsewhere.example" } }, resolve),
  );
  assert.equal(renamed.resume().statusCode, 403);
});

test("a wrong setting ends the command, though it was to watch a folder", async () => {
  const { status, stderr } = await cli(["serve", "--docs", DOCUMENTS, "--watch", "--queue", "-1"]);
  assert.deepEqual([status, /queue is -1/.test(stderr)], [1, true]);
});

test("a full queue refuses, a client that leaves frees its place, and shutdown drains", async (t) => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const slow = await mockApi(t, () => released.then(() => []));
  const folder = await scratchFolder(t);
  const source = { name: "slow", type: "http", url: `${slow.url}?q={query}`, timeoutMs: 100_000 };
  await writeFile(`${folder}/sources.json`, JSON.stringify({ sources: [source] }));
  const server = await startServer(t, [
    ...["--docs", DOCUMENTS, "--sources", `${folder}/sources.json`, "--audit", `${folder}/audit`],
    ...["--concurrency", "1", "--queue", "1"],
  ]);
  const ask = (options) => server.post("/v1/ask", { question: NOTICE }, options);
  const waiting = (count) =>
    until(async () => (await metric(server.url, "requests_waiting")) === count);

  const [first, second] = [new AbortController(), new AbortController()];
  ask({ signal: first.signal, headers: { accept: "text/event-stream" } }).catch(() => undefined);
  await until(() => slow.requests.length === 1);
  ask({ signal: second.signal }).catch(() => undefined);
  await waiting(1);
  const refused = await ask();
  assert.equal(refused.status, 429);
  assert.match(refused.headers.get("retry-after"), /^[1-9]\d*$/);

  second.abort();
  await waiting(0);
  const kept = [ask()];
  first.abort();
  await until(() => slow.requests.length === 2);
  kept.push(ask());
  await waiting(1);
  server.child.kill("SIGTERM");
  await until(() => server.log.includes("Finishing"));
  release();
  for (const { body } of await Promise.all(kept)) assert.match(body.text, /30 days/);
  assert.deepEqual(await server.exited, [0, null]);
  const ends = (await readAudit(`${folder}/audit`)).filter(({ event }) => event === "end");
  assert.deepEqual(
    ends.map(({ outcome }) => outcome),
    ["aborted", "answered", "answered"],
  );
});
