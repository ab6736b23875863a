import assert from "node:assert/strict";
import { test } from "node:test";
import { pdf } from "./support/pdf.js";
import { printedSheet } from "./support/printed-sheet.js";
import { read, texts } from "./support/read.js";

const split = (...rows) => rows.map((row) => row.split(","));

/** The sheet reads as the records of `body`, under the `names` that its `header` rows give. */
async function assertRead(header, body, options, names = header[0]) {
  const textOf = (cell) => (cell.text ?? cell).replaceAll("|", " ");
  const recordOf = (row) =>
    row.flatMap((cell, x) => (cell ? [`${textOf(names[x])}: ${textOf(cell)}`] : [])).join("; ");
  assert.deepEqual(
    await texts("a.pdf", await printedSheet([...header, ...body], options)),
    body.map(recordOf),
    JSON.stringify(options),
  );
}

/** As each program prints it, with its cells at the top, middle and bottom of their rows. */
async function assertReadAlways(header, body, options, names) {
  for (const late of [false, true])
    for (const upright of ["top", "middle", "bottom"])
      await assertRead(header, body, { ...options, late, upright }, names);
}

test("a cell that is cut off at its neighbour stays apart from it", async () => {
  const body = split(
    "Northwind Traders Limited,Stainless steel valve,North East England,120.50",
    "Contoso Pharmaceuticals,Submersible pump unit,South West England,80.00",
  );
  await assertRead(split("Customer,Product,Region,Amount"), body);
  await assertRead(split("Customer reference,Product description,Region of delivery,Sum"), body);
  const twice = "l".repeat(40);
  await assertRead(split("Name,Code,Sum"), split("Ann,A1,5", `${twice},${twice},7`));
});

test("a text that runs over its neighbour belongs to the column where it starts", async () => {
  const header = split("Item,Note,Qty,Price");
  const rest = split("Valve,Spare,12,120.50", "Hose,Red,140,15.25", "Tap,New,4,9.00");
  for (const row of split(
    "Submersible pump with a float,,3,80.00",
    "Delivery and installation on the same day,,,1450.00",
    "Gasket,Ordered twice by mistake in the spring,3,7.10",
  ))
    for (const y of [0, 2]) await assertRead(header, rest.toSpliced(y, 0, row), { spills: true });
});

test("cells that nearly touch in every row stay apart", async () => {
  const right = (text) => ({ text, align: "right" });
  const body = split("101,Ann,34,Leeds", "102,Robert,41,York", "103,Chen,29,Bath");
  await assertRead([[right("Id"), "Name", right("Age"), "City"]], body);
  await assertRead(split("Id,Name"), split("101,Ann", "102,Robert", "103,Chen"));
});

test("a long value may reach a centred header that the short ones miss", async () => {
  const header = ["Item", "Note", "Price"].map((text) => ({ text, align: "centre" }));
  const body = split("Tap,Red,80.00", "Hose,Bought at the market,15.25", "Sink,New,9.00");
  await assertRead([header], body, { width: 120 });
});

test("a wrapped cell is one cell of one row", async () => {
  await assertReadAlways(
    split("Item,Note,Price"),
    split(
      "Garden Hose|Reel,Sold With|A Wall Mount|And Four|Screws|Included,15.25",
      "Cork And|Nitrile|Gasket,Spare,7.10",
      "Tap,Chrome|Plated,9.00",
      "Garden,,",
      "Water Butt|With Stand,New,3.00",
    ),
  );
  await assertReadAlways(
    split("Task,Owner,Status"),
    split("Renew The|Insurance,Ann,Open", "Order Paper,Bob,Done", "Book The|Inspection,Cy,Open"),
  );
});

test("a wrapped header is one row", async () => {
  const header = split("Customer|Reference|Number,Product,Quantity|Ordered,Price");
  const body = split("A-100,Valve,12,120.50", "A-101,Pump,3,80.00", "A-102,Hose,140,15.25");
  for (const bold of [0, 1]) await assertReadAlways(header, body, { bold });
});

const SHOPS = split("Alder,11,12,13,14", "Birch,21,22,23,24", "Cedar,31,32,33,34");
const over = (text) => [{ text, across: 2, align: "centre" }, ""];
const tall = (text) => ({ text, down: 2 });

test("a header of two rows names every column", async () => {
  const seasons = "Shop,Spring Sold,Spring Lost,Autumn Sold,Autumn Lost";
  const groups = [...over("Spring"), ...over("Autumn")];
  for (const [upper, lower, names] of [
    [["", ...groups], "Shop,Sold,Lost,Sold,Lost", seasons],
    [[tall("Shop"), ...groups], ",Sold,Lost,Sold,Lost", seasons],
    [["", "Spring", "", "Autumn", ""], "Shop,Sold,Lost,Sold,Lost", seasons],
    [["", ...groups], "Shop,In,Out,Won,Lost", "Shop,Spring In,Spring Out,Autumn Won,Autumn Lost"],
    [
      ["", "", "", ...over("Sales")],
      "Shop,Staff,Floors,2023,2024",
      "Shop,Staff,Floors,Sales 2023,Sales 2024",
    ],
    [
      [tall("Shop"), tall("Staff"), ...over("Price"), tall("Stock")],
      ",,Net,Gross,",
      "Shop,Staff,Price Net,Price Gross,Stock",
    ],
    [
      ["", "Units", "", "Net", ""],
      "Shop,Sold,Lost,Price,Tax",
      "Shop,Units Sold,Lost,Net Price,Tax",
    ],
    [
      ["Shop", "Units", "Units", "Net", "Gross"],
      "Name,Sold,Lost,Price,Price",
      "Shop Name,Units Sold,Units Lost,Net Price,Gross Price",
    ],
  ])
    for (const bold of [0, 2])
      await assertReadAlways([upper, ...split(lower)], SHOPS, { bold }, names.split(","));
});

test("a first record of words is no second header", async () => {
  const plans = split("Basic,Free,Unlimited", "Pro,10,100", "Team,20,500");
  await assertRead(split("Plan,Price,Seats"), plans, { bold: 0 });
  const days = split("Mon,n/a,n/a", "Tue,10,100", "Wed,20,500");
  await assertRead(split("Day,Count,Count"), days, { bold: 0 });
});

test("the wide spaces of justified prose are no columns", async () => {
  const prose = [
    ["Byron, A. (2014).", "Notes On The Foundations Of Engines."],
    ["Lee, B., Fox, C., Ray, D., and Park, E. (2014). Steam.", "Inter-"],
    ["action, pressure and wear", "as predictors of failure in old boilers."],
  ];
  const file = await pdf([[]], (document, { body: font }) =>
    prose.forEach(([start, end], i) => {
      const style = { y: 600 - 13 * i, size: 11, font };
      document.getPage(0).drawText(start, { x: 60, ...style });
      document.getPage(0).drawText(end, { x: 400 - font.widthOfTextAtSize(end, 11), ...style });
    }),
  );
  const { blocks } = await read("a.pdf", file);
  assert.deepEqual([...new Set(blocks.map(({ kind }) => kind))], ["paragraph"]);
});
