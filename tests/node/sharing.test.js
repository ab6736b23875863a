import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { SelfRag } from "selfrag";
import { FERRY, LEASE, NOTICE, open } from "../support/node.js";
import { inRepository, SMALL } from "../support/paths.js";

test("with no model loaded it searches by keyword, and later loads report their progress", async (t) => {
  const loaded = new Set();
  const onProgress = ({ name }) => loaded.add(name);
  const maker = await open(t, { preload: false });
  await Promise.all([maker.add(LEASE), maker.add(FERRY)]);
  const rag = await open(t, { library: await maker.export(), preload: "none", onProgress });
  const find = async (query) =>
    (await rag.search(query, { keywordsOnly: true })).passages.map(({ source }) => source);
  assert.deepEqual([await find("crossings"), await find("boat")], [[FERRY.name], []]);
  assert.deepEqual([...loaded], []);

  assert.match((await rag.ask(NOTICE).answer).text, /30 days/);
  assert.deepEqual([...loaded].sort(), ["embedder", "reranker", "small"]);
});

test("two libraries share one model, and each outlives the other's failure or close", async (t) => {
  const first = await open(t);
  const loads = [];
  const second = await open(t, { model: first, onProgress: (it) => loads.push(it) });
  await Promise.all([first.add(FERRY), second.add(LEASE)]);
  const answers = await Promise.all([first, second].map((rag) => rag.ask(NOTICE).answer));
  assert.deepEqual(
    answers.map(({ outcome }) => outcome),
    ["not_found", "answered"],
  );
  assert.deepEqual(loads, []);

  const library = inRepository("no-such.selfrag");
  await assert.rejects(SelfRag.open({ model: first, library }), { code: "library_missing" });
  const running = second.ask("When is the rent due?");
  await first.close();
  assert.match((await running.answer).text, /first day/);
  await assert.rejects(first.search("ferry"), { code: "closed" });
  await assert.rejects(SelfRag.open({ model: first }), { code: "closed" });
});

test("a worker keeps Node alive while a call runs, and no longer", async () => {
  const program = `
    import { SelfRag } from "selfrag";
    const rag = await SelfRag.open({ model: ${JSON.stringify(SMALL)}, preload: "none" });
    await rag.search("rent", { k: () => 1 }).catch(() => undefined);
    console.log(await rag.documents());`;
  const flags = ["--input-type=module", "--eval", program];
  const { stdout } = await promisify(execFile)(process.execPath, flags, { cwd: inRepository() });
  assert.equal(stdout, "[]\n");
});
