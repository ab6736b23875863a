import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { textOf, visit } from "../support/app.js";
import { SMALL } from "../support/paths.js";

const BORROW = "How long can I borrow a tool for?";

async function offlineState({ page, show }) {
  await show("Status");
  const state = page.locator('dt:text-is("Offline") + dd').filter({ hasNotText: "Preparing" });
  return state.textContent();
}

test("files and a question given before the model is here outlast a reload", async (t) => {
  const browser = await visit();
  t.after(browser.close);
  const app = await browser.openTab();
  const question = "Where does the ferry leave from?";
  await app.submit(question);
  await app.drop({ name: "pier.txt", text: "The ferry leaves from the north pier." });
  await app.page.locator(".turn", { hasText: question }).waitFor();
  while (!(await app.everythingStored()).includes("pier.txt"));

  await app.page.reload();
  await app.page.locator(".adding", { hasText: "pier.txt" }).waitFor();
  await app.download();
  assert.match(await textOf(await app.answerTo(question), ".sentence blockquote"), /north pier/);
});

test("the model that is here goes on answering until a new one is whole", async (t) => {
  const manifest = JSON.parse(await readFile(`${SMALL}/manifest.json`));
  let [isNew, isStalled] = [false, false];
  const browser = await visit({
    intercept({ url }, response) {
      if (isStalled && url.endsWith(".bin")) return true;
      return isNew && url.endsWith("small/manifest.json") && response.end(JSON.stringify(manifest));
    },
  });
  t.after(browser.close);
  const app = await browser.openTab();
  const { page, button } = app;
  const answers = async () =>
    assert.match(await textOf(await app.ask(BORROW), ".sentence blockquote"), /three days/);
  await app.download();
  await app.ready();
  assert.equal(await offlineState(app), "Ready");

  await button("Change the model").click();
  await button("Cancel").click();
  assert.match(await textOf(page, ".model"), /^Ready: small/);

  isStalled = true;
  await button("Change the model").click();
  await page.getByRole("radio", { name: /^base/ }).check();
  await page.getByRole("button", { name: /^Download \d+ MB and start/ }).click();
  await page.getByText("Downloading the base model").waitFor();
  await button("Cancel").click();
  await page.getByText("Ready: small").waitFor();

  [isNew, isStalled] = [true, false];
  Object.assign(manifest.generator.shards.at(-1), { file: "absent.bin", sha256: "0".repeat(64) });
  await app.reload();
  assert.match(await textOf(page, ".setback"), /new small model is not here, so the earlier one/);
  await app.assertAccessible();
  await answers();

  await browser.site.close();
  await app.reload();
  await answers();
  assert.equal(await offlineState(app), "Ready");
});

test("a model that is not in use can be removed, and the other stays whole", async (t) => {
  const browser = await visit();
  t.after(browser.close);
  const app = await browser.openTab("?model=base");
  await app.page.getByRole("button", { name: /^Download/ }).click();
  await app.ready();
  await app.show("Status");
  await app.button("Change the model").click();
  await app.page.getByRole("radio", { name: /^small/ }).check();
  await app.page.getByRole("button", { name: /and start$/ }).click();
  await app.page.getByText("Ready: small").waitFor();
  await app.button("Remove base, which is not in use").click();
  await app.told("Removed the base model");
  const held = await app.page.evaluate(async () => {
    const keys = await (await caches.open("selfrag-models")).keys();
    return keys.flatMap(({ url }) => /[\da-f]{64}$/.exec(url) ?? []);
  });
  const needed = (await readFile(`${SMALL}/manifest.json`, "utf8")).match(/(?<="sha256": ?")\w+/g);
  assert.deepEqual(held.toSorted(), needed.toSorted());
});

test("the app does not claim to work offline when the model did not fit", async (t) => {
  const browser = await visit();
  t.after(browser.close);
  const app = await browser.openTab();
  const devtools = await browser.context.newCDPSession(app.page);
  const { origin } = new URL(browser.site.url);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 60e6 });
  await app.download();
  await app.ready();
  assert.match(await offlineState(app), /^No: there was no room/);
});
