import assert from "node:assert/strict";
import { test } from "node:test";
import { pdf, rule } from "./support/pdf.js";
import { read, texts } from "./support/read.js";

const textsOf = async (...file) => texts("a.pdf", await pdf(...file));

/** Rows from `top` down, with a cell at each of `xs`. `*text` is bold. */
function table(rows, { xs = [60, 180, 300, 420], top = 200, step = 16 } = {}) {
  return rows.flatMap((row, y) =>
    row.flatMap((text, x) =>
      text
        ? [
            {
              text: text.replace("*", ""),
              x: xs[x],
              y: top + y * step,
              font: text[0] === "*" ? "bold" : "body",
            },
          ]
        : [],
    ),
  );
}

const HEADER = ["*Date", "*Details", "*Paid", "*Balance"];
const ROWS = [
  ["01/05", "Baker", "14.00", "86.00"],
  ["02/05", "Grocer", "6.00", "80.00"],
  ["03/05", "Chemist", "30.00", "50.00"],
];
const RECORDS = ROWS.map(([a, b, c, d]) => `Date: ${a}; Details: ${b}; Paid: ${c}; Balance: ${d}`);

test("labels and values side by side are no headed table", async () => {
  const pairs = [
    ["Owner", "Ada Byron", "Built", "2022"],
    ["Claim", "SF-1008", "Maker", "Jeep"],
  ];
  for (const mark of [(label) => `*${label}`, (label) => `${label}:`]) {
    const rows = pairs.map((row) => row.map((text, x) => (x % 2 ? text : mark(text))));
    assert.deepEqual(await textsOf([table(rows)]), [
      "Owner: Ada Byron",
      "Claim: SF-1008",
      "Built: 2022",
      "Maker: Jeep",
    ]);
  }
});

test("a table that is drawn a column at a time has its rows", async () => {
  assert.deepEqual(await textsOf([table([HEADER, ...ROWS]).sort((a, b) => a.x - b.x)]), RECORDS);
});

test("the next page keeps the headers, though its margin differs", async () => {
  const shifted = table(ROWS.slice(1), { xs: [130, 250, 370, 490] });
  assert.deepEqual(await textsOf([table([HEADER, ROWS[0]], { top: 600 }), shifted]), RECORDS);
});

test("a remark across the columns does not end a table", async () => {
  const remark = "This payment was made by card at the counter, and was refunded later.";
  assert.deepEqual(
    await textsOf([table([HEADER, ROWS[0], [remark], ...ROWS.slice(1)])]),
    RECORDS.toSpliced(1, 0, remark),
  );
});

test("a row with empty cells takes none from its neighbours", async () => {
  const rows = [HEADER, ["01/05", "Baker", "14.00"], ["", "", "", "86.00"], ROWS[1]];
  assert.deepEqual(await textsOf([table(rows)]), [
    "Date: 01/05; Details: Baker; Paid: 14.00",
    "Balance: 86.00",
    RECORDS[1],
  ]);
});

test("a name over several columns heads each of them", async () => {
  const groups = table([["*Spring", "*Autumn"]], { xs: [178, 338], top: 184 });
  const rows = [
    ["*Shop", "*Sold", "*Lost", "*Sold", "*Lost"],
    ["Alder", "11", "12", "13", "14"],
    ["Birch", "21", "22", "23", "24"],
  ];
  const found = await textsOf([[...groups, ...table(rows, { xs: [60, 150, 220, 312, 382] })]]);
  assert.equal(
    found[1],
    "Shop: Birch; Spring Sold: 21; Spring Lost: 22; Autumn Sold: 23; Autumn Lost: 24",
  );
});

test("rules part cells that nearly touch, and a merged cell is in each of its rows", async () => {
  const rows = [
    ["*Zone", "*Item", "*Fee"],
    ["North", "Long-stay parking", "12"],
    ["", "Short stay", "3"],
    ["South", "Any stay", "5"],
  ];
  const found = await textsOf([table(rows, { xs: [60, 100, 185] })], (document) => {
    const page = document.getPage(0);
    for (const x of [57, 97, 183, 220]) rule(page, [x, 188], [x, 252]);
    for (const y of [188, 204, 220, 236, 252]) rule(page, [y === 220 ? 97 : 57, y], [220, y]);
  });
  assert.deepEqual(found, [
    "Zone: North; Item: Long-stay parking; Fee: 12",
    "Zone: North; Item: Short stay; Fee: 3",
    "Zone: South; Item: Any stay; Fee: 5",
  ]);
});

test("an amount that is merged over two rows is among the table's cells once", async () => {
  const rows = [
    ["*Item", "*Post"],
    ["Tea", "£10"],
    ["Jam", ""],
    ["Oil", "£5"],
  ];
  const file = await pdf([table(rows)], (document) => {
    const page = document.getPage(0);
    for (const x of [57, 177, 250]) rule(page, [x, 188], [x, 252]);
    for (const y of [188, 204, 220, 236, 252]) rule(page, [57, y], [y === 220 ? 177 : 250, y]);
  });
  const { blocks } = await read("a.pdf", file);
  assert.equal(blocks[1].text, "Item: Jam; Post: £10");
  assert.deepEqual(
    blocks.map(({ row }) => row.cells[1]),
    ["10", "", "5"],
  );
});

test("rows need no rules between them where the columns have them", async () => {
  const found = await textsOf([table([HEADER, ...ROWS])], (document) => {
    for (const x of [55, 175, 295, 415, 500]) rule(document.getPage(0), [x, 188], [x, 254]);
    for (const y of [188, 204, 254]) rule(document.getPage(0), [55, y], [500, y]);
  });
  assert.deepEqual(found, RECORDS);
});

test("two ruled tables on a page are each read once", async () => {
  const fees = table(
    [
      ["*Item", "*Fee"],
      ["Card", "2"],
    ],
    { xs: [180, 300], top: 400 },
  );
  const found = await textsOf([[...table([HEADER, ROWS[0]]), ...fees]], (document) => {
    for (const [xs, top] of [
      [[55, 175, 295, 415, 500], 188],
      [[175, 295, 415], 388],
    ]) {
      for (const x of xs) rule(document.getPage(0), [x, top], [x, top + 32]);
      for (const y of [top, top + 16, top + 32])
        rule(document.getPage(0), [xs[0], y], [xs.at(-1), y]);
    }
  });
  assert.deepEqual(found, [RECORDS[0], "Item: Card; Fee: 2"]);
});

test("a sheet that is printed without its grid keeps its tight cells apart", async () => {
  const rows = [
    ["No", "Item", "Units", "Price", "Region"],
    ["1", "Valve", "35", "2.5", "North"],
    ["2", "Garden tool", "1200", "12.25", "South"],
    ["3", "Pump", "7", "1899999.99", "East"],
    ["4", "Gasket", "1500000", "3", "West"],
  ];
  // As a spreadsheet sets them: words at the left of a column, figures at its right.
  const file = await pdf([[]], (document, { body: font }) =>
    rows.forEach((row, y) =>
      row.forEach((text, x) => {
        const indent = /^\d/.test(text) ? 52 - font.widthOfTextAtSize(text, 11) : 0;
        const place = { x: 60 + 54 * x + indent, y: 700 - 13 * y };
        document.getPage(0).drawText(text, { ...place, size: 11, font });
      }),
    ),
  );
  assert.deepEqual(
    await texts("a.pdf", file),
    rows.slice(1).map((row) => row.map((cell, x) => `${rows[0][x]}: ${cell}`).join("; ")),
  );
});
