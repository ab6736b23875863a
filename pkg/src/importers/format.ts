import type { SourceFile } from "./document";

export type Format = "pdf" | "docx" | "epub" | "html" | "markdown" | "csv" | "text";

const FORMATS: [Format, extensions: string[], mediaTypes: string[]][] = [
  ["html", ["html", "htm", "xhtml"], ["text/html", "application/xhtml+xml"]],
  ["markdown", ["md", "markdown", "mdown", "mdx"], ["text/markdown", "text/x-markdown"]],
  ["csv", ["csv", "tsv"], ["text/csv", "text/tab-separated-values"]],
  ["pdf", ["pdf"], ["application/pdf"]],
  ["epub", ["epub"], ["application/epub+zip"]],
  ["docx", ["docx"], ["application/vnd.openxmlformats-officedocument.wordprocessingml.document"]],
  ["text", ["txt"], []],
];

/** What the bytes prove comes first, then the media type, the extension, and what they suggest. */
export function formatOf({ name, bytes, mediaType }: SourceFile): Format {
  const start = String.fromCharCode(...bytes.subarray(0, 256));
  const type = mediaType?.split(";")[0]?.trim().toLowerCase() ?? "";
  const extension = extensionOf(name);
  const [stated] =
    FORMATS.find(([, , mediaTypes]) => mediaTypes.includes(type)) ??
    FORMATS.find(([, extensions]) => extensions.includes(extension)) ??
    [];

  if (start.startsWith("%PDF-")) return "pdf";
  if (start.startsWith("PK\x03\x04")) {
    return stated === "epub" || start.includes("application/epub+zip") ? "epub" : "docx";
  }
  return stated ?? (/^(\xEF\xBB\xBF)?\s*<(!doctype html|html)\b/i.test(start) ? "html" : "text");
}

function extensionOf(name: string): string {
  const path = /^https?:\/\//i.test(name) ? name.replace(/[?#].*/s, "") : name;
  return /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "";
}
