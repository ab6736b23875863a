import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { asFile, textOf, visit } from "../support/app.js";
import { inRepository } from "../support/paths.js";

const fixture = (name) => readFile(inRepository("tests/fixtures", name));

/** The fixture's documents were added as texts, which start with a byte order mark. */
const original = async (name) => `\uFEFF${await fixture(`documents/${name}`)}`;

/** Stores what release 0.1.0 did for an imported library, and for one that another tab deleted. */
async function storeFormat1({ archive, lease, turn }) {
  const opening = indexedDB.open("selfrag-app", 1);
  opening.onupgradeneeded = ({ target: { result: records } }) => {
    const libraries = records.createObjectStore("libraries", { keyPath: "id" });
    libraries.put({ kind: "imported", id: "flat", name: "Flat" });
    const turns = records.createObjectStore("turns", { keyPath: "id" });
    turns.put(turn);
    turns.put({ ...turn, id: "2", library: "deleted", question: "Who is in Zanzibar?" });
    const file = new Blob([Uint8Array.from(atob(archive), (it) => it.charCodeAt(0))]);
    records.createObjectStore("archives").put({ file, revision: 3 }, "flat");
    const originals = records.createObjectStore("originals");
    originals.put(new Blob([lease]), ["flat", "home/lease.md"]);
    originals.put(new Blob(["%PDF- of Zanzibar"]), ["deleted", "trip.pdf"]);
  };
  await new Promise((resolve) => (opening.onsuccess = resolve));
  opening.result.close();
  localStorage["selfrag library /sub/"] = "flat";
}

test("what release 0.1.0 stored opens whole, and is read again where it can be", async (t) => {
  const browser = await visit();
  t.after(browser.close);
  const lease = await original("home/lease.md");
  const version = createHash("sha256").update(lease).digest("hex");
  const place = { document: "home/lease.md", source: "home/lease.md", start: 0, end: 9, version };
  const citations = [{ ...place, quote: "The rent is £950 a month" }];
  const sentences = [{ text: "£950 a month.", support: "full", citations }];
  const stats = { backend: "cpu", retrievals: 1, promptTokens: 1, generatedTokens: 1, ms: 1 };
  const answer = {
    outcome: "answered",
    text: "£950 a month.",
    sentences,
    passages: [],
    trace: [],
    stats,
  };
  const question = "How much is the rent?";
  const turn = {
    id: "1",
    conversation: "1",
    library: "flat",
    time: 1,
    question,
    controls: {},
    answer,
  };
  const archive = (await fixture("v1.selfrag")).toString("base64");

  const app = await browser.openTab("blank");
  const { page, button } = app;
  await page.evaluate(storeFormat1, { archive, lease, turn });
  await page.goto(browser.site.url);
  await button(question).click();
  assert.equal(await textOf(page, ".verdict"), "Unsure");
  await app.download();
  await app.told("Read 1 document again");
  assert.equal(await textOf(page, ".verdict"), "Source read again");

  const all = ["home/lease.md", "stock.csv", "travel/ferry.txt"];
  assert.deepEqual(await app.listed(), all);
  assert.match(await textOf(page, ".outdated"), /read stock\.csv, travel\/ferry\.txt, and/);
  await app.assertAccessible();
  await app.pick("Add files", asFile("ferry.txt", await original("travel/ferry.txt")));
  await page.locator(".outdated", { hasText: "read stock.csv, and" }).waitFor();

  await app.reload();
  assert.deepEqual(await app.listed(), all);
  assert.doesNotMatch(await app.everythingStored(), /Zanzibar|"revision"/);
  assert.deepEqual(app.complaints, []);
});
