import pg from "pg";
import { parse, toClientConfig } from "pg-connection-string";

export const FORMAT = 2;
/** All that `selfrag.matching` can give: 32 words and a begun one, in under 500 passages each. */
export const ALL_MATCHES = 16_500;
const CONNECT_MS = 5000;
/** Puts pgvector's types and operators in reach, whichever schema it was installed in. */
export const FIND_VECTOR = `
  SELECT extnamespace::regnamespace::text AS schema,
    has_schema_privilege(extnamespace, 'USAGE') AS usable,
    set_config('search_path', extnamespace::regnamespace::text, true)
  FROM pg_extension WHERE extname = 'vector'`;

export type Client = pg.PoolClient;

export class Database {
  readonly #pool: pg.Pool;
  /** Under `sslmode=prefer`, for a server without TLS. The driver does not fall back itself. */
  readonly #plain?: pg.Pool;

  constructor(url: string, password?: () => Promise<string | undefined>) {
    const mode = /[?&]sslmode=([^&]*)/.exec(url)?.[1] ?? process.env.PGSSLMODE;
    const isOptional = mode === "prefer" || mode === "allow";
    const useLibpqCompat = isOptional && !url.includes("uselibpqcompat");
    const config = toClientConfig(parse(url, { useLibpqCompat }));
    const given = config.password || process.env.PGPASSWORD;
    config.password = given || (password && (async () => (await password()) ?? ""));
    if (isOptional) {
      // As in libpq, a certificate is checked only against a root that the URL names.
      const tls = Object(config.ssl);
      config.ssl = { ...tls, rejectUnauthorized: "ca" in tls };
      this.#plain = openPool({ ...config, ssl: false });
    }
    this.#pool = openPool(config);
  }

  async inTransaction<T>(work: (client: Client) => Promise<T>): Promise<T> {
    const client = await this.#connect();
    try {
      await client.query("BEGIN");
      const result = await work(client);
      await client.query("COMMIT");
      client.release();
      return result;
    } catch (error) {
      // Closing the connection rolls back, whatever state it is in.
      client.release(true);
      throw error;
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.#pool.end(), this.#plain?.end()]);
  }

  async #connect(): Promise<Client> {
    if (this.#plain?.idleCount) return this.#plain.connect();
    return this.#pool.connect().catch((error: Error) => {
      if (this.#plain && error.message.includes("does not support SSL"))
        return this.#plain.connect();
      throw error;
    });
  }
}

function openPool(config: pg.ClientConfig): pg.Pool {
  const how = { connectionTimeoutMillis: CONNECT_MS, keepAlive: true, allowExitOnIdle: true };
  // The pool drops a connection that breaks, and whoever was using it hears through their query.
  const ignore = () => undefined;
  return new pg.Pool({ ...config, ...how })
    .on("error", ignore)
    .on("connect", (client) => client.on("error", ignore));
}

/** Gives its version. Only an indexer may upgrade it, so a replica reads an older one as it is. */
export async function checkFormat(client: Client, embedder: string): Promise<number> {
  const { rows } = await client.query("SELECT version, embedder FROM selfrag.format");
  if (!(rows[0]?.version <= FORMAT)) throw new Error("it is from a newer selfrag. Upgrade selfrag");
  if (rows[0].embedder !== embedder) throw new Error("another embedder made its vectors");
  return rows[0].version;
}

/** PostgreSQL's text cannot hold NUL. */
export function withoutNul(text: string): string {
  return text.replaceAll("\0", " ");
}

export function toVector(values: Float32Array = new Float32Array()): string {
  return `[${Array.from(values, (value) => value.toPrecision(5))}]`;
}
