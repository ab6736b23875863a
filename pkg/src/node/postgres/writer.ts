/** Fills a database. Each document is replaced in one transaction. */
import pg from "pg";
import type { Engine } from "../../engine/engine";
import { messageOf, SelfRagError } from "../../error";
import { IMPORTER_VERSION } from "../../importers/version";
import { checkFormat, type Client, Database, FIND_VECTOR, FORMAT, toVector } from "./database";
import FROM_FORMAT_1 from "./from-format-1.sql";
import MATCHING from "./matching.sql";
import SCHEMA from "./schema.sql";
import { storedRows } from "./tables";
import { indexedWords } from "./words";

const ROWS_A_STATEMENT = 500;

type Prepared = NonNullable<Awaited<ReturnType<Engine["prepare"]>>>;

interface Held {
  id: string;
  domain: string;
  /** The SHA-256 of its file. */
  version: string;
  /** An older importer read it. */
  outdated: boolean;
  /** It was last written from this writer's origin. */
  isOwn: boolean;
}

export class Writer {
  readonly #database: Database;

  /** `origin` stands for the paths that are being indexed. */
  constructor(
    url: string,
    private readonly origin = "",
  ) {
    this.#database = new Database(url);
  }

  /** Makes the tables, or upgrades those that are there. */
  prepare(embedder: string): Promise<void> {
    return this.#alone(async (client) => {
      await client.query("CREATE EXTENSION IF NOT EXISTS vector");
      const [{ schema }] = (await client.query(FIND_VECTOR)).rows;
      const { rows } = await client.query("SELECT to_regclass('selfrag.format') AS found");
      if (!rows[0].found) {
        await client.query(SCHEMA + MATCHING);
        await client.query("INSERT INTO selfrag.format VALUES ($1, $2)", [FORMAT, embedder]);
      } else if ((await checkFormat(client, embedder)) === 1) {
        await client.query(FROM_FORMAT_1 + MATCHING);
      }
      await client.query(`GRANT USAGE ON SCHEMA ${schema} TO selfrag_reader`);
    });
  }

  /** While `work` reads a file and writes it, no other indexer does, so the later reading wins. */
  async exclusively<T>(id: string, work: () => Promise<T>): Promise<T> {
    const [outcome] = await this.#transact(async (client) => {
      await client.query("SET LOCAL idle_in_transaction_session_timeout = 0");
      await client.query("SELECT pg_advisory_xact_lock(hashtext('selfrag'), hashtext($1))", [id]);
      return Promise.allSettled([work()]);
    });
    return outcome.status === "fulfilled" ? outcome.value : Promise.reject(outcome.reason);
  }

  async documents(): Promise<Held[]> {
    return (await this.#query("SELECT * FROM selfrag.documents ORDER BY id")).rows.map((it) =>
      toHeld(it, this.origin),
    );
  }

  async document(id: string): Promise<(Held & { labels: string[] }) | undefined> {
    const { rows } = await this.#query(
      `SELECT *, (SELECT labels FROM selfrag.passages WHERE document = $1 LIMIT 1)
       FROM selfrag.documents WHERE id = $1`,
      id,
    );
    return rows.map((it) => ({ ...toHeld(it, this.origin), labels: it.labels ?? [] }))[0];
  }

  async put({ document, blocks, passages, texts, vectors }: Prepared): Promise<void> {
    const { id, domain, hash, labels } = document;
    const width = vectors.length / passages.length;
    const words = indexedWords(document, passages, texts);
    const rows = storedRows(document.tables, blocks, passages);
    await this.#addDomain(domain);
    await this.#transact(async (client) => {
      await client.query(FIND_VECTOR);
      // The row's lock makes a second writer of this document wait.
      await client.query(
        `INSERT INTO selfrag.documents VALUES ($1, $2, $3)
         ON CONFLICT (id) DO UPDATE SET domain = $2, hash = $3`,
        [id, domain, this.#stamped(hash)],
      );
      await client.query("DELETE FROM selfrag.passages WHERE document = $1", [id]);
      for (let first = 0; first < passages.length; first += ROWS_A_STATEMENT) {
        const some = passages.slice(first, first + ROWS_A_STATEMENT);
        const vectorOf = (at: number) => vectors.subarray(at * width, (at + 1) * width);
        const own = some.map((_, at) => rows.get(first + at));
        await client.query(
          `INSERT INTO selfrag.passages
             (domain, document, labels, passage, words, embedding, table_number, cells, table_head)
           SELECT $1, $2, $3, passage::json, to_tsvector('english', text), embedding::halfvec,
             number, cells::json, head::json
           FROM unnest($4::text[], $5::text[], $6::text[], $7::integer[], $8::text[], $9::text[])
             AS given (passage, text, embedding, number, cells, head)`,
          [
            ...[domain, id, labels],
            some.map((it) => JSON.stringify(it)),
            words.slice(first, first + some.length),
            some.map((_, at) => toVector(vectorOf(first + at))),
            own.map((it) => it?.table),
            own.map((it) => it?.cells),
            own.map((it) => it?.head),
          ],
        );
      }
    });
  }

  /** Records that an unchanged document now comes from this origin. */
  async adopt({ id, version }: Held): Promise<void> {
    const sql = "UPDATE selfrag.documents SET hash = $2 WHERE id = $1";
    await this.#query(sql, id, this.#stamped(version));
  }

  /** Says whether the document was there. */
  async remove(id: string): Promise<boolean> {
    return (await this.#query("DELETE FROM selfrag.documents WHERE id = $1", id)).rowCount === 1;
  }

  close(): Promise<void> {
    return this.#database.close();
  }

  #stamped(hash: string): string {
    return [this.origin, IMPORTER_VERSION, hash].join(":");
  }

  #addDomain(name: string): Promise<void> {
    return this.#alone(async (client) => {
      const { rows } = await client.query(
        `INSERT INTO selfrag.domains (name) SELECT $1
         WHERE NOT EXISTS (SELECT FROM selfrag.domains WHERE name = $1) RETURNING number`,
        [name],
      );
      if (rows.length === 0) return;
      // A new partition locks passages and then documents, which would deadlock with a `put`.
      await client.query("LOCK selfrag.documents IN SHARE ROW EXCLUSIVE MODE");
      await client.query(`CREATE TABLE selfrag.passages_${rows[0].number}
        PARTITION OF selfrag.passages FOR VALUES IN (${pg.escapeLiteral(name)})`);
    });
  }

  /** Two indexers must not both make a table. */
  #alone(work: (client: Client) => Promise<void>): Promise<void> {
    return this.#transact(async (client) => {
      await client.query("SELECT pg_advisory_xact_lock(hashtext('selfrag'))");
      await work(client);
    });
  }

  #query(sql: string, ...values: unknown[]): Promise<pg.QueryResult> {
    return this.#transact((client) => client.query(sql, values));
  }

  #transact<T>(work: (client: Client) => Promise<T>): Promise<T> {
    return this.#database.inTransaction(work).catch(fail);
  }
}

function toHeld({ id, domain, hash }: Record<"id" | "domain" | "hash", string>, own: string): Held {
  const [version = "", importer = 1, origin] = hash.split(":").reverse();
  return {
    id,
    domain,
    version,
    outdated: Number(importer) < IMPORTER_VERSION,
    isOwn: origin === own,
  };
}

function fail(cause: unknown): never {
  const why = messageOf(cause) || Object(cause).code;
  const message = `Cannot write to the database: ${why}. It needs PostgreSQL 14 and pgvector 0.8, or later.`;
  throw new SelfRagError("storage_failed", message, { cause });
}
