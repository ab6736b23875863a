import { openDevice, readManifest, readShard } from "./ours.js";

/** It has no tokenizer of its own, so it borrows ours. It has one thread in wasm. */
export async function candle() {
  const { wasm, device } = await openDevice("tools", "simd128", 1);
  const { generator } = await readManifest();
  const file = await new Blob(await Promise.all(generator.shards.map(readShard))).bytes();
  const ours = new wasm.Loader(device, file).generator(generator.prompts);
  const model = new wasm.ReferenceT5(file);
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
