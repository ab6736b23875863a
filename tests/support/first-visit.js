// Chromium runs with no driver here: an attached DevTools keeps 200 MB of what a page downloads.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { launchOptions } from "../../tools/chromium.js";
import { ISOLATION } from "../../tools/static.js";
import { serveSite } from "./browser.js";
import { inShared } from "./paths.js";

const HANDBOOK = inShared("documents/clef-handbook");
const QUESTIONS = ["How much PTO do I get a year?", "Is there a company car?", "hi there"];

const scriptFor = (options, files) => `
  import { SelfRag } from "./selfrag/index.js";
  const answers = [];
  try {
    const rag = await SelfRag.open({ library: "handbook", backend: "cpu", ...${JSON.stringify(options)} });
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

/** A page opens a model with `options`, adds a handbook and asks. Its peak is in megabytes. */
export async function firstVisit(profile, options = {}) {
  const files = readdirSync(HANDBOOK).map((name) => ({
    name,
    text: readFileSync(`${HANDBOOK}/${name}`, "utf8"),
  }));
  const pages = {
    "/sub/visit": ["text/html", '<!doctype html><script type="module" src="visit.js"></script>'],
    "/sub/visit.js": ["text/javascript; charset=utf-8", scriptFor(options, files)],
  };
  let report;
  const reported = new Promise((resolve) => (report = resolve));
  const site = await serveSite({
    headers: options.threads > 1 ? ISOLATION : {},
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
  const { executablePath, args } = launchOptions();
  const flags = [...args, "--headless", "--no-sandbox", `--user-data-dir=${profile}`];
  const browser = spawn(executablePath, [...flags, `${site.url}visit`], { stdio: "ignore" });
  const answers = await reported;
  const peak = peakMegabytes(profile);
  browser.kill();
  await Promise.all([once(browser, "exit"), site.close()]);
  if (answers.length < QUESTIONS.length) throw new Error("The page failed to answer.");
  return { answers, peak };
}
