import { constants } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import path from "node:path";
import type { AuditSink } from "../access/audit";

const TAIL_BYTES = 1 << 16;
const RECORD_START = '{"sequence":';

/** One process appends to a file. It is opened for each write, so that its loss is noticed. */
export async function openAuditFile(name: string): Promise<AuditSink> {
  const file = path.resolve(name);
  const { lastLine, ...whole } = await using(await open(file, "a+", 0o600), readEnd);
  let { size } = whole;

  async function append(handle: FileHandle, lines: string): Promise<void> {
    const before = await handle.stat();
    // A pipe or a terminal has no size to check, and nothing to sync.
    if (!before.isFile()) return handle.appendFile(lines);
    if (before.size !== size) throw new Error(`something else has changed ${file}`);
    try {
      await handle.appendFile(lines);
      await handle.datasync();
    } catch (error) {
      await handle.truncate(size);
      throw error;
    }
    size += Buffer.byteLength(lines);
  }
  const flags = constants.O_WRONLY | constants.O_APPEND;
  return {
    lastLine,
    write: async (lines) => using(await open(file, flags), (handle) => append(handle, lines)),
  };
}

function using<T>(handle: FileHandle, work: (handle: FileHandle) => Promise<T>): Promise<T> {
  return work(handle).finally(() => handle.close());
}

/** Drops a record that a crash cut short: what it was to record never took place. */
async function readEnd(handle: FileHandle): Promise<{ size: number; lastLine?: string }> {
  const { size } = await handle.stat();
  if (size === 0) return { size };
  let lines: string[] = [];
  for (let length = TAIL_BYTES, start = size; lines.length < 3 && start > 0; length *= 2) {
    start = Math.max(0, size - length);
    const { buffer } = await handle.read(Buffer.alloc(size - start), 0, size - start, start);
    lines = buffer.toString("latin1").split("\n");
  }
  const [unfinished = "", last = ""] = lines.reverse();
  if (!RECORD_START.startsWith(unfinished.slice(0, RECORD_START.length))) {
    throw new Error("it holds something other than records");
  }
  if (unfinished) await handle.truncate(size - unfinished.length);
  return { size: size - unfinished.length, lastLine: Buffer.from(last, "latin1").toString() };
}
