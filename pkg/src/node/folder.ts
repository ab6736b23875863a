import { mkdir, open, readdir, readFile, rm, rmdir, stat } from "node:fs/promises";
import path from "node:path";
import { lock } from "proper-lockfile";
import { readArchive } from "../engine/library/archive";
import { erased, MANIFEST, memoryStore, storageError, type Store } from "../engine/library/store";
import { invalid, SelfRagError } from "../error";
import { Queue } from "../queue";
import { hasCode, PARTIAL, writeAtomically } from "./files";

/** A lock that is not renewed for this long was left by a process that died. */
const STALE_LOCK_MS = 10_000;
const NUMBERED = /^\d+\.(text|index|graph)$/;

/** A library in a folder. A file is taken for a `.selfrag` one, whatever its name. */
export async function openFolder(folder: string): Promise<Store> {
  const fail = (cause: unknown): never => {
    if (hasCode(cause, "ENOENT")) throw erased(folder);
    throw storageError(folder, cause, hasCode(cause, "ENOSPC", "EDQUOT"));
  };
  const unlessMissing = (cause: unknown) => (hasCode(cause, "ENOENT") ? undefined : fail(cause));
  if ((await stat(folder).catch(unlessMissing))?.isFile()) {
    const store = memoryStore(readArchive(folder, await readFile(folder).catch(fail)));
    const erase = () => Promise.reject(invalid(`${folder} is a file, and no stored library.`));
    return { ...store, isReadOnly: true, erase };
  }
  await mkdir(folder, { recursive: true }).catch(fail);
  // Its files are as private as the folder is.
  const mode = (await stat(folder).catch(fail)).mode & 0o666;
  const writers = new Queue();
  let isSwept = false;
  let lostLock: Error | undefined;

  async function read(name: string, start = 0, end = Infinity) {
    const handle = await open(path.join(folder, name));
    try {
      const bytes = new Uint8Array(Math.max(0, Math.min(end, (await handle.stat()).size) - start));
      return bytes.subarray(0, (await handle.read(bytes, 0, bytes.length, start)).bytesRead);
    } finally {
      await handle.close();
    }
  }

  /** A new file is as private as its owner has made the folder or the manifest. */
  async function write(name: string, bytes: Uint8Array) {
    const manifest = await stat(path.join(folder, MANIFEST)).catch(() => undefined);
    await writeAtomically(path.join(folder, name), bytes, mode & (manifest?.mode ?? mode));
  }

  async function exclusive<T>(work: () => Promise<T>): Promise<T> {
    lostLock = undefined;
    const release = await lock(folder, {
      lockfilePath: path.join(folder, "lock"),
      stale: STALE_LOCK_MS,
      retries: { retries: 300, minTimeout: 10, maxTimeout: 100 },
      onCompromised: (error) => (lostLock = error),
    }).catch((cause: unknown) => {
      if (!hasCode(cause, "ELOCKED")) fail(cause);
      const message = `Another process keeps writing to ${folder}. Try again when it is done.`;
      throw new SelfRagError("library_locked", message);
    });
    try {
      if (!isSwept) await removePartialFiles(folder).catch(fail);
      isSwept = true;
      return await work();
    } finally {
      if (!lostLock) await release();
    }
  }

  /** The folder may hold other files, which stay. */
  async function removeOwnFiles() {
    await rm(path.join(folder, MANIFEST), { force: true });
    for (const name of await readdir(folder)) {
      if (NUMBERED.test(name)) await rm(path.join(folder, name));
    }
  }

  return {
    kind: "folder",
    read: (name, start, end) => read(name, start, end).catch(unlessMissing),
    write: async (name, bytes) => (lostLock ? fail(lostLock) : write(name, bytes).catch(fail)),
    remove: (name) => rm(path.join(folder, name)).catch(unlessMissing),
    list: () => readdir(folder).catch(fail),
    exclusive: (work) => writers.run(() => exclusive(work)),
    isPersisted: async () => true,
    async erase() {
      await writers.run(() => exclusive(() => removeOwnFiles().catch(fail)));
      await rmdir(folder).catch(() => undefined);
    },
  };
}

async function removePartialFiles(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    if (PARTIAL.test(name)) await rm(path.join(folder, name));
  }
}
