import { unzipSync } from "fflate";
import { SelfRagError } from "../error";
import { MAX_TEXT_BYTES, MEGABYTE } from "./limits";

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
  if (total > MAX_TEXT_BYTES) {
    throw new SelfRagError(
      "too_large",
      `its text unzips to over the limit of ${MAX_TEXT_BYTES / MEGABYTE} MB. Split it into parts.`,
    );
  }
  return unzipSync(bytes, { filter: ({ name }) => wanted(name) });
}
