import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Queue } from "../../pkg/src/queue.ts";

test("work that is aborted as it waits leaves at once, and work that has begun keeps its turn", async () => {
  const [queue, controller, started] = [new Queue(), new AbortController(), []];
  let fail;
  const first = queue.run(() => new Promise((_, reject) => (fail = reject)), controller.signal);
  const left = queue.run(async () => started.push("left"), controller.signal);
  const rest = ["third", "fourth"].map((name) => queue.run(async () => started.push(name)));
  await nextTurn();

  controller.abort(new Error("stopped"));
  await assert.rejects(left, /stopped/);
  await nextTurn();
  assert.deepEqual(started, []);

  fail(new Error("failed"));
  await assert.rejects(first, /failed/);
  await Promise.all(rest);
  assert.deepEqual(started, ["third", "fourth"]);
});
