import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import sniffEncoding from "html-encoding-sniffer";
import type { ImportedDocument, SourceFile } from "../document";
import type { Pace } from "../pace";
import { readPage } from "./page";

export function read({ bytes, mediaType }: SourceFile, pace: Pace): Promise<ImportedDocument> {
  const encoding = sniffEncoding(bytes, {
    transportLayerEncodingLabel: /charset="?([^\s";]+)/i.exec(mediaType ?? "")?.[1],
    defaultEncoding: "UTF-8",
  });
  // Node's own TextDecoder misreads windows-1252, and differs from browsers on others.
  return readPage(legacyHookDecode(bytes, encoding), pace);
}
