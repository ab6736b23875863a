import { SelfRagError } from "../error";

export const MEGABYTE = 1024 * 1024;

export const MAX_FILE_BYTES = 256 * MEGABYTE;

/** Of an HTML or RTF file, or the unzipped text of a book or an office file. */
export const MAX_MARKUP_BYTES = 64 * MEGABYTE;
export const MAX_TEXT_BYTES = 32 * MEGABYTE;
export const MAX_MAIL_BYTES = 64 * MEGABYTE;
export const MAX_MARKDOWN_BYTES = 8 * MEGABYTE;

/** Of elements within elements. Browsers stop nesting at the same depth. */
export const MAX_NESTING = 512;
export const MAX_MARKDOWN_NESTING = 100;

// Memory follows the number of pieces in a file more than its bytes.
const MAX_ELEMENTS = 2_000_000;
/** A full Excel sheet fits. */
export const MAX_LINES = 1_100_000;
export const MAX_MARKDOWN_PIECES = 400_000;
/** Of a workbook, with the empty cells between those that are filled. */
export const MAX_CELLS = 5_000_000;
export const MAX_ZIP_ENTRIES = 100_000;
export const MAX_MESSAGES = 20_000;
export const MAX_PDF_PAGES = 10_000;
/** Of one part of a PDF, unpacked. The whole may unpack to as much, and this many times its size. */
export const MAX_PDF_STREAM_BYTES = 64 * MEGABYTE;
export const MAX_PDF_EXPANSION = 100;
export const MAX_PICTURE_PIXELS = 100_000_000;

// Of all that an archive or a mail encloses, at every depth together.
export const MAX_ENCLOSED_FILES = 5_000;
export const MAX_ENCLOSED_BYTES = 1024 * MEGABYTE;
export const MAX_ENCLOSURE_DEPTH = 4;
/** Of the text of a workbook, an archive or a mailbox, which can far exceed the file's size. */
export const MAX_CHARACTERS = 64_000_000;

/** Refuses a file by its size alone, before it is read. */
export function checkFileSize(name: string, bytes: number): void {
  if (bytes <= MAX_FILE_BYTES) return;
  const { code, message } = overLimit(MAX_FILE_BYTES / MEGABYTE, "MB");
  throw new SelfRagError(code, `Cannot read ${name}: ${message}`);
}

export function overLimit(limit: number, unit: string): SelfRagError {
  const amount = `${limit.toLocaleString("en")} ${unit}`;
  return new SelfRagError("too_large", `it is over the limit of ${amount}. Split it into parts.`);
}

export function nestedTooDeeply(limit: number): SelfRagError {
  return new SelfRagError(
    "too_large",
    `it is nested more than ${limit} levels deep. Save it as plain text or PDF.`,
  );
}

export function checkTree(elements: number, depth: number): void {
  if (depth > MAX_NESTING) throw nestedTooDeeply(MAX_NESTING);
  if (elements > MAX_ELEMENTS) throw overLimit(MAX_ELEMENTS, "elements");
}

/** Refuses a text that the global pattern `separator` cuts into more than `limit` pieces. */
export function limitPieces(text: string, separator: RegExp, limit: number, unit: string): void {
  for (let count = 1; separator.test(text); count++) {
    if (count > limit) throw overLimit(limit, unit);
  }
}
