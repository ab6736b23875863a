import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { docx, p } from "./support/docx.js";
import { epub } from "./support/epub.js";
import { eml, mbox, msg } from "./support/mail.js";
import { odf, odfRows, pptx, shape, xlsx } from "./support/office.js";
import { lines, pdf } from "./support/pdf.js";
import { assertRefused, read, SEEDED, texts } from "./support/read.js";
import { zip } from "./support/zip.js";

const MEGABYTE = 1024 * 1024;
const SENTENCE = "Rent is due monthly.";
const many = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const LONG_FILES = {
  "a.txt": many(300, () => SENTENCE).join("\n\n"),
  "a.md": many(4000, () => SENTENCE).join("\n\n"),
  "a.html": many(4000, () => SENTENCE).join("<p>"),
  "a.csv": many(300, (i) => `Flat ${i},${SENTENCE}`).join("\n"),
  "a.docx": docx(p(SENTENCE).repeat(1000)),
  "a.epub": epub(Object.fromEntries(many(3, (i) => [`${i}.xhtml`, SENTENCE]))),
  "a.xlsx": xlsx({ One: [[SENTENCE]], Two: [[SENTENCE]] }),
  "a.ods": odf("spreadsheet", `<table:table>${odfRows([[SENTENCE]])}</table:table>`.repeat(2)),
  "a.odt": odf("text", `<text:p>${SENTENCE}</text:p>`.repeat(3)),
  "a.pptx": pptx(many(3, () => ({ shapes: shape("body", SENTENCE) }))),
  "a.rtf": Buffer.from(`{\\rtf1 ${`${SENTENCE}\\par `.repeat(1500)}}`),
  "a.mbox": Buffer.from(mbox(...many(3, () => eml(SENTENCE)))),
  "a.zip": zip({ "a.txt": SENTENCE, "b.docx": docx(p(SENTENCE)) }),
  "a.pdf": await pdf(many(3, () => lines(300, [SENTENCE]))),
};

test("the bytes outrank the media type, which outranks the name", async () => {
  assert.deepEqual(await texts("a.txt", await pdf([lines(300, [SENTENCE])])), [SENTENCE]);
  assert.deepEqual(await texts("download", docx(p(SENTENCE))), [SENTENCE]);
  assert.deepEqual(await texts("a.txt", "<b>Rent</b>", { mediaType: "text/html" }), ["Rent"]);
  assert.deepEqual(await texts("https://example.org/a.MD?v=2", "**Rent**."), ["Rent."]);
  assert.deepEqual(await texts("notes.xyz", "**Rent**."), ["**Rent**."]);
});

test("what cannot be read is reported by name, with the reason", async () => {
  await assertRefused("a.md", "", "unreadable_file", /empty/);
  await assertRefused("a.html", "<script>start()</script>", "unreadable_file", /no text/);
  await assertRefused("a.dat", Uint8Array.of(0x89, 0x50, 0x4e), "unsupported_file", /not UTF-8/);
  await assertRefused("a.csv", Buffer.from("caf\xE9,1", "latin1"), "unsupported_file", /CSV UTF-8/);
  await assertRefused("a.pages", zip({ "Index/Document.iwa": "" }), "unsupported_file", /as DOCX/);
  await assertRefused("a.pdf", "<p>Not found", "unreadable_file", /is not PDF/);
});

test("a file past a limit is refused, and the limit is named", async () => {
  const cases = [
    ["a.pdf", new Uint8Array(256 * MEGABYTE + 1), /256 MB/],
    ["a.html", new Uint8Array(64 * MEGABYTE + 1), /64 MB/],
    ["a.rtf", Buffer.alloc(64 * MEGABYTE + 1, "{\\rtf1"), /64 MB/],
    ["a.eml", Buffer.alloc(64 * MEGABYTE + 1, "To: li\n"), /64 MB/],
    ["a.rtf", `{\\rtf1${"{".repeat(513)}`, /512 levels/],
    ["a.csv", new Uint8Array(32 * MEGABYTE + 1), /32 MB/],
    ["a.md", new Uint8Array(8 * MEGABYTE + 1), /8 MB/],
    ["a.txt", "a\n".repeat(1_100_001), /1,100,000 lines/],
    ["a.csv", "a\n".repeat(1_100_001), /1,100,000 lines/],
    ["a.md", "|a".repeat(400_001), /400,000 lines and table cells/],
    ["a.html", "<div>".repeat(513), /512 levels/],
    ["a.docx", docx("<w:sdt>".repeat(513)), /512 levels/],
    ["a.md", `${">".repeat(101)} a`, /100 levels/],
  ];
  for (const [name, content, limit] of cases)
    await assertRefused(name, content, "too_large", limit);
  assert.deepEqual(await texts("a.html", "<div>".repeat(512) + SENTENCE), [SENTENCE]);
});

test("a small archive that unzips to a huge text is refused", async () => {
  const archive = docx(" ".repeat(64 * MEGABYTE));
  await assertRefused("a.docx", archive, "too_large", /64 MB of unzipped text/);
});

test("spans and long headers cannot multiply a table's text", async () => {
  const long = "word ".repeat(4000);
  for (const [name, content] of [
    ["a.html", `<table><tr><td rowspan=999>${long}<td>1${"<tr><td>2".repeat(998)}`],
    ["a.csv", `Name,${long}\n${"Ada,two\n".repeat(200)}`],
  ]) {
    assert.ok((await texts(name, content)).join("").length < 5 * content.length, name);
  }
});

for (const [name, content] of Object.entries(LONG_FILES)) {
  test(`${name}: progress only rises, and an abort stops the import`, async () => {
    const shares = [];
    await read(name, content, { onProgress: (done, total) => shares.push(done / total) });
    assert.ok(shares.length > 1 && shares.at(-1) <= 1);
    assert.deepEqual(
      shares,
      shares.toSorted((a, b) => a - b),
    );

    const controller = new AbortController();
    let steps = 0;
    const onProgress = () => (steps++, controller.abort());
    await assert.rejects(read(name, content, { signal: controller.signal, onProgress }), {
      name: "AbortError",
    });
    assert.equal(steps, 1);
  });
}

test("a cut or altered file gives text or a named error, never a crash", async () => {
  const files = Object.entries({
    "a.docx": docx(p(SENTENCE)),
    "a.msg": new Uint8Array(msg({ "0037001F": "Rent", "1000001F": SENTENCE })),
    ...Object.fromEntries(
      Object.entries(LONG_FILES).filter(
        ([name, it]) => name !== "a.docx" && typeof it !== "string",
      ),
    ),
  });
  const damage = [fc.constantFrom(...files), fc.nat(), fc.nat(255), fc.boolean()];
  const property = fc.asyncProperty(...damage, async ([name, whole], place, byte, isCut) => {
    const at = place % whole.length;
    await read(name, isCut ? whole.slice(0, at) : whole.with(at, byte)).then(
      ({ blocks }) => assert.ok(blocks.length > 0 && blocks.every(({ text }) => text)),
      (error) => assert.match(`${error.name} ${error.message}`, /^SelfRagError Cannot read a\./),
    );
  });
  await fc.assert(property, { ...SEEDED, numRuns: 200 });
});
