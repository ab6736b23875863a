import { signal } from "@preact/signals";
import { documentsAmong, type FolderFile, isHidden } from "../adding/folder-files";
import { addDocuments } from "../adding/queue";
import type { Addition } from "../storage/schema";
import { warn } from "../ui/notices";
import { messageOf } from "../words";
import { importFile, isLibraryFile } from "./restore";

export const isDragging = signal(false);

/** Takes files, folders and libraries that are dropped anywhere on the page. */
export function watchDrops(): void {
  const welcome = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    isDragging.value = true;
  };
  addEventListener("dragenter", welcome);
  addEventListener("dragover", welcome);
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) isDragging.value = false;
  });
  addEventListener("drop", async (event) => {
    isDragging.value = false;
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    // The browser empties the list at the first await.
    const dropped = Array.from(event.dataTransfer.items, (item) => ({
      entry: item.webkitGetAsEntry(),
      file: item.getAsFile(),
    }));
    await takeFiles(dropped).catch(warn);
  });
}

export async function takeFiles(given: { entry?: FileSystemEntry | null; file: File | null }[]) {
  const [additions, libraries]: [Addition[][], File[]] = [[], []];
  for (const { entry, file } of given) {
    if (entry?.isDirectory) additions.push(await documentsAmong(await walk(entry)));
    else if (file && (await isLibraryFile(file))) libraries.push(file);
    else if (file) additions.push([{ name: file.name, content: file }]);
  }
  if (additions.length > 0) await addDocuments(additions.flat());
  for (const file of libraries) await importFile(file).catch(warn);
}

async function walk(entry: FileSystemEntry): Promise<FolderFile[]> {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) {
    const open = () =>
      new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ path, open }];
  }
  try {
    const children = await childrenOf(entry as FileSystemDirectoryEntry);
    return (await Promise.all(children.filter((it) => !isHidden(it.name)).map(walk))).flat();
  } catch (error) {
    warn(`${path}: ${messageOf(error)}`);
    return [];
  }
}

async function childrenOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const children: FileSystemEntry[] = [];
  // Chromium gives at most a hundred at a time.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return children;
    children.push(...batch);
  }
}
