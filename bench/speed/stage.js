/** One Chromium, in which each contender gets a worker. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { build } from "esbuild";
import { chromium } from "playwright-core";
import { inRepository } from "../../tests/support/paths.js";
import { launchOptions } from "../../tools/chromium.js";
import { ISOLATION, serveFolders } from "../../tools/static.js";
import { Timed } from "./timing.js";

export const OUT = inRepository("bench/out");
const MOUNTS = {
  "/wasm/": "pkg/wasm",
  "/selfrag/": "pkg/dist/browser",
  "/models/": "site/models",
  "/onnx/": "bench/out/onnx",
  "/out/": "bench/out",
  "/peers/": "bench/node_modules",
  "/": "bench/speed",
};

async function callWorker(worker, message) {
  worker.postMessage(message);
  const { data } = await new Promise((resolve) => (worker.onmessage = resolve));
  if (data.error) throw new Error(data.error);
  return data.result;
}

/** Stands in for a `Timed` in a worker of its own. */
async function spawn(page) {
  const worker = await page.evaluateHandle(() => new Worker("/worker.js", { type: "module" }));
  const methods = ["open", "passes", "answer", "untimed"].map((method) => [
    method,
    (argument) => worker.evaluate(callWorker, [method, argument]),
  ]);
  return { ...Object.fromEntries(methods), end: () => worker.evaluate((it) => it.terminate()) };
}

/** Gives `work` a function that opens a contender. All are closed when it is done. */
export async function onStage(work, browserOptions) {
  const entryPoints = [inRepository("pkg/src/engine/cpu/cpu.ts")];
  await build({ entryPoints, outdir: OUT, bundle: true, format: "esm" });
  const folders = Object.entries(MOUNTS).map(([prefix, folder]) => [prefix, inRepository(folder)]);
  const server = await serveFolders(Object.fromEntries(folders), { headers: ISOLATION });
  // A profile on disk, since the contenders keep more than a private window may store.
  const profile = mkdtempSync(`${tmpdir()}/selfrag-bench-`);
  const context = await chromium.launchPersistentContext(profile, launchOptions(browserOptions));
  try {
    const page = await context.newPage();
    await page.goto(`${server.url}worker.js`);
    console.log(`Chromium ${context.browser().version()}`);
    return await work(async (contender, threads) => {
      const timed = contender.isNative ? new Timed() : await spawn(page);
      return Object.assign(timed, { openedIn: await timed.open({ threads, ...contender }) });
    });
  } finally {
    await context.close().then(server.close);
    rmSync(profile, { recursive: true });
  }
}
