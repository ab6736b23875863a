import assert from "node:assert/strict";
import { test } from "node:test";
import { docx, p } from "../importers/support/docx.js";
import { eml, mbox, msg } from "../importers/support/mail.js";
import { odf, pptx, shape, STYLE, xlsx } from "../importers/support/office.js";
import { zip } from "../importers/support/zip.js";
import { launch, openBlank, serveSite } from "../support/browser.js";

/** Each with what its passage is to hold. */
const FILES = [
  ["a.xlsx", xlsx({ Sheet1: [["Rent due:", [45720, STYLE.date]]] }), "2025-03-04"],
  ["a.pptx", pptx([{ shapes: shape("body", "Rent is on a slide.") }]), "on a slide"],
  ["a.odt", odf("text", "<text:p>Rent is in a text.</text:p>"), "in a text"],
  ["a.rtf", "{\\rtf1 Rent is \\'80 5.}", "€ 5"],
  ["a.html", "<style>i{text-decoration:line-through}</style>Rent is <i>9</i>6.", "is 6"],
  ["a.mbox", mbox(eml("Rent is in a mail.")), "in a mail"],
  ["a.msg", msg({ "1000001F": "Rent is in Outlook." }), "in Outlook"],
  ["a.zip", zip({ "b.docx": docx(p("Rent is zipped.")) }), "zipped"],
];

test("each format is read in a page under a strict CSP", async (t) => {
  const [site, browser] = [await serveSite(), await launch()];
  t.after(() => browser.close().then(site.close));
  const page = await openBlank(await browser.newContext(), site);
  const files = FILES.map(([name, content]) => [name, [...Buffer.from(content)]]);
  const found = await page.evaluate(async (files) => {
    const rag = await window.SelfRag.open({ model: "small", preload: false });
    for (const [name, bytes] of files) await rag.add(new File([Uint8Array.from(bytes)], name));
    const { passages } = await rag.search("rent", { k: 20, keywordsOnly: true });
    return passages.map(({ text }) => text).join("\n");
  }, files);
  for (const [name, , wanted] of FILES) assert.ok(found.includes(wanted), `${name}: ${found}`);
});
