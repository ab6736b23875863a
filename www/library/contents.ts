/** Where each kind of library keeps its documents. */
import type { SelfRag } from "selfrag";
import { database } from "../records";
import { fetchFresh } from "../site";
import type { Library } from "./libraries";

export interface Contents {
  place: string | Blob;
  /** The package changes a `.selfrag` file only in memory, so an imported one is saved whole. */
  save?: (rag: SelfRag) => Promise<void>;
}

export async function locateContents({ kind, id, name }: Library): Promise<Contents> {
  if (kind === "site") return { place: await fetchFresh(id, (file) => file.blob()) };
  if (kind !== "imported") return { place: id };

  const archive = await (await database).get("archives", id);
  if (!archive) throw new Error(`The browser has cleared “${name}”. Import it again.`);
  let { revision } = archive;
  async function save(rag: SelfRag) {
    const file = await rag.export();
    const { store, done } = (await database).transaction("archives", "readwrite");
    if ((await store.get(id))?.revision !== revision) {
      throw new Error(`Another tab has changed “${name}”. Reload, and make this change again.`);
    }
    await Promise.all([store.put({ file, revision: revision + 1 }, id), done]);
    revision++;
  }
  return {
    place: archive.file,
    save: async (rag) => await navigator.locks.request(id, () => save(rag)),
  };
}

export async function keepArchive(id: string, file: Blob): Promise<void> {
  await (await database).put("archives", { file, revision: 0 }, id);
}

/** Needs no model, and works on a library too damaged to open. */
export async function eraseContents(id: string): Promise<void> {
  const records = await database;
  await records.delete("archives", id);
  await records.delete("originals", IDBKeyRange.bound([id], [id, []]));
  const root = await navigator.storage.getDirectory().catch(() => undefined);
  await root?.removeEntry(`selfrag-${id}`, { recursive: true }).catch((error: DOMException) => {
    if (error.name !== "NotFoundError") throw error;
  });
}

/** Keeps a PDF beside its text, so that a citation can lead to the page as it was printed. */
export async function keepOriginal(library: string, document: string, input?: unknown) {
  const isPdf = input instanceof Blob && (await input.slice(0, 5).text()) === "%PDF-";
  const records = await database;
  if (!isPdf) return records.delete("originals", [library, document]);
  // With this type a browser never runs the file as a page.
  await records.put("originals", new Blob([input], { type: "application/pdf" }), [
    library,
    document,
  ]);
}

export async function findOriginal(library: string, document: string): Promise<Blob | undefined> {
  return (await database).get("originals", [library, document]);
}
