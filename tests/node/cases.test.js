/** The `query` rows of the shared cases: a file is added, and its passage found by keywords. */
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { open } from "../support/node.js";
import { inShared, needsShared } from "../support/paths.js";

test("each query finds a passage that holds what it wants", needsShared, async (t) => {
  const rag = await open(t);
  const lines = readFileSync(inShared("cases/cases.jsonl"), "utf8").trim().split("\n");
  const rows = lines.map((line) => JSON.parse(line)).filter(({ query }) => query);
  assert.ok(rows.length > 0);

  for (const { id, docs, query, wanted, unwanted, or_refused: mayBeRefused } of rows) {
    const names = readdirSync(inShared("cases", docs));
    await t.test(id, async () => {
      const documents = [];
      try {
        for (const name of names) {
          documents.push(
            (await rag.add(inShared("cases", docs, name), { id: `${docs}/${name}` })).id,
          );
        }
      } catch (error) {
        assert.ok(mayBeRefused, error.message);
        return assert.match(error.message, /not UTF-8/);
      }
      const { passages } = await rag.search(query, {
        keywordsOnly: true,
        filter: { document: documents },
      });
      const texts = passages.map(({ text }) => text);
      assert.ok(
        texts.some((text) => wanted.every((it) => text.includes(it))),
        texts.join("\n"),
      );
      assert.deepEqual(
        unwanted.filter((it) => texts.some((text) => text.includes(it))),
        [],
      );
    });
  }
});
