import { mkdir, readFile } from "node:fs/promises";
import path from "node:path";
import { readArchive } from "../engine/library/archive";
import { storageError } from "../engine/library/store";
import { invalid } from "../error";
import { hasCode, writeAtomically } from "../node/files";
import { addDocuments, findDocuments, type FindOptions, type Found } from "./documents";
import { type ModelOptions, withSelfRag } from "./open";
import { say } from "./progress";

export async function indexCommand(
  paths: string[],
  options: ModelOptions & FindOptions & { out?: string; to?: string; prune?: boolean },
) {
  const { out, to = "" } = options;
  if (!out && !to) throw invalid("Say where to write: --out FILE.selfrag, or --to postgres://...");
  const documents = await findDocuments(paths, options);
  if (out) await writeLibrary(documents, out, options);
  else await (await import("./index-database")).writeDatabase(documents, to, options);
}

/** Embeds only what is new or changed, and drops what is no longer among `documents`. */
export async function writeLibrary(documents: Found[], out: string, options: ModelOptions) {
  const fail = (cause: unknown): never => {
    throw storageError(out, cause, hasCode(cause, "ENOSPC", "EDQUOT"));
  };
  const held = await readFile(out).catch((cause) =>
    hasCode(cause, "ENOENT") ? null : fail(cause),
  );
  // A file that is no library is refused by name, and never overwritten.
  if (held?.length) readArchive(out, held);
  await mkdir(path.dirname(out), { recursive: true }).catch(fail);

  const library = held?.length ? new Blob([held]) : undefined;
  await withSelfRag({ ...options, library }, async (rag) => {
    const { added, unchanged, skipped } = await addDocuments(rag, documents);
    const wanted = new Set(documents.map(({ id }) => id));
    const gone = (await rag.documents()).filter(({ id }) => !wanted.has(id));
    for (const { id } of gone) await rag.remove(id);
    const archive = await rag.export();
    await writeAtomically(out, new Uint8Array(await archive.arrayBuffer())).catch(fail);

    const { library } = await rag.status();
    const changes = `${added} indexed, ${unchanged} unchanged, ${gone.length} dropped, ${skipped} skipped`;
    say(`${out}: ${library.documents} documents, ${library.passages} passages (${changes}).`);
  });
}
