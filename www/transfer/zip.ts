/** A backup's file: a ZIP whose first entry describes the rest. */
import {
  BlobReader,
  BlobWriter,
  configure,
  ZipReader,
  ZipWriter,
} from "@zip.js/zip.js/lib/zip-core-custom.js";

configure({ useWebWorkers: false });

/** Stored as they are, since most originals are compressed already. */
export async function writeZip(files: [name: string, content: Blob][]): Promise<Blob> {
  const zip = new ZipWriter(new BlobWriter("application/zip"), { level: 0 });
  for (const [name, content] of files) await zip.add(name, new BlobReader(content));
  return zip.close();
}

/** Gives what reads an entry, and checks it. */
export async function openZip(file: Blob): Promise<(name: string) => Promise<Blob>> {
  const zip = new ZipReader(new BlobReader(file), { checkCrc32: true });
  const entries = new Map((await zip.getEntries()).map((it) => [it.filename, it]));
  return async (name) => {
    const entry = entries.get(name);
    if (!entry || entry.directory) throw new Error(`it lacks ${name}`);
    return entry.getData(new BlobWriter());
  };
}
