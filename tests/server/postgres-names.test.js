// Among many documents of one form, only its name tells which is meant.
import assert from "node:assert/strict";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { after, test } from "node:test";
import { SelfRag } from "selfrag";
import { open as connect } from "../../pkg/src/node/postgres/source.ts";
import { cli, open } from "../support/node.js";
import { scratchFolder, SMALL } from "../support/paths.js";
import { startPostgres } from "../support/postgres.js";

const many = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const dayOf = (at) => new Date(Date.UTC(2025, 1, 1 + at)).toISOString().slice(0, 10);
const note = (room) => `# Meeting\n\nThe meeting was held in room ${room}.`;
const files = Object.fromEntries([
  ...many(60, (at) => [`notes/${dayOf(at)}.md`, note(100 + at)]),
  ["notes/20250704.md", note(201)],
  ["other/March 20.md", note(202)],
  ["other/Café plan (final).md", note(203)],
  ["other/private/2025-08-09.md", note(204)],
  ["other/us/visit.md", note(205)],
  ["other/lisbon/visit.md", note(206)],
  ["other/v2.23.md", note(207)],
  [
    "log/journal.md",
    many(50, (at) => `## 2024${dayOf(at).slice(4)}\n\nI swam ${500 + at} metres.`).join("\n\n"),
  ],
  ...many(30, (at) => [
    `diary/${at}.md`,
    `---\ncreated: ${at + 1} October 2023\n---\n${note(300 + at)}`,
  ]),
  ["log/c.txt", "A cancellation needs an analysis."],
  ["log/a.txt", "Spare blades are in the shed, XR-200 among them."],
  ["log/b.txt", "Spare belts are in the loft, QT450 among them."],
]);

const [database, folder] = await Promise.all([startPostgres({ after }), scratchFolder({ after })]);
for (const [name, text] of Object.entries(files)) {
  await mkdir(dirname(`${folder}/${name}`), { recursive: true });
  await writeFile(`${folder}/${name}`, text);
}
await cli(["index", folder, "--to", database.url, "--model", SMALL]);

const model = await SelfRag.open({ model: SMALL });
after(() => model.close());
const sources = [{ name: "db", type: "postgres", url: database.url, timeoutMs: 60_000 }];
const rag = await open({ after }, { model, sources });
const found = async (query, filter, from = rag) =>
  (await from.search(query, { filter })).passages.map(({ source }) => source);

const connector = connect(database.url, async () => undefined);
after(() => connector.close());
const [{ embedder, vector }] = await database.query(`SELECT embedder, embedding::text AS vector
  FROM selfrag.format, selfrag.passages WHERE document = 'notes/2025-02-01.md'`);
const visit = { barred: [], filter: {}, embedder, signal: new AbortController().signal };
/** With a vector that is no help. */
async function candidates(text, message, field = "source") {
  const query = { text, message, count: 5, vector: Float32Array.from(JSON.parse(vector)) };
  const domains = ["notes", "other", "log"];
  const [{ passages }] = await connector.search([query], { ...visit, domains });
  return passages.map((it) => it[field]);
}

test("a question is answered from the file or the day that it names", async () => {
  const ask = (question) => rag.ask(question).answer;
  assert.match((await ask("Which room was the March 9 meeting held in?")).text, /room 136/);
  assert.match((await ask("In 2025-03-28.md, which room was the meeting in?")).text, /room 155/);
  assert.deepEqual(
    await found("Which room was the June 15 meeting held in?", { domain: "notes" }),
    [],
  );
});

test("a name is found however it is written", async () => {
  const names = {
    "on the 9th of March": "notes/2025-03-09.md",
    "on Mar. 4, 2025": "notes/2025-03-04.md",
    "on 27/3/25": "notes/2025-03-27.md",
    "on 2025年3月30日": "notes/2025-03-30.md",
    "on July 4": "notes/20250704.md",
    "in April": "notes/2025-04-01.md",
    "in cafe plan (final).md": "other/Café plan (final).md",
    "in Café plan (final).pdf": "other/Café plan (final).md",
    "in lisbon/visit.md": "other/lisbon/visit.md",
    "in version 2.23": "other/v2.23.md",
  };
  for (const [name, source] of Object.entries(names))
    assert.equal((await found(`Which room was the meeting held in ${name}?`))[0], source, name);
  assert.deepEqual(
    (await found("Which room was the meeting held in on 20 March 2025?")).slice(0, 2).sort(),
    ["notes/2025-03-20.md", "other/March 20.md"],
  );
});

test("a day is found in a heading", async () => {
  for (const [day, metres] of [
    ["March 15", 542],
    ["20 March 2024", 547],
    ["Feb 27th", 526],
  ]) {
    const { passages } = await rag.search(`How far did I swim on ${day}?`, {
      filter: { domain: "log" },
    });
    assert.equal(passages[0]?.text, `I swam ${metres} metres.`);
    assert.ok((await candidates(day, undefined, "text")).includes(`I swam ${metres} metres.`), day);
  }
});

test("a day is found in front matter", async () => {
  const on = (day) => found(`Which room was the meeting in on ${day}?`, { domain: "diary" });
  assert.deepEqual([await on("2023-10-19"), await on("October 31")], [["diary/18.md"], []]);
  const { passages } = await rag.search("meeting", { filter: { domain: "diary" } });
  assert.ok(!("day" in passages[0]));
});

test("a half-typed last word is completed", async (t) => {
  for (const query of ["ca", "canc", "the cancellati", "Analy"])
    assert.ok((await candidates(query)).includes("log/c.txt"), query);
  for (const query of ["canc now", "canc?", "an"])
    assert.ok(!(await candidates(query)).includes("log/c.txt"), query);
  const library = await open(t, { model });
  for (const name of ["log/a.txt", "log/b.txt"]) await library.add({ name, text: files[name] });
  for (const query of ["spare bla", "blad", "spare be"]) {
    const [first] = await found(query, { domain: "log" });
    assert.equal(first, (await found(query, undefined, library))[0], query);
  }
});

test("a name counts when only the question has it, and not the query", async () => {
  assert.ok(!(await candidates("room")).includes("notes/2025-03-15.md"));
  assert.ok((await candidates("room", "Which room on March 15?")).includes("notes/2025-03-15.md"));
});

test("a path's words are keywords, and a part number needs no hyphen", async () => {
  const queries = {
    "my Lisbon trip": "other/lisbon/visit.md",
    "my US trip": "other/us/visit.md",
    xr200: "log/a.txt",
    "QT-450": "log/b.txt",
    "QT 450": "log/b.txt",
  };
  for (const [query, source] of Object.entries(queries))
    assert.ok((await candidates(query)).includes(source), query);
});

test("naming a document gets past no policy and no filter", async (t) => {
  const all = "permit (principal, action, resource);";
  const queries = ["the August 9 meeting", "the meeting in private/2025-08-09.md"];
  const isFound = async (...how) => (await found(...how)).includes("other/private/2025-08-09.md");
  for (const query of queries) {
    assert.ok(await isFound(query));
    assert.ok(!(await isFound(query, { document: "other/v2.23.md" })));
  }
  for (const name of ["other", "private"]) {
    const policy = `${all} forbid (principal, action, resource == Domain::"${name}");`;
    const guarded = await open(t, { model, sources, policy });
    for (const query of queries) assert.ok(!(await isFound(query, undefined, guarded)), name);
  }
});

test("a query that is full of names and marks is only text", async () => {
  for (const query of [
    "a.md 1 2 3 ".repeat(900),
    "9".repeat(10_000),
    "x ª²",
    "it's 東京",
    '\'; \0 \\ {"x"}.md 3:* & !4',
  ])
    assert.ok((await candidates(query)).length > 0);
});

test("the day to summarise is listed among more documents than a list holds", async () => {
  await database.query(`
    INSERT INTO selfrag.documents SELECT 'a' || n, 'notes', '' FROM generate_series(1, 500) n;
    INSERT INTO selfrag.passages (domain, document, labels, passage, words, embedding)
    SELECT 'notes', 'a' || n, '{}', '{}', '', '${vector}' FROM generate_series(1, 500) n`);
  const lookup = { kind: "documents", text: "Summarise the March 15 meeting." };
  const { passages } = await connector.read(lookup, { ...visit, domains: ["notes"] });
  assert.ok(passages.some(({ source }) => source === "notes/2025-03-15.md"));
});
