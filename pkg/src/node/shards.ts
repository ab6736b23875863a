/** A packed folder on this machine. Its shards' SHA-256 was taken as they were written. */
import { open } from "node:fs/promises";
import type { Shard } from "../engine/models/manifest";
import { checksum } from "../engine/models/seal";
import type { Bytes } from "../engine/platform";

export function checksumOf(bytes: Bytes, shard: Shard): string {
  return Buffer.from(checksum(bytes, shard)).toString("hex");
}

export async function readLocalShard(url: string, shard: Shard, room: Bytes): Promise<boolean> {
  if (!url.startsWith("file:") || !shard.checksum) return false;
  const handle = await open(new URL(url)).catch(() => undefined);
  const read = await handle?.read(room, 0, shard.bytes, 0).catch(() => undefined);
  await handle?.close();
  return read?.bytesRead === shard.bytes && checksumOf(room, shard) === shard.checksum;
}
