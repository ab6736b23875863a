import { messageOf, SelfRagError } from "../../error";
import { fetchBytes, remedyFor, withRetries } from "../http";
import type { Bytes, Platform } from "../platform";
import { readArchive } from "./archive";
import { memoryStore, type Store } from "./store";

/** A `.selfrag` file, by one of these. */
export interface ArchivePlace {
  url?: string;
  archive?: Bytes;
}

/** With no name and no file, the library starts empty, in memory. */
export interface LibraryPlace extends ArchivePlace {
  name?: string;
  /** A file's contents may be changed in memory. */
  copy?: boolean;
}

export async function openStore(
  platform: Platform,
  { name, copy, ...file }: LibraryPlace,
  signal: AbortSignal,
): Promise<Store> {
  const store = await (name === undefined
    ? openArchive(platform, file, signal)
    : platform.openStore(name));
  return copy ? { ...store, isReadOnly: false } : store;
}

export async function openArchive(
  platform: Platform,
  { url, archive }: ArchivePlace,
  signal: AbortSignal,
): Promise<Store> {
  const bytes = url === undefined ? archive : await download(platform, url, signal);
  if (!bytes) return memoryStore();
  return { ...memoryStore(readArchive(url ?? "The library", bytes)), isReadOnly: true };
}

async function download(platform: Platform, url: string, signal: AbortSignal): Promise<Bytes> {
  // Left to itself, a browser keeps a file for a tenth of its age without asking the server.
  const init = { signal, cache: "no-cache" } as const;
  return withRetries(() => fetchBytes(platform, url, init), signal).catch((cause: unknown) => {
    const remedy = url.startsWith("file:") ? "Check the location." : remedyFor(cause);
    const message = `Cannot get the library ${url}: ${messageOf(cause)}. ${remedy}`;
    throw new SelfRagError("library_missing", message, { cause });
  });
}
