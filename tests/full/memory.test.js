import assert from "node:assert/strict";
import { test } from "node:test";
import { firstVisit } from "../support/first-visit.js";
import { needsShared, scratchFolder } from "../support/paths.js";

const skip = needsShared.skip || (process.platform !== "linux" && "it reads /proc");

test("on a first visit, base answers in under 400 MB", { skip, timeout: 300_000 }, async (t) => {
  const { answers, peak } = await firstVisit(await scratchFolder(t));
  const [leave, car, greeting] = answers;

  t.diagnostic(`${Math.round(peak)} MB at the peak`);
  assert.ok(peak > 220 && peak < 400);
  assert.match(leave.text, /15 days/);
  assert.equal(leave.sentences[0].support, "full");
  assert.match(leave.sentences[0].citations[0].quote, /3 weeks \(15 days\) of paid vacation/);
  assert.equal(car.outcome, "not_found");
  assert.deepEqual([greeting.outcome, greeting.stats.retrievals], ["direct", 0]);
});
