import assert from "node:assert/strict";
import { after, test } from "node:test";
import { DOUBTS } from "../../pkg/src/presentation.ts";
import * as given from "../support/answers.js";
import { textOf, visit } from "../support/app.js";

const browser = await visit();
after(() => browser.close());
const app = await browser.openTab();
const { page } = app;

const answers = {
  "Unsure parts": given.halfAnswered(),
  "Sure parts": given.comparison(true),
  "Unsure total": given.total(false),
  "Sure section": given.section(true),
  "Unsure summary": given.summary(false),
  Ambiguous: given.ambiguous(),
  Released: given.released(),
};

// Saved answers show before any model is chosen.
await page.locator(".welcome").waitFor();
await page.evaluate(async (answers) => {
  const opening = indexedDB.open("selfrag-app");
  await new Promise((done) => (opening.onsuccess = done));
  const writing = opening.result.transaction("turns", "readwrite");
  Object.entries(answers).forEach(([question, answer], time) => {
    const turn = { id: question, conversation: "all", library: "sample", controls: {} };
    writing.objectStore("turns").put({ ...turn, time, question, answer });
  });
  await new Promise((done) => (writing.oncomplete = done));
}, answers);
await page.reload();
await app.button("Unsure parts").click();

async function turn(question) {
  const found = page.locator(".turn", { has: page.getByText(question, { exact: true }) });
  await found.waitFor();
  return found;
}
const all = (within, selector) => within.locator(selector).allTextContents();

test("each part has its label and one quote, and one with no answer is named", async () => {
  const unsure = await turn("Unsure parts");
  assert.deepEqual(await all(unsure, "h3"), ["What does Ash charge?", "What does Elm charge?"]);
  assert.deepEqual(await all(unsure, "mark"), ["£900", "£1,200"]);
  assert.deepEqual(await all(unsure, ".doubt, .statement"), [DOUBTS.unsureQuotes]);
  assert.match(await textOf(unsure, ".remark"), /No answer.*Oak/);
  const sure = await turn("Sure parts");
  assert.equal((await all(sure, ".statement")).length, 3);
  assert.deepEqual(await all(sure, "cite, blockquote"), ["ash.md", "elm.md"]);
});

test("a total says what to check, folds its rows, and draws its plan and query", async () => {
  const total = await turn("Unsure total");
  assert.equal(await textOf(total, ".doubt"), DOUBTS.unsureQuery);
  assert.match(await textOf(total, ".statement"), /^The sum of Takings/);
  assert.equal(await total.locator("blockquote:visible").count(), 0);
  await total.getByText("20 of the 40 rows · sales.csv").press("Enter");
  assert.equal(await total.locator("blockquote:visible").count(), 20);
  await total.getByText("How it decided").click();
  await total.getByText("Their order").click();
  const names = ["Restated", "Plan", "Search", "Query", "Limit", "End"];
  assert.deepEqual(await all(total, ".loop .label"), names);
  assert.ok(await total.getByText("meaning 0.50, keywords 0.25").isVisible());
});

test("a section keeps its lines, a summary is no wall, and choices are named", async () => {
  const section = await turn("Sure section");
  assert.equal(await section.locator(".statement").innerText(), answers["Sure section"].text);
  assert.deepEqual(await all(section, "figure"), ["oven.md · Lighting"]);
  const summary = await turn("Unsure summary");
  assert.deepEqual(await all(summary, ".statement"), ["The main points of lease.md."]);
  assert.doesNotMatch(await summary.innerText(), /no part of any|guess|Unchecked/);
  assert.match(await textOf(await turn("Ambiguous"), ".not-found"), /ash\.md, elm\.md\.$/);
});

test("an answer of the last release shows, with its steps, and all are accessible", async () => {
  const old = await turn("Released");
  assert.equal(await textOf(old, "mark"), "£900");
  await old.getByText("How it decided").click();
  assert.match(await textOf(old, ".loop"), /Search “Ash's price” found 1 passage/);
  await app.assertAccessible();
  assert.deepEqual(app.complaints, []);
});
