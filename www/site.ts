/** What this site offers: its `site.json`, and the files that it names. */
import type { Library } from "./storage/schema";
import { messageOf } from "./words";

const SITE_CACHE = "selfrag-site";
/** How long a server may stay silent, with a last copy to use and without. */
const PATIENCE_MS = { withCopy: 4000, alone: 30_000 };

type Manifest = Record<string, { shards?: { bytes: number; sha256: string }[] } | null>;

export interface Tier {
  name: string;
  bytes: number;
  /** Their hashes. */
  shards: string[];
}

interface Description {
  tiers: string[];
  libraries?: { name: string; file: string; questions?: string[] }[];
}

class Missing extends Error {}

export async function readSite(): Promise<{ tiers: Tier[]; libraries: Library[] }> {
  const description = await fetchFresh("site.json", (it) => it.json() as Promise<Description>);
  const urlOf = (name: string) => `${folderOf(name)}manifest.json`;
  const cache = await openCache();
  // A tier that the site lacks has no copy, and must not hold up those that have one.
  const copies = await Promise.all(description.tiers.map((name) => cache?.match(urlOf(name))));
  const found = await Promise.allSettled(
    description.tiers.map((name) =>
      fetchFresh(urlOf(name), async (it) => toTier(name, await it.json()), copies.some(Boolean)),
    ),
  );
  const tiers = found.flatMap((it) => (it.status === "fulfilled" ? it.value : []));
  if (tiers.length === 0) {
    const failures: Error[] = found.flatMap((it) => (it.status === "rejected" ? it.reason : []));
    const folders = description.tiers.map(folderOf).join(" or ");
    throw (
      failures.find(({ cause }) => !(cause instanceof Missing)) ??
      new Error(`This site has no model in ${folders}. Tell whoever runs it.`)
    );
  }
  const libraries = (description.libraries ?? []).map(({ name, file, questions }): Library => {
    return { kind: "site", id: new URL(file, location.href).href, name, questions };
  });
  return { tiers, libraries };
}

export function folderOf(tier: string): string {
  return `models/${encodeURIComponent(tier)}/`;
}

export function toTier(name: string, manifest: Manifest): Tier {
  const shards = Object.values(manifest).flatMap((part) => part?.shards ?? []);
  const bytes = shards.reduce((sum, shard) => sum + shard.bytes, 0);
  return { name, bytes, shards: shards.map(({ sha256 }) => sha256).sort() };
}

/**
 * The server's file, or else the last copy that could be read. This is not left to the service
 * worker, which does not yet see the requests of a first visit.
 */
export async function fetchFresh<T>(
  url: string,
  read: (file: Response) => Promise<T>,
  isSpare = false,
): Promise<T> {
  const cache = await openCache();
  const last = await cache?.match(url);
  try {
    const file = await download(url, last || isSpare ? PATIENCE_MS.withCopy : PATIENCE_MS.alone);
    const result = await read(new Response(file));
    await cache?.put(url, new Response(file)).catch(() => undefined);
    return result;
  } catch (cause) {
    if (last) return read(last);
    const remedy =
      cause instanceof Missing ? "Tell whoever runs this site" : "Check the connection";
    throw new Error(`Cannot get ${url}: ${messageOf(cause)}. ${remedy}.`, { cause });
  }
}

async function openCache(): Promise<Cache | undefined> {
  return globalThis.caches?.open(SITE_CACHE).catch(() => undefined);
}

async function download(url: string, patience: number): Promise<Blob> {
  const silence = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => silence.abort(new Error("the server stopped answering")), patience);
  };
  try {
    wait();
    const response = await fetch(url, { cache: "no-cache", signal: silence.signal });
    if (!response.ok) {
      throw new (response.status === 404 ? Missing : Error)(
        `the server answered ${response.status}`,
      );
    }
    const watching = new TransformStream({
      transform(chunk, stream) {
        wait();
        stream.enqueue(chunk);
      },
    });
    return await new Response(response.body?.pipeThrough(watching)).blob();
  } catch (error) {
    throw silence.signal.reason ?? error;
  } finally {
    clearTimeout(timer);
  }
}
