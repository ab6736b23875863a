import { constants } from "node:fs";
import { type FileHandle, mkdir, open, realpath, rmdir, stat } from "node:fs/promises";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { AuditSink } from "../access/audit-sink";
import { hasCode } from "./files";

const TAIL_BYTES = 1 << 16;
const RECORD_START = '{"sequence":';
/** A lock is held for one write, so one this old was left by a process that died. */
const STALE_LOCK_MS = 10_000;
const LOCK_POLL_MS = 5;

interface End {
  size: number;
  lastLine?: string;
}

/**
 * Processes that share the file, as in an overlapping restart, take turns on one chain. It is
 * opened for each write, so that its loss is noticed.
 */
export async function openAuditFile(name: string): Promise<AuditSink> {
  const file = path.resolve(name);
  const info = await using(await open(file, "a+", 0o600), (handle) => handle.stat());
  const opened = async (mode: number, work: (handle: FileHandle) => Promise<void>) =>
    using(await open(file, mode | constants.O_APPEND), work);
  // A pipe or a terminal has no end to read, and nothing to sync.
  if (!info.isFile()) {
    return (compose) => opened(constants.O_WRONLY, async (it) => it.appendFile(await compose()));
  }

  const lock = `${await realpath(file)}.lock`;
  let known = 0;
  async function append(handle: FileHandle, compose: Parameters<AuditSink>[0]): Promise<void> {
    const { size } = await handle.stat();
    if (size < known) throw new Error(`something else has cut ${file} short`);
    const end: End = size === known ? { size } : await readEnd(handle, size);
    const lines = await compose(end.lastLine);
    try {
      if (lines) await handle.appendFile(lines).then(() => handle.datasync());
    } catch (error) {
      await handle.truncate(end.size);
      throw error;
    }
    known = end.size + Buffer.byteLength(lines);
  }
  return (compose) => locked(lock, () => opened(constants.O_RDWR, (it) => append(it, compose)));
}

/** Not proper-lockfile, which would put its signal handlers on the caller's own thread. */
async function locked(lock: string, work: () => Promise<void>): Promise<void> {
  const release = () => rmdir(lock).catch(() => undefined);
  for (;;) {
    try {
      await mkdir(lock);
      return work().finally(release);
    } catch (error) {
      // A log may be the one file that its writer can change in a folder.
      if (hasCode(error, "EACCES", "EPERM", "EROFS")) return work();
      if (!hasCode(error, "EEXIST")) throw error;
    }
    const held = await stat(lock).catch(() => undefined);
    if (!held || Math.abs(Date.now() - held.mtimeMs) < STALE_LOCK_MS) await sleep(LOCK_POLL_MS);
    else await rmdir(lock).catch((error) => hasCode(error, "ENOENT") || Promise.reject(error));
  }
}

function using<T>(handle: FileHandle, work: (handle: FileHandle) => Promise<T>): Promise<T> {
  return work(handle).finally(() => handle.close());
}

/** Drops a record that a crash cut short: what it was to record never took place. */
async function readEnd(handle: FileHandle, size: number): Promise<End> {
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
  const lastLine = lines.length > 1 ? Buffer.from(last, "latin1").toString() : undefined;
  return { size: size - unfinished.length, lastLine };
}
