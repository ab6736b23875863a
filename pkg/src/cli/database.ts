import { isPostgresUrl } from "../access/sources/connect";
import type { Source } from "../access/types";

/** To a command that serves, `--library` may be a database, which is read as a source. */
export function libraryOrDatabase(library?: string): { library?: string; sources?: Source[] } {
  if (!library || !isPostgresUrl(library)) return { library };
  return { sources: [{ name: "postgres", type: "postgres", url: library }] };
}
