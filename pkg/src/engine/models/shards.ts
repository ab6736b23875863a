import type { Call } from "../../protocol";
import { resuming, sha256 } from "../http";
import type { Bytes, Platform } from "../platform";
import { corrupt, type Shard, unavailable } from "./manifest";

/** Gives each shard in order, checked against its hash. The next is fetched meanwhile. */
export async function* readShards(
  platform: Platform,
  folder: string,
  name: string,
  shards: Shard[],
  { signal, notify }: Call,
): AsyncGenerator<Bytes> {
  const total = shards.reduce((sum, shard) => sum + shard.bytes, 0);
  let [before, shown, ahead] = [0, -1, 1];
  const read = (shard: Shard) => {
    const start = before;
    before += shard.bytes;
    const bytes = readShard(platform, folder, shard, signal, (stage, length) => {
      // The cache is read while a hash is worked out. A second download would only slow the first.
      ahead = stage === "load" ? 2 : 1;
      // Shards that are read at once report in any order, but progress never runs backwards.
      if (start + length > shown) notify({ stage, name, done: (shown = start + length), total });
    });
    bytes.catch(() => undefined);
    return bytes;
  };
  const [unread, reading] = [[...shards], [] as Promise<Bytes>[]];
  const readAhead = () => reading.push(...unread.splice(0, ahead - reading.length).map(read));
  readAhead();
  for (let next; (next = reading.shift());) {
    const bytes = await next;
    signal.throwIfAborted();
    readAhead();
    yield bytes;
    release(bytes);
  }
}

async function readShard(
  platform: Platform,
  folder: string,
  shard: Shard,
  signal: AbortSignal,
  report: (stage: "download" | "load", bytes: number) => void,
): Promise<Bytes> {
  const url = new URL(shard.file, folder).href;
  const kept = url.startsWith("file:") ? undefined : platform.downloads;
  const download = async () => {
    // The shard is kept under its hash, so the browser's own cache would only hold it twice.
    const chunks = resuming(platform, url, { end: shard.bytes }, { signal, cache: "no-store" });
    const bytes = new Uint8Array(shard.bytes);
    let length = 0;
    for await (const chunk of chunks) {
      bytes.set(chunk, length);
      length += chunk.length;
      release(chunk);
      report(kept ? "download" : "load", length);
    }
    return bytes;
  };
  const obtain = async () => {
    const held = await kept?.get(shard.sha256);
    if (held && (await sha256(held)) === shard.sha256) {
      report("load", held.length);
      return held;
    }
    if (held) await kept?.delete(shard.sha256);
    const bytes = await download().catch((cause: unknown) => {
      throw unavailable(url, cause);
    });
    if ((await sha256(bytes)) !== shard.sha256) {
      throw corrupt(url, "is damaged: it does not match its hash");
    }
    await kept?.put(shard.sha256, bytes);
    return bytes;
  };
  return kept ? kept.exclusive(shard.sha256, obtain) : obtain();
}

/** Frees the bytes now where the engine can. A collector would let most of a model pile up. */
function release(bytes: Bytes): void {
  const buffer = bytes.buffer as { transfer?(length: number): void };
  if (bytes.length === bytes.buffer.byteLength) buffer.transfer?.(0);
}
