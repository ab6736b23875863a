/**
 * Bounds what a PDF unpacks to, whatever its filters and encryption. pdf.js has no such setting, so
 * the build makes its decoders call `countUnpacked` before they take memory (`tools/pdf-assets.js`).
 */
import { SelfRagError } from "../../error";
import { Queue } from "../../queue";
import { MAX_PDF_EXPANSION, MAX_PDF_STREAM_BYTES, MEGABYTE } from "../limits";

/** The count is shared, so files take turns. */
const turns = new Queue();
let allowance = Infinity;

export function countUnpacked(added: number, streamSize: number): void {
  allowance = streamSize > MAX_PDF_STREAM_BYTES ? -1 : allowance - added;
  check();
}

/** pdf.js passes over a stream that fails, so `read` must call `check` after each step. */
export function withUnpackingLimit<T>(fileSize: number, read: (check: () => void) => Promise<T>) {
  return turns.run(() => {
    allowance = MAX_PDF_STREAM_BYTES + MAX_PDF_EXPANSION * fileSize;
    return read(check);
  });
}

function check(): void {
  if (allowance >= 0) return;
  const limit = `${MAX_PDF_STREAM_BYTES / MEGABYTE} MB`;
  throw new SelfRagError(
    "too_large",
    `unpacked, it is over the limit of ${limit} for one part, or ${limit} and ${MAX_PDF_EXPANSION} times its size in all. Print it to a new PDF, or split it.`,
  );
}
