import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { assertRefused, outline, read, SEEDED, texts } from "./support/read.js";

const RULES = `House rules
===========

1. Quiet hours

Guests must keep quiet between ten in the evening and seven in the
morning, and must not use the café’s washing machine in those hours.

- no pets
- no smoking

Item      Price
Key       20
Towel     5
`;

test("headings, wrapped paragraphs, lists and tables are recovered", async () => {
  assert.deepEqual(await outline("rules.txt", RULES), [
    "h1: House rules",
    "h2: 1. Quiet hours",
    "paragraph: Guests must keep quiet between ten in the evening and seven in the morning, and must not use the café’s washing machine in those hours.",
    "list: no pets\nno smoking",
    "row: Item: Key; Price: 20",
    "row: Item: Towel; Price: 5",
  ]);
});

test("line ends, a byte-order mark, trailing spaces and colour codes change nothing", async () => {
  const clean = await read("rules.txt", RULES);
  for (const saved of [
    `\uFEFF${RULES.replaceAll("\n", "\r\n")}`,
    RULES.replaceAll("\n", "  \r"),
    RULES.replace("Guests", "\x1B[32mGuests\x1B[0m\0"),
    Buffer.from(`\uFEFF${RULES}`, "utf16le"),
  ]) {
    assert.deepEqual(await read("RULES.TXT", saved), clean);
  }
});

test("a word broken at a line's end is joined, and a compound keeps its hyphen", async () => {
  const file = "No third-party tool may change the soft-\nware of any third-\nparty supplier.";
  assert.deepEqual(await texts("a.txt", file), [
    "No third-party tool may change the software of any third-party supplier.",
  ]);
});

test("a web address broken at a dot is joined", async () => {
  const start = "Members of staff who work from home sign in at https://login.example.";
  assert.deepEqual(await texts("a.txt", `${start}\norg/staff daily.`), [
    `${start}org/staff daily.`,
  ]);
});

test("a clause number is noted, and an amount is not", async () => {
  const { blocks } = await read("a.txt", "4.2 Fees are due monthly.\n\n4.2 million were sold.");
  assert.deepEqual(
    blocks.map(({ clause }) => clause),
    ["4.2", undefined],
  );
});

test("a paragraph comes back whole, at whatever width it was wrapped", async () => {
  const words = fc.array(fc.stringMatching(/^[a-zé]{1,10}$/), { minLength: 40, size: "medium" });
  const paragraphs = fc.array(
    words.map((all) => `The ${all.join(" ")}.`),
    { minLength: 1 },
  );
  const property = fc.asyncProperty(
    paragraphs,
    fc.integer({ min: 60, max: 120 }),
    async (all, width) => {
      const wrap = (text) => text.match(new RegExp(`\\S.{0,${width}}(?= |$)`, "g")).join("\n");
      assert.deepEqual(await texts("a.txt", all.map(wrap).join("\n\n")), all);
    },
  );
  await fc.assert(property, SEEDED);
});

test("UTF-16 with no byte-order mark is refused, though its bytes may be valid UTF-8", async () => {
  for (const text of ["Сумма 500 рублей", "Сумма", "Fee • 500"]) {
    const bytes = Buffer.from(text, "utf16le");
    for (const name of ["a.txt", "a.csv", "a.md", "a.html"]) {
      await assertRefused(name, bytes, "unsupported_file", /not UTF-8/);
      await assertRefused(name, Buffer.from(bytes).swap16(), "unsupported_file", /not UTF-8/);
    }
  }
});

test("a sign before an amount is no bullet", async () => {
  for (const lines of [["- £80.00 paid", "+ £92.10 charged"], ["- 12.50"]])
    assert.deepEqual(await texts("a.txt", lines.join("\n")), lines);
  assert.deepEqual(await texts("a.txt", "- 2 eggs\n- 1 lemon"), ["2 eggs\n1 lemon"]);
});

test("a compound keeps its hyphen, however the document has it elsewhere", async () => {
  for (const other of [
    "check-in",
    "self-check-in",
    "check‑in",
    "check-in at example.org/checkin",
  ]) {
    const [, text] = await texts("a.txt", `Use ${other}.\n\nThe check-\nin is at three.`);
    assert.equal(text, "The check-in is at three.", other);
  }
});

test("a sheet that is saved with tabs keeps its columns where cells are empty", async () => {
  assert.deepEqual(await texts("a.txt", "Day\tOut\tIn\n2 Mar\t12.50\t\n\t3.00\t\n3 Mar\t\t900\n"), [
    "Day: 2 Mar; Out: 12.50",
    "Out: 3.00",
    "Day: 3 Mar; In: 900",
  ]);
});

test("each message of a chat is apart from the one before", async () => {
  const chat = [
    "12/03/2024, 10:01 - Ann: The plumber is coming on Friday, and he wants 200",
    "12/03/2024, 10:02 - Bob: Then ask the other one, who said that he wants 150",
  ];
  assert.deepEqual(await texts("a.txt", chat.join("\n")), chat);
});

test("bare words right above their text head it, but not once, nor above an address", async () => {
  const headings = async (text) =>
    (await read("a.txt", text)).blocks.filter((it) => it.kind === "heading").map((it) => it.text);
  const pressure = "Pressure\nKeep it at 1 bar.\n\n";
  assert.deepEqual(await headings(`${pressure}Fault codes\nF22: low water\nF28: no gas`), [
    "Pressure",
    "Fault codes",
  ]);
  assert.deepEqual(await headings(`${pressure}Ann Lee\n12 High Street\nLeeds`), []);
});
