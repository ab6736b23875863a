/** The files, folders and URLs of a command line. */
import { openAsBlob } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import path from "node:path";
import picomatch from "picomatch";
import { pathOf } from "../element/links";
import { domainOf } from "../engine/library/records";
import { asSelfRagError, invalid, messageOf, SelfRagError } from "../error";
import type { AddOptions, Progress } from "../index";
import { exists, hasCode } from "../node/files";
import { say, showShare } from "./progress";

/** Hidden files, Office's lock files, libraries, and what package managers fetch. */
const PASSED_OVER = /^\.|^~\$|\.selfrag$|^node_modules$|^__MACOSX$/;
/** What a built site holds beside its pages. Much of it would read as text. */
const SITE_FURNITURE =
  /\.([cm]?js|css|map|json|xml|xsl|rss|atom|webmanifest|wasm|bin|gz|br|inv|svg|png|jpe?g|gif|webp|avif|ico|woff2?|[ot]tf|eot|mp[34]|webm)$|^(404\.html|robots\.txt|_sources|_headers|_redirects|CNAME)$/i;
/** These are about one file. Any other failure would strike the next file too. */
const FILE_FAULTS = ["unreadable_file", "unsupported_file", "too_large", "invalid_input"];

export interface Found {
  id: string;
  /** Relative to the folder that was given, or the URL at which a site serves it. */
  source: string;
  domain?: string;
  location: string | URL;
}

export interface FindOptions {
  /** Patterns for paths within a folder that was given. */
  exclude?: string[];
  /** Where the folders that were given are served. */
  baseUrl?: string;
}

/** Opening a path that does not exist would make an empty library there. */
export async function checkLibrary(library?: string): Promise<void> {
  if (library && !/^https?:\/\//i.test(library) && !(await exists(library))) {
    throw new SelfRagError(
      "library_missing",
      `There is no ${library}. "selfrag index" writes one.`,
    );
  }
}

/** `output` is the command's own folder, which may lie among the documents. */
export async function findDocuments(
  paths: string[],
  { exclude = [], baseUrl }: FindOptions = {},
  output?: string,
): Promise<Found[]> {
  const base = baseUrl === undefined ? undefined : parseBase(baseUrl);
  const isExcluded = picomatch(exclude.filter(Boolean).map((it) => it.replace(/\/$/, "")));
  const found = new Map<string, Found>();
  const seen = new Set(output && (await exists(output)) ? [await realpath(output)] : []);
  let isSite = false;

  function keep(location: string, relative: string): void {
    const source = base ? new URL(pathOf(relative), base).href : relative;
    // Two folders may each hold a README.md.
    const id = found.has(source) ? path.resolve(location) : source;
    found.set(id, { id, source, domain: domainOf(relative), location });
  }

  async function visit(location: string, source: string, isGiven: boolean): Promise<void> {
    try {
      const [info, real] = [await stat(location), await realpath(location)];
      if (seen.has(real)) return;
      seen.add(real);
      if (!info.isDirectory()) {
        if (!info.isFile()) throw new Error("it is not a regular file");
        return keep(location, source);
      }
      const names = (await readdir(location)).sort();
      if (isGiven) isSite = base !== undefined || names.includes("index.html");
      for (const name of names) {
        const inner = isGiven ? name : `${source}/${name}`;
        if (PASSED_OVER.test(name) || isExcluded(inner)) continue;
        if (isSite && SITE_FURNITURE.test(name)) continue;
        await visit(path.join(location, name), inner, false);
      }
    } catch (cause) {
      const why = hasCode(cause, "ENOENT") ? "there is no such file or folder" : messageOf(cause);
      if (isGiven) throw new SelfRagError("unreadable_file", `Cannot read ${location}: ${why}.`);
      say(`Skipped. Cannot read ${location}: ${why}.`);
    }
  }

  for (const given of paths) {
    const isUrl = /^https?:\/\//i.test(given) && URL.canParse(given);
    if (isUrl) found.set(given, { id: given, source: given, location: new URL(given) });
    else await visit(given, path.basename(given), true);
  }
  if (found.size === 0) {
    throw new SelfRagError("unreadable_file", `There is no file in ${paths.join(", ")}.`);
  }
  return [...found.values()];
}

function parseBase(text: string): URL {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) {
    throw invalid(`--base-url is "${text}". Give a whole URL, such as https://example.com/docs/.`);
  }
  const base = new URL(text);
  base.pathname = base.pathname.replace(/\/?$/, "/");
  return base;
}

interface Adder {
  add(file: Blob | URL, options: AddOptions): Promise<{ unchanged: boolean }>;
}

/** A file that cannot be read is reported, and the others go on. */
export async function addDocuments(rag: Adder, documents: Found[]) {
  const counts = { added: 0, unchanged: 0, skipped: 0 };
  for (const [index, document] of documents.entries()) {
    try {
      const onProgress = (progress: Progress) => showShare(progress, index, documents.length);
      const options = { id: document.id, domain: document.domain, onProgress };
      const { unchanged } = await rag.add(await toInput(document), options);
      counts[unchanged ? "unchanged" : "added"]++;
    } catch (error) {
      const { code, message } = asSelfRagError(error);
      if (!FILE_FAULTS.includes(code) || documents.length === 1) throw error;
      say(`Skipped. ${message}`);
      counts.skipped++;
    }
  }
  if (counts.skipped === documents.length) {
    throw new SelfRagError("unreadable_file", "None of the documents could be read.");
  }
  return counts;
}

async function toInput({ id, source, location }: Found): Promise<Blob | URL> {
  if (location instanceof URL) return location;
  try {
    // The URL of an index page has no extension to give its format. A Blob is named by its id.
    if (id.endsWith("/")) return await openAsBlob(location, { type: "text/html" });
    return new File([await openAsBlob(location)], source);
  } catch (cause) {
    throw new SelfRagError("unreadable_file", `Cannot read ${source}: ${messageOf(cause)}.`);
  }
}
