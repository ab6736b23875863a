import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { test } from "node:test";
import { Lane } from "../../pkg/src/service/lane.ts";

test("a request that has waited leaves no listener on its signal", async () => {
  const lane = new Lane(1, 2);
  const [first, served, leaving] = Array.from({ length: 3 }, () => new AbortController());
  const runs = [first, served, leaving].map(({ signal }) => lane.run(signal, async () => "done"));
  assert.equal(lane.waiting, 2);
  leaving.abort("left");
  const outcomes = await Promise.allSettled(runs);
  assert.deepEqual(
    outcomes.map(({ value, reason }) => value ?? reason),
    ["done", "done", "left"],
  );
  assert.deepEqual([lane.running, lane.waiting], [0, 0]);
  for (const { signal } of [served, leaving]) {
    assert.deepEqual(getEventListeners(signal, "abort"), []);
  }
});
