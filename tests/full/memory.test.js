// Chromium runs with no driver here: an attached DevTools keeps 200 MB of what a page downloads.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { launchOptions } from "../../tools/chromium.js";
import { serveSite } from "../support/browser.js";
import { inShared, needsShared, scratchFolder } from "../support/paths.js";

const HANDBOOK = inShared("documents/clef-handbook");
const QUESTIONS = ["How much PTO do I get a year?", "Is there a company car?", "hi there"];

const scriptFor = (files) => `
  import { SelfRag } from "./selfrag/index.js";
  const answers = [];
  try {
    const rag = await SelfRag.open({ library: "handbook", backend: "cpu" });
    for (const file of ${JSON.stringify(files)}) await rag.add(file);
    for (const question of ${JSON.stringify(QUESTIONS)}) answers.push(await rag.ask(question).answer);
  } finally {
    await fetch("report", { method: "POST", body: JSON.stringify(answers) });
  }`;

/** The most memory of its own that any renderer has had, which holds a page and its workers. */
function peakMegabytes(profile) {
  const peaks = readdirSync("/proc").flatMap((id) => {
    try {
      const command = readFileSync(`/proc/${id}/cmdline`, "utf8");
      if (!command.includes("--type=renderer") || !command.includes(profile)) return [];
      const status = readFileSync(`/proc/${id}/status`, "utf8");
      const kilobytes = (field) => Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)[1]);
      // Chromium's own code is mapped from its file, and shared by every tab.
      return [((kilobytes("VmHWM") - kilobytes("RssFile")) * 1024) / 1e6];
    } catch {
      return [];
    }
  });
  return Math.max(...peaks);
}

const skip = needsShared.skip || (process.platform !== "linux" && "it reads /proc");

test("on a first visit, base answers in under 500 MB", { skip, timeout: 300_000 }, async (t) => {
  const files = readdirSync(HANDBOOK).map((name) => ({
    name,
    text: readFileSync(`${HANDBOOK}/${name}`, "utf8"),
  }));
  const pages = {
    "/sub/visit": ["text/html", '<!doctype html><script type="module" src="visit.js"></script>'],
    "/sub/visit.js": ["text/javascript; charset=utf-8", scriptFor(files)],
  };
  let report;
  const reported = new Promise((resolve) => (report = resolve));
  const site = await serveSite({
    intercept(request, response) {
      if (request.url === "/sub/report") {
        return json(request)
          .then(report)
          .finally(() => response.end());
      }
      const [type, body] = pages[request.url] ?? [];
      return body && response.writeHead(200, { "content-type": type }).end(body);
    },
  });
  const [profile, { executablePath, args }] = [await scratchFolder(t), launchOptions()];
  const flags = [...args, "--headless", "--no-sandbox", `--user-data-dir=${profile}`];
  const browser = spawn(executablePath, [...flags, `${site.url}visit`], { stdio: "ignore" });
  const [leave, car, greeting] = await reported;
  const peak = peakMegabytes(profile);
  browser.kill();
  await Promise.all([once(browser, "exit"), site.close()]);

  t.diagnostic(`${Math.round(peak)} MB at the peak`);
  assert.ok(peak > 300 && peak < 500);
  assert.match(leave.text, /15 days/);
  assert.equal(leave.sentences[0].support, "full");
  assert.match(leave.sentences[0].citations[0].quote, /3 weeks \(15 days\) of paid vacation/);
  assert.equal(car.outcome, "not_found");
  assert.deepEqual([greeting.outcome, greeting.stats.retrievals], ["direct", 0]);
});
