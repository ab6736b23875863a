/** A removed document is hidden at once, and erased when the offer to undo that ends. */
import { computed, signal } from "@preact/signals";
import type { DocumentInfo } from "selfrag";
import { tellTabs } from "../storage/tabs";
import { toast, warn } from "../ui/notices";
import { withContents } from "./contents";
import { changeLibrary, libraries, libraryId } from "./libraries";
import { keepOriginal } from "./originals";
import { refresh, type Session, session } from "./session";

const UNDO_MS = 8000;

const removed = signal<DocumentInfo[]>([]);
/** What this tab removed, and no tab has erased yet. */
export const undoable = computed(() =>
  removed.value.filter(({ id }) => binnedIn(libraryId.value).includes(id)),
);
let ending: ReturnType<typeof setTimeout> | undefined;

export async function removeDocument(document: DocumentInfo): Promise<void> {
  const opened = session.value;
  if (!opened) return;
  try {
    await changeLibrary(opened.library, ({ binned = [] }) => ({
      binned: [...binned, document.id],
    }));
  } catch {
    // With no room even for that, removing is how room is made.
    await erase(opened, document.id);
    toast(`Removed ${document.source}.`);
    return refresh();
  }
  removed.value = [...undoable.value, document];
  clearTimeout(ending);
  ending = setTimeout(() => emptyBin(opened).catch(warn), UNDO_MS);
}

export async function undoRemovals(): Promise<void> {
  const ids = undoable.value.map(({ id }) => id);
  withdrawOffer();
  await takeFromBin(libraryId.value, ids);
}

export async function emptyBin(opened: Pick<Session, "rag" | "library">): Promise<void> {
  const binned = binnedIn(opened.library);
  if (binned.length === 0) return;
  const isOnShow = opened.library === libraryId.value;
  if (isOnShow) withdrawOffer();
  for (const id of binned) await erase(opened, id);
  if (isOnShow) await refresh();
  await takeFromBin(opened.library, binned);
}

/** Ends what a reload or a change of library left in any bin. */
export async function emptyEveryBin(opened: Session): Promise<void> {
  for (const record of libraries.value.filter(({ binned }) => binned?.length)) {
    if (record.id === opened.library) await emptyBin(opened);
    else await withContents(record, (rag) => emptyBin({ rag, library: record.id }));
  }
}

export function binnedIn(library: string): string[] {
  return libraries.value.find(({ id }) => id === library)?.binned ?? [];
}

export function withdrawOffer(): void {
  clearTimeout(ending);
  removed.value = [];
}

export async function erase({ rag, library }: Pick<Session, "rag" | "library">, id: string) {
  await rag.remove(id);
  await keepOriginal(library, id).catch(() => undefined);
  tellTabs("documents");
}

function takeFromBin(library: string, ids: string[]): Promise<void> {
  return changeLibrary(library, ({ binned = [] }) => ({
    binned: binned.filter((id) => !ids.includes(id)),
  }));
}
