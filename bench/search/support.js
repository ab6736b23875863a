/** The library's wasm exports with no worker around them, and the data that they are measured on. */
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { memoryStore } from "../../pkg/src/engine/library/store.ts";
import { inRepository, inShared, SMALL } from "../../tests/support/paths.js";
import { instantiate } from "../../tests/support/wasm.js";

export { instantiate };

export const WIDTH = 384;

export function readSet(name) {
  const lines = gunzipSync(readFileSync(inShared("public", `${name}.jsonl.gz`))).toString();
  return lines.trim().split("\n").map(JSON.parse);
}

/** A vector for each text, and the milliseconds that all took. They are kept in bench/out. */
export async function embedAll(texts) {
  const key = createHash("sha256").update(JSON.stringify(texts)).digest("hex").slice(0, 16);
  const file = inRepository(`bench/out/vectors-${key}.bin`);
  if (!existsSync(file)) {
    const embedder = await loadEmbedder();
    const stored = new Float32Array(1 + texts.length * WIDTH);
    const start = process.cpuUsage();
    for (const [index, text] of texts.entries()) {
      if (index % 2000 === 0) console.error(`Embedding: ${index} of ${texts.length}`);
      stored.set(await embedder.embed(text, () => undefined), 1 + index * WIDTH);
    }
    stored[0] = process.cpuUsage(start).user / 1000;
    mkdirSync(inRepository("bench/out"), { recursive: true });
    writeFileSync(file, stored);
  }
  const stored = new Float32Array(new Uint8Array(readFileSync(file)).buffer);
  const vectors = texts.map((_, index) => stored.subarray(1 + index * WIDTH).subarray(0, WIDTH));
  return { vectors, ms: stored[0] };
}

async function loadEmbedder() {
  const wasm = await instantiate();
  const { shards } = JSON.parse(readFileSync(`${SMALL}/manifest.json`)).embedder;
  const file = Buffer.concat(shards.map(({ file }) => readFileSync(`${SMALL}/${file}`)));
  return new wasm.Loader(wasm.cpu.device(), file).embedder();
}

function stage(library, { id, title, blocks }) {
  const document = {
    id,
    source: id,
    title,
    domain: "default",
    metadata: "{}",
    labels: [],
    hash: "",
  };
  return library.stage(document, blocks);
}

/** The library's passages of `documents`, each as the text that is embedded. */
export async function passagesOf(documents) {
  const library = await (await instantiate()).Library.open(memoryStore(), "bench");
  return documents.flatMap((document) => {
    const staged = stage(library, document);
    const texts = staged.texts();
    staged.free();
    return texts.map((text) => ({ id: document.id, text }));
  });
}

/** Adds the documents one by one, and builds the graphs. `vectorAt` counts passages. */
export async function build(documents, vectorAt) {
  const [wasm, store, start] = [await instantiate(), memoryStore(), performance.now()];
  const library = await wasm.Library.open(store, "bench");
  let passages = 0;
  for (const document of documents) {
    const staged = stage(library, document);
    const vectors = new Float32Array(staged.texts().length * WIDTH);
    for (let at = 0; at < vectors.length; at += WIDTH) vectors.set(vectorAt(passages++), at);
    await library.commit(staged, vectors);
    staged.free();
  }
  for (let job; (job = await library.graphJob());) {
    await library.attachGraph(job.segment, wasm.buildGraph(job.vectors));
    job.free();
  }
  return { library, store, passages, ms: performance.now() - start };
}

/** Gives a source of vectors, each a mixture of 24 random directions. */
export function syntheticVectors() {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647 - 0.5;
  const directions = Array.from({ length: 24 }, () => Float32Array.from({ length: WIDTH }, random));
  return () => {
    const vector = new Float32Array(WIDTH);
    for (const direction of directions) {
      const share = random();
      for (let at = 0; at < WIDTH; at++) vector[at] += share * direction[at];
    }
    const length = Math.hypot(...vector);
    return vector.map((value) => value / length);
  };
}

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** The median milliseconds of `work` over `items`, after one round to warm up. */
export async function medianMs(items, work) {
  for (const [index, item] of items.slice(0, 20).entries()) await work(item, index);
  const times = [];
  for (const [index, item] of items.entries()) {
    const start = performance.now();
    await work(item, index);
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[times.length >> 1];
}

/** A replacer for `JSON.stringify`. */
export const round = (_, value) => (typeof value === "number" ? +value.toPrecision(4) : value);
