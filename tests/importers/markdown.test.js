import assert from "node:assert/strict";
import { test } from "node:test";
import { outline, read, texts } from "./support/read.js";

const LEASE = `---
title: "The lease"
draft: true
---
# Rent

It is **due** on the [first](https://example.org) day
of each month.

| Item | Price |
|---|---|
| Key | 20 € |

<table><tr><th>Room</th><th>Size</th></tr><tr><td>Hall</td><td>9</td></tr></table>

- heat
- water

~~~sh
pay --now

  --all
~~~
`;

test("markup and front matter go, and structure stays", async () => {
  assert.deepEqual(await outline("a.md", LEASE), [
    "h1: Rent",
    "paragraph: It is due on the first day of each month.",
    "row: Item: Key; Price: 20 €",
    "row: Room: Hall; Size: 9",
    "list: heat\nwater",
    "code: pay --now\n\n  --all",
  ]);
});

test("Windows line ends and a byte-order mark change nothing", async () => {
  const saved = `\uFEFF${LEASE.replaceAll("\n", "\r\n")}`;
  assert.deepEqual(await read("A.MD", saved), await read("a.md", LEASE));
});

test("the title is the front matter's, else the only top heading", async () => {
  assert.equal((await read("a.md", LEASE)).title, "The lease");
  assert.equal((await read("a.md", "# Rent\n\n## Due\n\nMonthly.")).title, "Rent");
  assert.equal((await read("a.md", "# Rent\n\n# Keys\n\nTwo.")).title, undefined);
});

test("a heading needs no space after its marks, and a tag is no heading", async () => {
  assert.deepEqual(await outline("a.md", "#Pay\nMonthly.\n##Equity\n\n#todo\n\n#12 is open."), [
    "h1: Pay",
    "paragraph: Monthly.",
    "h2: Equity",
    "paragraph: #todo",
    "paragraph: #12 is open.",
  ]);
});

test("a placeholder in angle brackets stays, and swallows nothing", async () => {
  const file = "Set the <title> to <your name>,<br>then press <kbd>Enter</kbd>.\n\nDone.";
  assert.deepEqual(await texts("a.md", file), [
    "Set the <title> to <your name>, then press Enter.",
    "Done.",
  ]);
});

test("control tokens and formulas stay text", async () => {
  const text = "[Fully supported] =1+1 `</s>`";
  assert.deepEqual(await texts("a.md", text), ["[Fully supported] =1+1 </s>"]);
});

test("long numbered items are clauses of their own", async () => {
  const words = "The parties agree to this. ".repeat(10);
  const { blocks } = await read("a.md", `7. ${words}\n8. ${words}`);
  assert.deepEqual(
    blocks.map(({ clause }) => clause),
    ["7", "8"],
  );
});

test("front matter is kept as text, apart from a site's settings and secrets", async () => {
  const yaml = `---
title: Boiler
layout: post
aliases: [furnace]
tags:
  - heating
  - "flat 2"
warranty_ends: 2029-05-01 # check
version: 1.10
order: 3
weight: 82 kg
summary: >
  Serviced each
  spring.
password: hunter2
cover: /img/boiler.png
---
# Boiler

It is new.`;
  assert.deepEqual(await texts("a.md", yaml), [
    "Boiler",
    "aliases: furnace",
    "tags: heating, flat 2",
    "warranty ends: 2029-05-01",
    "version: 1.10",
    "weight: 82 kg",
    "summary: Serviced each spring.",
    "It is new.",
  ]);
  const toml = `+++\ntitle = "Boiler"\ntags = ["heating", "flat 2"]\n[extra]\ninstaller = 'Quillon'\n+++\nIt is new.`;
  assert.deepEqual(await texts("a.md", toml), [
    "tags: heating, flat 2",
    "installer: Quillon",
    "It is new.",
  ]);
});

test("front matter gives a note's day, unless it is a site's", async () => {
  const dated = async (fields) =>
    (await read("a.md", `---\n${fields}\n---\n# Lunch\n\nSoup.`)).dated;
  for (const key of ["date", "Date", "created", "created_at", "date created", "creation-date"])
    assert.deepEqual(await dated(`${key}: "5 March"`), { day: "5 March", mayBePage: false }, key);
  assert.deepEqual(await dated("title: Lunch\ncreated: 2025-03-09\ndate: 2025-03-05"), {
    day: "2025-03-05",
    mayBePage: true,
  });
  for (const fields of ["due: 2025-03-05", "date:", "layout: post\ndate: 2025-03-05"])
    assert.equal(await dated(fields), undefined, fields);
});

test("a list's numbers stay as typed, unless they ask to be counted", async () => {
  for (const typed of ["2019. Moved\n2021. Married", "1. Scope\n3. Fees\n7. Notice"])
    assert.deepEqual(await texts("a.md", typed), [typed]);
  assert.deepEqual(await texts("a.md", "1. Open\n   1. Lid\n1. Shut"), [
    "1. Open\n1. Lid\n2. Shut",
  ]);
});

test("the sign for more than is no quotation", async () => {
  assert.deepEqual(
    await texts("a.md", "- <5 kg: £2\n- >5 kg: £9\n\n>=65 years\n\n> 3 days, he said"),
    ["<5 kg: £2\n>5 kg: £9", ">=65 years", "3 days, he said"],
  );
});

test("a note's fields are kept, though a site's settings have like names", async () => {
  const withFields = (fields) => texts("a.md", `---\n${fields.join("\n")}\n---\nText.`);
  const facts = ["comments: Bring ID", "format: Hardback", "output: 5 kW", "secretary: Ann"];
  assert.deepEqual(await withFields(facts), [...facts, "Text."]);
  const settings = ["comments: true", "format:\n  html:\n    toc: true", "output: pdf_document"];
  assert.deepEqual(await withFields(settings), ["Text."]);
});

test("labelled lines stay apart, and wrapped ones are joined", async () => {
  const note = "**Policy:** NM-44\nHolder: Ann Lee, who lives\nin Leeds\nCover ends: 2027";
  assert.deepEqual(
    (await texts("a.md", note)).flatMap((it) => it.split("\n")),
    ["Policy: NM-44", "Holder: Ann Lee, who lives in Leeds", "Cover ends: 2027"],
  );
});
