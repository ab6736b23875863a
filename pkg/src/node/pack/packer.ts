/** The thread that packs one model. Wasm's memory never shrinks, so it is given back by ending. */
import { readSync } from "node:fs";
import { open, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import { sha256 } from "../../engine/http";
import type { Shard } from "../../engine/models/manifest";
import type { Bytes } from "../../engine/platform";
import { asSelfRagError, type ErrorCode } from "../../error";
import { checksumOf } from "../shards";
import type { Recipe } from "./recipe";
import { loadTools } from "./tools";

/** Small, since a loader holds two at once and a dropped connection costs one. */
const SHARD_BYTES = 8 * 1024 * 1024;

export interface Job {
  recipe: Recipe;
  /** The folders of the hub's files, and of the shards. */
  from: string;
  to: string;
}

export type Report =
  { done: number } | { shards: Shard[] } | { error: { code: ErrorCode; message: string } };

const post = (report: Report) => parentPort?.postMessage(report);

async function quantize({ recipe, from }: Job): Promise<Bytes> {
  const text = (name: string) => readFile(path.join(from, name), "utf8");
  const [config, tokenizer] = [await text("config.json"), await text("tokenizer.json")];
  const weights = await open(path.join(from, "model.safetensors"));
  let done = 0;
  const read = (offset: number, length: number) => {
    const bytes = new Uint8Array(length);
    readSync(weights.fd, bytes, 0, length, offset);
    post({ done: (done += length) });
    return bytes;
  };
  try {
    return (await loadTools()).pack(config, tokenizer, read, recipe.adapter, recipe.bits) as Bytes;
  } finally {
    await weights.close();
  }
}

async function writeShards({ recipe, to }: Job, gguf: Bytes): Promise<Shard[]> {
  const shards: Shard[] = [];
  for (let start = 0; start < gguf.length; start += SHARD_BYTES) {
    const bytes = gguf.subarray(start, start + SHARD_BYTES);
    const hash = await sha256(bytes);
    // With its hash in its name, a shard is never confused with an older one that a CDN kept.
    const file = `${recipe.name}-${String(shards.length).padStart(3, "0")}-${hash.slice(0, 8)}.bin`;
    await writeFile(path.join(to, file), bytes);
    const shard = { file, bytes: bytes.length, sha256: hash };
    shards.push({ ...shard, checksum: checksumOf(bytes, shard) });
  }
  return shards;
}

try {
  post({ shards: await writeShards(workerData, await quantize(workerData)) });
} catch (error) {
  const { code, message } = asSelfRagError(error);
  post({ error: { code, message } });
}
