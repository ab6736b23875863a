import assert from "node:assert/strict";
import { after, test } from "node:test";
import fc from "fast-check";
import { SelfRag } from "selfrag";
import { open } from "../support/node.js";
import { SMALL } from "../support/paths.js";
import { parseLines } from "../support/server.js";

const DOCUMENTS = {
  hr: "The bonus is 4,000 pounds. PTO means the pension trust office.",
  sales: "The bonus is 900 pounds. It is paid in May.",
  legal: "Staff get 25 days of paid time off. No bonus is paid during notice.",
};
const DOMAINS = Object.keys(DOCUMENTS);

const model = await SelfRag.open({ model: SMALL });
after(() => model.close());
const { hash } = (await model.status()).model;

async function libraryOf(domains) {
  const rag = await SelfRag.open({ model });
  after(() => rag.close());
  for (const it of domains) await rag.add({ name: `${it}/${it}.txt`, text: DOCUMENTS[it] });
  return rag;
}
const library = await (await libraryOf(DOMAINS)).export();

const ALL = "permit (principal, action, resource);";
const when = (condition) => `permit (principal, action, resource) when { ${condition} };`;

async function readable(t, policy, identity) {
  const rag = await open(t, { model, library, policy, identity });
  return (await rag.search("bonus")).passages.map(({ domain }) => domain).sort();
}

const NOW = Date.now();
const moment = (offset) => `datetime("${new Date(NOW + offset).toISOString()}")`;
const BY = {
  identity: ['principal == Workload::"ana"', 'principal == Workload::"bo"'],
  claim: ['principal.org.roles.contains("staff")', "principal.level > 3"],
  model: [`context.model.hash == "${hash}"`, 'context.model.tier == "base"'],
  runtime: ['context.runtime == "node"', 'context.runtime == "browser"'],
  time: [`context.time < ${moment(864e5)}`, `context.time < ${moment(-864e5)}`],
  posture: ["context.posture.encrypted", "context.posture.managed"],
};

for (const [name, [holds, fails]] of Object.entries(BY)) {
  test(`a policy permits and denies by ${name}`, async (t) => {
    const identity = {
      sub: "ana",
      claims: { level: 2, org: { roles: ["staff"] }, x: null, y: 0.5 },
    };
    const posture = { encrypted: true, managed: false };
    assert.equal((await readable(t, { text: when(holds), posture }, identity)).length, 3);
    assert.deepEqual(await readable(t, { text: when(fails), posture }, identity), []);
  });
}

test("it denies by domain, by default, and when a forbid cannot be worked out", async (t) => {
  const forbid = (rest) => `${ALL} forbid (principal, action, ${rest};`;
  assert.deepEqual(await readable(t, forbid('resource == Domain::"hr")')), ["legal", "sales"]);
  assert.deepEqual(await readable(t, ""), []);
  assert.deepEqual(await readable(t, forbid("resource) when { principal.contractor }")), []);
});

test("a claim is only ever data", async (t) => {
  const claims = { team: { __entity: { type: "Domain", id: "hr" } }, sub: "root" };
  const policy = when("principal.team == resource") + when('principal.sub == "root"');
  assert.deepEqual(await readable(t, policy, { sub: "ana", claims }), []);
});

test("a denied source is neither asked nor given a token, and the log names the deciding policy", async (t) => {
  let log = "";
  const fail = () => assert.fail("it was called");
  const idle = when("false").repeat(10);
  const rag = await open(t, {
    ...{ model, library, credentials: fail, audit: (lines) => (log += lines) },
    sources: [{ name: "web", search: fail }],
    policy: `${idle} ${ALL} @id("no-web") forbid (principal, action, resource == Domain::"web");`,
  });
  assert.equal((await rag.search("bonus")).unavailable, undefined);
  const decided = parseLines(log).filter(({ policies }) => policies);
  assert.deepEqual(
    decided.map(({ event, domains, policies }) => `${event} ${domains} ${policies}`).sort(),
    ["denial web no-web", "retrieval hr,legal,sales policy10"],
  );
});

test("a policy that is not Cedar is refused with its line", async () => {
  const opening = SelfRag.open({ model, policy: `${ALL}\npermit (principal, action);;` });
  await assert.rejects(opening, { code: "invalid_input", message: /not valid Cedar.*line 2/ });
});

test("under any policy, a caller gets just what a library of their domains alone would give", async () => {
  const rule = fc.record({
    effect: fc.constantFrom("permit", "permit", "forbid"),
    sub: fc.constantFrom("ana", "bo", undefined),
    domain: fc.constantFrom(...DOMAINS, undefined),
  });
  const toCedar = ({ effect, sub, domain }) =>
    `${effect} (principal ${sub ? `== Workload::"${sub}"` : ""}, action, resource ${domain ? `== Domain::"${domain}"` : ""});`;
  const calls = [
    (rag, options) => rag.search("How much PTO is there in hr.txt?", options),
    (rag, options) => rag.search("bonus pounds", { ...options, keywordsOnly: true }),
    (rag, options) => rag.ask("How much is the bonus?", options).answer,
    (rag, options) => rag.ask("Summarise hr.txt", options).answer,
    (rag, options) => rag.verify("The bonus is 4,000 pounds.", options),
  ];
  const timeless = (result) => ({ ...result, stats: { ...result.stats, ms: 0 } });
  const alone = new Map();

  async function check(rules, call) {
    const rag = await SelfRag.open({ model, library, policy: rules.map(toCedar).join("\n") });
    for (const sub of ["ana", "bo"]) {
      const effects = (domain) =>
        rules
          .filter((it) => (it.sub ?? sub) === sub && (it.domain ?? domain) === domain)
          .map((it) => it.effect);
      const own = DOMAINS.filter(
        (it) => effects(it).includes("permit") && !effects(it).includes("forbid"),
      );
      if (!alone.has(`${own}`)) alone.set(`${own}`, await libraryOf(own));
      const result = await calls[call](rag, { identity: { sub } });
      assert.deepEqual(timeless(result), timeless(await calls[call](alone.get(`${own}`))));
    }
    await rag.close();
  }
  const rules = fc.array(rule, { minLength: 1, maxLength: 5 });
  await fc.assert(fc.asyncProperty(rules, fc.nat(calls.length - 1), check), {
    seed: 7,
    numRuns: 40,
  });
  assert.ok(alone.size >= 6);
});

test("what was cached for one identity does not serve another", async (t) => {
  const rag = await open(t, { model, library, policy: ALL });
  async function hitsFor(sub) {
    const before = (await rag.status()).cache.hits;
    await rag.ask("In which month is the bonus paid?", { identity: { sub } }).answer;
    return (await rag.status()).cache.hits - before;
  }
  const [first, other, again] = [await hitsFor("ada"), await hitsFor("bo"), await hitsFor("ada")];
  assert.ok(other === first && again > first, `${first}, ${other}, ${again}`);
});
