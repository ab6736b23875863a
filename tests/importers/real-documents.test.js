import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { read } from "./support/read.js";

const DATA = fileURLToPath(new URL("../../../shared/data", import.meta.url));
const DOCUMENTS = join(DATA, "documents");
const skip = !existsSync(DATA) && "../shared/data is absent";

const imports = new Map();
function blocksOf(path) {
  if (!imports.has(path)) imports.set(path, read(path, readFileSync(join(DOCUMENTS, path))));
  return imports.get(path).then(({ blocks }) => blocks);
}

/** The editions differ in their quotation marks and dashes. */
const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const stem = (path) => basename(path).replace(/\.\w+$/, "");

/** A quoted table row lacks the headers that its record has between the values. */
function holdsInOrder(words, wanted) {
  return words.reduce((found, word) => found + (word === wanted[found]), 0) === wanted.length;
}

test("the evidence for every question is in every format of its source", { skip }, async () => {
  const paths = readdirSync(DOCUMENTS, { recursive: true });
  const quotations = readFileSync(join(DATA, "questions/dev.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .flatMap((question) => [question, question.first_hop])
    .filter((quotation) => quotation?.evidence);
  assert.ok(quotations.length > 0);

  for (const { source, evidence } of quotations) {
    const formats = paths.filter((path) => stem(path) === stem(source));
    assert.ok(formats.length > 0, source);
    const wanted = wordsOf(evidence);
    for (const path of formats) {
      const blocks = await blocksOf(path);
      const all = wordsOf(blocks.map(({ text }) => text).join(" ")).join(" ");
      const isInRow = ({ kind, text }) => kind === "row" && holdsInOrder(wordsOf(text), wanted);
      assert.ok(all.includes(wanted.join(" ")) || blocks.some(isInRow), `${path}: ${evidence}`);
    }
  }
});

test("the standard has the same requirements and levels as PDF and as DOCX", { skip }, async () => {
  const requirements = async (path) =>
    (await blocksOf(path))
      .filter(({ kind, clause }) => kind === "row" && clause)
      .flatMap(
        ({ clause, text }) => text.match(/Level: \d$/)?.map((level) => `${clause} ${level}`) ?? [],
      );
  const expected = await requirements("owasp-asvs-5.0.0.docx");
  assert.equal(expected.length, 345);
  assert.deepEqual(await requirements("owasp-asvs-5.0.0.pdf"), expected);
});

test("the novel has the same chapters in every format", { skip }, async () => {
  const chapters = async (path) =>
    (await blocksOf(path))
      .filter(({ kind, text }) => kind === "heading" && text.startsWith("CHAPTER"))
      .map(({ text }) => wordsOf(text).join(" "));
  const expected = await chapters("alice.html");
  assert.equal(expected.length, 12);
  assert.deepEqual(await chapters("alice.pdf"), expected);
  assert.deepEqual(await chapters("alice.txt"), expected);
});

test("the paper's line numbers make no table, and its footer is gone", { skip }, async () => {
  const blocks = await blocksOf("good-enough-practices.pdf");
  assert.deepEqual(
    blocks.filter(({ kind, text }) => kind === "row" || /\b\d+\/21\b/.test(text)),
    [],
  );
});
