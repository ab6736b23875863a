import { readFileSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { Cpu } from "../../pkg/src/engine/cpu/cpu.ts";
import { inRepository } from "./paths.js";

const bytesOf = (file) => readFileSync(inRepository(`pkg/wasm/${file}`));

let instances = 0;

/** A module with memories of its own, on this thread, with no worker around it. */
export async function instantiate(threads = 1) {
  const glue = await import(`../../pkg/wasm/selfrag.js?${instances++}`);
  const { memory } = glue.initSync({ module: bytesOf("selfrag_bg.wasm") });
  const needs = {
    Device: glue.Device,
    compile: (name) => WebAssembly.compile(bytesOf(`${name}.wasm`)),
    spawnHelper(job) {
      const helper = new Worker(inRepository("pkg/dist/helper.js"), { execArgv: [] });
      helper.postMessage(job);
      helper.unref();
    },
  };
  return { ...glue, memory, cpu: await Cpu.open(needs, threads) };
}

export async function loadPasses(folder, threads) {
  const wasm = await instantiate(threads);
  const device = wasm.cpu.device();
  const manifest = JSON.parse(readFileSync(`${folder}/manifest.json`));
  const loader = ({ shards }) => {
    const file = Buffer.concat(shards.map(({ file }) => readFileSync(`${folder}/${file}`)));
    return new wasm.Loader(device, file);
  };
  return {
    wasm,
    device,
    tuning: manifest.generator,
    generator: loader(manifest.generator).generator(manifest.generator.prompts),
    embedder: loader(manifest.embedder).embedder(),
    reranker: loader(manifest.reranker).reranker(),
  };
}
