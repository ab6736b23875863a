import { messageOf, SelfRagError } from "../../error";
import type { SourceFile } from "../../importers/document";
import { checkFileSize } from "../../importers/limits";
import { readBody, request, sha256 } from "../http";
import type { Bytes, Platform } from "../platform";

/** A server may have to make the document first. */
const SILENCE_MS = 60_000;

type File = SourceFile & { bytes: Bytes };

export type Input = { url: string } | (Omit<File, "name"> & { name?: string });

export async function readInput(
  platform: Platform,
  input: Input,
  signal: AbortSignal,
): Promise<File & { hash: string }> {
  const file = "url" in input ? await download(platform, input.url, signal) : input;
  const hash = await sha256(file.bytes);
  return { ...file, name: file.name ?? `document-${hash.slice(0, 8)}`, hash };
}

async function download(platform: Platform, url: string, signal: AbortSignal): Promise<File> {
  // A local file's folders say nothing to a reader, and an exported library would show them.
  const name = url.startsWith("file:") ? decodeURIComponent(url.replace(/.*\//, "")) : url;
  try {
    const response = await request(platform, url, { signal }, SILENCE_MS);
    const body = await readBody(response, (length) => checkFileSize(name, length), SILENCE_MS);
    const bytes = new Uint8Array(await body.arrayBuffer());
    return { name, bytes, mediaType: response.headers.get("content-type") ?? undefined };
  } catch (cause) {
    if (cause instanceof SelfRagError) throw cause;
    const message = `Cannot read ${url}: ${messageOf(cause)}. Check the location.`;
    throw new SelfRagError("unreadable_file", message, { cause });
  }
}
