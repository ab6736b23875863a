import type { DownloadCache } from "../engine/platform";

/** A private window may have no cache and a full disk no room, and the model still loads. */
async function withCache<T>(use: (cache: Cache) => Promise<T>): Promise<T | undefined> {
  try {
    return await use(await caches.open("selfrag-models"));
  } catch {
    return undefined;
  }
}

/** The Cache API takes only http URLs as keys. This one is never fetched. */
function toUrl(key: string): string {
  return `https://selfrag.invalid/${encodeURIComponent(key)}`;
}

export const downloads: DownloadCache = {
  has: async (key) => Boolean(await withCache((cache) => cache.match(toUrl(key)))),
  async keys() {
    const requests = (await withCache((cache) => cache.keys())) ?? [];
    return requests.map(({ url }) => decodeURIComponent(url.slice(toUrl("").length)));
  },
  get: (key) =>
    withCache(async (cache) => {
      const kept = await cache.match(toUrl(key));
      return kept && new Uint8Array(await kept.arrayBuffer());
    }),
  put: (key, bytes) => withCache((cache) => cache.put(toUrl(key), new Response(bytes))),
  delete: (key) => withCache(async (cache) => void (await cache.delete(toUrl(key)))),
  exclusive: async (key, work) => await navigator.locks.request(`selfrag download ${key}`, work),
};
