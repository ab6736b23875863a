/** Tables with no rules, as banks and billing programs draw them: a line at a time. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { HEIGHT, lines, pdf, row, rule } from "./support/pdf.js";
import { tables, texts } from "./support/read.js";

/** `|` parts a line's cells, and `*` makes it bold. A negative place is a column's right edge. */
function report(places, ...pages) {
  const draw = (page, line, y, { body, bold }) => {
    const font = line.startsWith("*") ? bold : body;
    for (const [i, text] of line.replace("*", "").split("|").entries()) {
      const x = places[i] > 0 ? places[i] : -places[i] - font.widthOfTextAtSize(text, 10);
      if (text) page.drawText(text, { x, y: HEIGHT - 130 - 12 * y, size: 10, font });
    }
  };
  return pdf(
    pages.map(() => []),
    (document, fonts) =>
      pages.forEach((lines, p) =>
        lines.forEach((it, y) => draw(document.getPage(p), it, y, fonts)),
      ),
  );
}

const textsOf = async (...layout) => texts("a.pdf", await report(...layout));

const BANK = [60, 120, -380, -450, -530];
const HEADER = "*Date|Details|Out|In|Balance";
const ROWS = [
  "02 Mar|Grocer|12.50||987.50",
  "03 Mar|Wages||900.00|1,887.50",
  "04 Mar|Water|30.00||1,857.50",
  "05 Mar|Refund||5.00|1,862.50",
];
const recordOf = (row, header = HEADER) => {
  const names = header.replace("*", "").split("|");
  return row
    .split("|")
    .flatMap((cell, x) => (cell ? `${names[x]}: ${cell}` : []))
    .join("; ");
};
const RECORDS = ROWS.map((row) => recordOf(row));
const PRICES = [60, -330, -420];

test("padding and empty rows do not part rows from their header", async () => {
  const space = ["", "", ""];
  for (const lines of [
    [HEADER, ...space, ...ROWS],
    [HEADER, ...ROWS.toSpliced(3, 0, ...space)],
    [HEADER, ...ROWS.flatMap((row) => [...space, row])],
  ])
    assert.deepEqual(await textsOf(BANK, lines), RECORDS);
});

test("a remark straight under the header does not part it from its rows", async () => {
  const remark = "The balance at the start of the period from 1 March to 31 March was 1,000.00";
  assert.deepEqual(await textsOf(BANK, [HEADER, remark, ...ROWS]), [remark, ...RECORDS]);
});

test("rows under the next page's letterhead keep the header, and their own columns", async () => {
  const head = ["*Northbank", "", "Mr A Byron", "1 High Street", "Leeds", "Sheet two", "", ""];
  const debits = [ROWS[2], "06 Mar|Gas|7.50||1,850.00"];
  for (const rest of [ROWS.slice(2), debits]) {
    const file = await report(BANK, [HEADER, ...ROWS.slice(0, 2)], [...head, ...rest]);
    const found = await texts("a.pdf", file);
    assert.equal(found[2], "Northbank");
    assert.deepEqual(
      found.slice(-2),
      rest.map((row) => recordOf(row)),
    );
    assert.deepEqual(
      (await tables("a.pdf", file)).map(({ rows }) => rows.length),
      [4],
    );
  }
});

test("rows in other columns borrow no header", async () => {
  const other = ["*Cards", "", "", "", "|||||Visa|12|40.00", "|||||Amex|3|9.00"];
  const found = await textsOf([...BANK, 70, -360, -500], [HEADER, ...ROWS], other);
  assert.deepEqual(found.slice(-2), ["Visa; 12; 40.00", "Amex; 3; 9.00"]);
});

test("a second table has its own header, though that is not bold", async () => {
  const [goods, drivers] = [
    ["Item|Qty|Price", "Tea|2|3.00", "Jam|1|2.50"],
    ["Driver|Hours|Miles", "Ann|5|120", "Bob|7|80"],
  ];
  const records = [goods, drivers].flatMap(([names, ...rows]) =>
    rows.map((it) => recordOf(it, names)),
  );
  assert.deepEqual(await textsOf(PRICES, [...goods, "", ...drivers]), records);
  assert.deepEqual(await textsOf(PRICES, goods, drivers), records);
  const free = await textsOf(PRICES, [...goods, "", "Water|n/a|Free", "Oil|4|9.00"]);
  assert.equal(free[2], "Item: Water; Qty: n/a; Price: Free");
});

test("a reference under a payment's words belongs to them", async () => {
  assert.deepEqual(await textsOf(BANK, [HEADER, ROWS[0], "|40021877", ROWS[1]]), [
    recordOf("02 Mar|Grocer 40021877|12.50||987.50"),
    RECORDS[1],
  ]);
});

test("several cells may wrap onto one line, but short ones are a row", async () => {
  const [places, header] = [[60, 130, 300, -500], "*Code|Product|Supplier|Price"];
  const lines = ["A-1|Stainless Steel Ball|Northwind Traders|12.50", "|Valve With Lever|Limited"];
  const short = ["A-2|Hose|Contoso|3.00", "|Tap|Fabrikam", "A-3|Sink|Contoso|9.00"];
  assert.deepEqual(
    await textsOf(places, [header, ...lines, ...short]),
    ["A-1|Stainless Steel Ball Valve With Lever|Northwind Traders Limited|12.50", ...short].map(
      (row) => recordOf(row, header),
    ),
  );
});

test("a name wraps under its figures where rows are further apart than lines", async () => {
  const header = "*Service|Hours|Fee";
  const lines = [
    "Annual Boiler|2|120.00",
    "Service",
    "",
    "Visit|1|60.00",
    "",
    "Power|6|450.00",
    "Flush",
  ];
  assert.deepEqual(
    await textsOf(PRICES, [header, ...lines]),
    ["Annual Boiler Service|2|120.00", "Visit|1|60.00", "Power Flush|6|450.00"].map((row) =>
      recordOf(row, header),
    ),
  );
});

test("a group's name, and a line that may belong to either row, are plain lines", async () => {
  const header = "*Service|Hours|Fee";
  for (const name of ["*Repairs", "Power Flush Of Up To Ten"]) {
    assert.deepEqual(await textsOf(PRICES, [header, "Visit|1|60.00", name, "Radiators|6|450.00"]), [
      recordOf("Visit|1|60.00", header),
      name.replace("*", ""),
      recordOf("Radiators|6|450.00", header),
    ]);
  }
});

test("typed rules are no rows", async () => {
  const rule = "------|----------|-----|-----|=======";
  assert.deepEqual(await textsOf(BANK, [HEADER, rule, ...ROWS.toSpliced(3, 0, rule)]), RECORDS);
});

test("a currency's sign at the left of its column stays with its amount", async () => {
  const lines = ["*Account||2024||2023", "Cash|$|1,200|$|1,100", "Stock||90||80"];
  assert.deepEqual(await textsOf([60, 250, -330, 350, -430], lines), [
    "Account: Cash; 2024: $1,200; 2023: $1,100",
    "Account: Stock; 2024: 90; 2023: 80",
  ]);
});

test("a first row that nothing sets apart is no header", async () => {
  const staff = ["Ann Lee|Finance|Leeds", "Bob Ray|Sales|York", "Cy Fox|Stores|Bath"];
  const places = [60, 200, 340];
  assert.deepEqual(
    await textsOf(places, staff),
    staff.map((row) => row.replaceAll("|", "; ")),
  );
  for (const header of ["Name|Team|Office", "*Who|Works in|Where", "WHO|WORKS IN|WHERE"])
    assert.deepEqual(
      await textsOf(places, [header, ...staff]),
      staff.map((row) => recordOf(row, header)),
    );
});

test("one row under the next page's letterhead keeps the header", async () => {
  const head = ["*Northbank", "", "Mr A Byron", "1 High Street", "Leeds", "", ""];
  const file = await report(BANK, [HEADER, ...ROWS.slice(0, 3)], [...head, ROWS[3], "", "Thanks."]);
  assert.deepEqual((await texts("a.pdf", file)).slice(-2), [RECORDS[3], "Thanks."]);
  assert.equal((await tables("a.pdf", file))[0].rows.length, 4);
  const aside = [...head, "|||||Visa|12|40.00"];
  const found = await textsOf([...BANK, 70, -360, -500], [HEADER, ...ROWS], aside);
  assert.doesNotMatch(found.at(-1), /Date|Out/);
});

test("so does one between rules", async () => {
  const rows = [
    ["Day", "Details", "Out"],
    ["02 Mar", "Grocer", "12.50"],
    ["04 Mar", "Water", "30.00"],
  ];
  const pages = [
    [...row(200, rows[0], { font: "bold" }), ...row(220, rows[1])],
    [{ text: "Northbank", y: 150, font: "bold" }, ...row(200, rows[2])],
  ];
  const file = await pdf(pages, (document) =>
    [
      [186, 206, 226],
      [186, 206],
    ].forEach((ys, p) => {
      for (const y of ys) rule(document.getPage(p), [55, y], [505, y]);
      for (const x of [55, 205, 355, 505]) rule(document.getPage(p), [x, ys[0]], [x, ys.at(-1)]);
    }),
  );
  assert.equal((await texts("a.pdf", file)).at(-1), "Day: 04 Mar; Details: Water; Out: 30.00");
});

test("addresses side by side join neither each other nor the header under them", async () => {
  const panel = (x, label, ...rest) => [
    { text: label, x, y: 150, font: "bold" },
    ...lines(163, rest, { x }),
  ];
  const items = ["Boiler|1|120.00|120.00", "Valve|2|15.00|30.00"];
  const header = "Description|Qty|Price|Total";
  for (const font of ["bold", "body"]) {
    const page = [
      ...panel(60, "Bill to", "Ann Lee", "4 Mill Lane", "Leeds LS1 4AB"),
      ...panel(510, "Ship to", "Site office", "9 Dock Road", "Hull"),
      ...row(220, header.split("|"), { font }),
      ...items.flatMap((it, i) => row(238 + 18 * i, it.split("|"))),
    ];
    const found = await texts("a.pdf", await pdf([page]));
    assert.deepEqual(
      found.slice(-2),
      items.map((it) => recordOf(it, header)),
    );
    assert.ok(
      found.some((it) => it.startsWith("Ship to")),
      found.join("\n"),
    );
  }
});

test("another account's running head opens another table, and a balance in it does not", async () => {
  const sizes = async (...heads) => {
    const pages = heads.map((text) => [
      { text, y: 40 },
      ...row(200, ["Day", "Details", "Out"], { font: "bold" }),
      ...row(218, ["02 Mar", "Grocer", "12.50"]),
      ...row(236, ["04 Mar", "Water", "30.00"]),
    ]);
    return (await tables("a.pdf", await pdf(pages))).map(({ rows }) => rows.length);
  };
  const [current, savings] = ["Current account 40021877", "Savings account 51190263"];
  assert.deepEqual(await sizes(current, current, savings, savings), [4, 4]);
  assert.deepEqual(await sizes(current, current, current, current), [8]);
  const [first, second] = ["Balance 957.50", "Balance 915.00"];
  assert.deepEqual(await sizes(first, first, second, second), [8]);
});

test("a heading over the same header opens another table, unless it says that this goes on", async () => {
  const sizes = async (...pages) =>
    (await tables("a.pdf", await report(BANK, ...pages))).map(({ rows }) => rows.length);
  const first = ["*Current", HEADER, ...ROWS];
  for (const name of ["*Savings", "Savings"]) {
    const second = [name, HEADER, ...ROWS.slice(1)];
    assert.deepEqual(await sizes(first, second), [4, 3], name);
    assert.deepEqual(await sizes([...first, "", ...second]), [4, 3], name);
  }
  assert.equal((await sizes(first, ["*Current (continued)", HEADER, ...ROWS.slice(1)])).length, 1);
  assert.equal((await sizes([...first, "Turn over"], [HEADER, ...ROWS.slice(1)])).length, 1);
});
