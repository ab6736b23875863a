import assert from "node:assert/strict";
import { after, test } from "node:test";
import { SelfRag, SelfRagError } from "selfrag";
import { FERRY, LEASE, longDocument, NOTICE, open } from "../support/node.js";
import { SMALL } from "../support/paths.js";

const rag = await SelfRag.open({ model: SMALL });
after(() => rag.close());
await rag.add(LEASE, { metadata: { year: 2026, tags: ["flat", "signed"] } });
await rag.add(FERRY);

const withoutTime = (answer) => ({ ...answer, stats: { ...answer.stats, ms: 0 } });

test("an answer comes with its quote, its source and a verdict", async () => {
  const { outcome, text, sure, confidence, sentences, stats } = await rag.ask(NOTICE).answer;
  assert.deepEqual([outcome, stats.backend, stats.retrievals], ["answered", "cpu", 1]);
  assert.match(text, /30 days/);
  const [{ support, scores, citations }] = sentences;
  assert.equal(support, sure ? "full" : "partial");
  assert.ok(confidence > 0.5 && confidence < 1 && scores.support > 0.5 && scores.support < 1);
  const { source, title, heading, quote } = citations[0];
  assert.deepEqual([source, title, heading], ["home/lease.md", "Lease of 4 Quarry Lane", "Notice"]);
  assert.equal(quote, "The tenant must give 30 days' written notice before moving out.");
});

test("the events are the trace, the drafts and then the sentences", async () => {
  const run = rag.ask(NOTICE);
  const events = [];
  for await (const event of run) events.push(event);
  const { trace, sentences, text } = await run.answer;
  const ofType = (wanted) => events.filter(({ type }) => type === wanted);
  assert.deepEqual(
    ofType("step"),
    trace.map((step) => ({ type: "step", ...step })),
  );
  assert.equal(ofType("draft").at(-1).text, text);
  assert.deepEqual(events.at(-1), { type: "sentence", ...sentences.at(-1) });
});

test("small talk is direct, unless the threshold is 0", async () => {
  const direct = await rag.ask("hi there").answer;
  assert.deepEqual([direct.outcome, direct.stats.retrievals], ["direct", 0]);
  assert.equal((await rag.ask("hi there", { threshold: 0 }).answer).stats.retrievals, 1);
});

test("what the documents do not hold is not found", async () => {
  const { outcome, sentences, passages } = await rag.ask("Who won the chess tournament?").answer;
  assert.deepEqual([outcome, sentences, passages.length], ["not_found", [], 3]);
});

test("filters by document, domain and metadata", async () => {
  const sources = async (filter) => [
    ...new Set((await rag.search("ferry", { filter })).passages.map(({ source }) => source)),
  ];
  assert.deepEqual(await sources(), [FERRY.name, LEASE.name]);
  assert.deepEqual(await sources({ domain: "home" }), [LEASE.name]);
  assert.deepEqual(await sources({ document: [FERRY.name] }), [FERRY.name]);
  assert.deepEqual(await sources({ metadata: { tags: "signed", year: [2025, 2026] } }), [
    LEASE.name,
  ]);
  assert.deepEqual(await sources({ metadata: { year: "2026" } }), []);
  await assert.rejects(sources({ domains: "home" }), { code: "invalid_input" });
  const hidden = await rag.ask(NOTICE, { filter: { domain: "travel" } }).answer;
  assert.ok(hidden.passages.every(({ source }) => source === FERRY.name));
});

test("verify tells a true claim from a false one, in the library or in a passage", async () => {
  const text = "The crossing takes fifty minutes. The crossing takes nine hours by train.";
  const long = `${"Gulls follow the boats all day. ".repeat(80)}${FERRY.text}`;
  for (const passage of [undefined, FERRY.text, long]) {
    const [right, wrong] = (await rag.verify(text, { passage })).sentences;
    assert.equal(right.citations[0].quote, right.text);
    assert.equal(right.citations[0].origin, passage ? undefined : "library");
    assert.deepEqual([right.finding, wrong.support], ["supported", "none"]);
  }
});

test("two questions at once get what each would get alone", async () => {
  const questions = [NOTICE, "How long is the crossing?"];
  const together = await Promise.all(questions.map((question) => rag.ask(question).answer));
  for (const [index, question] of questions.entries()) {
    assert.deepEqual(withoutTime(together[index]), withoutTime(await rag.ask(question).answer));
  }
});

test("an aborted or abandoned question stops, and the next is answered", async () => {
  const controller = new AbortController();
  const stopped = rag.ask(NOTICE, { signal: controller.signal });
  controller.abort();
  await assert.rejects(stopped.answer, { code: "aborted" });
  // A question that was asked before may be over before the stream is dropped.
  const abandoned = rag.ask("Which of the lighthouse keepers repainted the stairs?");
  for await (const event of abandoned) if (event.type === "step") break;
  await assert.rejects(abandoned.answer, { code: "aborted" });
  assert.equal((await rag.ask(NOTICE).answer).outcome, "answered");
});

test("a long addition shows progress, can be asked meanwhile, and leaves nothing if cancelled", async () => {
  const controller = new AbortController();
  let adding;
  const progress = await new Promise((resolve) => {
    const onProgress = (progress) => progress.stage === "embed" && resolve(progress);
    adding = rag.add(longDocument(5000), { onProgress, signal: controller.signal });
  });
  assert.deepEqual(progress, { stage: "embed", name: "stock.csv", done: 0, total: 5000 });
  assert.match((await rag.search("crate 4321")).passages[0].text, /crate 4321/);
  assert.match((await rag.ask(NOTICE).answer).text, /30 days/);
  controller.abort();
  await assert.rejects(adding, { code: "aborted" });
  assert.equal((await rag.documents()).length, 2);
  assert.doesNotMatch((await rag.search("crate 4321")).passages[0].text, /crate/);
});

test("bad input gets a SelfRagError that names the cause", async () => {
  const cases = [
    [() => rag.ask("  ").answer, "invalid_input", /question is empty/],
    [() => rag.ask("why ".repeat(25_000)).answer, "too_large", /limit of 1000/],
    [() => rag.ask(NOTICE, { mode: "fast" }).answer, "invalid_input", /fast/],
    [() => rag.ask(NOTICE, { threshold: 2 }).answer, "invalid_input", /threshold is 2/],
    [() => rag.search("rent", { k: 0 }), "invalid_input", /k is 0/],
    [() => rag.search("rent", { k: () => 1 }), "invalid_input", /not plain data/],
    [() => rag.add("no/such.md"), "unreadable_file", /such\.md.*no such file/],
    [() => rag.add(new File([Uint8Array.of(255, 0, 255)], "a.dat")), "unsupported_file", /a\.dat/],
    [() => rag.add({ name: "blank.txt", text: "" }), "unreadable_file", /blank\.txt/],
    [() => SelfRag.open({ model: SMALL, threads: 0 }), "invalid_input", /threads is 0/],
    [() => SelfRag.open({ model: "no/model" }), "model_unavailable", /no\/model.*no such file/],
    [() => SelfRag.open({ model: SMALL, backend: "webgpu" }), "backend_unavailable", /no WebGPU/],
  ];
  for (const [call, code, message] of cases) {
    await assert.rejects(call, SelfRagError);
    await assert.rejects(call, { code, message });
  }
});

test("closing rejects what is running, and whatever comes after", async (t) => {
  const own = await open(t);
  const adding = assert.rejects(own.add(longDocument(5000)), { code: "closed" });
  await own.close();
  await adding;
  await assert.rejects(own.ask(NOTICE).answer, { code: "closed" });
});
