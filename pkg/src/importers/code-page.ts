import { TextDecoder } from "@exodus/bytes/encoding.js";
import { SelfRagError } from "../error";

const LABELS: Record<number, string> = {
  866: "ibm866",
  932: "shift_jis",
  936: "gbk",
  949: "euc-kr",
  950: "big5",
  1200: "utf-16le",
  10000: "macintosh",
  10007: "x-mac-cyrillic",
  20127: "ascii",
  20866: "koi8-r",
  21866: "koi8-u",
  50220: "iso-2022-jp",
  50221: "iso-2022-jp",
  51932: "euc-jp",
  51949: "euc-kr",
  54936: "gb18030",
  65001: "utf-8",
};

/** Decodes bytes in one of Windows' numbered charsets, as RTF and Outlook name them. */
export function decodeCodePage(bytes: Uint8Array, page: number): string {
  const isIso = page > 28590 && page <= 28606;
  const label = LABELS[page] ?? (isIso ? `iso-8859-${page - 28590}` : `windows-${page}`);
  try {
    return new TextDecoder(label, { fatal: true }).decode(bytes);
  } catch {
    throw new SelfRagError(
      "unsupported_file",
      `its text cannot be decoded from code page ${page}. Save it as DOCX or PDF.`,
    );
  }
}
