// A large folder is answered from as soon as it is read.
import assert from "node:assert/strict";
import { readdir, rm } from "node:fs/promises";
import { test } from "node:test";
import { project } from "../support/folders.js";
import { overStdio } from "../support/mcp.js";
import { LEASE, longDocument, open } from "../support/node.js";
import { poster, until } from "../support/server.js";

/** Far more than is embedded in the course of a test. */
const FILES = { "docs/lease.md": LEASE.text, "docs/stock.csv": longDocument(5000).text };
const INDEXES = ".cache/selfrag/indexes";

async function serve({ start }, ...flags) {
  const server = start("serve", "--docs", "docs", "--search-only", "--port", "0", ...flags);
  await server.says(/Listening on \S+\n/);
  const post = poster(/http\S+/.exec(server.stdout)[0]);
  const search = async () => (await post("/v1/search", { query: "notice" })).body;
  const { passages, indexing } = await search();
  assert.match(passages[0].text, /30 days/);
  assert.equal(indexing, true);
  return { server, search };
}

test("serve answers before it has embedded, with no cache too", async (t) => {
  const { server } = await serve(await project(t, FILES), "--no-cache");
  server.child.kill("SIGTERM");
  assert.equal((await server.ended).status, 0);
  assert.doesNotMatch(server.stderr, /Indexing stopped/);
});

test("serve --watch embeds what comes in the background, and keeps it", async (t) => {
  const folder = await project(t, FILES);
  const { server, search } = await serve(folder, "--watch");
  await rm(folder.at("docs/stock.csv"));
  await server.says(/1 dropped/);
  await until(async () => !(await search()).indexing);
  await folder.write({ "docs/shelf.csv": longDocument(200).text.replaceAll("crate", "box") });
  await server.says(/Updated: 1 indexed/);
  await until(async () => !(await search()).indexing);
  server.child.kill("SIGTERM");
  assert.equal((await server.ended).status, 0);

  const [key] = await readdir(folder.at(INDEXES));
  const rag = await open(t, { library: folder.at(`${INDEXES}/${key}/library`), preload: "none" });
  const { passages, waiting } = (await rag.status()).library;
  assert.ok(passages > 200);
  assert.equal(waiting, 0);
});

test("an assistant is answered at once, and told that indexing is unfinished", async (t) => {
  const { at } = await project(t, FILES);
  const { call } = await overStdio(t, ["--docs", at("docs")]);
  const { content, structuredContent } = await call("search", { query: "notice" });
  assert.match(content[0].text, /30 days.*still being indexed/s);
  assert.equal(structuredContent.indexing, true);
});

test("verify confirms a claim before the rest is embedded", async (t) => {
  const { run } = await project(t, FILES);
  const claim = LEASE.text.match(/[^.\n]*30 days[^.]*\./)[0];
  const { stdout, stderr } = await run("verify", claim, "--docs", "docs", "--json");
  assert.equal(JSON.parse(stdout).sentences[0].finding, "supported");
  assert.doesNotMatch(stderr, /Indexing/);
});
