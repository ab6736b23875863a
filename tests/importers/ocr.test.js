import assert from "node:assert/strict";
import { test } from "node:test";
import { PDFDocument } from "pdf-lib";
import { foreignPdf, lines, pdf, row } from "./support/pdf.js";
import { assertRefused, read, texts } from "./support/read.js";
import {
  addScan,
  CLAUSE,
  CLAUSE_LINES,
  photographed,
  pictureOfClause,
  png,
  scanOf,
} from "./support/scan.js";

const picture = await pictureOfClause({ turn: () => 1.5 });
const { width, height, pixels } = picture;

test("typed and scanned pages are read in order, and a stamp or a blank scan hides nothing", async () => {
  const document = await PDFDocument.load(
    await pdf([[{ text: "The excess is 100 pounds.", y: 200 }]]),
  );
  addScan(document, picture).drawText("Scanned with PocketScan", { x: 20, y: 8, size: 7 });
  addScan(document, { ...picture, pixels: pixels.map(() => 250) });
  const { blocks, unread } = await read("a.pdf", await document.save());
  assert.deepEqual(blocks, [
    { kind: "paragraph", text: "The excess is 100 pounds.", page: 1 },
    { kind: "paragraph", text: CLAUSE, page: 2, ocr: true },
    { kind: "paragraph", text: "Scanned with PocketScan", page: 2 },
  ]);
  assert.deepEqual(
    unread.map(({ part }) => part),
    ["page 3"],
  );
});

test("a large picture among typed text is reported, but not a small one or a background", async () => {
  const document = await PDFDocument.create();
  const image = await document.embedPng(png({ pixels: new Uint8Array(4), width: 2, height: 2 }));
  for (const [width, height] of [
    [320, 300],
    [200, 200],
    [595, 842],
    [300, 300],
  ]) {
    const page = document.addPage([595, 842]);
    page.drawImage(image, { x: 0, y: 0, width, height });
    page.drawText(Array(4).fill(CLAUSE_LINES).flat().join("\n"), { x: 60, y: 750, size: 11 });
  }
  const { unread } = await read("a.pdf", await document.save());
  assert.deepEqual(
    unread.map(({ part }) => part),
    ["large pictures on pages 1, 4"],
  );
});

test("a picture is read upside down, on its side, and with a shadow across it", async () => {
  const shaded = pixels.map((grey, i) => grey * (0.3 + (0.7 * (i % width)) / width));
  const onSide = await pictureOfClause({ turn: () => 90 });
  for (const it of [
    { ...picture, pixels: pixels.toReversed() },
    onSide,
    { ...picture, pixels: shaded },
  ]) {
    assert.deepEqual((await read("photo", png(it))).blocks, [
      { kind: "paragraph", text: CLAUSE, page: 1, ocr: true },
    ]);
  }
});

test("a scanned table keeps its rows and headers", async () => {
  const rows = [
    ["Item", "Count", "Price"],
    ["Paint", "12", "42.50"],
    ["Brushes", "30", "18.00"],
    ["Ladder", "25", "96.75"],
  ];
  const typed = await pdf([
    [...lines(120, CLAUSE_LINES), ...rows.flatMap((cells, i) => row(220 + i * 22, cells))],
  ]);
  const found = await texts("a.pdf", await scanOf(await photographed(typed, { turn: () => -1 })));
  assert.deepEqual(found, [
    CLAUSE,
    ...rows.slice(1).map(([a, b, c]) => `Item: ${a}; Count: ${b}; Price: ${c}`),
  ]);
});

test("a page whose font does not say what it draws is named, and not indexed as noise", async () => {
  const file = await foreignPdf(["\u0001\u0002\u0003\u0004\u0005\u0006"]);
  await assertRefused("a.pdf", file, "unreadable_file", /page 1: OCR found no text/);
});

test("a picture that is blank, cut short, too large or of another kind is refused with the cause", async () => {
  await assertRefused(
    "a.png",
    png({ ...picture, pixels: pixels.map(() => 255) }),
    "unreadable_file",
    /no text/,
  );
  await assertRefused("a.png", png(picture).subarray(0, 200), "unreadable_file", /damaged/);
  await assertRefused(
    "a.png",
    png({ width, height: height * 1000, pixels }),
    "too_large",
    /100 megapixels/,
  );
  await assertRefused("a.jpg", "GIF89a\x01\0\x01\0", "unsupported_file", /GIF.*PNG or JPEG/);
});

test("an abort does not wait for the page", async () => {
  const aborter = new AbortController();
  const reported = [];
  const onProgress = (done) => (reported.push(done), setTimeout(() => aborter.abort()));
  await assert.rejects(read("a.png", png(picture), { signal: aborter.signal, onProgress }), {
    name: "AbortError",
  });
  assert.deepEqual(reported, [0]);
});
