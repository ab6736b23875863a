/** A database as a source, read as the role that row-level security holds to the permitted domains. */
import type { Connector, Visit } from "../../access/sources/connector";
import { toScope } from "../../engine/library/records";
import type { Results } from "../../lookup";
import { Admitted } from "./admitted";
import { candidates } from "./candidates";
import { checkFormat, type Client, Database, FIND_VECTOR } from "./database";
import { byPosition } from "./positions";
import { wholeTable } from "./tables";

const STATEMENT_MS = 30_000;

export function open(url: string, password: () => Promise<string | undefined>): Connector {
  const database = new Database(url, password);
  const asReader = <T>(work: (client: Client) => Promise<T>) =>
    database.inTransaction(async (client) => {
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
    search: (queries, visit) =>
      asReader(async (client) => {
        const [admitted, found] = [await admit(client, visit), [] as Results[]];
        for (const query of queries) {
          visit.signal.throwIfAborted();
          found.push(await candidates(admitted, query));
        }
        return found;
      }),
    read: (lookup, visit) =>
      asReader(async (client) => {
        const read = lookup.kind === "table" ? wholeTable : byPosition;
        return read(await admit(client, visit), lookup);
      }),
    close: () => database.close(),
  };
}

async function admit(
  client: Client,
  { domains, barred, filter, embedder }: Visit,
): Promise<Admitted> {
  const format = await checkFormat(client, embedder);
  const [{ schema, usable }] = (await client.query(FIND_VECTOR)).rows;
  if (!usable) throw new Error(`it needs GRANT USAGE ON SCHEMA ${schema} TO selfrag_reader`);
  await client.query("SELECT set_config('selfrag.domains', $1::text[]::text, true)", [domains]);
  return new Admitted(client, { ...toScope(filter), domains, barred }, format);
}
