import type { Place } from "../types";
import { hasWebScheme } from "../url";

/** Where a site's pages are. `isGiven` vouches that it serves every document, not only pages. */
export interface Base {
  url: URL;
  isGiven: boolean;
}

/** The web address of a place, if it has one. A library may come from anyone, so only http(s). */
export function linkTo({ source, anchor, page }: Place, base?: Base): string | undefined {
  const isUrl = hasWebScheme(source);
  if (!isUrl && !base?.isGiven && !/\.(x?html?|pdf)$/i.test(source)) return undefined;
  try {
    const url = isUrl ? new URL(source) : new URL(pathOf(source), base?.url);
    url.hash = anchor ?? (page ? `page=${page}` : "");
    return hasWebScheme(url.href) ? url.href : undefined;
  } catch {
    return undefined;
  }
}

/** A file's path within a site, as a relative URL. */
export function pathOf(file: string): string {
  const encoded = file.split("/").map(encodeURIComponent).join("/");
  return `./${encoded}`.replace(/\/index\.html?$/, "/");
}
