import assert from "node:assert/strict";
import { test } from "node:test";
import { textOf, visit } from "../support/app.js";

/** Writes the files, and removes those that are null. */
async function changeFolder(files) {
  const root = await navigator.storage.getDirectory();
  for (const [path, text] of Object.entries(files)) {
    const [name, ...folders] = path.split("/").reverse();
    let folder = root;
    for (const it of folders.reverse())
      folder = await folder.getDirectoryHandle(it, { create: true });
    if (text === null) await folder.removeEntry(name, { recursive: true });
    else {
      const file = await folder.getFileHandle(name, { create: true });
      await new Blob([text]).stream().pipeTo(await file.createWritable());
    }
  }
}

test("a linked folder is brought up to date on each visit", async (t) => {
  const browser = await visit();
  t.after(browser.close);
  // No test can press the system's own picker, so the folder is one of the page's private ones.
  await browser.context.addInitScript(() => {
    window.showDirectoryPicker = async () =>
      (await navigator.storage.getDirectory()).getDirectoryHandle("home");
  });
  const app = await browser.openTab("#documents");
  const { page, button } = app;
  await page.evaluate(changeFolder, {
    "home/ferry.txt": "A ferry ticket costs 12 euros.",
    "home/flat/lease.txt": "The rent is due on Mondays.",
    "home/diary.txt": "It rained.",
    "home/prod.env": "KEY=hunter2",
  });
  await app.download();
  await button("Link a folder").click();
  await app.told("Added 3 documents");
  assert.match((await app.takeWarnings()).join(), /Left out 1 file.*home\/prod\.env/);
  await app.assertAccessible();

  await page.evaluate(changeFolder, {
    "home/ferry.txt": "A ferry ticket now costs 15 euros.",
    "home/flat/lease.txt": null,
    "home/flat/tenancy.txt": "The rent is due on Mondays.",
    "home/diary.txt": "",
  });
  await app.reload();
  await app.told("Replaced home/ferry.txt");
  assert.match((await app.takeWarnings()).join(), /diary\.txt: it is empty/);
  const current = ["home/ferry.txt", "home/flat/tenancy.txt"];
  assert.deepEqual(await app.listed(), current);
  assert.match(
    await textOf(await app.ask("How much is a ferry ticket?"), "blockquote"),
    /15 euros/,
  );

  await page.evaluate(changeFolder, { home: null });
  await app.reload();
  assert.match((await app.takeWarnings()).join(), /Cannot open home, so what was read of it stays/);
  assert.deepEqual(await app.listed(), current);
  await button("Unlink").click();
  await app.told("Unlinked");
  assert.deepEqual(await app.listed(), current);
  assert.deepEqual(app.complaints, []);
});
