import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { promisify } from "node:util";
import pg from "pg";

/** PostgreSQL refuses to run as root, which in a namespace of its own has another number. */
const AS_USER = process.getuid?.() === 0 ? ["unshare", "--map-user=1000", "--map-group=1000"] : [];

function run(program, ...args) {
  const [command, ...rest] = [...AS_USER, `${process.env.POSTGRES_BIN}/${program}`, ...args];
  return promisify(execFile)(command, rest);
}

/** A new database on loopback. `./build.sh test` installs it, and sets POSTGRES_BIN. */
export async function startPostgres(t, settings = "") {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");

  const folder = await mkdtemp(`${tmpdir()}/selfrag-`);
  const control = (...args) => run("pg_ctl", "-D", folder, "-l", `${folder}/log`, "-w", ...args);
  const start = () => control("-o", `-h 127.0.0.1 -p ${port} -k '' ${settings}`, "start");
  const stop = () => control("-m", "immediate", "stop");
  await run("initdb", "-D", folder, "-U", "owner", "-A", "trust", "-E", "UTF8", "--no-sync");
  await start();
  t.after(() => stop().finally(() => rm(folder, { recursive: true })));

  const url = `postgres://owner@127.0.0.1:${port}/postgres`;
  async function query(sql, at = url) {
    const client = new pg.Client(at);
    await client.connect();
    const results = await client.query(sql).finally(() => client.end());
    return [results].flat().at(-1).rows;
  }
  /** With a certificate that it signed itself. */
  async function enableTls() {
    const files = ["-keyout", `${folder}/server.key`, "-out", `${folder}/server.crt`];
    await run("openssl", "req", "-x509", "-nodes", "-subj", "/CN=localhost", ...files);
    await query("ALTER SYSTEM SET ssl = on");
    await stop().then(start);
  }
  return { url, folder, start, stop, query, enableTls };
}
