import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { after, test } from "node:test";
import { decodeJwt, generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import { createHandler } from "selfrag/edge";
import { startIssuer, TEAM_POLICY } from "../support/issuer.js";
import { DOCUMENTS, NOTICE } from "../support/node.js";
import { scratchFolder } from "../support/paths.js";
import { mockApi, poster, readAudit, startServer } from "../support/server.js";

const [issuer, folder] = await Promise.all([startIssuer({ after }), scratchFolder({ after })]);
const [home, travel] = await Promise.all(["home", "travel"].map(issuer.tokenFor));
const [audit, policy] = [`${folder}/audit.jsonl`, `${folder}/policy.cedar`];
// As Notepad saves it.
await writeFile(policy, `\uFEFF${TEAM_POLICY.replaceAll("\n", "\r\n")}`);
const guarded = ["--docs", DOCUMENTS, "--policy", policy];
const server = await startServer({ after }, [...guarded, "--issuer", issuer.url, "--audit", audit]);

test("two identities ask the same, in both orders, and each gets only what its domain holds", async () => {
  const ask = async (token, question) =>
    (await server.post("/v1/ask", { question }, { token })).body;
  for (const [question, order] of [
    [NOTICE, [home, travel]],
    ["How much notice does the tenant have to give?", [travel, home]],
  ]) {
    const answers = new Map();
    for (const token of order) answers.set(token, await ask(token, question));
    assert.match(answers.get(home).text, /30 days/);
    assert.doesNotMatch(JSON.stringify(answers.get(home)), /ferry|travel/i);
    assert.equal(answers.get(travel).outcome, "not_found");
    assert.doesNotMatch(JSON.stringify(answers.get(travel)), /30 days|lease|home/i);
  }
  const row = { query: "rent", filter: { domain: "home" }, identity: { sub: "home" } };
  assert.deepEqual((await server.post("/v1/search", row, { token: travel })).body.passages, []);
});

test("a bad token gets 401 and a line in the audit log, which never holds a token", async () => {
  const stranger = (await generateKeyPair("RS256")).privateKey;
  const shared = new SignJWT(decodeJwt(home)).setProtectedHeader({ alg: "HS256", kid: "first" });
  const cases = [
    [await issuer.sign({ exp: 1 }), /expired/],
    [await issuer.sign({ exp: undefined }), /exp is wrong/],
    [await issuer.sign({ aud: "mail" }), /aud is wrong/],
    [await issuer.sign({ iss: "https://other.example" }), /iss is wrong/],
    [await issuer.sign({}, stranger), /did not sign/],
    [new UnsecuredJWT(decodeJwt(home)).encode(), /did not sign/],
    [await shared.sign(Buffer.from(issuer.jwks.keys[0].n)), /did not sign/],
    ["garbage", /did not sign/],
    [undefined, /there is none/],
  ];
  for (const [token, reason] of cases) {
    const before = (await readAudit(audit)).length;
    const { status, headers } = await server.post("/v1/ask", { question: NOTICE }, { token });
    assert.deepEqual([status, headers.has("www-authenticate")], [401, true]);
    const [line] = (await readAudit(audit)).slice(before);
    assert.equal(line.event, "unauthenticated");
    assert.match(line.reason, reason);
  }
  assert.doesNotMatch((await readFile(audit, "utf8")) + server.log, /eyJ/);
});

test("a Kubernetes token is checked against keys from a file, and its claims reach the policy", async (t) => {
  const iss = "https://kubernetes.default.svc.cluster.local";
  const [keys, byNamespace] = [`${folder}/keys.json`, `${folder}/namespace.cedar`];
  await writeFile(keys, JSON.stringify(issuer.jwks));
  await writeFile(
    byNamespace,
    'permit (principal, action, resource) when { principal["kubernetes.io"].namespace == resource.name };',
  );
  const { post } = await startServer(t, [
    ...["--docs", DOCUMENTS, "--search-only", "--policy", byNamespace],
    ...["--issuer", iss, "--jwks", keys, "--audience", "rag"],
  ]);
  const token = await issuer.sign({
    ...{ iss, aud: ["rag", iss], sub: "system:serviceaccount:travel:bot" },
    "kubernetes.io": { namespace: "travel", serviceaccount: { name: "bot", uid: "1" } },
  });
  const { passages } = (await post("/v1/search", { query: "rent" }, { token })).body;
  assert.deepEqual(
    passages.map(({ domain }) => domain),
    ["travel"],
  );
  assert.equal((await post("/v1/ask", { question: NOTICE }, { token })).status, 501);
});

test("a gateway exchanges each caller's token for one that another server accepts", async (t) => {
  const inner = await startServer(t, [
    ...guarded,
    "--search-only",
    "--issuer",
    issuer.url,
    "--audience",
    "archive",
  ]);
  const sources = `${folder}/sources.json`;
  await writeFile(
    sources,
    JSON.stringify({
      sources: [{ name: "archive", domain: "read:old papers/ø", type: "selfrag", url: inner.url }],
      credentials: { tokenEndpoint: `${issuer.url}/token`, clientId: "gateway" },
    }),
  );
  const { post } = await startServer(t, ["--sources", sources, "--issuer", issuer.url], {
    SELFRAG_CLIENT_SECRET: "secret of gateway",
  });
  const ask = async (token) => (await post("/v1/ask", { question: NOTICE }, { token })).body;
  const [{ origin, source }] = (await ask(home)).sentences[0].citations;
  assert.deepEqual([origin, source], ["archive", "home/lease.md"]);
  assert.equal((await ask(travel)).outcome, "not_found");
  await ask(home);
  const exchange = (sub) => ({ sub, audience: "archive", scope: "read:old%20papers/%C3%B8" });
  assert.deepEqual(issuer.exchanges, [exchange("home"), exchange("travel")]);
});

test("an issuer that is down gives 503, which a client may retry", async (t) => {
  t.mock.method(console, "error", () => undefined);
  const down = await mockApi(t, () => 500);
  const post = poster("http://localhost", createHandler({ issuer: down.url }).fetch);
  assert.equal((await post("/v1/ask", { question: NOTICE }, { token: home })).status, 503);
});
