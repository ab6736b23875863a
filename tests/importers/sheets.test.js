import assert from "node:assert/strict";
import { test } from "node:test";
import { odf, odfRows, sheetData, STYLE, xlsx } from "./support/office.js";
import { assertRefused, outline, read, tables, texts } from "./support/read.js";
import { relations } from "./support/zip.js";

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

test("what is hidden or has no value is left out and reported", async () => {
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
});

test("a hidden row is read only within a filter that has a condition", async () => {
  const rows = sheetData(
    [
      ["Name", "Pay"],
      ["Ada", 1],
      ["Li", 2],
      ["Bo", 3],
    ],
    { 2: 'hidden="1"' },
  );
  const filter = (ref, condition) =>
    `<autoFilter ref="${ref}"><filterColumn colId="0">${condition}</filterColumn></autoFilter>`;
  const inTable = (content) =>
    xlsx(
      { Sheet1: `${rows}<tableParts><tablePart r:id="t"/></tableParts>` },
      {
        files: {
          "xl/worksheets/_rels/0.xml.rels": relations({ t: ["table", "../tables/1.xml"] }),
          "xl/tables/1.xml": `<table ref="A1:B4">${content}</table>`,
        },
      },
    );
  const condition = '<filters><filter val="Ada"/></filters>';
  for (const [content, isRead] of [
    ["", false],
    ['<autoFilter ref="A1:B4"/>', false],
    [filter("A1:B4", ""), false],
    [filter("A1:B2", condition), false],
    [filter("A1:B4", condition), true],
  ]) {
    for (const file of [xlsx({ Sheet1: rows + content }), inTable(content)]) {
      assert.equal((await texts("a.xlsx", file)).includes("Name: Li; Pay: 2"), isRead, content);
      assert.equal((await parts("a.xlsx", file)).length, isRead ? 0 : 1);
    }
  }
});

test("a sheet's header and footer are read, without their codes and fields", async () => {
  const expected = ["Pay by card.", "Berg & Li, invoice 4711", "Due in 14 days"];
  const margins = `<headerFooter><oddHeader>&amp;L&amp;"Arial,Bold"&amp;12&amp;KFF0000Berg &amp;&amp; Li, invoice 4711&amp;R&amp;A</oddHeader>
    <oddFooter>&amp;LDue in &amp;S60&amp;S14 days&amp;CPage &amp;P of &amp;N&amp;RPrinted &amp;D</oddFooter>
    <firstHeader>Draft</firstHeader></headerFooter>`;
  const excel = xlsx({ Sheet1: sheetData([["Pay by card."]]) + margins });
  assert.deepEqual(await texts("a.xlsx", excel), expected);
  const open = odf("spreadsheet", `<table:table>${odfRows([["Pay by card."]])}</table:table>`, {
    common: `<style:master-page style:name="Default"><style:header>
      <style:region-left><text:p>Berg &amp; Li, invoice 4711</text:p></style:region-left>
      <style:region-right><text:p><text:sheet-name>???</text:sheet-name></text:p></style:region-right></style:header>
      <style:header-left style:display="false"><text:p>Draft</text:p></style:header-left>
      <style:footer><text:p>Due in 14 days</text:p><text:p>Page <text:page-number>1</text:page-number></text:p></style:footer>
      </style:master-page>`,
  });
  assert.deepEqual(await texts("a.ods", open), expected);
});

test("an amount merged over rows is in the text of each, and in the cells of one", async () => {
  const rows = sheetData([
    ["Item", "Order", "Shipping"],
    ["Tea", 1001, 10],
    ["Jam"],
    ["Oil", 1002, 5],
  ]);
  const files = {
    "a.xlsx": xlsx({
      Sheet1: `${rows}<mergeCells><mergeCell ref="B2:B3"/><mergeCell ref="C2:C3"/></mergeCells>`,
    }),
    "a.html": `<table><tr><th>Item<th>Order<th>Shipping<tr><td>Tea<td rowspan=2>1001<td rowspan=2>10
      <tr><td>Jam<tr><td>Oil<td>1002<td>5</table>`,
  };
  for (const file of Object.entries(files)) {
    assert.equal((await texts(...file))[1], "Item: Jam; Order: 1001; Shipping: 10");
    assert.deepEqual((await tables(...file))[0].rows, [
      ["Tea", "1001", "10"],
      ["Jam", "1001", ""],
      ["Oil", "1002", "5"],
    ]);
  }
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
