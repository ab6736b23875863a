import { memoryStore, storageError, type Store } from "../engine/library/store";

const READ_ATTEMPTS = 5;

/** A library in the origin's private file system, or in memory where a browser offers none. */
export async function openOpfs(library: string): Promise<Store> {
  const root = await navigator.storage?.getDirectory?.().catch(() => undefined);
  if (!root || !("createWritable" in FileSystemFileHandle.prototype)) return memoryStore();
  const fail = (cause: unknown): never => {
    throw storageError(`"${library}"`, cause, isNamed(cause, "QuotaExceededError"));
  };
  const unlessMissing = (cause: unknown) =>
    isNamed(cause, "NotFoundError") ? undefined : fail(cause);
  const folder = await root
    .getDirectoryHandle(`selfrag-${encodeURIComponent(library)}`, { create: true })
    .catch(fail);

  async function read(name: string, start?: number, end?: number) {
    for (let attempt = 1; ; attempt++) {
      const handle = await folder.getFileHandle(name).catch(unlessMissing);
      try {
        return (
          handle && new Uint8Array(await (await handle.getFile()).slice(start, end).arrayBuffer())
        );
      } catch (cause) {
        // A file that is replaced in mid-read fails, and can be read again.
        if (attempt === READ_ATTEMPTS) throw cause;
      }
    }
  }

  async function write(name: string, bytes: Uint8Array<ArrayBuffer>) {
    const handle = await folder.getFileHandle(name, { create: true });
    // The stream writes beside the file, and takes its place on closing.
    const stream = await handle.createWritable();
    await stream.write(bytes);
    await stream.close();
  }

  async function list() {
    const names: string[] = [];
    for await (const name of folder.keys()) names.push(name);
    return names;
  }

  return {
    kind: "opfs",
    read: (name, start, end) => read(name, start, end).catch(unlessMissing),
    write: (name, bytes) => write(name, bytes).catch(fail),
    remove: (name) => folder.removeEntry(name).catch(unlessMissing),
    list: () => list().catch(fail),
    exclusive: async (work) => await navigator.locks.request(`selfrag library ${library}`, work),
    isPersisted: () => navigator.storage.persisted(),
  };
}

function isNamed(error: unknown, name: string): boolean {
  return error instanceof DOMException && error.name === name;
}
