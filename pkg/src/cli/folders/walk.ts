/** What a folder holds, with the reason for all that is not one of its documents. */
import type { Stats } from "node:fs";
import { lstat, readdir, realpath } from "node:fs/promises";
import path from "node:path";
import { isHidden } from "../../importers/private";
import { hasCode } from "../../node/files";
import type { Exclusions } from "./exclude";

/** Marks a folder that `bundle` wrote, and lists its files. */
export const BUNDLE_RECORD = ".selfrag-bundle.json";
/** With its lock, and what is half written. */
const LIBRARY_FILE = /\.selfrag(\.lock|\.[\da-f-]+\.partial)?$/;

export type Entry = { location: string; relative: string } & (
  | { kind: "file"; stats: Stats }
  | { kind: "folder" }
  /** A broken link has no `target`. */
  | { kind: "link"; target?: string }
  | { kind: "closed"; cause: unknown }
);

/** No link is followed: it leads out of the folder, or to what is judged under its own name. */
export async function walk(root: string, exclusions: Exclusions): Promise<Entry[]> {
  const isExcluded = exclusions.within(root);

  async function inside(folder: string, prefix: string): Promise<Entry[]> {
    const children = await readdir(folder, { withFileTypes: true });
    if (prefix && children.some(({ name }) => name === BUNDLE_RECORD)) return [];
    children.sort((a, b) => (a.name < b.name ? -1 : 1));
    const found = children.map(async (child): Promise<Entry[]> => {
      const place = { location: path.join(folder, child.name), relative: prefix + child.name };
      const isWanted = !isExcluded(place.relative + (child.isDirectory() ? "/" : ""));
      if (!isWanted || isHidden(child.name) || LIBRARY_FILE.test(child.name)) {
        if (child.isDirectory()) exclusions.passOver(place.location, place.relative, isExcluded);
        return [];
      }
      try {
        if (child.isDirectory()) {
          const entries = await inside(place.location, `${place.relative}/`);
          return [{ ...place, kind: "folder" }, ...entries];
        }
        if (child.isFile()) return [{ ...place, kind: "file", stats: await lstat(place.location) }];
        if (!child.isSymbolicLink()) return [];
        const target = await realpath(place.location).catch(() => undefined);
        return [{ ...place, kind: "link", target }];
      } catch (cause) {
        // Node cannot open a name that is not UTF-8. Any other was deleted meanwhile.
        const isGone = hasCode(cause, "ENOENT") && !child.name.includes("\uFFFD");
        return isGone ? [] : [{ ...place, kind: "closed", cause }];
      }
    });
    return (await Promise.all(found)).flat();
  }

  return inside(root, "");
}
