// Times the passes on one thread of Chromium, beside the peers. `./build.sh bench` runs it.
import { cpus } from "node:os";
import { inRepository } from "../../tests/support/paths.js";
import { launch } from "../../tools/chromium.js";
import { ISOLATION, serveFolders } from "../../tools/static.js";
import { CONTENDERS } from "./contenders.js";

const WARM_UPS = 2;
const ROUNDS = 7;
const MEASURES = { prompt: "prompt tokens/s", decode: "generated tokens/s", embed: "passages/s" };

/** Runs in the page. The contenders take turns, so that a slow spell falls on all of them. */
async function race({ names, rounds }) {
  const workers = names.map((name) => new Worker("/worker.js", { type: "module", name }));
  const results = names.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, worker] of workers.entries()) {
      worker.postMessage("go");
      const { data } = await new Promise((resolve) => (worker.onmessage = resolve));
      if (data.error) throw new Error(data.error);
      results[index].push(data);
    }
  }
  return results;
}

const mounts = {
  "/wasm/": "pkg/wasm",
  "/models/": "site/models",
  "/onnx/": "bench/out/onnx",
  "/peers/": "bench/node_modules",
  "/": "bench/passes",
};
const folders = Object.entries(mounts).map(([prefix, folder]) => [prefix, inRepository(folder)]);
const server = await serveFolders(Object.fromEntries(folders), { headers: ISOLATION });
const browser = await launch();
const names = Object.keys(CONTENDERS);
const page = await browser.newPage();
await page.goto(`${server.url}run.js`);
const results = await page
  .evaluate(race, { names, rounds: WARM_UPS + ROUNDS })
  .finally(() => browser.close().then(server.close));

const sorted = (name, measure) =>
  results[names.indexOf(name)]
    .slice(WARM_UPS)
    .map((round) => round[measure] ?? 0)
    .sort((a, b) => a - b);
const median = (name, measure) => sorted(name, measure)[ROUNDS >> 1];
function cell(name, measure) {
  const rates = sorted(name, measure).map((rate) => +rate.toPrecision(3));
  return rates[0] ? `${rates[ROUNDS >> 1]} (${rates[0]}-${rates.at(-1)})` : "";
}

console.log(`${cpus()[0].model}, Chromium ${browser.version()}, one thread`);
console.log(`A prompt of ${results[0][0].tokens} tokens; the median and range of ${ROUNDS} rounds`);
const row = (name) =>
  Object.fromEntries(Object.entries(MEASURES).map(([key, title]) => [title, cell(name, key)]));
console.table(Object.fromEntries(names.map((name) => [name, row(name)])));

const peers = names.filter((name) => !name.startsWith("selfrag"));
const ratios = Object.keys(MEASURES).map((measure) => {
  const ours = median("selfrag", measure);
  const peer = Math.max(...peers.map((name) => median(name, measure)));
  console.log(`${MEASURES[measure]}: ${(ours / peer).toFixed(2)} times the fastest peer`);
  return [measure, { ours, peer, ratio: ours / peer }];
});
if (process.argv.includes("--json")) console.log(JSON.stringify(Object.fromEntries(ratios)));
