import { fetchManifest } from "../../engine/models/manifest";
import { readShards } from "../../engine/models/shards";
import type { Part } from "../../engine/platform";
import { openCpu } from "../../engine/wasm";
import type { Call } from "../../protocol";
import { platform } from "../platform";
import { loadTools } from "./pack";

/** Both sides round their activations, each in its own way. */
export const TOLERANCE = 0.01;

const PASSAGE = "The ferry leaves the north pier at 7:40, and the crossing takes fifty minutes.";
const PROMPT = `${PASSAGE}\nQuestion: How long is the crossing?\nAnswer:`;

/** How far our passes are from candle's, on the same file. Every shard's hash is checked too. */
export async function compareWithReference(
  model: string,
  call: Call,
): Promise<Record<"generator" | "embedder", number>> {
  const tools = await loadTools();
  const device = (await openCpu(platform, tools)).device();
  async function read<P extends Part>(part: P) {
    const folder = await platform.locate(model, part, call);
    const manifest = (await fetchManifest(platform, folder, part))[part];
    const shards: Buffer[] = [];
    for await (const shard of readShards(platform, folder, part, manifest.shards, call)) {
      shards.push(Buffer.from(shard));
    }
    const file = Buffer.concat(shards);
    return { file, manifest, loader: new tools.Loader(device, file) };
  }

  const bert = await read("embedder");
  const embedder = bert.loader.embedder();
  const vector = await embedder.embed(PASSAGE, () => undefined);
  const states = tools.referenceBertStates(bert.file, embedder.tokenize(PASSAGE));
  const pooled = new Float32Array(vector.length);
  states.forEach((value, index) => (pooled[index % pooled.length]! += value));
  const unit = pooled.map((value) => value / Math.hypot(...pooled));

  const t5 = await read("generator");
  const generator = t5.loader.generator(t5.manifest.prompts);
  const prompt = generator.tokenize(PROMPT);
  const output = Uint32Array.of(0, ...prompt).subarray(0, tools.ReferenceT5.soundPositions());
  const reference = new tools.ReferenceT5(t5.file);
  reference.encode(prompt);
  const expected = [...output].flatMap((token) => [...reference.step(token)]);
  const logits = await generator.logits(prompt, output);
  return { generator: relativeError(logits, expected), embedder: relativeError(vector, unit) };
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
