// How many of a page's words OCR gets: node --import tsx bench/ocr/run.js
// Twenty pages, evenly spread through three PDFs, are read as they are, and again as scans.
import { readFile } from "node:fs/promises";
import { PDFDocument } from "pdf-lib";
import { read } from "../../tests/importers/support/read.js";
import { photographed, scanOf } from "../../tests/importers/support/scan.js";
import { inShared } from "../../tests/support/paths.js";

const PAGES = { "alice.pdf": 7, "good-enough-practices.pdf": 6, "owasp-asvs-5.0.0.pdf": 7 };
const DEGREES = [1, -1.5, 2, -0.5, 0.7, -2];

async function wordsOf(name, bytes) {
  const { blocks } = await read(name, bytes);
  return blocks.flatMap(({ text }) => text.match(/[\p{L}\p{N}]+/gu) ?? []);
}

/** Case counts, and each word that OCR gives can match only once. */
function matches(wanted, found) {
  const left = new Map();
  for (const word of found) left.set(word, (left.get(word) ?? 0) + 1);
  return wanted.filter((word) => left.get(word) > 0 && left.set(word, left.get(word) - 1)).length;
}

const rows = {};
const all = { pages: 0, words: 0, right: 0, given: 0, cpuSeconds: 0 };
for (const [name, pages] of Object.entries(PAGES)) {
  const whole = await PDFDocument.load(await readFile(inShared("documents", name)));
  const step = whole.getPageCount() / pages;
  const picks = Array.from({ length: pages }, (_, i) => Math.floor((i + 0.5) * step));
  const part = await PDFDocument.create();
  for (const page of await part.copyPages(whole, picks)) part.addPage(page);
  const typed = await part.save();
  const scan = await scanOf(
    await photographed(typed, { turn: (i) => DEGREES[i % DEGREES.length] }),
  );

  const wanted = await wordsOf(name, typed);
  const before = process.cpuUsage();
  const found = await wordsOf(name, scan);
  const cpuSeconds = Math.round(process.cpuUsage(before).user / 1e6);
  const right = matches(wanted, found);
  rows[name] = { pages, words: wanted.length, right, given: found.length, cpuSeconds };
  for (const key in all) all[key] += rows[name][key];
}
for (const row of Object.values({ ...rows, all })) {
  row.percent = Number(((100 * row.right) / row.words).toFixed(1));
}
console.table({ ...rows, all });
