import type { Call } from "../../protocol";
import { resuming, sha256 } from "../http";
import type { Bytes, Platform } from "../platform";
import { isSealed, seal, SEAL_BYTES } from "./seal";
import { corrupt, type Shard, unavailable } from "./manifest";

/** Gives each shard in order, checked. The next is fetched meanwhile. */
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
      // The cache is read while a shard is taken in. A second download would only slow the first.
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
    yield bytes.subarray(0, -SEAL_BYTES);
    release(bytes);
  }
}

/** The shard, and then room for its seal. */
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
    const bytes = new Uint8Array(shard.bytes + SEAL_BYTES);
    let length = 0;
    for await (const chunk of chunks) {
      bytes.set(chunk, length);
      length += chunk.length;
      release(chunk);
      report(kept ? "download" : "load", length);
    }
    return bytes;
  };
  const matches = async (bytes: Bytes) =>
    (await sha256(bytes.subarray(0, shard.bytes))) === shard.sha256;
  const keep = async (bytes: Bytes) => {
    await kept?.put(shard.sha256, seal(bytes, shard));
    return bytes;
  };
  const obtain = async () => {
    const held = await kept?.get(shard.sha256);
    // Release 0.1.0 kept shards with no seal.
    const isBare = held?.length === shard.bytes;
    if (held && (isBare ? await matches(held) : isSealed(held, shard))) {
      report("load", shard.bytes);
      if (!isBare) return held;
      const bytes = new Uint8Array(shard.bytes + SEAL_BYTES);
      bytes.set(held);
      release(held);
      return keep(bytes);
    }
    if (held) await kept?.delete(shard.sha256);
    const bytes = await download().catch((cause: unknown) => {
      throw unavailable(url, cause);
    });
    if (!(await matches(bytes))) throw corrupt(url, "is damaged: it does not match its hash");
    return keep(bytes);
  };
  return kept ? kept.exclusive(shard.sha256, obtain) : obtain();
}

/** Frees the bytes now where the engine can. A collector would let most of a model pile up. */
function release(bytes: Bytes): void {
  const buffer = bytes.buffer as { transfer?(length: number): void };
  if (bytes.length === bytes.buffer.byteLength) buffer.transfer?.(0);
}
