/**
 * Each loads flan-t5-base with 8-bit weights, and gives `generate(prompt, count, onToken)`, which
 * returns the prompt's length, and perhaps `embed(text)`.
 */

async function loadWasm(name) {
  const wasm = await import(`/wasm/${name}.js`);
  await wasm.default({ module_or_path: `/wasm/${name}_bg.wasm` });
  return wasm;
}

const FOLDER = "/models/base/";
const readManifest = async () => (await fetch(`${FOLDER}manifest.json`)).json();
const readShard = async ({ file }) => (await fetch(FOLDER + file)).bytes();

async function ours(build) {
  const [wasm, manifest] = [await loadWasm(build), await readManifest()];
  const device = wasm.Device.cpu();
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

/** Its build without asyncify is the faster one. */
async function transformers() {
  const library = await import("/peers/@huggingface/transformers/dist/transformers.js");
  const { env, AutoModelForSeq2SeqLM, AutoTokenizer, pipeline } = library;
  const local = { allowLocalModels: true, allowRemoteModels: false, localModelPath: "/onnx/" };
  Object.assign(env, local, { useBrowserCache: false });
  const runtime = `${location.origin}/peers/onnxruntime-web/dist/ort-wasm-simd-threaded`;
  const wasmPaths = { mjs: `${runtime}.mjs`, wasm: `${runtime}.wasm` };
  Object.assign(env.backends.onnx.wasm, { numThreads: 1, wasmPaths });
  const options = { device: "wasm", dtype: "q8" };
  const tokenizer = await AutoTokenizer.from_pretrained("flan-t5-base");
  const model = await AutoModelForSeq2SeqLM.from_pretrained("flan-t5-base", options);
  const extract = await pipeline("feature-extraction", "all-MiniLM-L6-v2", options);
  return {
    async generate(prompt, count, onToken) {
      const inputs = tokenizer(prompt);
      let puts = 0;
      // The first put is of the decoder's start token.
      const streamer = { put: () => puts++ > 0 && onToken(), end() {} };
      await model.generate({ ...inputs, min_new_tokens: count, max_new_tokens: count, streamer });
      return inputs.input_ids.size;
    },
    embed: (text) => extract(text, { pooling: "mean", normalize: true }),
  };
}

/** It has no tokenizer of its own, so it borrows ours. */
async function candle() {
  const [wasm, { generator }] = [await loadWasm("tools"), await readManifest()];
  const file = await new Blob(await Promise.all(generator.shards.map(readShard))).bytes();
  const ours = new wasm.Loader(wasm.Device.cpu(), file).generator(generator.prompts);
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

export const CONTENDERS = {
  selfrag: () => ours("relaxed"),
  "selfrag, plain SIMD": () => ours("plain"),
  "transformers.js": transformers,
  "candle-transformers": candle,
};
