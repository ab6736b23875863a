import { SelfRagError } from "../error";
import { hasWebScheme } from "../url";
import type { SourceFile } from "./document";

const OFFICE = "application/vnd.openxmlformats-officedocument";
const OPEN_DOCUMENT = "application/vnd.oasis.opendocument";

/** Each with its extensions and its media types. */
const FORMATS = {
  html: ["html htm xhtml", "text/html application/xhtml+xml"],
  markdown: ["md markdown mdown mkd mdx qmd rmd", "text/markdown text/x-markdown"],
  csv: ["csv tsv", "text/csv text/tab-separated-values"],
  pdf: ["pdf", "application/pdf"],
  epub: ["epub", "application/epub+zip"],
  docx: ["docx docm dotx", `${OFFICE}.wordprocessingml.document`],
  xlsx: ["xlsx xlsm xltx", `${OFFICE}.spreadsheetml.sheet`],
  pptx: ["pptx pptm ppsx potx", `${OFFICE}.presentationml.presentation`],
  odt: ["odt ott", `${OPEN_DOCUMENT}.text`],
  ods: ["ods ots", `${OPEN_DOCUMENT}.spreadsheet`],
  odp: ["odp", `${OPEN_DOCUMENT}.presentation`],
  zip: ["zip", "application/zip"],
  eml: ["eml emlx mht mhtml", "message/rfc822 multipart/related"],
  picture: ["png jpg jpeg", "image/png image/jpeg"],
  text: ["txt", ""],
  // These are told by their first bytes alone.
  rtf: ["", ""],
  mbox: ["", ""],
  msg: ["", ""],
} satisfies Record<string, [string, string]>;

export type Format = keyof typeof FORMATS;

const COMPOUND_FILE = "\xD0\xCF\x11\xE0";
const MAILBOX = /^From (\S+ .*\d\d:\d\d.*|- ?.*|)\n[\w-]+:/;
const HEADER = /^(\d+ *\n)?[\w-]+:.*\n([\w-]+:|[ \t])/;
const MAIL_FIELD = /^(MIME-Version|Message-ID|Received|Return-Path|Delivered-To):/im;

/**
 * What the bytes prove comes first, then the media type, the extension, and what they suggest.
 * Office files and books are ZIP files too: only their parts tell them apart.
 */
export function formatOf(file: SourceFile): Format {
  const start = String.fromCharCode(...file.bytes.subarray(0, 1024));
  const text = start.replace(/^(\xEF\xBB\xBF)?\s*/, "").replace(/\r\n?/g, "\n");
  const stated = statedFormat(file);

  if (start.startsWith("%PDF-")) return "pdf";
  if (start.startsWith("\x89PNG") || start.startsWith("\xFF\xD8\xFF")) return "picture";
  if (start.startsWith("PK\x03\x04")) return "zip";
  if (start.startsWith(COMPOUND_FILE)) return compoundFormat(file, stated);
  if (text.startsWith("{\\rtf")) return "rtf";
  if (MAILBOX.test(text) && (!stated || stated === "eml" || stated === "text")) return "mbox";
  if (stated === "eml") return HEADER.test(text) ? "eml" : "text";
  if (!stated && HEADER.test(text) && MAIL_FIELD.test(text)) return "eml";
  // Web apps export a table as HTML, and call it XLS.
  return stated ?? (/^<(!doctype html|html|table)\b/i.test(text) ? "html" : "text");
}

export function statedFormat({ name, mediaType }: SourceFile): Format | undefined {
  const find = (column: 0 | 1, value = "") =>
    (Object.keys(FORMATS) as Format[]).find(
      (it) => value && FORMATS[it][column].split(" ").includes(value),
    );
  return find(1, mediaType?.split(";")[0]?.trim().toLowerCase()) ?? find(0, extensionOf(name));
}

/** Office keeps Outlook's mail, its old formats and any locked file in one kind of container. */
function compoundFormat({ name, mediaType }: SourceFile, stated: Format | undefined): Format {
  if (extensionOf(name) === "msg" || mediaType?.includes("ms-outlook")) return "msg";
  const isNew = stated === "docx" || stated === "xlsx" || stated === "pptx";
  throw new SelfRagError(
    isNew ? "unreadable_file" : "unsupported_file",
    `it is ${isNew ? "locked with a password, or is " : ""}in Office's old format. Save it as DOCX, XLSX or PPTX${isNew ? " without a password" : ""}.`,
  );
}

function extensionOf(name: string): string {
  const path = hasWebScheme(name) ? name.replace(/[?#].*/s, "") : name;
  return /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "";
}
