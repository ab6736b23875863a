import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { SelfRag } from "selfrag";
import { LEASE, NOTICE, open } from "../support/node.js";
import { SMALL } from "../support/paths.js";
import { mockApi } from "../support/server.js";

const model = await SelfRag.open({ model: SMALL });
after(() => model.close());

const WIFI = "What is the password of the guest network?";
const NOTE = {
  text: "The password of the guest network is otter42.",
  source: "it/wifi",
  version: "7",
};
const wiki = (more) => ({ name: "wiki", search: () => [NOTE], ...more });
const sha256 = (text) => createHash("sha256").update(text).digest("hex");

async function withLease(t, options) {
  const rag = await open(t, { model, ...options });
  await rag.add(LEASE);
  return rag;
}

test("a citation names its source, its document's version and its passage's hash", async (t) => {
  const rag = await withLease(t, { sources: [wiki({ domain: "it" })] });
  const remote = await rag.ask(WIFI).answer;
  assert.match(remote.text, /otter42/);
  const { origin, domain, source, version, hash, quote } = remote.sentences[0].citations[0];
  assert.deepEqual(
    { origin, domain, source, version, hash, text: quote },
    { origin: "wiki", domain: "it", hash: sha256(NOTE.text), ...NOTE },
  );
  const { sentences, passages } = await rag.ask(NOTICE).answer;
  const [local] = sentences[0].citations;
  assert.deepEqual(
    [local.origin, local.domain, local.hash],
    ["library", "home", sha256(passages[0].text)],
  );
  assert.match(local.version, /^[\da-f]{64}$/);
});

test("sources are asked side by side, and one that fails or hangs is named", async (t) => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const sources = [
    wiki({ search: () => released.then(() => [NOTE]), timeoutMs: 60_000 }),
    { name: "broken", search: () => (release(), Promise.reject(new Error("no index"))) },
    { name: "stuck", search: () => new Promise(() => undefined), timeoutMs: 50 },
    { name: "odd", search: () => [{ body: "It has another field." }] },
  ];
  const rag = await withLease(t, { sources });
  const [run, steps] = [rag.ask(WIFI), []];
  for await (const { type, ...step } of run) if (type === "step") steps.push(step);
  const { text, trace } = await run.answer;
  assert.match(text, /otter42/);
  assert.deepEqual(trace, steps);
  const failed = trace.filter(({ step }) => step === "unavailable");
  assert.deepEqual(Object.fromEntries(failed.map(({ origin, error }) => [origin, error])), {
    broken: "no index",
    odd: "its results have no text",
    stuck: "it took more than 50 ms",
  });
  assert.equal((await rag.search(WIFI)).unavailable.length, 3);
});

test("when no source answers, that is an error and not an absence", async (t) => {
  const down = await mockApi(t, () => 503);
  const rag = await open(t, { model, sources: [{ name: "far", type: "selfrag", url: down.url }] });
  await assert.rejects(rag.ask(WIFI).answer, { code: "source_unavailable", message: /far.*503/ });
});

test("a fallback is asked only when nothing nearer answers", async (t) => {
  const asked = [];
  const search = (query) => (asked.push(query), [NOTE]);
  const rag = await withLease(t, { sources: [wiki({ search, fallback: true })] });
  assert.match((await rag.ask(NOTICE).answer).text, /30 days/);
  assert.deepEqual(asked, []);
  assert.match((await rag.ask(WIFI).answer).text, /otter42/);
  assert.deepEqual(asked, [WIFI]);
});

test("an HTTP API gets the query as text, and a long result is cut at true offsets", async (t) => {
  const long = `${"Café 😀 opens at nine. ".repeat(200)}${NOTE.text}`;
  const api = await mockApi(t, () => ({ hits: { all: [{ _id: 12, doc: { body: long } }] } }));
  const shape = { type: "http", results: "hits.all", fields: { text: "doc.body", source: "_id" } };
  const sources = [
    { ...shape, name: "get", url: `${api.url}/?q={query}&size={k}` },
    { ...shape, name: "post", url: api.url, body: { match: "{query}", size: "{k}" } },
  ];
  const query = 'guest network"}&size=999 {k} $&';
  const { passages } = await (await open(t, { model, sources })).search(query, { k: 2 });
  const [get, post] = api.requests.toSorted((a, b) => a.body.length - b.body.length);
  assert.deepEqual(Object.fromEntries(get.url.searchParams), { q: query, size: "2" });
  assert.deepEqual(JSON.parse(post.body), { match: query, size: 2 });
  const [{ text, start, end, source }] = passages;
  assert.match(text, /otter42/);
  assert.deepEqual([long.slice(start, end), source, text.length < 900], [text, "12", true]);
});

test("the claims of a text go to another server in one batch", async (t) => {
  const api = await mockApi(t, ({ body }) => JSON.parse(body).map(() => ({ passages: [NOTE] })));
  const rag = await open(t, { model, sources: [{ name: "far", type: "selfrag", url: api.url }] });
  const { sentences } = await rag.verify("The password is otter42. It is for guests. It is new.");
  assert.deepEqual(
    sentences.map(({ citations }) => citations[0].origin),
    ["far", "far", "far"],
  );
  assert.ok(api.requests.length < 3);
});

test("a token is kept for its identity and domain, and renewed when it expires or is refused", async (t) => {
  const [asked, refused] = [[], new Set()];
  let expiresIn = 600;
  const credentials = ({ domain, identity }) => ({
    token: `token-${asked.push([identity.sub, domain])}`,
    expiresIn,
  });
  const api = await mockApi(t, ({ headers }) =>
    refused.has(headers.authorization) ? 401 : [NOTE],
  );
  const sources = [{ name: "wiki", domain: "it", type: "http", url: `${api.url}?q={query}` }];
  const rag = await open(t, { model, sources, credentials, identity: { sub: "a" } });
  const search = (sub) => rag.search(WIFI, sub && { identity: { sub } });
  for (const sub of [undefined, "b", "a"]) await search(sub);
  refused.add("Bearer token-1");
  expiresIn = 0.01;
  await search();
  await sleep(20);
  await search();
  const sent = api.requests.map(({ headers }) => headers.authorization.at(-1));
  assert.equal(sent.join(""), "121134");
  assert.equal(asked.join(" "), "a,it b,it a,it a,it");
});

test("no credential reaches an answer or the audit log, even by way of a failure", async (t) => {
  let log = "";
  const leak = (_, { token }) => Promise.reject(new Error(`bad token ${token}`));
  const rag = await withLease(t, {
    sources: [wiki({ search: leak }), wiki({ name: "vault" })],
    identity: { sub: "a", token: "SECRET-own" },
    credentials: ({ source }) =>
      source === "wiki" ? { token: "SECRET-scoped" } : Promise.reject(new Error("SECRET-key")),
    audit: { to: (lines) => (log += lines), withText: true },
  });
  const answer = JSON.stringify(await rag.ask(NOTICE).answer);
  assert.match(answer, /bad token \[token\]/);
  assert.match(answer, /no credential could be had/);
  assert.doesNotMatch(answer + log, /SECRET/);
});

test("an abort reaches a source, and the next question is answered", async (t) => {
  const controller = new AbortController();
  let seen;
  function search(_, { signal }) {
    if (seen) return [NOTE];
    seen = signal;
    controller.abort();
    return new Promise(() => undefined);
  }
  const rag = await open(t, { model, sources: [wiki({ search })] });
  await assert.rejects(rag.ask(WIFI, { signal: controller.signal }).answer, { code: "aborted" });
  assert.ok(seen.aborted);
  assert.match((await rag.ask(WIFI).answer).text, /otter42/);
});

test("a source that cannot work is refused by name", async () => {
  const cases = [
    [[wiki(), wiki()], /name of its own/],
    [[{ name: "x", type: "ftp" }], /"x" needs a search function/],
    [[{ name: "x", type: "http", url: "http://localhost/{query}" }], /after the \?/],
    [[{ name: "x", type: "selfrag", url: "localhost" }], /http\(s\) URL/],
    [[wiki({ timeoutMs: -1 })], /timeoutMs/],
  ];
  for (const [sources, message] of cases) {
    await assert.rejects(SelfRag.open({ model, sources }), { code: "invalid_input", message });
  }
});
