import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { assertRefused, read, SEEDED, tables, texts } from "./support/read.js";

const STAFF = `Name,Team,Pay\nAda Berg,"Research, north",520.50\nJosé Núñez,NA,481\n`;
const RECORDS = [
  "Name: Ada Berg; Team: Research, north; Pay: 520.50",
  "Name: José Núñez; Team: NA; Pay: 481",
];

const SAVED_AS = {
  "a clean file": STAFF,
  "CRLF and a byte-order mark": `\uFEFF${STAFF.replaceAll("\n", "\r\n")}`,
  "UTF-16": Buffer.from(`\uFEFF${STAFF}`, "utf16le"),
  "Excel's sep line": `sep=,\n${STAFF}`,
  "a title": `Staff in May,,\n,,\n${STAFF}`,
  "many empty rows": "\n".repeat(80) + STAFF.replaceAll("\n", "\n,,\n\n"),
  "a repeated header": STAFF.replace("José", "Name,Team,Pay\nJosé"),
  "a Markdown fence": `\`\`\`csv\n${STAFF}\`\`\`\n`,
};
for (const [how, content] of Object.entries(SAVED_AS)) {
  test(`a row is a record with its headers: ${how}`, async () => {
    assert.deepEqual(await texts("STAFF.CSV", content), RECORDS);
  });
}

test("any values come back under their headers, whatever the delimiter and line end", async () => {
  const value = fc.stringMatching(/^[a-zø"][a-z0-9,;|"=<]{0,8}$/);
  const rows = fc.array(fc.tuple(value, value, value), { minLength: 1, maxLength: 8 });
  const layout = [fc.constantFrom(",", ";", "\t", "|"), fc.constantFrom("\n", "\r\n", "\r")];
  const property = fc.asyncProperty(rows, ...layout, async (body, delimiter, lineEnd) => {
    const quoted = body.map((row) => row.map((cell) => `"${cell.replaceAll('"', '""')}"`));
    const file = [["A", "B", "C"], ...quoted].map((row) => row.join(delimiter)).join(lineEnd);
    const expected = body.map(([a, b, c]) => `A: ${a}; B: ${b}; C: ${c}`);
    assert.deepEqual(await texts("a.csv", file), expected);
  });
  await fc.assert(property, SEEDED);
});

test("decimal commas do not hide semicolons", async () => {
  assert.deepEqual(await texts("a.csv", "Item;Price\nTea;3,50\nCake;4,25"), [
    "Item: Tea; Price: 3,50",
    "Item: Cake; Price: 4,25",
  ]);
});

test("above the header, the first line is the title and the rest are notes", async () => {
  const { title, blocks } = await read("a.csv", `Staff in May\n# Exported: 2 June\n${STAFF}`);
  assert.equal(title, "Staff in May");
  assert.deepEqual(blocks[0], { kind: "paragraph", text: "Exported: 2 June" });
});

for (const groups of [",2023,,2024,", ",2023,2023,2024,2024"]) {
  test(`a header under the groups ${groups} is read downwards`, async () => {
    const [north] = await texts(
      "a.csv",
      `${groups}\nArea,Q1,Q2,Q1,Q2\nNorth,1,2,3,4\nSouth,5,6,7,8`,
    );
    assert.equal(north, "Area: North; 2023 Q1: 1; 2023 Q2: 2; 2024 Q1: 3; 2024 Q2: 4");
  });
}

test("a row of units joins the header", async () => {
  assert.deepEqual(await texts("a.csv", "Part,Mass\n,kg\nLid,2\nPot,5"), [
    "Part: Lid; Mass (kg): 2",
    "Part: Pot; Mass (kg): 5",
  ]);
});

test("a file with no header loses no row", async () => {
  assert.deepEqual(await texts("a.csv", "Tea,3.50\nCake,4.25"), ["Tea: 3.50", "Cake: 4.25"]);
});

test("a wide row is cut into parts that each name it, and lose no field", async () => {
  const columns = Array.from({ length: 80 }, (_, i) => `Field${i}`);
  const rows = ["Norway", "Kenya"].map((name) => [...columns.map((_, i) => `v${i}`), name]);
  const parts = await texts("a.csv", [[...columns, "Name"], ...rows].join("\n"));
  const kenya = parts.filter((part) => part.startsWith("Name: Kenya; "));
  assert.ok(kenya.length > 1);
  assert.equal(kenya.length, parts.length / 2);
  const fields = kenya.flatMap((part) => part.split("; ").slice(1));
  assert.deepEqual(
    fields,
    columns.map((column, i) => `${column}: v${i}`),
  );
});

test("a stray quotation mark is text in TSV, and is reported with its row in CSV", async () => {
  assert.deepEqual(await texts("a.tsv", 'Who\tSaid\nAda\t"No" twice'), [
    'Who: Ada; Said: "No" twice',
  ]);
  await assertRefused("a.csv", 'Who,Said\nAda,"No\nLi,Yes', "unreadable_file", /row 2 .*quotation/);
});

test("a cell that only opens with a quotation is text, and the other cells stay quoted", async () => {
  assert.deepEqual(
    await texts("a.csv", 'Item,Price\n"TV" stand,12\n"Lamp, 5"" wide",9\n5" nail,1'),
    ['Item: "TV" stand; Price: 12', 'Item: Lamp, 5" wide; Price: 9', 'Item: 5" nail; Price: 1'],
  );
});

test("a first record of short words is no row of units", async () => {
  const [first] = await texts("a.csv", "Floor,Fee\nGround,Free\n1,3.50\n2,4.00");
  assert.equal(first, "Floor: Ground; Fee: Free");
});

test("an accent reads the same whether or not it is stored apart from its letter", async () => {
  assert.deepEqual(await texts("a.csv", STAFF.normalize("NFD")), RECORDS);
});

test("a second header is no record, though each name above it has only one column", async () => {
  assert.deepEqual(await texts("a.csv", "Goods,Net\nItem,Cost\nPaint,42"), [
    "Goods Item: Paint; Net Cost: 42",
  ]);
});

test("a header of two rows may have several columns that name the rows", async () => {
  const file = "Group,Item,Q1,,Q2,\n,,Plan,Actual,Plan,Actual\nHome,Rent,1,2,3,4\nCar,Fuel,5,6,7,8";
  assert.deepEqual(await texts("a.csv", file), [
    "Group: Home; Item: Rent; Q1 Plan: 1; Q1 Actual: 2; Q2 Plan: 3; Q2 Actual: 4",
    "Group: Car; Item: Fuel; Q1 Plan: 5; Q1 Actual: 6; Q2 Plan: 7; Q2 Actual: 8",
  ]);
});

test("each table of an export has its own header", async () => {
  const held = "Fund,Shares,Value\nOak,10,50.00\nElm,2,14.00";
  const traded = "Day,Fund,Amount\n2024-03-02,Oak,-50.00";
  assert.deepEqual((await texts("a.csv", `${held}\n\n\n${traded}`)).slice(1), [
    "Fund: Elm; Shares: 2; Value: 14.00",
    "Day: 2024-03-02; Fund: Oak; Amount: -50.00",
  ]);
  const sizes = async (file) =>
    (await tables("a.csv", file)).map(({ name, rows }) => [name, rows.length]);
  assert.deepEqual(await sizes(`Pension\n${held}\n,,\nSavings\n\n${held}`), [
    ["Pension", 2],
    ["Savings", 2],
  ]);
  assert.deepEqual(await sizes(`${held}\n\n${held}`), [["", 4]]);
  assert.deepEqual(await sizes(`${held}\n\nAsh,pending,\nFir,1,2.00\nYew,3,4.00`), [["", 5]]);
});

test("a bank's summary and its first payment are no header", async () => {
  const summary = "Total credits,,900.00\nEnding balance,,987.50";
  const file = `${summary}\n\nDay,Details,Amount,Balance\n2 Mar,Grocer,-12.50,987.50`;
  assert.deepEqual(await texts("a.csv", file), [
    "Total credits: 900.00",
    "Ending balance: 987.50",
    "Day: 2 Mar; Details: Grocer; Amount: -12.50; Balance: 987.50",
  ]);
  const bare = ["2 Mar,Grocer,Card,-12.50,987.50", "3 Mar,Wages,Giro,900.00,1887.50"];
  assert.deepEqual(
    await texts("a.csv", bare.join("\n")),
    bare.map((row) => row.replaceAll(",", "; ")),
  );
});
