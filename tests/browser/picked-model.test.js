import assert from "node:assert/strict";
import { realpath } from "node:fs/promises";
import { test } from "node:test";
import { launch, openBlank, serveSite } from "../support/browser.js";
import { LEASE, NOTICE } from "../support/node.js";
import { SMALL } from "../support/paths.js";

test("a model opens from the folder that a user picks, and a missing file is named", async (t) => {
  const [site, browser] = [await serveSite(), await launch()];
  t.after(() => browser.close().then(site.close));
  const page = await openBlank(await browser.newContext(), site);
  await page.setContent('<input type="file" webkitdirectory>');
  await page.locator("input").setInputFiles(await realpath(SMALL));

  const [text, ...failures] = await page.evaluate(
    async ([lease, question]) => {
      const { files } = document.querySelector("input");
      const without = (pattern) =>
        window.SelfRag.open({
          model: [...files].filter(({ name }) => !pattern.test(name)),
          preload: false,
        }).catch(({ code, message }) => `${code}: ${message}`);
      const rag = await window.SelfRag.open({ model: files });
      await rag.add(lease);
      const { text } = await rag.ask(question).answer;
      return [text, await without(/manifest/), await without(/embedder-000/)];
    },
    [LEASE, NOTICE],
  );
  assert.match(text, /30 days/);
  assert.match(failures[0], /^invalid_input: .*manifest\.json/);
  assert.match(failures[1], /^model_unavailable: .*embedder-000.*not among the files/);
  assert.ok(!site.requests.some((url) => url.includes("/models/")));
});
