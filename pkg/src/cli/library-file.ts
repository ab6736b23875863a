/** A `.selfrag` file, brought up to date with its documents. */
import { mkdir, readFile, realpath, stat } from "node:fs/promises";
import path from "node:path";
import { readArchive } from "../engine/library/archive";
import { storageError } from "../engine/library/store";
import { SelfRagError } from "../error";
import type { OpenOptions, SelfRag } from "../index";
import { hasCode, writeAtomically } from "../node/files";
import { inTurn } from "./folders/lock";
import { describeCounts, type Counts } from "./folders/report";
import { type ModelOptions, withSelfRag } from "./open";
import { say } from "./progress";

export interface LibraryFile {
  /** A copy in memory. */
  rag: SelfRag;
  isNew: boolean;
  save(): Promise<void>;
  describe(counts: Counts): Promise<void>;
}

/** Runs take turns, and `work` lists the files only then, so that none undoes a later one. */
export async function withLibraryFile<T>(
  out: string,
  options: ModelOptions & Pick<OpenOptions, "signal">,
  work: (file: LibraryFile) => Promise<T>,
): Promise<T> {
  const fail = (cause: unknown): never => {
    throw storageError(out, cause, hasCode(cause, "ENOSPC", "EDQUOT"));
  };
  const unlessMissing = (cause: unknown) => (hasCode(cause, "ENOENT") ? undefined : fail(cause));
  await mkdir(path.dirname(out), { recursive: true }).catch(fail);
  // A link to the library stays a link.
  const file = (await realpath(out).catch(unlessMissing)) ?? out;
  const modified = async () => (await stat(file).catch(unlessMissing))?.mtimeMs;

  return inTurn(file, options.signal, async () => {
    let seen = await modified();
    const held = await readFile(file).catch(unlessMissing);
    // A file that is no library is refused by name, and never overwritten.
    if (held?.length) readArchive(out, held);
    const library = held?.length ? new Blob([held]) : undefined;

    async function save(rag: SelfRag) {
      const bytes = new Uint8Array(await (await rag.export()).arrayBuffer());
      if ((await modified()) !== seen) {
        const message = `Something else changed ${out} meanwhile, so it was left alone. Run this again.`;
        throw new SelfRagError("library_locked", message);
      }
      await writeAtomically(file, bytes).catch(fail);
      seen = await modified();
    }

    async function describe(rag: SelfRag, counts: Counts) {
      const { documents, passages } = (await rag.status()).library;
      say(`${out}: ${documents} documents, ${passages} passages (${describeCounts(counts)}).`);
    }

    const begin = (rag: SelfRag) =>
      work({ rag, isNew: !library, save: () => save(rag), describe: (it) => describe(rag, it) });
    return withSelfRag({ ...options, library }, begin, "none");
  });
}
