import assert from "node:assert/strict";
import { cp, readFile, rm, writeFile } from "node:fs/promises";
import { after, test } from "node:test";
import { discoverOAuthProtectedResourceMetadata } from "@modelcontextprotocol/client";
import { PDFDocument } from "pdf-lib";
import { NEXT_STEP } from "../../pkg/src/presentation.ts";
import { startIssuer, TEAM_POLICY } from "../support/issuer.js";
import { overHttp, overStdio } from "../support/mcp.js";
import { cli, DOCUMENTS, NOTICE } from "../support/node.js";
import { scratchFolder, SMALL } from "../support/paths.js";
import { listen, readAudit, startServer, until } from "../support/server.js";

const [issuer, folder] = await Promise.all([startIssuer({ after }), scratchFolder({ after })]);
const [home, travel] = await Promise.all(["home", "travel"].map(issuer.tokenFor));
const [docs, audit, policy] = ["docs", "audit.jsonl", "policy.cedar"].map(
  (it) => `${folder}/${it}`,
);
await cp(DOCUMENTS, docs, { recursive: true });
await writeFile(policy, TEAM_POLICY);
const TREES = ["alder", "birch", "cedar", "elm", "fir", "hazel", "larch", "maple", "oak"];
await writeFile(
  `${docs}/home/50% ø #1.md`,
  TREES.map((it) => `## ${it}\n\nPrune the ${it} in winter.`).join("\n\n"),
);
const pdf = await PDFDocument.create();
for (const text of ["The boiler is in the cellar.", "The fuse box is behind the pantry door."]) {
  pdf.addPage().drawText(text, { x: 50, y: 400, size: 12 });
}
await writeFile(`${docs}/home/house.pdf`, await pdf.save());
const guarded = ["--issuer", issuer.url, "--policy", policy, "--audit", audit];
const server = await startServer({ after }, ["--docs", docs, ...guarded]);

const NEWEST = { versionNegotiation: { mode: { pin: "2026-07-28" } } };
const CLIENTS = {
  "standard input": (t) => overStdio(t, ["--docs", docs]),
  "standard input, in the newest revision": (t) => overStdio(t, ["--docs", docs], NEWEST),
  HTTP: (t) => overHttp(t, server.url, home),
  "HTTP, in the newest revision": (t) => overHttp(t, server.url, home, NEWEST),
};

for (const [name, connect] of Object.entries(CLIENTS)) {
  test(`the SDK's client lists and calls every tool, and reads a quote's surroundings, over ${name}`, async (t) => {
    const { client, call, read } = await connect(t);
    const { tools } = await client.listTools();
    assert.deepEqual(
      tools.map((it) => [it.name, it.inputSchema.required, it.outputSchema.type]),
      [
        ["search", ["query"], "object"],
        ["ask", ["question"], "object"],
        ["verify", ["text"], "object"],
      ],
    );

    const found = await call("search", { query: "Where is the fuse box?", k: 1 });
    const [{ source, page, quote, uri }] = found.structuredContent.passages;
    assert.deepEqual([source, page], ["home/house.pdf", 2]);
    assert.match(quote, /pantry/);
    assert.match(found.content[0].text, /pantry[^]*house\.pdf · page 2/);
    assert.deepEqual(found.content[1], { type: "resource_link", uri, name: source });
    const tree = (await call("search", { query: "prune the fir" })).structuredContent.passages[0];
    const around = await read(tree.uri);
    assert.deepEqual(around.match(/\w+(?= in winter)/g), TREES.slice(2, 7));

    const told = [];
    const asked = await call("ask", { question: NOTICE }, { onprogress: (it) => told.push(it) });
    const { sure, confidence, sentences, text } = asked.structuredContent;
    assert.match(sentences[0].citations[0].quote, /30 days/);
    assert.match(await read(sentences[0].citations[0].uri), /rent[^]*30 days/i);
    assert.ok(confidence >= 0 && confidence <= 1);
    assert.equal(/^selfrag is unsure.*not state it as fact/.test(asked.content[0].text), !sure);
    assert.deepEqual([text.startsWith("*Unsure"), sentences[0].support === "full"], [!sure, sure]);
    assert.ok(told.some(({ message }) => message === "Reading home/lease.md"));
    assert.ok(told.every(({ progress }, at) => progress === at + 1));

    const checked = await call("verify", { text: "The tenant must give 30 days' notice." });
    const [claim] = checked.structuredContent.sentences;
    assert.equal(claim.citations[0].source, "home/lease.md");
    assert.ok(checked.content[0].text.includes(`*(${claim.verdict})*`));
    assert.equal(
      checked.content[0].text.startsWith("Only"),
      !(claim.sure && claim.finding === "supported"),
    );

    for (const [args, message] of [
      [{}, /question/],
      [{ question: "x".repeat(1001) }, /1000.*too_large/],
    ]) {
      const { isError, content } = await call("ask", args);
      assert.ok(isError);
      assert.match(content[0].text, message);
    }
    await assert.rejects(
      read(tree.uri.replace(/library\/\w+/, "library/0123456789ab")),
      /may have changed/,
    );
  });
}

test("two identities get only their own domains, from every tool and resource, and all is on record", async (t) => {
  const [own, other] = await Promise.all([home, travel].map((it) => overHttp(t, server.url, it)));
  const before = (await readAudit(audit)).length;
  const { uri } = (await own.call("search", { query: "notice" })).structuredContent.passages[0];
  assert.match(await own.read(uri), /30 days/);
  await assert.rejects(other.read(uri), /no such passage/);

  const results = await Promise.all([
    other.call("ask", { question: NOTICE }),
    other.call("search", { query: "notice" }),
    other.call("verify", { text: "The tenant must give notice." }),
  ]);
  assert.doesNotMatch(JSON.stringify(results), /30 days|lease|home/);
  const [{ structuredContent: declined, content }] = results;
  assert.deepEqual(
    [declined.outcome, declined.nearest[0].source],
    ["not_found", "travel/ferry.txt"],
  );
  assert.ok(content[0].text.includes(NEXT_STEP));

  const ends = (await readAudit(audit)).slice(before).filter(({ event }) => event === "end");
  assert.deepEqual(ends.map(({ identity, call }) => `${identity.sub} ${call}`).sort(), [
    "home read",
    "home search",
    "travel ask",
    "travel read",
    "travel search",
    "travel verify",
  ]);
});

test("a client with no token is refused and told the issuer, and a strange page is refused", async (t) => {
  await assert.rejects(overHttp(t, server.url), /401|unauthorized/i);
  const found = await discoverOAuthProtectedResourceMetadata(`${server.url}/mcp`);
  assert.deepEqual(
    [found.resource, found.authorization_servers],
    [`${server.url}/mcp`, [issuer.url]],
  );
  const headers = { origin: "https://elsewhere.example" };
  assert.equal((await server.post("/mcp", {}, { token: home, headers })).status, 403);
});

test("a client of a revision without links gets none", async (t) => {
  const { call } = await overHttp(t, server.url, home, {
    supportedProtocolVersions: ["2025-03-26"],
  });
  const { content } = await call("search", { query: "rent" });
  assert.deepEqual(
    content.map(({ type }) => type),
    ["text"],
  );
});

test("it lists its tools before any model has loaded, and tells a waiting call of the download", async (t) => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const hub = await listen(t, async ({ url }, response) => {
    if (url.includes("embedder-001")) await released;
    response.end(await readFile(SMALL + url));
  });
  const { call } = await overStdio(t, ["--docs", DOCUMENTS, "--model", hub.url], undefined, {
    XDG_CACHE_HOME: await scratchFolder(t),
  });
  const onprogress = ({ message }) => /^(Down)?loading .*\d%$/i.test(message) && release();
  const { structuredContent } = await call("search", { query: "boat" }, { onprogress });
  assert.equal(structuredContent.passages[0].source, "travel/ferry.txt");
});

test("a folder that is missing is named in the result, and read once it is there", async (t) => {
  const late = `${folder}/late`;
  const { call } = await overStdio(t, ["--docs", late, "--watch"]);
  const search = async () => (await call("search", { query: "key" })).content[0].text;
  assert.match(await search(), /late: there is no such file/);
  await cp(DOCUMENTS, late, { recursive: true });
  assert.match(await search(), /lease\.md/);

  await writeFile(`${late}/shed.txt`, "The spare key is in the shed.");
  await until(async () => /in the shed/.test(await search()));
  await rm(`${late}/shed.txt`);
  await until(async () => !/in the shed/.test(await search()));
});

test("it ends with its input, prints nothing but messages, and refuses at once what cannot work", async () => {
  const noisy = [
    "--import",
    'data:text/javascript,process.on("exit", () => console.log("a warning"))',
  ];
  const { status, stdout, stderr } = await cli(
    ["mcp", "--model", SMALL, "--docs", docs, "--watch"],
    {},
    "",
    noisy,
  );
  assert.deepEqual([status, stdout], [0, ""]);
  assert.match(stderr, /a warning/);
  assert.match((await cli(["mcp"])).stderr, /Give --docs PATH or --library FILE/);
  assert.match((await cli(["mcp", "--library", "none.selfrag"])).stderr, /library_missing/);
});
