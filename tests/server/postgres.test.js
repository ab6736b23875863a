import assert from "node:assert/strict";
import { cp, rm, writeFile } from "node:fs/promises";
import { after, test } from "node:test";
import { SelfRag } from "selfrag";
import { open as connect } from "../../pkg/src/node/postgres/source.ts";
import { cli, DOCUMENTS, longDocument, NOTICE, open } from "../support/node.js";
import { scratchFolder, SMALL } from "../support/paths.js";
import { startPostgres } from "../support/postgres.js";
import { startServer, until } from "../support/server.js";

const [database, folder] = await Promise.all([startPostgres({ after }), scratchFolder({ after })]);
await cp(DOCUMENTS, folder, { recursive: true });
await cp(`${folder}/travel`, `${folder}/o'brien, "{x}"`, { recursive: true });
await writeFile(`${folder}/stock.csv`, longDocument(120).text);
const index = (...more) => cli(["index", folder, "--to", database.url, "--model", SMALL, ...more]);
const first = await index();

const model = await SelfRag.open({ model: SMALL });
after(() => model.close());
const sources = [{ name: "db", type: "postgres", url: database.url }];

test("what index wrote answers as a library would, by meaning and by keyword", async (t) => {
  assert.match(first.stderr, /4 indexed, 0 unchanged/);
  const rag = await open(t, { model, sources });
  const { text, sentences } = await rag.ask(NOTICE).answer;
  assert.match(text, /30 days/);
  const { origin, source, heading } = sentences[0].citations[0];
  assert.deepEqual([origin, source, heading], ["db", "home/lease.md", "Notice"]);
  const top = async (query, filter) => (await rag.search(query, { filter })).passages[0];
  assert.match((await top("where is crate 117'; -- \0 \\ &|!")).text, /crate 117/);
  assert.equal((await top("rent", { document: "travel/ferry.txt" })).source, "travel/ferry.txt");
  assert.equal((await top("boat", { domain: `o'brien, "{x}"` })).domain, `o'brien, "{x}"`);
  assert.equal(await top("rent", { metadata: { year: 1 } }), undefined);
});

test("it lists, outlines and goes through only the documents that may be read", async (t) => {
  const connector = connect(database.url, async () => undefined);
  t.after(() => connector.close());
  const [{ embedder }] = await database.query("SELECT embedder FROM selfrag.format");
  const visit = {
    domains: ["default", "home"],
    barred: [],
    filter: {},
    embedder,
    signal: t.signal,
  };
  const read = (kind, text, count, start = 0) =>
    connector.read({ kind, text, count, start }, visit);
  const each = ({ passages }, field) => passages.map((it) => it[field]);

  const listed = await read("documents", "sum up ferry.txt \0", 9);
  assert.deepEqual([listed.count, each(listed, "source")], [2, ["home/lease.md", "stock.csv"]]);
  assert.deepEqual(each(await read("sections", "home/lease.md", 1), "heading"), ["Rent", "Notice"]);
  const parts = await read("sections", "stock.csv", 3);
  assert.deepEqual(
    each(parts, "text").map((it) => parseInt(it)),
    [0, 40, 80],
  );
  const near = await read("around", "stock.csv", 1, parts.passages[1].start + 1);
  assert.deepEqual(
    each(near, "text").map((it) => parseInt(it)),
    [39, 40, 41],
  );
  assert.deepEqual((await read("sections", "travel/ferry.txt", 3)).passages, []);

  const sql = "SELECT embedding::text FROM selfrag.passages WHERE document = 'stock.csv' LIMIT 1";
  const vector = Float32Array.from(JSON.parse((await database.query(sql))[0].embedding));
  const query = { text: "crate", count: 8, vector };
  const found = await connector.search([query, { ...query, isForEach: true }], visit);
  assert.deepEqual(
    found.map((it) => each(it, "source").includes("home/lease.md")),
    [false, true],
  );
});

test("a policy's domains are enforced by row-level security too", async (t) => {
  const policy = 'permit (principal, action, resource == Domain::"travel");';
  const { passages } = await (await open(t, { model, sources, policy })).search("rent", { k: 50 });
  assert.deepEqual(
    passages.map(({ domain }) => domain),
    ["travel"],
  );

  const asReader = (sql) => database.query(`SET ROLE selfrag_reader; ${sql}`);
  const all = "SELECT DISTINCT domain FROM selfrag.passages";
  assert.deepEqual(await asReader(all), []);
  assert.deepEqual(await asReader(`SET selfrag.domains = '{home}'; ${all}`), [{ domain: "home" }]);
  const matching = (domain) =>
    asReader(`SET selfrag.domains = '{${domain}}'; SELECT selfrag.matching('rent', 9)`);
  assert.deepEqual([(await matching("home")).length, (await matching("travel")).length], [1, 0]);
  await assert.rejects(asReader("SELECT * FROM selfrag.passages_1"), /permission denied/);
});

test("one replica answers all that it is sent when the other is killed, and again after a restart", async (t) => {
  const start = () => startServer(t, ["--library", database.url]);
  const [doomed, survivor] = await Promise.all([start(), start()]);
  const ask = ({ post }) => post("/v1/ask", { question: NOTICE });
  const load = (server) => Array.from({ length: 8 }, () => ask(server));
  const [lost, kept] = [load(doomed), load(survivor)];
  assert.match((await Promise.race(lost)).body.text, /30 days/);
  doomed.child.kill("SIGKILL");
  await Promise.allSettled(lost);
  for (const { body } of await Promise.all([...kept, ...load(survivor)]))
    assert.match(body.text, /30 days/);

  await database.stop();
  const down = await ask(survivor);
  assert.deepEqual([down.status, down.body.error.code], [503, "source_unavailable"]);
  const health = async () => (await fetch(`${survivor.url}/healthz`)).status;
  assert.equal(await health(), 503);
  await database.start();
  await until(async () => (await health()) === 200);
  assert.match((await ask(survivor)).body.text, /30 days/);
});

test("pgvector may be in any schema, on the search path or off it", async (t) => {
  await database.query("CREATE DATABASE hosted");
  const url = database.url.replace(/postgres$/, "hosted");
  const query = (sql) => database.query(sql, url);
  await query('CREATE SCHEMA "Add Ons"; CREATE EXTENSION vector SCHEMA "Add Ons"');
  await cli(["index", DOCUMENTS, "--to", url, "--model", SMALL]);
  const rag = await open(t, { model, sources: [{ ...sources[0], url }] });
  assert.equal((await rag.search("boat")).passages[0].source, "travel/ferry.txt");
  await query('REVOKE USAGE ON SCHEMA "Add Ons" FROM selfrag_reader');
  await assert.rejects(rag.search("boat"), /GRANT USAGE ON SCHEMA "Add Ons" TO selfrag_reader/);
});

test("sslmode=prefer takes TLS where the server has it, and verify-full never goes without", async (t) => {
  const search = async (mode) => {
    const url = `${database.url}?sslmode=${mode}&application_name=${mode}`;
    return (await open(t, { model, sources: [{ ...sources[0], url }] })).search("rent");
  };
  assert.equal((await search("prefer")).passages[0].source, "home/lease.md");
  await assert.rejects(search("verify-full"), /does not support SSL/);

  await database.enableTls();
  await search("prefer");
  const sql = `SELECT DISTINCT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid)
    WHERE application_name = 'prefer'`;
  assert.deepEqual(await database.query(sql), [{ ssl: true }]);
  await assert.rejects(search("verify-full"), /self.signed/);
});

test("a database that asks for a password gets a token from the credentials", async (t) => {
  await database.query("CREATE ROLE replica LOGIN PASSWORD 'short-lived' IN ROLE selfrag_reader");
  const rules = "host all replica 127.0.0.1/32 scram-sha-256\nhost all all 127.0.0.1/32 trust\n";
  await writeFile(`${database.folder}/pg_hba.conf`, rules);
  await database.stop().then(database.start);
  const replica = [{ ...sources[0], url: database.url.replace("owner", "replica") }];
  const search = async (token) =>
    (await open(t, { model, sources: replica, credentials: () => ({ token }) })).search("rent");
  assert.equal((await search("short-lived")).passages[0].source, "home/lease.md");
  await assert.rejects(search("expired"), { code: "source_unavailable", message: /password/ });
});

test("indexing again replaces what changed, and drops what was deleted", async (t) => {
  await writeFile(`${folder}/travel/ferry.txt`, "The ferry now leaves from the south pier.");
  await rm(`${folder}/stock.csv`);
  assert.match((await index()).stderr, /1 indexed, 2 unchanged, 1 dropped/);
  assert.match((await index("--prune")).stderr, /0 indexed, 3 unchanged, 0 dropped/);
  const rag = await open(t, { model, sources });
  const { passages } = await rag.search("ferry", { filter: { domain: ["travel", "default"] } });
  assert.deepEqual(
    passages.map(({ text }) => text),
    ["The ferry now leaves from the south pier."],
  );
});
