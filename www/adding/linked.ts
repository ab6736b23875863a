/** A folder on the disk, which the library follows. */
import { signal } from "@preact/signals";
import { erase } from "../library/bin";
import { changeLibrary, chosenLibrary, home, isUsers, library, unused } from "../library/libraries";
import { refresh, type Session, session } from "../library/session";
import { allOf, database, writeFor } from "../storage/records";
import type { LinkedFile, LinkedFolder } from "../storage/schema";
import { toast, warn } from "../ui/notices";
import { messageOf, someOf } from "../words";
import { listShelf } from "./admit";
import { hasPrivateText, isHidden, isPrivatePath, sayLeftOut } from "./folder-files";
import { type Chore, enqueueChores } from "./queue";

declare global {
  function showDirectoryPicker(): Promise<FileSystemDirectoryHandle>;
  interface FileSystemHandle {
    queryPermission(): Promise<PermissionState>;
    requestPermission(): Promise<PermissionState>;
  }
}

/** The file itself is at fault, and reading it again would not help. */
const REFUSALS = ["unreadable_file", "unsupported_file", "too_large"];

export const canLink = "showDirectoryPicker" in globalThis;
/** The open library's folders that the browser will read only after a click. */
export const locked = signal<LinkedFolder[]>([]);

export async function linkFolder(): Promise<void> {
  const handle = await showDirectoryPicker().catch((error: DOMException) => {
    if (error.name !== "AbortError") throw error;
  });
  if (!handle) return;
  if (!isUsers(library.value)) chosenLibrary.value = home.value.id;
  const { id, folders = [] } = library.value;
  const isLinked = await Promise.all(folders.map((it) => it.handle.isSameEntry(handle)));
  if (!isLinked.includes(true)) {
    await changeLibrary(id, ({ folders = [] }) => {
      const name = unused(
        handle.name,
        folders.map((it) => it.name),
      );
      return { folders: [...folders, { name, handle }] };
    });
  }
  toast(`Linked “${handle.name}”. It is brought up to date on each visit.`);
  await updateFolders();
}

/** Its documents stay, as they are now. */
export async function unlinkFolder({ name }: LinkedFolder): Promise<void> {
  const { id } = library.value;
  await changeLibrary(id, ({ folders = [] }) => ({
    folders: folders.filter((it) => it.name !== name),
  }));
  for (const { path } of await filesRead(id, name)) await record(id, path);
  locked.value = locked.value.filter((it) => it.name !== name);
  toast(`Unlinked “${name}”. Its documents stay.`);
}

/** Must follow a click. */
export async function unlockFolders(): Promise<void> {
  for (const { handle } of library.value.folders ?? []) await handle.requestPermission();
  await updateFolders();
}

export async function updateFolders(): Promise<void> {
  const opened = session.value;
  if (!opened) return;
  const folders = library.value.folders ?? [];
  const states = await Promise.all(folders.map(({ handle }) => handle.queryPermission()));
  if (session.value !== opened) return;
  locked.value = folders.filter((_, index) => states[index] !== "granted");
  for (const folder of folders.filter((it) => !locked.value.includes(it))) {
    await navigator.locks.request(`selfrag-app folder ${opened.library} ${folder.name}`, () =>
      update(opened, folder),
    );
  }
}

async function update(opened: Session, { name, handle }: LinkedFolder): Promise<void> {
  const shelf = await listShelf(opened);
  // What the user has put in a document's place is not the folder's to change.
  const ifStillOurs = (it: LinkedFile) =>
    shelf.get(it.document ?? "")?.version === it.version ? it : { ...it, document: undefined };
  const before = new Map(
    (await filesRead(opened.library, name)).map((it) => [it.path, ifStillOurs(it)]),
  );
  const isFirst = before.size === 0;
  const [chores, leftOut, closed]: [Chore[], string[], string[]] = [[], [], []];
  const onClosed = (path: string, error: unknown) => {
    closed.push(path);
    warn(`Cannot open ${path}, so what was read of it stays: ${messageOf(error)}`);
  };
  for await (const { path, entry } of walk(name, handle, onClosed)) {
    try {
      const [known, file] = [before.get(path), !isPrivatePath(path) && (await entry.getFile())];
      const isSame = file && known?.stamp === stampOf(file);
      if (!file || (!isSame && (await hasPrivateText(file)))) leftOut.push(path);
      else {
        if (!isSame) chores.push(choreFor(opened, path, file, known));
        before.delete(path);
      }
    } catch (error) {
      onClosed(path, error);
    }
  }
  if (opened.signal.aborted) return;
  if (isFirst) sayLeftOut(leftOut);

  const isClosed = (path: string) => closed.some((it) => `${path}/`.startsWith(`${it}/`));
  const gone = [...before.values()].filter(({ path }) => !isClosed(path));
  for (const { path, document } of gone) {
    if (document !== undefined) await erase(opened, document);
    await record(opened.library, path);
  }
  if (gone.length > 0) {
    await refresh();
    toast(`Removed what has left the folder: ${someOf(gone.map(({ path }) => path))}.`);
  }
  if (!opened.signal.aborted) enqueueChores(chores);
}

function choreFor(opened: Session, path: string, file: File, known?: LinkedFile): Chore {
  const stamp = stampOf(file);
  return {
    addition: { name: path, content: file, id: known?.document, isLinked: true },
    onAdded: (added) =>
      record(opened.library, path, { path, stamp, document: added?.id, version: added?.version }),
    async onFailed({ code, message }) {
      if (!REFUSALS.includes(code)) return;
      // A file that was emptied or spoilt no longer says what it did.
      if (known?.document !== undefined) await erase(opened, known.document);
      const mayPass = /did not load/.test(message);
      await record(opened.library, path, { path, stamp: mayPass ? "" : stamp });
    },
  };
}

async function* walk(
  path: string,
  folder: FileSystemDirectoryHandle,
  onClosed: (path: string, error: unknown) => void,
): AsyncGenerator<{ path: string; entry: FileSystemFileHandle }> {
  try {
    for await (const entry of folder.values()) {
      if (isHidden(entry.name)) continue;
      const inner = `${path}/${entry.name}`;
      if (entry instanceof FileSystemDirectoryHandle) yield* walk(inner, entry, onClosed);
      else yield { path: inner, entry: entry as FileSystemFileHandle };
    }
  } catch (error) {
    onClosed(path, error);
  }
}

function stampOf({ size, lastModified }: File): string {
  return `${size} ${lastModified}`;
}

async function filesRead(library: string, folder: string): Promise<LinkedFile[]> {
  const files = await (await database).getAll("linked", allOf(library));
  return files.filter(({ path }) => path.startsWith(`${folder}/`));
}

function record(library: string, path: string, file?: LinkedFile): Promise<void> {
  return writeFor(library, ["linked"], (writing) => {
    const linked = writing.objectStore("linked");
    return file ? linked.put(file, [library, path]) : linked.delete([library, path]);
  });
}
