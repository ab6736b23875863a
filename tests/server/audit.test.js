import assert from "node:assert/strict";
import { appendFile, mkdir, readFile, rm, utimes, writeFile } from "node:fs/promises";
import { after, test } from "node:test";
import { SelfRag } from "selfrag";
import { cli, FERRY, LEASE, NOTICE, open } from "../support/node.js";
import { scratchFolder, SMALL } from "../support/paths.js";
import { parseLines, readAudit } from "../support/server.js";

const model = await SelfRag.open({ model: SMALL });
after(() => model.close());
for (const document of [LEASE, FERRY]) await model.add(document);
const library = await model.export();

const policy = '@id("home") permit (principal, action, resource == Domain::"home");';
const logFile = async (t) => `${await scratchFolder(t)}/audit.jsonl`;
const verify = (...args) => cli(["audit", "verify", ...args]);

test("the log says who retrieved what under which policy, and what was used", async (t) => {
  const audit = await logFile(t);
  const rag = await open(t, { model, library, policy, audit, identity: { sub: "ana" } });
  const [{ hash, version }] = (await rag.ask(NOTICE).answer).sentences[0].citations;
  const lines = await readAudit(audit);
  const [retrieval, denial, found, end] = lines;
  assert.deepEqual(
    lines.map(({ event }) => event),
    ["retrieval", "denial", "found", "end"],
  );
  assert.deepEqual(
    [retrieval.source, retrieval.domains, retrieval.policies],
    ["library", ["home"], ["home"]],
  );
  assert.deepEqual([denial.domains, denial.policies], [["travel"], []]);
  assert.equal(found.passages.length, 2);
  assert.deepEqual(end.used, [
    { source: "library", domain: "home", document: LEASE.name, version, hash },
  ]);
  const loaded = (await rag.status()).model.hash;
  for (const { identity, model, request, time } of lines) {
    assert.deepEqual(
      [identity, model, request],
      [{ sub: "ana" }, { tier: "small", hash: loaded }, end.request],
    );
    assert.ok(Date.parse(time) > 0);
  }
  assert.doesNotMatch(await readFile(audit, "utf8"), /notice/i);
});

test("a retrieval's line names the folders that were kept out of it", async (t) => {
  let log = "";
  const policy = 'permit (principal, action, resource) unless { resource.name == "payroll" };';
  await (
    await open(t, { model, library, policy, audit: (lines) => (log += lines) })
  ).search("rent");
  assert.deepEqual(parseLines(log)[0].except, ["payroll"]);
});

test("questions are text only when that is asked for, and a function's chain goes on", async (t) => {
  let log = "";
  for (const query of ['rent"}\n{', "ferry"]) {
    const audit = {
      to: (lines) => (log += lines),
      lastLine: log.split("\n").at(-2),
      withText: true,
    };
    await (await open(t, { model, library, audit })).search(query);
    assert.equal(parseLines(log).at(-1).question.text, query);
  }
  const file = await logFile(t);
  await writeFile(file, log);
  assert.match((await verify(file)).stdout, /^6 lines, unbroken/);
});

test("what cannot be recorded is not retrieved", async (t) => {
  let [isFull, searches, log] = [true, 0, ""];
  const audit = (lines) => (isFull ? Promise.reject(new Error("disk full")) : (log += lines));
  const sources = [{ name: "wiki", search: () => (searches++, []) }];
  const rag = await open(t, { model, library, sources, audit });
  const [run, steps] = [rag.ask(NOTICE), []];
  await assert.rejects(
    async () => {
      for await (const { step } of run) steps.push(step);
    },
    { code: "audit_failed", message: /disk full/ },
  );
  assert.deepEqual([steps, searches], [["decide", "plan"], 0]);
  isFull = false;
  assert.match((await rag.ask(NOTICE).answer).text, /30 days/);
  assert.equal(parseLines(log)[0].sequence, 1);
});

test("a file that is removed or changed stops retrieval, and a torn last line does not", async (t) => {
  const audit = await logFile(t);
  const first = await open(t, { model, library, audit });
  await first.search("rent");
  await appendFile(audit, '{"sequence":4,"time":"20');
  const second = await open(t, { model, library, audit });
  await Promise.all(["rent", "ferry", "notice"].map((query) => second.search(query)));
  assert.match((await verify(audit)).stdout, /^12 lines, unbroken/);
  const whole = await readFile(audit, "utf8");
  await writeFile(audit, whole.replace(/.*\n$/, ""));
  await assert.rejects(second.search("rent"), { code: "audit_failed", message: /cut/ });
  await writeFile(audit, `${whole}a note\n`);
  await assert.rejects(second.search("rent"), { code: "audit_failed", message: /no record/ });
  await rm(audit);
  await assert.rejects(second.search("rent"), { code: "audit_failed" });

  await writeFile(audit, "my notes");
  await assert.rejects(SelfRag.open({ model, audit }), { code: "audit_failed" });
  assert.equal(await readFile(audit, "utf8"), "my notes");
});

test("a lock that a killed process left does not stop the next", async (t) => {
  const audit = await logFile(t);
  await mkdir(`${audit}.lock`);
  await utimes(`${audit}.lock`, 0, 0);
  await (await open(t, { model, library, audit })).search("rent");
  assert.match((await verify(audit)).stdout, /^3 lines, unbroken/);
});

test("audit verify finds an edited, dropped or moved line, and with a noted hash a cut tail", async (t) => {
  const audit = await logFile(t);
  await (await open(t, { model, library, policy, audit })).search("rent");
  const [a, b, c, d] = (await readFile(audit, "utf8")).split("\n");
  const noted = /[\da-f]{64}/.exec((await verify(audit)).stdout)[0];
  const cases = [
    [[a, b.replace("denial", "retrieval"), c, d], /line 2 was edited/],
    [[a, b, d], /line 3 is record 4/],
    [[b, c, d], /line 1 is record 2/],
    [[a, c, b, d], /line 2 is record 3/],
    [[a, b, c], /its end was cut/],
  ];
  for (const [lines, message] of cases) {
    await writeFile(audit, `${lines.join("\n")}\n`);
    const { status, stderr } = await verify(audit, "--holds", noted);
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
  await writeFile(audit, `${[a, b, c, d].join("\r\n")}\r\n`);
  assert.equal((await verify(audit, "--holds", noted)).status, 0);
});
