import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { get } from "node:http";
import { after, test } from "node:test";
import installer from "deno/install_api.cjs";
import { serveFolders } from "../../tools/static.js";
import { startIssuer, TEAM_POLICY } from "../support/issuer.js";
import { overHttp } from "../support/mcp.js";
import { cli, DOCUMENTS, NOTICE } from "../support/node.js";
import { inRepository, scratchFolder, SMALL } from "../support/paths.js";
import { listen, metric, mockApi, parseLines, poster, startProgram } from "../support/server.js";
import { startWorkerd } from "../support/workerd.js";

const [issuer, folder] = await Promise.all([startIssuer({ after }), scratchFolder({ after })]);
const [home, travel] = await Promise.all(["home", "travel"].map(issuer.tokenFor));
await cli(["index", DOCUMENTS, "--out", `${folder}/all.selfrag`, "--model", SMALL]);
const files = await serveFolders({ "/model/": SMALL, "/": folder });
after(files.close);

/** The source of a handler that posts its audit lines to `collector`. */
function handlerFor(runtime, collector, more) {
  const policy = `${TEAM_POLICY} forbid (principal, action, resource) unless { context.runtime == "${runtime}" };`;
  const places = { model: `${files.url}model/`, library: `${files.url}all.selfrag` };
  return `createHandler({
    ...${JSON.stringify({ ...places, issuer: issuer.url, policy, concurrency: 1, ...more })},
    audit: async (body) => (await fetch("${collector.url}", { method: "POST", body })).text(),
  })`;
}

const START = {
  async deno(t, handler) {
    const script = `import { createHandler } from "${inRepository("pkg/dist/edge.js")}";
      const onListen = ({ port }) => console.log("http://127.0.0.1:" + port);
      Deno.serve({ port: 0, hostname: "127.0.0.1", onListen }, ${handler}.fetch);`;
    await writeFile(`${folder}/main.js`, script);
    // The program itself, since its launcher would leave it running when killed.
    const deno = installer.runInstall();
    const env = { XDG_CACHE_HOME: folder, DENO_NO_UPDATE_CHECK: "1" };
    return (await startProgram(t, deno, ["run", "-A", "--no-lock", `${folder}/main.js`], env)).url;
  },
  workerd: (t, handler) =>
    startWorkerd(t, `import { createHandler } from "./workerd.js"; export default ${handler};`),
};

for (const [runtime, start] of Object.entries(START)) {
  test(`${runtime} runs the handler, with its queue, tokens, policy, audit and MCP`, async (t) => {
    const collector = await mockApi(t, () => 200);
    const url = await start(t, handlerFor(runtime, collector));
    const post = poster(url);
    const ask = (token, headers) => post("/v1/ask", { question: NOTICE }, { token, headers });
    const [own, other, streamed, refused] = await Promise.all([
      ...[ask(home), ask(travel)],
      ...[ask(home, { accept: "text/event-stream" }), ask("garbage")],
    ]);
    assert.match(own.body.text, /30 days/);
    assert.equal(other.body.outcome, "not_found");
    assert.match(streamed.body, /event: draft[^]*event: result\n.*30 days/);
    assert.equal(refused.status, 401);
    const { call } = await overHttp(t, url, home);
    assert.match((await call("ask", { question: NOTICE })).content[0].text, /30 days/);

    const log = collector.requests.map(({ body }) => body).join("");
    await writeFile(`${folder}/audit`, log);
    assert.equal((await cli(["audit", "verify", `${folder}/audit`])).status, 0);
    assert.equal(parseLines(log).filter(({ event }) => event === "end").length, 4);
  });
}

test("searching alone, its WebAssembly leaves most of a host's 128 MB free", async (t) => {
  const collector = await mockApi(t, () => 200);
  const url = await START.workerd(t, handlerFor("workerd", collector, { searchOnly: true }));
  const { body } = await poster(url)("/v1/search", { query: "notice" }, { token: home });
  assert.match(body.passages[0].text, /30 days/);
  const bytes = await metric(url, "memory_bytes");
  t.diagnostic(`${Math.round(bytes / 1e6)} MB`);
  assert.ok(bytes > 25e6 && bytes < 60e6);
});

for (const [how, exported, loads] of [
  ["goes on", (handler) => handler, 1],
  [
    "starts again without a context",
    (it) => `((all) => ({ fetch: (it) => all.fetch(it) }))(${it})`,
    2,
  ],
]) {
  test(`when workerd's first request is cut, the loading ${how}`, async (t) => {
    let [requests, release] = [0];
    const released = new Promise((resolve) => (release = resolve));
    const slow = await listen(t, async (_, response) => {
      requests++;
      await released;
      response.end(await readFile(`${folder}/all.selfrag`));
    });
    const more = { searchOnly: true, library: `${slow.url}/all.selfrag` };
    const handler = handlerFor("workerd", await mockApi(t, () => 200), more);
    const url = await START.workerd(t, exported(handler));

    const first = get(`${url}/healthz`).on("error", () => undefined);
    await once(slow.server, "request");
    // workerd takes a plain close for the end of the upload alone.
    first.socket.resetAndDestroy();
    const next = poster(url)("/v1/search", { query: "notice" }, { token: home });
    // It hears of the cut before it answers a later request.
    await fetch(`${url}/openapi.json`);
    release();
    assert.match((await next).body.passages[0].text, /30 days/);
    assert.equal(requests, loads);
  });
}
