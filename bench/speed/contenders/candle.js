import { loadGenerator, loadWasm, openCpu, readBytes } from "./ours.js";

/** It has no tokenizer of its own, so it borrows ours. Its module is built for speed alone. */
export async function candle({ bits }) {
  const wasm = await loadWasm("/out/candle/tools");
  const ours = await loadGenerator(wasm, await openCpu(wasm, "simd128", 1));
  const model = new wasm.ReferenceT5(await readBytes(`/out/base-${bits}.gguf`));
  return {
    async generate(prompt, count, onToken) {
      const ids = ours.tokenize(prompt);
      model.encode(ids);
      for (let step = 0, token = 0; step < count; step++) {
        const logits = model.step(token);
        token = logits.indexOf(Math.max(...logits));
        onToken();
      }
      return ids.length;
    },
  };
}
