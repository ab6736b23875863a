import { messageOf, SelfRagError } from "../../error";
import type { Bytes } from "../../protocol";
import { Queue } from "../../queue";
import type { Status } from "../../types";

/** The one file that is ever replaced. Every other is written once, before this one names it. */
export const MANIFEST = "manifest";

/** A flat folder of files. The library's Rust code calls the first four methods. */
export interface Store {
  /** The whole file unless a range is given; undefined if there is no such file. */
  read(name: string, start?: number, end?: number): Promise<Bytes | undefined>;
  /** After a crash the manifest holds its old bytes or the new. */
  write(name: string, bytes: Bytes): Promise<void>;
  remove(name: string): Promise<void>;
  /** Fails with `library_missing` once the folder is erased, as `write` does. */
  list(): Promise<string[]>;

  readonly kind: Status["library"]["storage"];
  /** Runs `work` while nothing else, in any tab or process, changes the store. */
  exclusive<T>(work: () => Promise<T>): Promise<T>;
  isPersisted(): Promise<boolean>;
  erase(): Promise<void>;
  /** Of a `.selfrag` file: a change would be gone on closing. */
  readonly isReadOnly?: boolean;
}

export function memoryStore(files = new Map<string, Bytes>()): Store {
  const writers = new Queue();
  return {
    kind: "memory",
    read: async (name, start, end) => files.get(name)?.subarray(start, end),
    write: async (name, bytes) => void files.set(name, bytes),
    remove: async (name) => void files.delete(name),
    list: async () => [...files.keys()],
    exclusive: (work) => writers.run(work),
    isPersisted: async () => false,
    erase: async () => files.clear(),
  };
}

export function checkWritable({ isReadOnly }: Store): void {
  if (!isReadOnly) return;
  const remedy = "Import it into a stored library, or open it with copy: true and export the copy.";
  throw new SelfRagError("library_read_only", `A .selfrag file is never changed. ${remedy}`);
}

export function erased(library: string): SelfRagError {
  const message = `The library ${library} was erased while it was open here. Open it again to start anew.`;
  return new SelfRagError("library_missing", message);
}

export function storageError(library: string, cause: unknown, isFull: boolean): SelfRagError {
  if (isFull) {
    const message = `There is no room left for the library ${library}. Free some space, and retry.`;
    return new SelfRagError("storage_full", message, { cause });
  }
  const message = `Cannot use the library ${library}: ${messageOf(cause)}`;
  return new SelfRagError("storage_failed", message, { cause });
}
