/** What this site offers: its `site.json`, and the files that it names. */
import type { Library } from "./library/libraries";
import { messageOf } from "./words";

/** How long a server may stay silent before the last copy is used. */
const PATIENCE_MS = 4000;

export interface Tier {
  name: string;
  url: string;
  bytes: number;
}

interface Description {
  tiers: string[];
  libraries?: { name: string; file: string; questions?: string[] }[];
}

export async function readSite(): Promise<{ tiers: Tier[]; libraries: Library[] }> {
  const { tiers, libraries = [] }: Description = await fetchFresh("site.json", (it) => it.json());
  const found = await Promise.all(tiers.map((name) => readTier(name).catch(() => [])));
  if (found.flat().length === 0) {
    const folders = tiers.map((name) => `models/${name}/`).join(" or ");
    throw new Error(`This site has no model in ${folders}. "selfrag model pack" writes one.`);
  }
  return {
    tiers: found.flat(),
    libraries: libraries.map(({ name, file, questions }) => {
      return { kind: "site", id: new URL(file, location.href).href, name, questions };
    }),
  };
}

async function readTier(name: string): Promise<Tier> {
  const url = `models/${encodeURIComponent(name)}/`;
  const manifest: Record<string, { shards?: { bytes: number }[] }> = await fetchFresh(
    `${url}manifest.json`,
    (it) => it.json(),
  );
  const shards = Object.values(manifest).flatMap((part) => part.shards ?? []);
  return { name, url, bytes: shards.reduce((sum, { bytes }) => sum + bytes, 0) };
}

/**
 * The server's file, or else the last copy that could be read. This is not left to the service
 * worker, which does not yet see the requests of a first visit.
 */
export async function fetchFresh<T>(url: string, read: (file: Response) => Promise<T>): Promise<T> {
  const cache = await globalThis.caches?.open("selfrag-site").catch(() => undefined);
  const last = await cache?.match(url);
  const silence = new AbortController();
  const timer = last && setTimeout(() => silence.abort(), PATIENCE_MS);
  try {
    const response = await fetch(url, { cache: "no-cache", signal: silence.signal });
    clearTimeout(timer);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const result = await read(response.clone());
    await cache?.put(url, response).catch(() => undefined);
    return result;
  } catch (cause) {
    if (last) return read(last);
    throw new Error(`Cannot get ${url}: ${messageOf(cause)}.`, { cause });
  }
}
