/** The passes run on this thread. Whole answers go through the package, as a page's would. */
import { Cpu } from "/out/cpu.js";
import { SelfRag } from "/selfrag/index.js";

const FOLDER = "/models/base/";
export const readManifest = async () => (await fetch(`${FOLDER}manifest.json`)).json();
export const readBytes = async (url) => (await fetch(url)).bytes();

export async function loadWasm(path) {
  const wasm = await import(`${path}.js`);
  await wasm.default({ module_or_path: `${path}_bg.wasm` });
  return wasm;
}

export async function openCpu(wasm, simd, threads) {
  const needs = {
    Device: wasm.Device,
    compile: (name) => WebAssembly.compileStreaming(fetch(`/wasm/${name}.wasm`)),
    spawnHelper: (job) => new Worker("/selfrag/helper.js", { type: "module" }).postMessage(job),
  };
  return (await Cpu.load(needs, simd, threads)).device();
}

async function load(wasm, device, { shards: [first, ...rest] }) {
  device.tune();
  const loader = new wasm.Loader(device, await readBytes(FOLDER + first.file));
  for (const { file } of rest) loader.push(await readBytes(FOLDER + file));
  return loader;
}

export async function loadGenerator(wasm, device) {
  const { generator } = await readManifest();
  return (await load(wasm, device, generator)).generator(generator.prompts);
}

export async function passes({ simd, threads }) {
  const wasm = await loadWasm("/wasm/selfrag");
  const device = await openCpu(wasm, simd, threads);
  const generator = await loadGenerator(wasm, device);
  const embedder = (await load(wasm, device, (await readManifest()).embedder)).embedder();
  device.tune();
  return {
    async generate(prompt, count, onToken) {
      const ids = generator.tokenize(prompt);
      await generator.greedy(ids, count, onToken);
      return ids.length;
    },
    embed: (text) => embedder.embed(text, () => undefined),
  };
}

export async function onGpu() {
  const wasm = await loadWasm("/wasm/selfrag");
  const generator = await loadGenerator(wasm, await wasm.Device.gpu(false));
  const { dispatchWorkgroups } = GPUComputePassEncoder.prototype;
  let dispatches = 0;
  GPUComputePassEncoder.prototype.dispatchWorkgroups = function (...counts) {
    dispatches++;
    return dispatchWorkgroups.apply(this, counts);
  };
  return {
    async dispatchesAToken() {
      const [counts, steps] = [[], 4];
      await generator.greedy(generator.tokenize(""), 1 + steps, () => void counts.push(dispatches));
      return (counts.at(-1) - counts[0]) / steps;
    },
  };
}

export async function loop({ tier, threads }) {
  const model = await SelfRag.open({ model: `/models/${tier}/`, backend: "cpu", threads });
  let rag;
  return {
    async useLibrary(library) {
      await rag?.close();
      rag = await SelfRag.open({ model, library });
    },
    search: async (query) => (await rag.search(query, { k: 3 })).passages,
    async answer({ question, history }, onDraft) {
      const run = rag.ask(question, { history });
      for await (const { type } of run) if (type === "draft") onDraft();
      const { outcome, text, conflict } = await run.answer;
      return { outcome, text, conflict };
    },
  };
}
