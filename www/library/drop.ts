import { signal } from "@preact/signals";
import { warn } from "../ui/notices";
import { messageOf } from "../words";
import { addDocuments, type Addition, fromFile, isHidden } from "./additions";
import { importLibrary } from "./manage";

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
    for (const { entry, file } of dropped) {
      if (entry?.isDirectory) await addDocuments(await walk(entry));
      else if (file?.name.endsWith(".selfrag")) await importLibrary(file).catch(warn);
      else if (file) await addDocuments([fromFile(file)]);
    }
  });
}

async function walk(entry: FileSystemEntry): Promise<Addition[]> {
  const name = entry.fullPath.slice(1);
  if (entry.isFile) {
    const open = () =>
      new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    // Named by its path, since files in different folders may share a name.
    return [{ name, read: async () => new File([await open()], name) }];
  }
  try {
    const children = await childrenOf(entry as FileSystemDirectoryEntry);
    return (await Promise.all(children.filter((it) => !isHidden(it.name)).map(walk))).flat();
  } catch (error) {
    warn(`${name}: ${messageOf(error)}`);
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
