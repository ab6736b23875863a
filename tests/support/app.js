import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import axe from "axe-core";
import { SMALL } from "./paths.js";
import { launch, serveSite } from "./browser.js";

const PATIENCE_MS = 120_000;

/** For `serveSite`: gives `small` a calibration by which it is sure of everything, or of nothing. */
export function alwaysSure(isSure) {
  const manifest = JSON.parse(readFileSync(`${SMALL}/manifest.json`));
  const fit = { bias: isSure ? 5 : -5, weights: {}, sure: 0.9 };
  manifest.generator.calibration = { answer: fit, claim: fit };
  return ({ url }, response) =>
    url.endsWith("/small/manifest.json") && response.end(JSON.stringify(manifest));
}

/** A site and a new browser. `openTab` gives the app in another tab of it. */
export async function visit(siteOptions) {
  const [site, browser] = [await serveSite(siteOptions), await launch()];
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
  async function openTab(path = "") {
    const app = driveApp(await context.newPage());
    await app.page.goto(site.url + path);
    return app;
  }
  return { site, context, openTab, close: () => browser.close().then(site.close) };
}

/** The app in `page`, in the terms of someone who uses it. */
export function driveApp(page) {
  page.setDefaultTimeout(PATIENCE_MS);
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));

  const button = (name, within = page) => within.getByRole("button", { name, exact: true });
  const dialog = () => page.getByRole("dialog");
  const told = (text) =>
    page
      .locator(".toast", { hasText: text })
      .waitFor()
      .catch(async (cause) => {
        throw new Error(`It said only: ${await textOf(page, ".alerts")}`, { cause });
      });
  const ready = () => page.locator(".model.ready").waitFor();
  const allAdded = () => page.locator(".adding").waitFor({ state: "detached" });

  async function show(view) {
    await page.getByRole("link", { name: view, exact: true }).click();
    await page.locator("nav [aria-current]", { hasText: view }).waitFor();
  }

  async function download() {
    await page.getByRole("radio", { name: /^small/ }).check();
    await page.getByRole("button", { name: /^Download/ }).click();
  }

  /** Drops the files, and waits until they are in. */
  async function add(...files) {
    await drop(...files);
    await allAdded();
  }

  async function drop(...files) {
    await page.evaluate((files) => {
      const dataTransfer = new DataTransfer();
      for (const { name, text } of files) dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      return new Promise((resolve) => {
        const look = () => document.querySelector(".adding") && resolve();
        new MutationObserver(look).observe(document.body, { subtree: true, childList: true });
        look();
      });
    }, files);
  }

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

  /** The file that pressing the button saves, as `pick` takes it. */
  async function save(name, within) {
    const [saved] = await Promise.all([
      page.waitForEvent("download"),
      button(name, within).click(),
    ]);
    return asFile(saved.suggestedFilename(), await readFile(await saved.path()));
  }

  async function copied() {
    await button("Copy as Markdown").click();
    await page.getByText("Copied the conversation").waitFor();
    return page.evaluate(() => navigator.clipboard.readText());
  }

  async function createLibrary(name) {
    await show("Documents");
    await button("New library").click();
    await dialog().getByRole("textbox").fill(name);
    await page.keyboard.press("Enter");
    await opened(name);
  }

  /** All that the browser keeps of the user's, as text. */
  function everythingStored() {
    return page.evaluate(async () => {
      const result = (request) =>
        new Promise((done) => (request.onsuccess = () => done(request.result)));
      const found = [JSON.stringify([localStorage, sessionStorage])];
      const records = await result(indexedDB.open("selfrag-app"));
      for (const name of records.objectStoreNames) {
        const all = await result(records.transaction(name).objectStore(name).getAll());
        for (const it of all) found.push(it instanceof Blob ? await it.text() : JSON.stringify(it));
      }
      records.close();
      for await (const folder of (await navigator.storage.getDirectory()).values()) {
        if (!folder.name.startsWith("selfrag-")) continue;
        for await (const file of folder.values()) {
          // A segment may be merged away meanwhile.
          found.push(
            await file
              .getFile()
              .then((it) => it.text())
              .catch(() => ""),
          );
        }
      }
      return found.join("\n");
    });
  }

  async function submit(question) {
    await page.getByRole("textbox", { name: "Question" }).fill(question);
    await page.keyboard.press("Enter");
  }

  async function answerTo(question) {
    const turn = page.locator(".turn").last();
    await turn.and(page.locator('[aria-busy="false"]', { hasText: question })).waitFor();
    return turn;
  }

  async function followUp(question) {
    await submit(question);
    return answerTo(question);
  }

  async function ask(question) {
    await show("Ask");
    await button("New conversation").click();
    await page.locator(".welcome").waitFor();
    return followUp(question);
  }

  async function listed() {
    await show("Documents");
    await ready();
    return page.locator(".documents .name").allTextContents();
  }

  /** Waits for the library's name too, since the one before it was ready as well. */
  async function opened(name) {
    await page.locator(".picker option:checked", { hasText: name }).waitFor({ state: "attached" });
    await ready();
  }

  async function openLibrary(name) {
    await page.getByRole("combobox", { name: "Library" }).selectOption({ label: name });
    await opened(name);
  }

  async function reload() {
    await page.reload();
    await ready();
  }

  /** What is on show, in light at a desktop's width and in dark at a phone's. */
  async function assertAccessible() {
    if (await page.evaluate(() => !window.axe)) await page.evaluate(axe.source);
    const looks = [
      { colorScheme: "dark", width: 360 },
      { colorScheme: "light", width: 1280 },
    ];
    for (const { colorScheme, width } of looks) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 720 });
      const { violations, passes } = await page.evaluate(() => window.axe.run({ preload: false }));
      assert.ok(passes.length > 0);
      const found = violations.flatMap(({ id, nodes }) => nodes.map((it) => `${id}: ${it.html}`));
      assert.deepEqual(found, [], `in ${colorScheme} at ${width} px`);
      const excess = await page.locator(".page").evaluate((it) => it.scrollWidth - it.clientWidth);
      assert.equal(excess, 0, `it scrolls sideways at ${width} px`);
    }
  }

  return {
    ...{ page, complaints, button, show, download, ready, reload, assertAccessible },
    ...{ drop, add, pick, allAdded, listed, opened, openLibrary, createLibrary },
    ...{ dialog, told, takeWarnings, save, copied, everythingStored },
    ...{ submit, answerTo, ask, followUp },
  };
}

export function asFile(name, content) {
  return { name, mimeType: "application/octet-stream", buffer: Buffer.from(content) };
}

export function textOf(locator, selector) {
  return locator.locator(selector).first().textContent();
}
