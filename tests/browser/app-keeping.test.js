import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { SelfRag } from "../../pkg/dist/node.js";
import { lines, pdf } from "../importers/support/pdf.js";
import { alwaysSure, asFile, textOf, visit } from "../support/app.js";
import { SMALL } from "../support/paths.js";
import { until } from "../support/server.js";

const FARE = "How much does a ferry ticket cost?";
const fares = (euros) => ({ name: "ferry.md", text: `A ferry ticket costs ${euros} euros.` });
const BOILER = "The boiler is serviced every September.";

// One visit, in order: loading the model for each test would take most of the time.
describe("what the app has taken", () => {
  let browser, app, page, button, dialog;

  before(async () => {
    browser = await visit({ intercept: alwaysSure(true) });
    ({ page, button, dialog } = app = await browser.openTab());
    await app.download();
    await app.ready();
  });
  after(() => browser?.close());

  async function textIn(name) {
    await app.show("Documents");
    await button(name).click();
    const text = await textOf(dialog(), ".text div");
    await page.keyboard.press("Escape");
    await dialog().waitFor({ state: "detached" });
    return text;
  }

  test("is never replaced by another of its name, unless the user says so", async () => {
    const note = (text) => ({ name: "note.txt", text });
    await app.add(note("Apples."), note("Pears."));
    assert.deepEqual(await app.listed(), ["note (2).txt", "note.txt"]);

    await app.add(note("Pears."));
    await app.told("Already there: note (2).txt");
    for (const [text, choice] of [
      ["Plums.", "Skip"],
      ["Figs.", "Replace"],
    ]) {
      await app.drop(note(text));
      await button(choice, dialog()).click();
      await app.allAdded();
    }
    await app.told("Replaced note.txt");

    await button("Paste text").click();
    await dialog().getByLabel("Text").fill("Limes.");
    await dialog().getByLabel("Name").fill("note.txt");
    await button("Add", dialog()).click();
    await button("Keep both").waitFor();
    await app.assertAccessible();
    await page.keyboard.press("Escape");
    await app.told("note (3).txt");

    await app.pick("Replace note (2).txt", asFile("dates.txt", "Dates."));
    await app.told("Replaced dates.txt");
    const texts = {};
    for (const name of await app.listed()) texts[name] = await textIn(name);
    assert.deepEqual(texts, {
      "dates.txt": "Dates.",
      "note (3).txt": "Limes.",
      "note.txt": "Figs.",
    });
  });

  test("is removed once by a double click, can be brought back, and is then erased", async () => {
    const all = await app.listed();
    await button("Remove dates.txt").dblclick({ delay: 100 });
    await button("Undo").waitFor();
    assert.deepEqual(await app.listed(), all.slice(1));
    await button("Undo").click();
    await button("dates.txt").waitFor();

    await button("Remove dates.txt").press("Enter");
    await button("Undo").waitFor();
    assert.equal(await page.evaluate(() => document.activeElement.className), "documents");
    await app.reload();
    assert.deepEqual(await app.listed(), all.slice(1));
    await until(async () => !(await app.everythingStored()).includes("Dates."));
    assert.match(await app.everythingStored(), /Limes\./);
  });

  test("gives way, as a note or an old answer, to its source and to any change of that", async () => {
    await app.add(fares(12));
    const old = await app.ask(FARE);
    assert.equal(await textOf(old, ".verdict.full"), "Supported");
    assert.match(await textOf(old, ".statement"), /12 euros/);
    await button("Keep as a note").click();
    await button("Kept as a note").waitFor();
    assert.equal(await textOf(await app.ask(FARE), "cite"), "ferry.md");

    await app.drop(fares(15));
    await button("Replace", dialog()).click();
    await app.allAdded();
    assert.equal(await textOf(old, ".verdict"), "Source changed");
    assert.match(await app.copied(), /^## .*\n\n\*\*A source has changed(?![^]*supported)/i);
    await button("Ask again").click();
    await old.getByText("15 euros").first().waitFor();
    assert.doesNotMatch(await textOf(old, ".result"), /12|changed/);

    await app.show("Documents");
    await page.getByText("Its source has changed: not used").waitFor();
    await button("Remove ferry.md").click();
    await app.show("Ask");
    assert.equal(await textOf(old, ".verdict"), "Source removed");
    assert.doesNotMatch(await textOf(await app.ask(FARE), ".result"), /euros/);
  });

  test("is asked only where it is ticked", async () => {
    await app.add(fares(15), {
      name: "winter.md",
      text: "In winter a ferry ticket costs 9 euros.",
    });
    await page.getByRole("button", { name: /^All \d documents/ }).click();
    await dialog().getByLabel("Ask winter.md").check();
    await app.assertAccessible();
    await button("Done").click();
    const turn = await app.ask(FARE);
    assert.deepEqual([...new Set(await turn.locator("cite").allTextContents())], ["winter.md"]);
    await button("Only winter.md").click();
    await button("Ask all").click();
    await button("Done").click();
  });

  test("is published without notes, and imported as an ordinary library", async () => {
    await app.show("Documents");
    await app.pick("Add files", asFile("house.pdf", await pdf([lines(300, [BOILER])])));
    await app.told("Added 1 document");
    const documents = (await app.listed()).filter((name) => !name.endsWith("(note)"));
    await button("Export to publish").click();
    const { name, buffer } = await app.save("Save the file", dialog());
    assert.equal(name, "My documents.selfrag");
    assert.ok(!buffer.includes(FARE));
    const rag = await SelfRag.open({ model: SMALL, library: new Blob([buffer]), preload: "none" });
    assert.equal((await rag.documents().finally(() => rag.close())).length, documents.length);

    const spoilt = Buffer.from(buffer);
    spoilt[buffer.indexOf("serviced every")] ^= 1;
    await app.pick("Import a .selfrag file", asFile("spoilt.selfrag", spoilt));
    assert.match((await app.takeWarnings()).join(), /Cannot import spoilt\.selfrag: .*checksum/);
    assert.equal(await page.locator(".picker option").count(), 2);

    await app.pick("Import a .selfrag file", asFile("Copy.selfrag", buffer));
    await app.opened("Copy");
    const long = { name: "long.csv", text: `Row,Note\n${"1,a note\n".repeat(90_000)}` };
    await app.drop({ name: "first.txt", text: "This one is in." }, long);
    await button("first.txt").waitFor();
    await app.reload();
    await page.locator(".adding", { hasText: "long.csv" }).waitFor();
    await button("Cancel").click();
    assert.deepEqual((await app.listed()).toSorted(), [...documents, "first.txt"].toSorted());
  });

  test("is all erased on request, and all comes back from a backup", async () => {
    await app.openLibrary("My documents");
    await app.ask("When is the boiler serviced?");
    const state = async () => ({
      documents: await app.listed(),
      libraries: await page.locator(".picker option").allTextContents(),
      conversations: await page.locator(".history .name").allTextContents(),
    });
    const whole = await state();
    const backup = await app.save("Back up");

    const other = await browser.openTab();
    await other.ready();
    await button("Erase everything").click();
    await button("Erase everything", dialog()).click();
    for (const tab of [app, other]) await tab.page.locator(".model.choosing").waitFor();
    await other.page.close();
    assert.doesNotMatch(await app.everythingStored(), /boiler|ferry|Copy|PDF/);
    assert.equal(
      await page.evaluate(async () => (await (await caches.open("selfrag-models")).keys()).length),
      0,
    );

    await app.pick("Restore a backup", { ...backup, buffer: backup.buffer.subarray(0, -200) });
    assert.match((await app.takeWarnings()).join(), /cut short or damaged/);
    await app.pick("Restore a backup", backup);
    await app.told("Imported 2 libraries");
    await app.download();
    await app.openLibrary("My documents");
    assert.deepEqual(await state(), whole);
    await button("When is the boiler serviced?").click();
    await page.getByTitle("Open the source").first().click();
    await dialog().locator("canvas").waitFor();
    assert.deepEqual(app.complaints, []);
  });
});
