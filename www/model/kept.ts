/** The models that this browser holds whole, which start with no network. */
import { signal } from "@preact/signals";
import { folderOf, type Tier, toTier } from "../site";
import { tellTabs } from "../storage/tabs";

/** The package's cache: each shard under its hash, and each manifest under its URL. */
const CACHE = "selfrag-models";

export const kept = signal<Tier[]>([]);

export function isSameModel(one?: Tier, other?: Tier): boolean {
  return one?.name === other?.name && String(one?.shards) === String(other?.shards);
}

export function isKept(tier: Tier): boolean {
  return kept.value.some((it) => isSameModel(it, tier));
}

export async function surveyModels(): Promise<void> {
  try {
    const { keys, stored } = await readCache();
    const isWhole = ({ shards }: Tier) => shards.every((hash) => keys.has(hash));
    kept.value = [...stored].flatMap(([url, it]) => (url === urlOf(it) && isWhole(it) ? it : []));
  } catch {
    // A private window may have no cache.
    kept.value = [];
  }
}

/** Tiers share their embedder and reranker, so what another manifest lists stays. */
export async function removeModel(tier: Tier): Promise<void> {
  const { cache, keys, stored } = await readCache();
  stored.delete(urlOf(tier));
  const needed = new Set([...stored.values()].flatMap(({ shards }) => shards));
  for (const name of [urlOf(tier), ...tier.shards.filter((hash) => !needed.has(hash))]) {
    const key = keys.get(name);
    if (key) await cache.delete(key);
  }
  await surveyModels();
  tellTabs("models");
}

export async function removeAllModels(): Promise<void> {
  await caches.delete(CACHE);
  kept.value = [];
  tellTabs("models");
}

async function readCache() {
  const cache = await caches.open(CACHE);
  const nameOf = ({ url }: Request) => decodeURIComponent(url.replace(/.*\//, ""));
  const keys = new Map((await cache.keys()).map((key) => [nameOf(key), key]));
  const stored = new Map<string, Tier>();
  for (const [url, key] of keys) {
    const [, name] = /([^/]*)\/manifest\.json$/.exec(url) ?? [];
    const manifest = name && (await cache.match(key));
    if (manifest) stored.set(url, toTier(decodeURIComponent(name), await manifest.json()));
  }
  return { cache, keys, stored };
}

function urlOf({ name }: Tier): string {
  return new URL(`${folderOf(name)}manifest.json`, location.href).href;
}
