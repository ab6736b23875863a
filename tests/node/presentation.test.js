import assert from "node:assert/strict";
import { test } from "node:test";
import markdownIt from "markdown-it";
import { mark } from "../../pkg/src/cli/eval/marks.ts";
import { renderAnswer, renderStep } from "../../pkg/src/cli/render.ts";
import { Results } from "../../pkg/src/mcp/results.ts";
import * as tools from "../../pkg/src/mcp/schemas.ts";
import { DOUBTS, inPassage, toMarkdown } from "../../pkg/src/presentation.ts";
import { readConversation } from "../../pkg/src/server/conversation.ts";
import * as routes from "../../pkg/src/server/schemas.ts";
import * as given from "../support/answers.js";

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

const html = (answer) => markdownIt({ html: true }).render(toMarkdown(answer));
const bothWays = (answer) => [renderAnswer(answer), toMarkdown(answer)];
const times = (text, words) => text.split(words).length - 1;

test("one fact is its value with its sentence, said once", () => {
  assert.match(renderAnswer(given.fact(true)), /^£900\n {2}✓.*\n.*\n {2}│ Ash will do/);
  assert.match(renderAnswer(given.fact(false)), /for »£900«, with.*no part.*\n.*guess: £900$/);
});

test("each part is labelled and cited once, sure or not, and never by its whole passage", () => {
  for (const shown of [true, false].map(given.comparison).flatMap(bothWays)) {
    assert.match(shown, /lowest is £900[^]*Ash charge\?[^]*ash\.md[^]*Elm charge\?[^]*elm\.md/);
    assert.deepEqual([times(shown, "do the roof"), times(shown, "no part of any")], [1, 0]);
  }
  assert.match(
    renderAnswer(given.comparison(false)),
    /^Unsure.*quotes[^✓]*guess: The lowest[^✓]*$/,
  );
});

test("a part with no answer is named, as text", () => {
  assert.match(renderAnswer(given.halfAnswered()), /»£1,200«[^]*No answer.*What does \*Oak\*/);
  assert.match(html(given.halfAnswered()), /No answer was found for “What does \*Oak\* charge\?”/);
});

test("a total says what was computed and quotes a few rows, and if unsure says what to check", () => {
  for (const sure of [true, false]) {
    for (const shown of bothWays(given.total(sure))) {
      assert.match(shown, /The sum of Takings where Area is North is 400[^]*3 of the 40 rows/);
      assert.deepEqual([times(shown, "Shop: "), times(shown, "sales.csv")], [3, 1]);
      assert.equal(shown.includes(DOUBTS.unsureQuery), !sure);
      assert.equal(/fully supported/i.test(shown), sure);
      assert.doesNotMatch(shown, /passage|guess/);
    }
  }
  assert.doesNotMatch(renderAnswer(given.total(true, 2)), /of the 2 rows/);
  assert.match(renderAnswer(given.total(true, 0)), /is 0 .*\n.*\n {2}sales\.csv$/);
});

test("a section keeps its lines, its list and its indentation, and is said once", () => {
  for (const sure of [true, false]) {
    const shown = html(given.section(sure));
    assert.match(shown, /<ol>\n<li>Open the flue\.<\/li>\n<li>Add wood\.<\/li>\n<\/ol>/);
    assert.match(shown, /<p>Wait\.<br>\nBake\.<\/p>/);
    assert.deepEqual([times(shown, "Add wood"), times(shown, "oven.md")], [1, 1]);
    const code = html(given.section(sure, ["if a < b:\n    run(`x`)", "```\n<img src=x>"]));
    assert.match(code, /<pre><code>if a &lt; b:\n {4}run\(`x`\)\n```\n&lt;img src=x&gt;\n<\/code>/);
  }
});

test("a summary opens with what it is of, which gets no verdict", () => {
  assert.match(
    renderAnswer(given.summary(true)),
    /^The main points of lease\.md\.\n\nRent\nRent is.*\n {2}✓/,
  );
  for (const shown of bothWays(given.summary(false))) {
    assert.match(shown, /^\*?Unsure.*\n\nThe main points[^]*Rent is due[^]*Pets[^]*Cats may stay/);
    assert.doesNotMatch(shown, /guess|no part of any|✓|nchecked/);
  }
  const headless = given.summary(false);
  for (const sentence of headless.sentences) delete sentence.part;
  assert.doesNotMatch(renderAnswer(headless), /guess|no part of any/);
});

test("an ambiguous question gets its choices, and nothing else", () => {
  const answer = given.ambiguous();
  assert.deepEqual(bothWays(answer), [answer.text, answer.text]);
});

test("the terminal's trace has the plan, the ranking and the query", () => {
  assert.match(
    given.total(true).trace.map(renderStep).join("\n"),
    /^Restated[^]*Plan: Compute “takings[^]*1\. sales\.csv \(named by the question, meaning 0\.50, keywords 0\.25\)\n +Query: “sum of Takings[^]*40 rows met it[^]*limit on parts$/,
  );
});

test("an assistant gets the parts and the query, as the schemas say", () => {
  const [half, sum] = [given.halfAnswered(), given.total(false)].map((answer) => {
    assert.deepEqual(routes.ANSWER.parse(answer), answer);
    return tools.ANSWER.parse(new Results(() => undefined).answer(answer).structuredContent);
  });
  assert.deepEqual(half.unanswered, ["What does *Oak* charge?"]);
  assert.deepEqual(
    [half.sentences[1].part, sum.sentences[0].computed.rows],
    ["What does Elm charge?", 40],
  );
});

test("a reply that is only quotes is still history for a follow-up", () => {
  const content = toMarkdown(given.halfAnswered());
  const { history } = readConversation([
    { role: "assistant", content },
    { role: "user", content: "Why?" },
  ]);
  assert.equal(
    history[0].content,
    "Ash will do the roof for £900, with tiles. Our price is £1,200 in all.",
  );
});

test("an answer of the last release still shows", () => {
  const old = given.released();
  assert.match(toMarkdown(old), /^\*Unsure.*\n\n> Ash will do the roof for \*\*£900\*\*/);
  assert.equal(renderStep(old.trace[0]), "Search: “Ash's price” found 1 passage");
});
