import assert from "node:assert/strict";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import markdownIt from "markdown-it";
import { NEXT_STEP } from "../../pkg/dist/node.js";
import { lines, pdf } from "../importers/support/pdf.js";
import { alwaysSure, driveApp, textOf } from "../support/app.js";
import { launch, serveSite } from "../support/browser.js";
import { scratchFolder, SMALL } from "../support/paths.js";

const BORROW = "How long can I borrow a tool for?";
const FERRY = {
  name: "ferry.md",
  text: "# The island ferry\n\n## Fares\n\nA ferry ticket costs 12 euros.\n",
};

// One visit, in order: loading the model for each test would take most of the time.
describe("the app", () => {
  let site, browser, app, page, button, dialog, pick, takeWarnings, copied;
  const requested = [];
  /** Requests for shards that the server has not answered yet. */
  let held = [];
  const release = () => held.shift()?.();
  const shards = () => site.requests.filter((url) => url.includes(".bin"));

  before(async () => {
    const neverSure = alwaysSure(false);
    site = await serveSite({
      intercept({ url }, response) {
        if (!held || !url.endsWith(".bin")) return neverSure({ url }, response);
        return held.push(() => response.writeHead(307, { location: `${url}?released` }).end());
      },
    });
    browser = await launch();
    const context = await browser.newContext({
      permissions: ["clipboard-read", "clipboard-write"],
    });
    context.on("request", (request) => requested.push(request.url()));
    app = driveApp(await context.newPage());
    ({ page, button, dialog, pick, takeWarnings, copied } = app);
    page.on("console", (it) => /Security Policy/.test(it.text()) && app.complaints.push(it.text()));
    await page.goto(site.url);
  });

  after(async () => {
    await browser?.close();
    await site?.close();
  });

  // A dialog that one failure leaves open would fail every later test.
  afterEach(() => page.keyboard.press("Escape"));

  const turns = () => page.locator(".turn h2").allTextContents();
  const stored = () =>
    page.evaluate(async () => Array.fromAsync((await navigator.storage.getDirectory()).keys()));

  async function openSource(turn) {
    await turn.getByTitle("Open the source").first().click();
    await dialog().locator("mark").waitFor();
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
    // An unsure answer is its passage, and states nothing.
    assert.match(await textOf(turn, "blockquote mark"), /three days/);
    assert.ok((await textOf(turn, "blockquote")).length > (await textOf(turn, "mark")).length);
    assert.equal(await textOf(turn, ".verdict"), "Unsure");
    assert.equal(await turn.locator(".statement, .verdict.full").count(), 0);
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
    assert.deepEqual(await stages(), ["Gate", "Plan", "Search", "Read", "Wrote", "Chose", "End"]);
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

  test("asks later questions with the settings last changed, in whichever turn", async () => {
    const first = page.locator(".turn").first();
    const hasSettings = async (turn) => /your settings/.test(await textOf(turn, "summary"));
    await first.getByRole("slider", { name: "Weight of utility" }).fill("2");
    await first.getByText("your settings").waitFor();
    assert.ok(await hasSettings(await app.followUp("When is the rent due?")));
    await button("Reset").click();
    await first.getByText("your settings").waitFor({ state: "detached" });
    assert.ok(!(await hasSettings(await app.followUp("What wood should I burn in the oven?"))));
  });

  test("refuses a long question whole, and takes a double click on Ask as one", async () => {
    await button("Start over").click();
    await page.keyboard.insertText("When is the rent due? ".repeat(50));
    await page.keyboard.press("Enter");
    assert.match(await textOf(page, ".composer .error"), /1,000 characters\. Shorten it by 99/);
    assert.deepEqual(await turns(), []);

    await page.getByRole("textbox", { name: "Question" }).fill("Are dogs allowed?");
    await button("Ask").dblclick({ delay: 30 });
    assert.match(await textOf(await app.answerTo("Are dogs allowed?"), ".result"), /on a lead/);
  });

  test("takes a follow-up, copies as Markdown, survives a reload, and is deleted", async () => {
    const [first, second] = [
      "What wood should I burn in the oven?",
      "How long does it take to heat up?",
    ];
    await app.ask(first);
    const turn = await app.followUp(second);
    assert.match(await textOf(turn, "blockquote"), /90 minutes/);
    await turn.getByText("How it decided").click();
    // Only the turn before it can say what "it" is.
    assert.match(await textOf(turn, ".loop"), /Search “[^”]*(oven|wood|ash)/);
    assert.match(
      await copied(),
      /## How long[^]*> .*The oven takes.*90 minutes[^]*> — bread-oven\.md · Lighting the fire\n/,
    );

    await app.reload();
    assert.deepEqual(await turns(), [first, second]);
    await button(`Delete “${first}”`).click();
    await app.assertAccessible();
    await button("Delete", dialog()).click();
    await page.locator(".welcome").waitFor();
    await app.reload();
    const left = await page.locator(".history .name").allTextContents();
    assert.deepEqual(left, ["Are dogs allowed?", BORROW, "Is anyone there?"]);
  });

  test("shows the nearest passages, and why each was set aside, when there is no answer", async () => {
    const turn = await app.ask("What is the Wi-Fi password?");
    assert.equal(await turn.locator(".sentence").count(), 0);
    assert.equal(await turn.locator(".not-found blockquote").count(), 3);
    assert.equal(await textOf(turn, ".next-step"), NEXT_STEP);
    await turn.getByText("How it decided").click();
    assert.match(await textOf(turn, ".dead-end"), /^Set aside .*irrelevant\.Relevance\d+%/);
  });

  test("checks a text, sentence by sentence", async () => {
    await app.show("Check text");
    await page.getByRole("textbox").fill("Dogs are welcome on a lead. The moon is made of cheese.");
    await button("Check").dblclick({ delay: 30 });
    assert.match(await textOf(page, "#tally"), /^2 sentences: 1 unsure, 1 not stated$/);
    assert.equal(await page.locator(".verdict").last().textContent(), "The documents do not say");
    assert.equal(await textOf(page, ".sentence blockquote"), "Dogs are welcome on a lead.");
    await app.assertAccessible();
    await page.getByRole("textbox").pressSequentially(" No.");
    await page.getByText("The text has changed").waitFor();
    assert.equal(await page.locator(".verdict").count(), 0);
  });

  test("shows the back end, the storage and the decisions so far", async () => {
    await app.show("Status");
    const chart = (name) => page.getByRole("region", { name, exact: true }).locator(".figure");
    assert.deepEqual(await chart("Retrieve").allTextContents(), ["5", "0", "0"]);
    assert.deepEqual(await chart("Outcomes").allTextContents(), ["4", "0", "1"]);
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
    await app.told("1 document not added: long.csv");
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
    assert.deepEqual(await dialog().locator(".remark").allTextContents(), []);
    // The line was drawn 60 points from the left of 595, on a baseline 300 from the top of 842.
    const place = await dialog()
      .locator("mark")
      .evaluate(({ style }) => [style.left, style.top, style.height].map(parseFloat));
    assert.ok(Math.abs(place[0] * 5.95 - 60) < 1, `left ${place[0]}%`);
    assert.ok(place[1] * 8.42 > 285 && place[1] * 8.42 < 295 && (place[1] + place[2]) * 8.42 > 300);
    const hasInk = (canvas) => {
      const [x, y] = [canvas.width / 595, canvas.height / 842];
      return canvas
        .getContext("2d")
        .getImageData(60 * x, 290 * y, 150 * x, 10 * y)
        .data.some((it) => it < 100);
    };
    assert.ok(await dialog().locator("canvas").evaluate(hasInk));
    assert.equal(await textOf(dialog(), ".paging p"), "Page 10 of 12");
    await app.assertAccessible();

    await button("Text").click();
    const mark = dialog().locator("p mark");
    assert.equal(await mark.textContent(), quote);
    assert.equal(await textOf(dialog(), ".text > div:has(mark) .folio"), "Page 10");
    const isOnTop = (it, { x, y } = it.getBoundingClientRect()) =>
      document.elementFromPoint(x + 2, y + 2) === it;
    assert.ok(await mark.evaluate(isOnTop));
    const original = dialog().getByRole("link", { name: "Open the PDF at page 10" });
    assert.match(await original.getAttribute("href"), /^blob:.*#page=10$/);
    await app.assertAccessible();
    await page.goBack();
    await dialog().waitFor({ state: "detached" });
    assert.deepEqual(await turns(), ["When is the boiler serviced?"]);
  });

  test("shows a table's rows as a table, with the cited one marked", async () => {
    const text = "Part,Colour,Shelf\nValve,red,3\nGasket,,7\nPump,blue; dented,12\n";
    await app.add({ name: "parts.csv", text });
    await (
      await app.ask("Which shelf is the pump on?")
    )
      .getByTitle("Open the source")
      .first()
      .click();
    await dialog().getByRole("table").waitFor();
    const rows = await dialog()
      .locator("tr")
      .evaluateAll((all) => all.map((row) => [...row.cells].map((it) => it.textContent).join()));
    assert.deepEqual(rows, text.trim().split("\n"));
    assert.deepEqual(await dialog().locator("mark").allTextContents(), [
      "Pump",
      "blue; dented",
      "12",
    ]);
    await app.assertAccessible();
    await page.keyboard.press("Escape");
  });

  test("shows HTML in a name, a document, a question or an error as text everywhere", async () => {
    const markup = "<img src=x class=injected>";
    const name = `${markup}.txt`;
    const shows = async (selector) => {
      assert.ok((await textOf(page, selector)).includes(markup), selector);
      assert.equal(await page.locator(".injected").count(), 0);
    };
    await app.createLibrary(markup);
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
    for (const part of ["dialog h2", "dialog .text"]) await shows(part);
    await page.keyboard.press("Escape");
    const html = markdownIt({ html: true }).render(await copied());
    assert.deepEqual([html.includes("<img"), html.match(/&lt;img/g).length >= 3], [false, true]);

    await app.show("Check text");
    await page.getByRole("textbox").fill(text);
    await button("Check").click();
    for (const part of [".statement", "blockquote"]) await shows(part);
    await page.getByRole("textbox").clear();
  });

  test("deletes a library with its files and conversations, and no other", async () => {
    const before = await stored();
    await app.show("Documents");
    await button("Delete").click();
    await button("Cancel", dialog()).click();
    await button("Delete").click();
    await button("Delete", dialog()).click();
    await app.told("Deleted");
    await app.opened("My documents");
    assert.equal((await stored()).length, before.length - 1);
    assert.equal((await app.listed()).length, 3);
    const questions = await app.everythingStored();
    assert.match(questions, /boiler/);
    assert.doesNotMatch(questions, /lighthouse/);
  });

  test("takes a dragged folder, by its files' paths and without hidden or private ones", async (t) => {
    const parent = await scratchFolder(t);
    for (const folder of ["trip/out", "trip/back", "trip/.git"]) {
      await mkdir(path.join(parent, folder), { recursive: true });
      await writeFile(path.join(parent, folder, "notes.txt"), `These notes are in ${folder}.`);
    }
    await writeFile(path.join(parent, "trip/id_rsa"), "a key");
    await writeFile(path.join(parent, "trip/plan.md"), "---\ndraft: true\n---\nA surprise.");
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
    const [leftOut] = await takeWarnings();
    for (const name of ["trip/id_rsa", "trip/plan.md"]) assert.ok(leftOut.includes(name), leftOut);

    await pick("Add files", path.join(parent, "trip/out/notes.txt"));
    await app.told("Already there: trip/out/notes.txt");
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
