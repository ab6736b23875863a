const LONGEST_ANSWER = 96;

/** Its build without asyncify is the faster one. */
export async function inBrowser({ threads }) {
  const library = await import("/peers/@huggingface/transformers/dist/transformers.js");
  const runtime = `${location.origin}/peers/onnxruntime-web/dist/ort-wasm-simd-threaded`;
  const wasmPaths = { mjs: `${runtime}.mjs`, wasm: `${runtime}.wasm` };
  Object.assign(library.env.backends.onnx.wasm, { numThreads: threads, wasmPaths });
  return load(library, "/onnx/", { device: "wasm" });
}

/** Under Node the same library runs native onnxruntime. */
export async function native({ threads, folder }) {
  const session_options = { intraOpNumThreads: threads, interOpNumThreads: 1 };
  return load(await import("@huggingface/transformers"), folder, { session_options });
}

async function load({ env, AutoModelForSeq2SeqLM, AutoTokenizer, pipeline }, folder, where) {
  Object.assign(env, { allowLocalModels: true, allowRemoteModels: false, localModelPath: folder });
  const options = { ...where, dtype: "q8" };
  const tokenizer = await AutoTokenizer.from_pretrained("flan-t5-base");
  const model = await AutoModelForSeq2SeqLM.from_pretrained("flan-t5-base", options);
  const extract = await pipeline("feature-extraction", "all-MiniLM-L6-v2", options);
  const embed = (text) => extract(text, { pooling: "mean", normalize: true });
  return {
    embed,
    async generate(prompt, count, onToken) {
      const inputs = tokenizer(prompt);
      let puts = 0;
      // The first put is of the decoder's start token.
      const streamer = { put: () => puts++ > 0 && onToken(), end() {} };
      await model.generate({ ...inputs, min_new_tokens: count, max_new_tokens: count, streamer });
      return inputs.input_ids.size;
    },
    /** Ordinary RAG. It embeds the question, and is spared the search. */
    async answer({ question, passages }) {
      await embed(question);
      const context = passages.map(({ title, text }) => `${title}\n${text}`).join("\n\n");
      const prompt = `${context}\n\nAnswer from the text above.\nQuestion: ${question}\nAnswer:`;
      await model.generate({ ...tokenizer(prompt), max_new_tokens: LONGEST_ANSWER });
      return "answered";
    },
  };
}
