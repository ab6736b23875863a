import assert from "node:assert/strict";
import axe from "axe-core";

const PATIENCE_MS = 120_000;

/** The app in `page`, in the terms of someone who uses it. */
export function driveApp(page) {
  page.setDefaultTimeout(PATIENCE_MS);
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));

  const button = (name, within = page) => within.getByRole("button", { name, exact: true });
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

  async function drop(...files) {
    await page.evaluate((files) => {
      const dataTransfer = new DataTransfer();
      for (const { name, text } of files) dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }, files);
    await page.locator(".adding").waitFor();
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
    ...{ drop, allAdded, listed, opened, openLibrary },
    ...{ submit, answerTo, ask, followUp },
  };
}

export function textOf(locator, selector) {
  return locator.locator(selector).first().textContent();
}
