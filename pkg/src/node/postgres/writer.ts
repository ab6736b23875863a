/** Fills a database. Each document is replaced in one transaction. */
import pg from "pg";
import type { Engine } from "../../engine/engine";
import { messageOf, SelfRagError } from "../../error";
import {
  checkFormat,
  type Client,
  FORMAT,
  inTransaction,
  openPool,
  toVector,
  withoutNul,
} from "./database";
import SCHEMA from "./schema.sql";

const ROWS_A_STATEMENT = 500;

type Prepared = NonNullable<Awaited<ReturnType<Engine["prepare"]>>>;

export class Writer {
  readonly #pool: pg.Pool;

  constructor(url: string) {
    this.#pool = openPool(url);
  }

  /** Makes the tables, unless they are there. */
  prepare(embedder: string): Promise<void> {
    return this.#alone(async (client) => {
      const { rows } = await client.query("SELECT to_regclass('selfrag.format') AS found");
      if (rows[0].found) return checkFormat(client, embedder);
      await client.query(SCHEMA);
      await client.query("INSERT INTO selfrag.format VALUES ($1, $2)", [FORMAT, embedder]);
    });
  }

  /** The hash of the document's file, if it is held in this domain. */
  async held(id: string, domain: string): Promise<string | undefined> {
    const sql = "SELECT hash FROM selfrag.documents WHERE id = $1 AND domain = $2";
    return (await this.#pool.query(sql, [id, domain]).catch(fail)).rows[0]?.hash;
  }

  async put({ document, passages, texts, vectors }: Prepared): Promise<void> {
    const { id, domain, hash, labels } = document;
    const width = vectors.length / passages.length;
    await this.#addDomain(domain);
    await inTransaction(this.#pool, async (client) => {
      // The row's lock makes a second writer of this document wait.
      await client.query(
        `INSERT INTO selfrag.documents VALUES ($1, $2, $3)
         ON CONFLICT (id) DO UPDATE SET domain = $2, hash = $3`,
        [id, domain, hash],
      );
      await client.query("DELETE FROM selfrag.passages WHERE document = $1", [id]);
      for (let first = 0; first < passages.length; first += ROWS_A_STATEMENT) {
        const some = passages.slice(first, first + ROWS_A_STATEMENT);
        const vectorOf = (at: number) => vectors.subarray(at * width, (at + 1) * width);
        await client.query(
          `INSERT INTO selfrag.passages (domain, document, labels, passage, words, embedding)
           SELECT $1, $2, $3, passage::json, to_tsvector('english', text), embedding::halfvec
           FROM unnest($4::text[], $5::text[], $6::text[]) AS given (passage, text, embedding)`,
          [
            ...[domain, id, labels],
            some.map((it) => JSON.stringify(it)),
            texts.slice(first, first + some.length).map(withoutNul),
            some.map((_, at) => toVector(vectorOf(first + at))),
          ],
        );
      }
    }).catch(fail);
  }

  /** Drops every other document, and says how many. */
  async keepOnly(ids: string[]): Promise<number> {
    const sql = "DELETE FROM selfrag.documents WHERE id <> ALL ($1)";
    return (await this.#pool.query(sql, [ids]).catch(fail)).rowCount ?? 0;
  }

  close(): Promise<void> {
    return this.#pool.end();
  }

  #addDomain(name: string): Promise<void> {
    return this.#alone(async (client) => {
      const { rows } = await client.query(
        `INSERT INTO selfrag.domains (name) SELECT $1
         WHERE NOT EXISTS (SELECT FROM selfrag.domains WHERE name = $1) RETURNING number`,
        [name],
      );
      if (rows.length === 0) return;
      await client.query(`CREATE TABLE selfrag.passages_${rows[0].number}
        PARTITION OF selfrag.passages FOR VALUES IN (${pg.escapeLiteral(name)})`);
    });
  }

  /** Two indexers must not both make a table. */
  #alone(work: (client: Client) => Promise<void>): Promise<void> {
    return inTransaction(this.#pool, async (client) => {
      await client.query("SELECT pg_advisory_xact_lock(hashtext('selfrag'))");
      await work(client);
    }).catch(fail);
  }
}

function fail(cause: unknown): never {
  const why = messageOf(cause) || Object(cause).code;
  const message = `Cannot write to the database: ${why}. It needs PostgreSQL 14 and pgvector 0.8, or later.`;
  throw new SelfRagError("storage_failed", message, { cause });
}
