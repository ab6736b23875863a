import { messageOf, SelfRagError } from "../../error";
import type { Enclosure, ImportedDocument, SourceFile, Unread } from "../document";
import { checkSpent } from "../enclosed";
import { MAX_MESSAGES, overLimit } from "../limits";
import { NotLoaded } from "../faults";
import { type Pace, silently } from "../pace";
import { Letters } from "./letters";
import { parseMime, withLineFeeds } from "./mime";

const [LINE_FEED, F, QUOTE_MARK] = [0x0a, 0x46, 0x3e];
/** With a header after it, since not every program escapes a body's "From ". */
const SEPARATOR = /^From (\S+ .*\d\d:\d\d.*|- ?.*|)\r?\n(?=[\w-]+:)/;
const UNWANTED_LABEL = /(^|,) ?(Trash|Spam|Drafts?)(,|$)/i;
/** Thunderbird leaves a deleted mail in the file, with this flag, until the folder is compacted. */
const EXPUNGED = 0x0008;

export async function read(
  { bytes }: SourceFile,
  pace: Pace,
  enclosure: Enclosure,
): Promise<ImportedDocument> {
  const messages = await messagesOf(withLineFeeds(bytes), pace);
  const letters = new Letters(enclosure, silently(pace));
  const unread: Unread[] = [];
  let unwanted = 0;
  for (const [i, pieces] of messages.entries()) {
    const name = `message ${i + 1}`;
    try {
      const message = await parseMime(new Blob(pieces));
      const isDeleted = parseInt(message.header("x-mozilla-status"), 16) & EXPUNGED;
      if (isDeleted || UNWANTED_LABEL.test(message.header("x-gmail-labels"))) unwanted++;
      else await letters.add(message, name);
    } catch (error) {
      if (error instanceof NotLoaded) throw error;
      checkSpent(enclosure.spent);
      const damage = `it is damaged (${messageOf(error)}). Export it again.`;
      unread.push({ part: name, reason: error instanceof SelfRagError ? error.message : damage });
    }
    await pace(i + 1, messages.length);
  }
  if (unwanted > 0) {
    const part = `${unwanted} message${unwanted === 1 ? "" : "s"}`;
    unread.push({
      part,
      reason: "it is deleted, spam or a draft. Add it by itself to have it read.",
    });
  }
  const { blocks, unread: parts } = await letters.finish();
  return { blocks, unread: [...unread, ...parts] };
}

/** Each message as its pieces, without the ">" that escapes a line which opens with "From ". */
async function messagesOf(bytes: Uint8Array<ArrayBuffer>, pace: Pace): Promise<BlobPart[][]> {
  const messages: BlobPart[][] = [];
  const textAt = (at: number, length: number) =>
    String.fromCharCode(...bytes.subarray(at, at + length));
  let [kept, lines] = [0, 0];
  const cut = (at: number, length: number) => {
    messages.at(-1)?.push(bytes.subarray(kept, at));
    kept = at + length;
  };
  for (let at = bytes.indexOf(F); at >= 0; at = bytes.indexOf(LINE_FEED, at) + 1 || -1) {
    const separator =
      bytes[at] === F && textAt(at, 5) === "From " && SEPARATOR.exec(textAt(at, 400));
    if (separator) {
      cut(at, separator[0].length);
      if (messages.push([]) > MAX_MESSAGES) throw overLimit(MAX_MESSAGES, "messages");
    } else if (bytes[at] === QUOTE_MARK && /^>+From /.test(textAt(at, 16))) cut(at, 1);
    if (++lines % 10_000 === 0) await pace();
  }
  cut(bytes.length, 0);
  return messages;
}
