import { messageOf, SelfRagError } from "../../error";
import { checkStatus, withRetries } from "../http";
import type { Part, Platform } from "../platform";

export const MODEL_FORMAT = 1;
export const MAX_SHARD_BYTES = 25 * 1024 * 1024;

export interface Shard {
  file: string;
  bytes: number;
  sha256: string;
}

export interface Thresholds {
  retrieve: number;
  relevance: number;
  support: number;
  enough: number;
}

/** What a tier's manifest says of its model. Without a calibration, nothing is ever sure. */
export interface Tuning {
  tier: string;
  prompts: object;
  thresholds: Thresholds;
  calibration?: object;
}

/** How many passages a second reader may read, and the confidence that leaves it nothing to do. */
export interface Rereading {
  passages: number;
  settled: number;
}

export interface Parts {
  generator: Tuning & { shards: Shard[] };
  /** A larger model that reads after the generator. */
  reader: Tuning & Rereading & { shards: Shard[] };
  /** Vectors are compared only with those of the same `id`. */
  embedder: { id: string; shards: Shard[] };
  reranker: { id: string; shards: Shard[] };
}

/** A packed folder's `manifest.json`. */
export type Manifest = { format: number } & Partial<Parts>;

export function partsOf(manifest: Manifest): Part[] {
  const parts: Part[] = ["embedder", "reranker", "generator", "reader"];
  return parts.filter((part) => manifest[part]);
}

export function shardsOf(manifest: Manifest): Shard[] {
  return partsOf(manifest).flatMap((part) => manifest[part]?.shards ?? []);
}

/** The server's manifest, or the one that was last seen if the server cannot be reached. */
export async function fetchManifest<P extends Part>(
  platform: Pick<Platform, "fetch" | "downloads">,
  folder: string,
  part: P,
  signal?: AbortSignal,
): Promise<Manifest & Record<P, Parts[P]>> {
  const url = new URL("manifest.json", folder).href;
  const kept = url.startsWith("file:") ? undefined : platform.downloads;
  const get = () => platform.fetch(url, { signal, cache: "no-cache" }).then(checkStatus);
  const bytes = await get()
    .catch(async () => {
      const last = await kept?.get(url);
      return last ? new Response(last) : withRetries(get, signal);
    })
    .then(async (response) => new Uint8Array(await response.arrayBuffer()))
    .catch((cause: unknown) => {
      throw unavailable(url, cause);
    });
  const manifest = parse(url, new TextDecoder().decode(bytes), part);
  await kept?.put(url, bytes);
  return manifest;
}

export function unavailable(url: string, cause: unknown): SelfRagError {
  const remedy = 'Check the location, which must hold what "selfrag model pack" wrote.';
  const message = `Cannot get the model's ${url}: ${messageOf(cause)}. ${remedy}`;
  return new SelfRagError("model_unavailable", message, { cause });
}

function parse<P extends Part>(url: string, text: string, part: P): Manifest & Record<P, Parts[P]> {
  let manifest: Manifest & Record<P, Parts[P]>;
  try {
    manifest = Object(JSON.parse(text));
  } catch {
    throw unavailable(url, "it is not JSON");
  }
  if (typeof manifest.format === "number" && manifest.format > MODEL_FORMAT) {
    const message = `${url} is in format ${manifest.format}, from a newer selfrag. Upgrade selfrag.`;
    throw new SelfRagError("model_corrupt", message);
  }
  const shards = manifest[part]?.shards;
  if (!Array.isArray(shards) || shards.length === 0 || !shards.every(isShard)) {
    throw new SelfRagError("model_corrupt", `${url} lists no ${part}. Pack the model again.`);
  }
  return manifest;
}

function isShard(shard: Shard | null): boolean {
  const { file = "", bytes = 0, sha256 = "" } = shard ?? {};
  const isSized = Number.isInteger(bytes) && bytes > 0 && bytes <= MAX_SHARD_BYTES;
  const isText = typeof file === "string" && typeof sha256 === "string";
  return isSized && isText && /^\w[\w.-]*$/.test(file) && /^[\da-f]{64}$/.test(sha256);
}
