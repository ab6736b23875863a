/** What stays out of a folder, a bundle, an archive and a mail. A file added by name is read. */
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import type { SourceFile } from "./document";

export type Privacy = "hidden" | "secret" | "draft" | "code or data";

/**
 * No list of secrets is ever whole, so this lists what people write for reading. Formats that have
 * no importer are here too, so that they are refused by name.
 */
const DOCUMENT_EXTENSIONS = new Set(
  `pdf epub mobi djvu xps html htm xhtml mht mhtml md markdown mdown mkd mdx qmd rmd
  txt text rst adoc asciidoc org tex textile wiki pod srt vtt csv tsv
  docx docm dotx doc odt ott rtf pages wpd xlsx xlsm xltx xlsb xls ods ots numbers
  pptx pptm ppsx potx ppt odp eml emlx mbox mbx msg zip png jpg jpeg tif tiff heic`.split(/\s+/),
);
const BARE_DOCUMENT =
  /^(readme|licen[cs]e|copying|notices?|authors|change(s|log)|contributing|install|news|notes?|todo|faq|mbox)$/i;
/** Also Office's lock files, and what package managers fetch. */
const HIDDEN = /^\.(?!\.?$)|^~\$|^(node_modules|__MACOSX)$/;
/** Secrets, as people and their tools save them. `reset-password.txt` is not one. */
const SECRET_LIST =
  /(^password|\.env|(^|[^a-z])(passwords|passwd|secrets|credentials|(access|api|client|private|secret)[ _-]?(key|token|secret)s?|(recovery|backup)[ _-]?codes?|id_(rsa|dsa|ecdsa|ed25519)))[^a-z]*(\.(txt|text|csv|tsv|xlsx?|ods|json|ya?ml))?$/i;
const KEY_FILE = /\.(pem|key|p12|pfx|jks|ppk|kdbx)(\.txt)?$/i;
/** With the key's own lines: a manual may show the armour around a placeholder. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,12}PRIVATE KEY( BLOCK)?-----[^]{0,160}?\n *[A-Za-z\d+/]{40}/;

const FRONT_MATTER = /^\s*(---|\+\+\+)\w*[ \t]*\r?\n([^]*?)\n(?:\1|\.\.\.)|^(\{[^]*?\n\})/;
const UNPUBLISHED =
  /^(?:"?|[ \t{]+")(?:(?:draft|private)"? *[:=]\s*["']?(?:true|yes|on)|publish(?:ed)?"? *[:=]\s*["']?(?:false|no|off))["']?[ \t]*(?:[,#]|$)/im;

/** How much of a file `privacyOfText` needs. */
export const HEAD_BYTES = 64 * 1024;

/** `name` is a file's name, or its path within a folder or an archive. */
export function isPrivate(name: string): boolean {
  return privacyOfName(name) !== undefined;
}

export function isHidden(name: string): boolean {
  return HIDDEN.test(name);
}

export function privacyOfName(name: string): Privacy | undefined {
  const parts = name.split(/[/\\]/);
  const file = parts.at(-1) ?? "";
  if (parts.some(isHidden)) return "hidden";
  if (SECRET_LIST.test(file) || KEY_FILE.test(file)) return "secret";
  if (parts.includes("_drafts")) return "draft";
  const extension = /\.(\w+)$/.exec(file)?.[1]?.toLowerCase() ?? "";
  if (!DOCUMENT_EXTENSIONS.has(extension) && !BARE_DOCUMENT.test(file)) return "code or data";
  return undefined;
}

/** What only a file's first lines show: a key under a harmless name, or a page marked as a draft. */
export function privacyOfText({ bytes }: Pick<SourceFile, "bytes">): Privacy | undefined {
  const head = new TextDecoder(getBOMEncoding(bytes) ?? "utf-8").decode(
    bytes.subarray(0, HEAD_BYTES),
  );
  // A ZIP may hold its files as they are, and each is judged by itself.
  if (head.startsWith("PK\x03\x04")) return undefined;
  if (PRIVATE_KEY.test(head)) return "secret";
  const [, , fields, json] = FRONT_MATTER.exec(head) ?? [];
  return UNPUBLISHED.test(fields ?? json ?? "") ? "draft" : undefined;
}
