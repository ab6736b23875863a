/** The passes run on this thread. Whole answers go through the package, as a page's would. */
import { Cpu } from "/out/cpu.js";
import { SelfRag } from "/selfrag/index.js";

const FOLDER = "/models/base/";
export const readManifest = async () => (await fetch(`${FOLDER}manifest.json`)).json();
export const readShard = async ({ file }) => (await fetch(FOLDER + file)).bytes();

export async function openDevice(name, simd, threads) {
  const wasm = await import(`/wasm/${name}.js`);
  await wasm.default({ module_or_path: `/wasm/${name}_bg.wasm` });
  const needs = {
    Device: wasm.Device,
    compile: (name) => WebAssembly.compileStreaming(fetch(`/wasm/${name}.wasm`)),
    spawnHelper: (job) => new Worker("/selfrag/helper.js", { type: "module" }).postMessage(job),
  };
  return { wasm, device: (await Cpu.load(needs, simd, threads)).device() };
}

export async function passes({ simd, threads }) {
  const { wasm, device } = await openDevice("selfrag", simd, threads);
  const manifest = await readManifest();
  async function load({ shards: [first, ...rest] }) {
    device.tune();
    const loader = new wasm.Loader(device, await readShard(first));
    for (const shard of rest) loader.push(await readShard(shard));
    return loader;
  }
  const generator = (await load(manifest.generator)).generator(manifest.generator.prompts);
  const embedder = (await load(manifest.embedder)).embedder();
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

export async function loop({ threads }) {
  const rag = await SelfRag.open({ model: FOLDER, backend: "cpu", threads });
  return {
    add: (file) => rag.add(file),
    search: async (question) => (await rag.search(question, { k: 3 })).passages,
    answer: async ({ question }) => (await rag.ask(question).answer).outcome,
  };
}
