import pg from "pg";
import { parseIntoClientConfig } from "pg-connection-string";

export const FORMAT = 1;
const CONNECT_MS = 5000;

export type Client = pg.PoolClient;

export function openPool(url: string, password?: () => Promise<string | undefined>): pg.Pool {
  const config = parseIntoClientConfig(url);
  const given = config.password || process.env.PGPASSWORD;
  const pool = new pg.Pool({
    ...config,
    password: given || (password && (async () => (await password()) ?? "")),
    connectionTimeoutMillis: CONNECT_MS,
    keepAlive: true,
    allowExitOnIdle: true,
  });
  // The pool drops a connection that breaks, and whoever was using it hears through their query.
  const ignore = () => undefined;
  return pool.on("error", ignore).on("connect", (client) => client.on("error", ignore));
}

export async function inTransaction<T>(
  pool: pg.Pool,
  work: (client: Client) => Promise<T>,
): Promise<T> {
  const client = await pool.connect();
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

export async function checkFormat(client: Client, embedder: string): Promise<void> {
  const { rows } = await client.query("SELECT version, embedder FROM selfrag.format");
  if (rows[0]?.version !== FORMAT) throw new Error("it is from a newer selfrag. Upgrade selfrag");
  if (rows[0].embedder !== embedder) throw new Error("another embedder made its vectors");
}

/** PostgreSQL's text cannot hold NUL. */
export function withoutNul(text: string): string {
  return text.replaceAll("\0", " ");
}

export function toVector(values: Float32Array = new Float32Array()): string {
  return `[${Array.from(values, (value) => value.toPrecision(5))}]`;
}
