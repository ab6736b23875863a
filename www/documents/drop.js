/** @import { Addition, AddQueue } from "./add-queue.js" */
import { byId } from "../dom.js";
import { reportFailure } from "./failures.js";
import { fromFile, isHidden } from "./files.js";

/**
 * Takes files and folders that are dropped anywhere on the page.
 * @param {AddQueue} queue
 */
export function watchDrops(queue) {
  const target = byId("drop-target");
  /** @param {DragEvent} event */
  const welcome = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    target.hidden = false;
  };
  addEventListener("dragenter", welcome);
  addEventListener("dragover", welcome);
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) target.hidden = true;
  });
  addEventListener("drop", async (event) => {
    target.hidden = true;
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    // The browser empties the list at the first await.
    const dropped = Array.from(event.dataTransfer.items, (item) => ({
      entry: item.webkitGetAsEntry(),
      file: item.getAsFile(),
    }));
    for (const { entry, file } of dropped) {
      if (entry?.isDirectory) queue.push(await walk(entry));
      else if (file) queue.push([fromFile(file)]);
    }
  });
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Addition[]>}
 */
async function walk(entry) {
  const name = entry.fullPath.slice(1);
  if (entry.isFile) {
    const fileEntry = /** @type {FileSystemFileEntry} */ (entry);
    /** @type {() => Promise<File>} */
    const open = () => new Promise((resolve, reject) => fileEntry.file(resolve, reject));
    // Named by its path, since files in different folders may share a name.
    return [{ name, read: async () => new File([await open()], name) }];
  }
  try {
    const children = await childrenOf(/** @type {FileSystemDirectoryEntry} */ (entry));
    return (await Promise.all(children.filter((it) => !isHidden(it.name)).map(walk))).flat();
  } catch (error) {
    reportFailure(name, error);
    return [];
  }
}

/** @param {FileSystemDirectoryEntry} folder */
async function childrenOf(folder) {
  const reader = folder.createReader();
  const children = [];
  // Chromium gives at most a hundred at a time.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return children;
    children.push(...batch);
  }
}
