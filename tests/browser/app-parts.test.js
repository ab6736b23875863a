import assert from "node:assert/strict";
import { test } from "node:test";
import { findQuote } from "../../www/source/find-quote.ts";
import { tableOf } from "../../www/source/rows.ts";
import { within } from "../../www/source/within.ts";

const marked = (text, ...rest) =>
  findQuote(text, ...rest).map(([start, end]) => `${start}:${text.slice(start, end)}`);

test("a quote is found on a page across line ends, hyphens and ligatures", () => {
  const page = "Keys stay. The of\uFB01ce is re-\nopened in May. Pets are welcome.";
  assert.deepEqual(marked(page, "The office is reopened in May."), [
    "11:The of\uFB01ce is re-\nopened in May",
  ]);
  assert.deepEqual(marked(page, "Nothing of the kind; Age: May"), []);
});

test("a quote is found around what the importer left out of it", () => {
  const found = marked("Keys stay. Pets7 need a permit.", "Pets need a permit.");
  assert.deepEqual(found, ["11:Pets", "17:need", "22:a", "24:permit"]);
});

test("of a repeated sentence, the one that was cited is marked", () => {
  const page = "Flat A No pets. Flat B No pets.";
  assert.deepEqual(marked(page, "No pets.", ""), ["7:No pets"]);
  assert.deepEqual(marked(page, "No pets.", "No pets.\n"), ["23:No pets"]);
});

test("a row's cells are marked in their own row", () => {
  const page = "Colour Part Shelf\nred Valve 7\nred Pump 7\nred Tap 7";
  assert.deepEqual(marked(page, "Colour: red; Part: Pump; Shelf: 7"), [
    "30:red",
    "34:Pump",
    "39:7",
  ]);
});

test("rows make a table, with empty cells and with separators in values", () => {
  const rows = [
    "Part: Tap; Shelf: 7",
    "Part: Pump; Note: oil it; see: page 4; Shelf: 12",
    "Part: Fan; Note: new",
  ];
  assert.deepEqual(tableOf(rows), {
    headers: ["Part", "Note", "Shelf"],
    rows: [
      ["Tap", "", "7"],
      ["Pump", "oil it; see: page 4", "12"],
      ["Fan", "new", ""],
    ],
  });
  assert.equal(tableOf(["Make: Jeep", "Year: 2022"]), undefined);
});

test("a clause's number is shown once", () => {
  for (const heading of ["4. Rent", "4 Rent", "Terms > 4) Rent", "Section 4: Rent", "4"]) {
    assert.equal(within({ heading, clause: "4" }), heading.replace(">", "›"));
  }
  assert.equal(within({ heading: "Rent", clause: "4.2", quote: "4.2 It is due monthly." }), "Rent");
  assert.equal(within({ heading: "4. Rent", clause: "4.2", quote: "It is due." }), "4. Rent · 4.2");
  assert.equal(within({ heading: "4.2 Rent", clause: "4" }), "4.2 Rent · 4");
});
