import { openAsBlob } from "node:fs";
import { open } from "node:fs/promises";
import { readInput } from "../../engine/library/input";
import { hasCode } from "../../node/files";
import { platform } from "../../node/platform";
import { type Closed, type Found, whyClosed } from "./find";

/** A document's bytes, or why they cannot be had. Nothing, if it was deleted since it was listed. */
export async function load(
  { source, location }: Found,
  signal = new AbortController().signal,
): Promise<Blob | Closed | undefined> {
  try {
    // A Blob is named by its id, and has a type. The URL of an index page has no extension.
    if (location instanceof URL) {
      const { bytes, mediaType } = await readInput(platform, { url: location.href }, signal);
      return new Blob([bytes], { type: mediaType });
    }
    // `openAsBlob` would not say why it fails.
    await (await open(location)).close();
    if (source.endsWith("/")) return await openAsBlob(location, { type: "text/html" });
    return new File([await openAsBlob(location)], source);
  } catch (error) {
    signal.throwIfAborted();
    if (hasCode(error, "too_large")) throw error;
    if (hasCode(error, "ENOENT")) return undefined;
    return { source, why: whyClosed((error as Error).cause ?? error) };
  }
}
