import type { Call } from "../../protocol";
import { resuming, sha256 } from "../http";
import type { Bytes, Platform } from "../platform";
import { isSealed, seal, SEAL_BYTES } from "./seal";
import { bytesOf, corrupt, type Shard, unavailable } from "./manifest";

/** Gives each shard in order, checked, and good until the next is taken. That is fetched meanwhile. */
export async function* readShards(
  platform: Platform,
  folder: string,
  name: string,
  shards: Shard[],
  { signal, notify }: Call,
): AsyncGenerator<Bytes> {
  const total = bytesOf(shards);
  let [before, shown, ahead] = [0, -1, 1];
  // Fresh memory costs more than reading into it does.
  const spare: Bytes[] = [];
  const read = (shard: Shard) => {
    const start = before;
    before += shard.bytes;
    const size = shard.bytes + SEAL_BYTES;
    const room = spare[0]?.length === size ? spare.shift()! : new Uint8Array(size);
    const bytes = readShard(platform, folder, shard, room, signal, (stage, length) => {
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
    spare.push(bytes);
  }
  spare.forEach(release);
}

/** The shard and then its seal, in the memory of `room` where it can. */
async function readShard(
  platform: Platform,
  folder: string,
  shard: Shard,
  room: Bytes,
  signal: AbortSignal,
  report: (stage: "download" | "load", bytes: number) => void,
): Promise<Bytes> {
  const url = new URL(shard.file, folder).href;
  const kept = url.startsWith("file:") ? undefined : platform.downloads;
  const download = async () => {
    // The shard is kept under its hash, so the browser's own cache would only hold it twice.
    const chunks = resuming(platform, url, { end: shard.bytes }, { signal, cache: "no-store" });
    let length = 0;
    for await (const chunk of chunks) {
      room.set(chunk, length);
      length += chunk.length;
      release(chunk);
      report(kept ? "download" : "load", length);
    }
  };
  const matches = async () => (await sha256(room.subarray(0, shard.bytes))) === shard.sha256;
  const loaded = (bytes: Bytes) => {
    report("load", shard.bytes);
    return bytes;
  };
  const obtain = async () => {
    if (await platform.readLocalShard?.(url, shard, room)) return loaded(room);
    const held = await kept?.get(shard.sha256, room);
    if (held && isSealed(held, shard)) {
      release(room);
      return loaded(held);
    }
    const isDetached = room.length === 0;
    if (isDetached)
      room = new Uint8Array(held?.buffer ?? new ArrayBuffer(shard.bytes + SEAL_BYTES));
    // Release 0.1.0 kept shards with no seal.
    const isBare = held?.length === shard.bytes;
    if (isBare) room.set(held);
    if (isBare && (await matches())) loaded(room);
    else {
      if (held) await kept?.delete(shard.sha256);
      await download().catch((cause: unknown) => {
        throw unavailable(url, cause);
      });
      if (!(await matches())) throw corrupt(url, "is damaged: it does not match its hash");
    }
    await kept?.put(shard.sha256, seal(room, shard));
    return room;
  };
  return kept ? kept.exclusive(shard.sha256, obtain) : obtain();
}

/** Frees the bytes now where the engine can. A collector would let most of a model pile up. */
function release(bytes: Bytes): void {
  const buffer = bytes.buffer as { transfer?(length: number): void };
  if (bytes.length && bytes.length === bytes.buffer.byteLength) buffer.transfer?.(0);
}
