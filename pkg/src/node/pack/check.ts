import type { Loader } from "../../../wasm/tools";
import {
  bytesOf,
  fetchManifest,
  manifestUrl,
  type Tuning,
  withPart,
} from "../../engine/models/manifest";
import { readShards } from "../../engine/models/shards";
import type { Part } from "../../engine/platform";
import { openCpu } from "../../engine/wasm";
import type { Call } from "../../protocol";
import { platform } from "../platform";
import { loadTools } from "./tools";

/** Both sides round their activations, each in its own way. */
export const TOLERANCE = 0.01;

const PASSAGE = "The ferry leaves the north pier at 7:40, and the crossing takes fifty minutes.";
const PROMPT = `${PASSAGE}\nQuestion: How long is the crossing?\nAnswer:`;

/** How far our passes are from candle's, on the same file. Every shard's SHA-256 is checked too. */
export async function compareWithReference(
  model: string,
  call: Call,
): Promise<Partial<Record<Part, number>>> {
  const tools = await loadTools();
  const device = (await openCpu(platform, tools)).device();
  const folder = await platform.locate(model, "generator", call);
  const manifest = await fetchManifest(platform, folder, "generator");
  const hashing = { ...platform, readLocalShard: undefined };

  async function read(part: Part) {
    const { shards } = withPart(manifestUrl(folder), manifest, part)[part];
    const file = new Uint8Array(bytesOf(shards));
    let [length, loader] = [0, undefined as Loader | undefined];
    for await (const shard of readShards(hashing, folder, part, shards, call)) {
      if (loader) loader.push(shard);
      else loader = new tools.Loader(device, shard);
      file.set(shard, length);
      length += shard.length;
    }
    return { file, loader: loader as Loader };
  }

  async function compareEmbedder(): Promise<number> {
    const { file, loader } = await read("embedder");
    const embedder = loader.embedder();
    const vector = await embedder.embed(PASSAGE, () => undefined);
    const states = tools.referenceBertStates(file, embedder.tokenize(PASSAGE));
    const pooled = new Float32Array(vector.length);
    states.forEach((value, index) => (pooled[index % pooled.length]! += value));
    return relativeError(
      vector,
      pooled.map((value) => value / Math.hypot(...pooled)),
    );
  }

  async function compareT5(part: Part, { prompts }: Tuning): Promise<number> {
    const { file, loader } = await read(part);
    const generator = loader.generator(prompts);
    const prompt = generator.tokenize(PROMPT);
    const output = Uint32Array.of(0, ...prompt).subarray(0, tools.ReferenceT5.soundPositions());
    const logits = await generator.logits(prompt, output).finally(() => generator.free());
    const reference = new tools.ReferenceT5(file);
    reference.encode(prompt);
    const expected = [...output].flatMap((token) => [...reference.step(token)]);
    reference.free();
    return relativeError(logits, expected);
  }

  (await read("reranker")).loader.reranker().free();
  return {
    generator: await compareT5("generator", manifest.generator),
    ...(manifest.reader && { reader: await compareT5("reader", manifest.reader) }),
    embedder: await compareEmbedder(),
  };
}

function relativeError(found: Float32Array, expected: ArrayLike<number>): number {
  let [error, size] = [0, 0];
  found.forEach((value, index) => {
    const wanted = expected[index] ?? NaN;
    error += (value - wanted) ** 2;
    size += wanted ** 2;
  });
  return error / size;
}
