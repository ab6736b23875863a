/** Other projects' sample files, against values that a model read off LibreOffice's rendering. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { inShared, needsShared } from "../support/paths.js";
import { outline, read } from "./support/read.js";

const bytesOf = (name) => readFileSync(inShared("samples", name));

const HELD = {
  "equations.docx": [
    "paragraph: For m=1,",
    "paragraph: sin θ= (mλ)/a = ((1)(550×10^-6 mm))/(2.5 mm) =2.2×10^-4",
    "paragraph: The angle is θ=sin^-1 (2.2×10^-4)=2.2×10^-4rad.",
    "paragraph: From Eq. 36.1.3,",
    "paragraph: a/λ = m/(sin θ) = 1/(sin 45.0°) =1.41.",
  ],
  "example-steelJIS-datasheet.html": [
    "row: Grade: SNB22-3",
    "row: Standards: JIS G 4108 : Alloy steel bars for special application bolting materials",
    "row: C: 0.39 - 0.46; Si: 0.2 - 0.35; Mn: 0.65 - 1.1; P: max 0.025; S: max 0.025; Cr: 0.75 - 1.2; Mo: 0.15 - 0.25",
    "row: Assortment: Bars; Yield point or Proof stress (N/mm ^2): 890; Tensile strength (N/mm ^2): 1000; Elongation (%): 12; Reduction of area (%): 40",
    "paragraph: Left empty: Charpy impact strength; J/cm ^2",
    "row: SNB22-3; Brinell HBW / HB: 293-375",
    "paragraph: Left empty: Rockwell C HRC; Rockwell B HRBS / HRB; Vickers HV",
  ],
  "test.xlsx": [
    "h2: Sheet1",
    "row: Alpha: 89; Beta: 82; Gamma: 100; Delta: 12",
    "row: Alpha: 58; Beta: 6ff4173b-42a5-4784-9b19-f49caff4d93d; Gamma: 22; Delta: 9",
    "row: Alpha: 87; Beta: 93; Gamma: 95; Delta: 80",
    "h2: 09060124-b5e7-4717-9d07-3c046eb",
    "row: ColA: 13; ColB: 14; ColC: 15; ColD: affc7dad-52dc-4b98-9b5d-51e65d8a8ad0",
  ],
  "test.pptx": [
    "h2: Slide 2: 2cdda5c8-e50e-4db4-b5f0-9722a649f455",
    "row: ColA: 7; ColB: 8; ColC: 9; ColD: 1b92870d-e3b5-4e65-8153-919f4ff45592; ColE: 11; ColF: 12",
    "row: a3f6004b-6f4f-4ea8-bee3-3741f4dc385f; Category: 2003; Series 1: 2003",
    "paragraph: This is a nested shape with content in 2 shapes",
    "list: Comment 1\nComment 2:\nSub comment 2",
    "h2: Slide 6: These Test Strings are in the Image!",
  ],
  "test.rtf": [
    "h1: This is a Sample RTF File",
    "paragraph: It is included to test if the MarkItDown sample plugin can correctly convert RTF files.",
  ],
};
for (const [name, expected] of Object.entries(HELD)) {
  test(`${name} holds its values`, needsShared, async () => {
    const blocks = await outline(name, bytesOf(name));
    assert.deepEqual(
      blocks.filter((block) => expected.includes(block)),
      expected,
    );
  });
}

test("docx_checkboxes.docx has each tick on its own option", needsShared, async () => {
  const { blocks } = await read("a.docx", bytesOf("docx_checkboxes.docx"));
  const marked = (mark) =>
    blocks.flatMap(({ text }) => text.split(`[${mark}] `)[1]?.split(" ", 1) ?? []);
  assert.deepEqual(
    marked("checked"),
    "Orange Coffee Water Scramble Bread Croissant Design Implementation".split(" "),
  );
  assert.deepEqual(marked("not checked"), ["Tea", "Milk", "Porridge", "Documentation"]);
});

test("test.pptx reports the slides with text in a picture", needsShared, async () => {
  const { unread } = await read("test.pptx", bytesOf("test.pptx"));
  assert.deepEqual(
    unread.map(({ part }) => part),
    ["1 large picture in slide 2", "1 large picture in slide 6"],
  );
});
