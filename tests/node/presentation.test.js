import assert from "node:assert/strict";
import { test } from "node:test";
import { mark } from "../../pkg/src/cli/eval/marks.ts";
import { renderAnswer } from "../../pkg/src/cli/render.ts";
import { inPassage, toMarkdown } from "../../pkg/src/presentation.ts";

const quote = "Notice is 30 days’ (in writing).";
const place = { document: "lease", source: "lease.md", title: "Lease" };
const passage = { ...place, start: 100, text: `Pets *may* stay. ${quote} Rent is due.` };

function answered(text, sure) {
  const citations = [{ ...place, start: 117, quote }];
  const sentence = { text, sure, confidence: 0.9, support: sure ? "full" : "partial", citations };
  return { outcome: "answered", text, sure, sentences: [sentence], passages: [passage] };
}

test("the candidate is the words that were copied, or else the quote", () => {
  const candidate = (text) => {
    const answer = answered(text, false);
    const parts = inPassage(answer, answer.sentences[0]);
    assert.equal(Object.values(parts).join(""), passage.text);
    return parts.candidate;
  };
  assert.equal(candidate("30 days' (in writing)"), "30 days’ (in writing)");
  assert.equal(candidate("a month"), quote);
});

test("an unsure answer leads with its passage and has no tick", () => {
  const [unsure, sure] = [answered("30 days", false), answered("30 days", true)];
  assert.match(renderAnswer(unsure), /^Unsure[^✓]*Pets.*»30 days«[^✓]*$/);
  assert.match(renderAnswer(sure), /^30 days\n {2}✓/);
  assert.match(toMarkdown(unsure), /^\*Unsure.*\n\n> Pets \\\*may\\\* stay.*\*\*30 days\*\*/);
});

test("a decline shows the nearest passage and a next step", () => {
  const declined = { outcome: "not_found", text: "Not found.", sentences: [], passages: [passage] };
  for (const shown of [renderAnswer(declined), toMarkdown(declined)]) {
    assert.match(shown, /ask again[^]*Rent is due/);
  }
});

test("a conflict is marked right only where the documents do conflict", () => {
  const said = { outcome: "answered", text: "30 days (a), but 60 days (b).", conflict: true };
  const row = { kind: "fact", answers: ["30"] };
  assert.deepEqual([mark(row, said), mark({ ...row, conflict: true }, said)], ["wrong", "right"]);
});
