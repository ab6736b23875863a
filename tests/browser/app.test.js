import assert from "node:assert/strict";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import markdownIt from "markdown-it";
import { lines, pdf } from "../importers/support/pdf.js";
import { driveApp, textOf } from "../support/app.js";
import { launch, serveSite } from "../support/browser.js";
import { scratchFolder, SMALL } from "../support/paths.js";

const BORROW = "How long can I borrow a tool for?";
const FARE = "How much does a ferry ticket cost?";
const FERRY = {
  name: "ferry.md",
  text: "# The island ferry\n\n## Fares\n\nA ferry ticket costs 12 euros.\n",
};

// One visit, in order: loading the model for each test would take most of the time.
describe("the app", () => {
  let site, browser, app, page, button;
  const requested = [];
  /** Requests for shards that the server has not answered yet. */
  let held = [];
  const release = () => held.shift()?.();
  const shards = () => site.requests.filter((url) => url.includes(".bin"));

  before(async () => {
    site = await serveSite({
      intercept({ url }, response) {
        if (!held || !url.endsWith(".bin")) return false;
        return held.push(() => response.writeHead(307, { location: `${url}?released` }).end());
      },
    });
    browser = await launch();
    const context = await browser.newContext({
      permissions: ["clipboard-read", "clipboard-write"],
    });
    context.on("request", (request) => requested.push(request.url()));
    app = driveApp(await context.newPage());
    ({ page, button } = app);
    page.on("console", (it) => /Security Policy/.test(it.text()) && app.complaints.push(it.text()));
    await page.goto(site.url);
  });

  after(async () => {
    await browser?.close();
    await site?.close();
  });

  const dialog = () => page.getByRole("dialog");
  const turns = () => page.locator(".turn h2").allTextContents();
  const stored = () =>
    page.evaluate(async () => Array.fromAsync((await navigator.storage.getDirectory()).keys()));

  async function pick(name, files) {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(name).click()]);
    await chooser.setFiles(files);
  }

  async function takeWarnings() {
    await button("Dismiss").waitFor();
    const warnings = await page.locator(".warnings li").allTextContents();
    await button("Dismiss").click();
    return warnings;
  }

  async function openSource(turn) {
    await turn.getByTitle("Open the source").first().click();
    await dialog().locator("mark").waitFor();
  }

  async function copied() {
    await button("Copy as Markdown").click();
    await page.getByText("Copied the conversation").waitFor();
    return page.evaluate(() => navigator.clipboard.readText());
  }

  test("says how big the download is, and fetches nothing of it unasked", async () => {
    const { generator, embedder, reranker } = JSON.parse(await readFile(`${SMALL}/manifest.json`));
    const all = [generator, embedder, reranker].flatMap(({ shards }) => shards);
    const megabytes = Math.round(all.reduce((sum, { bytes }) => sum + bytes, 0) / 1e6);
    await page.getByRole("radio", { name: /^small/ }).check();
    assert.equal(await textOf(page, ".setup .primary"), `Download ${megabytes} MB and start`);
    await app.assertAccessible();
    assert.deepEqual(shards(), []);
  });

  test("shows bytes and time left, and answers what was asked meanwhile", async () => {
    await app.submit("Is anyone there?");
    await button("Stop").click();
    assert.match(await textOf(await app.answerTo("Is anyone there?"), ".result"), /^Stopped\./);
    await button("Start over").click();
    await button(BORROW).click();

    await app.download();
    const timeLeft = page.getByText(/^about \d+ (second|minute)s? left$/);
    while (!(await timeLeft.isVisible()) && shards().length < 20) {
      release();
      await page.waitForTimeout(400);
    }
    assert.match(await textOf(page, ".setup .figure"), /^[1-9]\d* MB of \d+ MBabout \d+ \w+ left$/);
    await app.assertAccessible();
    while (held.length) release();
    held = undefined;

    const turn = await app.answerTo(BORROW);
    assert.match(await textOf(turn, ".statement"), /three days/);
    assert.equal(await textOf(turn, ".verdict"), "Supported");
    assert.equal(await textOf(turn, "figcaption"), "tool-shed.md · Borrowing");
  });

  test("draws how it decided, and asks again when a slider moves", async () => {
    const turn = await app.answerTo(BORROW);
    const stages = () => turn.locator(".loop .label").allTextContents();
    const score = async () => Number(/score (\d+\.\d+)/.exec(await textOf(turn, ".loop"))[1]);
    async function change(act) {
      const before = await textOf(turn, ".loop");
      await act();
      await turn.locator(".loop").filter({ hasNotText: before }).waitFor();
    }
    const slide = (name, to) => change(() => turn.getByRole("slider", { name }).fill(to));

    await turn.getByText("How it decided").click();
    await turn.locator(".loop").waitFor();
    assert.deepEqual(await stages(), ["Gate", "Search", "Read", "Wrote", "Chose", "End"]);
    await app.assertAccessible();

    const before = await score();
    await slide("Weight of support", "3");
    assert.ok((await score()) > before + 1);
    await slide("Retrieval threshold", "1");
    assert.match(await textOf(turn, ".loop"), /Reply directly.*threshold of 100%/);
    assert.ok(!(await stages()).includes("Search"));
    await change(() => button("Reset").click());
    assert.equal(await score(), before);
  });

  test("takes a follow-up, copies as Markdown, survives a reload, and is deleted", async () => {
    const [first, second] = [
      "What wood should I burn in the oven?",
      "How long does it take to heat up?",
    ];
    await app.ask(first);
    const turn = await app.followUp(second);
    assert.match(await textOf(turn, ".statement"), /90 minutes/);
    await turn.getByText("How it decided").click();
    // Only the turn before it can say what "it" is.
    assert.match(await textOf(turn, ".loop"), /Search “[^”]*(oven|wood|ash)/);
    assert.match(
      await copied(),
      /## How long.*\n\n.*90 minutes.* \*\(Supported\)\*\n\n> The oven takes[^]*> — bread-oven\.md · Lighting the fire\n$/,
    );

    await app.reload();
    assert.deepEqual(await turns(), [first, second]);
    await button(`Delete “${first}”`).click();
    await app.assertAccessible();
    await button("Delete", dialog()).click();
    await page.locator(".welcome").waitFor();
    await app.reload();
    const left = await page.locator(".history .name").allTextContents();
    assert.deepEqual(left, [BORROW, "Is anyone there?"]);
  });

  test("shows the nearest passages, and why each was set aside, when there is no answer", async () => {
    const turn = await app.ask("What is the Wi-Fi password?");
    assert.equal(await turn.locator(".sentence").count(), 0);
    assert.equal(await turn.locator(".not-found blockquote").count(), 3);
    await turn.getByText("How it decided").click();
    assert.match(await textOf(turn, ".dead-end"), /^Set aside .*irrelevant\.Relevance\d+%/);
  });

  test("checks a text, sentence by sentence", async () => {
    await app.show("Check text");
    await page.getByRole("textbox").fill("Dogs are welcome on a lead. The moon is made of cheese.");
    await button("Check").click();
    assert.equal(await textOf(page, "#tally"), "2 sentences: 1 supported, 1 not supported");
    assert.equal(await textOf(page, ".sentence blockquote"), "Dogs are welcome on a lead.");
    await app.assertAccessible();
  });

  test("shows the back end, the storage and the decisions so far", async () => {
    await app.show("Status");
    const chart = (name) => page.getByRole("region", { name, exact: true }).locator(".figure");
    assert.deepEqual(await chart("Retrieve").allTextContents(), ["2", "0", "0"]);
    assert.deepEqual(await chart("Outcomes").allTextContents(), ["1", "0", "1"]);
    assert.match(await textOf(page, "dl"), /Back endCPU, \d+ thread/);
    await page.getByText(/^1\d\d MB of /).waitFor();
    await app.assertAccessible();
  });

  test("adds dropped files to the user's own library, and names one that fails", async () => {
    await app.drop({ name: "broken.pdf", text: "%PDF-1.7 and nothing more" }, FERRY);
    await app.allAdded();
    await app.opened("My documents");
    assert.deepEqual(await app.listed(), [FERRY.name]);
    await app.assertAccessible();
    assert.match((await takeWarnings()).join(), /^[^,]*broken\.pdf: .*PDF/);
  });

  test("cancels an addition", async () => {
    await app.drop({ name: "long.csv", text: `Row,Note\n${"1,a note\n".repeat(3000)}` });
    await button("Cancel").click();
    await app.allAdded();
    assert.deepEqual(await app.listed(), [FERRY.name]);
  });

  test("opens a source at its page, with the quote highlighted and in view", async () => {
    const quote = "The boiler is serviced every September.";
    const pages = Array.from({ length: 12 }, (_, index) =>
      lines(300, [index === 9 ? quote : `Room ${"ABCDEFGHIJKL"[index]} is painted white.`]),
    );
    const buffer = Buffer.from(await pdf(pages));
    await pick("Add files", { name: "house.pdf", mimeType: "application/pdf", buffer });
    await button("Remove house.pdf").waitFor();

    await openSource(await app.ask("When is the boiler serviced?"));
    const mark = dialog().locator("mark");
    assert.equal(await mark.textContent(), quote);
    assert.equal(await textOf(dialog(), ".text > div:has(mark) .folio"), "Page 10");
    const isOnTop = (it, { x, y } = it.getBoundingClientRect()) =>
      document.elementFromPoint(x + 2, y + 2) === it;
    assert.ok(await mark.evaluate(isOnTop));
    const original = dialog().getByRole("link", { name: "Open the PDF at page 10" });
    assert.match(await original.getAttribute("href"), /^blob:.*#page=10$/);
    await app.assertAccessible();
    await page.keyboard.press("Escape");
  });

  test("keeps an answer as a note that is found, marked, and never used to check", async () => {
    await app.ask(FARE);
    await button("Keep as a note").click();
    await button("Kept as a note").waitFor();
    await app.show("Documents");
    await button(`Remove ${FERRY.name}`).click();
    await button(`Remove ${FERRY.name}`).waitFor({ state: "detached" });
    await app.reload();
    assert.deepEqual(await app.listed(), ["house.pdf", `${FARE} (note)`]);

    const turn = await app.ask(FARE);
    assert.match(await textOf(turn, "blockquote"), /12 euros|ferry ticket/);
    assert.equal(await textOf(turn, "figcaption"), `${FARE} (note)Generated`);

    await app.show("Check text");
    await page.getByRole("textbox").fill("A ferry ticket costs 12 euros.");
    await button("Check").click();
    await page.locator(".sentence").waitFor();
    assert.equal(await page.locator(".sentence .generated").count(), 0);
  });

  test("exports a library, and imports it as one that can be changed", async () => {
    const documents = await app.listed();
    const [saved] = await Promise.all([page.waitForEvent("download"), button("Export").click()]);
    assert.equal(saved.suggestedFilename(), "My documents.selfrag");
    const buffer = await readFile(await saved.path());
    const mimeType = "application/octet-stream";

    const cut = { name: "cut.selfrag", mimeType, buffer: buffer.subarray(0, -9) };
    await pick("Import a .selfrag file", cut);
    assert.match((await takeWarnings()).join(), /Cannot import cut\.selfrag: .*cut short/);
    assert.equal(await page.locator(".picker option").count(), 2);

    await pick("Import a .selfrag file", { name: "Backup.selfrag", mimeType, buffer });
    await app.opened("Backup");
    assert.deepEqual(await app.listed(), documents);
    await app.drop(FERRY);
    await app.allAdded();
    await app.reload();
    assert.deepEqual(await app.listed(), [FERRY.name, ...documents]);
  });

  test("refuses to save an imported library over another tab's change", async () => {
    const other = driveApp(await page.context().newPage());
    await other.page.goto(site.url);
    await other.ready();
    await other.drop({ name: "theirs.txt", text: "The other tab added this." });
    await other.allAdded();
    await other.page.close();

    await app.drop({ name: "mine.txt", text: "This tab added this." });
    assert.match((await takeWarnings()).join(), /Another tab has changed “Backup”/);
    await app.allAdded();
    await app.reload();
    assert.ok((await app.listed()).includes("theirs.txt"));
  });

  test("shows HTML in a name, a document, a question or an error as text everywhere", async () => {
    const markup = "<img src=x class=injected>";
    const name = `${markup}.txt`;
    const shows = async (selector) => {
      assert.ok((await textOf(page, selector)).includes(markup), selector);
      assert.equal(await page.locator(".injected").count(), 0);
    };
    await button("New library").click();
    await dialog().getByRole("textbox").fill(markup);
    await page.keyboard.press("Enter");
    await app.opened(markup);
    await shows(".heading h2");

    const text = `The lighthouse ${markup} is 41 metres tall.`;
    await app.drop({ name, text }, { name: `${markup}.pdf`, text: "%PDF-1.7" });
    await app.allAdded();
    for (const part of [".documents", ".warnings", ".toast"]) await shows(part);
    await takeWarnings();

    const turn = await app.ask(`How tall is the lighthouse? ${markup}`);
    await turn.getByText("How it decided").click();
    for (const part of [".turn h2", "blockquote", "cite", ".loop", ".history"]) await shows(part);
    await openSource(turn);
    for (const part of ["dialog h2", "dialog mark"]) await shows(part);
    await page.keyboard.press("Escape");
    const html = markdownIt({ html: true }).render(await copied());
    assert.deepEqual([html.includes("<img"), html.match(/&lt;img/g).length], [false, 3]);

    await app.show("Check text");
    await page.getByRole("textbox").fill(text);
    await button("Check").click();
    for (const part of [".statement", "blockquote"]) await shows(part);
  });

  test("deletes a library with its files and conversations, and no other", async () => {
    const before = await stored();
    await app.show("Documents");
    await button("Delete").click();
    await button("Cancel", dialog()).click();
    await button("Delete").click();
    await button("Delete", dialog()).click();
    await app.opened("My documents");
    assert.equal((await stored()).length, before.length - 1);
    assert.equal((await app.listed()).length, 2);
    const questions = await page.evaluate(async () => {
      const result = (request) =>
        new Promise((done) => (request.onsuccess = () => done(request.result)));
      const records = await result(indexedDB.open("selfrag-app"));
      const all = await result(records.transaction("turns").objectStore("turns").getAll());
      return all.map(({ question }) => question).join();
    });
    assert.match(questions, /boiler/);
    assert.doesNotMatch(questions, /lighthouse/);
  });

  test("takes a dragged folder, by its files' paths and without hidden ones", async (t) => {
    const parent = await scratchFolder(t);
    for (const folder of ["trip/out", "trip/back", "trip/.git"]) {
      await mkdir(path.join(parent, folder), { recursive: true });
      await writeFile(path.join(parent, folder, "notes.txt"), `These notes are in ${folder}.`);
    }
    // Only a drag that the browser itself dispatches can hold a folder.
    const devtools = await page.context().newCDPSession(page);
    const data = { items: [], files: [path.join(parent, "trip")], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await devtools.send("Input.dispatchDragEvent", { type, x: 600, y: 300, data });
    }
    await button("Remove trip/out/notes.txt").waitFor();
    await app.allAdded();
    const inTrip = (await app.listed()).filter((name) => name.startsWith("trip/"));
    assert.deepEqual(inTrip, ["trip/back/notes.txt", "trip/out/notes.txt"]);
  });

  test("says so when the browser has cleared a library", async () => {
    await app.openLibrary("Sample library");
    await page.evaluate(async () => {
      const root = await navigator.storage.getDirectory();
      await root.removeEntry("selfrag-notes", { recursive: true });
    });
    await app.openLibrary("My documents");
    assert.match((await takeWarnings()).join(), /has cleared “My documents”/);
  });

  test("has fetched each shard once, and kept to its own site and to the CSP", () => {
    assert.equal(new Set(shards()).size, shards().length);
    assert.ok(requested.length > 0);
    assert.deepEqual(
      requested.filter((url) => !url.startsWith(site.url)),
      [],
    );
    assert.deepEqual(app.complaints, []);
  });
});
