import assert from "node:assert/strict";
import { test } from "node:test";
import { docx, p, run, styled, table } from "./support/docx.js";
import { assertRefused, outline, read, texts } from "./support/read.js";

const styles = `
  <w:style w:styleId="berschrift1"><w:name w:val="heading 1"/>
    <w:pPr><w:outlineLvl w:val="0"/></w:pPr></w:style>
  <w:style w:styleId="Article"><w:name w:val="Article"/><w:basedOn w:val="berschrift1"/></w:style>`;

const level = (depth, format, text) =>
  `<w:lvl w:ilvl="${depth}"><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;
const numbering = `
  <w:abstractNum w:abstractNumId="0">${level(0, "decimal", "%1.")}${level(1, "decimal", "%1.%2")}
    ${level(2, "lowerLetter", "(%3)")}</w:abstractNum>
  <w:abstractNum w:abstractNumId="1">${level(0, "bullet", "o")}</w:abstractNum>
  <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
  <w:num w:numId="2"><w:abstractNumId w:val="1"/></w:num>`;
const item = (text, depth, list = 1) =>
  p(text, `<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="${list}"/></w:numPr>`);

test("headings are found through translated and inherited styles", async () => {
  const body = styled("Rent 3", "TOC1") + styled("Rent", "berschrift1") + styled("Keys", "Article");
  assert.deepEqual(await outline("a.docx", docx(body, { styles })), ["h1: Rent", "h1: Keys"]);
});

test("automatic numbers are counted as Word shows them", async () => {
  const body = [
    item("Fees", 0),
    item("Fees are due.", 1),
    item("monthly;", 2),
    item("in euros.", 2),
    item("Term", 0),
    item("It is a year.", 1),
    item("heat", 0, 2),
    item("water", 0, 2),
  ];
  const { blocks } = await read("a.docx", docx(body.join(""), { numbering }));
  assert.deepEqual(
    blocks.map(({ text, clause }) => [text, clause]),
    [
      ["1. Fees", "1"],
      ["1.1 Fees are due.", "1.1"],
      ["(a) monthly;\n(b) in euros.", undefined],
      ["2. Term", "2"],
      ["2.1 It is a year.", "2.1"],
      ["heat\nwater", undefined],
    ],
  );
});

test("the text is what a reader sees: changes accepted, hidden text gone, links as words", async () => {
  const runs = `${run("Give ")}<w:del><w:r><w:delText>60</w:delText></w:r></w:del>
    <w:ins>${run("30")}</w:ins>${run("draft", "<w:vanish/>")}${run(" days", '<w:vanish w:val="0"/>')}
    <w:hyperlink r:id="rId9">${run(" &amp; notice")}</w:hyperlink>`;
  assert.deepEqual(await texts("a.docx", docx(p(runs))), ["Give 30 days & notice"]);
});

test("a footnote follows the section that cites it", async () => {
  const cited = p(`${run("Rent is due.")}<w:r><w:footnoteReference w:id="2"/></w:r>`);
  const footnotes = `<w:footnote w:id="2">${p("Except in August.")}</w:footnote>`;
  const file = docx(cited + p("Pay by card.") + styled("Keys", "Heading1"), { footnotes });
  assert.deepEqual(await texts("a.docx", file), [
    "Rent is due.",
    "Pay by card.",
    "Except in August.",
    "Keys",
  ]);
});

test("every row of a long table keeps its headers", async () => {
  const rows = Array.from({ length: 400 }, (_, i) => [`Part ${i}`, "steel", `${i}`]);
  const file = docx(p("Stock.") + table([["Name", "Metal", "Count"], ...rows]) + p("End."));
  const records = rows.map(([name, , count]) => `Name: ${name}; Metal: steel; Count: ${count}`);
  assert.deepEqual(await texts("a.docx", file), ["Stock.", ...records, "End."]);
});

test("a locked or old Word file is reported", async () => {
  const container = Uint8Array.of(0xd0, 0xcf, 0x11, 0xe0, 0xa1, 0xb1, 0x1a, 0xe1);
  await assertRefused("a.docx", container, "unreadable_file", /password.*old format/);
});

test("a row that starts further across keeps its headers, and a deleted row is gone", async () => {
  const cell = (text) => `<w:tc>${p(text)}</w:tc>`;
  const rows = `<w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr>${cell("5")}${cell("6")}</w:tr>
    <w:tr><w:trPr><w:del/></w:trPr>${cell("Port")}${cell("7")}${cell("8")}</w:tr></w:tbl>`;
  const body = table([["Zone", "Day", "Night"]]).replace("</w:tbl>", rows);
  assert.deepEqual(await texts("a.docx", docx(body)), ["Day: 5; Night: 6", "Left empty: Zone"]);
});

test("a text box is read once, and an embedded object is reported", async () => {
  const box = `<w:txbxContent>${p("Tickets cost 6.")}</w:txbxContent>`;
  const drawings = `<w:r><mc:AlternateContent><mc:Choice>${box}</mc:Choice><mc:Fallback>${box}</mc:Fallback>
    </mc:AlternateContent><w:object/></w:r>`;
  const { blocks, unread } = await read("a.docx", docx(p(drawings + run("Welcome."))));
  assert.deepEqual(
    blocks.map(({ text }) => text),
    ["Welcome.", "Tickets cost 6."],
  );
  assert.deepEqual(
    unread.map(({ part }) => part),
    ["1 embedded object"],
  );
});

test("a header in a heading's style heads its table, and figures on two lines are two", async () => {
  const row = (...cells) => `<w:tr>${cells.map((it) => `<w:tc>${it}</w:tc>`).join("")}</w:tr>`;
  const header = row(...["Day", "Out", "In"].map((name) => styled(name, "Heading2")));
  const rows = row(p("2 Mar"), p("3") + p("250"), p("")) + row(p("3 Mar"), p(""), p("1 900"));
  assert.deepEqual(await texts("a.docx", await docx(`<w:tbl>${header}${rows}</w:tbl>`)), [
    "Day: 2 Mar; Out: 3, 250",
    "Day: 3 Mar; In: 1 900",
  ]);
});

test("terms that are one link into the document are no entry of its contents", async () => {
  const link = (text) => p(`<w:hyperlink w:anchor="fees">${run(text)}</w:hyperlink>`);
  const file = await docx(link("Fees") + link("Pay £40 by 3 April"));
  assert.deepEqual(await texts("a.docx", file), ["Pay £40 by 3 April"]);
});
