import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { launchOptions } from "../../tools/chromium.js";
import { openBlank, serveSite } from "../support/browser.js";
import { cli } from "../support/node.js";
import { BASE, inShared, needsShared, scratchFolder } from "../support/paths.js";
import { assertMatchesPyTorch } from "../support/pytorch.js";
import { loadPasses } from "../support/wasm.js";

const HANDBOOK = inShared("documents/clef-handbook");

test("the packed base gives PyTorch's tokens and logits", async () =>
  assertMatchesPyTorch("base", (await loadPasses(BASE)).generator));

test("base gets at least 38 of the 65 handbook rows right", needsShared, async (t) => {
  const file = `${await scratchFolder(t)}/handbook.jsonl`;
  const lines = readFileSync(inShared("questions/dev.jsonl"), "utf8").trim().split("\n");
  await writeFile(
    file,
    lines.filter((line) => JSON.parse(line).docs === "clef-handbook").join("\n"),
  );
  const { stdout } = await cli(["eval", file, "--docs", HANDBOOK, "--model", BASE, "--json"]);
  const { right, wrong, declined } = JSON.parse(stdout).total;
  t.diagnostic(`${right} right, ${wrong} wrong, ${declined} declined`);
  assert.ok(right + wrong + declined === 65 && right >= 38);
});

/** The most memory of its own that any one renderer has had, which holds a page and its workers. */
async function watchRenderers(context) {
  const devtools = await context.browser().newBrowserCDPSession();
  return async () => {
    const { processInfo } = await devtools.send("SystemInfo.getProcessInfo");
    const peak = ({ id }) => {
      const status = readFileSync(`/proc/${id}/status`, "utf8");
      const kilobytes = (field) => Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)[1]);
      // Chromium's own code is mapped from its file, and shared by every tab.
      return ((kilobytes("VmHWM") - kilobytes("RssFile")) * 1024) / 1e6;
    };
    return Math.max(...processInfo.filter(({ type }) => type === "renderer").map(peak));
  };
}

const onLinux = { skip: needsShared.skip || (process.platform !== "linux" && "it reads /proc") };

test("in Chromium, base answers from the handbook in under 500 MB", onLinux, async (t) => {
  const site = await serveSite();
  const context = await chromium.launchPersistentContext("", launchOptions());
  t.after(() => context.close().then(site.close));
  const peakMegabytes = await watchRenderers(context);
  const files = readdirSync(HANDBOOK).map((name) => ({
    name,
    text: readFileSync(`${HANDBOOK}/${name}`, "utf8"),
  }));
  const questions = ["How much PTO do I get a year?", "Is there a company car?", "hi there"];

  for (const visit of ["first visit", "from the cache"]) {
    const page = await openBlank(context, site);
    const [leave, car, greeting] = await page.evaluate(
      async ({ files, questions }) => {
        const rag = await window.SelfRag.open({ library: "handbook" });
        for (const file of files) await rag.add(file);
        const answers = [];
        for (const question of questions) answers.push(await rag.ask(question).answer);
        return answers;
      },
      { files, questions },
    );
    assert.match(leave.text, /15 days/);
    assert.equal(leave.sentences[0].support, "full");
    assert.match(leave.sentences[0].citations[0].quote, /3 weeks \(15 days\) of paid vacation/);
    assert.equal(car.outcome, "not_found");
    assert.deepEqual([greeting.outcome, greeting.stats.retrievals], ["direct", 0]);
    const peak = await peakMegabytes();
    t.diagnostic(`${visit}: ${Math.round(peak)} MB at the peak`);
    assert.ok(peak < 500);
    await page.close();
  }
});
