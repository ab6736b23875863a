/** Where each kind of library keeps its documents. */
import { type OpenOptions, SelfRag, type SelfRagError } from "selfrag";
import { anyModel } from "../model/model";
import { fetchFresh } from "../site";
import { allOf, database, PER_LIBRARY } from "../storage/records";
import type { Library } from "../storage/schema";
import { holdLibrary, tellTabs, whenLibraryIsFree } from "../storage/tabs";

export async function openContents({ kind, id }: Library, options: OpenOptions): Promise<SelfRag> {
  if (kind === "site") {
    return SelfRag.open({ ...options, library: await fetchFresh(id, (file) => file.blob()) });
  }
  const rag = await SelfRag.open({ ...options, library: id }).catch((error: SelfRagError) => {
    if (error.code !== "storage_unavailable") throw error;
    return SelfRag.open(options);
  });
  try {
    await navigator.locks.request(`selfrag-app unpacking ${id}`, () => unpackArchive(id, rag));
    return rag;
  } catch (error) {
    await rag.close();
    throw error;
  }
}

/** Opens a library apart from the one on show, and with no model loaded for it. */
export async function withContents<T>(library: Library, use: (rag: SelfRag) => Promise<T>) {
  const release = await holdLibrary(library.id);
  try {
    const rag = await openContents(library, await anyModel());
    return await use(rag).finally(() => rag.close());
  } finally {
    release();
  }
}

/** Format 1 kept an imported library as its file, which stays until the library is stored whole. */
async function unpackArchive(id: string, rag: SelfRag): Promise<void> {
  const records = await database.catch(() => undefined);
  const archive = await records?.get("archives", id);
  if (!archive) return;
  const { documents, storage } = (await rag.status()).library;
  if (documents === 0) await rag.import(archive.file);
  if (storage !== "memory") await records?.delete("archives", id);
}

/** Waits until no tab has it open. Needs no model, and works on a library too damaged to open. */
export function eraseContents(id: string, isDoomed = async () => true): Promise<void> {
  return whenLibraryIsFree(id, async () => {
    if (!(await isDoomed())) return;
    await SelfRag.erase(id).catch((error: SelfRagError) => {
      if (error.code !== "storage_unavailable") throw error;
    });
    const stores = [...PER_LIBRARY, "archives", "turns", "libraries"] as const;
    const erasing = (await database).transaction(stores, "readwrite");
    const turns = erasing.objectStore("turns");
    const doomed = (await turns.getAll()).filter(({ library }) => library === id);
    await Promise.all([
      ...doomed.map((turn) => turns.delete(turn.id)),
      ...PER_LIBRARY.map((name) => erasing.objectStore(name).delete(allOf(id))),
      erasing.objectStore("archives").delete(id),
      erasing.objectStore("libraries").delete(id),
      erasing.done,
    ]);
    tellTabs("turns");
  });
}

/** Erases what a deletion or an import left when it was cut short. */
export async function eraseUnlisted(): Promise<void> {
  const records = await database;
  const unlisted = (await records.getAll("libraries")).filter((it) => it.isUnlisted);
  await Promise.all(
    unlisted.map(({ id }) =>
      // Another tab may be importing it, and finish meanwhile.
      eraseContents(id, async () => Boolean((await records.get("libraries", id))?.isUnlisted)),
    ),
  );
}
