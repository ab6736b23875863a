const LONGEST_ANSWER = 96;
const REFUSAL = "unanswerable";

/** The wording that Flan-T5 answers best, which is our own prompt's too. It may decline. */
function promptOf({ question, history = [], passages }) {
  const context = passages.map(({ title, heading, text }) =>
    [title, heading, text].filter(Boolean).join("\n"),
  );
  const turns = history.map(({ role, content }) =>
    role === "user" ? `Question: ${content}` : `Answer: ${content}`,
  );
  const order = `Answer from the text above. If the question is unanswerable, say "${REFUSAL}".`;
  return [...context, [order, ...turns, `Question: ${question}`, "Answer:"].join("\n")].join(
    "\n\n",
  );
}

/** Its build without asyncify is the faster one. */
export async function inBrowser({ threads, bits }) {
  const library = await import("/peers/@huggingface/transformers/dist/transformers.js");
  const runtime = `${location.origin}/peers/onnxruntime-web/dist/ort-wasm-simd-threaded`;
  const wasmPaths = { mjs: `${runtime}.mjs`, wasm: `${runtime}.wasm` };
  Object.assign(library.env.backends.onnx.wasm, { numThreads: threads, wasmPaths });
  return load(library, "/onnx/", { device: "wasm", dtype: `q${bits}` });
}

/** Under Node the same library runs native onnxruntime. */
export async function native({ threads, bits, folder }) {
  const session_options = { intraOpNumThreads: threads, interOpNumThreads: 1 };
  const options = { session_options, dtype: `q${bits}` };
  return load(await import("@huggingface/transformers"), folder, options);
}

async function load({ env, AutoModelForSeq2SeqLM, AutoTokenizer, pipeline }, folder, options) {
  Object.assign(env, { allowLocalModels: true, allowRemoteModels: false, localModelPath: folder });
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
    async answer(asked) {
      await embed(asked.question);
      const inputs = tokenizer(promptOf(asked));
      const output = await model.generate({ ...inputs, max_new_tokens: LONGEST_ANSWER });
      const text = tokenizer.batch_decode(output, { skip_special_tokens: true })[0].trim();
      return { outcome: text.toLowerCase() === REFUSAL ? "not_found" : "answered", text };
    },
  };
}
