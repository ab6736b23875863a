/** The documents among the files, folders and URLs of a command line. */
import { realpath, stat } from "node:fs/promises";
import path from "node:path";
import { pathOf } from "../../element/links";
import { domainOf } from "../../engine/library/records";
import { invalid, messageOf, SelfRagError } from "../../error";
import { isPrivate, privacyOfName } from "../../importers/private";
import { hasCode, namesAlong } from "../../node/files";
import { isWebUrl } from "../../url";
import { Exclusions } from "./exclude";
import { type Candidate, Inspector, judgePages, type Reason, stampOf } from "./judge";
import { isFurniture } from "./site";
import { type Entry, walk } from "./walk";

export interface FindOptions {
  /** Patterns, as in a `.gitignore` of each folder that was given. */
  exclude?: string[];
  /** Where the folders that were given are served. */
  baseUrl?: string;
  /** Then a private file stays out even if it is named, as `site/*` would name it. */
  isPublic?: boolean;
}

export interface Found {
  id: string;
  /** Relative to the folder that was given, or the URL at which a site serves it. */
  source: string;
  domain?: string;
  folders?: string[];
  location: string | URL;
  /** A URL has none. */
  stamp?: string;
}

/** A file or folder that is there, or may be, and cannot be opened. */
export interface Closed {
  source: string;
  why: string;
  /** One that never gave a document is litter, and no failure. */
  isBrokenLink?: boolean;
}

/** Whether `name` is that file, or lies in that folder. */
export function isBehind(name: string, { source }: Closed): boolean {
  return `${name}/`.startsWith(`${source}/`);
}

export interface Listing {
  documents: Found[];
  closed: Closed[];
  leftOut: { source: string; reason: Reason }[];
  /** Where a change would show. */
  watched: string[];
}

/** A path that was given, with what is under it. */
interface Root {
  real: string;
  isFolder: boolean;
  entries: Entry[];
}

/** The ids that are taken, and the real paths of the files that have one. */
type Claims = Record<"ids" | "files", Set<string>>;

export class Finder {
  readonly #base?: URL;
  readonly #inspector = new Inspector();
  #hasListed = false;

  private constructor(
    readonly paths: string[],
    readonly options: FindOptions,
  ) {
    this.#base = options.baseUrl === undefined ? undefined : parseBase(options.baseUrl);
  }

  /** Refuses a path or a pattern that finds nothing, before any model is fetched. */
  static async open(paths: string[], options: FindOptions = {}): Promise<Finder> {
    const finder = new Finder(paths, options);
    await finder.list();
    return finder;
  }

  async list(): Promise<Listing> {
    const exclusions = new Exclusions(this.options.exclude);
    const paths = exclusions.among(this.paths.filter((it) => !isWebUrl(it)));
    const roots: Root[] = [];
    for (const given of paths) roots.push(await openRoot(given, exclusions));
    // While a folder is watched, what a pattern matched may come and go.
    if (!this.#hasListed) await exclusions.checkAllMatched();
    this.#hasListed = true;

    const listing: Listing = { documents: [], closed: [], leftOut: [], watched: [] };
    const claims = { ids: new Set<string>(), files: new Set<string>() };
    for (const root of roots) await this.#sort(root, listing, claims);
    for (const url of new Set(this.paths.filter(isWebUrl))) {
      listing.documents.push({ id: url, source: url, location: new URL(url) });
    }
    const known = new Set(roots.flatMap((root) => root.entries.map((it) => realOf(root, it))));
    for (const entry of roots.flatMap(({ entries }) => entries)) {
      if (entry.kind !== "link" || !entry.target || known.has(entry.target)) continue;
      listing.leftOut.push({ source: this.#sourceOf(entry.relative), reason: "link" });
    }
    return listing;
  }

  /** Puts each entry of `root` in its place in `listing`. */
  async #sort(root: Root, listing: Listing, claims: Claims): Promise<void> {
    const hasHome = root.entries.some(({ relative }) => relative === "index.html");
    const isSite = root.isFolder && (hasHome || this.#base !== undefined);
    const close = (relative: string, why: string, isBrokenLink?: boolean) => {
      const source = this.#sourceOf(relative);
      listing.closed.push({ source, why, isBrokenLink });
      // Its namesake in another folder must not take its place.
      claims.ids.add(source);
    };
    listing.watched.push(root.isFolder ? root.real : path.dirname(root.real));

    const candidates: Candidate[] = [];
    for (const entry of root.entries) {
      const { location, relative } = entry;
      if (entry.kind === "folder") listing.watched.push(location);
      else if (isSite && isFurniture(relative)) {
        const source = this.#sourceOf(relative);
        if (!isPrivate(relative)) listing.leftOut.push({ source, reason: "asset" });
      } else if (entry.kind === "closed") close(relative, whyClosed(entry.cause));
      else if (entry.kind === "link") {
        if (!entry.target) close(relative, "it is a link to nothing", true);
      } else if (!claims.files.has(realOf(root, entry))) {
        const stamp = stampOf(entry.stats);
        try {
          const reason = this.#judge(root, entry, stamp);
          candidates.push({ location, relative, size: entry.stats.size, stamp, reason });
        } catch (cause) {
          if (!hasCode(cause, "ENOENT")) close(relative, whyClosed(cause));
        }
      }
    }
    await judgePages(candidates, isSite);

    const place = this.#placeIn(root);
    for (const { location, relative, stamp, reason } of candidates) {
      const source = this.#sourceOf(relative);
      if (reason) {
        listing.leftOut.push({ source, reason });
        continue;
      }
      // Two folders may each hold a README.md.
      let id = source;
      for (let count = 2; claims.ids.has(id); count++) id = `${source}#${count}`;
      claims.ids.add(id);
      claims.files.add(realOf(root, { relative }));
      listing.documents.push({ id, source, location, stamp, ...place(relative) });
    }
  }

  #sourceOf(relative: string): string {
    return this.#base ? new URL(pathOf(relative), this.#base).href : relative;
  }

  #judge({ real, isFolder }: Root, { location, relative }: Entry, stamp: string) {
    const { isPublic } = this.options;
    if (!isFolder && !isPublic) return undefined;
    const mayBeGlobbed = isFolder && isPublic && this.paths.length > 1;
    const name = mayBeGlobbed ? `${path.basename(real)}/${relative}` : relative;
    return privacyOfName(name) ?? this.#inspector.inspect(location, stamp);
  }

  /** A document's domain, and the folders by whose names a policy may forbid it. */
  #placeIn({ real, isFolder, entries }: Root) {
    const own = isFolder && this.paths.length > 1 ? path.basename(real) : undefined;
    const domains = new Set(entries.map(({ relative }) => domainOf(relative)));
    const around = this.options.isPublic ? [] : namesAlong(isFolder ? real : path.dirname(real));
    // In ~/work/notes, which holds work/ and home/, "work" is the name of the inner one.
    const outer = around.filter((name) => !domains.has(name));
    return (relative: string) => {
      const inner = relative.split("/").slice(0, -1);
      return inner.length > 0
        ? { domain: domainOf(relative), folders: [...outer, ...inner] }
        : { domain: own || domainOf(relative), folders: [...outer, ...around.slice(-1)] };
    };
  }
}

async function openRoot(given: string, exclusions: Exclusions): Promise<Root> {
  try {
    const [stats, real] = [await stat(given), await realpath(given)];
    if (stats.isDirectory()) {
      return { real, isFolder: true, entries: await walk(given, exclusions) };
    }
    if (!stats.isFile()) throw new Error("it is not a regular file");
    const file: Entry = { kind: "file", location: given, relative: path.basename(given), stats };
    return { real, isFolder: false, entries: [file] };
  } catch (cause) {
    throw new SelfRagError("unreadable_file", `Cannot read ${given}: ${whyClosed(cause)}.`);
  }
}

function realOf({ real, isFolder }: Root, { relative }: { relative: string }): string {
  return isFolder ? path.join(real, relative) : real;
}

export function whyClosed(cause: unknown): string {
  if (hasCode(cause, "ENOENT")) return "there is no such file or folder";
  return hasCode(cause, "EACCES", "EPERM") ? "permission is denied" : messageOf(cause);
}

export function parseBase(text: string): URL {
  if (!isWebUrl(text)) {
    throw invalid(`--base-url is "${text}". Give a whole URL, such as https://example.com/docs/.`);
  }
  const base = new URL(text);
  base.pathname = base.pathname.replace(/\/?$/, "/");
  return base;
}
