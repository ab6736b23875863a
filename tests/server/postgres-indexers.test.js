import assert from "node:assert/strict";
import { test } from "node:test";
import pg from "pg";
import { project } from "../support/folders.js";
import { startPostgres } from "../support/postgres.js";
import { until } from "../support/server.js";

test("one indexer adds a domain while another replaces a document", async (t) => {
  const { url, query } = await startPostgres(t);
  const { run, write } = await project(t, { "docs/home/rent.txt": "The rent is due on Monday." });
  await run("index", "docs", "--to", url);
  await write({ "docs/travel/ferry.txt": "The ferry leaves at noon." });

  // The other indexer, held between the two statements that open `Writer.put`.
  const other = new pg.Client(url);
  await other.connect();
  await other.query("BEGIN; INSERT INTO selfrag.documents VALUES ('home/gas.txt', 'home', '')");
  const indexing = run("index", "docs", "--to", url);
  await until(async () => (await query("SELECT FROM pg_locks WHERE NOT granted")).length > 0);
  await other
    .query("DELETE FROM selfrag.passages WHERE document = 'home/gas.txt'; COMMIT")
    .finally(() => other.end());
  assert.match((await indexing).stderr, /1 indexed, 1 unchanged/);
});
