import { messageOf, SelfRagError } from "../../error";
import { checkStatus, withRetries } from "../http";
import type { Bytes, Platform } from "../platform";
import { readArchive } from "./archive";
import { memoryStore, type Store } from "./store";

/** At most one is given. With none, the library starts empty, in memory. */
export interface LibraryPlace {
  name?: string;
  url?: string;
  archive?: Bytes;
}

export async function openStore(
  platform: Platform,
  { name, url, archive }: LibraryPlace,
  signal: AbortSignal,
): Promise<Store> {
  if (name !== undefined) return platform.openStore(name);
  if (url === undefined) return memoryStore(archive && readArchive("The library", archive));
  const get = async () => checkStatus(await platform.fetch(url, { signal })).arrayBuffer();
  const bytes = await withRetries(get, signal).catch((cause: unknown) => {
    const message = `Cannot get the library ${url}: ${messageOf(cause)}. Check the location.`;
    throw new SelfRagError("library_missing", message, { cause });
  });
  return memoryStore(readArchive(url, new Uint8Array(bytes)));
}
