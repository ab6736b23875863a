import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { cli, DOCUMENTS } from "../support/node.js";
import { scratchFolder } from "../support/paths.js";
import { readAudit, startServer } from "../support/server.js";

const ROUND = 300;
const skip = process.platform !== "linux" && "it reads /proc";
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

test(
  "at ten times its capacity it refuses, stays the same size, and records what it accepts",
  { skip },
  async (t) => {
    const audit = `${await scratchFolder(t)}/audit.jsonl`;
    const server = await startServer(t, ["--docs", DOCUMENTS, "--audit", audit, "--queue", "4"]);
    const megabytes = () =>
      /VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${server.child.pid}/status`))[1] / 1000;
    const results = [];
    let count = 0;
    async function ask() {
      const start = performance.now();
      const { status } = await server.post("/v1/ask", {
        question: `What is the rent of flat ${count++}?`,
      });
      results.push({ status, ms: performance.now() - start });
    }
    for (let n = 0; n < 7; n++) await ask();
    const gap = median(results.map(({ ms }) => ms)) / 10;

    const sizes = [];
    for (let round = 0; round < 5; round++) {
      const sent = [];
      for (let n = 0; n < ROUND; n++) sent.push(await sleep(gap).then(() => [ask()]));
      await Promise.all(sent.flat());
      sizes.push(megabytes());
    }
    const [accepted, refused] = [200, 429].map((code) =>
      results.filter(({ status }) => status === code),
    );
    const times = [accepted, refused].map((some) => median(some.map(({ ms }) => ms)).toFixed(0));
    t.diagnostic(
      `${accepted.length} accepted in ${times[0]} ms, ${refused.length} refused in ${times[1]} ms`,
    );
    t.diagnostic(`${sizes.map(Math.round).join(", ")} MB after each round`);
    assert.equal(accepted.length + refused.length, count);
    assert.ok(refused.length > accepted.length);
    // The first rounds fill the caches and size the engine's heap.
    assert.ok(sizes[4] < sizes[2] * 1.1);

    const lines = await readAudit(audit);
    const requestsWith = (event) =>
      new Set(lines.filter((it) => it.event === event).map((it) => it.request)).size;
    assert.deepEqual(
      ["retrieval", "found", "end"].map(requestsWith),
      Array(3).fill(accepted.length),
    );
    assert.equal((await cli(["audit", "verify", audit])).status, 0);
  },
);
