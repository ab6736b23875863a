import { mkdir, readFile } from "node:fs/promises";
import path from "node:path";
import { readArchive } from "../engine/library/archive";
import { storageError } from "../engine/library/store";
import { SelfRag } from "../index";
import { hasCode, writeAtomically } from "../node/files";
import { addDocuments, findDocuments } from "./documents";
import { say, showProgress } from "./progress";

/** Embeds only what is new or changed, and drops what is no longer among `paths`. */
export async function indexCommand(
  paths: string[],
  options: { out: string; model: string; threads?: number },
) {
  const { out, model } = options;
  const fail = (cause: unknown): never => {
    throw storageError(out, cause, hasCode(cause, "ENOSPC", "EDQUOT"));
  };
  const documents = await findDocuments(paths);
  const held = await readFile(out).catch((cause) =>
    hasCode(cause, "ENOENT") ? null : fail(cause),
  );
  // A file that is no library is refused by name, and never overwritten.
  if (held?.length) readArchive(out, held);
  await mkdir(path.dirname(out), { recursive: true }).catch(fail);

  const library = held?.length ? new Blob([held]) : undefined;
  const rag = await SelfRag.open({
    model,
    threads: options.threads,
    library,
    preload: false,
    onProgress: showProgress,
  });
  try {
    const { added, unchanged, skipped } = await addDocuments(rag, documents);
    const wanted = new Set(documents.map(({ id }) => id));
    const gone = (await rag.documents()).filter(({ id }) => !wanted.has(id));
    for (const { id } of gone) await rag.remove(id);
    await writeAtomically(out, new Uint8Array(await (await rag.export()).arrayBuffer())).catch(
      fail,
    );

    const { library } = await rag.status();
    const changes = `${added} indexed, ${unchanged} unchanged, ${gone.length} dropped, ${skipped} skipped`;
    say(`${out}: ${library.documents} documents, ${library.passages} passages (${changes}).`);
  } finally {
    await rag.close();
  }
}
