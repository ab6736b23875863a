import assert from "node:assert/strict";
import { test } from "node:test";
import { launchFirefox } from "../../tools/firefox.js";
import { serveSite } from "../support/browser.js";

test("the app answers in Firefox, and again after a reload with the server stopped", async (t) => {
  const site = await serveSite();
  t.after(site.close);
  const browser = await launchFirefox();
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  await page.setViewport({ width: 1280, height: 720 });

  async function ask(question, place) {
    await page.locator(".composer input").fill(question);
    await page.keyboard.press("Enter");
    const turn = await page.waitForSelector(`.turn:nth-child(${place})[aria-busy="false"]`);
    return turn.$eval(".result", (it) => it.textContent);
  }

  await page.goto(`${site.url}?model=small`);
  await page.locator(".setup .primary").click();
  assert.match(await ask("How long can I borrow a tool for?", 1), /three days.*tool-shed/);

  await page.evaluate(() => navigator.serviceWorker.ready.then(() => undefined));
  await site.close();
  await page.reload();
  assert.match(await ask("When is the rent due?", 2), /1 October.*allotment-rules/);
});
