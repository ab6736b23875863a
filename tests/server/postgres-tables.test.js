import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import { SelfRag } from "selfrag";
import { open as connect } from "../../pkg/src/node/postgres/source.ts";
import { storedRows } from "../../pkg/src/node/postgres/tables.ts";
import { project } from "../support/folders.js";
import { open } from "../support/node.js";
import { SMALL, inRepository } from "../support/paths.js";
import { startPostgres } from "../support/postgres.js";

const TOTAL = "What is the total count of all the items in stock?";
const files = {
  "docs/shop/back/stock.csv": 'Item,Count\nBolts,"1,200"\nNuts 🔩,30\nWashers,4\n',
  "docs/home/lists.md": `Pantry\n\n| Jar | Grams |\n|-|-|\n| Figs | 5 |\n| Quinces | 7 |\n\nTools
\n| Tool | Note |\n|-|-|\n| Saw | ${"It is sharp. ".repeat(300)} |\n| Axe | Blunt. |`,
};
const [database, folder] = await Promise.all([startPostgres({ after }), project({ after }, files)]);
const index = (url) => folder.run("index", "docs", "--to", url);
await index(database.url);

const model = await SelfRag.open({ model: SMALL });
after(() => model.close());
const sourcesAt = (url) => [{ name: "db", type: "postgres", url, timeoutMs: 60_000 }];
const [{ embedder }] = await database.query("SELECT embedder FROM selfrag.format");

async function tableAt(url, text, table, limits) {
  const connector = connect(url, async () => undefined);
  const visit = { domains: ["shop", "home"], barred: [], filter: {}, embedder, ...limits };
  return connector.read({ kind: "table", text, table }, visit).finally(() => connector.close());
}

test("a total is computed over the rows in a database, and is on record", async (t) => {
  const lines = [];
  const audit = (text) => lines.push(...text.trim().split("\n").map(JSON.parse));
  const rag = await open(t, { model, sources: sourcesAt(database.url), audit });
  const { sentences, text } = await rag.ask(TOTAL).answer;
  assert.match(sentences[0]?.value, /^1,?234$/, text);
  assert.deepEqual(
    sentences[0].citations.map(({ origin }) => origin),
    ["db", "db", "db"],
  );
  const at = lines.findIndex(({ rows }) => rows === 3);
  assert.equal(lines[at].passages[0].document, "shop/back/stock.csv");
  const { event, source, query } = lines[at - 1];
  assert.deepEqual([event, source, query], ["retrieval", "db", lines[at].query]);
});

test("each table has its own columns, and a wide row counts once", async () => {
  const [jars, tools, none] = await Promise.all(
    [0, 1, 2].map((it) => tableAt(database.url, "home/lists.md", it)),
  );
  assert.deepEqual(
    jars.table.columns.map(({ values }) => values),
    ["text", "number"],
  );
  assert.deepEqual(jars.cells.flat(), ["Figs", "5", "Quinces", "7"]);
  assert.deepEqual(
    tools.cells.map(([name], at) => [name, tools.passages[at].text.includes(name)]).flat(),
    ["Saw", true, "Axe", true],
  );
  assert.equal(none.table, undefined);
});

test("a table is read only in a permitted domain, outside barred folders and within the filter", async () => {
  const [{ labels }] = await database.query(
    "SELECT labels FROM selfrag.passages WHERE domain = 'shop' LIMIT 1",
  );
  const rows = async (limits) =>
    (await tableAt(database.url, "shop/back/stock.csv", 0, limits)).cells.length;
  const limits = [{}, { domains: ["home"] }, { barred: labels }, { filter: { document: "x" } }];
  assert.deepEqual(await Promise.all(limits.map(rows)), [3, 0, 0, 0]);
});

test("a table that is too large keeps no cells, so no part of it is taken for the whole", () => {
  const kept = (count, cell) => {
    const row = (table) => ({ text: "a", row: { table, cells: [table ? cell : "1"] } });
    const blocks = [row(0), ...Array(count).fill(row(1))];
    const passages = blocks.map((_, at) => ({ start: 2 * at }));
    return storedRows([{}, {}], blocks, passages).size - 1;
  };
  assert.deepEqual(
    [kept(20_000, "1"), kept(20_001, "1"), kept(21, "1".repeat(1e6))],
    [20_000, 0, 0],
  );
});

test("a database of format 1 answers as it is, and index upgrades it", async (t) => {
  await database.query("CREATE DATABASE old");
  const url = database.url.replace(/postgres$/, "old");
  const query = (sql) => database.query(sql, url);
  const [{ vector }] = await database.query(
    "SELECT embedding::text AS vector FROM selfrag.passages LIMIT 1",
  );
  const passage = (document, text) => `('shop', '${document}', '{}',
    '${JSON.stringify({ document, source: document, text })}', to_tsvector('${text}'), '${vector}')`;
  await query(`${await readFile(inRepository("tests/fixtures/postgres-1.sql"), "utf8")}
    INSERT INTO selfrag.format VALUES (1, '${embedder}');
    INSERT INTO selfrag.domains (name) VALUES ('shop');
    CREATE TABLE selfrag.passages_1 PARTITION OF selfrag.passages FOR VALUES IN ('shop');
    INSERT INTO selfrag.documents VALUES ('shop/till.txt', 'shop', 'a'), ('shop/back/stock.csv', 'shop', 'b');
    INSERT INTO selfrag.passages (domain, document, labels, passage, words, embedding) VALUES
      ${passage("shop/till.txt", "The till is shut.")}, ${passage("shop/back/stock.csv", "Item: Bolts")}`);
  const rag = await open(t, { model, sources: sourcesAt(url) });
  const top = async () => (await rag.search("shut till")).passages[0].text;
  const stock = () => tableAt(url, "shop/back/stock.csv", 0);
  assert.deepEqual([await top(), (await stock()).passages], ["The till is shut.", []]);

  assert.match((await index(url)).stderr, /2 indexed/);
  assert.deepEqual([await top(), (await stock()).cells.length], ["The till is shut.", 3]);
  assert.match((await index(url)).stderr, /0 indexed, 2 unchanged/);
  const shape = `
    SELECT version, (SELECT array_agg(attname || ' ' || atttypid::regtype ORDER BY attnum)
        FROM pg_attribute WHERE attrelid = 'selfrag.passages_1'::regclass) AS columns,
      (SELECT array_agg(pg_get_functiondef(oid) || proacl::text) FROM pg_proc WHERE proname = 'matching')
    FROM selfrag.format`;
  assert.deepEqual(await query(shape), await database.query(shape));

  await query("UPDATE selfrag.format SET version = 3");
  await assert.rejects(top(), /newer selfrag/);
});
