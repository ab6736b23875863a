import assert from "node:assert/strict";
import { test } from "node:test";
import { assertRefused, outline, read, texts } from "./support/read.js";

const { raw } = String;
const rtf = (body) => Buffer.from(raw`{\rtf1\ansi\ansicpg1252 ${body}}`, "latin1");

test("letters are decoded by their font's charset, or from Unicode", async () => {
  const fonts = raw`{\fonttbl{\f0 Arial;}{\f1\fcharset204 Arial Cyr;}{\f2\fcharset128 Gothic;}}`;
  const body = raw`caf\'e9 \'80 {\f1 \'c4\'e0} {\f2 \'93\'fa\'96\{} \uc1\u8364\'80 \u-10179?\u-8704? \{x\}`;
  assert.deepEqual(await texts("a.rtf", rtf(fonts + body)), ["café € Да 日本 € 😀 {x}"]);
  assert.deepEqual(await texts("a.rtf", rtf("caf\xE9")), ["café"]);
  assert.deepEqual(await texts("a.doc", raw`{\rtf1 café}`), ["café"]);
  await assertRefused("a.rtf", rtf(raw`\ansicpg437 caf\'82`), "unsupported_file", /code page 437/);
});

test("structure stays, and what is not text goes", async () => {
  const body = raw`{\colortbl;\red0;}{\stylesheet{Normal;}{\s1 heading 1;}}{\*\generator Pad;}
\pard\s1 Fees\par\pard Rent is due.{\footnote Not in August.}{\*\annotation Why?}{\pict\bin3 }}}}\par
{\listtext 4.2\tab}Keys cost 10{\super 2}.\par{\listtext\'b7\tab}heat\par{\listtext o\tab}water\par`;
  assert.deepEqual(await outline("a.rtf", rtf(body)), [
    "h1: Fees",
    "paragraph: Rent is due.",
    "paragraph: 4.2 Keys cost 10^2.",
    "list: heat\nwater",
    "paragraph: Not in August.",
  ]);
});

test("merged cells reach every row", async () => {
  const row = (rules, ...cells) =>
    raw`\trowd${rules}\pard\intbl ${cells.join(raw`\cell `)}\cell\row`;
  const [first, below] = [raw`\clvmgf\cellx100`, raw`\clvmrg\cellx100`];
  const two = raw`\cellx200\cellx300`;
  const table = [
    row(raw`${first}\cellx300`, "Zone", "Price"),
    row(below + two, "", "Day", "Night"),
    row(first + two, "City", 3, 4),
    row(below + two, "", 5, 6),
  ];
  assert.deepEqual(await texts("a.rtf", rtf(raw`${table.join("")}\pard End.`)), [
    "Zone: City; Price Day: 3; Price Night: 4",
    "Zone: City; Price Day: 5; Price Night: 6",
    "End.",
  ]);
});

test("a file that is cut short gives what it has, and says so", async () => {
  const { blocks, unread } = await read("a.rtf", raw`{\rtf1 Rent is due.\par Keys`);
  assert.deepEqual(
    blocks.map(({ text }) => text),
    ["Rent is due.", "Keys"],
  );
  assert.match(unread[0].reason, /cut short/);
});
