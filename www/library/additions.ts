/** Adds documents one at a time, once the model is there. */
import { signal } from "@preact/signals";
import type { AddOptions, DocumentInput, Progress } from "selfrag";
import { openLibrary, refresh, type Session, session, until, whenOpen } from "../model/session";
import { toast, warn } from "../ui/notices";
import { count, messageOf } from "../words";
import { keepOriginal } from "./contents";
import { FIRST_OWN, isUsers, library } from "./libraries";

/** Listing a large library after each of many small files would take longer than adding them. */
const LIST_EVERY_MS = 1000;

/** A document that is read only when its turn comes. */
export interface Addition extends Pick<AddOptions, "id" | "metadata"> {
  name: string;
  read(): DocumentInput | Promise<DocumentInput>;
}

/** The first is the one being added. The library cannot be switched while there are any. */
export const additions = signal<Addition[]>([]);
export const progress = signal<Progress>();
let cancelling = new AbortController();

addEventListener("beforeunload", (event) => {
  if (session.value && additions.value.length > 0) event.preventDefault();
});

export function fromFile(file: File): Addition {
  return { name: file.webkitRelativePath || file.name, read: () => file };
}

/** A folder's `.git` or `.DS_Store` is no document. */
export function isHidden(name: string): boolean {
  return name.startsWith(".");
}

/** A user's documents go into a library of the user's, never the sample or a ready-made one. */
export async function addDocuments(more: Addition[]): Promise<void> {
  if (more.length === 0) return toast("There were no files to add.");
  if (!isUsers(library.value)) {
    await until(() => additions.value.length === 0);
    if (!isUsers(library.value)) openLibrary(FIRST_OWN.id);
  }
  enqueue(more);
}

export function enqueue(more: Addition[]): void {
  const isIdle = additions.value.length === 0;
  additions.value = additions.value.concat(more);
  if (isIdle) void drain();
}

export function cancelAdditions(): void {
  additions.value = additions.value.slice(0, 1);
  cancelling.abort();
}

async function drain(): Promise<void> {
  let [added, listedAt] = [0, -Infinity];
  for (let next; (next = additions.value[0]);) {
    const { signal } = (cancelling = new AbortController());
    try {
      await add(next, await whenOpen(signal), signal);
      added++;
    } catch (error) {
      // Most messages name the file already.
      const message = messageOf(error);
      if (!signal.aborted) warn(message.includes(next.name) ? message : `${next.name}: ${message}`);
    }
    const isLast = additions.value.length === 1;
    if (added && isLast) {
      await save().catch((error) => {
        added = 0;
        warn(error);
      });
    }
    if (isLast || performance.now() - listedAt > LIST_EVERY_MS) {
      await refresh();
      listedAt = performance.now();
    }
    progress.value = undefined;
    additions.value = additions.value.slice(1);
  }
  if (added) toast(`Added ${count(added, "document")} to “${library.value.name}”.`);
}

async function add({ read, id, metadata }: Addition, opened: Session, signal: AbortSignal) {
  const input = await read();
  const onProgress = (it: Progress) => (progress.value = it);
  const document = await opened.rag.add(input, { id, metadata, signal, onProgress });
  // Without its original a document still answers, and opens as text.
  await keepOriginal(opened.library, document.id, input).catch(() => undefined);
}

export async function removeDocument(id: string): Promise<void> {
  const opened = session.value;
  if (!opened) return;
  await opened.rag.remove(id);
  await keepOriginal(opened.library, id).catch(() => undefined);
  await save().finally(refresh);
}

async function save(): Promise<void> {
  await session.value?.save?.(session.value.rag);
}
