import assert from "node:assert/strict";
import { test } from "node:test";
import { odf, odfRows, sheetData, STYLE, xlsx } from "./support/office.js";
import { assertRefused, outline, read, texts } from "./support/read.js";

const parts = async (...file) => (await read(...file)).unread.map(({ part }) => part);

test("dates and numbers read as they are shown", async () => {
  const shown = [
    [[45720, STYLE.date], "2025-03-04"],
    [[0.15, STYLE.percent], "15%"],
    [[1250, STYLE.pounds], "£1,250.00"],
    [[1.5625, STYLE.hours], "37:30:00"],
    [[-4, STYLE.redLoss], "-4.00"],
    [0.1 + 0.2, "0.3"],
    [123456789012345, "123456789012345"],
    ["007", "007"],
    [{ xml: 't="b"><v>0</v>' }, "FALSE"],
    [{ xml: 't="e"><f>1/0</f><v>#DIV/0!</v>' }, "#DIV/0!"],
    [{ xml: "><f>2*3</f><v>6</v>" }, "6"],
    ["=1+1_x000D_", "=1+1"],
  ];
  const rows = [["Item", "Value"], ...shown.map(([cell]) => ["Tea", cell])];
  assert.deepEqual(
    await texts("a.xlsx", xlsx({ Sheet1: rows })),
    shown.map(([, text]) => `Item: Tea; Value: ${text}`),
  );
});

test("a workbook from an old Mac counts its days from 1904", async () => {
  const file = xlsx(
    { Sheet1: [["Due:", [44258, STYLE.date]]] },
    { workbook: '<workbookPr date1904="1"/>' },
  );
  assert.deepEqual(await texts("a.xlsx", file), ["Due: 2025-03-04"]);
});

test("each sheet is under its name, and each table on it has its own header", async () => {
  const invoice = [
    ["Invoice number", "QH-2291", "", "Date", [45720, STYLE.date]],
    ["Customer", "Ada Berg", "", "Terms", "30 days"],
    [],
    ["Item", "Qty", "Price", "Amount"],
    [],
    ["Valve", 2, 12, 24],
    [],
    ["Pump", 1, 90, 90],
    ["", "", "Total", 114],
    [],
    ["Hours worked"],
    ["Fitter", "Hours"],
    ["Li", 3],
    ["Bo", 4],
  ];
  assert.deepEqual(
    await outline("a.xlsx", xlsx({ Invoice: invoice, Empty: [], Terms: [["Pay by card."]] })),
    [
      "h2: Invoice",
      "row: Invoice number: QH-2291; Date: 2025-03-04",
      "row: Customer: Ada Berg; Terms: 30 days",
      "row: Item: Valve; Qty: 2; Price: 12; Amount: 24",
      "row: Item: Pump; Qty: 1; Price: 90; Amount: 90",
      "row: Total: 114",
      "h3: Hours worked",
      "row: Fitter: Li; Hours: 3",
      "row: Fitter: Bo; Hours: 4",
      "h2: Terms",
      "paragraph: Pay by card.",
    ],
  );
});

test("merged cells reach every row and column", async () => {
  const rows = sheetData([
    ["Zone", "Price"],
    ["", "Day", "Night"],
    ["City", 3, 4],
    ["", 5, 6],
  ]);
  const merges = ["A1:A2", "B1:C1", "A3:A4"].map((ref) => `<mergeCell ref="${ref}"/>`).join("");
  assert.deepEqual(
    await texts("a.xlsx", xlsx({ Sheet1: `${rows}<mergeCells>${merges}</mergeCells>` })),
    ["Zone: City; Price Day: 3; Price Night: 4", "Zone: City; Price Day: 5; Price Night: 6"],
  );
});

test("what is hidden or has no value is left out and reported, but a filter hides nothing", async () => {
  const rows = sheetData(
    [
      ["Item", "Cost", "Price"],
      ["Tea", 1, 3],
      ["Oil", 2, { xml: "><f>B3*2</f><v/>" }],
      ["Jam", 2, 4],
    ],
    { 3: 'hidden="1"' },
  );
  const sheet = `<cols><col min="2" max="2" hidden="1"/></cols>${rows}`;
  const file = xlsx({ Sheet1: sheet, "(Pay)": [["Ada", 900]] });
  assert.deepEqual(await texts("a.xlsx", file), ["Item: Tea; Price: 3", "Item: Oil"]);
  assert.deepEqual(await parts("a.xlsx", file), [
    '1 formula with no value in sheet "Sheet1"',
    '1 hidden row in sheet "Sheet1"',
    '1 hidden column in sheet "Sheet1"',
    'sheet "(Pay)"',
  ]);
  const filtered = await texts("a.xlsx", xlsx({ Sheet1: `${sheet}<autoFilter ref="A1:C4"/>` }));
  assert.equal(filtered[2], "Item: Jam; Price: 4");
});

test("an ODS sheet reads as shown, with its repeats, and without its padding and comments", async () => {
  const row = `<table:table-row><table:table-cell><office:annotation><text:p>Ask Li</text:p></office:annotation>
    <text:p>Tea</text:p></table:table-cell>
    <table:table-cell office:value="0.15" table:number-columns-repeated="2"><text:p>15%</text:p></table:table-cell>
    <table:table-cell table:number-columns-repeated="16000"/></table:table-row>
    <table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>`;
  const file = odf(
    "spreadsheet",
    `<table:table table:name="Tax">${odfRows([["Item", "Home", "Away"]])}${row}</table:table>
      <table:table table:name="Pay" table:style-name="off">${odfRows([["Ada", "900"]])}</table:table>`,
    {
      styles: `<style:style style:name="off" style:family="table"><style:table-properties table:display="false"/></style:style>`,
    },
  );
  assert.deepEqual(await outline("a.ods", file), [
    "h2: Tax",
    "row: Item: Tea; Home: 15%; Away: 15%",
  ]);
  assert.deepEqual(await parts("a.ods", file), ['sheet "Pay"']);
});

test("a small file that stands for a huge sheet is refused", async () => {
  const repeated = `<table:table><table:table-row table:number-rows-repeated="1000000">
    <table:table-cell table:number-columns-repeated="100"><text:p>x</text:p></table:table-cell></table:table-row></table:table>`;
  await assertRefused("a.ods", odf("spreadsheet", repeated), "too_large", /5,000,000 cells/);
});

test("a cell in the far corner costs nothing", async () => {
  const far = `<sheetData><row r="1"><c r="A1"><v>1</v></c></row><row r="1048576"><c r="XFD1048576"><v>2</v></c></row></sheetData>`;
  assert.deepEqual(await texts("a.xlsx", xlsx({ Sheet1: far })), ["1", "2"]);
});
