import type { Enclosure, ImportedDocument, SourceFile } from "../document";
import { type Pace, silently } from "../pace";
import { readOne } from "./letters";
import { parseMime, withLineFeeds } from "./mime";

/** A byte-order mark, empty lines, or the count of bytes with which Apple Mail opens its `.emlx`. */
const OPENING = /^(?:\xEF\xBB\xBF)?\s*(?:(\d+) *\r?\n)?/;

export async function read(
  { bytes }: SourceFile,
  pace: Pace,
  enclosure: Enclosure,
): Promise<ImportedDocument> {
  const [{ length }, count] = OPENING.exec(String.fromCharCode(...bytes.subarray(0, 64)))!;
  const message = await parseMime(
    withLineFeeds(bytes.subarray(length, count ? length + Number(count) : undefined)),
  );
  return readOne(message, silently(pace), enclosure);
}
