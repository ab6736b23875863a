import assert from "node:assert/strict";
import { after, test } from "node:test";
import { SelfRag } from "selfrag";
import { open } from "../support/node.js";
import { SMALL } from "../support/paths.js";

const NOTES = [
  { name: "2025-03-04.md", text: "Had lunch at the Olive Room." },
  { name: "2025-03-05.md", text: "Had lunch at the Noodle Bar." },
];
const model = await SelfRag.open({ model: SMALL });
after(() => model.close());

/** A source of the caller's own, which gives all that it holds for any query. */
function sourceOf(documents, queries = []) {
  const results = documents.map(({ name, text }) => ({ source: name, text }));
  return { name: "wiki", search: async (query) => (queries.push(query), results) };
}

test("a day with no note is not answered from another day's, in a library or a source", async (t) => {
  const [own, other] = [
    await open(t, { model }),
    await open(t, { model, sources: [sourceOf(NOTES)] }),
  ];
  for (const note of NOTES) await own.add(note);
  for (const rag of [own, other]) {
    const ask = (day) => rag.ask(`Where did I have lunch on ${day}?`, { mode: "always" }).answer;
    const [noted, blank] = [await ask("5 March 2025"), await ask("9 March 2025")];
    assert.deepEqual(
      noted.passages.map(({ source }) => source),
      ["2025-03-05.md"],
    );
    assert.deepEqual([blank.outcome, blank.passages], ["not_found", []]);
  }
});

test("an abbreviation is spelled out only if no source uses it", async (t) => {
  async function searchedFor(text) {
    const queries = [];
    const rag = await open(t, { model, sources: [sourceOf([{ name: "a", text }], queries)] });
    await rag.search("where is the PTO?");
    return queries.at(-1);
  }
  assert.equal(await searchedFor("The PTO is behind the tractor."), "where is the PTO?");
  assert.equal(await searchedFor("Book your leave early."), "where is the paid time off?");
});
