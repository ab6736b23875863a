import assert from "node:assert/strict";
import { after, test } from "node:test";
import { cli, DOCUMENTS, open } from "../support/node.js";
import { SMALL } from "../support/paths.js";
import { startPostgres } from "../support/postgres.js";

const PASSAGES = 3000;

// The graph's scan gives up after 20,000 rows. These settings stand in for a table of 60,000 and more.
const database = await startPostgres({ after }, "-c hnsw.max_scan_tuples=100 -c enable_sort=off");
await cli(["index", DOCUMENTS, "--to", database.url, "--model", SMALL]);
await database.query(`
  INSERT INTO selfrag.documents SELECT 'crate ' || n, 'home', '' FROM generate_series(1, ${PASSAGES}) n;
  INSERT INTO selfrag.passages (domain, document, labels, passage, words, embedding)
  SELECT 'home', 'crate ' || n, ARRAY['["shelf",' || n % ${PASSAGES / 10} || ']', '["full",' || (n % 10 > 0) || ']'],
    json_build_object('text', text, 'source', 'crate ' || n, 'start', 0, 'end', 9), to_tsvector('english', text),
    l2_normalize(ARRAY(SELECT sin(n * at * 0.37 + at * at) FROM generate_series(1, 384) at)::halfvec)
  FROM generate_series(1, ${PASSAGES}) n,
    LATERAL (SELECT 'Crate ' || n || CASE WHEN n <= 400 AND n % 10 = 0 OR n = 401 THEN ' holds quinces.' ELSE '.' END AS text) it;
  ANALYZE`);
const sources = [{ name: "db", type: "postgres", url: database.url, timeoutMs: 60_000 }];
const rag = await open({ after }, { sources, preload: false });
const search = async (query, k, filter) => (await rag.search(query, { k, filter })).passages;

test("a narrow filter finds all that it admits", async () => {
  for (const query of ["rent", "ferry", "crate"]) {
    assert.equal((await search(query, 20, { metadata: { shelf: 7 } })).length, 10);
    assert.equal((await search(query, 20, { document: ["crate 5", "crate 2999"] })).length, 2);
  }
});

test("a wide filter fills its count, and finds a keyword whose other holders it shuts out", async () => {
  const filter = { metadata: { full: true } };
  assert.equal((await search("rent", 500, filter)).length, 500);
  const found = await search("quinces", 20, filter);
  assert.ok(found.some(({ source }) => source === "crate 401"));
});
