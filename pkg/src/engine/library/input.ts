import { messageOf, SelfRagError } from "../../error";
import type { SourceFile } from "../../importers/document";
import { checkFileSize } from "../../importers/limits";
import { readBody, request, sha256 } from "../http";
import type { Bytes, Platform } from "../platform";

/** A server may have to make the document first. */
const SILENCE_MS = 60_000;

interface File extends SourceFile {
  bytes: Bytes;
  /** Where it lies on this machine. */
  path?: string;
  /** It was picked by itself, so its name has no folder. */
  isAlone?: boolean;
}

export type ReadFile = File & { hash: string };

export type Input = { url: string } | (Omit<File, "name"> & { name?: string });

export async function readInput(
  platform: Platform,
  input: Input,
  signal: AbortSignal,
): Promise<ReadFile> {
  const file = "url" in input ? await download(platform, input.url, signal) : input;
  const hash = await sha256(file.bytes);
  return { ...file, name: file.name ?? `document-${hash.slice(0, 8)}`, hash };
}

export function nameOf(input: Input): string | undefined {
  if (!("url" in input)) return input.name;
  // A local file's folders say nothing to a reader, and an exported library would show them.
  return pathOf(input.url)?.replace(/.*\//s, "") ?? input.url;
}

function pathOf(url: string): string | undefined {
  return url.startsWith("file:") ? decodeURIComponent(new URL(url).pathname) : undefined;
}

async function download(platform: Platform, url: string, signal: AbortSignal): Promise<File> {
  const name = nameOf({ url }) ?? url;
  try {
    const response = await request(platform, url, { signal, cache: "no-cache" }, SILENCE_MS);
    const body = await readBody(response, (length) => checkFileSize(name, length), SILENCE_MS);
    const bytes = new Uint8Array(await body.arrayBuffer());
    const mediaType = response.headers.get("content-type") ?? undefined;
    return { name, bytes, mediaType, path: pathOf(url) };
  } catch (cause) {
    if (cause instanceof SelfRagError) throw cause;
    const message = `Cannot read ${url}: ${messageOf(cause)}. Check the location.`;
    throw new SelfRagError("unreadable_file", message, { cause });
  }
}
