import assert from "node:assert/strict";
import { test } from "node:test";
import { lines, pdf } from "../importers/support/pdf.js";
import { driveApp, textOf } from "../support/app.js";
import { launch, serveSite } from "../support/browser.js";

const LIMIT_MS = 100;

/** The longest task of the page's thread, in that thread's CPU time, which other load leaves alone. */
async function longestTask(browser, page, act) {
  await browser.startTracing(page, { categories: ["toplevel", "blink.user_timing"] });
  await page.evaluate(() => performance.mark("the page's thread"));
  await act();
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const main = traceEvents.find(({ name }) => name === "the page's thread");
  const tasks = traceEvents.filter(
    ({ pid, tid, name, tdur }) =>
      pid === main.pid && tid === main.tid && /RunTask/.test(name) && tdur,
  );
  assert.ok(tasks.length > 0);
  return tasks.reduce((longest, { tdur }) => Math.max(longest, tdur / 1000), 0);
}

test("the app's main thread has no long task while it loads, adds or answers", async (t) => {
  const [site, browser] = [await serveSite(), await launch()];
  t.after(() => browser.close().then(site.close));
  const app = driveApp(await browser.newPage());
  const { page } = app;
  await page.goto(site.url);
  await page.getByRole("radio", { name: /^small/ }).check();

  const pages = Array.from({ length: 40 }, (_, index) =>
    lines(100 + index * 9, [
      `Locker ${index} holds ${index === 30 ? "the spare keys" : "towels"}.`,
    ]),
  );
  const file = {
    name: "lockers.pdf",
    mimeType: "application/pdf",
    buffer: Buffer.from(await pdf(pages)),
  };
  const question = "Which locker holds the spare keys?";

  const phases = {
    "loading a model": () => app.download().then(app.ready),
    async "adding a file"() {
      await page.locator("input[multiple]").setInputFiles(file);
      await page.getByText("Added 1 document").waitFor();
    },
    async answering() {
      assert.match(await textOf(await app.followUp(question), "blockquote"), /spare keys/);
    },
  };
  for (const [name, act] of Object.entries(phases)) {
    const ms = await longestTask(browser, page, act);
    t.diagnostic(`${name}: ${ms.toFixed(0)} ms`);
    assert.ok(ms <= LIMIT_MS, `${name} took ${ms} ms in one task`);
  }

  // A chain of multiplications that takes any processor longer than the limit.
  const block = () => {
    let state = 1;
    for (let step = 0; step < 3e8; step++) state = (Math.imul(state, state) + step) | 0;
    return state;
  };
  const seen = await longestTask(browser, page, async () => {
    await page.evaluate(block);
    // A task enters the trace once it has ended, which is after its reply.
    await page.evaluate(() => new Promise((resolve) => setTimeout(resolve)));
  });
  assert.ok(seen > LIMIT_MS, "the trace shows a task that is long");
});
