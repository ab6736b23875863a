/** Finds candidates in PostgreSQL, by vector and by keyword. The engine then scores them. */
import type { Connector, Query, Visit } from "../../access/sources/connector";
import type { Foreign } from "../../engine/library/foreign";
import { toScope } from "../../engine/library/records";
import {
  checkFormat,
  type Client,
  inTransaction,
  openPool,
  toVector,
  withoutNul,
} from "./database";

const MIN_CANDIDATES = 20;
const STATEMENT_MS = 30_000;

const ADMITTED = `domain = ANY ($1) AND ($2::text[] IS NULL OR document = ANY ($2)) AND NOT EXISTS (
  SELECT FROM json_array_elements($3) wanted
  WHERE NOT labels && ARRAY(SELECT json_array_elements_text(wanted)))`;

const CANDIDATES = `
  SELECT passage, embedding::text FROM selfrag.passages WHERE ${ADMITTED} AND id = ANY (
    ARRAY(SELECT id FROM selfrag.passages WHERE ${ADMITTED} ORDER BY embedding <#> $4::halfvec LIMIT $6)
    || ARRAY(SELECT selfrag.matching($5, $6::integer))
  ) ORDER BY id`;

export function open(url: string, password: () => Promise<string | undefined>): Connector {
  const pool = openPool(url, password);
  const asReader = <T>(work: (client: Client) => Promise<T>) =>
    inTransaction(pool, async (client) => {
      await client.query(`SET LOCAL ROLE selfrag_reader; SET LOCAL statement_timeout = ${STATEMENT_MS};
        SET LOCAL hnsw.iterative_scan = relaxed_order; SET LOCAL jit = off`);
      return work(client);
    });
  return {
    needsVectors: true,
    domains: () =>
      asReader(async (client) => {
        const { rows } = await client.query("SELECT name FROM selfrag.domains ORDER BY name");
        return rows.map(({ name }) => name);
      }),
    search: (queries, visit) => asReader((client) => search(client, queries, visit)),
    close: () => pool.end(),
  };
}

async function search(client: Client, queries: Query[], visit: Visit): Promise<Foreign[][]> {
  const { domains, filter, embedder, signal } = visit;
  const { documents, labels } = toScope(filter);
  await checkFormat(client, embedder);
  await client.query("SELECT set_config('selfrag.domains', $1::text[]::text, true)", [domains]);
  const scope = [domains, documents?.map(withoutNul), JSON.stringify(labels)];
  const found: Foreign[][] = [];
  for (const { text, count, vector } of queries) {
    signal.throwIfAborted();
    const wanted = [toVector(vector), withoutNul(text), Math.max(count, MIN_CANDIDATES)];
    const { rows } = await client.query(CANDIDATES, [...scope, ...wanted]);
    found.push(
      rows.map((row) => ({ ...row.passage, vector: Float32Array.from(JSON.parse(row.embedding)) })),
    );
  }
  return found;
}
