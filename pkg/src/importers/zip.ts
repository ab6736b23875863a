import {
  type FileEntry,
  Uint8ArrayReader,
  Uint8ArrayWriter,
  ZipReader,
} from "@zip.js/zip.js/lib/zip-core-custom.js";
import { decodeText } from "./decode";
import { lockedWithPassword } from "./faults";
import { MAX_MARKUP_BYTES, MAX_ZIP_ENTRIES, MEGABYTE, overLimit } from "./limits";

export interface ZipEntry {
  path: string;
  /** As stated. An entry that holds more is damaged, and is not inflated past this. */
  size: number;
  isLink: boolean;
  bytes(): Promise<Uint8Array>;
}

/** A ZIP archive, and so an office file or a book. Nothing is inflated until it is asked for. */
export class Zip {
  private readonly byKey: Map<string, ZipEntry>;
  private textBytes = 0;

  private constructor(readonly entries: ZipEntry[]) {
    this.byKey = new Map(entries.map((entry) => [keyOf(entry.path), entry]));
  }

  static async open(bytes: Uint8Array): Promise<Zip> {
    // No name is ever used as a path on disk.
    const reader = new ZipReader(new Uint8ArrayReader(bytes), { filenameValidation: "tolerant" });
    const entries: ZipEntry[] = [];
    let count = 0;
    for await (const entry of reader.getEntriesGenerator()) {
      if (++count > MAX_ZIP_ENTRIES) throw overLimit(MAX_ZIP_ENTRIES, "entries");
      if (!entry.directory) entries.push(entryOf(entry));
    }
    return new Zip(entries);
  }

  has(path: string): boolean {
    return this.byKey.has(keyOf(path));
  }

  /** All the text that is read from one file counts towards one limit. */
  async text(path: string): Promise<string> {
    const entry = this.byKey.get(keyOf(path));
    if (!entry) throw new Error(`${path || "its main part"} is missing`);
    this.textBytes += entry.size;
    if (this.textBytes > MAX_MARKUP_BYTES) {
      throw overLimit(MAX_MARKUP_BYTES / MEGABYTE, "MB of unzipped text");
    }
    return decodeText(await entry.bytes());
  }
}

/** The path in the archive that a link leads to from the part `base`. */
export function resolve(href: string, base: string): string {
  const url = new URL(href, `file:///${base.split("/").map(encodeURIComponent).join("/")}`);
  return decodeURIComponent(url.pathname.slice(1).replace(/%(?![\da-f]{2})/gi, "%25"));
}

function entryOf(entry: FileEntry): ZipEntry {
  return {
    // A Mac stores an accent apart from its letter.
    path: entry.filename.replaceAll("\\", "/").normalize(),
    size: entry.uncompressedSize,
    isLink: entry.symlink,
    async bytes() {
      if (entry.encrypted) throw lockedWithPassword();
      return entry.getData(new Uint8ArrayWriter(), { checkCrc32: true, useWebWorkers: false });
    },
  };
}

function keyOf(path: string): string {
  return path.normalize().toLowerCase();
}
