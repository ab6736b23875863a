import assert from "node:assert/strict";
import { chmod, readdir, readFile, stat, writeFile } from "node:fs/promises";
import { test } from "node:test";
import { SelfRag } from "selfrag";
import { readArchive } from "../../pkg/src/engine/library/archive.ts";
import { serveFolders } from "../../tools/static.js";
import { DOCUMENTS, FERRY, LEASE, longDocument, open } from "../support/node.js";
import { inRepository, scratchFolder, SMALL } from "../support/paths.js";

const preload = false;
const ids = async (rag) => (await rag.documents()).map(({ id }) => id);
const top = async (rag, query) => (await rag.search(query)).passages[0];

async function onDisk(folder) {
  const files = await Promise.all(
    (await readdir(folder)).map((name) => readFile(`${folder}/${name}`)),
  );
  return Buffer.concat(files).toString();
}

test("a folder keeps its documents, and nothing is embedded again", async (t) => {
  const library = await scratchFolder(t);
  const first = await open(t, { library, preload });
  await first.add(LEASE, { metadata: { year: 2026 } });
  const found = await first.search("rent");
  await first.close();

  const stages = new Set();
  const onProgress = ({ stage }) => stages.add(stage);
  const second = await open(t, { library, preload, onProgress });
  assert.deepEqual(await second.search("rent"), found);
  assert.equal((await second.add(LEASE, { metadata: { year: 2026 }, onProgress })).unchanged, true);
  assert.deepEqual([...stages], ["load"]);
  const status = (await second.status()).library;
  assert.deepEqual(status, {
    documents: 1,
    passages: 2,
    waiting: 0,
    storage: "folder",
    persisted: true,
  });
});

test("a replaced or removed document leaves the answers at once, and the disk by closing", async (t) => {
  const library = await scratchFolder(t);
  const rag = await open(t, { library, preload });
  for (const document of [LEASE, FERRY]) await rag.add(document);
  for (let n = 0; n < 8; n++) await rag.add({ name: `${n}.txt`, text: `Note ${n}.` });
  assert.match(await onDisk(library), /north pier/);
  await rag.add({ ...LEASE, text: LEASE.text.replace("950", "990") });
  assert.deepEqual([await rag.remove(FERRY.name), await rag.remove(FERRY.name)], [true, false]);
  assert.match((await top(rag, "rent")).text, /£990/);
  assert.notEqual((await top(rag, "ferry crossing")).source, FERRY.name);
  await rag.close();
  assert.doesNotMatch(await onDisk(library), /north pier|ferry|£950/);
});

test("two writers on one folder lose nothing", async (t) => {
  const library = await scratchFolder(t);
  const writers = await Promise.all([0, 1].map(() => open(t, { library, preload })));
  const notes = Array.from({ length: 20 }, (_, n) => ({ name: `${n}.txt`, text: `Note ${n}.` }));
  await Promise.all(notes.map((note, n) => writers[n % 2].add(note)));
  for (const rag of writers) assert.deepEqual(await ids(rag), notes.map(({ name }) => name).sort());
  for (const rag of writers) await rag.close();
});

test("an export holds its graphs, and opens from a Blob", async (t) => {
  const rag = await open(t, { preload });
  await rag.add(longDocument(2100));
  const library = await rag.export();
  assert.match(await library.slice(0, 200).text(), /\d+\.graph/);
  assert.match((await top(await open(t, { library, preload }), "crate 1234")).text, /crate 1234/);
});

test("a library of format 1 opens whole, from a path and from a URL", async (t) => {
  const server = await serveFolders({ "/": inRepository("tests/fixtures") });
  t.after(server.close);
  for (const library of [inRepository("tests/fixtures/v1.selfrag"), `${server.url}v1.selfrag`]) {
    const rag = await open(t, { library, preload });
    assert.deepEqual(await ids(rag), [LEASE.name, "stock.csv", FERRY.name]);
    const { text, heading, start } = await top(rag, "how much notice must I give");
    assert.deepEqual([heading, start], ["Notice", 103]);
    assert.match(text, /30 days' written notice/);
    assert.match((await top(rag, "crate 1234")).text, /crate 1234/);
  }
});

test("a folder of format 1 opens as it is, and is upgraded with nothing embedded", async (t) => {
  const library = await scratchFolder(t);
  const old = readArchive("v1", await readFile(inRepository("tests/fixtures/v1.selfrag")));
  for (const [name, bytes] of old) await writeFile(`${library}/${name}`, bytes);
  const format = async () => (await readFile(`${library}/manifest`))[4];
  const stages = new Set();
  const onProgress = ({ stage }) => stages.add(stage);
  const rag = await open(t, { library, preload: "none", onProgress });
  assert.equal(await format(), 1);
  const before = await rag.documents();
  assert.ok(before.every(({ outdated }) => outdated));
  const { passages } = await rag.search("crossi", { keywordsOnly: true });
  assert.equal(passages[0].source, FERRY.name);
  await rag.close();
  assert.deepEqual([await format(), [...stages]], [2, []]);
  assert.match((await readdir(library)).join(), /\.graph/);

  const again = await open(t, { library, preload });
  assert.deepEqual([await again.documents(), (await again.status()).library.waiting], [before, 0]);
  assert.equal((await top(again, "how much warning before I leave")).heading, "Notice");
  const { outdated, replaced } = await again.add(LEASE, { onProgress });
  assert.deepEqual([outdated, replaced, stages.has("embed")], [false, true, false]);
});

test("a library of format 2 opens whole", async (t) => {
  const rag = await open(t, { library: inRepository("tests/fixtures/v2.selfrag"), preload });
  assert.deepEqual(await ids(rag), [LEASE.name, FERRY.name]);
  assert.equal((await top(rag, "how much warning before I leave")).heading, "Notice");
});

test("a note keeps the day of its front matter", async (t) => {
  const rag = await open(t, { preload });
  await rag.add({ name: "a.md", text: "---\ndate: 2025-03-04\n---\nI had soup." });
  await rag.add({ name: "b.md", text: "---\ncreated: March 5, 2025\n---\nI had pie." });
  const again = await open(t, { model: rag, library: await rag.export(), preload });
  const on = async (day) => (await again.search(`soup on ${day}`)).passages.map((it) => it.source);
  assert.deepEqual([await on("5 March"), await on("9 March")], [["b.md"], []]);
});

test("an opened file is changed only as a copy, and can be imported", async (t) => {
  const library = inRepository("tests/fixtures/v2.selfrag");
  const rag = await open(t, { library, preload });
  await assert.rejects(rag.add({ name: "a.txt", text: "New." }), { code: "library_read_only" });
  await assert.rejects(rag.remove(FERRY.name), { code: "library_read_only" });
  const copy = await open(t, { model: rag, library, copy: true, preload });
  assert.equal(await copy.remove(FERRY.name), true);

  const stored = await open(t, { model: rag, library: await scratchFolder(t), preload });
  await stored.add({ name: "a.txt", text: "New." });
  const damaged = await readFile(library);
  damaged[damaged.indexOf("north pier")] ^= 1;
  await assert.rejects(stored.import(new Blob([damaged])), { code: "library_corrupt" });
  assert.deepEqual(await ids(stored), ["a.txt"]);
  await stored.import(inRepository("tests/fixtures/v1.selfrag"));
  assert.deepEqual(await ids(stored), ["a.txt", LEASE.name, "stock.csv", FERRY.name]);
  assert.equal((await top(stored, "boat to the island")).source, FERRY.name);
});

test("a folder's files stay private, and erasing it leaves what else it holds", async (t) => {
  const library = await scratchFolder(t);
  const rag = await open(t, { library, preload });
  await rag.add(LEASE);
  await chmod(library, 0o755);
  for (const name of await readdir(library)) await chmod(`${library}/${name}`, 0o600);
  const again = await open(t, { model: rag, library, preload });
  await again.add(FERRY);
  await Promise.all([rag.close(), again.close()]);
  for (const name of await readdir(library)) {
    assert.equal((await stat(`${library}/${name}`)).mode & 0o777, 0o600, name);
  }
  await writeFile(`${library}/notes.txt`, "Mine.");
  await SelfRag.erase(library);
  assert.deepEqual(await readdir(library), ["notes.txt"]);
});

test("a cut, altered, newer or foreign file is told apart", async () => {
  const whole = await readFile(inRepository("tests/fixtures/v1.selfrag"));
  const altered = (at, value) => Buffer.from(whole).fill(value, at, at + 1);
  const cases = [
    [whole.subarray(0, -9), "library_corrupt", /cut short/],
    [altered(5000, whole[5000] ^ 1), "library_corrupt", /checksum/],
    [altered(8, 3), "library_newer", /format 3/],
    ["<!doctype html><title>Not found</title>", "library_corrupt", /not a \.selfrag/],
  ];
  for (const [bytes, code, message] of cases) {
    const opening = SelfRag.open({ model: SMALL, library: new Blob([bytes]), preload });
    await assert.rejects(opening, { code, message });
  }
});

test("a URL, a path, a Blob and pasted text are all documents", async (t) => {
  const server = await serveFolders({ "/": DOCUMENTS });
  t.after(server.close);
  const rag = await open(t, { preload });
  const page = '<meta charset="windows-1252"><title>Menu</title><p>Crème brûlée costs €7.</p>';
  const added = [
    await rag.add(new URL(LEASE.name, server.url)),
    await rag.add(`${DOCUMENTS}/${FERRY.name}`),
    await rag.add(new Blob(["a,b\n1,2"], { type: "text/csv" }), { id: "table" }),
    await rag.add({ name: "menu.html", text: page }),
    await rag.add({ name: "scan.pdf", text: "Text that was taken out of a PDF." }),
  ];
  const sources = [server.url + LEASE.name, "ferry.txt", "table", "menu.html", "scan.pdf"];
  assert.deepEqual(
    added.map(({ source }) => source),
    sources,
  );
  assert.equal((await top(rag, "dessert price")).text, "Crème brûlée costs €7.");
  await assert.rejects(rag.add(new URL("gone.md", server.url)), { message: /gone\.md.*404/ });
});
