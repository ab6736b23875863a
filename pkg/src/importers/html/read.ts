import { TextDecoder } from "@exodus/bytes/encoding-lite.js";
import sniffEncoding from "html-encoding-sniffer";
import { SelfRagError } from "../../error";
import { checked } from "../decode";
import type { ImportedDocument, SourceFile } from "../document";
import { loaded } from "../faults";
import type { Pace } from "../pace";
import { readTree } from "./content";
import { parseHtml } from "./parse";

const MULTI_BYTE = /^(big5|euc|gb|iso-2022|shift_jis)/i;
/** XHTML's `<title/>`, which as HTML would take in the rest of the page. */
const SELF_CLOSED = /<(title|script|style|textarea|iframe|a)(\s[^<>]*)?\/>/gi;

export async function read(file: SourceFile, pace: Pace): Promise<ImportedDocument> {
  const html = await decode(file);
  const isXml = /\.xhtml$/i.test(file.name) || file.mediaType?.includes("xhtml");
  const page = await parseHtml(isXml ? html.replace(SELF_CLOSED, "<$1$2></$1>") : html, pace);
  return readTree(page, pace);
}

async function decode({ bytes, mediaType }: SourceFile): Promise<string> {
  const encoding = sniffEncoding(bytes, {
    transportLayerEncodingLabel: /charset="?([^\s";]+)/i.exec(mediaType ?? "")?.[1],
    defaultEncoding: "UTF-8",
  });
  // This adds its tables to the decoder. They are large, and few pages need them.
  if (MULTI_BYTE.test(encoding)) await loaded(import("@exodus/bytes/encoding.js"), encoding);
  try {
    // Node's own TextDecoder misreads windows-1252, and differs from browsers on others.
    return checked(new TextDecoder(encoding, { fatal: true }).decode(bytes));
  } catch {
    throw new SelfRagError(
      "unsupported_file",
      `it is not ${encoding} text, and declares no other charset. Save it as UTF-8, or name its charset in <meta charset>.`,
    );
  }
}
