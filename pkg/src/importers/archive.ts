import type { Enclosure, ImportedDocument, SourceFile } from "./document";
import { admit, joined, type Part, readEnclosed } from "./enclosed";
import type { Pace } from "./pace";
import { isHidden, isPrivate } from "./private";
import { Zip } from "./zip";

/** What a Mac or Windows leaves in a folder, which nobody misses. */
const LITTER = /(^|\/)(__MACOSX\/|\._|\.DS_Store$|Thumbs\.db$|desktop\.ini$)/i;

/** Reads a ZIP of documents, each under its path. */
export async function read(
  { bytes }: SourceFile,
  pace: Pace,
  enclosure: Enclosure,
): Promise<ImportedDocument> {
  const { entries } = await Zip.open(bytes);
  const order = new Intl.Collator("en", { numeric: true });
  const files = entries
    .filter(({ path, isLink }) => !isLink && !LITTER.test(path))
    .map((entry) => ({ ...entry, path: upToHidden(entry.path) }))
    .sort((a, b) => order.compare(a.path, b.path))
    .filter(({ path }, i, all) => path !== all[i - 1]?.path || !isPrivate(path));
  admit(files, enclosure);

  const parts: Part[] = [];
  for (const file of files) {
    parts.push(
      await readEnclosed(file, { part: file.path, heading: file.path, level: 1 }, enclosure),
    );
    await pace(parts.length, files.length);
  }
  return joined(parts);
}

/** A hidden folder, such as `.git`, is reported once and not file by file. */
function upToHidden(path: string): string {
  const names = path.split("/");
  return names.slice(0, names.findIndex(isHidden) + 1 || undefined).join("/");
}
