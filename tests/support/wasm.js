import { readFileSync } from "node:fs";
import { inRepository } from "./paths.js";

/** The passes of a packed model on this thread, with no worker around them. */
export async function loadPasses(folder) {
  const wasm = await import("../../pkg/wasm/plain.js");
  wasm.initSync({ module: readFileSync(inRepository("pkg/wasm/plain_bg.wasm")) });
  const manifest = JSON.parse(readFileSync(`${folder}/manifest.json`));
  const loader = ({ shards }) => {
    const file = Buffer.concat(shards.map(({ file }) => readFileSync(`${folder}/${file}`)));
    return new wasm.Loader(wasm.Device.cpu(), file);
  };
  return {
    wasm,
    thresholds: manifest.generator.thresholds,
    generator: loader(manifest.generator).generator(manifest.generator.prompts),
    embedder: loader(manifest.embedder).embedder(),
    reranker: loader(manifest.reranker).reranker(),
  };
}
