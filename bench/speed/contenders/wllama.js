/** 2.4.0 is its last version that runs T5. It reads GGUF files that we pack. */
import { Wllama } from "/peers/@wllama/wllama/esm/index.js";

const END = 1;

export async function wllama({ threads, bits }) {
  const builds = ["single-thread/wllama.wasm", "multi-thread/wllama.wasm"];
  const inPackage = (file) => `${location.origin}/peers/@wllama/wllama/esm/${file}`;
  const paths = Object.fromEntries(builds.map((file) => [file, inPackage(file)]));
  // It resolves its paths against a document, which a worker lacks.
  globalThis.document ??= { baseURI: location.href };
  const model = new Wllama(paths, { suppressNativeLog: true });
  const sizes = { n_threads: threads, n_ctx: 512, n_batch: 512 };
  await model.loadModelFromUrl(`${location.origin}/out/base-${bits}.gguf`, sizes);
  await model.samplingInit({ temp: 0 });
  return {
    async generate(prompt, count, onToken) {
      const ids = [...(await model.tokenize(prompt)), END];
      await model.kvClear();
      await model.encode(ids);
      for (let step = 0, token = 0; step < count; step++) {
        await model.decode([token], {});
        ({ token } = await model.samplingSample());
        onToken();
      }
      return ids.length;
    },
  };
}
