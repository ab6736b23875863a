/**
 * A library in the origin's private file system. It writes through sync access handles, which
 * Safari has too. They write in place, so the manifest is replaced by way of a journal.
 */
import { sha256 } from "../engine/http";
import { erased, MANIFEST, storageError, type Store } from "../engine/library/store";
import type { Bytes } from "../engine/platform";
import { SelfRagError } from "../error";

/** The next manifest, after its SHA-256. Once it is whole, the change is made. */
const JOURNAL = "manifest.next";
const HASH_CHARS = 64;

/** TypeScript knows this only in a worker's library. */
interface SyncAccessible extends FileSystemFileHandle {
  createSyncAccessHandle(): Promise<{
    write(bytes: Bytes, options: { at: number }): number;
    truncate(size: number): void;
    flush(): void;
    close(): void;
  }>;
}

export async function openOpfs(library: string): Promise<Store> {
  const root = await rootFolder(library);
  const fail = (cause: unknown): never => {
    if (isNamed(cause, "NotFoundError")) throw erased(`"${library}"`);
    throw storageError(`"${library}"`, cause, isNamed(cause, "QuotaExceededError"));
  };
  const folderName = `selfrag-${encodeURIComponent(library)}`;
  const folder = await root.getDirectoryHandle(folderName, { create: true }).catch(fail);

  const read = (name: string, start?: number, end?: number) =>
    folder
      .getFileHandle(name)
      .then(async (handle) => (await handle.getFile()).slice(start, end).arrayBuffer())
      .then((buffer) => new Uint8Array(buffer), unlessMissing);

  async function write(name: string, bytes: Bytes) {
    const file = (await folder.getFileHandle(name, { create: true })) as SyncAccessible;
    const handle = await file.createSyncAccessHandle();
    try {
      if (handle.write(bytes, { at: 0 }) !== bytes.length) {
        throw new DOMException("only a part was written", "QuotaExceededError");
      }
      handle.truncate(bytes.length);
      handle.flush();
    } finally {
      handle.close();
    }
  }

  async function readJournal(): Promise<Bytes | undefined> {
    const journal = await read(JOURNAL);
    if (!journal) return undefined;
    const [hash, manifest] = [journal.subarray(0, HASH_CHARS), journal.subarray(HASH_CHARS)];
    return new TextDecoder().decode(hash) === (await sha256(manifest)) ? manifest : undefined;
  }

  async function applyJournal(manifest: Bytes) {
    await write(MANIFEST, manifest);
    await folder.removeEntry(JOURNAL);
  }

  async function replaceManifest(manifest: Bytes) {
    const unapplied = await readJournal();
    if (unapplied) await applyJournal(unapplied);
    const journal = new Blob([await sha256(manifest), manifest]);
    await write(JOURNAL, new Uint8Array(await journal.arrayBuffer()));
    // The change is made. If this fails, the next one applies it.
    await applyJournal(manifest).catch(() => undefined);
  }

  async function list() {
    const names: string[] = [];
    for await (const name of folder.keys()) names.push(name);
    return names;
  }

  const readManifest = async () => (await readJournal()) ?? read(MANIFEST);
  const withManifest = async <T>(mode: LockMode, work: () => Promise<T>): Promise<T> =>
    await navigator.locks.request(`selfrag manifest ${library}`, { mode }, work);
  const exclusive = async <T>(work: () => Promise<T>): Promise<T> =>
    await navigator.locks.request(`selfrag library ${library}`, work);
  const removeFolder = () => root.removeEntry(folderName, { recursive: true }).catch(unlessMissing);

  return {
    kind: "opfs",
    read: (name, start, end) =>
      (name === MANIFEST ? withManifest("shared", readManifest) : read(name, start, end)).catch(
        fail,
      ),
    write: (name, bytes) =>
      (name === MANIFEST
        ? withManifest("exclusive", () => replaceManifest(bytes))
        : write(name, bytes)
      ).catch(fail),
    remove: (name) => folder.removeEntry(name).catch(unlessMissing).catch(fail),
    list: () => list().catch(fail),
    exclusive,
    isPersisted: () => navigator.storage.persisted(),
    erase: () => exclusive(() => withManifest("exclusive", removeFolder)).catch(fail),
  };
}

async function rootFolder(library: string): Promise<FileSystemDirectoryHandle> {
  const root = await navigator.storage?.getDirectory?.().catch(() => undefined);
  if (root && "createSyncAccessHandle" in FileSystemFileHandle.prototype) return root;
  const message = `This browser lets the page store nothing, as in a private window, so it cannot keep the library "${library}". Use an ordinary window.`;
  throw new SelfRagError("storage_unavailable", message);
}

function unlessMissing(cause: unknown): undefined {
  if (!isNamed(cause, "NotFoundError")) throw cause;
}

function isNamed(error: unknown, name: string): boolean {
  return error instanceof DOMException && error.name === name;
}
