/** The files, folders and URLs of a command line. */
import { openAsBlob } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import path from "node:path";
import { asSelfRagError, messageOf, SelfRagError } from "../error";
import type { SelfRag } from "../index";
import { exists, hasCode } from "../node/files";
import { say, showProgress } from "./progress";

/** Hidden files, Office's lock files, libraries, and what package managers fetch. */
const PASSED_OVER = /^\.|^~\$|\.selfrag$|^node_modules$|^__MACOSX$/;
/** These are about one file. Any other failure would strike the next file too. */
const FILE_FAULTS = ["unreadable_file", "unsupported_file", "too_large", "invalid_input"];

export interface Found {
  id: string;
  /** Relative to the folder that was given. */
  source: string;
  location: string | URL;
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

export async function findDocuments(paths: string[]): Promise<Found[]> {
  const found = new Map<string, Found>();
  const seen = new Set<string>();

  async function visit(location: string, source: string, isGiven: boolean): Promise<void> {
    try {
      const [info, real] = [await stat(location), await realpath(location)];
      if (seen.has(real)) return;
      seen.add(real);
      if (!info.isDirectory()) {
        if (!info.isFile()) throw new Error("it is not a regular file");
        // Two folders may each hold a README.md.
        const id = found.has(source) ? path.resolve(location) : source;
        return void found.set(id, { id, source, location });
      }
      for (const name of (await readdir(location)).sort()) {
        if (PASSED_OVER.test(name)) continue;
        await visit(path.join(location, name), isGiven ? name : `${source}/${name}`, false);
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

/** A file that cannot be read is reported, and the others go on. */
export async function addDocuments(rag: SelfRag, documents: Found[]) {
  const counts = { added: 0, unchanged: 0, skipped: 0 };
  for (const document of documents) {
    try {
      const options = { id: document.id, onProgress: showProgress };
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

async function toInput({ source, location }: Found): Promise<File | URL> {
  if (location instanceof URL) return location;
  try {
    return new File([await openAsBlob(location)], source);
  } catch (cause) {
    throw new SelfRagError("unreadable_file", `Cannot read ${source}: ${messageOf(cause)}.`);
  }
}
