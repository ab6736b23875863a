import type { Bytes, DownloadCache } from "../engine/platform";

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

async function keys(): Promise<string[]> {
  const requests = (await withCache((cache) => cache.keys())) ?? [];
  return requests.map(({ url }) => decodeURIComponent(url.slice(toUrl("").length)));
}

/** Into a buffer that is used again, it takes a third of the time of `arrayBuffer`. */
async function read(response: Response, room?: Bytes): Promise<Bytes> {
  let reader: ReadableStreamBYOBReader | undefined;
  try {
    reader = room && response.body?.getReader({ mode: "byob" });
  } catch {
    // Older browsers have no such reader.
  }
  if (!room || !reader) return new Uint8Array(await response.arrayBuffer());
  let length = 0;
  while (length < room.length) {
    const { value, done }: ReadableStreamReadResult<Bytes> = await reader.read(
      room.subarray(length),
    );
    room = new Uint8Array(value!.buffer);
    if (done) break;
    length += value.length;
  }
  await reader.cancel();
  return room.subarray(0, length);
}

export const downloads: DownloadCache = {
  keys,
  has: (wanted) => keys().then((held) => wanted.map((key) => held.includes(key))),
  get: (key, room) =>
    withCache(async (cache) => {
      const kept = await cache.match(toUrl(key));
      return kept && read(kept, room);
    }),
  put: (key, bytes) => withCache((cache) => cache.put(toUrl(key), new Response(bytes))),
  delete: (key) => withCache(async (cache) => void (await cache.delete(toUrl(key)))),
  exclusive: async (key, work) => await navigator.locks.request(`selfrag download ${key}`, work),
};
