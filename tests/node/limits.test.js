// The table in docs/limits.md, at each limit and just past it. The server's rows are in tests/server.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { cli, DOCUMENTS, LEASE, NOTICE, open } from "../support/node.js";
import { SMALL } from "../support/paths.js";

const rag = await open({ after });
await rag.add(LEASE);

const words = (length) => "rent ".repeat(length).slice(0, length - 1) + "s";
const sentences = (length) => "Rent is due.".padEnd(length - 8) + "Pay now.";

const CALLS = {
  "a question": [
    1000,
    "too_large",
    (n) => rag.ask(words(n), { limits: { passages: 1, tokens: 2 } }).answer,
  ],
  "a query": [10_000, "too_large", (n) => rag.search(words(n))],
  k: [1000, "invalid_input", (k) => rag.search("rent", { k })],
  "a text to verify": [20_000, "too_large", (n) => rag.verify(sentences(n), { passage: "Rent." })],
  "a sentence to verify": [1000, "too_large", (n) => rag.verify(words(n), { passage: "Rent." })],
  "a passage": [100_000, "too_large", (n) => rag.verify("Rent is due.", { passage: sentences(n) })],
  metadata: [
    10_000,
    "invalid_input",
    (n) => rag.add(LEASE, { metadata: { a: "x".repeat(n - 8) } }),
  ],
};

for (const [name, [limit, code, call]] of Object.entries(CALLS)) {
  test(`${name} may reach ${limit}, and no more`, async () => {
    await call(limit);
    await assert.rejects(call(limit + 1), { code, message: new RegExp(limit) });
  });
}

const MEGABYTE = 2 ** 20;
const FILES = [
  ["a.pdf", () => new Uint8Array(256 * MEGABYTE + 1), /256 MB/],
  ["a.html", () => "x".repeat(64 * MEGABYTE + 1), /64 MB/],
  ["a.html", () => "<i></i>".repeat(2_000_001), /2,000,000/],
  ["a.html", () => `${"<div>".repeat(513)}x`, /512/],
  ["a.txt", () => "x".repeat(32 * MEGABYTE + 1), /32 MB/],
  ["a.csv", () => "1\n".repeat(1_100_001), /1,100,000/],
  ["a.md", () => "x".repeat(8 * MEGABYTE + 1), /8 MB/],
  ["a.md", () => "x\n".repeat(400_001), /400,000/],
  ["a.md", () => `${">".repeat(101)} x`, /100 levels/],
];

test("a file just past a limit is refused with that limit", async () => {
  for (const [name, content, message] of FILES) {
    await assert.rejects(rag.add(new File([content()], name)), { code: "too_large", message });
  }
});

test("a long history is read no further than its last two turns", async () => {
  const turn = (length) => ["user", "assistant"].map((role) => ({ role, content: words(length) }));
  const read = async (history) => (await rag.ask(NOTICE, { history }).answer).stats.promptTokens;
  assert.equal(
    await read(Array(1000).fill(turn(1000)).flat()),
    await read([...turn(201), ...turn(201)]),
  );
});

test("a model that does not fit in memory gives a named error", async () => {
  const args = ["ask", NOTICE, "--docs", DOCUMENTS, "--model", SMALL, "--threads", "1"];
  const { status, stderr } = await cli(args, {}, "", ["--wasm-max-mem-pages=1100"]);
  assert.equal(status, 1);
  assert.match(stderr, /smaller.*\[out_of_memory\]/);
});
