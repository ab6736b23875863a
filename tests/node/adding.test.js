import assert from "node:assert/strict";
import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { after, test } from "node:test";
import { SelfRag } from "selfrag";
import { cli, FERRY, LEASE, longDocument, open } from "../support/node.js";
import { scratchFolder, SMALL } from "../support/paths.js";

const model = await SelfRag.open({ model: SMALL, preload: false });
after(() => model.close());

const start = (t, options) => open(t, { model, preload: false, ...options });
const ids = async (rag) => (await rag.documents()).map(({ id }) => id);
const found = async (rag, query) =>
  (await rag.search(query, { keywordsOnly: true })).passages.map(({ source }) => source);
const waiting = async (rag) => (await rag.status()).library.waiting;

async function writer(t) {
  const folder = await scratchFolder(t);
  return async (name, text) => {
    await mkdir(path.dirname(`${folder}/${name}`), { recursive: true });
    await writeFile(`${folder}/${name}`, text);
    return `${folder}/${name}`;
  };
}

async function countEmbedded(rag, document) {
  let count = 0;
  await rag.add(document, { onProgress: (it) => it.stage === "embed" && (count = it.total) });
  return count;
}

test("remove stops an add, at its start or half way, and a later add stands", async (t) => {
  const rag = await start(t);
  const refusal = { code: "aborted", message: /was removed while/ };
  const early = assert.rejects(rag.add(new File([FERRY.text], "ferry.txt")), refusal);
  assert.equal(await rag.remove("ferry.txt"), true);
  let late;
  await new Promise((resolve) => {
    const onProgress = ({ stage, done }) => stage === "embed" && done > 0 && resolve();
    late = assert.rejects(rag.add(longDocument(2000), { onProgress }), refusal);
  });
  assert.equal(await rag.remove("stock.csv"), true);
  await Promise.all([early, late]);
  assert.deepEqual([await ids(rag), await found(rag, "crate")], [[], []]);

  await Promise.all([rag.remove(LEASE.name), rag.add(LEASE)]);
  await Promise.all([rag.add({ ...LEASE, text: "A draft." }), rag.add(LEASE)]);
  assert.deepEqual(
    [await found(rag, "draft"), await found(rag, "deposit rent")].map((it) => it[0]),
    [undefined, LEASE.name],
  );
});

test("two files of one name are both kept, and each replaces only itself", async (t) => {
  const [write, library] = [await writer(t), await scratchFolder(t)];
  const [first, second] = [await start(t, { library }), await start(t, { library })];
  const paths = [await write("flat/notes.txt", "Apples."), await write("shop/notes.txt", "Beans.")];
  const added = await Promise.all(paths.map((it) => first.add(it)));
  assert.deepEqual(
    added.map(({ id, replaced }) => [id, replaced]),
    [
      ["notes.txt", false],
      ["shop/notes.txt", false],
    ],
  );
  const changed = await second.add(await write("shop/notes.txt", "Cherries."));
  assert.deepEqual([changed.id, changed.replaced], ["shop/notes.txt", true]);
  assert.equal((await second.add(paths[0])).unchanged, true);

  const others = [await write("a/plan.txt", "Dates."), await write("b/plan.txt", "Figs.")];
  await Promise.all([first.add(others[0]), second.add(others[1])]);
  const words = ["apples", "beans", "cherries", "dates", "figs"];
  const counts = await Promise.all(words.map(async (it) => (await found(first, it)).length));
  assert.deepEqual(counts, [1, 0, 1, 1, 1]);
  await Promise.all([first.close(), second.close()]);
});

test("a file that is added alone after its folder is the same document", async (t) => {
  const [rag, write] = [await start(t), await writer(t)];
  await rag.add(new File([FERRY.text], FERRY.name));
  const { id, unchanged } = await rag.add(new File([FERRY.text], "ferry.txt"));
  assert.deepEqual([id, unchanged], [FERRY.name, true]);
  const { domain, replaced } = await rag.add(await write(FERRY.name, "It sails at six."));
  assert.deepEqual([domain, replaced, await ids(rag)], ["travel", true, [FERRY.name]]);
});

test("a file that is emptied or broken loses its text, and one that cannot be opened keeps it", async (t) => {
  const [rag, write] = [await start(t), await writer(t)];
  for (const content of ["", "%PDF-1.7 cut short"]) {
    await rag.add(await write("code.txt", "The code is 4417."));
    const refusal = { code: "unreadable_file", message: /code\.txt.*earlier text was removed/ };
    await assert.rejects(rag.add(await write("code.txt", content)), refusal);
    assert.deepEqual(await found(rag, "code"), []);
  }
  await rag.add(FERRY);
  await assert.rejects(rag.add("no/such.txt", { id: FERRY.name }), { code: "unreadable_file" });
  assert.deepEqual(await ids(rag), [FERRY.name]);
});

test("one changed line embeds one passage, and a renamed file none", async (t) => {
  const rag = await start(t);
  const stock = longDocument(20);
  assert.equal(await countEmbedded(rag, stock), 20);
  const text = stock.text.replace("crate 7,", "barrel 7,");
  assert.equal(await countEmbedded(rag, { ...stock, text }), 1);
  await rag.remove(stock.name);
  assert.equal(await countEmbedded(rag, { name: "store.csv", text }), 0);
  assert.equal(await waiting(rag), 0);
});

test("a long table embeds its first rows, and any other is found by its words", async (t) => {
  const rag = await start(t);
  const text = `number,item,place\n${longDocument(3000).text}`;
  assert.equal(await countEmbedded(rag, { name: "stock.csv", text }), 20);
  await rag.add(LEASE);
  assert.equal(await waiting(rag), 0);
  const top = async (query) => (await rag.search(query)).passages[0];
  assert.match((await top("Where is crate 2718?")).text, /crate 2718/);
  assert.equal((await top("How much warning before I leave the place?")).heading, "Notice");
});

test("a document answers before it is embedded, and the work goes on after a reopening", async (t) => {
  const library = await scratchFolder(t);
  const first = await start(t, { library, preload: "none" });
  for (const it of [longDocument(200), LEASE]) await first.add(it, { embed: "later" });
  assert.equal(await waiting(first), 202);
  assert.match((await first.ask("How much notice must the tenant give?").answer).text, /30 days/);
  const early = await first.ask("Who won the World Cup in France?", { mode: "always" }).answer;
  assert.deepEqual([early.outcome, early.reason], ["not_found", "indexing"]);
  await first.close();

  const second = await start(t, { library });
  const left = await waiting(second);
  assert.ok(left > 0 && left < 202, `${left} are left`);
  while ((await waiting(second)) > 0) await new Promise((resume) => setTimeout(resume, 100));
  assert.equal((await second.search("warning before leaving")).passages[0].heading, "Notice");
  await second.close();
});

test("a search by keywords loads no model, and a later search by meaning embeds what it left", async (t) => {
  const [write, cache] = [await writer(t), await scratchFolder(t)];
  const docs = path.dirname(await write("docs/stock.csv", longDocument(600).text));
  await write("docs/ferry.txt", FERRY.text);
  const search = (...args) =>
    cli(["search", ...args, "--docs", docs, "--model", SMALL], { XDG_CACHE_HOME: cache });
  const byWords = await search("crate 17", "--keywords");
  assert.match(byWords.stdout, /crate 17/);
  assert.doesNotMatch(byWords.stderr, /%/);
  await write("docs/stock.csv", longDocument(3).text);
  assert.match((await search("boat", "--k", "1")).stdout, /ferry\.txt/);
});
