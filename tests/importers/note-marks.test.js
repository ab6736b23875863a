/** A footnote's mark is no exponent, in every format that can raise one. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { docx, p, run } from "./support/docx.js";
import { drawnRun, odf, odfRows, pptx, shape, xlsx } from "./support/office.js";
import { drawRaw, pdf } from "./support/pdf.js";
import { tables, texts } from "./support/read.js";
import { zip } from "./support/zip.js";

/** Each line of `lines`, with what is in braces written by `raised` and the rest by `level`. */
const written = (lines, raised, level = String) =>
  lines.map((line) =>
    line
      .split(/[{}]/)
      .map((text, i) => text && (i % 2 ? raised : level)(text))
      .join(""),
  );

const sup = (text) => `<sup>${text}</sup>`;
const htmlOf = (lines) => `<p>${written(lines, sup).join("<p>")}`;
const odfOf = (lines) => written(lines, (it) => `<text:span text:style-name="U">${it}</text:span>`);
const styles = `<style:style style:name="U" style:family="text"><style:text-properties style:text-position="super 58%"/></style:style>`;

/** Each piece is `[x, y, line]`. */
function pdfOf(...pages) {
  return pdf(
    pages.map(() => []),
    (document, { body }) =>
      pages.forEach((pieces, i) => {
        const page = document.getPage(i);
        const font = page.node.newFontDictionary("F", body.ref);
        const shown = (size, rise) => (text) => `${font} ${size} Tf ${rise} Ts (${text}) Tj `;
        for (const [x, y, line] of pieces)
          drawRaw(page, `BT ${x} ${y} Td ${written([line], shown(8, 4), shown(10, 0))} ET`);
      }),
  );
}

const FORMATS = {
  "a.html": htmlOf,
  "a.md": (lines) => written(lines, sup).join("\n\n"),
  "a.pdf": (lines) => pdfOf(lines.map((line, i) => [60, 600 - 40 * i, line])),
  "a.docx": (lines) =>
    docx(
      written(lines, (it) => run(it, '<w:vertAlign w:val="superscript"/>'), run)
        .map((it) => p(it))
        .join(""),
    ),
  "a.rtf": (lines) => `{\\rtf1\\ansi ${written(lines, (it) => `{\\super ${it}}`).join("\\par ")}}`,
  "a.odt": (lines) =>
    odf(
      "text",
      odfOf(lines)
        .map((it) => `<text:p>${it}</text:p>`)
        .join(""),
      { styles },
    ),
  "a.ods": (lines) =>
    odf("spreadsheet", `<table:table>${odfRows(odfOf(lines).map((it) => [it]))}</table:table>`, {
      styles,
    }),
  "a.pptx": (lines) =>
    pptx([
      { shapes: shape("", ...written(lines, (it) => drawnRun(it, 'baseline="30000"'), drawnRun)) },
    ]),
  "a.xlsx": (lines) => {
    const set = (place) => (text) => `<r><rPr><vertAlign val="${place}"/></rPr><t>${text}</t></r>`;
    const cells = written(lines, set("superscript"), set("baseline"));
    return xlsx({ Sheet1: cells.map((runs) => [{ xml: `t="inlineStr"><is>${runs}</is>` }]) });
  },
};

const NOTES = ["{1} Tax is extra.", "{2} Until May."];
const READINGS = [
  ["It costs $250{3} or 5%{4,5} of $9.50{a} a day.", "It costs $250 or 5% of $9.50 a day."],
  ["In 2019{2} it had 340{1} staff.{1,2} They left.", "In 2019 it had 340 staff. They left."],
  [
    "Take 10{2} cells, 2{2} cups and 5 m{2} of cloth.",
    "Take 10^2 cells, 2^2 cups and 5 m^2 of cloth.",
  ],
  [
    "Then y = 1.05{2} and 16{4} is more than $10{6} here.",
    "Then y = 1.05^2 and 16^4 is more than $10^6 here.",
  ],
  ["A bottle is $4{99} today, and a jar $10{50}.", "A bottle is $4.99 today, and a jar $10.50."],
  [
    "It owes 3 x 10{2} USD, or $10{12}, or 10{15} EUR.",
    "It owes 3 x 10^2 USD, or $10^12, or 10^15 EUR.",
  ],
];

for (const [name, fileOf] of Object.entries(FORMATS)) {
  test(`marks go, while powers and notes stay: ${name}`, async () => {
    const file = await fileOf([...READINGS.map(([line]) => line), ...NOTES]);
    const text = (await texts(name, file)).join("\n");
    for (const reading of [...READINGS.map(([, it]) => it), "Tax is extra.", "Until May."])
      assert.ok(text.includes(reading), `${reading} is not in:\n${text}`);
  });
}

test("a figure with a mark is still a number in its column", async () => {
  const rows = [
    ["Plan", "Price{1}"],
    ["Basic", "12.50{2}"],
    ["Pro", "30.00"],
  ];
  const files = {
    "a.html": `<table>${rows.map((row) => `<tr><td>${written(row, sup).join("<td>")}`).join("")}</table>${htmlOf(NOTES)}`,
    "a.csv": "Plan,Price¹\nBasic,12.50²\nPro,30.00\n\n¹ Tax is extra.\n² Until May.",
    // A browser lowers the text of a cell to make room for its mark.
    "a.pdf": await pdfOf([
      ...rows.flatMap((row, y) =>
        row.map((cell, x) => [60 + 150 * x, 600 - 18 * y - (cell.includes("{") ? 2.5 : 0), cell]),
      ),
      ...NOTES.map((note, i) => [60, 400 - 20 * i, note]),
    ]),
  };
  for (const [name, file] of Object.entries(files)) {
    const [{ columns, rows: cells }] = await tables(name, file);
    assert.deepEqual(columns, ["Plan: text", "Price: number"], name);
    assert.deepEqual(
      cells.map(([, price]) => Number(price)),
      [12.5, 30],
      name,
    );
  }
});

test("a mark that is typed as a raised digit goes too", async () => {
  const text = "It is $250¹ or 12 €³ for 40² seats on 5 m², with 10² or 10⁻² spare.\n\n² At most.";
  assert.deepEqual(await texts("a.txt", text), [
    "It is $250 or 12 € for 40 seats on 5 m², with 10² or 10⁻² spare.",
    "² At most.",
  ]);
});

test("an isotope that opens a sentence is no note, and a unit keeps its power", async () => {
  const lines = ["²³⁵U is fissile. Ore holds little ²³⁵U, in grains of 5 µm².", "² At most."];
  assert.deepEqual(await texts("a.txt", lines.join("\n\n")), lines);
  for (const [name, fileOf] of Object.entries(FORMATS)) {
    const [text] = (await texts(name, await fileOf(["It holds {2}H too.", ...NOTES]))).filter(
      (it) => it.includes("holds"),
    );
    assert.match(text, /holds \^?2 ?H too/, name);
  }
});

test("a note in one file of an archive makes no power in another a mark", async () => {
  const file = await zip({ "a.txt": "It has 16² colours.", "b.txt": "² At most." });
  assert.ok((await texts("a.zip", file)).includes("It has 16² colours."));
});

test("a mark that is a link needs no note, and fuses no figures", async () => {
  const page = `<p>Wait 10<sup><a href="#n">2</a></sup> days in 2019<a href="notes.html#n"><sup>3</sup></a>20 times.`;
  assert.deepEqual(await texts("a.html", page), ["Wait 10 days in 2019 20 times."]);
});

test("the mark that follows the last one is no cents", async () => {
  const page = htmlOf(["It was late.{11} It cost $250{12} in all."]);
  assert.match((await texts("a.html", page))[0], /cost \$250 in all/);
});

test("a note pages away makes no power a mark", async () => {
  const pages = ["It has 16{2} colours.", "They are bright.", NOTES[1]];
  const file = await pdfOf(...pages.map((line) => [[60, 500, line]]));
  assert.match((await texts("a.pdf", file))[0], /16\^2 colours/);
});

test("a slide's title loses its mark", async () => {
  const title = drawnRun("Only $25") + drawnRun("1", 'baseline="30000"');
  assert.deepEqual(await texts("a.pptx", pptx([{ shapes: shape("title", title) }])), [
    "Slide 1: Only $25",
  ]);
});

test("Markdown's note follows the paragraph that cites it, however short it is", async () => {
  const source =
    "It is $250[^1], or $2^3$.[^vat]\n\nPay soon.[^x]\n\n[^1]: Roughly.\n[^vat]: Tax is\n  extra.\n[^old]: Uncited.";
  assert.deepEqual(await texts("a.md", source), [
    "It is $250, or $2^3$.",
    "Roughly.",
    "Tax is extra.",
    "Pay soon.[^x]",
    "Uncited.",
  ]);
});

test("Markdown's note has its indented paragraphs, and nothing of the block after it", async () => {
  const readings = {
    "Cost.[^a]\n\nOther.\n\n[^a]: One.\n\n    Two.\n\nEnd.": [
      "Cost.",
      "One.",
      "Two.",
      "Other.",
      "End.",
    ],
    "Cost.[^a]\n\n[^a]: One.\n| Item | Fee |\n|-|-|\n| Tea | 1 |": [
      "Cost.",
      "One.",
      "Item: Tea; Fee: 1",
    ],
    "- tent[^a]\n  [^a]: Small.\n- stove": ["tent\nstove", "Small."],
    "Bring:[^a]\n\n- tent\n- stove\n\n[^a]: Or hire.": ["Bring:", "tent\nstove", "Or hire."],
    "Use `[^a]`.[^a]\n\nEnd.\n\n[^a]: One.[^b]\n[^b]: Two.": ["Use [^a].", "One.", "Two.", "End."],
    "A.[^1]\n\n[^1]: Of A.\n\nB.[^1]\n\n[^1]: Of B.": ["A.", "Of A.", "B.", "Of B."],
  };
  for (const [source, reading] of Object.entries(readings))
    assert.deepEqual(await texts("a.md", source), reading);
});
