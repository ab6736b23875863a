import { readSync } from "node:fs";
import { mkdir, open, readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { lock } from "proper-lockfile";
import { sha256 } from "../../engine/http";
import { type Manifest, MODEL_FORMAT, type Shard } from "../../engine/models/manifest";
import type { Bytes } from "../../engine/platform";
import { instantiate } from "../../engine/wasm";
import type { Call } from "../../protocol";
import { cacheFolder, compile } from "../files";
import { fetchSource } from "./hub";
import type { Recipe } from "./recipe";

/** Small, since a loader holds two at once and a dropped connection costs one. */
const SHARD_BYTES = 8 * 1024 * 1024;

export function loadTools() {
  return instantiate({ compile }, "tools", import("../../../wasm/tools.js"));
}

/** Writes one model's shards into `folder`. Its downloads are kept only under `sources`. */
export async function pack(
  recipe: Recipe,
  folder: string,
  call: Call,
  sources?: string,
): Promise<Manifest> {
  const { config, tokenizer, weights } = await openSource(recipe, call, sources);
  const { name, generator, source } = recipe;
  let gguf: Bytes;
  try {
    const total = source.files["model.safetensors"].bytes;
    let done = 0;
    const read = (offset: number, length: number) => {
      const bytes = new Uint8Array(length);
      readSync(weights.fd, bytes, 0, length, offset);
      call.notify({ stage: "pack", name, done: (done += length), total });
      return bytes;
    };
    gguf = (await loadTools()).pack(config, tokenizer, read, recipe.adapter, recipe.bits) as Bytes;
    call.notify({ stage: "pack", name, done: total, total });
  } finally {
    await weights.close();
  }

  const shards: Shard[] = [];
  for (let start = 0; start < gguf.length; start += SHARD_BYTES) {
    const bytes = gguf.subarray(start, start + SHARD_BYTES);
    const hash = await sha256(bytes);
    // With its hash in its name, a shard is never confused with an older one that a CDN kept.
    const file = `${name}-${String(shards.length).padStart(3, "0")}-${hash.slice(0, 8)}.bin`;
    await writeFile(path.join(folder, file), bytes);
    shards.push({ file, bytes: bytes.length, sha256: hash });
  }
  if (generator) return { format: MODEL_FORMAT, generator: { ...generator, shards } };
  return {
    format: MODEL_FORMAT,
    [name]: { id: `${source.repository}@${source.revision}`, shards },
  };
}

async function openSource({ source }: Recipe, call: Call, sources?: string) {
  const folder = path.join(sources ?? cacheFolder("sources"), source.repository);
  await mkdir(folder, { recursive: true });
  const release = await lock(folder, {
    realpath: false,
    retries: { forever: true, maxTimeout: 1000 },
    // Two writers could spoil a download, but its hash would show that.
    onCompromised: () => undefined,
  });
  try {
    await mkdir(folder, { recursive: true });
    await fetchSource(source, folder, call);
    const text = (name: string) => readFile(path.join(folder, name), "utf8");
    const [config, tokenizer] = [await text("config.json"), await text("tokenizer.json")];
    const weights = await open(path.join(folder, "model.safetensors"));
    // The open file outlives its name.
    if (sources === undefined) await rm(folder, { recursive: true });
    return { config, tokenizer, weights };
  } finally {
    await release().catch(() => undefined);
  }
}
