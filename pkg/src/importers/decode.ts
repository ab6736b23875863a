import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { SelfRagError } from "../error";

/** The colour codes in a saved log, and the padding of a fixed-width export. */
// eslint-disable-next-line no-control-regex
const UNPRINTED = /\x1B\[[\d;]{0,20}m|\0/g;

/** Text has hardly any. Other data, such as UTF-16 with no mark, may be valid UTF-8 by chance. */
// eslint-disable-next-line no-control-regex
const CONTROL = /[\x01-\x06\x0E-\x19]|(?<!\0)\0(?!\0)/g;

/** UTF-8, or UTF-16 with a byte-order mark, as text with Unix line ends. */
export function decodeText(bytes: Uint8Array): string {
  try {
    const text = new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
    return asPrinted(checked(text));
  } catch {
    throw new SelfRagError(
      "unsupported_file",
      "it is not UTF-8 text, nor in another format that is read. Save it as UTF-8 (in Excel, as XLSX or CSV UTF-8) or as PDF.",
    );
  }
}

/** Throws, as a decoder does, if what was decoded is not text. */
export function checked(text: string): string {
  const start = text.slice(0, 4096);
  if (start.split(CONTROL).length > 2 + start.length / 20) throw new TypeError();
  return text;
}

export function asPrinted(text: string): string {
  return text.replace(/\r\n?/g, "\n").replace(UNPRINTED, "");
}
