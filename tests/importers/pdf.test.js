import assert from "node:assert/strict";
import { test } from "node:test";
import { degrees, PDFHexString } from "pdf-lib";
import { lines, pdf, row } from "./support/pdf.js";
import { assertRefused, outline, read, texts } from "./support/read.js";

const PROSE = [
  "The supplier keeps the servers running by day and by night, and",
  "tells the customer of any outage within one hour of its start, by",
  "telephone and in writing, so that the customer can warn its own",
  "staff and move urgent work to another place until the end of the",
  "outage has been confirmed by both of the parties in a report that",
  "names the cause and says what will be done to prevent another",
  "one like it.",
];
const PARAGRAPH = PROSE.join(" ");
const NAMES = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Oak"];

test("headings get their levels from their type, and blocks their page", async () => {
  const file = await pdf([
    [{ text: "1 Service", y: 130, size: 18, font: "bold" }, ...lines(160, PROSE)],
    [{ text: "1.1 Outages", y: 130, size: 14, font: "bold" }, ...lines(160, PROSE)],
  ]);
  assert.deepEqual((await read("a.pdf", file)).blocks, [
    { kind: "heading", level: 1, text: "1 Service", clause: "1", page: 1 },
    { kind: "paragraph", text: PARAGRAPH, page: 1 },
    { kind: "heading", level: 2, text: "1.1 Outages", clause: "1.1", page: 2 },
    { kind: "paragraph", text: PARAGRAPH, page: 2 },
  ]);
});

test("a paragraph runs on past running heads, page numbers, a watermark and a caption", async () => {
  const furniture = (number) => [
    { text: "Service terms", y: 40 },
    { text: `Page ${number} of 2`, y: 800 },
    { text: "DRAFT", y: 500, size: 60, rotate: degrees(45) },
  ];
  const file = await pdf([
    [...furniture(1), ...lines(680, PROSE.slice(0, 3))],
    [...furniture(2), { text: "Fig 1. The servers.", y: 200 }, ...lines(240, PROSE.slice(3))],
  ]);
  assert.deepEqual(await texts("a.pdf", file), ["Service terms", PARAGRAPH, "Fig 1. The servers."]);
});

test("line numbers go, even where a long line reaches their margin", async () => {
  const numbered = [200, 320].flatMap((y, block) =>
    lines(y, PROSE).flatMap((line, i) => [
      line,
      { text: `${10 + block * 7 + i}`, x: 400, y: line.y, size: 6 },
    ]),
  );
  const long = `${PROSE[0]} ${PROSE[6]} It ends the page.`;
  const file = await pdf([[...numbered, { text: long, y: 440 }]]);
  assert.deepEqual(await texts("a.pdf", file), [PARAGRAPH, PARAGRAPH, long]);
});

test("two columns are read in order, however they were drawn", async () => {
  const left = lines(200, PROSE, { x: 30, size: 9 });
  const right = lines(200, PROSE, { x: 320, size: 9 });
  for (const page of [[...left, ...right], left.flatMap((line, i) => [line, right[i]])]) {
    assert.deepEqual(await texts("a.pdf", await pdf([page])), [PARAGRAPH, PARAGRAPH]);
  }
});

test("a table's header that repeats on each page is no running head", async () => {
  const pages = [0, 2, 4].map((first) => [
    ...row(60, ["Tree", "Use", "Price"], { font: "bold" }),
    ...[0, 1].flatMap((i) => row(84 + i * 24, [NAMES[first + i], "Floors", `$${first + i}`])),
  ]);
  const { blocks } = await read("a.pdf", await pdf(pages));
  assert.deepEqual(
    blocks.map(({ text, page }) => [text, page]),
    NAMES.map((name, i) => [`Tree: ${name}; Use: Floors; Price: $${i}`, 1 + (i >> 1)]),
  );
});

test("a wrapped cell stays in its row", async () => {
  const page = [
    ...row(200, ["No.", "Duty", "Level"], { font: "bold" }),
    ...row(224, ["6.2.1", "Keep a log of every"]),
    { text: "visit to the site.", x: 210, y: 237 },
    { text: "2", x: 360, y: 224 },
    ...row(261, ["6.2.2", "Lock the gate.", "1"]),
  ];
  assert.deepEqual((await read("a.pdf", await pdf([page]))).blocks, [
    {
      kind: "row",
      text: "No.: 6.2.1; Duty: Keep a log of every visit to the site.; Level: 2",
      clause: "6.2.1",
      page: 1,
      row: { table: 0, cells: ["6.2.1", "Keep a log of every visit to the site.", "2"] },
    },
    {
      kind: "row",
      text: "No.: 6.2.2; Duty: Lock the gate.; Level: 1",
      clause: "6.2.2",
      page: 1,
      row: { table: 0, cells: ["6.2.2", "Lock the gate.", "1"] },
    },
  ]);
});

test("code stays one block, across blank lines and though it lines up like a table", async () => {
  const code = { font: "code" };
  const listing = [
    ...lines(320, ["-v      verbose", "-q      quiet"], code),
    ...lines(359, ["run all"], code),
  ];
  assert.deepEqual(await outline("a.pdf", await pdf([[...lines(200, PROSE), ...listing]])), [
    `paragraph: ${PARAGRAPH}`,
    "code: -v      verbose\n-q      quiet\nrun all",
  ]);
});

test("a list is found, whether its bullets are typed or drawn", async () => {
  for (const bullet of ["• ", ""]) {
    const items = lines(340, [`${bullet}Keep records.`, `${bullet}Report outages.`], { x: 85 });
    const file = await pdf([[...lines(200, PROSE), { text: "It must also:", y: 315 }, ...items]]);
    assert.equal((await outline("a.pdf", file)).at(-1), "list: Keep records.\nReport outages.");
  }
});

test("the stated title is kept, unless a program made it up", async () => {
  const titleOf = async (title) =>
    (await read("a.pdf", await pdf([lines(200, PROSE)], (file) => file.setTitle(title)))).title;
  assert.equal(await titleOf("Service terms"), "Service terms");
  for (const title of [
    "Microsoft Word - terms.docx",
    "(anonymous)",
    "CamScanner 03-01-2025 10.14",
  ]) {
    assert.equal(await titleOf(title), undefined);
  }
});

test("the caller's bytes are left as they were", async () => {
  const bytes = await pdf([lines(200, PROSE)]);
  const copy = bytes.slice();
  await read("a.pdf", bytes);
  assert.deepEqual(bytes, copy);
});

test("an empty and a locked file are reported", async () => {
  await assertRefused("blank.pdf", await pdf([[], []]), "unreadable_file", /no text/);
  const locked = await pdf([lines(200, PROSE)], ({ context }) => {
    const key = PDFHexString.of("ab".repeat(32));
    context.trailerInfo.ID = context.obj([key, key]);
    context.trailerInfo.Encrypt = context.obj({
      Filter: "Standard",
      V: 1,
      R: 2,
      P: -4,
      O: key,
      U: key,
    });
  });
  await assertRefused("locked.pdf", locked, "unreadable_file", /password/);
});

test("a file that is attached to a PDF is reported", async () => {
  const file = await pdf([lines(100, ["The prices are attached."])], (document) =>
    document.attach(Buffer.from("Tea,3"), "prices.csv"),
  );
  const { unread } = await read("a.pdf", file);
  assert.deepEqual(
    unread.map(({ part }) => part),
    ["attachment prices.csv"],
  );
});

/** A page for each head, with a title and a sentence of its own. */
const underHeads = (heads) =>
  pdf(
    heads.map((head, i) => [
      ...row(40, [head].flat()),
      { text: "Payslip", y: 150, size: 18, font: "bold" },
      { text: `${NAMES[i]} is paid by transfer.`, y: 200 },
    ]),
  );

test("a running head is kept where it says something new", async () => {
  for (const heads of [
    [1, 2, 3, 4, 5].map((month) => `Paid on 28/0${month}/2025`),
    [1, 2, 3, 4, 5].map((i) => `Invoice no. ${1040 + i}`),
    ["Ann", "Ann", "Ann", "Bob", "Bob", "Bob"].map((name) => `Account of ${name}`),
  ]) {
    const expected = heads.flatMap((head, i) => [
      "Payslip",
      ...(head === heads[i - 1] ? [] : [head]),
      `${NAMES[i]} is paid by transfer.`,
    ]);
    assert.deepEqual(await texts("a.pdf", await underHeads(heads)), expected);
  }
});

test("a page's number makes no head new, and a label's figure is no page number", async () => {
  for (const [headOf, kept] of [
    [(page) => `Acme | ${page}`, "Acme | 1"],
    [(page) => `Acme, page ${page} of 3`, "Acme, page 1 of 3"],
    [(page) => ["Acme", `${1040 + page}`], "Acme"],
    [() => ["Acme invoice", "4471"], "Acme invoice 4471"],
  ]) {
    const found = await texts("a.pdf", await underHeads([1, 2, 3].map(headOf)));
    assert.deepEqual(
      found.filter((it) => it.includes("Acme")),
      [kept],
    );
  }
});

test("dots that lead to fees are no table of contents", async () => {
  const listed = (figures) => figures.map((it, i) => `${NAMES[i]} ${".".repeat(40)} ${it}`);
  const first = async (figures) => {
    const rest = [0, 1, 2].map(() => lines(200, PROSE));
    const { blocks } = await read("a.pdf", await pdf([lines(200, listed(figures)), ...rest]));
    return blocks.filter(({ page }) => page === 1).map(({ text }) => text);
  };
  assert.deepEqual(await first([2, 2, 4]), []);
  for (const figures of [
    [5, 25, 120],
    [4, 1, 3, 2],
  ])
    assert.deepEqual(await first(figures), listed(figures));
});
