import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { visit } from "../support/app.js";

const file = (name, text = `This is the file called ${name}.`) => ({ name, text });

describe("the app in two tabs", () => {
  let browser, one, two;
  const chosen = ({ page }) => page.locator(".picker option:checked").textContent();

  before(async () => {
    browser = await visit();
    one = await browser.openTab();
    await one.download();
    await one.add(file("old.txt"));
    two = await browser.openTab();
    await two.opened("My documents");
  });
  after(() => browser?.close());

  async function deleteLibrary(app) {
    await app.show("Documents");
    await app.button("Delete").click();
    await app.button("Delete", app.dialog()).click();
    await app.told("Deleted");
  }

  test("keeps what both add after one has deleted their library", async () => {
    await deleteLibrary(one);
    assert.match((await two.takeWarnings()).join(), /“My documents” was deleted in another tab/);
    await one.add(file("a.txt"), file("b.txt"));
    await two.add(file("c.txt"));
    for (const app of [one, two]) {
      await app.reload();
      assert.deepEqual(await app.listed(), ["a.txt", "b.txt", "c.txt"]);
    }
  });

  test("shows each the other's changes, and undoes none", async () => {
    await one.button("Rename").click();
    await one.dialog().getByRole("textbox").fill("Home");
    await one.page.keyboard.press("Enter");
    await two.opened("Home");
    await two.add(file("d.txt"));
    await one.button("d.txt").waitFor();
    await one.reload();
    assert.equal(await chosen(one), "Home");
  });

  test("asks one of them when both add a different file of one name at once", async () => {
    await Promise.all([one.drop(file("same.txt", "One.")), two.drop(file("same.txt", "Two."))]);
    const asked = await Promise.any(
      [one, two].map((app) =>
        app
          .button("Keep both")
          .waitFor()
          .then(() => app),
      ),
    );
    await asked.button("Keep both").click();
    for (const app of [one, two]) await app.button("same (2).txt").waitFor();
  });

  test("keeps each on its own library through a reload", async () => {
    await two.createLibrary("Work");
    await one.reload();
    await one.openLibrary("Sample library");
    await two.reload();
    assert.deepEqual([await chosen(one), await chosen(two)], ["Sample library", "Work"]);
  });

  test("leaves nothing of a library that is deleted while the other tab works in it", async () => {
    await two.add(file("plan.txt", "The launch is on Tuesday in Zanzibar."));
    await one.openLibrary("Work");
    await one.show("Documents");
    await one.button("Delete").click();
    await two.show("Ask");
    await two.submit("Where in Zanzibar is the launch?");
    await one.button("Delete", one.dialog()).click();
    await one.told("Deleted");
    await two.opened("Home");
    assert.doesNotMatch(await two.everythingStored(), /Zanzibar/);
    assert.deepEqual([...one.complaints, ...two.complaints], []);
  });
});
