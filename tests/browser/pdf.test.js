import assert from "node:assert/strict";
import { after, test } from "node:test";
import { foreignPdf, pdf } from "../importers/support/pdf.js";
import { texts } from "../importers/support/read.js";
import { CLAUSE, pictureOfClause, scanOf } from "../importers/support/scan.js";
import { launch, openBlank, serveSite } from "../support/browser.js";

const browser = await launch();
after(() => browser.close());

test("under a strict CSP, OCR and the character maps load from the package, when first needed", async (t) => {
  let isDown = true;
  const site = await serveSite({
    intercept: ({ url }, response) =>
      isDown && url.endsWith("english.bin") && response.writeHead(503).end(),
  });
  t.after(site.close);
  const page = await openBlank(await browser.newContext(), site);
  await page.evaluate(async () => {
    window.rag = await window.SelfRag.open({ model: "models/small/", preload: false });
  });
  const add = (name, bytes) =>
    page.evaluate(
      async ([name, bytes]) => {
        const { id } = await window.rag.add(new File([Uint8Array.from(bytes)], name));
        const { passages } = await window.rag.search("excess", { k: 10 });
        return passages.find(({ document }) => document === id);
      },
      [name, [...bytes]],
    );
  const extras = () => site.requests.filter((url) => /ocr\/|cmaps/.test(url));

  await add("typed.pdf", await pdf([[{ text: "The excess is 100 pounds.", y: 200 }]]));
  assert.deepEqual(extras(), []);
  const japanese = await foreignPdf(["火曜日"], { ordering: "Japan1", encoding: "UniJIS-UCS2-H" });
  assert.equal((await add("notice.pdf", japanese)).text, "火曜日");
  assert.deepEqual(extras(), ["/sub/selfrag/cmaps.zip"]);

  const scan = await scanOf([await pictureOfClause({ turn: () => 1 })]);
  await assert.rejects(add("scan.pdf", scan), /OCR did not load.*503/);
  isDown = false;
  const { text, page: number, ocr } = await add("scan.pdf", scan);
  assert.deepEqual([text, number, ocr], [CLAUSE, 1, true]);

  const sheet = await browser.newPage({ viewport: { width: 700, height: 200 } });
  await sheet.setContent(`<p style="font-size: 22px; margin: 40px">${CLAUSE}</p>`);
  assert.equal((await add("photo.jpg", await sheet.screenshot({ type: "jpeg" }))).text, CLAUSE);
});

test("what Chromium prints keeps its meaning", async () => {
  const page = await browser.newPage();
  await page.setContent(`<style>td, th { border: 1px solid; } table { border-collapse: collapse; }</style>
    <p>Pay within <del>60</del> 14 days, for each 10<sup>3</sup> m<sup>2</sup> of land.</p>
    <ul><li>return the keys<li>clean the oven<ul><li>and its trays</ul></ul>
    <p><input type="checkbox" checked> Dogs are allowed.<p><input type="checkbox"> Cats are allowed.
    <table><tr><th rowspan="2">Zone<th colspan="2">Fee<tr><th>Day<th>Night
      <tr><td rowspan="2">North<td>12<td>3<tr><td><td>4<tr><td>South<td>5<td>6</table>`);
  assert.deepEqual(await texts("a.pdf", await page.pdf({ margin: { top: "5cm" } })), [
    "Pay within 14 days, for each 10^3 m^2 of land.",
    "return the keys\nclean the oven\nand its trays",
    "[checked] Dogs are allowed.",
    "[not checked] Cats are allowed.",
    "Zone: North; Fee Day: 12; Fee Night: 3",
    "Zone: North; Fee Night: 4",
    "Zone: South; Fee Day: 5; Fee Night: 6",
  ]);
});
