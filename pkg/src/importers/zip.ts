import { unzipSync } from "fflate";
import { MAX_MARKUP_BYTES, MEGABYTE, overLimit } from "./limits";

/**
 * The entries whose names are `wanted`. Their stated sizes are summed before anything is
 * inflated, and fflate writes no more of an entry than its stated size.
 */
export function unzip(
  bytes: Uint8Array,
  wanted: (name: string) => boolean,
): Record<string, Uint8Array> {
  let total = 0;
  unzipSync(bytes, {
    filter({ name, size, originalSize }) {
      if (wanted(name)) total += Math.max(size, originalSize);
      return false;
    },
  });
  if (total > MAX_MARKUP_BYTES) throw overLimit(MAX_MARKUP_BYTES / MEGABYTE, "MB of unzipped text");
  return unzipSync(bytes, { filter: ({ name }) => wanted(name) });
}
