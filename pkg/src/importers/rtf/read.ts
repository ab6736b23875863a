import { tidy } from "../blocks";
import type { ImportedDocument, SourceFile } from "../document";
import { blocksOf } from "../office/flow";
import { withLetterhead } from "../office/letterhead";
import { type Pace, silently } from "../pace";
import { RtfReader } from "./reader";
import { sourceOf, tokensOf } from "./tokens";

const TOKENS_A_STEP = 1000;

export async function read(
  { bytes }: Pick<SourceFile, "bytes">,
  pace: Pace,
): Promise<ImportedDocument> {
  const source = sourceOf(bytes);
  const reader = new RtfReader();
  let count = 0;
  for (const token of tokensOf(source.slice(source.indexOf("{\\rtf")))) {
    reader.take(token);
    if (!reader.isWithinDocument) break;
    if (++count % TOKENS_A_STEP === 0) await pace(token.end, source.length);
  }
  const unread = reader.omissions.unread();
  if (reader.isWithinDocument) {
    reader.take({ kind: "close", end: source.length });
    unread.push({ part: "its end", reason: "the file is cut short. Save or download it again." });
  }
  const blocks = await blocksOf(reader.body.finish(), silently(pace));
  const margins = await blocksOf(reader.margins, silently(pace));
  return { title: tidy(reader.title), blocks: withLetterhead(blocks, margins), unread };
}
