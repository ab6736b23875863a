import assert from "node:assert/strict";
import { test } from "node:test";
import { strToU8, zipSync } from "fflate";
import { PDFDocument } from "pdf-lib";
import { asFile, textOf, visit } from "../support/app.js";

async function pictureOf(context, text) {
  const page = await context.newPage();
  await page.setContent(`<p style="font: 32px serif; margin: 80px">${text}</p>`);
  return page.screenshot().finally(() => page.close());
}

async function scanOf(picture) {
  const document = await PDFDocument.create();
  const image = await document.embedPng(picture);
  document.addPage([640, 360]).drawImage(image, { width: 640, height: 360 });
  return document.save();
}

test("OCR is fetched on first use, works offline from then on, and is named in a citation", async (t) => {
  const browser = await visit();
  t.after(browser.close);
  const app = await browser.openTab("#status");
  const fetchedOcr = () => browser.site.requests.filter((url) => /\/ocr\/|pdf-drawing/.test(url));
  await app.download();
  await app.page.locator("dd", { hasText: /^Ready$/ }).waitFor();
  assert.deepEqual(fetchedOcr(), []);

  const scan = async (name, text) => {
    await app.show("Documents");
    await app.pick("Add files", asFile(name, await scanOf(await pictureOf(browser.context, text))));
    await app.button(name).waitFor();
  };
  await scan("first.pdf", "The library opens at nine on every day of the week but Sunday.");
  assert.ok(fetchedOcr().length > 0);
  await app.page.waitForFunction(() =>
    performance.getEntriesByType("resource").some(({ name }) => name.includes("pdf-drawing")),
  );

  await browser.site.close();
  await app.reload();
  await scan(
    "second.pdf",
    "The boiler is serviced every September by the plumber from the village.",
  );
  const turn = await app.ask("When is the boiler serviced?");
  assert.match(await textOf(turn, "figcaption"), /^second\.pdf · page 1Read by OCR$/);
  await turn.getByTitle("Open the source").first().click();
  await app.dialog().locator("canvas").waitFor();
  assert.match(await textOf(app.dialog(), ".unmarked"), /every September/);
  await app.assertAccessible();
  assert.deepEqual(app.complaints, []);
});

test("what could not be read of a file is named, then and later", async (t) => {
  const browser = await visit();
  t.after(browser.close);
  const app = await browser.openTab("#documents");
  await app.download();
  const files = { "rules.rtf": "{\\rtf1 Dogs stay on a lead.}", "map.pdf": "%PDF-1.7 and no more" };
  const zip = zipSync(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])),
  );
  await app.pick("Add files", asFile("park.zip", zip));
  assert.match((await app.takeWarnings()).join(), /^park\.zip: could not read .*map\.pdf/);
  await app.allAdded();
  await app.reload();
  assert.match(await textOf(app.page, ".documents .gaps"), /could not read .*map\.pdf/);
  await app.assertAccessible();
});
