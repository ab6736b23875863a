// Usage: POSTGRES_BIN=DIR node --import tsx bench/server/postgres.js
// Fills a database with SQuAD's text and synthetic vectors, and times the search that a replica makes.
import pg from "pg";
import { open } from "../../pkg/src/node/postgres/source.ts";
import { toVector } from "../../pkg/src/node/postgres/database.ts";
import { cli, DOCUMENTS } from "../../tests/support/node.js";
import { SMALL } from "../../tests/support/paths.js";
import { startPostgres } from "../../tests/support/postgres.js";
import { medianMs, readSet, round, syntheticVectors } from "../search/support.js";

const ROWS_A_STATEMENT = 500;
const INSERT = `INSERT INTO selfrag.passages (domain, document, labels, passage, words, embedding)
  SELECT 'home', 'home/lease.md', '{}', json_build_object('text', text), to_tsvector('english', text), vector::halfvec
  FROM unnest($1::text[], $2::text[]) AS given (text, vector)`;

const endings = [];
const database = await startPostgres(
  { after: (end) => endings.push(end) },
  "-c shared_buffers=1GB",
);
await cli(["index", DOCUMENTS, "--to", database.url, "--model", SMALL]);
const pool = new pg.Pool({ connectionString: database.url });
const [source, synthetic] = [open(database.url), syntheticVectors()];
const [{ embedder }] = await database.query("SELECT embedder FROM selfrag.format");
const visit = {
  domains: ["home"],
  barred: [],
  filter: {},
  embedder,
  signal: new AbortController().signal,
};
const corpus = readSet("squad2/corpus").map(({ passage }) => passage);
const queries = readSet("squad2/dev")
  .slice(0, 200)
  .map(({ question }) => ({ text: question, count: 8, vector: synthetic() }));

try {
  let held = 0;
  for (const passages of [5000, 40_000]) {
    const [start, before] = [performance.now(), held];
    for (; held < passages; held += ROWS_A_STATEMENT) {
      const texts = Array.from(
        { length: ROWS_A_STATEMENT },
        (_, at) => corpus[(held + at) % corpus.length],
      );
      await pool.query(INSERT, [texts, texts.map(() => toVector(synthetic()))]);
    }
    const insertMs = (performance.now() - start) / (held - before);
    await pool.query("VACUUM ANALYZE");
    const queryMs = await medianMs(queries, (it) =>
      source.domains().then(() => source.search([it], visit)),
    );
    const [sizes] = await database.query(`
      SELECT (sum(pg_total_relation_size(relid)) / ${held})::int AS bytes,
        (sum(pg_indexes_size(relid)) / ${held})::int AS "indexBytes"
      FROM pg_partition_tree('selfrag.passages')`);
    console.log(JSON.stringify({ passages, insertMs, queryMs, ...sizes }, round));
  }
} finally {
  await Promise.all([pool.end(), source.close()]);
  for (const end of endings) await end();
}
