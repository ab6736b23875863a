import assert from "node:assert/strict";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { launch, serveSite } from "../support/browser.js";

const PATIENCE_MS = 180_000;
const SAMPLE = ["sample/allotment-rules.md", "sample/bread-oven.md", "sample/tool-shed.md"];
const FERRY = {
  name: "ferry.md",
  text: "# The island ferry\n\n## Fares\n\nA ferry ticket costs 12 euros.\n",
};

// One visit, in order: loading the model for each test would take most of the time.
describe("the app", () => {
  let site, browser, page, releaseModel;
  const complaints = [];
  const requested = [];

  before(async () => {
    const held = [];
    let isHolding = true;
    releaseModel = () => {
      isHolding = false;
      for (const redirect of held) redirect();
    };
    site = await serveSite({
      intercept(request, response) {
        if (!isHolding || !request.url.endsWith("manifest.json")) return false;
        held.push(() => response.writeHead(307, { location: `${request.url}?released` }).end());
        return true;
      },
    });
    browser = await launch({ webgpu: false });
    page = await browser.newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    page.context().on("request", (request) => requested.push(request.url()));
    await page.goto(`${site.url}?model=small`);
  });

  after(async () => {
    await browser?.close();
    await site?.close();
  });

  const button = (name) => page.getByRole("button", { name, exact: true });
  const listed = () => page.locator("#document-list .name").allTextContents();
  const allAdded = () => page.locator("#adding").waitFor({ state: "hidden" });
  const ready = () => page.getByText("Ready: small model on the CPU").waitFor();

  function drop(...files) {
    return page.evaluate((files) => {
      const dataTransfer = new DataTransfer();
      for (const { name, text } of files) dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }, files);
  }

  async function submit(question) {
    if (await button("Start over").isVisible()) await button("Start over").click();
    await page.getByRole("textbox", { name: "Question" }).fill(question);
    await page.keyboard.press("Enter");
  }

  async function finishedTurn() {
    const turn = page.locator('.turn[aria-busy="false"]');
    await turn.waitFor();
    return turn;
  }

  async function ask(question) {
    await submit(question);
    return finishedTurn();
  }

  async function reload() {
    await page.reload();
    await ready();
  }

  test("cancels an addition and stops a question that wait for the model", async () => {
    await drop({ name: "unwanted.txt", text: "This is never added." });
    await button("Cancel").click();
    assert.equal(await page.locator("#adding").isVisible(), false);

    await submit("Is anyone there?");
    await button("Stop").click();
    assert.equal(await (await finishedTurn()).locator(".result").textContent(), "Stopped.");
    await button("Start over").click();
  });

  test("adds what was dropped while the model loaded, and names a file that fails", async () => {
    await drop({ name: "broken.pdf", text: "%PDF-1.7 and nothing more" }, FERRY);
    await button("Try a sample").click();
    assert.match(await page.locator("#adding-detail").textContent(), /Waiting for the model/);
    releaseModel();
    await ready();
    await allAdded();

    assert.deepEqual(await listed(), [FERRY.name, ...SAMPLE]);
    assert.deepEqual(await page.locator("#failures strong").allTextContents(), ["broken.pdf"]);
    assert.match(await page.locator("#failures li").textContent(), /broken\.pdf: .*PDF/);
    assert.match(await page.locator("#storage").textContent(), /agreed to keep them/);
  });

  test("answers a suggested question with its steps, verdict, quote and source", async () => {
    await button("How long can I borrow a tool for?").click();
    const turn = await finishedTurn();
    assert.match(await turn.locator(".steps").textContent(), /Read “Borrowing” in .*\d+% relevant/);
    const sentence = turn.locator(".sentence").first();
    assert.match(await sentence.locator(".statement").textContent(), /three days/);
    assert.match(await sentence.locator(".verdict").textContent(), /Supported/);
    assert.match(
      await sentence.locator("blockquote").textContent(),
      /borrow a tool for three days/,
    );
    assert.match(await sentence.locator("figcaption").textContent(), /tool-shed\.md.*Borrowing/);
  });

  test("shows the nearest passages when the documents hold no answer", async () => {
    const turn = await ask("What is the Wi-Fi password?");
    assert.equal(await turn.locator(".sentence").count(), 0);
    assert.equal(await turn.locator(".not-found blockquote").count(), 3);
  });

  test("keeps documents over a reload, forgets a removed one, and still answers", async () => {
    await button(`Remove ${SAMPLE[0]}`).click();
    await button(`Remove ${SAMPLE[0]}`).waitFor({ state: "detached" });
    await reload();
    assert.deepEqual(await listed(), [FERRY.name, ...SAMPLE.slice(1)]);

    const sentence = (await ask("How much does a ferry ticket cost?")).locator(".sentence").first();
    assert.match(await sentence.locator(".statement").textContent(), /12 euros/);
    assert.match(await sentence.locator("figcaption").textContent(), /ferry\.md/);
  });

  test("shows a file that is named and filled with HTML as text", async () => {
    const markup = "<img src=x class=injected>";
    const name = `${markup}.txt`;
    await drop({ name, text: `The lighthouse ${markup} is 41 metres tall.` });
    await allAdded();
    assert.ok((await listed()).includes(name));

    const question = `How tall is the lighthouse? ${markup}`;
    const turn = await ask(question);
    assert.equal(await turn.locator("h2").textContent(), question);
    assert.ok((await turn.locator("blockquote").first().textContent()).includes(markup));
    assert.equal(await turn.locator("cite").first().textContent(), name);
    assert.equal(await page.locator(".injected").count(), 0);
  });

  test("takes a dragged folder, by its files' paths and without hidden ones", async (t) => {
    const parent = await mkdtemp(path.join(tmpdir(), "selfrag-app-"));
    t.after(() => rm(parent, { recursive: true }));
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
    await allAdded();
    const inTrip = (await listed()).filter((name) => name.startsWith("trip/"));
    assert.deepEqual(inTrip, ["trip/back/notes.txt", "trip/out/notes.txt"]);
  });

  test("has kept to its own site and to the CSP throughout", () => {
    assert.ok(requested.length > 0);
    const elsewhere = requested.filter((url) => !url.startsWith(site.url));
    assert.deepEqual(elsewhere, []);
    assert.deepEqual(complaints, []);
  });

  test("says why a model cannot be loaded", async () => {
    await page.goto(`${site.url}?model=missing`);
    await button("Try again").waitFor();
    assert.match(await page.getByRole("alert").textContent(), /models\/missing/);
  });
});
