import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { DOCUMENTS, NOTICE, open } from "../support/node.js";
import { inRepository, scratchFolder, SMALL } from "../support/paths.js";

const deno = (...args) =>
  promisify(execFile)(inRepository("node_modules/.bin/deno"), args, {
    env: { ...process.env, DENO_NO_UPDATE_CHECK: "1" },
  });

test("Deno keeps a library in a folder and answers on two threads, and Node opens the same", async (t) => {
  const library = await scratchFolder(t);
  const script = `
    import { SelfRag } from "./pkg/dist/node.js";
    const [model, library, file, question] = Deno.args;
    const rag = await SelfRag.open({ model, library, threads: 2 });
    while ((await rag.status()).threads < 2);
    await rag.add(file);
    console.log((await rag.ask(question).answer).text);
    await rag.close();`;
  const lease = `${DOCUMENTS}/home/lease.md`;
  const { stdout } = await deno("eval", "--no-lock", script, SMALL, library, lease, NOTICE);
  assert.match(stdout, /30 days/);
  const rag = await open(t, { library, preload: false });
  assert.match((await rag.search("notice")).passages[0].text, /30 days/);
  await rag.close();
});
