/** One Chromium, in which each contender gets a worker. */
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { build } from "esbuild";
import { chromium } from "playwright-core";
import { BASE, inRepository } from "../../tests/support/paths.js";
import { launchOptions } from "../../tools/chromium.js";
import { ISOLATION, serveFolders } from "../../tools/static.js";
import { limitsModule } from "./limits.js";

const OUT = inRepository("bench/out");
const MOUNTS = {
  "/wasm/": "pkg/wasm",
  "/selfrag/": "pkg/dist/browser",
  "/models/": "site/models",
  "/onnx/": "bench/out/onnx",
  "/out/": "bench/out",
  "/peers/": "bench/node_modules",
  "/": "bench/speed",
};

async function writeServedFiles() {
  mkdirSync(OUT, { recursive: true });
  const entryPoints = [inRepository("pkg/src/engine/cpu/cpu.ts")];
  await build({ entryPoints, outdir: OUT, bundle: true, format: "esm" });
  const { shards } = JSON.parse(readFileSync(`${BASE}/manifest.json`)).generator;
  const parts = shards.map(({ file }) => readFileSync(`${BASE}/${file}`));
  writeFileSync(`${OUT}/base.gguf`, Buffer.concat(parts));
  writeFileSync(`${OUT}/limits.wasm`, await limitsModule());
}

async function callWorker(worker, message) {
  worker.postMessage(message);
  const { data } = await new Promise((resolve) => (worker.onmessage = resolve));
  if (data.error) throw new Error(data.error);
  return data.result;
}

export async function openStage() {
  await writeServedFiles();
  const folders = Object.entries(MOUNTS).map(([prefix, folder]) => [prefix, inRepository(folder)]);
  const server = await serveFolders(Object.fromEntries(folders), { headers: ISOLATION });
  // A profile on disk, since the contenders keep more than a private window may store.
  const profile = mkdtempSync(`${tmpdir()}/selfrag-bench-`);
  const context = await chromium.launchPersistentContext(profile, launchOptions());
  const page = await context.newPage();
  await page.goto(`${server.url}worker.js`);
  return {
    browser: `Chromium ${context.browser().version()}`,
    /** Stands in for a `Timed` in a worker of its own. */
    async spawn() {
      const worker = await page.evaluateHandle(() => new Worker("/worker.js", { type: "module" }));
      const methods = ["open", "passes", "answer", "untimed"].map((method) => [
        method,
        (argument) => worker.evaluate(callWorker, [method, argument]),
      ]);
      return { ...Object.fromEntries(methods), end: () => worker.evaluate((it) => it.terminate()) };
    },
    async close() {
      await context.close().then(server.close);
      rmSync(profile, { recursive: true });
    },
  };
}
