import assert from "node:assert/strict";
import { test } from "node:test";
import { docx, styled, table } from "./support/docx.js";
import { eml } from "./support/mail.js";
import { drawnRun, graphic, odf, odfRows, pptx, shape, STYLE, xlsx } from "./support/office.js";
import { pdf, row } from "./support/pdf.js";
import { read, tables } from "./support/read.js";
import { zip } from "./support/zip.js";

const lines = (rows, delimiter) => rows.map((cells) => cells.join(delimiter)).join("\n");
const markdown = ([head, ...body]) =>
  `|${lines([head, head.map(() => "-"), ...body], "|").replaceAll("\n", "|\n|")}|\n`;
const html = (rows) => rows.map((cells) => `<tr><td>${cells.join("<td>")}`).join("");

/** The type and the cells of one column, in a file that says nothing else about them. */
async function column(cells, header = "Figure") {
  const rows = [["Name", header, "Kind"], ...cells.map((cell, y) => [`Name ${y}`, cell, "plain"])];
  const [found] = await tables("a.md", markdown(rows));
  return [found.columns[1].slice(header.length + 2), ...found.rows.map((cells) => cells[1])];
}

const ORDER = [
  ["Item", "Price", "Sent"],
  ["Valve", "£1,250.50", "3 March 2025"],
  ["Hose", "(£12.00)", "14 April 2025"],
  ["Total", "£1,238.50", ""],
];
const TYPED = {
  columns: ["Item: text", "Price: number £", "Sent: date"],
  rows: [
    ["Valve", "1250.50", "2025-03-03"],
    ["Hose", "-12.00", "2025-04-14"],
  ],
};

test("a table stays a table in every format", async () => {
  const rtfRow = (cells) =>
    `\\trowd\\cellx1\\cellx2\\cellx3 ${cells.map((it) => `\\intbl ${it.replace("£", "\\'a3")}\\cell`).join("")}\\row`;
  const drawnRow = (cells) =>
    `<a:tr>${cells.map((it) => `<a:tc><a:txBody><a:p>${drawnRun(it)}</a:p></a:txBody></a:tc>`).join("")}</a:tr>`;
  const slide = shape("title", "Order") + graphic(`<a:tbl>${ORDER.map(drawnRow).join("")}</a:tbl>`);
  const odfTable = `<table:table table:name="Order">${odfRows(ORDER)}</table:table>`;
  const page = ORDER.flatMap((cells, y) => row(200 + 16 * y, cells, y ? {} : { font: "bold" }));
  const files = [
    ["a.tsv", lines(ORDER, "\t"), ""],
    ["a.txt", markdown(ORDER.slice(0, 3)), ""],
    ["a.md", `## Order\n\n${markdown(ORDER)}`, "Order"],
    ["a.html", `<h2>Shop</h2><table><caption>Order</caption>${html(ORDER)}</table>`, "Order"],
    ["a.docx", docx(styled("Table 2: Order", "Caption") + table(ORDER)), "Table 2: Order"],
    ["a.odt", odf("text", odfTable), ""],
    ["a.rtf", `{\\rtf1\\ansi ${ORDER.map(rtfRow).join("")}}`, ""],
    ["a.xlsx", xlsx({ Order: ORDER }), "Order"],
    ["a.ods", odf("spreadsheet", odfTable), "Order"],
    ["a.pptx", pptx([{ shapes: slide }]), "Slide 1: Order"],
    ["a.pdf", await pdf([page]), ""],
    ["a.zip", zip({ "may/order.xlsx": xlsx({ Order: ORDER }) }), "may/order.xlsx: Order"],
    ["a.eml", eml("See it.", { attachments: { "order.tsv": lines(ORDER, "\t") } }), "order.tsv"],
  ];
  for (const [file, content, name] of files)
    assert.deepEqual(await tables(file, content), [{ name, ...TYPED }], file);
});

test("numbers are read however their column writes them", async () => {
  for (const [cells, ...expected] of [
    [["1,234", "5,678.90"], "number", "1234", "5678.90"],
    [["1.234", "5.678,90"], "number", "1234", "5678.90"],
    [["1.234", "0.567"], "number", "1.234", "0.567"],
    [["1,234", "2,5"], "number", "1.234", "2.5"],
    [["850", "12,500"], "number", "850", "12500"],
    [["1 234,5", "12\u202F000"], "number", "1234.5", "12000"],
    [["CHF 1'234.50", "CHF 12.–"], "number CHF", "1234.50", "12"],
    [["₹12,34,567", "₹1,000"], "number ₹", "1234567", "1000"],
    [["$1,234", "($5)", "-$6", "$-7", "8"], "number $", "1234", "-5", "-6", "-7", "8"],
    [["12,50 €", "3 EUR"], "number EUR", "12.50", "3"],
    [["−3.5%", "+2 %", "(1)%", "0"], "number %", "-3.5", "2", "-1", "0"],
    [["１２．５", "3"], "number", "12.5", "3"],
    [["1 day", "30 days"], "number days", "1", "30"],
    [["$1.2 million", "$3 million"], "number $ million", "1.2", "3"],
    [["1.5E+03", ".5", "7-", "12[1]"], "number", "1.5E+03", "0.5", "-7", "12"],
    [["4", "", "–", "n/a", "NaN", "5", "pending"], "number", "4", "", "", "", "", "5", "pending"],
  ])
    assert.deepEqual(await column(cells), expected);
  assert.deepEqual(await column(["3", "4.5"], "Mass (kg)"), ["number kg", "3", "4.5"]);
});

test("dates are read in any spelling, and one cell settles the order of its column", async () => {
  for (const [cells, ...expected] of [
    [["01/02/2024", "13/02/2024"], "2024-02-01", "2024-02-13"],
    [["1/2/24", "2/13/99"], "2024-01-02", "1999-02-13"],
    [["01.02.2024", "2024/3/4"], "2024-02-01", "2024-03-04"],
    [["Tuesday, March 5th, 2024", "5-Sept-24"], "2024-03-05", "2024-09-05"],
    [["5. März 2024", "1er août 2024"], "2024-03-05", "2024-08-01"],
    [["5 de enero de 2024", "2024年3月15日"], "2024-01-05", "2024-03-15"],
    [["March 2024", "04/2024"], "2024-03", "2024-04"],
    [["3/14/2024 2:05 PM", "2024-03-15T09:00:00Z"], "2024-03-14T14:05", "2024-03-15T09:00:00Z"],
  ])
    assert.deepEqual(await column(cells), ["date", ...expected]);
  assert.deepEqual(await column(["20240315"], "Date"), ["date", "2024-03-15"]);
});

test("what is ambiguous, a code, or in mixed units stays text", async () => {
  const many = (cell) => Array(9).fill(cell);
  for (const [cells, header] of [
    [["1.234", "5.678"]],
    [["1,234", "5"]],
    [[...many("1.5"), "2,5"]],
    [["01/02/2024", "03/04/2024"]],
    [[...many("13/02/2024"), "02/13/2024"]],
    [["2009-10", "2010-11"]],
    [["Mar-24", "Apr-24"]],
    [[...many("10115"), "01067"]],
    [["+44 207 946 000", "+33 142 685 300"]],
    [["2079460000", "2079460001"], "Phone"],
    [["555-0100", "555-0101"]],
    [["1.9", "1.10"], "Version"],
    [[...many("1.2"), "1.2.1"]],
    [["4111111111111111", "4111111111111112"]],
    [[...many("$5"), "€5"]],
    [["5 kg", "500 g"]],
    [["15%", "0.2"]],
    [["900", "1.2k"]],
    [["12A", "14A"]],
    [["NA", "ZA"]],
  ])
    assert.deepEqual(await column(cells, header), ["text", ...cells]);
});

test("the rest of a file settles what a column leaves open, but another file does not", async () => {
  const first = async (...file) => (await tables(...file)).at(-1).rows[0].slice(1);
  const open = [
    ["Item", "Stock", "Sent"],
    ["Tea", "1.234", "01/02/2024"],
  ];
  assert.deepEqual(await first("a.csv", lines(open, ",")), ["1.234", "01/02/2024"]);
  assert.deepEqual(await first("a.csv", lines(open, ";")), ["1234", "2024-02-01"]);
  const beside = "Item;Stock;Sent;Price;Paid\nTea;1.234;01/02/2024;2.5;01/31/2024";
  assert.deepEqual(await first("a.csv", beside), ["1.234", "2024-01-02", "2.5", "2024-01-31"]);
  const prose = `Porto: 4,90 €\n\n${markdown(open)}`;
  assert.deepEqual(await first("a.md", prose), ["1234", "2024-02-01"]);
  const english = `This is the stock and its day.\n\n${markdown(open).replace(".", ",")}`;
  assert.deepEqual(await first("a.md", english), ["1234", "01/02/2024"]);
  const both = zip({ "a.md": prose, "b.md": markdown(open) });
  assert.deepEqual(await first("a.zip", both), ["1.234", "01/02/2024"]);
});

test("a column of currencies gives the amounts their unit, or keeps them from being summed", async () => {
  const amount = async (second) =>
    (await tables("a.csv", `Item,Amount,Currency\nTea,5,EUR\nJam,6,${second}`))[0].columns[1];
  assert.equal(await amount("EUR"), "Amount: number EUR");
  assert.equal(await amount("USD"), "Amount: text");
});

test("totals, subtotals and notes keep their text, and are no rows", async () => {
  const kept = async (body) =>
    (await tables("a.csv", `Item,Units,Cost\n${body.replaceAll("|", "\n")}`))[0].rows
      .map(([name]) => name)
      .join();
  for (const body of [
    "A,1,10|B,2,20|C,4,5|Total,7,35",
    "Total,7,35|A,1,10|B,2,20|C,4,5",
    "A,1,10|B,2,20|North Total,3,30|C,4,5|South Total,4,5|Grand Total,7,35",
    "A,1,10|B,2,20|C,4,5|Subtotal,,35|VAT 20%,,7|Total due,,42",
    "A,1,10|B,2,20|C,4,5|Subtotal,7,35|Sales tax,,7|Grand total,7,42",
    "Fruit:,,|A,1,10|Tools:,,|B,2,20|C,4,5|Total tools,6,25",
    "A,1,10|B,2,20|C,4,5|,7,35",
    "A,1,10|B,2,20|C,4,5|Europe,7,35|Source: our own books,,",
    "A,1,10|B,2,20|C,4,5|Gesamt,7,35|Average,2.3,11.7",
  ])
    assert.equal(await kept(body), "A,B,C", body);
  assert.equal(await kept("Shell,9,90|Total,4,50|BP,7,60"), "Shell,Total,BP");
  assert.equal(await kept("Alien,9,90|Heat,2,30|Total Recall,4,50"), "Alien,Heat,Total Recall");
  assert.equal(await kept("Rent,1,900|Tax,1,50|Good,2,3|Average,8,1"), "Rent,Tax,Good,Average");
  assert.equal(await kept("Open,1994,|Cup,,|All-Africa Games,1995,"), "Open,Cup,All-Africa Games");
  const file = ["a.csv", "Day,Cost\n2024-01-05,4\nTotal,4"];
  assert.deepEqual((await tables(...file))[0].columns, ["Day: date", "Cost: number"]);
  assert.equal((await read(...file)).blocks[1].text, "Day: Total; Cost: 4");
});

test("a total that has no label is no row", async () => {
  const kept = async (file) =>
    (await tables("a.csv", file.replaceAll("|", "\n")))[0].rows.map((row) => row[1]).join();
  for (const file of [
    "Item,Cost|A,10|B,20|C,5|,35",
    "Item,Cost|A,10|B,20|C,5|-,35",
    "Id,Cost|1,10|2,20|3,5|,35",
    "Year,Cost|2021,10|2022,20|2023,5|,35",
    "Item,Cost,Currency|A,10,EUR|B,20,EUR|C,5,EUR|,35,EUR",
    "Team,Cost|Red,10|,20|,5|,35",
    "Item,Cost|A,10|B,20|,30|C,5|,5|,35",
  ])
    assert.equal(await kept(file), "10,20,5", file);
  assert.equal(await kept("Item,Cost|A,10|,10"), "10");
  assert.equal(await kept("Item,Share|A,33%|B,33%|C,33%|,100%"), "33,33,33");
  assert.equal(await kept("Item,Cost|A,10|B,20|,31"), "10,20,31");
  assert.equal(await kept("Item,Units|A,1|B,1|,2|C,5"), "1,1,2,5");
  assert.equal(await kept("Item,Cost|A,10|B,20|C,30"), "10,20,30");
});

test("a sheet gives the value that it stores, not the one that it shows", async () => {
  const rows = [
    ["Item", "Price", "Share", "Sent", "Mass", "Loss"],
    ["Tea", [1250.456, STYLE.pounds], [0.1549, STYLE.percent], [45720, STYLE.date], 1.234, [-4, 7]],
  ];
  const [sheet] = await tables("a.xlsx", xlsx({ Stock: rows }));
  assert.deepEqual(sheet.rows, [["Tea", "1250.456", "15.49", "2025-03-04", "1.234", "-4"]]);
  assert.deepEqual(sheet.columns.slice(1, 4), ["Price: number £", "Share: number %", "Sent: date"]);

  const cell = (type, value, shown) =>
    `<table:table-cell office:value-type="${type}" office:${value}><text:p>${shown}</text:p></table:table-cell>`;
  const cells = [
    cell("currency", 'value="1234.4"', "1.234 €"),
    cell("date", 'date-value="2024-02-01"', "01/02/24"),
    cell("float", 'value="501"', "00501"),
  ];
  const body = `${odfRows([["Price", "Sent", "Depot"]])}<table:table-row>${cells.join("")}</table:table-row>`;
  const [open] = await tables("a.ods", odf("spreadsheet", `<table:table>${body}</table:table>`));
  assert.deepEqual(open.rows, [["1234.4", "2024-02-01", "00501"]]);
});

test("a table that runs over pages is one, unless a caption opens another", async () => {
  const page = (from, above) => [
    ...(above ? [{ text: above, y: 170 }] : []),
    ...row(200, ["Part", "Bin", "Stock"], { font: "bold" }),
    ...[0, 1, 2].flatMap((y) => row(216 + 16 * y, [`Valve ${from + y}`, "North", `${from + y}`])),
  ];
  const footnote = { text: "Stock was counted by hand in the spring.", y: 320 };
  const sizes = async (above) =>
    (await tables("a.pdf", await pdf([[...page(1), footnote], page(4, above)]))).map(
      ({ rows }) => rows.length,
    );
  assert.deepEqual(await sizes(), [6]);
  assert.deepEqual(await sizes("Table 1, continued"), [6]);
  assert.deepEqual(await sizes("Table 2: Last year"), [3, 3]);
});

test("a wide row has its cells once, a short one is padded, and a form is no table", async () => {
  const long = "many words in a cell ".repeat(12).trim();
  const { blocks } = await read("a.csv", `Name,Aim,Plan,Done\nAda,${long},${long},☑\nBob,rest`);
  assert.deepEqual(
    blocks.map(({ row }) => row),
    [["Ada", long, long, "[checked]"], [], ["Bob", "rest", "", ""]].map((cells) => ({
      table: 0,
      cells,
    })),
  );
  assert.deepEqual(await tables("a.csv", "Name:,Ada\nYear:,2022"), []);
});
