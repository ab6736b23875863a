import assert from "node:assert/strict";
import { cp, readFile, rm, writeFile } from "node:fs/promises";
import { test } from "node:test";
import { serveFolders } from "../../tools/static.js";
import { cli, DOCUMENTS, FERRY, NOTICE } from "../support/node.js";
import { scratchFolder, SMALL } from "../support/paths.js";

const small = (...args) => cli([...args, "--model", SMALL]);
const parseLines = (text) => text.trim().split("\n").map(JSON.parse);

test("ask leads an unsure answer with its source and its passage", async () => {
  const { status, stdout } = await small("ask", NOTICE, "--docs", DOCUMENTS);
  assert.equal(status, 0);
  assert.match(stdout, /^Unsure.*\n\n {2}home\/lease\.md, Notice\n.*»[^«]*30 days[^✓]*$/);
});

test("search and verify print JSON", async () => {
  const found = await small("search", "boat trip", "--docs", DOCUMENTS, "--json", "--k", "1");
  assert.deepEqual(
    JSON.parse(found.stdout).passages.map(({ source }) => source),
    [FERRY.name],
  );
  const checked = await small(
    "verify",
    "The crossing takes fifty minutes.",
    "--passage",
    FERRY.text,
    "--json",
  );
  assert.equal(JSON.parse(checked.stdout).sentences[0].finding, "supported");
});

test("a batch gives a line for each row, and a bad row does not stop the rest", async (t) => {
  const batch = `${await scratchFolder(t)}/rows.jsonl`;
  const rows = [
    '{"id":"a","question":""}',
    "{oops",
    "",
    JSON.stringify({ id: 7, question: NOTICE }),
  ];
  await writeFile(batch, `\uFEFF${rows.join("\r\n")}`);
  const { status, stdout, stderr } = await small("ask", "--batch", batch, "--docs", DOCUMENTS);
  const results = parseLines(stdout).map(({ id, error, outcome }) => [id, error?.code ?? outcome]);
  assert.deepEqual(results, [
    ["a", "invalid_input"],
    [null, "invalid_input"],
    [7, "answered"],
  ]);
  assert.equal(status, 1);
  assert.match(stderr, /line 2/);
});

test("index embeds only what changed, drops what was deleted, and names what it skips", async (t) => {
  const folder = await scratchFolder(t);
  const [docs, out] = [`${folder}/docs`, `${folder}/all.selfrag`];
  await cp(DOCUMENTS, docs, { recursive: true });
  await writeFile(`${docs}/note.txt`, "The spare key is under the pot.");
  await writeFile(`${docs}/photo.JPG`, Uint8Array.of(255, 216, 255));
  const first = await small("index", docs, "--out", out);
  assert.match(first.stderr, /photo\.JPG[^]*3 indexed, 0 unchanged, 0 dropped, 1 skipped/);

  await writeFile(`${docs}/note.txt`, "The spare key is in the shed.");
  await rm(`${docs}/travel`, { recursive: true });
  assert.match(
    (await small("index", docs, "--out", out)).stderr,
    /1 indexed, 1 unchanged, 1 dropped/,
  );
  assert.doesNotMatch(await readFile(out, "utf8"), /under the pot|ferry/);
  assert.match(
    (await small("ask", "Where is the spare key?", "--library", out)).stdout,
    /the shed/,
  );

  assert.equal((await small("index", docs, "--out", `${docs}/note.txt`)).status, 1);
  assert.equal(await readFile(`${docs}/note.txt`, "utf8"), "The spare key is in the shed.");
});

test("eval marks each row, and reports without gold answers too", async (t) => {
  const file = `${await scratchFolder(t)}/questions.jsonl`;
  const rows = [
    {
      question: NOTICE,
      kind: "fact",
      answers: ["30 days"],
      evidence: "give 30 days' written notice",
    },
    { question: NOTICE, kind: "fact", answers: ["0 days"] },
    { question: "Who won the chess tournament?", kind: "fact", answers: ["Ann"] },
    { question: "hi there", kind: "chat" },
    { question: NOTICE },
  ];
  await writeFile(file, rows.map((row) => JSON.stringify(row)).join("\n"));
  const { total, shares } = JSON.parse(
    (await small("eval", file, "--docs", DOCUMENTS, "--json")).stdout,
  );
  assert.deepEqual(total, { right: 2, wrong: 1, declined: 1, unmarked: 1 });
  assert.deepEqual([shares.rowsRight, shares.citationRecall, shares.declined], [0.5, 1, 0.2]);
});

test("a failure names its cause on standard error, and exits with 1", async (t) => {
  const gone = await serveFolders({});
  await gone.close();
  const env = { XDG_CACHE_HOME: await scratchFolder(t), HF_ENDPOINT: gone.url.slice(0, -1) };
  const cases = [
    [["ask", NOTICE, "--docs", "no-such.md"], /no-such\.md: there is no such file/],
    [["ask", "", "--docs", DOCUMENTS], /question is empty/],
    [["ask", NOTICE], /--docs/],
    [["ask", NOTICE, "--library", "no-such.selfrag"], /no no-such\.selfrag/],
    [["ask", "--batch", "no-such.jsonl", "--docs", DOCUMENTS], /no-such\.jsonl/],
    [["ask", NOTICE, "--docs", DOCUMENTS, "--model", gone.url], /manifest\.json: fetch failed/],
    [["ask", NOTICE, "--docs", DOCUMENTS, "--model", "small"], /Cannot download .*ECONNREFUSED/],
  ];
  for (const [args, message] of cases) {
    const { status, stdout, stderr } = await cli(args, env);
    assert.deepEqual([status, stdout], [1, ""]);
    assert.match(stderr, message);
  }
});

test("chat answers line after line, and goes on after a refusal", async () => {
  const lines = [NOTICE, "x".repeat(1001), "/new", "/documents", "/quit", "When is the rent due?"];
  const { status, stdout, stderr } = await cli(
    ["chat", "--docs", DOCUMENTS],
    { SELFRAG_MODEL: SMALL },
    lines.join("\n"),
  );
  assert.equal(status, 0);
  assert.match(stdout, /^Unsure[^]*30 days[^]*\nhome\/lease\.md\ntravel\/ferry\.txt\n$/);
  assert.match(stderr, /limit of 1000/);
});
