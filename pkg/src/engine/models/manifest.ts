import { messageOf, SelfRagError } from "../../error";
import { fetchBytes, Refusal, remedyFor, withRetries } from "../http";
import type { Bytes, Part, Platform, Shard } from "../platform";

export const MODEL_FORMAT = 1;
export const MAX_SHARD_BYTES = 25 * 1024 * 1024;

export type { Shard };

/** What a tier's manifest says of its model. The rest is for the loop, whose `Tuning` reads it. */
export interface Tuning {
  tier: string;
  prompts: object;
}

export interface Parts {
  generator: Tuning & { shards: Shard[] };
  /** A larger model that reads after the generator. */
  reader: Tuning & { shards: Shard[] };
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

export function bytesOf(shards: Shard[]): number {
  return shards.reduce((sum, { bytes }) => sum + bytes, 0);
}

export function manifestUrl(folder: string): string {
  return new URL("manifest.json", folder).href;
}

export async function fetchManifest<P extends Part>(
  platform: Pick<Platform, "fetch">,
  folder: string,
  part: P,
  signal?: AbortSignal,
): Promise<Manifest & Record<P, Parts[P]>> {
  const url = manifestUrl(folder);
  const get = () => fetchBytes(platform, url, { signal, cache: "no-cache" });
  const bytes = await withRetries(get, signal).catch((cause: unknown) => {
    throw unavailable(url, cause);
  });
  return withPart(url, parseManifest(url, bytes), part);
}

/** Whoever opens a file can mend it. A site's visitor cannot. */
export function unavailable(url: string, cause: unknown): SelfRagError {
  const remedy = url.startsWith("file:")
    ? 'Check the location, which must hold what "selfrag model pack" wrote.'
    : remedyFor(cause);
  const message = `Cannot get the model's ${url}: ${messageOf(cause)}. ${remedy}`;
  return new SelfRagError("model_unavailable", message, { cause });
}

export function corrupt(url: string, fault: string): SelfRagError {
  const remedy = url.startsWith("file:")
    ? "Pack or copy the model again."
    : "Try again, and if that fails, tell whoever runs the site.";
  return new SelfRagError("model_corrupt", `${url} ${fault}. ${remedy}`);
}

export function parseManifest(url: string, bytes: Bytes): Manifest {
  let manifest: Manifest;
  try {
    manifest = Object(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    throw unavailable(url, new Refusal("it is not JSON"));
  }
  if (typeof manifest.format === "number" && manifest.format > MODEL_FORMAT) {
    const message = `${url} is in format ${manifest.format}, from a newer selfrag. Upgrade selfrag.`;
    throw new SelfRagError("model_corrupt", message);
  }
  for (const part of partsOf(manifest)) withPart(url, manifest, part);
  return manifest;
}

export function withPart<P extends Part>(url: string, manifest: Manifest, part: P) {
  const shards = manifest[part]?.shards;
  if (!Array.isArray(shards) || shards.length === 0 || !shards.every(isShard)) {
    throw corrupt(url, `lists no ${part}`);
  }
  return manifest as Manifest & Record<P, Parts[P]>;
}

function isShard(shard: Shard | null): boolean {
  const { file = "", bytes = 0, sha256 = "" } = shard ?? {};
  const isSized = Number.isInteger(bytes) && bytes > 0 && bytes <= MAX_SHARD_BYTES;
  const isText = typeof file === "string" && typeof sha256 === "string";
  return isSized && isText && /^\w[\w.-]*$/.test(file) && /^[\da-f]{64}$/.test(sha256);
}
