// What becomes of a database's documents as their files change.
import assert from "node:assert/strict";
import { chmod, rm } from "node:fs/promises";
import { after, test } from "node:test";
import { SelfRag } from "selfrag";
import { pictureOfClause, png } from "../importers/support/scan.js";
import { project } from "../support/folders.js";
import { overStdio } from "../support/mcp.js";
import { LEASE, open } from "../support/node.js";
import { SMALL } from "../support/paths.js";
import { startPostgres } from "../support/postgres.js";

const database = await startPostgres({ after });
const model = await SelfRag.open({ model: SMALL, preload: false });
after(() => model.close());
const sources = [{ name: "db", type: "postgres", url: database.url }];

async function indexed(t, files) {
  await database.query("DROP SCHEMA IF EXISTS selfrag CASCADE");
  const folder = await project(t, files);
  const index = (...more) => folder.run("index", "docs", "--to", database.url, ...more);
  await index();
  const rag = await open(t, { model, sources });
  const held = async () =>
    (await rag.search("text", { k: 50 })).passages.map(({ text }) => text).sort();
  return { ...folder, index, rag, held };
}

test("an emptied or unparsable file loses its text, and one that cannot be opened keeps it", async (t) => {
  const names = ["emptied.txt", "broken.txt", "locked.txt", "shut/inner.txt", "deleted.txt"];
  const { at, write, index, held } = await indexed(
    t,
    Object.fromEntries(names.map((it) => [`docs/${it}`, `Text of ${it}`])),
  );
  await write({
    "docs/emptied.txt": "",
    "docs/broken.txt": "%PDF-1.7\n\0\0",
    "docs/new.txt": "New text",
  });
  await rm(at("docs/deleted.txt"));
  for (const name of ["docs/locked.txt", "docs/shut"]) await chmod(at(name), 0);
  const kept = await index();
  const afterOneRun = await held();
  const pruned = await index("--prune");
  await chmod(at("docs/shut"), 0o700);

  assert.deepEqual([kept.status, pruned.status], [1, 1]);
  for (const name of ["emptied", "broken"])
    assert.match(kept.stderr, new RegExp(`earlier text of ${name}`));
  for (const name of ["locked", "shut"])
    assert.match(kept.stderr, new RegExp(`Cannot open ${name}`));
  assert.deepEqual(await held(), afterOneRun);
  assert.deepEqual(await held(), ["New text", "Text of locked.txt", "Text of shut/inner.txt"]);
});

test("a deleted file leaves the database, and another folder's documents stay", async (t) => {
  const files = { "docs/a.txt": "Text a", "docs/b.txt": "Text b", "more/c.txt": "Text c" };
  const { at, run, index, held } = await indexed(t, files);
  await run("index", "more", "--to", database.url);
  await rm(at("docs/b.txt"));
  assert.match((await index()).stderr, /--prune: c\.txt$/m);
  assert.deepEqual(await held(), ["Text a", "Text c"]);
});

test("rows of the first release answer as they are, and are read again where their file is at hand", async (t) => {
  const files = { "docs/terms.txt": "Pay within 14 days.", "docs/gone.txt": "Old text" };
  const { at, index, held } = await indexed(t, files);
  await database.query(`
    UPDATE selfrag.documents SET hash = split_part(hash, ':', -1);
    UPDATE selfrag.passages SET labels = '{}', passage = replace(passage::text, 'in 14', 'in 6014')::json`);
  assert.deepEqual(await held(), ["Old text", "Pay within 6014 days."]);

  await rm(at("docs/gone.txt"));
  assert.match((await index()).stderr, /1 indexed[^]*older selfrag.*gone\.txt/);
  assert.deepEqual(await held(), ["Old text", "Pay within 14 days."]);
  assert.match((await index()).stderr, /0 indexed, 1 unchanged/);
  await database.query("UPDATE selfrag.documents SET hash = split_part(hash, ':', -1)");
  assert.match((await index()).stderr, /1 indexed, 0 unchanged/);
});

test("a database gives a citation's surroundings under policy, and the passages for a summary", async (t) => {
  const { rag } = await indexed(t, { "docs/home/lease.md": LEASE.text });
  const { call, read } = await overStdio(t, ["--library", database.url]);
  const [{ uri }] = (await call("search", { query: "notice" })).structuredContent.passages;
  assert.match(await read(uri), /rent[^]*30 days/i);

  const [found] = (await rag.search("notice")).passages;
  const policy = 'permit (principal, action, resource == Domain::"travel");';
  assert.deepEqual(await (await open(t, { model, sources, policy })).surroundings(found), []);

  const { passages } = await rag.ask("Summarise the documents.").answer;
  assert.deepEqual(
    passages.map(({ origin, heading }) => `${origin} ${heading}`),
    ["db Rent", "db Notice"],
  );
});

test("a scan's passages keep their OCR mark, as far as an assistant", async (t) => {
  await indexed(t, { "docs/slip.png": png(await pictureOfClause()) });
  const { call } = await overStdio(t, ["--library", database.url]);
  const { structuredContent, content } = await call("search", { query: "excess" });
  assert.equal(structuredContent.passages[0].ocr, true);
  assert.match(content[0].text, /250 pounds[^]*read by OCR/);
});
