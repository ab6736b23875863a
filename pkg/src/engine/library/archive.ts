/** A `.selfrag` file: a library's files, end to end, after a table of their names and lengths. */
import { SelfRagError } from "../../error";
import type { Bytes } from "../platform";

const MAGIC = "SELFRAG\0";
const VERSION = 2;
const HEAD_BYTES = 16;

export function writeArchive(files: Map<string, Bytes>): Bytes {
  const encoder = new TextEncoder();
  const table = encoder.encode(JSON.stringify([...files].map(([name, it]) => [name, it.length])));
  const parts = [table, ...files.values()];
  const archive = new Uint8Array(parts.reduce((sum, part) => sum + part.length, HEAD_BYTES));
  archive.set(encoder.encode(MAGIC));
  new DataView(archive.buffer).setUint32(8, VERSION, true);
  new DataView(archive.buffer).setUint32(12, table.length, true);
  let offset = HEAD_BYTES;
  for (const part of parts) {
    archive.set(part, offset);
    offset += part.length;
  }
  return archive;
}

/** The files have checksums of their own, which also expose a damaged table. */
export function readArchive(name: string, archive: Bytes): Map<string, Bytes> {
  const decoder = new TextDecoder();
  const damaged = (how: string) =>
    new SelfRagError("library_corrupt", `${name} ${how}. Copy it again, or index it again.`);
  if (archive.length < HEAD_BYTES || decoder.decode(archive.subarray(0, 8)) !== MAGIC) {
    throw damaged("is not a .selfrag library");
  }
  const head = new DataView(archive.buffer, archive.byteOffset);
  const version = head.getUint32(8, true);
  if (version > VERSION) {
    const message = `${name} is in format ${version}, from a newer selfrag. Upgrade selfrag.`;
    throw new SelfRagError("library_newer", message);
  }
  const files = new Map<string, Bytes>();
  let offset = HEAD_BYTES + head.getUint32(12, true);
  try {
    const table: [string, number][] = JSON.parse(
      decoder.decode(archive.subarray(HEAD_BYTES, offset)),
    );
    for (const [file, length] of table) {
      // Files that overlapped would each be loaded, so a small archive could fill any memory.
      if (!Number.isInteger(length) || length < 0) throw new RangeError();
      files.set(file, archive.subarray(offset, (offset += length)));
    }
  } catch {
    throw damaged("has a damaged table of contents");
  }
  if (offset !== archive.length) throw damaged("is cut short or altered");
  return files;
}
